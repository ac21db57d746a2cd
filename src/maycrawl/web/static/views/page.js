// One live page's resources and noindex, under the draft.
import { $, count, h, message, notChecked, pill, trouble } from "../dom.js";
import { lineLink } from "../editor.js";
import { identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { job } from "../results.js";
import { findingCard } from "./finding.js";
import { liveQuestion } from "./live-question.js";
import { isOwn, proposalsBox } from "./proposals.js";

const LOOKS = {
  true: ["good", "✓ Allowed"],
  false: ["bad", "✕ Blocked"],
  null: ["plain", "Unknown"],
};
const MOST_ROWS = 500;
let test;

function blockingLine(item, reply) {
  if (item.allowed !== false || !item.line) return null;
  const isInDraft = isOwn(item.redirects_to ?? item.url, reply);
  return h(
    "p",
    "By ",
    isInDraft ? lineLink(item.line) : `line ${item.line} of that host's own robots.txt`,
    item.rule && [": ", h("code", item.rule)],
  );
}

function pictures({ agent, words, visitor, crawler }) {
  const figure = (who, src) =>
    h(
      "figure",
      h("figcaption", `What ${who} sees`),
      h("img", { src, alt: `The page as ${who} sees it` }),
    );
  return h(
    "section.box",
    h("h3", words),
    h("div.pair", figure("a visitor", visitor), figure(agent, crawler)),
  );
}

function allClear({ pages: [{ agent }], resources, renderings }) {
  const isPartial = renderings.length === 0 && resources.some(({ kind }) => kind === "script");
  if (!isPartial) return message("good", `✓ ${agent} may fetch the page and all that it needs.`);
  return message(
    "plain",
    `${agent} may fetch the page and the files that it names. What its scripts fetch was not checked, since they were not run.`,
  );
}

function show(reply) {
  const {
    pages: [page],
    resources,
    findings,
    errors,
  } = reply;
  const sorted = resources.toSorted((a, b) => Boolean(a.allowed) - Boolean(b.allowed));
  const look = ({ allowed, status }) =>
    status >= 300 && allowed ? ["bad", `✕ HTTP ${status}`] : LOOKS[allowed];
  const facts = ({ kind, agent, redirects_to: target }) =>
    [kind, agent !== page.agent && `for ${agent}`, target && `redirects to ${target}`]
      .filter(Boolean)
      .join(", ");
  const row = (item) =>
    h(
      "li.row",
      pill(...look(item)),
      h("div", h("code", item.url), h("span.quiet", ` ${facts(item)}`), blockingLine(item, reply)),
    );
  const says = page?.directives.length > 0 ? `page, says ${page.directives.join(", ")}` : "page";
  const list =
    page && h("ul.list", row({ ...page, kind: says }), sorted.slice(0, MOST_ROWS).map(row));
  return [
    trouble(reply),
    findings.length + errors.length === 0 && allClear(reply),
    reply.pictures.map(pictures),
    proposalsBox(reply, run),
    findings.map((finding) => findingCard(finding, { isOpen: true })),
    list &&
      h("section.box", h("h3", `The page and its ${count(resources.length, "resource")}`), list),
    notChecked(reply),
  ];
}

async function run() {
  const question = await liveQuestion("page", ["pageRender"]);
  if (question)
    test.start("page", { ...question, render: Boolean(workspace().field("pageRender")) });
}

export function setUpPage() {
  test = job({
    panel: $("#page-result"),
    doing: "Fetching the page and its files…",
    inputs: (space) => [...identity(space.draft), space.field("page"), space.field("pageRender")],
    again: {
      why: "The draft or the address has changed since this test.",
      label: "Test again",
      run,
    },
    show,
  });
  $("#page-form").onsubmit = (event) => {
    event.preventDefault();
    run();
  };
  on("change", () => {
    const { site } = workspace().source;
    Object.assign($("#page-url"), {
      required: !site,
      placeholder: site ? `${site}/` : "https://www.example.com/products/red-mug",
    });
  });
}
