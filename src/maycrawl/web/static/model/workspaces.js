// Which workspace this tab shows, and the others that the browser keeps.
import { carryOverEarlierDrafts } from "./earlier-drafts.js";
import { emit } from "./events.js";
import { deleteRecord, deleteUnusedAttachments, openStorage, storedRecords } from "./storage.js";
import { Workspace, newRecord, otherTabs } from "./workspace.js";

// One object for each, so that a reply finds the workspace that asked, whichever is on show.
const opened = new Set();
let shown = new Workspace(newRecord());

export const workspace = () => shown;

function saveAll() {
  for (const one of opened) one.saveNow();
}

function rememberForReload() {
  try {
    sessionStorage.setItem(
      "workspace",
      JSON.stringify({ id: shown.record.id, version: shown.record.version }),
    );
  } catch {
    // A reload then opens the latest.
  }
}

function rememberedForReload() {
  try {
    return JSON.parse(sessionStorage.getItem("workspace"));
  } catch {
    return null;
  }
}

export function show(next) {
  shown = next;
  rememberForReload();
  emit("switch");
  emit("change", {});
  return next;
}

function register(record) {
  const made = new Workspace(record);
  made.onChange = (how) => {
    if (made !== shown) return;
    rememberForReload();
    emit("change", how);
  };
  opened.add(made);
  return made;
}

/** It is stored only once something in it changes. */
export const create = (source) => register(newRecord(source));

export async function open(record) {
  const found =
    [...opened].find((one) => one.record.version === record.version) ?? register(record);
  await found.fetchAttachments();
  return found;
}

/** The latest first, with any that the browser could not keep. */
export async function allRecords() {
  saveAll();
  const stored = await storedRecords();
  const ids = new Set(stored.map(({ id }) => id));
  const unkept = [...opened]
    .map(({ record }) => record)
    .filter(({ id, version }) => version && !ids.has(id));
  return [...unkept, ...stored];
}

export async function find(test) {
  const record = (await allRecords()).find(test);
  return record && open(record);
}

export async function freeName(name) {
  const taken = new Set((await allRecords()).map((record) => record.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name} (${number})`;
  return free;
}

function forget(version) {
  for (const one of opened) {
    if (one.record.version !== version) continue;
    opened.delete(one);
    one.isDeleted = true; // or a late reply would store it again
    if (one === shown) show(create());
  }
}

export async function remove({ version }) {
  saveAll();
  forget(version);
  otherTabs.postMessage({ former: [version] });
  await deleteRecord(version).then(deleteUnusedAttachments, () => {});
}

function hear({ former, record }) {
  if (!record) {
    const { name, version } = shown.record;
    forget(former[0]);
    return version === former[0] && emit("deleted elsewhere", name);
  }
  for (const one of opened) if (former.includes(one.record.version)) one.follow(record);
}

/** A reload keeps the tab's workspace, and a new tab starts from the latest. */
export async function restore() {
  addEventListener("pagehide", saveAll);
  document.addEventListener("visibilitychange", saveAll);
  otherTabs.onmessage = ({ data }) => hear(data);
  await openStorage().catch(() => emit("kept", false));
  const carried = await carryOverEarlierDrafts(register);
  const [records, last] = [await allRecords(), rememberedForReload()];
  const own =
    last &&
    (records.find(({ version }) => version === last.version) ??
      records.find(({ id }) => id === last.id));
  const record = own ?? (last?.version === null ? null : records[0]);
  return carried ?? (record ? await open(record) : create());
}
