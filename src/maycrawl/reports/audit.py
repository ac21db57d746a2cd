"""An audit as text, HTML and data."""

from maycrawl.app.audit import Audit, Fixed
from maycrawl.catalogue.entries import KINDS
from maycrawl.catalogue.operators import WHO_HONOURS
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.access import access_caveats, access_json, access_rows, use_json
from maycrawl.reports.audit_summary import kind_words, without_folder
from maycrawl.reports.data import document
from maycrawl.reports.diff import add_diff
from maycrawl.reports.diff_data import effect_json
from maycrawl.reports.findings import add_finding, finding_json, tally_words
from maycrawl.reports.html import html_page
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.site.platform import preset_offer
from maycrawl.wording import listing, shorten

_LEVEL_STYLES = {"open": "good", "blocked": "bad"}


def audit_json(outcome: Outcome[Audit]) -> json_types.AuditJson:
    report = outcome.result
    fields: json_types.AuditJson = {
        **document(outcome.problems),
        "source": report.file.label,
        "status": report.robots.status,
        "platform": report.platform.name if report.platform else None,
        "findings": list(map(finding_json, report.findings)),
        "crawlers": list(map(access_json, report.access)),
        "preferences": [{"line": line, "text": text} for line, text in report.preferences],
        "uses": [use_json(report.robots.catalogue, use) for use in report.uses],
        "who_honours": WHO_HONOURS,
    }
    if (fixed := report.fixed) is None:
        return fields
    with_fixes: json_types.FixedAuditJson = {
        **fields,
        "fixed": {
            "ids": fixed.repair.applied,
            "written": bool(fixed.repair.applied) and not fixed.is_dry_run,
            "patch": fixed.patch.decode("utf-8", "replace"),
            **effect_json(fixed.repair.diff),
        },
    }
    return with_fixes


def fix_text(fixed: Fixed, label: str) -> str:
    text, verb = Text(), "Would fix" if fixed.is_dry_run else "Fixed"
    for id in fixed.repair.applied:
        text.add(f"{verb} {id}: {CHECKS[id].fix}.", style="good")
    if fixed.repair.applied:
        add_diff(text, fixed.repair.diff)
    else:
        text.add(f"Nothing to fix that way; {label} is unchanged.")
    return str(text)


def audit_text(outcome: Outcome[Audit], verbose: bool) -> str:
    report = outcome.result
    text = Text()
    text.add("Who gets in", style="title")
    if verbose:
        _add_each_group(text, report)
    else:
        for kind in KINDS:
            text.fact(kind, kind_words(report, kind), pad=15)
    for caveat in access_caveats(report):
        text.add(caveat, 2)
    if offer := preset_offer(report.platform, report.robots):
        text.gap()
        text.add(offer)
    if report.preferences:
        text.heading("Declared usage preferences")
    for preference in report.preferences[:10]:
        text.add(f"line {preference.line}: {shorten(preference.text)}", 2)
    folded = []
    for finding in report.findings:
        if finding.severity == "info" and not verbose:
            folded.append(finding.id)
            continue
        add_finding(text, report.robots.catalogue, report.robots, finding, verbose)
        if finding.fix and report.file.path:
            text.fact("fix", f"--fix {finding.id}")
    text.gap()
    if folded:
        text.labelled(("info", "note"), f"{listing(folded, 5)} (--verbose shows them)")
    text.add(f"{report.file.label}: {tally_words(report.findings)}.", style="title")
    add_trouble(text, outcome.problems)
    return str(text)


def _add_each_group(text: Text, report: Audit) -> None:
    purpose = None
    for row in access_rows(report):
        if row.purpose != purpose:
            purpose = row.purpose
            text.add(purpose, 2)
        label = row.level, _LEVEL_STYLES.get(row.level)
        text.labelled(label, f"{row.who} ({row.group})", 4, pad=16)
        for cost in row.costs:
            text.add(cost, 20, "note")


def audit_html(outcome: Outcome[Audit]) -> str:
    report = outcome.result
    return html_page(
        "audit.html",
        without_folder(outcome.problems, report),
        report=report,
        kinds=KINDS,
        caveats=access_caveats(report),
        all_findings=report.findings,
        robots=report.robots,
        catalogue=report.robots.catalogue,
    )
