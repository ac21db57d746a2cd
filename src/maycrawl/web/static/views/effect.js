// What an edit does, and the lines that it changes.
import { capital, count, facts, h } from "../dom.js";
import { lineLink } from "../editor.js";

const MOST_SECTIONS = 30;
const MOST_LINES = 400;
const MOST_OTHERS = 50;

const andMore = (total, shown, noun) =>
  total > shown && h("p.quiet", `And ${count(total - shown, noun)}.`);

/** With `canJump`, the new file is the draft, and its lines are links. */
export function effectOf(
  { sections, records, instruction_changes: told },
  { canJump = false, isNewFile = false } = {},
) {
  const heading = (content, line) =>
    h("div.row.spread", content, canJump && line && lineLink(line));
  const row = ({ what, rule, line, examples, affects }) =>
    h(
      "li",
      heading(h("b", capital(what)), line),
      facts(
        ["Rule", rule],
        [
          "Such as",
          h(
            "div.examples",
            examples.map((example) => h("code", example)),
          ),
        ],
        ["Affects", affects],
      ),
    );
  const box = ({ title, direction, cause, rows, count: total }) =>
    h(
      `section.box.toned.${isNewFile ? "plain" : direction === "blocked" ? "bad" : "warn"}`,
      h("h3", title),
      cause && h("p", cause),
      h("ul.list", rows.map(row)),
      andMore(total, rows.length, "more change"),
    );
  const others = (tone, title, items) =>
    items.length > 0 &&
    h(
      `section.box.toned.${tone}`,
      h("h3", title),
      h(
        "ul.list",
        items.slice(0, MOST_OTHERS).map((item) => h("li", item)),
      ),
      andMore(items.length, MOST_OTHERS, "more line"),
    );
  return [
    sections.slice(0, MOST_SECTIONS).map(box),
    andMore(sections.length, MOST_SECTIONS, "more section"),
    others(
      isNewFile ? "plain" : "warn",
      "Crawlers are told something else",
      told.map((one) => heading(h("span", one.message), one.new_line)),
    ),
    others("plain", "Also changed, with no effect on access", records),
  ];
}

export function patchView(patch) {
  const tones = { "+": "good", "-": "bad" };
  const rows = patch
    .split("\n")
    .slice(2)
    .filter((row) => row && !row.startsWith("\\"));
  const line = (row) =>
    row.startsWith("@@")
      ? h("span.plain", `Line ${row.match(/\+(\d+)/)[1]}`)
      : h(`span.${tones[row[0]] ?? ""}`, row);
  return [
    h("pre.patch", rows.slice(0, MOST_LINES).map(line)),
    andMore(rows.length, MOST_LINES, "more line"),
  ];
}
