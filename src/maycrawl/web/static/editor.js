// Paints only the lines in view, so a file of any length stays quick to type in.
import { $, button, h } from "./dom.js";
import { on } from "./model/events.js";
import { workspace } from "./model/workspaces.js";

const LINE_HEIGHT = 22;
const LONGEST_COLOURED = 2000;
const MARKS = { error: ["bad", "✕"], warning: ["warn", "!"], info: ["plain", "i"] };

const area = $("#text");
const painted = $(".painted");
let rows = [""];
let findings = new Map();
let verdict = null;
let visited = null;
let nextPaint;

function coloured(row) {
  if (row.length > LONGEST_COLOURED) return row;
  const [, name = "", value, comment] = row.match(/^(\s*[\w-]+\s*:)?([^#]*)(.*)$/s);
  const kind = name.toLowerCase().match(/^\s*(allow|disallow)\s*:/)?.[1] ?? "";
  const parts = value
    .split(/([*$])/)
    .map((part, index) => (index % 2 ? h("span.wildcard", part) : part));
  return [h(`span.field.${kind}`, name), parts, h("span.comment", comment)];
}

function standing(line) {
  if (line === visited) return "visited";
  if (line === verdict?.line) return "winner";
  const group = verdict?.groups.find(({ first, last }) => first <= line && line <= last);
  return group ? (group.read ? "read" : "ignored") : "";
}

function paintLine(row, line) {
  const finding = findings.get(line);
  const [tone, sign] = MARKS[finding?.severity] ?? [];
  const mark = finding ? h(`b.${tone}`, { title: finding.message }, sign) : h("span");
  return h(
    `div.line.${standing(line)}`,
    h("span.number", mark, `${line}`),
    h("span.code", h("span", coloured(row))),
  );
}

/** At most once a frame, however many replies arrive. */
function paint() {
  cancelAnimationFrame(nextPaint);
  nextPaint = requestAnimationFrame(paintNow);
}

function paintNow() {
  const first = Math.max(Math.floor(area.scrollTop / LINE_HEIGHT) - 1, 0);
  const inView = rows.slice(first, first + Math.ceil(area.clientHeight / LINE_HEIGHT) + 2);
  painted.style.transform = `translateY(${first * LINE_HEIGHT - area.scrollTop}px)`;
  painted.style.setProperty("--scrolled", `${-area.scrollLeft}px`);
  // A line that looks as it did is left alone, so that the browser redraws only what changed.
  inView.forEach((row, index) => {
    const line = first + index + 1;
    const look = JSON.stringify([line, row, standing(line), findings.get(line)?.message]);
    const old = painted.children[index];
    if (old?.look === look) return;
    const fresh = Object.assign(paintLine(row, line), { look });
    if (old) old.replaceWith(fresh);
    else painted.append(fresh);
  });
  while (painted.children.length > inView.length) painted.lastChild.remove();
}

export function showFindings(all) {
  const worstLast = all.toReversed();
  const marksOf = ({ severity, diagnostics }) =>
    diagnostics.flatMap(({ line, related_lines: related, message }) =>
      [...related, line].map((at) => [at, { severity, message }]),
    );
  findings = new Map(worstLast.flatMap(marksOf));
  paint();
}

export function showVerdict(explained, reveal) {
  verdict = explained;
  if (reveal) {
    visited = null;
    scrollToLine(verdict?.line ?? verdict?.groups.find((group) => group.read)?.first);
  }
  paint();
}

function scrollToLine(line) {
  const top = (line - 1) * LINE_HEIGHT;
  const isInView =
    top >= area.scrollTop && top + 2 * LINE_HEIGHT <= area.scrollTop + area.clientHeight;
  if (line && !isInView) area.scrollTop = top - area.clientHeight / 3;
}

function goToLine(line) {
  const offset = rows.slice(0, line - 1).reduce((sum, row) => sum + row.length + 1, 0);
  area.setSelectionRange(offset, offset);
  area.focus({ preventScroll: true });
  $(".draft").scrollIntoView({ block: "nearest" });
  area.scrollLeft = 0;
  visited = line;
  scrollToLine(line);
  paint();
}

export const lineLink = (line, text = `line ${line}`) => button(text, () => goToLine(line), "link");

export function setUpEditor() {
  let shown;
  area.onscroll = paintNow;
  new ResizeObserver(paint).observe(area);
  on("switch", () => area.scrollTo(0, 0));
  on("change", ({ caret }) => {
    const { draft, source } = workspace();
    $("#empty").hidden = draft.text !== "" || Boolean(source.failure);
    for (const part of document.querySelectorAll(".without-site"))
      part.hidden = Boolean(source.site);
    if (draft.text === shown) return;
    shown = draft.text;
    rows = shown.split("\n");
    visited = null;
    if (area.value !== shown) area.value = shown;
    if (caret !== undefined) {
      area.setSelectionRange(caret, caret);
      scrollToLine(shown.slice(0, caret).split("\n").length);
    }
    paint();
  });
}
