"""An audit for the one who edits the file, and as data."""

from maycrawl.app.audit import Audit, Fixed
from maycrawl.catalogue.operators import WHO_HONOURS
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.access import access_json, each_by_name, use_json, who_gets_in
from maycrawl.reports.as_text import as_text
from maycrawl.reports.audit_opening import headline
from maycrawl.reports.blocks import Block, Fold, Paragraph, Report, paragraphs
from maycrawl.reports.causes import calm_card, cause_cards
from maycrawl.reports.data import document
from maycrawl.reports.diff import BRIEF, effect_blocks
from maycrawl.reports.diff_data import effect_json
from maycrawl.reports.findings import finding_json, tally_words
from maycrawl.site.platform import preset_offer
from maycrawl.wording import listing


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
    repair, verb = fixed.repair, "Would fix" if fixed.is_dry_run else "Fixed"
    blocks: list[Block] = [
        Paragraph(f"{verb} {id}: {CHECKS[id].fix}.", "good") for id in repair.applied
    ]
    blocks += effect_blocks(repair.diff, repair.raised, BRIEF)
    nothing = [Paragraph(f"Nothing to fix that way; {label} is unchanged.")]
    return as_text(Report("", blocks if repair.applied else nothing, []))


def audit_text(outcome: Outcome[Audit], verbose: bool) -> str:
    report = outcome.result
    robots, causes, can_fix = report.robots, report.causes, bool(report.file.path)
    infos = listing([one.id for one in report.findings if one.severity == "info"], 5)
    notes = [*calm_card(robots, causes), *cause_cards(robots, causes.notes, can_fix)]
    blocks = [
        Paragraph(headline(report), "lead"),
        *who_gets_in(report),
        Fold("Each crawler by name", list(each_by_name(report))),
        *paragraphs([preset_offer(report.platform, robots) or ""]),
        *cause_cards(robots, causes.faults, can_fix),
        *([Fold("For information", notes, infos and f"info {infos}")] if notes else ()),
        Paragraph(f"{report.file.label}: {tally_words(report.findings)}.", "lead"),
    ]
    return as_text(Report("", blocks, outcome.problems), verbose)
