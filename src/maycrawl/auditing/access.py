"""Who gets in: each catalogue crawler's standing, and the declared usage preferences."""

from typing import Literal, NamedTuple

from maycrawl.analysis.overlay import WORK_BUDGET
from maycrawl.auditing.subject import Subject
from maycrawl.crawlers.catalogue import USAGE_TOKEN, catalogue, importance
from maycrawl.errors import UndecidedError
from maycrawl.protocol.patterns import EVERY_PATH
from maycrawl.protocol.policy import Policy

Level = Literal["open", "partly blocked", "blocked", "no preference", "undecided"]


class Access(NamedTuple):
    token: str
    purpose: str
    access: Level
    group: str | None
    group_line: int | None
    example: str | None
    """A blocked path."""
    cost: str
    may_ignore: bool


class Preference(NamedTuple):
    line: int
    text: str


def who_gets_in(subject: Subject, steps: int = WORK_BUDGET) -> list[Access]:
    subject.budget.steps = steps
    standing: dict[Policy, tuple[Level, str | None]] = {}
    rows = []
    for entry in sorted(catalogue().values(), key=lambda entry: importance(entry.token)):
        policy, group, _ = subject.robots.selection(entry.token)
        if policy not in standing:
            standing[policy] = _standing(subject, policy)
        level, example = standing[policy]
        if entry.token == USAGE_TOKEN and group is None:
            level, example = "no preference", None
        line = policy.groups[0].first_line if policy.groups else None
        rows.append(
            Access(
                entry.token,
                entry.purpose,
                level,
                group,
                line,
                example,
                entry.cost,
                entry.may_ignore,
            )
        )
    return rows


def _standing(subject: Subject, policy: Policy) -> tuple[Level, str | None]:
    try:
        if closure := subject.closure(policy):
            return "blocked", closure.example
        blocked = subject.prover(policy).witness(EVERY_PATH, False)
    except UndecidedError:
        return "undecided", None
    return ("partly blocked", blocked.path) if blocked else ("open", None)


def preferences(subject: Subject) -> list[Preference]:
    robots = subject.robots
    found = [
        Preference(number, subject.line(number).code)
        for number, _ in robots.records("content-signal", "content-usage", "license")
    ]
    policy, group, _ = robots.selection(USAGE_TOKEN)
    if group:
        stance = {"open": "allowed", "blocked": "refused"}.get(_standing(subject, policy)[0])
        text = f"{USAGE_TOKEN}: AI training is {stance or 'refused for some URLs'}"
        found.append(Preference(policy.groups[0].first_line, text))
    return sorted(found)
