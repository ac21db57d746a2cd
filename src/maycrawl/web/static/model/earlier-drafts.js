// Before workspaces, the page kept a draft, and the last one that it replaced, in web storage.
import { newRecord } from "./workspace.js";

function recordOf({ source, base, text, urls }, agents) {
  base ??= source.robots;
  const record = newRecord(source);
  return {
    ...record,
    draft: { base, text: text ?? base.text, places: null },
    fields: { urls: urls === "/" ? "" : urls, agents },
  };
}

function saved(storageName) {
  try {
    const storage = window[storageName];
    const draft = JSON.parse(storage.getItem("draft"));
    return (
      draft?.now?.source && { storage, ...draft, imported: JSON.parse(storage.getItem("imported")) }
    );
  } catch {
    return null;
  }
}

/** Returns the workspace of this tab's own draft, if there was one. */
export async function carryOverEarlierDrafts(register) {
  const made = new Map();
  let own = null;
  for (const { storage, now, replaced, agents, imported } of ["localStorage", "sessionStorage"]
    .map(saved)
    .filter(Boolean)) {
    const saves = [replaced, now].filter(Boolean).map((old) => {
      const key = JSON.stringify(old);
      if (!made.has(key)) made.set(key, register(recordOf(old, agents)));
      own = made.get(key);
      const list = old === now && imported && { key: own.attach(imported), name: imported.name };
      return own.change(list ? { list } : {});
    });
    if ((await Promise.all(saves)).every(Boolean))
      for (const key of ["draft", "imported"]) storage.removeItem(key);
  }
  return own;
}
