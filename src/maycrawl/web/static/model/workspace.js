// All the work on one site or file. Each change is saved at once.
import { NO_FILE, afterStep, asFile, draftOf, sizeOf, stepBetween } from "./draft.js";
import { emit } from "./events.js";
import {
  FORMAT,
  attachmentKeys,
  deleteUnusedAttachments,
  newKey,
  storeRecord,
  storedAttachment,
} from "./storage.js";

const MOST_STEPS = 500;
const MOST_HISTORY = 10_000_000;

export const otherTabs = new BroadcastChannel("maycrawl");

export const withoutPasswords = (text) => text.replace(/(^|\/\/)[^\s/@:]*:[^\s/@]*@/gm, "$1");

export function newRecord(source = { label: "New robots.txt", robots: NO_FILE, private: true }) {
  return {
    format: FORMAT,
    id: newKey(),
    version: null,
    changedAt: Date.now(),
    name: source.label,
    // The baseline: {label, robots, site, private, live, notices, failure}.
    source,
    draft: draftOf(source.robots),
    undos: [],
    redos: [],
    // What is typed into the views' forms, by name.
    fields: {},
    // Each has the `key` of an attachment.
    list: null,
    logs: [],
    crawl: null,
    // The rules that crawlers had before they were unticked.
    formerRules: {},
  };
}

export class Workspace {
  onChange = () => {};
  isDeleted = false;
  #writing = null;
  #nextWrite = null;
  #attached = new Map();
  #unsaved = new Map();
  #undeleted = new Set();
  #unkept = false;
  #wasTyping = false;

  constructor(record) {
    this.record = record;
  }

  get source() {
    return this.record.source;
  }

  get draft() {
    return this.record.draft;
  }

  get isEdited() {
    return this.draft.text !== this.source.robots.text;
  }

  /** Nothing was loaded, and there is no text. */
  get isBlank() {
    return !this.draft.text && !this.source.live && !this.source.robots.base64;
  }

  /** The uploaded URLs: the reply of `upload`, with its errors as `incomplete`. */
  get list() {
    return this.attachment(this.record.list);
  }

  /** The kept crawl, as a request takes it. */
  get crawlFiles() {
    const blob = this.attachment(this.record.crawl);
    return blob ? [["crawl", blob, "site.crawl.gz"]] : [];
  }

  attachment = (entry) => this.#attached.get(entry?.key);

  field = (name) => this.record.fields[name] ?? "";

  /** What most routes take. */
  about() {
    const { label, site, live } = this.source;
    return { robots: asFile(this.draft), label, site, live };
  }

  baseline = () => ({ base64: this.source.robots.base64, status: this.source.robots.status });

  async fetchAttachments() {
    for (const key of attachmentKeys(this.record)) {
      if (!this.#attached.has(key)) this.#attached.set(key, await storedAttachment(key));
    }
  }

  /** Returns the key, for the next change to hold. */
  attach(value) {
    const key = newKey();
    this.#attached.set(key, value);
    this.#unsaved.set(key, value);
    return key;
  }

  change(changes, how = {}) {
    if (this.record.version) this.#undeleted.add(this.record.version);
    this.record = { ...this.record, ...changes, version: newKey(), changedAt: Date.now() };
    this.onChange(how);
    return this.#save();
  }

  setField = (name, value) => this.change({ fields: { ...this.record.fields, [name]: value } });

  /** Adds the other's fields, uploads, logs and crawl. Returns false if one had to stay behind. */
  takeInputsOf(other) {
    const [ours, theirs] = [this.record, other.record];
    const copy = (entry) => entry && { ...entry, key: this.attach(other.attachment(entry)) };
    const filled = Object.entries(ours.fields).filter(([, value]) => value);
    const urls = new Set([this, other].flatMap((one) => one.field("urls").split("\n")));
    const isNew = (log) =>
      !ours.logs.some(({ name, size }) => name === log.name && size === log.size);
    this.change({
      fields: {
        ...theirs.fields,
        ...Object.fromEntries(filled),
        urls: [...urls]
          .filter(Boolean)
          .map((url) => `${url}\n`)
          .join(""),
      },
      list: ours.list ?? copy(theirs.list),
      crawl: ours.crawl ?? copy(theirs.crawl),
      logs: [...ours.logs, ...theirs.logs.filter(isNew).map(copy)],
    });
    return !((ours.list && theirs.list) || (ours.crawl && theirs.crawl));
  }

  /** One step of the history. Typing that `joins` shares the step of the typing before it. */
  edit(draft, { joins, also = {} } = {}) {
    const undos = [...this.record.undos];
    const earlier = joins && this.#wasTyping ? afterStep(this.draft, undos.pop()) : this.draft;
    undos.push(stepBetween(draft, earlier));
    let size = undos.reduce((sum, step) => sum + sizeOf(step), 0);
    while (undos.length > MOST_STEPS || (size > MOST_HISTORY && undos.length > 10))
      size -= sizeOf(undos.shift());
    this.#wasTyping = joins !== undefined;
    this.change({ ...also, draft, undos, redos: [] });
  }

  /** Takes a file that the server made from the draft `from`. */
  takeEdit(robots, from, also) {
    if (this.draft.text !== from.text)
      throw new Error("The draft changed meanwhile, so the edit was not applied.");
    this.edit(draftOf(robots), { also });
  }

  undo = () => this.#step("undos", "redos");
  redo = () => this.#step("redos", "undos");

  #step(from, to) {
    const step = this.record[from].at(-1);
    if (!step) return;
    const draft = afterStep(this.draft, step);
    const stacks = {
      [from]: this.record[from].slice(0, -1),
      [to]: [...this.record[to], stepBetween(draft, this.draft)],
    };
    this.#wasTyping = false;
    this.change({ draft, ...stacks }, { caret: step.at + step.text.length });
  }

  /** Takes what another tab has saved. */
  async follow(record) {
    this.record = record;
    this.#wasTyping = false;
    await this.fetchAttachments();
    this.onChange({});
  }

  /** One write at a time, so that none queue up behind a closing tab. Resolves to whether all is kept. */
  #save() {
    if (!this.#writing) return this.#write();
    this.#nextWrite ??= this.#writing.then(() => this.#write());
    return this.#nextWrite;
  }

  /** For when the tab closes. */
  saveNow = () => this.#nextWrite && this.#write();

  #write() {
    this.#nextWrite = null;
    const writing = this.#store().finally(() => {
      if (writing === this.#writing) this.#writing = null;
    });
    this.#writing = writing;
    return writing;
  }

  async #store() {
    if (this.isDeleted) return false;
    const fields = Object.entries(this.record.fields).map(([name, value]) => [
      name,
      value.replace ? withoutPasswords(value) : value,
    ]);
    const record = { ...this.record, fields: Object.fromEntries(fields) };
    const [keys, former] = [attachmentKeys(record), [...this.#undeleted]];
    const unused = [...this.#attached.keys()].filter((key) => !keys.includes(key));
    for (const key of unused) this.#attached.delete(key);
    const attachments = [...this.#unsaved].filter(([key]) => keys.includes(key));
    this.#unsaved.clear();
    try {
      await storeRecord(record, former, attachments);
    } catch {
      emit("kept", false);
      this.#unkept ||= attachments.length > 0;
      return attachments.length > 0 && this.#store(); // a log may not fit where the draft still does
    }
    for (const version of former) this.#undeleted.delete(version);
    emit("kept", !this.#unkept);
    otherTabs.postMessage({ former, record });
    if (unused.length > 0) await deleteUnusedAttachments();
    return !this.#unkept;
  }
}
