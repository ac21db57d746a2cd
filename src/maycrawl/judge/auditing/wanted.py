"""Which of the site's URLs are wanted in search, and which line blocks how many of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from maycrawl.protocol.policy import Policy
from maycrawl.site.impact import Impact
from maycrawl.site.matters import kinds_in
from maycrawl.site.typical import is_private
from maycrawl.site.url_templates import is_a_view
from maycrawl.site.urls import IN_A_SITEMAP, Mark, Origin, UrlBatch, UrlTable
from maycrawl.site.weights import Scale

_IN_A_SITEMAP = IN_A_SITEMAP.value
_WANTED = (IN_A_SITEMAP | Mark.WANTED | Mark.EARNS).value
_REPORTED = Mark.IN_INDEXING_REPORT.value
_NEVER_A_PAGE_OF_ITS_OWN = ("sort", "default-sort", "page-size", "session", "search", "action")

STRAY_SHARE = 0.01
"""Even a page that is meant to be blocked gets a few clicks."""

Line = int | None
"""None for a server error."""


def looks_unwanted(path: str) -> bool:
    """By its spelling alone: a cart or a log-in, or a view, order or action of another page."""
    is_a_variant = "?" in path and not kinds_in(path).isdisjoint(_NEVER_A_PAGE_OF_ITS_OWN)
    return is_a_variant or is_private(path) or is_a_view(path)


def wanted_in(batch: UrlBatch, urls: UrlTable, is_blocked: Iterable[int]) -> list[int]:
    """The positions of the pages that earn something, or are in a sitemap, a list or a crawl.

    A crawl or a bare list also holds carts and the like, and a block of those is taken at its word.
    """
    wanted = {n for n, marks in enumerate(batch.marks) if marks & _WANTED}
    if urls.roles:
        wanted = {n for n in wanted if batch.paths[n] not in urls.roles}
    worth = [batch.numbers[m] for m in urls.scale.at_stake if m in batch.numbers]
    for n in wanted.intersection(is_blocked):
        path, marks = batch.paths[n], batch.marks[n]
        is_only_listed = not (marks & _IN_A_SITEMAP or any(column[n] for column in worth))
        if is_only_listed and (marks & _REPORTED or looks_unwanted(path)):
            wanted.remove(n)
    return sorted(wanted)


class Blocked(NamedTuple):
    """What one line blocks on one host."""

    wanted: Impact
    others: Impact


class BlockedByLine:
    def __init__(self, urls: UrlTable, most_listed: int) -> None:
        self.urls = urls
        self.at_stake = urls.scale._replace(measures=urls.scale.at_stake)
        self.wanted: defaultdict[Origin, Impact] = defaultdict(self.nothing)
        self.blocked: dict[tuple[Policy, Origin, Line], Blocked] = {}
        self._most_listed = most_listed

    def nothing(self) -> Impact:
        return _impact(self.at_stake, 0)

    def add(
        self, origin: Origin, batch: UrlBatch, blocked: Mapping[tuple[Policy, Line], Sequence[int]]
    ) -> None:
        wanted = wanted_in(batch, self.urls, (n for some in blocked.values() for n in some))
        self.wanted[origin].add(batch, wanted)
        is_wanted = set(wanted)
        for (policy, line), positions in blocked.items():
            if (key := (policy, origin, line)) not in self.blocked:
                scales = self.at_stake, self.urls.scale
                self.blocked[key] = Blocked(*(_impact(one, self._most_listed) for one in scales))
            self.blocked[key].wanted.add(batch, [n for n in positions if n in is_wanted])
            self.blocked[key].others.add(batch, [n for n in positions if n not in is_wanted])


def _impact(scale: Scale, most_listed: int) -> Impact:
    return Impact(scale, lambda claim: True, most_listed)
