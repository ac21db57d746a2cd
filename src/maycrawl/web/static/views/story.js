// Why one crawler may or may not fetch one URL.
import { facts, h, message, pill } from "../dom.js";
import { lineLink } from "../editor.js";

export function look(verdict) {
  if (verdict.reason === "no-preference")
    return { tone: "plain", sign: "–", word: "No preference" };
  return verdict.allowed
    ? { tone: "good", sign: "✓", word: "Allowed" }
    : { tone: "bad", sign: "✕", word: "Blocked" };
}

function markedPath({ path, spans }) {
  const parts = spans.map(([start, end], index) => [
    path.slice(spans[index - 1]?.[1] ?? 0, start),
    h("mark", path.slice(start, end)),
  ]);
  return h("code", parts, path.slice(spans.at(-1)?.[1] ?? 0));
}

function ruleList(rules) {
  const item = (rule) =>
    h(
      "li",
      h("code", rule.rule),
      " on ",
      lineLink(rule.line),
      rule.cause ? `: only the ${rule.cause} differs` : `, length ${rule.length}`,
    );
  return rules.length > 0 && h("ul", rules.slice(0, 20).map(item));
}

export function story(verdict) {
  const { tone, sign, word } = look(verdict);
  return h(
    `div.box.toned.${tone}`,
    h("div.row.wrap", pill(tone, `${sign} ${word}`), h("h3", verdict.agent)),
    facts(
      ["URL", markedPath(verdict)],
      ["Group", verdict.group_why],
      ["Decided by", ruleList(verdict.matched.slice(0, 1)) || verdict.why],
      ["Told", verdict.told],
      ["Lost", ruleList(verdict.matched.slice(1))],
      ["Not read", ruleList(verdict.unread)],
      ["Missed", ruleList(verdict.near_misses)],
      ["Note", verdict.caveat && `${verdict.agent} ${verdict.caveat}.`],
    ),
    verdict.dispute && message("warn", verdict.dispute),
  );
}
