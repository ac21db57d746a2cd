// Runs the same Python as the server does, away from the page, so that typing never waits for it.
const ENGINE = new URL("../engine/", import.meta.url);
const PACKAGES = "/packages";
const FILES = "/files";

const plainFetch = fetch.bind(self);

/** Counts what arrives, and names the type that some file servers leave out. */
function fetchWithProgress(first, sizes) {
  const needed = ["pyodide.asm.wasm", "python_stdlib.zip", ...first.map((n) => `${n}.zip`)];
  const total = needed.reduce((sum, name) => sum + sizes[name], 0);
  let arrived = 0;
  return async (url, options) => {
    const response = await plainFetch(url, options);
    if (!response.ok) throw new Error(`${url} answered HTTP ${response.status}.`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        arrived += chunk.length;
        postMessage({ loaded: Math.min(arrived / total, 1) });
        stream.enqueue(chunk);
      },
    });
    const type = `${url}`.endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return new Response(response.body.pipeThrough(counter), { headers: { "content-type": type } });
  };
}

/** Python's import cannot wait, so the other packages are fetched at once when it asks for them. */
function fetchNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(`${name}.zip`, ENGINE), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return null;
  }
  return request.status === 200 ? new Uint8Array(request.response) : null;
}

async function startPython() {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(new URL(name, ENGINE))),
  );
  return loadPyodide({ indexURL: ENGINE.href, createPyodideModule });
}

async function start() {
  const { first, archives, sizes } = await (await fetch(new URL("contents.json", ENGINE))).json();
  self.fetch = fetchWithProgress(first, sizes);
  const bytesOf = async (name) => (await fetch(new URL(`${name}.zip`, ENGINE))).arrayBuffer();
  const [python, ...arrived] = await Promise.all([startPython(), ...first.map(bytesOf)]);
  const atHand = new Map(first.map((name, index) => [name, new Uint8Array(arrived[index])]));
  python.FS.mkdir(PACKAGES);
  python.FS.mkdir(FILES);
  const provide = (name) => {
    const bytes = atHand.get(name) ?? fetchNow(name);
    if (bytes) python.FS.writeFile(`${PACKAGES}/${name}.zip`, bytes);
    return Boolean(bytes);
  };
  provide("maycrawl");
  python.runPython(`import sys; sys.path.append("${PACKAGES}/maycrawl.zip")`);
  python.pyimport("gc").set_threshold(100_000); // as the command does: there are few cycles
  python.pyimport("maycrawl.web.packages").load_on_demand(python.toPy(archives), PACKAGES, provide);
  return { python, respond: python.pyimport("maycrawl.web.in_browser").respond };
}

function answer({ python, respond }, { route, body, files }) {
  // The files stay where the browser has them, so a log need not fit in memory.
  const names = files.map(([, , name], index) => `${index}/${name.replaceAll("/", "_") || "file"}`);
  const blobs = files.map(([, data], index) => ({ name: names[index], data }));
  python.FS.mount(python.FS.filesystems.WORKERFS, { blobs }, FILES);
  const paths = python.toPy(files.map(([field], index) => [field, `${FILES}/${names[index]}`]));
  try {
    const onProgress = (progress, fraction) => postMessage({ progress, fraction });
    const reply = respond(route, body, FILES, paths, onProgress);
    const [status, content, filename] = reply.toJs();
    reply.destroy();
    return { status, content, filename };
  } finally {
    paths.destroy();
    python.FS.unmount(FILES);
  }
}

const started = start();
started.then(
  () => postMessage({ isReady: true }),
  (error) => postMessage({ failure: `${error.message}` }),
);

self.onmessage = async ({ data }) => {
  try {
    postMessage(answer(await started, data));
  } catch (error) {
    postMessage({ failure: `${error.message}` });
  }
};
