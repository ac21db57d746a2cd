// Many sites at once: the matrix of a list, and how the watched ones stand.
import {
  $,
  button,
  capital,
  count,
  csvButton,
  fill,
  h,
  lines,
  message,
  pill,
  saveAs,
  trouble,
  when,
} from "../dom.js";
import { emit, on } from "../model/events.js";
import { storeSurvey, storedSurvey } from "../model/storage.js";
import { withoutPasswords } from "../model/workspace.js";
import { allRecords } from "../model/workspaces.js";
import { follow, job } from "../results.js";
import { loadSite } from "../sources.js";
import { isOnShow } from "../tabs.js";
import { noHistory, notWatched, openWatched } from "./history.js";
import { agentsIn } from "./urls.js";

const LOOKS = {
  open: ["good", "✓"],
  "partly blocked": ["warn", "~"],
  blocked: ["bad", "✕"],
  "no preference": ["plain", "–"],
};
const STATES = {
  ok: "A file",
  html: "An HTML page",
  missing: "No file",
  failing: "A server error",
  unreachable: "No response",
};
const form = $("#survey-form");

const lookOf = (level) => LOOKS[level] ?? ["plain", "?"];

function showScreen(isManySites) {
  [$("main").hidden, $("#many-sites").hidden] = [isManySites, !isManySites];
  document.body.classList.toggle("many-sites", isManySites);
  $("#open-many-sites").ariaPressed = `${isManySites}`;
  emit("tab", "many-sites");
}

function matrix({ agents, sites }) {
  const cell = (level) =>
    h(
      "td",
      h(
        `span.cell.${lookOf(level)[0]}`,
        { role: "img", "aria-label": level, title: capital(level) },
        lookOf(level)[1],
      ),
    );
  const row = ({ site, status, access, remarks }) => [
    h(
      "tr",
      h(
        "th",
        { scope: "row" },
        button(site.replace("https://", ""), () => loadSite(site), "link"),
      ),
      h("td", `${status ?? "–"}`),
      access.map(cell),
    ),
    remarks.length > 0 &&
      h(
        "tr.story",
        h(
          "td",
          { colSpan: agents.length + 2 },
          h("div.quiet", remarks.map((words) => words.replace(/\.?$/, ".")).join(" ")),
        ),
      ),
  ];
  const head = h(
    "tr",
    h("th", { scope: "col" }, "Site"),
    ["HTTP status", ...agents].map((name) => h("th", { scope: "col" }, h("span", name))),
  );
  return h(
    "div.scroller.tall",
    h("table.grid.matrix", h("thead", head), h("tbody", sites.map(row))),
  );
}

function showSurvey(reply) {
  const legend = [...new Set(reply.sites.flatMap(({ access }) => access))].map(
    (level) => `${lookOf(level)[1]} ${level}`,
  );
  const downloads = [
    button("Download report (HTML)", () => saveAs("sites.html", new Blob([reply.html]))),
    csvButton("Download CSV", "sites.csv", reply.csv),
    reply.whole_csv && csvButton("CSV with every crawler", "sites-all.csv", reply.whole_csv),
  ];
  return [
    h("div.row.wrap.spread", h("h3", reply.summary[0]), h("div.row.wrap", downloads)),
    reply.time && h("p.quiet", `This table is from ${when(reply.time)}.`),
    reply.summary.slice(1).map((words) => h("p", words)),
    trouble(reply),
    h("p.quiet", `${legend.join(", ")}. The worst come first. Pick a site to work on it.`),
    matrix(reply),
  ];
}

/** The list is not part of any workspace. */
function keepList() {
  try {
    form.sites.value = localStorage.getItem("sites") ?? "";
    form.sites.addEventListener("input", () =>
      localStorage.setItem("sites", withoutPasswords(form.sites.value)),
    );
  } catch {
    emit("kept", false);
  }
}

function setUpSurvey() {
  async function run() {
    const [sites, agents] = [form.sites.value, form.agents.value];
    const done = await survey.start("survey", { sites: lines(sites), agents: agentsIn(agents) });
    if (!done) return;
    const kept = {
      sites: withoutPasswords(sites),
      agents,
      reply: { ...done.reply, time: Date.now() },
    };
    await storeSurvey(kept).catch(() => emit("kept", false));
  }
  const survey = job({
    panel: $("#survey-result"),
    owner: () => form,
    doing: "Fetching each site's robots.txt…",
    inputs: () => [form.sites.value, form.agents.value],
    again: { why: "The list has changed since this table.", label: "Compare again", run },
    show: showSurvey,
  });
  keepList();
  storedSurvey().then((kept) => {
    if (!kept || survey.hasRun()) return;
    form.agents.value = kept.agents;
    survey.restore(kept.reply, [kept.sites, kept.agents]);
  });
  form.oninput = survey.draw;
  form.onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  $("#add-own-sites").onclick = async () => {
    const own = (await allRecords()).map(({ source }) => source.site).filter(Boolean);
    form.sites.value = [...new Set([...lines(form.sites.value), ...own])].join("\n");
    form.sites.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

function watchedCard({
  site,
  state,
  status,
  last_seen: seen,
  is_stale: isStale,
  last_change: change,
  open_problems: problems,
}) {
  const [tone, word] =
    problems.length > 0
      ? ["bad", count(problems.length, "problem")]
      : isStale
        ? ["warn", "Not checked lately"]
        : ["good", "No open problem"];
  return h(
    `article.box.toned.${tone}`,
    h(
      "div.row.wrap.spread",
      h(
        "h3",
        button(site, () => openWatched(site), "link"),
      ),
      pill(tone, word),
    ),
    h(
      "p.quiet",
      `${STATES[state]}${status ? ` (HTTP ${status})` : ""}, last checked on ${when(seen)}.${isStale ? " That is over a day ago." : ""}`,
    ),
    problems.map((problem) => message("bad", problem.replace(/\d{4}-\d\d-\d\dT[\d:]+Z/, when))),
    change && h("p", `Last change, on ${when(change.time)}: ${change.message}`),
  );
}

function setUpWatched(server) {
  const panel = $("#watched");
  if (!server.has_history) return fill(panel, noHistory(server));
  const none = [h("p", "No site is being watched yet."), notWatched("https://www.example.com")];
  const show = (reply) =>
    reply && fill(panel, reply.overview.length > 0 ? reply.overview.map(watchedCard) : none);
  const refresh = follow({
    route: "watched",
    panel,
    inputs: () => [isOnShow("watched")],
    ask: () => isOnShow("watched") && {},
    show,
  });
  on("tab", () => refresh());
}

export function setUpManySites(server) {
  setUpSurvey();
  setUpWatched(server);
  $("#open-many-sites").onclick = () => showScreen($("#many-sites").hidden);
  $("#leave-many-sites").onclick = () => showScreen(false);
  on("switch", () => $("main").hidden && showScreen(false));
}
