// The draft and what is asked of it, kept across reloads.
import { notify } from "./dom.js";

const NOTHING = { base64: "", text: "", status: 200 };
const MOST_UNDOS = 50;
const LONG_FILE = 50_000;
const TYPING_PAUSE = 350;
const bus = new EventTarget();
const undos = [];
let saveTimer;
let typingTimer;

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

function remember() {
  const { source, base, text } = state;
  undos.push({ source, base, text });
  undos.splice(0, undos.length - MOST_UNDOS);
}

export function open(source) {
  if (state.text) remember();
  if (source.urls) update({ urls: source.urls.join("\n"), imported: null }, "urls");
  replace({ source, base: source.robots, text: source.robots.text });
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

export function undo() {
  if (canUndo()) replace(undos.pop());
}

// This tab's own copy comes first, so that two tabs do not swap drafts on a reload.
const stores = () => [sessionStorage, localStorage];

function save() {
  saveTimer = null;
  const { source, base, text, imported, ...rest } = state;
  const kept = { ...rest, source, base: base === source.robots ? null : base, text: text === base.text ? null : text };
  try {
    for (const store of stores()) {
      store.removeItem("imported");
      store.setItem("draft", JSON.stringify(kept));
    }
  } catch {
    return notify("warn", "The browser cannot keep this draft across a reload. Download it to be safe.");
  }
  try {
    sessionStorage.setItem("imported", JSON.stringify(imported));
  } catch {
    // A long list does not fit, and can be uploaded again.
  }
}

export function restore() {
  try {
    const kept = JSON.parse(stores().map((store) => store.getItem("draft")).find(Boolean));
    const base = kept.base ?? kept.source.robots;
    const imported = JSON.parse(sessionStorage.getItem("imported"));
    Object.assign(state, kept, { base, text: kept.text ?? base.text, imported });
  } catch {
    // Nothing was kept.
  }
  addEventListener("pagehide", () => saveTimer && save());
}
