// A case in a link's fragment, which no server sees: "#case=1." and then JSON, deflated, in base64url.
// It is stored data, so version 1 must always open.
import { call } from "./api.js";
import { $, base64Of, button } from "./dom.js";
import { asFile, draftOf } from "./model/draft.js";
import { withoutPasswords } from "./model/workspace.js";
import { create, find, freeName, show, workspace } from "./model/workspaces.js";
import { busy, dismissButton, notify } from "./notices.js";
import { nameOf, sourceOf } from "./sources.js";

const VERSION = 1;
const LARGEST = 8 * 1024 * 1024;
const LONG_LINK = 8000;
const DAMAGED =
  "This link is damaged or cut short, so its case cannot be opened. Ask for it again.";

const hereWith = (fragment) => location.href.split("#")[0] + fragment;
const textIn = (value) => (typeof value === "string" ? value : "");

async function packed(fields) {
  const stream = new Blob([JSON.stringify(fields)]).stream();
  const blob = await new Response(stream.pipeThrough(new CompressionStream("deflate"))).blob();
  return (await base64Of(blob)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > LARGEST) throw new RangeError();
      stream.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream.pipeThrough(limit)).json();
}

const fileToShare = ({ base64, status }) => ({
  base64: btoa(withoutPasswords(atob(base64))),
  status,
});

async function linkTo(space, signal) {
  const { source, isEdited } = space;
  const draft =
    isEdited && (await call("open", { robots: asFile(space.draft) }, { signal })).robots;
  const fields = {
    site: source.site ?? null,
    file: fileToShare(source.robots),
    pasted: !source.live,
    draft: draft ? fileToShare(draft) : null,
    urls: withoutPasswords(space.field("urls")),
    agents: space.field("agents"),
  };
  if (JSON.stringify(fields).length > LARGEST)
    throw new Error("This case is larger than the limit of 8 MiB for a link.");
  return hereWith(`#case=${VERSION}.${await packed(fields)}`);
}

async function share(signal) {
  const link = await linkTo(workspace(), signal);
  $("#share-link").value = link;
  $("#share-long").hidden = link.length < LONG_LINK;
  $("#share-copy").textContent = "Copy the link";
  $("#share").showModal();
  $("#share-link").select();
}

async function caseIn(fragment) {
  const [, version, text] = fragment.match(/^#case=(\d+)\.([\w-]*)/) ?? [];
  if (version > VERSION) throw new Error("This link was made by a newer maycrawl than this one.");
  const fields = await unpacked(text).catch(() => null);
  if (typeof fields?.file?.base64 !== "string") throw new Error(DAMAGED);
  return fields;
}

/** Anyone can make a link, so it replaces nothing, and its site counts as a stranger's. */
async function openCase(fragment, signal) {
  const { site, file, pasted, draft, served, urls, agents } = await caseIn(fragment);
  const bytesOf = ({ base64, status }) => ({ base64, status });
  const given = { ...served, url: site, robots: bytesOf(file), is_pasted: pasted === true };
  const loaded = textIn(site)
    ? await call("load/given", given, { signal })
    : await call("open", { robots: bytesOf(file), label: "The shared file" }, { signal });
  const edited = draft && (await call("open", { robots: bytesOf(draft) }, { signal })).robots;
  const name = `${loaded.site ? nameOf(loaded.label) : "robots.txt"}, from a link`;
  const earlier = loaded.site && (await find(({ source }) => source.site === loaded.site));
  const source = sourceOf({ ...loaded, label: name, live: served && loaded.live, private: false });
  const space = create({ ...source, address: loaded.site && loaded.label });
  const fields = { urls: textIn(urls), agents: textIn(agents) };
  space.change({ name: await freeName(name), fields });
  if (edited) space.edit(draftOf(edited));
  show(space);
  if (!earlier) return;
  const back = button(`Open ${earlier.record.name}`, () => show(earlier));
  notify("plain", "Your earlier work on this site is kept.", back, dismissButton());
}

export function openCaseInAddress() {
  const fragment = location.hash;
  if (!fragment.startsWith("#case=")) return;
  history.replaceState(null, "", hereWith("")); // or a reload would open it again
  busy("Opening the case…", (signal) => openCase(fragment, signal));
}

/** It runs in the page of any site, so it can use nothing from here. */
async function readThisSite(tester) {
  const tab = window.open();
  try {
    const response = await fetch("/robots.txt", { cache: "no-store" });
    const letters = (bytes) =>
      btoa(Array.from(new Uint8Array(bytes), (n) => String.fromCharCode(n)).join(""));
    const fields = {
      site: location.origin,
      file: { base64: letters(await response.arrayBuffer()), status: response.status },
      served: { final_url: response.url, content_type: response.headers.get("content-type") },
      urls: location.pathname + location.search,
    };
    const stream = new Blob([JSON.stringify(fields)])
      .stream()
      .pipeThrough(new CompressionStream("deflate"));
    const text = letters(await new Response(stream).arrayBuffer());
    tab.opener = null;
    tab.location = `${tester}#case=1.${text.replaceAll("+", "-").replaceAll("/", "_")}`;
  } catch {
    tab?.close();
    alert(
      "maycrawl could not read /robots.txt from this page. Open that file, and paste its text.",
    );
  }
}

export function setUpSharing() {
  $("#open-share").onclick = () => busy("Making the link…", share);
  $("#share-copy").onclick = async () => {
    $("#share-link").select();
    await navigator.clipboard?.writeText($("#share-link").value);
    $("#share-copy").textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
  };
  const code = `void (${readThisSite})(${JSON.stringify(hereWith(""))})`;
  for (const link of document.querySelectorAll(".bookmarklet")) {
    link.href = `javascript:${encodeURIComponent(code)}`;
    link.onclick = (event) => event.preventDefault();
  }
  addEventListener("hashchange", openCaseInAddress);
}
