"""What a check is, and what it finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from maycrawl.analysis.diff import Direction
from maycrawl.crawlers.catalogue import importance
from maycrawl.edit.patch import Edit

if TYPE_CHECKING:
    from maycrawl.auditing.subject import Subject

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

_MOST_MESSAGES = 3


@dataclass(frozen=True)
class Finding:
    id: str
    severity: Severity
    lines: list[int]
    message: str
    remedy: str
    example: str | None = None
    """A path that shows the effect, for the crawlers in `agents`."""
    agents: list[str] = field(default_factory=list)
    fix: str | None = None
    """What `--fix ID` would do."""
    edits: list[Edit] = field(default_factory=list, repr=False)


class Spot(NamedTuple):
    """One place with a problem. A check's spots of one severity make one finding."""

    lines: Sequence[int | None]
    message: str
    example: str | None = None
    agents: Sequence[str] = ()
    edits: Sequence[Edit] = ()
    severity: Severity | None = None
    """If not the check's usual one."""


Finder = Callable[["Subject"], Iterable[Spot]]


class Check(NamedTuple):
    id: str
    severity: Severity
    why: str
    remedy: str
    find: Finder | None = None
    """None for a finding that is made elsewhere."""
    fix: str | None = None
    fix_may: Direction | None = None
    """The only way in which the fix may change a verdict; None if either."""
    summarise: Callable[[Sequence[Spot]], str] | None = None
    """For a message other than those of the first few spots."""


def check(
    id: str,
    severity: Severity,
    *,
    why: str,
    remedy: str,
    fix: str | None = None,
    fix_may: Direction | None = None,
    summarise: Callable[[Sequence[Spot]], str] | None = None,
) -> Callable[[Finder], Check]:
    return lambda find: Check(id, severity, why, remedy, find, fix, fix_may, summarise)


def merged(spots: Iterable[tuple[Check, Spot]]) -> list[Finding]:
    """One finding for each check and severity, worst first."""
    grouped: dict[tuple[Check, Severity], list[Spot]] = {}
    for found_by, spot in spots:
        grouped.setdefault((found_by, spot.severity or found_by.severity), []).append(spot)
    findings = [_finding(*key, same) for key, same in grouped.items()]
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def _finding(found_by: Check, severity: Severity, spots: Sequence[Spot]) -> Finding:
    edits = [edit for spot in spots for edit in spot.edits]
    shown = next((spot for spot in spots if spot.example), spots[0])
    agents = {agent for spot in (spots if found_by.summarise else [shown]) for agent in spot.agents}
    return Finding(
        id=found_by.id,
        severity=severity,
        lines=sorted({line for spot in spots for line in spot.lines if line}),
        message=(found_by.summarise or _first_messages)(spots),
        remedy=found_by.remedy,
        example=shown.example,
        agents=sorted(
            agents, key=lambda agent: (agent not in shown.agents, importance(agent), agent)
        ),
        fix=found_by.fix if edits else None,
        edits=edits,
    )


def _first_messages(spots: Sequence[Spot]) -> str:
    messages = list(dict.fromkeys(spot.message for spot in spots))
    more = len(messages) - _MOST_MESSAGES
    return " ".join(messages[:_MOST_MESSAGES]) + (f" And {more:,} more like it." * (more > 0))
