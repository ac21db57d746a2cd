// Findings, and fixes with a preview of their proved effect.
import { call } from "../api.js";
import { $, fill, h, message, notChecked, trouble } from "../dom.js";
import { showFindings } from "../editor.js";
import { identity } from "../model/draft.js";
import { emit } from "../model/events.js";
import { previewEdit } from "../preview.js";
import { follow } from "../results.js";
import { setBadge } from "../tabs.js";
import { TONES, findingCard } from "./finding.js";
import { realUrls, realUrlsIdentity } from "./urls.js";

const panel = $("#audit");
const ask = (space) => ({ ...realUrls(space), ...space.about() });

function fixButton({ id, fix }) {
  const onclick = () =>
    previewEdit(fix, (space, signal) => call("fix", { ...ask(space), ids: [id] }, { signal }));
  return fix && h("button", { onclick, "data-key": id }, "Preview fix");
}

function show(report, space) {
  const findings = space.isBlank ? [] : report.findings;
  const serious = findings.filter((finding) => finding.severity !== "info");
  const isClear = serious.length + report.errors.length === 0;
  setBadge("audit", TONES[serious[0]?.severity] ?? "bad", serious.length || (isClear ? 0 : "?"));
  showFindings(findings);
  fill(
    panel,
    trouble(report),
    isClear &&
      (space.draft.text
        ? message("good", "✓ No errors and no warnings.")
        : h("p.quiet", "There are no rules to audit yet.")),
    findings.map((finding) => findingCard(finding, { action: fixButton(finding) })),
    !space.isBlank && notChecked(report),
  );
  emit("audited", report);
}

export function setUpAudit() {
  follow({
    route: "audit",
    panel,
    alsoIn: $("#purposes"),
    inputs: (space) => [...identity(space.draft), space.source, realUrlsIdentity(space)],
    ask,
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
