"""Who gets in: each catalogue crawler's standing, and the declared usage preferences."""

from functools import cache
from typing import Literal, NamedTuple

from maycrawl.errors import UndecidedError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.proofs.overlay import WORK_BUDGET
from maycrawl.proofs.prover import Prover, Standing
from maycrawl.protocol.policy import Policy, refuse_too_many_rules
from maycrawl.protocol.statements import Answer, Use
from maycrawl.site.typical import content_paths

Level = Literal[Standing, "no preference"]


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
    is_minor: bool
    uses: dict[Use, Answer]
    """What it is told for the home page."""
    is_nearly_closed: bool = False
    """It is partly blocked, and that is most of the pages that sites typically have."""


class Preference(NamedTuple):
    line: int
    text: str


def who_gets_in(audited: AuditedFile, steps: int = WORK_BUDGET) -> list[Access]:
    audited.budget.steps = steps
    catalogue, is_affordable = audited.catalogue, _is_affordable(audited)
    standing, is_nearly_closed = cache(Prover.standing), cache(_blocks_most_pages)
    rows = []
    for entry in sorted(catalogue, key=lambda entry: catalogue.importance(entry.token)):
        policy, group, _ = audited.robots.selection(entry.token)
        level: Level
        level, example = standing(audited.prover(policy)) if is_affordable else ("undecided", None)
        if entry.states_preference and group is None:
            level, example = "no preference", None
        told = audited.robots.terms(entry.token).at("/") if is_affordable else {}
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
                entry.is_minor,
                {use: one.answer for use, one in told.items()},
                level == "partly blocked" and is_nearly_closed(policy),
            )
        )
    return rows


def _blocks_most_pages(policy: Policy) -> bool:
    pages = content_paths()
    return 2 * sum(policy.index.winner(path).allow for path in pages) < len(pages)


def _is_affordable(audited: AuditedFile) -> bool:
    try:
        refuse_too_many_rules(audited.robots.policy(entry.token) for entry in audited.catalogue)
    except UndecidedError:
        return False
    return True


def preferences(audited: AuditedFile) -> list[Preference]:
    robots = audited.robots
    found = [
        Preference(number, audited.line(number).code)
        for name in ("content-signal", "content-usage", "license")
        for number, _ in robots.records(name)
    ]
    for token in audited.catalogue.preference_tokens:
        policy, group, _ = robots.selection(token)
        if group:
            level, _ = audited.prover(policy).standing()
            stance = {"open": "allowed", "blocked": "refused"}.get(level)
            text = f"{token}: AI training is {stance or 'refused for some URLs'}"
            found.append(Preference(policy.groups[0].first_line, text))
    return sorted(found)
