// What the file tells crawlers that they may do with the pages that they fetch.
import { h } from "../dom.js";
import { lineLink } from "../editor.js";

const USES = {
  search: "Show the pages in search results",
  "ai-input": "Use them in AI answers",
  "ai-train": "Train AI models on them",
};

/** By use: yes or no if all that get in are told so, "mixed", or null if nothing is stated. */
export function statedForAll({ crawlers, uses }) {
  const readers = crawlers.filter(
    ({ access, group, purpose }) => access !== "blocked" && group && purpose !== "control-token",
  );
  const stated = (use) => {
    const answers = new Set(readers.map((crawler) => crawler.uses[use]));
    const isPartial = uses.some((one) => one.use === use && one.stance === "partly refused");
    return answers.size > 1 || isPartial ? "mixed" : ([...answers][0] ?? null);
  };
  return Object.fromEntries(Object.keys(USES).map((use) => [use, stated(use)]));
}

export function preferencesBox(report, state) {
  const row = ([use, stated]) => {
    const choice = (answer, text) => {
      const properties = {
        type: "radio",
        name: use,
        checked: stated === answer,
        onchange: () => state(`${use}=${answer}`),
        "data-key": `${use} ${answer}`,
      };
      return h("label.tick", h("input", properties), text);
    };
    const remark = { null: "Nothing is stated yet.", mixed: "It differs by crawler or URL." }[
      stated
    ];
    const choices = h("div.row", choice("yes", "Yes"), choice("no", "No"));
    return h(
      "li",
      h(
        "div.row.wrap.spread",
        { role: "radiogroup", "aria-label": USES[use] },
        h("span", USES[use]),
        choices,
      ),
      remark && h("p.quiet", remark),
    );
  };
  const declared = report.preferences.map(({ line, text }) =>
    h("li", lineLink(line, `Line ${line}`), " ", h("code", text)),
  );
  return h(
    "section.box",
    { id: "preferences" },
    h("h3", "What may crawlers do with the pages that they fetch?"),
    h("ul.list", Object.entries(statedForAll(report)).map(row), declared),
    h(
      "p.quiet",
      `An answer is written as a Content-Signal line, and blocks nobody. To state nothing again, delete it there. ${report.who_honours}`,
    ),
  );
}
