// Getting a site or a file into a workspace. Nothing here replaces other work.
import { call } from "./api.js";
import { bringAlong, moveInputs, offerToBring } from "./bringing.js";
import { $, base64Of, button, lines } from "./dom.js";
import { draftOf, fileOfText } from "./model/draft.js";
import { on } from "./model/events.js";
import { newRecord, withoutPasswords } from "./model/workspace.js";
import { create, find, freeName, show, workspace } from "./model/workspaces.js";
import { busy, dismissButton, notify } from "./notices.js";

// Passwords, by host. They last only as long as the tab's page.
const logins = new Map();
let opening = null;

function hostOf(address) {
  try {
    return new URL(address.includes("://") ? address : `https://${address.trim()}`).host;
  } catch {
    return null;
  }
}

/** Equal for two addresses on one site, with or without www. */
export const bareHostOf = (address) => address && hostOf(address)?.replace(/^www\./, "");

/** Remembers a password in the address. Returns the one that is known for its host. */
export function loginFor(address) {
  if (address && withoutPasswords(address) !== address) logins.set(hostOf(address), address);
  return address && logins.get(hostOf(address));
}

/** Only the latest is opened, and none after the user has gone to another workspace. */
function opens(text, work) {
  opening?.abort();
  opening = new AbortController();
  return busy(text, work, opening);
}

function showOpened(space) {
  opening = null;
  return show(space);
}

export const sourceOf = ({
  label,
  site,
  robots,
  live,
  private: isPrivate = true,
  warnings = [],
}) => ({
  label,
  site,
  robots,
  live,
  private: isPrivate,
  notices: warnings,
});

export const nameOf = (label) => label.replace(/^https:\/\/|\/robots\.txt$/g, "");

/** An edited draft stays, and is from now on compared with the new baseline. */
function takeBaseline(space, source) {
  const isNews = ["base64", "status"].some(
    (key) => space.source.robots[key] !== source.robots[key],
  );
  const keepsDraft = space.isEdited;
  // An outage or a refusal hides the file, and says nothing of what it holds.
  const { status } = source.robots;
  if (status >= 400 && ![404, 410].includes(status) && space.source.robots.base64) {
    space.change({ source: { ...space.source, failure: source.notices.join(" ") } });
    return [];
  }
  if (isNews && !keepsDraft) space.edit(draftOf(source.robots), { also: { source } });
  else space.change({ source });
  if (!keepsDraft) return [];
  const news = isNews
    ? "The live file has changed since you began it, and Changes now compares with today's. "
    : "";
  return [`Your draft for this site was kept. ${news}"Revert" goes back to the live file.`];
}

export async function openSite(reply) {
  const source = sourceOf(reply);
  const known = await find((record) => record.source.label === source.label && record.source.site);
  const space = known ?? create(source);
  const told = known ? takeBaseline(space, source) : [];
  const [path = "/"] = reply.urls ?? [];
  const urls = [...new Set([...lines(space.field("urls")), ...(path === "/" ? [] : [path])])];
  const fields = { ...space.record.fields, urls: urls.map((url) => `${url}\n`).join("") };
  if (path !== "/") Object.assign(fields, { page: source.site + path, showsTyped: true });
  space.change({ fields, ...(!known && { name: nameOf(source.label) }) });
  showOpened(space);
  return told;
}

async function openUnanswered(address, failure) {
  const host = hostOf(address);
  const known = await find(({ source }) => source.site && hostOf(source.site) === host);
  const blank = { ...newRecord().source, label: host ?? "No answer", failure };
  blank.address = withoutPasswords(address);
  known?.change({ source: { ...known.source, failure } });
  const former = workspace();
  return bringAlong(former, showOpened(known ?? create(blank)));
}

/** Resolves to whether the site answered. */
export const loadSite = (address) =>
  load(address, (signal) => call("load", { url: address, login: loginFor(address) }, { signal }));

/** The browser may not read the file, which says nothing of the site. The user can still open it. */
function askForPaste(address, url) {
  const form = $("#paste-form");
  Object.assign($("#paste-link"), { href: url, textContent: url });
  form.reset();
  form.onsubmit = ({ submitter }) => {
    if (!submitter.value) return;
    const robots = submitter.value === "none" ? { status: 404 } : fileOfText(form.text.value);
    const given = { url: withoutPasswords(address), robots, is_pasted: true };
    load(address, (signal) => call("load/given", given, { signal }));
  };
  $("#paste").showModal();
}

async function load(address, ask) {
  let hasAnswered = false;
  const former = workspace();
  await opens("Fetching the site's robots.txt…", async (signal) => {
    try {
      const reply = await ask(signal);
      hasAnswered = true;
      const told = [...(await openSite(reply)), ...bringAlong(former, workspace())];
      return offerToBring(former, workspace(), told) ? [] : told;
    } catch (error) {
      if (error.unread) return askForPaste(address, error.unread);
      if (error.status !== 502) throw error;
      return await openUnanswered(address, error.message);
    }
  });
  return hasAnswered;
}

/** The same file finds its workspace again. */
export async function openLocal(reply, fields = {}) {
  const source = sourceOf(reply);
  const isSame = ({ source: its }) =>
    its.label === source.label && its.robots.base64 === source.robots.base64;
  const known = await find(isSame);
  const space = known ?? create(source);
  if (!known) space.change({ name: await freeName(source.label), fields });
  showOpened(space);
  return { space, isNew: !known };
}

/** A file that arrives beside other work may be that work's next draft. */
function offerAsDraft(former, { space, isNew }) {
  if (former === space || former.isBlank) {
    const kept = space.isEdited ? ["Your edits to this file were kept."] : [];
    return notify("plain", [...kept, ...bringAlong(former, space)].join(" "));
  }
  const useAsDraft = () => {
    former.edit(space.draft);
    show(former);
    notify("plain", moveInputs(space, former, isNew));
  };
  const actions = [
    button(`Use it as the draft of ${former.record.name}`, useAsDraft),
    dismissButton(),
  ];
  notify("plain", "This file has a workspace of its own, and your other work is kept.", ...actions);
}

export function openFile(file) {
  const former = workspace();
  opens(`Opening ${file.name}…`, async (signal) => {
    const reply = await call(
      "open",
      { label: file.name, robots: { base64: await base64Of(file) } },
      { signal },
    );
    offerAsDraft(former, await openLocal({ ...reply, label: file.name }));
  });
}

/** Only a Sitemap line can say whose file a text is. */
function isOfAnotherSite(space, text) {
  const sitemaps = (file) =>
    [...file.matchAll(/^\s*sitemap\s*:\s*(http\S+)/gim)].map((found) => found[1]);
  const hosts = (urls) => urls.map(bareHostOf).filter(Boolean);
  const ours = new Set(
    hosts([
      space.source.site,
      ...sitemaps(space.source.robots.text),
      ...sitemaps(space.draft.text),
    ]),
  );
  const theirs = hosts(sitemaps(text));
  return ours.size > 0 && theirs.length > 0 && !theirs.some((host) => ours.has(host));
}

/** A paste that takes the place of the whole text: a first file, a new draft, or another site's. */
export async function pasteWholeFile(draft) {
  const space = workspace();
  const pasted = { label: "Pasted robots.txt", robots: fileOfText(draft.text) };
  if (space.isBlank) {
    space.edit(draftOf(pasted.robots), { also: { source: sourceOf(pasted) } });
    return space.change({ name: await freeName(pasted.label) });
  }
  const isAnother = isOfAnotherSite(space, draft.text);
  space.edit(draft);
  const moveOut = async () => {
    const opened = await openLocal(pasted);
    if (opened.space !== space && space.draft === draft) space.undo();
    offerAsDraft(space, opened);
  };
  if (isAnother) return moveOut();
  const actions = [button("It is another site's file", moveOut), dismissButton()];
  notify(
    "plain",
    `This is now the draft of ${space.record.name}, and is compared with that file.`,
    ...actions,
  );
}

export function setUpSources() {
  on("switch", () => {
    opening?.abort();
    const { site, label, address = label } = workspace().source;
    if (site || !workspace().source.failure) $("#load-url").value = site ? nameOf(address) : "";
  });
  $("#load-form").onsubmit = (event) => {
    event.preventDefault();
    loadSite($("#load-url").value);
  };
}
