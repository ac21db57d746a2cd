"""What one crawler got and did, by the logs."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from maycrawl.site.served import CHALLENGED, kind_of


def is_failure(status: int | None) -> bool:
    """The answer is neither the file nor word of where it is, or that there is none."""
    return status is not None and (
        status == CHALLENGED or kind_of(status) not in ("file", "absent")
    )


class Block(NamedTuple):
    line: int | None
    rule: str
    version: int | None
    """None for today's file."""


class Verified(NamedTuple):
    """Hits. Those that are in neither number could not be checked."""

    verified: int
    unverified: int
    strangers: list[tuple[str, int]]
    """The unverified addresses with the most hits."""
    blocked_unverified: int
    unserved_unverified: int
    served_verified: int
    """Verified requests for robots.txt that did not fail."""


class Flood(NamedTuple):
    """Requests for ever new pages, under browsers' names and with no referrer."""

    hits: int
    of_all: int
    addresses: int
    templates: list[tuple[str, int]]
    parameters: list[str]
    """Those that most of them carry."""


@dataclass
class CrawlerTally:
    hits: int = 0
    statuses: Counter[int | None] = field(default_factory=Counter)
    robots_txt: Counter[int | None] = field(default_factory=Counter)
    """By status."""
    blocked: Counter[Block] = field(default_factory=Counter)
    examples: dict[Block, str] = field(default_factory=dict)
    turned_away: int = 0
    """Forbidden too, but the server refused them."""
    by_history: int = 0
    verified: Verified | None = None
    """None unless its addresses were checked."""

    def merge(self, other: "CrawlerTally") -> None:
        self.hits += other.hits
        self.statuses.update(other.statuses)
        self.robots_txt.update(other.robots_txt)
        self.blocked.update(other.blocked)
        self.examples = other.examples | self.examples
        self.turned_away += other.turned_away
        self.by_history += other.by_history
