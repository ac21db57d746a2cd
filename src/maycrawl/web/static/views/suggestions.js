// The rules that would stop crawlers wasting their visits.
import { call } from "../api.js";
import { $, button, count, h, trouble } from "../dom.js";
import { identity } from "../model/draft.js";
import { workspace } from "../model/workspaces.js";
import { notify } from "../notices.js";
import { previewEdit } from "../preview.js";
import { job } from "../results.js";

const MOST_LEFT_OUT = 10;

const aside = (title, items) =>
  items.length > 0 &&
  h(
    "details",
    h("summary", title),
    h(
      "ul.list",
      items.map((item) => h("li", item)),
    ),
  );

function suggestionRow({ kind, rules, hits, urls, examples, templates }, titles) {
  return h(
    "li.stack",
    h(
      "label.tick",
      h("input", { type: "checkbox", checked: true, value: rules[0] }),
      h("b", titles[kind]),
    ),
    h(
      "pre.patch",
      rules.map((rule) => h("span", rule)),
    ),
    h(
      "div",
      `Saves ${count(hits, "hit")} on ${count(urls, "URL")}, such as`,
      h(
        "div.examples",
        examples.map((example) => h("code", example)),
      ),
      "It catches",
      h(
        "div.examples",
        templates.map((one) => h("code", `${one.template} (${count(one.hits, "hit")})`)),
      ),
    ),
  );
}

/** `logs` has the functions that give a workspace's `question`, its `identity` and its `files`. */
export function setUpSuggestions(logs) {
  const files = (space) => [...logs.files(space), ...space.crawlFiles];
  const question = (space) => ({ ...logs.question(space), needed: space.list?.needed });
  const run = () => suggesting.start("suggest", question(workspace()), files(workspace()));

  function preview(reply, list) {
    const only = [...list.querySelectorAll("input:checked")].map(({ value }) => value);
    if (only.length === 0) return notify("warn", "Tick at least one suggestion.");
    // Fewer rules are another edit, which needs its own proof.
    const fetchEdit = (space, signal) =>
      only.length === reply.suggestions.length
        ? reply
        : call("suggest", { ...question(space), only }, { signal, files: files(space) });
    previewEdit("Add the suggested rules", fetchEdit, suggesting.forget);
  }

  function show(reply) {
    const list = h(
      "ul.list",
      reply.suggestions.map((one) => suggestionRow(one, reply.titles)),
    );
    return [
      trouble(reply),
      h("p", reply.headline),
      reply.suggestions.length > 0 && [
        list,
        button("Preview the ticked rules", () => preview(reply, list), "apply.primary"),
      ],
      aside(
        "Left out",
        reply.left_out
          .slice(0, MOST_LEFT_OUT)
          .map(({ rules, hits, reason }) => [
            h("code", rules[0]),
            ` would save ${count(hits, "hit")}. ${reason}`,
          ]),
      ),
      aside(
        "Not known to matter, nor to be waste",
        reply.unexplained.map(({ template, hits, urls, example }) => [
          h("code", template),
          `: ${count(hits, "hit")} on ${count(urls, "URL")} such as `,
          h("code", example),
        ]),
      ),
      reply.cautions.map((words) => h("p.quiet", words)),
    ];
  }

  const suggesting = job({
    panel: $("#suggestions"),
    doing: "Looking for safe rules…",
    inputs: (space) => [...identity(space.draft), ...logs.identity(space), space.record.crawl?.key],
    again: {
      why: "The draft or the evidence has changed since these suggestions.",
      label: "Suggest again",
      run,
    },
    show,
  });
  $("#suggest").onclick = run;
  return suggesting;
}
