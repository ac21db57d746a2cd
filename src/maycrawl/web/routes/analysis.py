"""The audit, the diff and the page test."""

from maycrawl.analysis.diff import Diff, diff
from maycrawl.auditing.access import preferences, who_gets_in
from maycrawl.auditing.pages import audit_pages
from maycrawl.auditing.run import findings_in
from maycrawl.auditing.subject import Live, Subject
from maycrawl.crawlers.lookup import expand
from maycrawl.protocol.urls import origin_of, resolve_url
from maycrawl.reports import diff as words
from maycrawl.reports.audit import AuditReport, audit_fields
from maycrawl.reports.page import page_fields
from maycrawl.sources.pages import PageReader
from maycrawl.sources.reading_log import ReadingLog
from maycrawl.sources.robots_file import RobotsFile
from maycrawl.web.calls import WORK_STEPS, Call, Fields, budget
from maycrawl.web.routes.verdicts import other_origins, urls_of

_MOST_CHANGES = 50


def subject_of(call: Call) -> Subject:
    facts, live = call.part("live"), None
    if url := facts.get("url", ""):
        live = Live(
            url,
            facts.texts("redirects", 10),
            facts.get("content_type", ""),
            facts.get("max_age", 0),
            facts.get("is_below_root", False),
            facts.get("truncated", False),
        )
    site = call.get("site", "")
    return Subject(call.robots(), live, origin_of(site) if site else None)


def report_of(call: Call) -> AuditReport:
    subject = subject_of(call)
    findings, access = findings_in(subject, steps=WORK_STEPS), who_gets_in(subject, WORK_STEPS)
    label = call.get("label", "robots.txt")
    return AuditReport(label, subject.robots, findings, access, preferences(subject))


def audit(call: Call) -> Fields:
    return audit_fields(report_of(call))


def diff_of(call: Call) -> Diff:
    real = urls_of(call, ReadingLog())
    evidence = list(real.in_parts()) if real.urls else None
    return diff(call.robots("old"), call.robots(), evidence=evidence, budget=budget())


def diff_view(result: Diff, unit: str | None = None) -> Fields:
    """The data of `diff --format json`, and the same in words."""
    return {
        **words.diff_fields(result, unit),
        "headline": result.headline,
        "sections": [
            {
                "title": section.title,
                "direction": section.direction,
                "count": len(section.changes),
                "rows": [
                    {
                        "example": change.example,
                        "before": words.before(change),
                        "after": words.after(change),
                        "line": change.new_line,
                        "cause": change.cause,
                        "reach": words.reach(change, result, unit),
                    }
                    for change in section.changes[:_MOST_CHANGES]
                ],
            }
            for section in result.sections()
        ],
        "records": [words.record_words(record) for record in result.other_changes],
    }


def changes(call: Call) -> Fields:
    return diff_view(diff_of(call), call.get("unit", "") or None)


def page(call: Call) -> Fields:
    draft = RobotsFile("The draft", call.robots()) if call.get("robots", {}) else None
    reader = PageReader(call.settings.network(), draft)
    site = reader.live(resolve_url(call.text("url")))
    result = audit_pages(site, call.crawlers() if call.get("agents", []) else expand(["Googlebot"]))
    warnings = reader.warnings + (other_origins(call, [site.pages[0].url]) if draft else [])
    return {**page_fields(result), "warnings": warnings, "errors": reader.errors}
