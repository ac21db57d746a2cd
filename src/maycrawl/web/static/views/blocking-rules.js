// Every rule that blocks some of the URLs.
import { button, capital, count, fill, h, number } from "../dom.js";
import { lineLink } from "../editor.js";

const FIRST_ROWS = 100;
let order = "urls";
let isReversed = false;

const ORDERS = {
  line: (a, b) => a.line - b.line,
  urls: (a, b) => b.urls - a.urls,
  weight: (a, b) => b.weight - a.weight,
};

export function blockingRules(rules, unit) {
  const place = h("div.stack");
  let most = FIRST_ROWS;

  function heading(key, text, active) {
    const sort = () => {
      [order, isReversed] = [key, key === active && !isReversed];
      draw();
    };
    const sorted = key === active && {
      "aria-sort": (key === "line") !== isReversed ? "ascending" : "descending",
    };
    return h("th", { scope: "col", ...sorted }, button(text, sort, "link"));
  }

  const row = ({ line, rule, who, urls, weight }) =>
    h(
      "tr",
      h(
        "th",
        { scope: "row" },
        line ? [lineLink(line, `Line ${line}`), " ", h("code", rule)] : "A server error",
        h("span.quiet", ` for ${who}`),
      ),
      h("td", number(urls)),
      unit && h("td", number(weight)),
    );

  function draw() {
    const active = order === "weight" && !unit ? "urls" : order;
    const head = h(
      "tr",
      heading("line", "Rule", active),
      heading("urls", "URLs", active),
      unit && heading("weight", capital(unit), active),
    );
    const rows = rules
      .toSorted((a, b) => (isReversed ? ORDERS[active](b, a) : ORDERS[active](a, b)))
      .slice(0, most)
      .map(row);
    const showAll = () => {
      most = Infinity;
      draw();
    };
    fill(
      place,
      h("div.scroller.short", h("table.numbers.rules", h("thead", head), h("tbody", rows))),
      rules.length > most && button(`Show all ${count(rules.length, "rule")}`, showAll, "link"),
    );
  }

  draw();
  return rules.length > 0 && place;
}
