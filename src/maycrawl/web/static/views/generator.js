// Edits by the server's proved generator: a new file from a form, ticks and preferences.
import { call } from "../api.js";
import { $, h, lines } from "../dom.js";
import { on } from "../model/events.js";
import { workspace } from "../model/workspaces.js";
import { busy } from "../notices.js";
import { previewEdit } from "../preview.js";
import { showTab } from "../tabs.js";
import { statedForAll } from "./preferences.js";
import { callWithEvidence } from "./urls.js";

const lastBlocks = new WeakMap();
let queue = Promise.resolve();

const isNewFile = (space) => !space.source.robots.base64;

const recipe = (space) => ({
  preset: space.field("preset"),
  disallow: lines(space.field("disallow")),
  sitemaps: lines(space.field("sitemaps")),
  site: space.source.site ?? space.field("site"),
});

/** To tick what was just unticked brings back the very text, comments and all. */
function takesBack(space, { allow = [] }) {
  const last = lastBlocks.get(space);
  if (last?.after !== space.draft.text || `${last.tokens.toSorted()}` !== `${allow.toSorted()}`)
    return false;
  space.edit(last.before, { also: { formerRules: last.formerRules } });
  return true;
}

async function send(space, wish, signal) {
  if (takesBack(space, wish)) return [];
  const [from, formerRules] = [space.draft, space.record.formerRules];
  const start = !from.text.trim() && isNewFile(space) && recipe(space);
  const reply = await call(
    "generate",
    { ...space.about(), ...start, ...wish, former_rules: formerRules, consents: false },
    { signal },
  );
  const others = Object.entries(formerRules).filter(
    ([token]) => ![wish.block, wish.allow].flat().includes(token),
  );
  space.takeEdit(reply.robots, from, {
    formerRules: { ...Object.fromEntries(others), ...reply.former_rules },
  });
  if (wish.block)
    lastBlocks.set(space, {
      tokens: wish.block,
      before: from,
      after: reply.robots.text,
      formerRules,
    });
  // Who honours a preference stands beside its buttons already.
  const isNews = ({ code, level }) =>
    code === "side-effect" && (level === "warning" || !wish.signals);
  return space === workspace() ? reply.problems.filter(isNews).map(({ message }) => message) : [];
}

/** One at a time, so that quick ticks build on each other. Resolves when it has worked or failed. */
export function generate(wish) {
  const space = workspace();
  queue = queue.then(() => busy("", (signal) => send(space, wish, signal)));
  return queue;
}

/** The file is written anew, with the ticks and preferences that the draft has. */
function update(report) {
  const block = report.crawlers
    .filter(({ access, group, token }) => access === "blocked" && group === token)
    .map(({ token }) => token);
  const signals = Object.entries(statedForAll(report)).filter(([, answer]) =>
    ["yes", "no"].includes(answer),
  );
  const wish = { afresh: true, block, signals: signals.map((pair) => pair.join("=")) };
  previewEdit("Write the file anew from the form", (space, signal) =>
    callWithEvidence("generate", space, { ...recipe(space), ...wish }, signal),
  );
}

export function setUpGenerator({ presets }) {
  const form = $("#generator");
  let report = null;
  $("#generator select").append(...presets.map((preset) => h("option", preset)));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!workspace().draft.text.trim()) generate({ ...recipe(workspace()), afresh: true });
    else if (report) update(report);
  };
  $("#use-generator").onclick = () => {
    showTab("access");
    $("#generator textarea").focus();
  };
  on("audited", (latest) => (report = latest));
  on("change", () => {
    const space = workspace();
    const isEmpty = !space.draft.text.trim();
    form.hidden = !isNewFile(space) && !isEmpty;
    $("#generator-site").hidden = Boolean(space.source.site);
    $("#generator .primary").textContent = isEmpty ? "Create the file" : "Update the file";
  });
}
