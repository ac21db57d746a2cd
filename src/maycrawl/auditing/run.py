"""Runs the checks, and makes one finding of each one's diagnostics."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from maycrawl.abandonment import stop_if_abandoned
from maycrawl.auditing.audited_file import AuditedFile
from maycrawl.auditing.checks.page import LINK_BLOCKED
from maycrawl.auditing.findings import AuditCheck, Diagnostic, Finding, Severity, grouped
from maycrawl.auditing.page_verdicts import Site
from maycrawl.auditing.pages import diagnose
from maycrawl.auditing.registry import CHECK_FAILED, CHECKS, LIVE_CHECKS, UNDECIDED, known_ids
from maycrawl.crawlers.lookup import crawler_named
from maycrawl.errors import InternalError, UndecidedError
from maycrawl.outcome import Problem
from maycrawl.proofs.overlay import WORK_BUDGET
from maycrawl.protocol.formats import utf16_encoding, what_else_it_is
from maycrawl.protocol.ignore_comments import ignore_comments
from maycrawl.robots import Robots
from maycrawl.site.graph import UNKNOWN_ORIGIN
from maycrawl.wording import line_list

OUT_OF_BUDGET = Problem(
    "error",
    "undecided",
    "The audit is incomplete: a proof ran out of its work budget and is undecided.",
)


def audit(robots: Robots, *, ignore: Iterable[str] = ()) -> list[Finding]:
    """What is wrong with the file, worst first. `ignore` holds ids of checks to leave out."""
    return findings_in(AuditedFile(robots), known_ids(ignore))


def findings_in(
    audited: AuditedFile,
    ignore: Collection[str] = (),
    only: str | None = None,
    steps: int = WORK_BUDGET,
) -> list[Finding]:
    """Each check gets `steps` of work, or a twentieth once all have used twice that."""
    comments, steps_left = ignore_comments(audited.robots), 2 * steps
    found: list[tuple[AuditCheck, Diagnostic]] = []
    for check in _applicable(audited):
        if check.find is None or check.id in ignore or only not in (None, check.id):
            continue
        stop_if_abandoned()
        audited.budget.steps = given = max(min(steps, steps_left), steps // 20)
        audited.budget.lines = ()
        try:
            for diagnostic in check.find(audited):
                if not any(comments.get(n, set()) & {check.id, "*"} for n in diagnostic.lines):
                    found.append((check, _with_columns(diagnostic, audited)))
        except UndecidedError as error:
            first, *others = list(audited.budget.lines) or [None]
            severity: Severity = "info" if check.severity == "info" else "warning"
            undecided = Diagnostic(first, f"{check.id}: {error}", others, severity=severity)
            found.append((UNDECIDED, undecided))
        except Exception as fault:
            message = f"The check {check.id} did not finish, for an {InternalError.of(fault)}"
            found.append((CHECK_FAILED, Diagnostic(None, message)))
        steps_left -= given - audited.budget.steps
    warned = {one.line for check, one in found if (one.severity or check.severity) != "info"}
    for check, diagnostic in _from_crawls(audited):
        if check is LINK_BLOCKED and diagnostic.line in warned:
            continue  # that finding already counts the same pages
        is_excused = any(comments.get(n, set()) & {check.id, "*"} for n in diagnostic.lines)
        if not is_excused and check.id not in ignore and only in (None, check.id):
            found.append((check, _with_columns(diagnostic, audited)))
    return [_with_cdn_note(finding, audited) for finding in grouped(found)]


def _from_crawls(audited: AuditedFile) -> Iterator[tuple[AuditCheck, Diagnostic]]:
    """What `crawl` would say of this file. Findings about the pages alone are left to it."""
    urls = audited.urls
    for graph in urls.crawls if urls else ():
        if urls and (graph.origin in urls.counts or graph.origin == UNKNOWN_ORIGIN):
            site = Site(graph, {graph.origin: audited.robots}, is_crawl=True)
            found = diagnose(site, [crawler_named("Googlebot")])[1]
            yield from ((check, one) for check, one in found if one.line)


def _with_cdn_note(finding: Finding, audited: AuditedFile) -> Finding:
    lines = [line for line in finding.lines if line in audited.cdn_lines[1:]]
    if not lines:
        return finding
    note = f"Cloudflare wrote {line_list(lines)}, so change that in its settings, not in your file."
    return replace(finding, message=f"{finding.message} {note}")


def _with_columns(diagnostic: Diagnostic, audited: AuditedFile) -> Diagnostic:
    if diagnostic.columns or not diagnostic.line:
        return diagnostic
    line = audited.line(diagnostic.line)
    shown = line.code or line.text
    start = line.text.find(shown) + 1
    return diagnostic._replace(columns=(start, start + len(shown)))


def unfinished_checks(findings: Iterable[Finding]) -> Iterator[Problem]:
    for finding in findings:
        if finding.id == CHECK_FAILED.id:
            yield Problem("error", "internal-error", finding.message)
        elif finding.id == UNDECIDED.id and finding.severity != "info":
            yield OUT_OF_BUDGET


def _applicable(audited: AuditedFile) -> list[AuditCheck]:
    """When the file is no robots.txt at all, its lines are not worth a finding each."""
    if not audited.robots.exists:
        return LIVE_CHECKS
    if utf16_encoding(audited.robots.body):
        return [CHECKS["utf-16"], *LIVE_CHECKS]
    if what_else_it_is(audited.robots.body):
        ids = ("html-page", "not-robots-txt", "site-blocked", "home-page-blocked")
        return [*(CHECKS[id] for id in ids), *LIVE_CHECKS]
    return list(CHECKS.values())
