// The timeline that `maycrawl watch` has recorded of the workspace's site.
import { call } from "../api.js";
import { drawn } from "../blocks.js";
import { $, button, capital, count, fill, h, message, pill, when, withCode } from "../dom.js";
import { on } from "../model/events.js";
import { find, show as showWorkspace, workspace } from "../model/workspaces.js";
import { busy, notify } from "../notices.js";
import { follow } from "../results.js";
import { openSite, sourceOf } from "../sources.js";
import { isOnShow, showTab } from "../tabs.js";

const MOST_VERSIONS = 200;
const panel = $("#history");
const comparison = h("div.stack", { id: "comparison", "aria-live": "polite" });
let pair = null;
let refreshComparison;

export const notWatched = (site) =>
  h(
    "p.quiet",
    withCode(`To start a timeline, run \`maycrawl watch ${site}\` on the server's machine.`),
  );

const isDown = ({ state }) => ["failing", "unreachable"].includes(state);

/** A site that has never answered here may still have a history. */
const siteOf = ({ source }) => source.site ?? source.address;

const isFile = ({ state }) => ["ok", "html"].includes(state);

/** A site that has no workspace yet gets one, with the latest stored file as its baseline. */
export function openWatched(site) {
  return busy("Opening…", async (signal) => {
    const known = await find(({ source }) => source.site && `${source.site}/robots.txt` === site);
    const { versions } = await call("history", { site }, { signal });
    const latest = versions.findLast(isFile) ?? versions.findLast(({ status }) => status);
    if (!known && !latest)
      throw new Error(`${site} has never answered, so there is no file to open.`);
    if (known) showWorkspace(known);
    else await openSite(await asLoaded(site, latest, signal));
    showTab("history");
  });
}

/** A stored version, in the form in which `load` gives a site. */
async function asLoaded(site, { version, last_seen: seen }, signal) {
  const stored = await call("history/version", { site, version }, { signal });
  const notice = `The draft is compared with version ${version} from the history, last seen on ${when(seen)}. Load the site for today's file.`;
  return {
    ...stored,
    label: site,
    private: false,
    live: { truncated: stored.errors.length > 0, fetched_at: Date.parse(seen) / 1000 },
    warnings: [notice, ...stored.warnings],
  };
}

/** What going back does depends on what is live now, and the history may know that better. */
async function newerBaseline({ source }, site, signal) {
  const { versions } = await call("history", { site }, { signal });
  const latest = versions.findLast((one) => isFile(one) || [404, 410].includes(one.status));
  const isLoaded = source.robots.status < 500 && source.live?.fetched_at;
  if (isLoaded && Date.parse(latest.last_seen) / 1000 + 1 < source.live.fetched_at) return {};
  const stored = await asLoaded(site, latest, signal);
  const isSame = isLoaded && stored.robots.base64 === source.robots.base64;
  return isSame ? {} : { source: { ...sourceOf(stored), private: source.private } };
}

function useAsDraft(site, version) {
  const space = workspace();
  const from = space.draft;
  busy("Opening…", async (signal) => {
    const { robots, errors } = await call("history/version", { site, version }, { signal });
    if (errors.length > 0) throw new Error(`${errors[0]} So it cannot be the draft.`);
    space.takeEdit(robots, from, await newerBaseline(space, site, signal));
    if (space === workspace())
      notify(
        "plain",
        `Version ${version} is now the draft. Changes shows what going back to it would do, and Undo brings your draft back.`,
      );
  });
}

/** Without `old`, the server takes the version that the events of `newer` speak of. */
function compare(site, old, newer) {
  pair = { site, old, new: newer };
  refreshComparison();
}

function showComparison(reply) {
  fill(
    comparison,
    reply && [
      h("h3", `From version ${reply.old} to version ${pair.new}: ${reply.headline}`),
      !reply.patch && h("p.quiet", "No line differs."),
      drawn(reply.report),
    ],
  );
  const form = reply && panel.querySelector("form");
  if (form) [form.old.value, form.new.value] = [reply.old, pair.new];
  if (reply) comparison.parentElement?.scrollIntoView({ block: "nearest" });
}

function compareForm(site, answers) {
  const select = (name, label, chosen) =>
    h(
      "label",
      label,
      h(
        "select",
        { name },
        answers.map(({ version, first_seen: time }) =>
          h(
            "option",
            { value: version, selected: version === chosen },
            `${version}: ${when(time)}`,
          ),
        ),
      ),
    );
  const onsubmit = (event) => {
    event.preventDefault();
    compare(site, Number(event.target.old.value), Number(event.target.new.value));
  };
  const selects = [
    select("old", "From version", pair?.old ?? answers[1].version),
    select("new", "To version", pair?.new ?? answers[0].version),
  ];
  return h(
    "section.box",
    h("form.row.wrap.bottom", { onsubmit }, selects, h("button", "Compare")),
    comparison,
  );
}

function eventRow({ kind, alert, message: text, details }) {
  const tone = kind === "recovered" ? "good" : alert ? "bad" : "plain";
  return h(
    "li",
    pill(tone, capital(kind.replaceAll("-", " "))),
    " ",
    text,
    h(
      "ul.details",
      details.map((detail) => h("li", detail)),
    ),
  );
}

function versionCard(site, version, hasEarlier, events) {
  const answer = version.status
    ? `HTTP ${version.status}, ${count(version.size, "byte")}`
    : "no connection";
  const actions = [
    !isDown(version) &&
      hasEarlier &&
      button("Show the changed lines", () => compare(site, null, version.version)),
    isFile(version) && button("Use as the draft", () => useAsDraft(site, version.version)),
  ];
  return h(
    "article.box",
    h(
      "div.row.wrap.spread",
      h(
        "div",
        h("h3", `Version ${version.version}`),
        h("p.quiet", `${when(version.first_seen)}; ${answer}`),
      ),
      h("div.row.wrap", actions),
    ),
    h("ul.list", events.filter((event) => event.version === version.version).map(eventRow)),
  );
}

function show(reply, space) {
  if (!reply) return;
  const { sites, site, versions, events } = reply;
  if (!site || !siteOf(space)) {
    const others = sites.slice(0, 20).map((url) =>
      h(
        "li",
        button(url, () => openWatched(url), "link"),
      ),
    );
    return fill(
      panel,
      h(
        "p",
        siteOf(space)
          ? `${siteOf(space)} is not being watched.`
          : "This workspace belongs to no site, so it has no history.",
      ),
      notWatched(siteOf(space) ?? "https://www.example.com"),
      others.length > 0 &&
        h("section.box", h("h3", "Open a site that is watched"), h("ul.list", others)),
    );
  }
  const latestFirst = versions.toReversed();
  const answers = latestFirst.filter(({ status }) => status);
  const card = (version) =>
    versionCard(
      site,
      version,
      answers.some((other) => other.version < version.version && !isDown(other)),
      events,
    );
  fill(
    panel,
    h("h2", site),
    answers.length > 1 && compareForm(site, answers),
    latestFirst.slice(0, MOST_VERSIONS).map(card),
    versions.length > MOST_VERSIONS && h("p.quiet", "The earlier versions can be compared above."),
  );
}

export function noHistory({ is_in_browser: isInBrowser }) {
  const installed = "Watching a site over time needs the installed program: `maycrawl watch SITE`";
  return message(
    "plain",
    isInBrowser ? withCode(installed) : "This server is shared, and shows no history.",
  );
}

export function setUpHistory(server) {
  if (!server.has_history) return fill(panel, noHistory(server));
  on("switch", () => (pair = null));
  const refresh = follow({
    route: "history",
    panel,
    inputs: (space) => [siteOf(space), isOnShow("history")],
    ask: (space) => isOnShow("history") && { site: siteOf(space) },
    show,
  });
  refreshComparison = follow({
    route: "history/diff",
    panel: comparison,
    inputs: () => [pair],
    ask: () => pair,
    show: showComparison,
  });
  on("tab", () => refresh());
}
