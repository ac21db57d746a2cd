// The whole site under the draft. The crawl is kept, so a new draft needs no new one.
import {
  $,
  button,
  count,
  facts,
  fill,
  h,
  message,
  notChecked,
  saveAs,
  trouble,
  when,
} from "../dom.js";
import { asFile, identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { job } from "../results.js";
import { isOnShow } from "../tabs.js";
import { findingCard } from "./finding.js";
import { liveQuestion } from "./live-question.js";
import { proposalsBox } from "./proposals.js";

const MOST_RULES = 100;
let crawling;

export function savedCrawl(space) {
  const blob = space.attachment(space.record.crawl);
  return blob ? [["crawl", blob, "site.crawl.gz"]] : [];
}

function ruleRow({ rule, agents, blocks, reach, examples }) {
  const example = ([url, kind, inlinks]) =>
    h("li", h("code", url), h("span.quiet", ` ${kind}, found ${count(inlinks, "time")}`));
  const [first, rest] = [examples.slice(0, 3), examples.slice(3)];
  const more =
    rest.length > 0 &&
    h("details", h("summary", `${rest.length} more`), h("ul", rest.map(example)));
  return h(
    "li",
    h("b", rule),
    facts(
      ["Blocks", `${blocks}, for ${agents}`],
      ["Reach", reach],
      ["Such as", [h("ul", first.map(example)), more]],
    ),
  );
}

function show(reply) {
  const { summary, rules, errors, findings } = reply;
  const more =
    rules.length > MOST_RULES &&
    h("p.quiet", `And ${count(rules.length - MOST_RULES, "more rule")}.`);
  return [
    h("h3", summary),
    trouble(reply),
    rules.length + errors.length === 0 &&
      message(
        findings.some(({ severity }) => severity !== "info") ? "plain" : "good",
        reply.all_clear,
      ),
    proposalsBox(reply, judgeAgain),
    findings
      .filter(({ id, severity }) => id !== "link-blocked" || severity !== "info")
      .map((finding) => findingCard(finding)),
    rules.length > 0 &&
      h(
        "section.box",
        h("h3", "What each rule blocks"),
        h("ul.list", rules.slice(0, MOST_RULES).map(ruleRow)),
        more,
      ),
    notChecked(reply),
  ];
}

async function crawl() {
  const question = await liveQuestion("crawlStart", ["crawlPages", "crawlRender"]);
  if (!question) return;
  const space = workspace();
  const render = Boolean(space.field("crawlRender"));
  const reply = await crawling.start("crawl", {
    ...question,
    render,
    max_pages: Number(space.field("crawlPages")) || null,
  });
  if (!reply?.saved) return;
  const blob = new Blob([Uint8Array.from(atob(reply.saved), (letter) => letter.charCodeAt(0))]);
  space.change({
    crawl: {
      key: space.attach(blob),
      site: reply.site,
      time: Date.now(),
      incomplete: reply.errors,
      render,
    },
  });
}

function judgeSaved() {
  const space = workspace();
  const { incomplete, render } = space.record.crawl;
  const unmeasured = render
    ? ["What the pages lose in a browser was not measured for this draft. Crawl again for that."]
    : [];
  const body = {
    robots: asFile(space.draft),
    incomplete: [...incomplete, ...unmeasured],
    private: space.source.private,
  };
  crawling.start("crawl/judge", body, savedCrawl(space));
}

const judgeAgain = () => (savedCrawl(workspace()).length > 0 ? judgeSaved() : crawl());

function showKept() {
  const space = workspace();
  const [[, blob, name] = []] = savedCrawl(space);
  const { site, time } = space.record.crawl ?? {};
  const remove = () => [space.change({ crawl: null }), crawling.forget()];
  const actions = [
    button("Save it for the command line", () => saveAs(name, blob), "link"),
    button("Remove", remove, "link"),
  ];
  fill(
    $("#crawl-kept"),
    blob &&
      h("p.row.wrap", h("span.quiet", `The crawl of ${site} from ${when(time)} is kept.`), actions),
  );
}

export function setUpCrawl({ may_crawl: mayCrawl, limits }) {
  let shown;
  $("#no-crawling").hidden = mayCrawl;
  $("#crawl-pages").max = limits.pages;
  crawling = job({
    panel: $("#crawl-result"),
    doing: "Reading the site…",
    inputs: (space) => identity(space.draft),
    again: {
      why: "The draft has changed since this result.",
      label: "Judge the new draft",
      run: judgeAgain,
    },
    show,
  });
  $("#crawl-form").onsubmit = (event) => {
    event.preventDefault();
    crawl();
  };
  const resume = () =>
    mayCrawl &&
    isOnShow("crawl") &&
    !crawling.hasRun() &&
    savedCrawl(workspace()).length > 0 &&
    judgeSaved();
  on("tab", resume);
  on("switch", resume);
  on("change", () => {
    const { source, record } = workspace();
    Object.assign($("#crawl-start"), {
      required: !source.site,
      placeholder: source.site ? `${source.site}/` : "https://www.example.com/",
    });
    if (shown === record.crawl) return;
    shown = record.crawl;
    showKept();
  });
}
