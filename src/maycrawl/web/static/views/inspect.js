// A list of URLs, each followed to its end under the draft.
import {
  $,
  button,
  capital,
  count,
  facts,
  h,
  lines,
  message,
  notChecked,
  pill,
  saveAs,
  table,
  trouble,
} from "../dom.js";
import { identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { withoutPasswords } from "../model/workspace.js";
import { workspace } from "../model/workspaces.js";
import { job } from "../results.js";
import { loginFor } from "../sources.js";
import { anyUrls, anyUrlsIdentity } from "./urls.js";

const isEither = (space) =>
  lines(space.field("inspectUrls")).length === 0 && space.list?.indexed_though_blocked;
const FIELDS = ["inspectUrls", "inspectWant", "inspectAgents", "inspectAsCrawlers"];
const MOST_CAUSES = 100;
let inspecting;

const toneOf = ({ action, outcome }) =>
  action !== "none" ? "bad" : outcome === "unknown" ? "warn" : "good";

function causeCard(cause) {
  const example = ([url, leadsTo]) =>
    h("li", h("code", url), leadsTo && h("span.quiet", ` ${leadsTo}`));
  const [first, rest] = [cause.examples.slice(0, 3), cause.examples.slice(3)];
  const more =
    rest.length > 0 &&
    h("details", h("summary", `${rest.length} more`), h("ul", rest.map(example)));
  return h(
    `article.box.toned.${toneOf(cause)}`,
    h(
      "div.row.wrap",
      pill(toneOf(cause), capital(cause.outcome.replace("-", " "))),
      h("h3", `${cause.amount}, for ${cause.agent}`),
    ),
    facts(
      ["Cause", cause.cause],
      ["Such as", [h("ul", first.map(example)), more]],
      ["Next", cause.advice],
    ),
  );
}

function show(reply) {
  const { headline, totals, causes, page_preferences: preferences, csv, errors } = reply;
  const isFine = errors.length === 0 && causes.every(({ action }) => action === "none");
  const rows = totals.map(({ outcome, agent, amount }) => [outcome, agent, amount]);
  const files = Object.entries(reply.judged_by).map(([origin, label]) =>
    label.includes(origin) ? label : `${label} for ${origin}`,
  );
  // Excel reads UTF-8 only after a byte order mark.
  const save = () => saveAs("inspect.csv", new Blob(["\ufeff", csv]));
  return [
    message(isFine ? "good" : "plain", headline),
    trouble(reply),
    table("Totals by outcome", [["Outcome", "For", "How many"], ...rows]),
    causes.slice(0, MOST_CAUSES).map(causeCard),
    causes.length > MOST_CAUSES && h("p.quiet", "The CSV has the other causes."),
    preferences.length > 0 &&
      h(
        "section.box",
        h("h3", "Usage preferences that the pages state"),
        h(
          "ul",
          preferences.map((words) => h("li", words)),
        ),
      ),
    h("p", button("Download a row for each URL, as CSV", save)),
    files.length > 0 && h("p.quiet", `Judged by ${files.slice(0, 10).join(", ")}.`),
    notChecked(reply),
  ];
}

function run() {
  const space = workspace();
  const text = space.field("inspectUrls");
  const typed = lines(text);
  const login = loginFor(typed[0] ?? "") ?? loginFor(space.source.site);
  if (withoutPasswords(text) !== text) space.setField("inspectUrls", withoutPasswords(text));
  const agents = space.field("inspectAgents").trim();
  inspecting.start("inspect", {
    ...space.about(),
    ...(typed.length > 0 ? { urls: typed, pasted: true } : anyUrls(space)),
    agents: agents ? [agents] : [],
    want: space.field("inspectWant") || (isEither(space) ? "either" : null),
    private: typed.length > 0 || Boolean(space.source.private),
    as_crawlers: Boolean(space.field("inspectAsCrawlers")),
    login,
  });
}

export function setUpInspect({ may_crawl: mayCrawl }) {
  $("#no-inspecting").hidden = mayCrawl;
  inspecting = job({
    panel: $("#inspect-result"),
    doing: "Following the URLs…",
    inputs: (space) => [
      ...identity(space.draft),
      anyUrlsIdentity(space),
      ...FIELDS.map((name) => space.field(name)),
    ],
    again: { why: "The draft or the list has changed since.", label: "Inspect again", run },
    show,
  });
  $("#inspect-form").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  on("change", () => {
    const space = workspace();
    const known = (space.list?.urls.length ?? 0) + lines(space.field("urls")).length;
    $("#inspect-form option").textContent = isEither(space)
      ? "be found or leave: show both ways"
      : "be found in search";
    $("#inspect-urls").required = known === 0;
    $("#inspect-source").textContent = known
      ? `Leave it empty to take the ${count(known, "URL")} under Test.`
      : "For an export or a sitemap, add it under Test and leave this empty.";
  });
}
