// URLs by crawlers. The story of the picked cell opens below its row.
import { $, fill, h, number, trouble } from "../dom.js";
import { showVerdict } from "../editor.js";
import { asFile, identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { areSame, follow } from "../results.js";
import { blockingRules } from "./blocking-rules.js";
import { look, story } from "./story.js";
import { gridQuestion, showsList, unsaid } from "./urls.js";

const panel = $("#grid");
const verdictPanel = h("div", { id: "verdict", "aria-live": "polite" });
const storyRow = h("tr.story", h("td", verdictPanel));
let page = 1;
let picked = null;
let shouldReveal = false;
let shown = null;
let refreshGrid, refreshVerdict;

const cells = () => [...panel.querySelectorAll("button.cell")];
const isPicked = ({ url, agent }) => picked?.url === url && picked.agent === agent;
const question = (space) => [
  space.list,
  space.record.crawl?.key,
  showsList(space),
  space.field("urls"),
  space.field("agents"),
  space.field("onlyBlocked"),
];

function placeStory() {
  const row = panel.querySelector('.cell[aria-pressed="true"]')?.closest("tr");
  if (!row) return storyRow.remove();
  storyRow.firstChild.colSpan = row.children.length;
  row.after(storyRow);
}

function pick(verdict, target) {
  // Closing a story above would move the cell from under the pointer.
  const top = target?.getBoundingClientRect().top;
  picked = verdict;
  shouldReveal = true;
  fill(verdictPanel);
  for (const other of cells()) other.ariaPressed = `${Boolean(picked) && other === target}`;
  placeStory();
  target?.closest(".scroller").scrollBy(0, target.getBoundingClientRect().top - top);
  refreshVerdict();
}

function cell(verdict, index) {
  const { tone, sign, word } = look(verdict);
  const label = `${word}: ${verdict.agent}, ${verdict.url}${verdict.line ? `, line ${verdict.line}` : ""}`;
  const onclick = ({ target }) => pick(isPicked(verdict) ? null : verdict, target);
  const properties = {
    title: label,
    "aria-label": label,
    "aria-pressed": isPicked(verdict),
    "data-key": index,
  };
  return h(
    "td",
    h(
      `button.cell.${tone}`,
      { ...properties, tabIndex: index ? -1 : 0, onclick },
      sign,
      verdict.disputed_line && "!",
    ),
  );
}

/** The names above and the URLs at the left stay in place, and must not cover the focus. */
function keepFocusInView(scroller, target) {
  const corner = scroller.querySelector("th").getBoundingClientRect();
  scroller.style.scrollPadding = `${corner.height + 4}px 4px 4px ${corner.width + 4}px`;
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function table({ agents, results }) {
  const rows = [];
  const origins = new Set(results.map(({ url }) => url.match(/^\w+:\/\/[^/]+(?=\/)/)?.[0] ?? ""));
  const shared = origins.size === 1 ? [...origins][0] : "";
  for (let start = 0; start < results.length; start += agents.length) {
    const verdicts = results.slice(start, start + agents.length);
    const head = h("th", { scope: "row" }, h("code", verdicts[0].url.slice(shared.length)));
    rows.push(
      h(
        "tr",
        head,
        verdicts.map((verdict, column) => cell(verdict, start + column)),
      ),
    );
  }
  const onkeydown = (event) => {
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -agents.length,
      ArrowDown: agents.length,
    }[event.key];
    const next = event.target.matches(".cell") && cells()[cells().indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    next.focus({ preventScroll: true });
    keepFocusInView(scroller, next);
  };
  const heads = agents.map((agent) => h("th", { scope: "col" }, h("span", agent)));
  const corner = h("th", { scope: "col" }, shared.replace(/^\w+:\/\//, "") || "URL");
  const scroller = h(
    "div.scroller.tall",
    h("table.grid", { onkeydown }, h("thead", h("tr", corner, heads)), h("tbody", rows)),
  );
  // The grid is one stop for the Tab key; the arrows move within it.
  scroller.addEventListener("focusin", ({ target }) => {
    if (target.matches(".cell"))
      for (const other of cells()) other.tabIndex = other === target ? 0 : -1;
  });
  return scroller;
}

function summary({ hosts, unit }, space) {
  const onchange = ({ target }) => space.setField("onlyBlocked", target.checked);
  const filter = h("input", {
    type: "checkbox",
    checked: Boolean(space.field("onlyBlocked")),
    onchange,
    "data-key": "filter",
  });
  return hosts.map(({ title, rules }, index) =>
    h(
      "div.box",
      h(
        "div.row.wrap.spread",
        h("h3", title),
        index === 0 && h("label.tick", filter, "Only blocked"),
      ),
      blockingRules(rules, unit),
    ),
  );
}

function pager(reply) {
  const turn = (text, to) => {
    const onclick = () => {
      page = to;
      pick(null);
      refreshGrid();
    };
    return h("button", { onclick, disabled: to < 1 || to > reply.pages, "data-key": text }, text);
  };
  const place = h("span", `Page ${number(reply.page)} of ${number(reply.pages)}`);
  return h("div.row.spread", turn("Previous", reply.page - 1), place, turn("Next", reply.page + 1));
}

function showGrid(reply, space) {
  const content = JSON.stringify([
    reply,
    space.field("onlyBlocked"),
    space.isBlank,
    showsList(space),
  ]);
  if (content === shown?.content) return;
  const former = reply.page === shown?.page && panel.querySelector(".tall");
  const scrolled = former && [former.scrollLeft, former.scrollTop];
  shown = { content, page: reply.page };
  const isLong =
    showsList(space) || reply.unit || reply.summary.urls > 10 || space.field("onlyBlocked");
  const disputed = reply.results.some((verdict) => verdict.disputed_line)
    ? ", ! parsers disagree"
    : "";
  fill(
    panel,
    space.isBlank
      ? h("p.quiet", "There is no file yet, so everything is allowed.")
      : trouble(unsaid(reply, space)),
    isLong && summary(reply, space),
    reply.summaries.length > reply.hosts.length &&
      h("p.quiet", "There are more hosts; the CSV has every row."),
    reply.results.length > 0 && [
      h("p.quiet", `✓ allowed, ✕ blocked${disputed}. Pick a cell to see why.`),
      table(reply),
    ],
    reply.pages > 1 && pager(reply),
  );
  placeStory();
  if (scrolled) panel.querySelector(".tall")?.scrollTo(...scrolled);
}

/** As much of the story as fits, and above all the cell that it is about. */
function reveal(cell) {
  const scroller = cell?.closest(".scroller");
  if (!scroller) return;
  const left = scroller.scrollLeft;
  storyRow.scrollIntoView({ block: "nearest" });
  scroller.scrollLeft = left;
  keepFocusInView(scroller, cell);
}

function showStory(verdict) {
  fill(verdictPanel, verdict && story(verdict));
  showVerdict(verdict, shouldReveal);
  if (verdict && shouldReveal) reveal(panel.querySelector('.cell[aria-pressed="true"]'));
  shouldReveal = false;
}

export function setUpGrid() {
  let asked = [];
  on("change", () => {
    const now = [workspace(), ...question(workspace())];
    if (areSame(now, asked)) return;
    [page, asked] = [1, now];
    pick(null);
  });
  on("tab", (name) => name === "test" || pick(null));
  refreshGrid = follow({
    route: "check",
    panel,
    inputs: (space) => [...identity(space.draft), space.source, ...question(space), page],
    ask: (space) => ({ ...space.about(), ...gridQuestion(space), page }),
    files: (space) => showsList(space) && space.crawlFiles,
    show: showGrid,
    clear() {
      shown = null;
      fill(panel);
    },
  });
  refreshVerdict = follow({
    route: "explain",
    panel: verdictPanel,
    inputs: (space) => [...identity(space.draft), picked],
    ask: (space) =>
      picked && { robots: asFile(space.draft), url: picked.url, agents: [picked.agent] },
    show: showStory,
    clear: () => showStory(null),
  });
}
