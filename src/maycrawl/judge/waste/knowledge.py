"""The site's table of URLs, indexed for `suggest`: what crawlers fetched, and what matters."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from operator import countOf

from maycrawl.judge.waste.candidate import PathFinder
from maycrawl.site.matters import (
    LANDING,
    LATER_PAGE,
    SHORT_LINK,
    is_landing,
    kinds_in,
    why_it_matters,
)
from maycrawl.site.typical import Platform, role_by_ending
from maycrawl.site.url_parts import without_parameters
from maycrawl.site.urls import EXISTS, Mark, UrlBatch, UrlTable
from maycrawl.site.vocabulary import parameter_kind

Hits = tuple[tuple[str, int], ...]
"""Those of each crawler on one URL."""

_SETTINGS_OF_A_LIST = {"paging", "page-size", "default-sort"}


class Knowledge:
    def __init__(
        self, urls: UrlTable, counts: Callable[[str], bool], platform: Platform | None = None
    ) -> None:
        """`counts` picks the crawlers whose hits are to be saved."""
        self.platform = platform
        self.fetched: list[str] = []
        self.claims: list[Hits] = []
        """For each that was fetched."""
        self.hits: Counter[str] = Counter()
        self.wanted: dict[str, str] = {}
        """By path, why it matters, in words that follow it."""
        self.indexable: set[str] = set()
        """Pages that a crawl found open to search, which a sorted copy may well be too."""
        self.plain_pages: set[str] = set()
        """Those that are known to exist without a query."""
        self.moved: set[str] = set()
        self.led_away: set[str] = set()
        """Those that only ever redirect for the time being, as an action does to the log-in."""
        self.images = 0
        self.named_and_logged = 0
        """How many URLs of the other evidence the logs hold too, besides the home page."""
        self.reach: Counter[str] = Counter()
        """How many URLs each kind of evidence showed to matter."""
        self._counted = cache(lambda hits: tuple(pair for pair in hits if counts(pair[0])))
        for batch in urls.batches():
            self._add_what_matters(batch)
            self._add_logged(batch.having(Mark.LOG))
            self._count_evidence(batch)
        for hits, urls_with_them in Counter(self.claims).items():
            self.hits.update({agent: number * urls_with_them for agent, number in hits})
        self.in_fetched = PathFinder(self.fetched)
        if LATER_PAGE not in self.wanted.values():  # then this is how the site pages its lists
            for path in self.fetched:
                if (
                    "?" in path
                    and "paging" in (kinds := kinds_in(path))
                    and kinds <= _SETTINGS_OF_A_LIST
                ):
                    self.wanted.setdefault(path, LATER_PAGE)

    def _add_what_matters(self, batch: UrlBatch) -> None:
        for path, marks in zip(batch.paths, batch.marks, strict=True):
            if why := why_it_matters(path, marks):
                is_short_link = (
                    why == LATER_PAGE and self.platform and self.platform.is_short_link(path)
                )
                self._want(path, SHORT_LINK if is_short_link else why)
        self.indexable.update(batch.having(Mark.WANTED).paths)
        known = batch.having(Mark.WANTED | Mark.SERVED).paths
        self.plain_pages.update(path for path in known if "?" not in path)

    def _want(self, path: str, why: str) -> None:
        self.wanted.setdefault(path, why)
        if "?" not in path:
            self.plain_pages.add(path)

    def _add_logged(self, batch: UrlBatch) -> None:
        visits = batch.numbers.get("visits", ())
        for path, people, claims in zip(batch.paths, visits, batch.claims or (), strict=False):
            if hits := self._counted(tuple(claims.items())):
                self.fetched.append(path)
                self.claims.append(hits)
            if is_landing(path, people, claims):
                self._want(path, LANDING)
                self._want(without_parameters(path, _only_tracks), LANDING)
        redirected = batch.having(Mark.REDIRECTED)
        for path, marks in zip(redirected.paths, redirected.marks, strict=True):
            if not marks & Mark.SERVED.value:
                (self.moved if marks & Mark.MOVED.value else self.led_away).add(path)
        self.images += countOf(map(role_by_ending, batch.having(EXISTS).paths), "image")
        named = batch.having(Mark.EARNS | Mark.SITEMAP | Mark.WANTED | Mark.IN_CRAWLED_SITEMAP)
        self.named_and_logged += len(set(named.paths) - {"/"})

    def _count_evidence(self, batch: UrlBatch) -> None:
        earning = batch.having(Mark.EARNS)
        with_clicks = sum(map(bool, earning.numbers.get("clicks", ())))
        self.reach += Counter(
            clicks=with_clicks,
            list=earning.size - with_clicks,
            sitemap=batch.having(Mark.SITEMAP).size,
            crawl=batch.having(Mark.WANTED | Mark.IN_CRAWLED_SITEMAP).size,
            search=batch.having(Mark.REFERRED).having(EXISTS).size,
        )


def _only_tracks(name: str, value: str) -> bool:
    return parameter_kind(name, value) == "tracking"
