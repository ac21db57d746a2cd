"""What the crawlers that get in are told of the use that each sort of them makes of a page."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from maycrawl.catalogue.entries import CONTROL
from maycrawl.errors import UndecidedError
from maycrawl.judge.auditing.access import Access
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.proofs.preferences import refused_at, told_at, unrefused_at
from maycrawl.protocol.statements import Use
from maycrawl.protocol.terms import Terms

Stance = Literal["refused", "partly refused", "permitted", "told nothing", "undecided"]

USES_BY_PURPOSE: dict[str, tuple[Use, ...]] = {
    "search": ("search", "ai-train"),
    "ai-search": ("search", "ai-input"),
    "ai-user": ("ai-input",),
    "ai-training": ("ai-train",),
    CONTROL: ("ai-train",),
}


class UseStanding(NamedTuple):
    purpose: str
    use: Use
    stance: Stance
    agents: list[str]
    lines: list[int]
    example: str | None
    """A path at which it is told so."""


def use_standings(audited: AuditedFile, access: Sequence[Access]) -> list[UseStanding]:
    """Nothing for a file that states no preference."""
    if not audited.robots.states_preferences:
        return []

    stance_of = cache(_stance)
    found: dict[tuple[object, ...], UseStanding] = {}
    for row in access:
        is_let_in = row.access in ("open", "partly blocked")
        if not is_let_in or row.token in audited.catalogue.preference_tokens:
            continue
        for use in USES_BY_PURPOSE.get(row.purpose, ()):
            terms = audited.robots.terms(row.token)
            stance, path = stance_of(audited, terms, use)
            line = terms.at(path)[use].line if path else None
            key = (row.purpose, use, stance, path)
            standing = found.setdefault(key, UseStanding(row.purpose, use, stance, [], [], path))
            standing.agents.append(row.token)
            if line and line not in standing.lines:
                standing.lines.append(line)
    return sorted(found.values(), key=lambda one: USES_BY_PURPOSE[one.purpose].index(one.use))


def _stance(audited: AuditedFile, terms: Terms, use: Use) -> tuple[Stance, str | None]:
    try:
        if path := refused_at(terms, use, audited.budget):
            is_whole = not unrefused_at(terms, use, audited.budget)
            return "refused" if is_whole else "partly refused", path
        if path := told_at(terms, use, "yes", audited.budget):
            return "permitted", path
    except UndecidedError:
        return "undecided", None
    return "told nothing", None
