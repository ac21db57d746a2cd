// Keeps one release whole, so that the page works offline. make_site.py puts its name and files here.
const { name, files } = self.RELEASE;
const { registration, clients } = self;
const OURS = `maycrawl ${registration.scope} `;

// The browser has the large files already, and one that fails keeps the old release in place.
self.oninstall = (event) => {
  const page = new Request("./", { cache: "reload" });
  const kept = caches.open(OURS + name).then(async (cache) => {
    await cache.addAll([page, ...files]);
    const isOurs = (await (await cache.match("./")).text()).includes(name);
    if (!isOurs) throw new Error("The server still gives the page of another release.");
  });
  event.waitUntil(kept.then(() => self.skipWaiting()));
};

self.onactivate = (event) => {
  const isOld = (key) => key.startsWith(OURS) && key !== OURS + name;
  const old = caches.keys().then((keys) => keys.filter(isOld).map((key) => caches.delete(key)));
  event.waitUntil(old.then((all) => Promise.all(all)).then(() => clients.claim()));
};

self.onfetch = (event) => {
  const path = event.request.url.split(/[?#]/)[0];
  const isPage = [registration.scope, `${registration.scope}index.html`].includes(path);
  if (!(isPage || path.startsWith(`${registration.scope}${name}/`))) return;
  const kept = caches.match(isPage ? "./" : path, { cacheName: OURS + name, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
};
