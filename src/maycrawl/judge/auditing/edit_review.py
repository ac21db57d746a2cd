"""What an edit brings in besides its verdicts: new faults, and rules that do nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

from maycrawl.errors import UndecidedError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import Diagnostic, Finding, at_least, grouped
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.run import (
    OUT_OF_BUDGET,
    diagnose,
    findings_in,
    for_serious_faults,
    unfinished_checks,
)
from maycrawl.outcome import Problem
from maycrawl.proofs.overlay import WORK_BUDGET
from maycrawl.proofs.witness import example_of
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.lines import RULE_KINDS, Line
from maycrawl.protocol.patterns import Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots

MOST_LINES = 5000
"""Comments and empty lines do not count."""
_STEPS = WORK_BUDGET // 10
_ALIKE = 0.8
"""How close a line must be to the one that it replaces, to count as a retouch of it."""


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
    if max(len(old.lines), len(new.lines)) > MOST_LINES:
        return Review([], [], False)
    try:
        now = findings_in(new, for_serious_faults(ignore), steps=_STEPS)
        findings = _among(now, old, new, ignore)
        new.budget.steps = _STEPS
        unfinished = list(unfinished_checks(now))
        faults = [problem for problem in unfinished if problem is not OUT_OF_BUDGET]
        idle_rules = list(_idle_rules(old.robots, new))[::-1]
        return Review(findings, idle_rules, OUT_OF_BUDGET not in unfinished, faults)
    except UndecidedError:
        return Review([], [], False)


def brought_in(old: AuditedFile, new: AuditedFile, ignore: Collection[str]) -> list[Finding]:
    """The errors and warnings that are the edit's doing."""
    return _among(findings_in(new, for_serious_faults(ignore)), old, new, ignore)


def _among(
    now: list[Finding], old: AuditedFile, new: AuditedFile, ignore: Collection[str]
) -> list[Finding]:
    """What a file held while its server was down is not known, so nothing is blamed then."""
    serious = [f for f in now if f.severity != "info" and f.about != "logs" and CHECKS[f.id].find]
    if not serious or GOOGLE.is_server_error(old.robots.status):
        return []
    origins = _earlier_lines(old.robots, new.robots)
    known: defaultdict[tuple[str, int | None], list[Diagnostic]] = defaultdict(list)
    for check, one in diagnose(
        old, for_serious_faults(ignore), steps=_STEPS
    ):  # also those that a worse fault hid
        for line in one.lines or [0]:
            known[check.id, line].append(one)
    fresh = []
    for finding in serious:
        for one in finding.diagnostics:
            places = origins[one.line] if one.line else [0]
            earlier = [its for line in places for its in known[one.found_by, line]]
            if not (_was_told(one, earlier) or _was_there(one, origins, old.robots, new.robots)):
                fresh.append((CHECKS[finding.id], one))
    return grouped(old.catalogue, fresh)


def _was_told(one: Diagnostic, earlier: list[Diagnostic]) -> bool:
    """Only its main crawler counts, since each new name in the file also reads the old faults."""
    return any(
        (its.severity in at_least(one.severity or "info") or not one.example)
        and set(one.agents[:1]) <= set(its.agents)
        for its in earlier
    )


def _was_there(one: Diagnostic, origins: "_Origins", old: Robots, new: Robots) -> bool:
    """Its example was blocked before too, and either that is a real URL or its lines stood."""
    if not (one.lines and one.example and one.agents):
        return False
    is_untouched = all(
        any(old.lines[was - 1].code == new.lines[line - 1].code for was in origins[line])
        for line in one.lines
    )
    return (is_untouched or one.basis == "seen") and not any(
        side.allows(one.example, one.agents[0]) for side in (old, new)
    )


_Origins = defaultdict[int, list[int]]


def _earlier_lines(old: Robots, new: Robots) -> _Origins:
    """For each line, the old ones that it may be: those with its text, or the one it replaces."""
    before, after = ([line.code for line in side.lines] for side in (old, new))
    with_text, origins = defaultdict[str, list[int]](list), _Origins(list)
    for number, code in enumerate(before, 1):
        with_text[code].append(number)
    for number, code in enumerate(after, 1):
        origins[number] = with_text[code]
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        for at in range(new_start, new_end) if tag == "replace" else ():
            if not origins[at + 1] and (
                close := get_close_matches(after[at], before[start:end], 1, _ALIKE)
            ):
                origins[at + 1] = with_text[close[0]]
    return origins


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
