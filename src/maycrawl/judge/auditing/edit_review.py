"""What an edit brings in besides its verdicts: new faults, and rules that do nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from maycrawl.errors import UndecidedError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import Diagnostic, Finding, grouped
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.run import OUT_OF_BUDGET, findings_in, unfinished_checks
from maycrawl.outcome import Problem
from maycrawl.proofs.overlay import WORK_BUDGET
from maycrawl.proofs.witness import example_of
from maycrawl.protocol.lines import RULE_KINDS, Line
from maycrawl.protocol.patterns import Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots

MOST_LINES = 1000
_STEPS = WORK_BUDGET // 10


class IdleRule(NamedTuple):
    line: int
    rule: str
    reason: str


class Review(NamedTuple):
    findings: list[Finding]
    idle_rules: list[IdleRule]
    is_complete: bool = True
    faults: Sequence[Problem] = ()
    """Of checks that failed."""


def review(old: AuditedFile, new: AuditedFile, ignore: list[str]) -> Review:
    """A very long file is left to `audit`, so that its diff stays quick."""
    if old.robots.body == new.robots.body or not new.robots.exists:
        return Review([], [])
    if max(len(old.robots.lines), len(new.robots.lines)) > MOST_LINES:
        return Review([], [], False)
    try:
        now = findings_in(new, ignore, steps=_STEPS)
        serious = [f for f in now if f.severity != "info" and CHECKS[f.id].find]
        findings = _brought_in(serious, old, new, ignore) if serious else []
        new.budget.steps = _STEPS
        unfinished = list(unfinished_checks(now))
        faults = [problem for problem in unfinished if problem is not OUT_OF_BUDGET]
        idle_rules = list(_idle_rules(old.robots, new))[::-1]
        return Review(findings, idle_rules, OUT_OF_BUDGET not in unfinished, faults)
    except UndecidedError:
        return Review([], [], False)


def _brought_in(
    now: list[Finding], old: AuditedFile, new: AuditedFile, ignore: list[str]
) -> list[Finding]:
    def identity(finding: Finding, one: Diagnostic, audited: AuditedFile) -> tuple[str, ...]:
        """Line numbers move, so a line is known by its text."""
        return finding.id, finding.severity, audited.line(one.line).code if one.line else ""

    before = findings_in(old, ignore, steps=_STEPS)
    known = {
        (*identity(finding, one, old), agent)
        for finding in before
        for one in finding.diagnostics
        for agent in one.agents or [""]
    }
    fresh = []
    for finding in now:
        for one in finding.diagnostics:
            # Only its main crawler counts: each new name in the file also reads the old faults.
            if (*identity(finding, one, new), next(iter(one.agents), "")) not in known:
                fresh.append((CHECKS[finding.id], one._replace(severity=finding.severity)))
    return grouped(old.catalogue, fresh)


def _added_rule_lines(old: Robots, new: Robots) -> list[Line]:
    before, after = ([line.code for line in side.lines] for side in (old, new))
    surplus, added = Counter(after) - Counter(before), []
    for tag, _, _, start, end in SequenceMatcher(None, before, after).get_opcodes():
        for line in new.lines[start:end] if tag in ("insert", "replace") else ():
            if line.google and line.google.kind in RULE_KINDS and surplus[line.code]:
                surplus[line.code] -= 1
                if line.google.value:
                    added.append(line)
    return added


def _idle_rules(old: Robots, new: AuditedFile) -> Iterator[IdleRule]:
    """From the last up, so that of two new rules that repeat each other only one is named."""
    gone: set[int | None] = set()
    for line in reversed(_added_rule_lines(old, new.robots)):
        if not (readings := new.rules_by_line.get(line.number)):
            yield IdleRule(line.number, line.code, "no crawler reads this line")
            continue
        policy, rule = readings[0]
        is_a_gesture = rule.allow and is_catch_all(rule.glob)  # it may also end a group
        if not is_a_gesture and not any(new.prover(p).needed(r, gone) for p, r in readings):
            gone.add(line.number)
            yield IdleRule(line.number, line.code, _why_idle(new, policy, rule, gone))


def _why_idle(new: AuditedFile, policy: Policy, rule: Rule, gone: set[int | None]) -> str:
    if not (example := example_of(policy.dialect, rule.glob, new.budget)):
        return "no URL can match it"
    winner = policy.index.winner(example, gone)
    if not winner.line:
        return "nothing blocks those URLs" if rule.allow else "robots.txt itself is always allowed"
    other = f'"{winner}" on line {winner.line}'
    if winner.allow == rule.allow:
        return f"{other} already {'allows' if rule.allow else 'blocks'} those URLs"
    return f"{other} {'ties with it and wins' if winner.length == rule.length else 'outranks it'}"
