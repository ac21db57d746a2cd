// The whole site under the draft. The crawl is kept, so a new draft needs no new one.
import { drawn } from "../blocks.js";
import {
  $,
  button,
  csvButton,
  fill,
  h,
  notChecked,
  onFilesPicked,
  saveAs,
  trouble,
  when,
} from "../dom.js";
import { asFile, identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { notify } from "../notices.js";
import { job } from "../results.js";
import { bareHostOf } from "../sources.js";
import { isOnShow } from "../tabs.js";
import { liveQuestion } from "./live-question.js";
import { proposalsBox } from "./proposals.js";

let crawling;

function show(reply) {
  const [summary, ...rest] = drawn(reply.report, { isDraft: true });
  const csv = csvButton("Download every blocked URL, as CSV", "blocked.csv", reply.csv);
  return [
    summary,
    trouble(reply),
    proposalsBox(reply, judgeAgain),
    rest,
    reply.resources.length > 0 && h("p", csv),
    notChecked(reply),
  ];
}

/** As on the command line, a crawl that was stopped never replaces one that got further. */
const wouldLose = (kept, pages) => kept && (kept.incomplete.length === 0 || kept.pages > pages);

async function crawl() {
  const question = await liveQuestion("crawlStart", ["crawlPages", "crawlRender", "crawlBlocked"]);
  if (!question) return;
  const space = workspace();
  const render = Boolean(space.field("crawlRender"));
  const run = await crawling.start("crawl", {
    ...question,
    render,
    fetch_blocked: Boolean(space.field("crawlBlocked")),
    max_pages: Number(space.field("crawlPages")) || null,
  });
  if (!run?.reply.saved) return;
  const { saved, site, errors, pages } = run.reply;
  if (run.isStopping && wouldLose(space.record.crawl, pages.length))
    return notify("plain", "The earlier crawl got further, so that is the one that stays kept.");
  const blob = new Blob([Uint8Array.from(atob(saved), (letter) => letter.charCodeAt(0))]);
  const kept = { site, time: Date.now(), incomplete: errors, render, pages: pages.length };
  space.change({ crawl: { key: space.attach(blob), ...kept } });
}

/** It is kept only once it has been read as a crawl. */
export async function openCrawl(file) {
  const space = workspace();
  const body = { robots: asFile(space.draft), private: false };
  const run = await crawling.start("crawl/judge", body, [["crawl", file, file.name]]);
  if (!run) return;
  const { site, pages } = run.reply;
  if (site && space.source.site && bareHostOf(site) !== bareHostOf(space.source.site)) {
    crawling.forget();
    const mismatch = `${file.name} is a crawl of ${site}, and this is the file of ${space.source.site}`;
    return notify("bad", `${mismatch}, so it was not opened. Load that site first.`);
  }
  const kept = {
    site,
    time: file.lastModified,
    incomplete: [],
    render: false,
    pages: pages.length,
  };
  space.change({ crawl: { key: space.attach(file), ...kept } });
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
  crawling.start("crawl/judge", body, space.crawlFiles);
}

const judgeAgain = () => (workspace().crawlFiles.length > 0 ? judgeSaved() : crawl());

function showKept() {
  const space = workspace();
  const [[, blob, name] = []] = space.crawlFiles;
  const { site, time } = space.record.crawl ?? {};
  const remove = () => [space.change({ crawl: null }), crawling.forget()];
  const actions = [
    button("Save it for the command line", () => saveAs(name, blob), "link"),
    button("Remove", remove, "link"),
  ];
  fill(
    $("#crawl-kept"),
    blob &&
      h(
        "p.row.wrap",
        h("span.quiet", `The crawl of ${site ?? "a folder"} from ${when(time)} is kept.`),
        actions,
      ),
  );
}

export function setUpCrawl({
  may_crawl: mayCrawl,
  is_shared: isShared,
  is_in_browser: isInBrowser,
  limits,
}) {
  let shown;
  const mayJudge = mayCrawl || isInBrowser;
  $("#crawl-opening").hidden = !mayJudge;
  onFilesPicked($("#open-crawl"), $("#crawl-file"), openCrawl);
  $("#crawl-blocked").hidden = isShared;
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
    mayJudge &&
    isOnShow("crawl") &&
    !crawling.hasRun() &&
    workspace().crawlFiles.length > 0 &&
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
