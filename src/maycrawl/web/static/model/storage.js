// Workspaces in IndexedDB. This is stored data, so format 1 must always open.
//
// Each save puts the record under a new `version` and deletes the one that it was made from. So a
// save needs no read, and ends even if the tab closes. If two tabs save from the same version, both
// records stay. Long lists, logs and crawls lie apart, as attachments that never change.

export const FORMAT = 1;
const STORES = ["workspaces", "attachments"];
let database = null;

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const endOf = (transaction) =>
  new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });

export async function openStorage() {
  const request = indexedDB.open("maycrawl", FORMAT);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("workspaces", { keyPath: "version" });
    request.result.createObjectStore("attachments");
  };
  database = await resultOf(request);
}

const read = (store) => database.transaction(store).objectStore(store);

/** The latest first. */
export async function storedRecords() {
  const records = database ? await resultOf(read("workspaces").getAll()) : [];
  return records.sort((a, b) => b.changedAt - a.changedAt);
}

export const storedAttachment = (key) => resultOf(read("attachments").get(key));

export const attachmentKeys = ({ list, logs, crawl }) =>
  [list, ...logs, crawl].filter(Boolean).map(({ key }) => key);

async function write(stores, work) {
  const transaction = database.transaction(stores, "readwrite");
  work(...stores.map((name) => transaction.objectStore(name)));
  transaction.commit();
  await endOf(transaction);
}

/** `attachments` are the new ones, by key. */
export const storeRecord = (record, formerVersions, attachments) =>
  write(STORES, (workspaces, attached) => {
    for (const version of formerVersions) workspaces.delete(version);
    workspaces.put(record);
    for (const [key, value] of attachments) attached.put(value, key);
  });

export const deleteRecord = (version) =>
  write(["workspaces"], (workspaces) => workspaces.delete(version));

// The last table of many sites belongs to no workspace. Its key holds its format's version.
const SURVEY = "survey 1";

export const storeSurvey = (survey) => write(["attachments"], (store) => store.put(survey, SURVEY));

export const storedSurvey = async () => database && storedAttachment(SURVEY);

export async function deleteUnusedAttachments() {
  const transaction = database.transaction(STORES, "readwrite");
  const [workspaces, attached] = STORES.map((name) => transaction.objectStore(name));
  const used = new Set((await resultOf(workspaces.getAll())).flatMap(attachmentKeys)).add(SURVEY);
  for (const key of await resultOf(attached.getAllKeys())) if (!used.has(key)) attached.delete(key);
  await endOf(transaction);
}
