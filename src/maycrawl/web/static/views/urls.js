// Which URLs and crawlers the workspace is about.
import { call } from "../api.js";
import {
  $,
  base64Of,
  button,
  count,
  fill,
  h,
  lines,
  message,
  onFilesPicked,
  when,
} from "../dom.js";
import { on } from "../model/events.js";
import { withoutPasswords } from "../model/workspace.js";
import { workspace } from "../model/workspaces.js";
import { busy } from "../notices.js";
import { loginFor } from "../sources.js";

const SETS = ["@search", "@ai", "@ai-search", "@ai-user", "@ai-training", "@all"];
const READING_FIELDS = ['"Column of URLs"', '"Column of clicks"', '"Encoding"'];
const FEW_URLS = 10;
const readings = new WeakMap();
const lastFiles = new WeakMap();

export function agentsIn(text) {
  const agents = text.trim().replace(/[,;]$/, "");
  return agents ? [agents] : [];
}

const typedUrls = (space) =>
  space.field("urls").trim() ? { urls: space.field("urls").split("\n"), pasted: true } : null;

function listedUrls({ list }) {
  const { urls, weights, unit, more_weights: more, matters, incomplete } = list;
  return { urls, weights, unit, more_weights: more, matters, incomplete };
}

/** The upload, and whatever is typed. */
export const anyUrls = (space) =>
  space.list ? { ...listedUrls(space), typed: typedUrls(space)?.urls } : typedUrls(space);

export const anyUrlsIdentity = (space) => `${space.record.list?.key} ${space.field("urls")}`;

/** A few typed URLs are a question. Many, or rows with numbers, stand for the site. */
const standForSite = (space) =>
  space.list ||
  lines(space.field("urls")).length >= FEW_URLS ||
  /\S\t+\S|[,;] ?"?\d[\d.,]*"?\s*$/m.test(space.field("urls"));

export const realUrls = (space) => (standForSite(space) ? anyUrls(space) : null);
export const realUrlsIdentity = (space) =>
  `${space.record.crawl?.key} ${standForSite(space) ? anyUrlsIdentity(space) : ""}`;

/** Asks with all that is known of the site, so that an edit's preview shows what it would cost. */
export const callWithEvidence = (route, space, body, signal) =>
  call(
    route,
    { ...space.about(), ...realUrls(space), ...body },
    { signal, files: space.crawlFiles },
  );

/**
 * The grid shows the upload and the crawl, or else the typed URLs. Those take over when they are typed,
 * and a crawl never pushes them aside unasked.
 */
export function showsList(space) {
  const choice = space.field("showsTyped");
  if (!(space.list || space.crawlFiles.length > 0)) return false;
  return !typedUrls(space) || (space.list ? !choice : choice === false);
}

export function gridQuestion(space) {
  if (!showsList(space)) return verdictQuestion(space, typedUrls(space), false);
  return verdictQuestion(space, space.list && listedUrls(space), space.crawlFiles.length > 0);
}

export function verdictQuestion(space, urls, hasCrawl) {
  return {
    ...(urls ?? (hasCrawl ? {} : { urls: ["/"] })),
    agents: agentsIn(space.field("agents")),
    only_blocked: Boolean(space.field("onlyBlocked")),
  };
}

/** A reply's trouble, less what already stands above the page. */
export function unsaid({ errors, warnings }, space) {
  const ending = (text) => text.slice(-40);
  const said = new Set(space.source.notices?.map(ending));
  return { errors, warnings: warnings.filter((warning) => !said.has(ending(warning))) };
}

/** Each upload or sitemap on its own. A list that has only one holds no second copy of it. */
const partsOf = ({ list, record }) => (list ? (list.parts ?? [{ ...list, ...record.list }]) : []);

const partsBut = (space, name) => partsOf(space).filter((part) => part.name !== name);

async function joined(parts, signal) {
  const lists = parts.map((list) => listedUrls({ list }));
  return {
    ...(await call("join", { lists }, { signal })),
    needed: parts.flatMap((part) => part.needed ?? []),
    indexed_though_blocked: parts.every((part) => part.indexed_though_blocked),
    incomplete: parts.flatMap((part) => part.incomplete).slice(0, 10),
    parts,
  };
}

async function keep(space, parts, signal) {
  if (parts.length === 0) return space.change({ list: null });
  const list = parts.length > 1 ? await joined(parts, signal) : parts[0];
  const { needed, indexed_though_blocked } = list;
  const key = space.attach({
    ...listedUrls({ list }),
    needed,
    indexed_though_blocked,
    parts: list.parts,
  });
  const name = parts.map((part) => part.name).join(", ");
  await space.change({
    list: { key, name, warnings: parts.flatMap((part) => part.warnings ?? []) },
    fields: { ...space.record.fields, showsTyped: false },
  });
}

/** It replaces only a list of the same name. */
async function add(space, name, { errors, ...list }, signal) {
  const part = { ...list, name, incomplete: errors.slice(0, 10) };
  await keep(space, [...partsBut(space, name), part], signal);
}

/** The work is for the workspace that asked, and ends its earlier work on the lists. */
function changeLists(progress, work) {
  const space = workspace();
  readings.get(space)?.abort();
  readings.set(space, new AbortController());
  return busy(progress, (signal) => work(space, signal), readings.get(space));
}

function read(files, how = {}) {
  const names = files.map((file) => file.name).join(", ");
  changeLists(`Reading ${names}…`, async (space, signal) => {
    const failures = [];
    for (const file of files) {
      if (failures.length === 0) lastFiles.set(space, file);
      try {
        const body = { name: file.name, base64: await base64Of(file), ...how };
        await add(space, file.name, await call("upload", body, { signal }), signal);
      } catch (error) {
        if (signal.aborted) throw error;
        failures.push(error.message);
      }
    }
    if (failures.length === 0) return;
    if (READING_FIELDS.some((name) => failures[0].includes(name)) && space === workspace())
      $("#reading-form").hidden = false;
    throw new Error(failures.join(" "));
  });
}

export const upload = (...files) => read(files);

function removePart(name) {
  changeLists(`Removing ${name}…`, async (space, signal) => {
    await keep(space, partsBut(space, name), signal);
  });
}

function onSubmit(form, send) {
  form.onsubmit = (event) => {
    event.preventDefault();
    form.hidden = true;
    send(Object.fromEntries(new FormData(form)));
  };
}

function setUpSitemap(isInBrowser) {
  const form = $("#sitemap-form");
  const fetchSitemap = (url) =>
    changeLists("Fetching the sitemap…", async (space, signal) => {
      const login = loginFor(url) ?? loginFor(space.source.site);
      const body = { ...space.about(), url, login, private: space.source.private };
      const name = withoutPasswords(url) || "the sitemap";
      await add(space, name, await call("sitemap", body, { signal }), signal);
    });
  $("#use-sitemap").onclick = () => {
    if (isInBrowser) return $("#sitemap-by-hand").toggleAttribute("hidden");
    const isDeclared = /^\s*sitemap\s*:/im.test(workspace().draft.text);
    form.url.required = !isDeclared;
    form.url.placeholder = isDeclared
      ? "Leave empty for those that the draft names"
      : "https://www.example.com/sitemap.xml";
    form.hidden = !form.hidden;
    form.url.focus();
  };
  onSubmit(form, ({ url }) => fetchSitemap(url.trim()));
}

/** A URL that is pasted at the end of another one goes on its own line. */
function pasteOnOwnLine(event) {
  const { value, selectionStart: start, selectionEnd: end } = event.target;
  const [pasted, before] = [
    event.clipboardData.getData("text").trimStart(),
    value.slice(value.lastIndexOf("\n", start - 1) + 1, start),
  ];
  const isWholeUrl =
    /^(https?:\/\/|www\.)/i.test(pasted) ||
    pasted.includes("\n") ||
    (pasted[0] === "/" && /(^|[^/:])\/(?!\/)/.test(before));
  const isAtLineEnd = start === end && (value[end] ?? "\n") === "\n";
  if (start > 0 && before.trim() && isAtLineEnd && isWholeUrl && !before.endsWith("="))
    event.target.setRangeText("\n", start, end, "end");
}

function showList() {
  const space = workspace();
  const { list, record } = space;
  const names = partsOf(space).map((part) => part.name);
  const readOtherwise =
    lastFiles.has(space) &&
    names.at(-1) === lastFiles.get(space).name &&
    button("Read it another way", () => ($("#reading-form").hidden = false), "link");
  const showAgain =
    !showsList(space) &&
    button("Show its verdicts", () => space.setField("showsTyped", false), "link");
  const actions = h(
    "div.row.wrap",
    showAgain,
    names.map((name) =>
      button(`Remove ${names.length > 1 ? name : "the list"}`, () => removePart(name), "link"),
    ),
    readOtherwise,
  );
  fill(
    $("#imported"),
    list &&
      h(
        "div.box",
        h("p", h("b", count(list.urls.length, "URL")), ` from ${record.list.name}`),
        record.list.warnings?.map((text) => message("warn", text)),
        actions,
      ),
    record.crawl &&
      h(
        "div.box",
        h(
          "p",
          h("b", "The crawl"),
          ` from ${when(record.crawl.time)} counts here, in Audit and in Changes.`,
        ),
        !list && showAgain,
      ),
    record.list &&
      !list &&
      message("bad", `The browser could not keep ${record.list.name}. Upload it again.`),
  );
}

export function setUpUrls(server) {
  let shown;
  $("#urls").onpaste = pasteOnOwnLine;
  $("#urls").addEventListener(
    "beforeinput",
    () => showsList(workspace()) && workspace().setField("showsTyped", true),
  );
  onFilesPicked($("#upload"), $("#urls-file"), upload);
  onSubmit($("#reading-form"), (how) => read([lastFiles.get(workspace())], how));
  setUpSitemap(server.is_in_browser);
  on("switch", () => {
    for (const form of [$("#reading-form"), $("#sitemap-form")])
      Object.assign(form, { hidden: true }).reset();
  });
  on("change", () => {
    const { list, crawl } = workspace().record;
    const wanted = `${list?.key} ${crawl?.key} ${showsList(workspace())}`;
    if (shown === wanted) return;
    shown = wanted;
    showList();
  });
  on("audited", (report) => {
    if (!report || $("#agent-names").firstChild) return;
    fill(
      $("#agent-names"),
      [...SETS, ...report.crawlers.map(({ token }) => token)].map((value) =>
        h("option", { value }),
      ),
    );
  });
}
