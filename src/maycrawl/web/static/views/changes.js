// The exact effect of the draft, against what was loaded.
import { drawn } from "../blocks.js";
import { $, count, fill, h, message, trouble, when } from "../dom.js";
import { identity } from "../model/draft.js";
import { on } from "../model/events.js";
import { follow } from "../results.js";
import { setBadge, showTab } from "../tabs.js";
import { realUrls, realUrlsIdentity, unsaid } from "./urls.js";

const panel = $("#changes");
let errors = 0;

const isUnedited = () => $("#glance").textContent.startsWith("No edits yet");

function glance(tone, text) {
  if ($("#glance").textContent === text && $("#glance").className === tone) return; // or it is read out again
  $("#glance").className = tone;
  $("#glance").textContent = text;
}

/** A file that already does harm must not look calm. */
function glanceAtUnedited() {
  if (errors > 0)
    glance(
      "bad",
      `No edits yet. The file as it is has ${count(errors, "error")}, which Audit shows.`,
    );
  else glance("plain", "No edits yet, so no crawler is affected.");
}

/** Blocking something is what a new file is for, so there only a real loss is red. */
function toneOf({ search_loses: loses }, isNewFile) {
  if (["the site", "your URLs"].includes(loses)) return "bad";
  if (isNewFile) return "plain";
  return loses === "nothing" ? "warn" : "bad";
}

function against({ label, live, robots }) {
  if (live?.fetched_at) return `${label}, as it was on ${when(live.fetched_at * 1000)}`;
  return robots.base64 || live ? label : "an empty file";
}

function show(diff, space) {
  const isNewFile = !space.source.robots.base64;
  const tone = toneOf(diff, isNewFile);
  const changes = diff.points;
  const headline = `${isNewFile ? "With this new file: " : ""}${diff.headline}`;
  if (changes > 0 && diff.errors.length > 0)
    glance("bad", `Incomplete: not all of your URLs were checked. ${headline}`);
  else if (changes > 0) glance(tone, headline);
  else if (space.isEdited) glance("good", "✓ Edited, and no crawler is affected.");
  else glanceAtUnedited();
  setBadge("changes", tone, changes);
  fill(
    panel,
    h("p.quiet", `Proved for every crawler and every URL, against ${against(space.source)}.`),
    (realUrls(space) || space.record.crawl) && trouble(unsaid(diff, space)),
    changes === 0 && message(space.isEdited ? "good" : "plain", diff.headline),
    drawn(diff.report, { isDraft: true, isCalm: isNewFile }),
  );
}

export function setUpChanges() {
  follow({
    route: "diff",
    panel,
    alsoIn: $("#glance"),
    inputs: (space) => [...identity(space.draft), space.source, realUrlsIdentity(space)],
    ask: (space) => ({ ...realUrls(space), ...space.about(), old: space.baseline() }),
    files: (space) => space.crawlFiles,
    show,
    clear() {
      fill(panel);
      glance("plain", "Comparing…");
      setBadge("changes");
    },
    fail(error) {
      glance("bad", `What the draft changes is not known. ${error.message}`);
      setBadge("changes", "bad", "?");
    },
  });
  on("audited", (report) => {
    errors = report?.report.filter(({ label, tone }) => label && tone === "bad").length ?? 0;
    if (isUnedited()) glanceAtUnedited();
  });
  $("#glance").onclick = () => {
    const view = isUnedited() && errors > 0 ? "audit" : "changes";
    showTab(view);
    $(`#tab-${view}`).focus();
  };
}
