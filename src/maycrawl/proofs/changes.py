"""What a diff finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.proofs.instructions import InstructionChange
from maycrawl.proofs.records import RecordChange
from maycrawl.protocol.patterns import NO_RULE, Rule
from maycrawl.robots import Robots
from maycrawl.site.impact import Impact
from maycrawl.site.urls import Origin, UrlTable
from maycrawl.site.weights import Weights

Direction = Literal["blocked", "opened"]


class HostImpact(NamedTuple):
    """The real URLs of one host that a change affects."""

    site: Origin
    urls: int
    weight: float | None
    weights: Weights
    examples: list[str]


@dataclass(frozen=True)
class Change:
    """The URLs that one changed rule newly blocks or opens for some crawlers."""

    agents: list[str]
    direction: Direction
    example: str
    old_line: int | None
    new_line: int | None
    old_rule: str | None
    new_rule: str | None
    cause: str
    sweeping: bool
    """True when it affects every URL that no narrower rule decides."""
    urls: int | None = None
    """With real URLs, this and the next three are those of the host that is affected most."""
    weight: float | None = None
    weights: Weights = field(default_factory=Weights)
    examples: list[str] = field(default_factory=list)
    hosts: list[HostImpact] = field(default_factory=list)
    more_examples: list[str] = field(default_factory=list)
    """Other paths that it reaches, which its author may not have meant."""
    at_fault: Rule = field(default=NO_RULE, repr=False)
    """The rule that came or went. Of two, the narrower."""
    is_added: bool = field(default=False, repr=False)
    has_own_cause: bool = field(default=False, repr=False)
    """The cause says more than that the rule came or went."""


class Total(NamedTuple):
    """One crawler's real URLs on one host."""

    all: Impact
    blocked: Impact
    opened: Impact


@dataclass(frozen=True)
class Changes:
    changes: list[Change]
    """Worst first."""
    other_changes: list[RecordChange]
    """The lines that decide no verdict: Sitemap, Crawl-delay and the like."""
    real_urls: UrlTable | None = None
    narrowed_to: list[str] | None = None
    """The crawlers that were compared, unless all were."""
    instruction_changes: list[InstructionChange] = field(default_factory=list)
    """What those lines now tell crawlers otherwise, worst first."""
    files: tuple[Robots, ...] = field(default=(), repr=False, compare=False)
    totals: dict[str, dict[Origin, Total]] = field(default_factory=dict, repr=False, compare=False)
    """For the most important of each set of crawlers that fare alike."""

    @property
    def catalogue(self) -> Catalogue:
        return self.files[0].catalogue

    @property
    def equivalent(self) -> bool:
        """This speaks of access alone."""
        return not self.changes

    @property
    def changes_nothing(self) -> bool:
        """Nothing that a crawler acts on."""
        return not (self.changes or self.instruction_changes)

    def agents(self, direction: Direction | None = None) -> set[str]:
        changes = [change for change in self.changes if direction in (None, change.direction)]
        return {agent for change in changes for agent in change.agents}
