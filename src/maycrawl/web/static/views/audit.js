// Findings, and fixes with a preview of their proved effect.
import { drawn } from "../blocks.js";
import { $, fill, h, message, notChecked, trouble } from "../dom.js";
import { showFindings } from "../editor.js";
import { identity } from "../model/draft.js";
import { emit } from "../model/events.js";
import { previewEdit } from "../preview.js";
import { follow } from "../results.js";
import { setBadge } from "../tabs.js";
import { callWithEvidence, realUrls, realUrlsIdentity } from "./urls.js";

const panel = $("#audit");

const previewFix = (id, what, lines) =>
  previewEdit(what, (space, signal) =>
    callWithEvidence("fix", space, { ids: [id], lines }, signal),
  );

// Trying each fix takes longer than the audit, so it waits until the typing has stopped.
const TYPING_PAUSE = 400;
let trying = null;

async function offerSoundFixes(space) {
  trying = new AbortController();
  const { signal } = trying;
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
  const tried = await callWithEvidence("audit", space, {}, signal).catch(() => null);
  if (signal.aborted) return;
  const sound = new Set(tried?.findings.filter(({ fix }) => fix).map(({ id }) => id));
  for (const button of panel.querySelectorAll(".offer button")) {
    if (sound.has(button.dataset.key)) button.disabled = false;
    else button.parentElement.remove();
  }
}

function show(report, space) {
  const findings = space.isBlank ? [] : report.findings;
  const faults = space.isBlank ? [] : report.report.filter(({ label }) => label);
  const isClear = faults.length + report.errors.length === 0;
  const tone = faults.length > 0 && faults.every((card) => card.tone === "warn") ? "warn" : "bad";
  setBadge("audit", tone, faults.length || (isClear ? 0 : "?"));
  showFindings(findings);
  fill(
    panel,
    trouble(report),
    isClear &&
      (space.draft.text
        ? message("good", "✓ No errors and no warnings.")
        : h("p.quiet", "There are no rules to audit yet.")),
    !space.isBlank && [drawn(report.report, { isDraft: true, previewFix }), notChecked(report)],
  );
  if (panel.querySelector(".offer")) offerSoundFixes(space);
  emit("audited", report);
}

export function setUpAudit() {
  follow({
    route: "audit",
    panel,
    alsoIn: $("#purposes"),
    inputs: (space) => [...identity(space.draft), space.source, realUrlsIdentity(space)],
    ask(space) {
      trying?.abort();
      return { ...realUrls(space), ...space.about(), tries_fixes: false };
    },
    files: (space) => space.crawlFiles,
    show,
    clear() {
      fill(panel);
      setBadge("audit");
      showFindings([]);
      emit("audited", null);
    },
    fail: () => setBadge("audit", "bad", "?"),
  });
}
