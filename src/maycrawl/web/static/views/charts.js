// What one crawler did, by the logs.
import { count, h, number } from "../dom.js";

function sized(selector, side, fraction, title = "") {
  const element = h(selector, { title });
  element.style[side] = `${100 * fraction}%`;
  return element;
}

function byDay(days) {
  const entries = Object.entries(days);
  const [busiest, most] = entries.reduce(
    (best, entry) => (entry[1] > best[1] ? entry : best),
    ["", 0],
  );
  const caption =
    most > 0 &&
    `Hits by day, from ${entries[0][0]} to ${entries.at(-1)[0]}. The most was ${number(most)}, on ${busiest}.`;
  const bars = entries.map(([day, hits]) =>
    sized("span", "height", hits / most, `${day}: ${count(hits, "hit")}`),
  );
  const axis =
    caption && h("div.row.spread.quiet", h("span", entries[0][0]), h("span", entries.at(-1)[0]));
  return (
    caption &&
    h(
      "figure",
      h("div.days", { role: "img", "aria-label": caption }, bars),
      axis,
      h("figcaption", `Hits by day. The most was ${number(most)}, on ${busiest}.`),
    )
  );
}

function bars(title, rows, total) {
  const hasWorth = rows.some(({ earns }) => earns);
  const head = [title, "Hits", "Share", hasWorth && "Earns"]
    .filter(Boolean)
    .map((text) => h("th", { scope: "col" }, text));
  const row = ({ name, hits, share, earns }) =>
    h(
      "tr",
      h("th", { scope: "row" }, h("code", name), sized("div.meter", "width", hits / total)),
      h("td", number(hits)),
      h("td", share),
      hasWorth && h("td", earns),
    );
  return (
    rows.length > 0 && h("table.numbers.bars", h("thead", h("tr", head)), h("tbody", rows.map(row)))
  );
}

export const charts = ({ hits, days, robots_txt: robotsTxt, statuses, templates, parameters }) => [
  byDay(days),
  h("p", h("b", "Its requests for robots.txt: "), robotsTxt),
  bars("Template", templates, hits),
  bars("Parameter", parameters, hits),
  bars("Status", statuses, hits),
];
