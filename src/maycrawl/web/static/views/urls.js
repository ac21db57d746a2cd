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

/** The list goes to the workspace that asked, and only the latest one that it asked for. */
function take(name, progress, fetchList) {
  const space = workspace();
  readings.get(space)?.abort();
  readings.set(space, new AbortController());
  const work = async (signal) => {
    const { warnings, errors, needed, ...list } = await fetchList(space, signal);
    const key = space.attach({
      ...listedUrls({ list }),
      needed,
      indexed_though_blocked: list.indexed_though_blocked,
      incomplete: errors.slice(0, 10),
    });
    await space.change({
      list: { key, name, warnings },
      fields: { ...space.record.fields, showsTyped: false },
    });
  };
  return busy(progress, work, readings.get(space));
}

export function upload(file, how = {}) {
  lastFiles.set(workspace(), file);
  take(file.name, `Reading ${file.name}…`, async (space, signal) => {
    const body = { name: file.name, base64: await base64Of(file), ...how };
    return call("upload", body, { signal }).catch((error) => {
      if (READING_FIELDS.some((name) => error.message.includes(name)) && space === workspace())
        $("#reading-form").hidden = false;
      throw error;
    });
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
    take(url || "the sitemap", "Fetching the sitemap…", (space, signal) => {
      const login = loginFor(url) ?? loginFor(space.source.site);
      return call(
        "sitemap",
        { ...space.about(), url, login, private: space.source.private },
        { signal },
      );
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
  const readOtherwise =
    lastFiles.get(space)?.name === record.list?.name &&
    button("Read it another way", () => ($("#reading-form").hidden = false), "link");
  const showAgain =
    !showsList(space) &&
    button("Show its verdicts", () => space.setField("showsTyped", false), "link");
  const actions = h(
    "div.row.wrap",
    showAgain,
    button("Remove the list", () => space.change({ list: null }), "link"),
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
  onFilesPicked($("#upload"), $("#urls-file"), (file) => upload(file));
  onSubmit($("#reading-form"), (how) => upload(lastFiles.get(workspace()), how));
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
