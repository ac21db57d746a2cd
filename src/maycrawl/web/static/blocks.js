// Draws a report that the server has laid out. reports/blocks.py says what each kind of block is.
import { button, capital, count, facts, fill, h, pill, withCode } from "./dom.js";
import { lineLink } from "./editor.js";

const MARKS = { "+": "good", "-": "bad", ">": "marked" };
const toneOf = (tone) => (tone === "calm" ? "plain" : tone);

function words(text) {
  if (Array.isArray(text)) return text.map(words);
  if (text.kind === "Cell") return pill(toneOf(text.tone), capital(text.words.toLowerCase()));
  return text.kind === "Code" ? h("code", text.text) : text;
}

function sized(selector, side, fraction, title = "") {
  const element = h(selector, { title });
  element.style[side] = `${100 * fraction}%`;
  return element;
}

function table({ header, rows, form }, shares) {
  if (header.length === 0) {
    const row = ([verdict, about]) => h("li.row", words(verdict), h("div", words(about)));
    return h("ul.list", rows.map(row));
  }
  if (form === "records") {
    const fact = (cell, index) => [header[index + 1], cell.length > 0 && words(cell)];
    const record = ([title, ...cells]) => h("li", h("b", words(title)), facts(...cells.map(fact)));
    return h("ul.list", rows.map(record));
  }
  const row = ([first, ...rest], index) =>
    h(
      "tr",
      h("th", { scope: "row" }, words(first), shares && sized("div.meter", "width", shares[index])),
      rest.map((cell) => h("td", words(cell))),
    );
  const head = header.map((name) => h("th", { scope: "col" }, name));
  return h(
    "div.scroller",
    { tabIndex: 0, role: "group", "aria-label": header.join(", ") },
    h(
      `table.${form}.${shares ? "bars" : ""}`,
      h("thead", h("tr", head)),
      h("tbody", rows.map(row)),
    ),
  );
}

const KINDS = {
  Heading: ({ text }) => h("h3", text),

  Paragraph({ words: text, style }) {
    if (style === "aside") return h("p.quiet", withCode(text));
    const look = { lead: "lead", quiet: "quiet", plain: "" }[style] ?? `message.${toneOf(style)}`;
    return h(`p.${look}`, words(text));
  },

  Items: ({ items }) =>
    h(
      "ul.list",
      items.map((item) => h("li", words(item))),
    ),

  Facts: ({ pairs }) =>
    facts(
      ...pairs.map(([label, values]) => [
        capital(label),
        values.map((one) => h("div", words(one))),
      ]),
    ),

  Table: (block) => table(block),

  Bars: (block) => table(block.table, block.shares),

  Days({ caption, counts }) {
    const most = counts.reduce((best, [, hits]) => Math.max(best, hits), 1);
    const bar = ([day, hits]) =>
      sized("span", "height", hits / most, `${day}: ${count(hits, "hit")}`);
    const bars = h("div.days", { role: "img", "aria-label": caption }, counts.map(bar));
    return h("figure", bars, h("figcaption", caption));
  },

  Source({ lines }, { isDraft }) {
    const line = ([number, text, mark]) =>
      h(
        `span.${MARKS[mark] ?? ""}`,
        isDraft && mark !== "-" ? lineLink(number) : h("i", `line ${number}`),
        h("code", mark === ">" ? text : mark + text),
      );
    return h("pre.patch.numbered", lines.map(line));
  },

  Pictures({ pictures }) {
    const figure = ([caption, src]) =>
      h("figure", h("figcaption", caption), h("img", { src, alt: caption }));
    return h("div.pair", pictures.map(figure));
  },

  FixOffer({ id, what, lines }, { previewFix }) {
    const offer = button("Preview fix", () => previewFix(id, what, lines));
    offer.dataset.key = id;
    offer.disabled = true; // until it has been tried
    return h("div.row.offer", offer, h("span.quiet", what));
  },

  /** It may hold thousands of rows, so they are drawn when it opens. */
  Fold({ summary, blocks }, how) {
    const content = h("div.stack");
    const ontoggle = () => content.firstChild || fill(content, drawn(blocks, how));
    return h("details", { ontoggle }, h("summary", summary), content);
  },

  Card: ({ title, blocks, tone, label, tag }, how) =>
    h(
      `article.box.toned.${how.isCalm ? "plain" : toneOf(tone)}`,
      h("div.row.wrap", label && pill(toneOf(tone), label), h("h3", title)),
      drawn(blocks, how),
      tag && h("p.quiet.small", tag),
    ),
};

/** With `isDraft`, its lines are the draft's, and become links. `previewFix` takes a fix's id, title and lines. */
export const drawn = (blocks, how = {}) => blocks.map((block) => KINDS[block.kind](block, how));
