"""Rules that might stop one kind of waste."""

import re
from collections.abc import Sequence
from itertools import compress, count, repeat
from operator import contains
from typing import NamedTuple

from maycrawl.protocol.patterns import matches, to_glob

TITLES = {
    "sort": "Sort orders",
    "view": "Other views of a page",
    "page-size": "Page sizes",
    "session": "Session IDs",
    "search": "Internal search",
    "filter": "Filters",
    "parameter": "A parameter that multiplies URLs",
    "action": "Links that only do something",
    "page-view": "Views and actions of pages",
    "page-twin": "A URL that repeats for each page",
    "calendar": "An endless calendar",
    "endless": "Endless folders",
}

# A log holds whatever anyone asked for. Nothing else gets into a rule.
is_safe_text = re.compile(r"[\w/.%=;:,+@~\[\]-]{1,120}", re.ASCII).fullmatch


class Candidate(NamedTuple):
    kind: str
    patterns: tuple[str, ...]
    spares: tuple[str, ...] = ()
    """Paths to keep open if they exist, such as a folder's own page."""
    instead_of: tuple[tuple[str, ...], ...] = ()
    """The patterns of wider ones. It is only of use if those were all left out."""
    only_for_resources: bool = False
    """The wider one must have been left out for blocking files that pages load."""

    @property
    def allows_exceptions(self) -> bool:
        """Where one filter's page earns clicks, the next one's may too. A session ID is secret."""
        is_by_query = all("?" in pattern or "&" in pattern for pattern in self.patterns)
        is_view = self.kind in ("sort", "view", "page-size", "search")
        return self.kind == "calendar" or (is_view and is_by_query)

    @property
    def may_be_pages(self) -> bool:
        """Some sites want such URLs in search, so a crawl's word for it counts."""
        return self.kind in ("filter", "parameter", "action", "page-twin")


class PathFinder:
    """Many patterns end in the same word, and a long list is searched for each word once."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.paths = paths
        self._holding: dict[str, list[int]] = {}

    def positions(self, patterns: Sequence[str]) -> list[int]:
        """Of the paths that any pattern matches."""
        found: set[int] = set()
        for pattern in patterns:
            glob, word = to_glob(pattern), re.split("[/?&*$]", pattern.rstrip("/?&*$"))[-1]
            if word not in self._holding:
                are_holding = map(contains, self.paths, repeat(word))
                self._holding[word] = list(compress(count(), are_holding))
            found.update(n for n in self._holding[word] if matches(glob, self.paths[n]))
        return sorted(found)

    def matching(self, *patterns: str) -> list[str]:
        return [self.paths[n] for n in self.positions(patterns)]


def below(folder: str, stem: str) -> tuple[str, ...]:
    """With the mark before the name, `sort=` spares `resort=`."""
    return f"{folder}*?{stem}", f"{folder}*&{stem}"


def on_page(page: str, stem: str) -> tuple[str, ...]:
    return f"{page}?{stem}", f"{page}?*&{stem}"
