"""Runs the checks, and makes one finding of each one's spots."""

import re
from collections.abc import Collection, Iterable

from maycrawl.analysis.overlay import WORK_BUDGET
from maycrawl.auditing.findings import Check, Finding, Severity, Spot, merged
from maycrawl.auditing.registry import CHECKS, LIVE_CHECKS, UNDECIDED, known_ids
from maycrawl.auditing.subject import Subject
from maycrawl.errors import UndecidedError
from maycrawl.protocol.formats import is_html, utf16_encoding
from maycrawl.robots import Robots

_IGNORE_COMMENT = re.compile(r"maycrawl:?\s*ignore\b[\s:=\[]*([\w, -]*)", re.IGNORECASE)


def audit(robots: Robots, *, ignore: Iterable[str] = ()) -> list[Finding]:
    """What is wrong with the file, worst first. `ignore` holds ids of checks to leave out."""
    return findings_in(Subject(robots), known_ids(ignore))


def findings_in(
    subject: Subject,
    ignore: Collection[str] = (),
    only: str | None = None,
    steps: int = WORK_BUDGET,
) -> list[Finding]:
    """Each check gets `steps` of work."""
    comments = _ignore_comments(subject.robots)
    spots: list[tuple[Check, Spot]] = []
    for check in _applicable(subject):
        if check.find is None or check.id in ignore or only not in (None, check.id):
            continue
        subject.budget.steps = steps
        try:
            for spot in check.find(subject):
                if not any(comments.get(line, set()) & {check.id, "*"} for line in spot.lines):
                    spots.append((check, spot))
        except UndecidedError as error:
            severity: Severity = "info" if check.severity == "info" else "warning"
            message = f"{check.id}: {error}"
            spots.append((UNDECIDED, Spot(subject.budget.lines, message, severity=severity)))
    return merged(spots)


def is_incomplete(findings: Iterable[Finding]) -> bool:
    return any(f.id == UNDECIDED.id and f.severity != "info" for f in findings)


def _applicable(subject: Subject) -> list[Check]:
    """When the file is no robots.txt at all, its lines are not worth a finding each."""
    if not subject.robots.exists:
        return LIVE_CHECKS
    if utf16_encoding(subject.robots.body):
        return [CHECKS["utf-16"], *LIVE_CHECKS]
    if is_html(subject.robots.body):
        return [CHECKS["html-page"], CHECKS["site-blocked"], *LIVE_CHECKS]
    return list(CHECKS.values())


def _ignore_comments(robots: Robots) -> dict[int | None, set[str]]:
    """By line. A comment on a line of its own speaks for the next line."""
    found: dict[int | None, set[str]] = {}
    for line in robots.lines if b"maycrawl" in robots.body.lower() else ():
        if comment := _IGNORE_COMMENT.search(line.comment):
            ids = set(re.findall(r"[\w-]+", comment[1].lower())) or {"*"}
            found.setdefault(line.number if line.code else line.number + 1, set()).update(ids)
    return found
