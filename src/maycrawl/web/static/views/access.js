// Who gets in. Each tick box edits the draft.
import { $, capital, fill, h, pill } from "../dom.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { generate } from "./generator.js";
import { preferencesBox } from "./preferences.js";

const TONES = { open: "good", "partly blocked": "warn", blocked: "bad" };
const ALWAYS_SHOWN = 4;
const unfolded = new Set();
let kinds, report, shown;

const isLetIn = (crawler) => crawler.access !== "blocked";

/** If the edit fails or changes nothing, no audit follows, so the boxes are put back here. */
async function edit(wish) {
  await generate(wish);
  shown = null;
  if ($("#audit").ariaBusy !== "true") draw();
}

/** A box remembers whom it blocked, so that ticking it again lifts no block that was there before. */
function toBlock(key, tokens) {
  workspace().setField(`unticked ${key}`, tokens);
  return tokens;
}

function toLetIn(key, blocked) {
  const own = blocked.filter((token) => workspace().field(`unticked ${key}`).includes(token));
  return own.length > 0 ? own : blocked;
}

function tickBox(key, crawlers, label) {
  const letIn = crawlers.filter(isLetIn);
  const isHalf = letIn.length > 0 && letIn.length < crawlers.length;
  const onchange = ({ target }) => {
    const changing = crawlers.filter((crawler) => isLetIn(crawler) !== target.checked);
    const tokens = (changing.length > 0 ? changing : crawlers).map((crawler) => crawler.token);
    edit(target.checked ? { allow: toLetIn(key, tokens) } : { block: toBlock(key, tokens) });
  };
  // A half-ticked box counts as ticked, so a click blocks the rest and lifts no block.
  const box = h("input", {
    type: "checkbox",
    checked: letIn.length > 0,
    indeterminate: isHalf,
    onchange,
    "data-key": key,
  });
  return h("label.tick", box, label);
}

function crawlerRow(crawler) {
  const caveat =
    crawler.may_ignore && !crawler.cost.includes("ignores") ? " May ignore robots.txt." : "";
  return h(
    "li.crawler",
    tickBox(crawler.token, [crawler], crawler.token),
    pill(TONES[crawler.access] ?? "plain", capital(crawler.access)),
    h("span.quiet", `${isLetIn(crawler) ? "If blocked: " : ""}${crawler.cost}.${caveat}`),
  );
}

function section([title, purposes]) {
  const [crawlers, uses] = [report.crawlers, report.uses].map((rows) =>
    rows.filter(({ purpose }) => purposes.includes(purpose)),
  );
  const rest = crawlers.slice(ALWAYS_SHOWN);
  const ontoggle = ({ target }) => (target.open ? unfolded.add(title) : unfolded.delete(title));
  const tally = h("span.quiet", `${crawlers.filter(isLetIn).length} of ${crawlers.length} let in`);
  const more = h("summary", { "data-key": `more ${title}` }, `${rest.length} more`);
  return h(
    "section.box",
    h("div.row.spread", tickBox(`all ${title}`, crawlers, h("h3", title)), tally),
    uses.map(({ stance, message }) => h("p.use", h("b", `${capital(stance)}: `), message)),
    h("ul.list", crawlers.slice(0, ALWAYS_SHOWN).map(crawlerRow)),
    rest.length > 0 &&
      h(
        "details.purpose",
        { open: unfolded.has(title), ontoggle },
        more,
        h("ul.list", rest.map(crawlerRow)),
      ),
  );
}

function draw() {
  const standing =
    report &&
    JSON.stringify([
      report.crawlers.map(({ access, uses }) => [access, uses]),
      report.preferences,
      report.uses,
    ]);
  if (standing && standing === shown) return;
  shown = standing;
  if (!report)
    return fill($("#purposes"), h("p.quiet", "Who gets in is shown once the audit has an answer."));
  const isAi = ([title]) => title.startsWith("AI");
  fill(
    $("#purposes"),
    h(
      "p.quiet",
      "Untick a crawler to block it. One that you let in keeps its narrower blocks, and those that apply to everyone.",
    ),
    kinds.filter(isAi).map(section),
    preferencesBox(report, (signal) => edit({ signals: [signal] })),
    kinds.filter((kind) => !isAi(kind)).map(section),
  );
}

export function setUpAccess(server) {
  kinds = Object.entries(server.kinds);
  on("audited", (latest) => {
    report = latest;
    draw();
  });
}
