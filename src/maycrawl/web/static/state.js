// The draft and what is asked of it, kept across reloads.
import { notify } from "./dom.js";

const NOTHING = { base64: "", text: "", status: 200 };
const MOST_UNDOS = 50;
const LONG_FILE = 50_000;
const TYPING_PAUSE = 350;
const bus = new EventTarget();
const undos = [];
const redos = [];
let saveTimer;
let typingTimer;
let sharedText;

export const state = {
  // What was loaded: {label, robots, site, private, live}. Changes are measured against it.
  source: { label: "New robots.txt", robots: NOTHING, private: true },
  // The latest exact bytes from the server, and the editor's text, which may have moved on.
  base: NOTHING,
  text: "",
  urls: "/",
  agents: "",
  imported: null,
  startedWith: null,
};

/** Events: "typed", "replaced" (not by typing), "draft" (after either), "urls", "audited", "tab". */
export const on = (name, listener) => bus.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

export function draft() {
  const { base64, text, status } = state.base;
  return state.text === text ? { base64, status } : { base64, text: state.text };
}

export const loaded = () => ({ base64: state.source.robots.base64, status: state.source.robots.status });
export const canUndo = () => undos.length > 0;
export const canRedo = () => redos.length > 0;

export function about() {
  const { label, site, live } = state.source;
  return { robots: draft(), label, site, live };
}

export function update(changes, event) {
  Object.assign(state, changes);
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, 400);
  emit(event);
}

/** A long file is sent off only once typing pauses, so that the keys stay quick. */
export function typed(text) {
  update({ text }, "typed");
  clearTimeout(typingTimer);
  if (text.length < LONG_FILE) emit("draft");
  else typingTimer = setTimeout(() => emit("draft"), TYPING_PAUSE);
}

function replace(changes) {
  update(changes, "replaced");
  emit("draft");
}

const isEdited = ({ source, text }) => text !== source.robots.text;

function current() {
  const { source, base, text, urls, imported } = state;
  return { source, base, text, urls, imported };
}

function remember() {
  undos.push(current());
  undos.splice(0, undos.length - MOST_UNDOS);
}

/** Returns what the user should be told. */
export function open(source) {
  const hadEdits = isEdited(state);
  if (state.text) remember();
  if (source.urls) {
    const given = ["", "/", ...(state.source.urls ?? [])];
    const own = state.urls.split("\n").filter((url) => !given.includes(url));
    const imported = source.site === state.source.site ? state.imported : null;
    update({ urls: [...new Set([...source.urls, ...own])].join("\n"), imported }, "urls");
  }
  replace({ source, base: source.robots, text: source.robots.text });
  return hadEdits ? ["Your edited draft was replaced. Undo brings it back."] : [];
}

/** Pasted text is what later changes are measured against. */
export function takeAsLoaded(text) {
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  const robots = { base64: btoa(bytes.join("")), text, status: 200 };
  replace({ source: { label: "Pasted robots.txt", robots, private: true }, base: robots, text });
}

/** Takes an edit that the server made from the text `from`. */
export function takeEdit(robots, from) {
  if (state.text !== from) throw new Error("The draft changed meanwhile, so the edit was not applied.");
  remember();
  replace({ base: robots, text: robots.text });
}

// What is left goes onto the other stack, typing included, so that neither button loses work.
function step(from, to) {
  if (from.length === 0) return;
  const { urls, imported, ...file } = from.pop();
  to.push(current());
  if (file.source !== state.source) update({ urls, imported }, "urls");
  replace(file);
}

export const undo = () => step(undos, redos);
export const redo = () => step(redos, undos);

const packed = ({ source, base, text, urls }) => ({
  source,
  base: base === source.robots ? null : base,
  text: text === base.text ? null : text,
  urls,
});

function unpacked({ source, base, text, urls }) {
  base ??= source.robots;
  return { source, base, text: text ?? base.text, urls, imported: null };
}

// Each tab has its own copy. A new tab starts from the one whose draft changed last.
function save() {
  saveTimer = null;
  const replaced = undos.findLast((old) => old.source !== state.source && isEdited(old));
  const { agents, startedWith } = state;
  const kept = JSON.stringify({ now: packed(state), replaced: replaced && packed(replaced), agents, startedWith });
  try {
    sessionStorage.removeItem("imported");
    sessionStorage.setItem("draft", kept);
    if (state.text !== sharedText) localStorage.setItem("draft", kept);
    sharedText = state.text;
  } catch {
    return notify("warn", "The browser cannot keep this draft across a reload. Download it to be safe.");
  }
  try {
    sessionStorage.setItem("imported", JSON.stringify(state.imported));
  } catch {
    // A long list does not fit, and can be uploaded again.
  }
}

export function restore() {
  try {
    const { now, replaced, ...rest } = JSON.parse(sessionStorage.getItem("draft") ?? localStorage.getItem("draft"));
    Object.assign(state, rest, unpacked(now), { imported: JSON.parse(sessionStorage.getItem("imported")) });
    if (replaced) undos.push(unpacked(replaced));
  } catch {
    // Nothing was kept.
  }
  sharedText = state.text;
  addEventListener("pagehide", () => saveTimer && save());
}
