"""Runs the checks, and makes one finding of each one's diagnostics."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from maycrawl.abandonment import stop_if_abandoned
from maycrawl.advice import Advice
from maycrawl.errors import InternalError, UndecidedError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import (
    AuditCheck,
    Diagnostic,
    Finding,
    Found,
    Part,
    Severity,
    at_least,
    columns_of,
    grouped,
)
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.judge.auditing.registry import CHECK_FAILED, CHECKS, UNDECIDED, known_ids
from maycrawl.outcome import Problem
from maycrawl.proofs.overlay import WORK_BUDGET
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.protocol.formats import utf16_encoding, what_else_it_is
from maycrawl.protocol.ignore_comments import ignore_comments
from maycrawl.protocol.lines import Line
from maycrawl.robots import Robots
from maycrawl.site.urls import GIVEN
from maycrawl.wording import line_list

OUT_OF_BUDGET = Problem(
    "error",
    "undecided",
    "The audit is incomplete: a proof ran out of its work budget and is undecided.",
)


def for_serious_faults(ignore: Collection[str] = ()) -> list[str]:
    """What to ignore where only errors and warnings count: the costliest check finds neither."""
    return [*ignore, "redundant-rule"]


def audit(robots: Robots, *, ignore: Iterable[str] = ()) -> list[Finding]:
    """What is wrong with the file, worst first. `ignore` holds ids of checks to leave out."""
    return findings_in(AuditedFile(robots), known_ids(ignore))


def findings_in(
    audited: AuditedFile,
    ignore: Collection[str] = (),
    only: str | None = None,
    steps: int = WORK_BUDGET,
) -> list[Finding]:
    """`only` is a check's id, or what the checks are about."""
    found = _each_fault_once(list(diagnose(audited, ignore, only, steps)))
    findings = [_with_cdn_note(one, audited.robots) for one in grouped(audited.catalogue, found)]
    if audited.site.urls.sources & GIVEN:
        return [replace(f, advice=None) if f.advice is Advice.GIVE_URLS else f for f in findings]
    return findings


def diagnose(
    audited: AuditedFile, ignore: Collection[str], only: str | None = None, steps: int = WORK_BUDGET
) -> Iterator[Found]:
    """Each check gets `steps` of work, or a twentieth once all have used twice that."""
    comments, steps_left = ignore_comments(audited.robots), 2 * steps
    for check in _applicable(audited, only):
        if check.find is None or check.id in ignore:
            continue
        stop_if_abandoned()
        audited.budget.steps = given = max(min(steps, steps_left), steps // 20)
        audited.budget.lines = ()
        try:
            for diagnostic in check.find(audited):
                if not any(comments.get(n, set()) & {check.id, "*"} for n in diagnostic.lines):
                    yield check, _filled_in(diagnostic, check, audited)
        except UndecidedError as error:
            first, *others = list(audited.budget.lines) or [None]
            severity: Severity = "info" if check.severity == "info" else "warning"
            undecided = Diagnostic(
                first, f"{_name_of(check)} was not finished. {error}", others, severity=severity
            )
            yield UNDECIDED, _filled_in(undecided, UNDECIDED, audited)
        except Exception as fault:
            message = f"{_name_of(check)} did not finish, for an {InternalError.of(fault)}"
            yield CHECK_FAILED, _filled_in(Diagnostic(None, message), CHECK_FAILED, audited)
        steps_left -= given - audited.budget.steps


def _name_of(check: AuditCheck) -> str:
    return f'The check "{heading_of(check.id).title}" ({check.id})'


def _filled_in(one: Diagnostic, check: AuditCheck, audited: AuditedFile) -> Diagnostic:
    return one._replace(
        found_by=check.id,
        severity=one.severity or check.severity,
        basis=one.basis or check.basis or ("proved" if check.about == "file" else "seen"),
        columns=one.columns or (_columns(audited.line(one.line), check.part) if one.line else None),
    )


def _columns(line: Line, part: Part) -> tuple[int, int] | None:
    field = re.split(r"[^\w-]", line.code)[0]
    value = line.code.partition(":")[2].strip()
    if part == "value" and value:
        return columns_of(line, value, line.text.index(":"))
    return columns_of(line, field if part == "field" and field else line.code or line.text)


def _each_fault_once(found: list[Found]) -> Iterator[Found]:
    """What was seen of a fault goes with the finding that tells of it best. A guess is dropped."""
    at: defaultdict[tuple[str, int | None], list[Found]] = defaultdict(list)
    for check, one in found:
        at[check.id, one.line].append((check, one))
    beside: list[Found] = []
    for check, one in found:
        rivals = (rival for id in check.gives_way_to for rival in at.get((id, one.line), ()))
        better, its = next((rival for rival in rivals if _covers(rival[1], one)), (None, one))
        if better is None:
            yield check, one
        elif check.about == "pages" and one.severity != "info" and not its.is_meant:
            beside.append((better, one._replace(severity=its.severity, fix=())))
    yield from beside


def _covers(one: Diagnostic, other: Diagnostic) -> bool:
    if one.is_meant:
        return "*" in one.agents or not set(one.agents).isdisjoint(other.agents)
    return one.severity in at_least(other.severity or "info") and one.severity != "info"


def cdn_note(lines: Sequence[int], robots: Robots) -> str:
    managed = cdn_lines(robots)[1:] if lines else ()
    theirs = [line for line in lines if line in managed]
    words = (
        f"Cloudflare wrote {line_list(theirs)}, so change that in its settings, not in your file."
    )
    return words if theirs else ""


def _with_cdn_note(finding: Finding, robots: Robots) -> Finding:
    note = cdn_note(finding.lines, robots)
    return replace(finding, message=f"{finding.message} {note}") if note else finding


def unfinished_checks(findings: Iterable[Finding]) -> Iterator[Problem]:
    for finding in findings:
        if finding.id == CHECK_FAILED.id:
            yield Problem("error", "internal-error", finding.message)
        elif finding.id == UNDECIDED.id and finding.severity != "info":
            yield OUT_OF_BUDGET


def _applicable(audited: AuditedFile, only: str | None) -> list[AuditCheck]:
    """When the file is no robots.txt at all, its lines are not worth a finding each."""
    ids: Collection[str] = CHECKS
    if not audited.robots.exists:
        ids = ()
    elif utf16_encoding(audited.robots.body):
        ids = ("utf-16",)
    elif what_else_it_is(audited.robots.body):
        ids = ("html-page", "not-robots-txt", "site-blocked", "home-page-blocked")
    asked = [CHECKS[only]] if only in CHECKS else CHECKS.values()
    wanted = (check for check in asked if only in (None, check.id, check.about))
    return [check for check in wanted if check.about != "file" or check.id in ids]
