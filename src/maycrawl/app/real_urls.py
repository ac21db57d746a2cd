"""A run's real URLs: read from every source, each URL once, and held to one rule about hosts.

Where the site is known, other hosts' URLs are left out and counted. Where it is not, each host
keeps its own totals. A bare path belongs to the site, or else to the only host in the sources.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from maycrawl.abandonment import stop_if_abandoned
from maycrawl.app.url_sources import UrlSources, own_origins
from maycrawl.errors import InputError, MaycrawlError
from maycrawl.net.addresses import Reach
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.origins import MOST_ORIGINS
from maycrawl.net.robots_file import RobotsFile
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.urls import request_path
from maycrawl.readers.files import label_of
from maycrawl.readers.url_rows import ChosenColumn, Login, Progress, Read
from maycrawl.site.url_store import UrlStore
from maycrawl.site.urls import BATCH_SIZE, Origin, RealUrls, Source, UrlBatch
from maycrawl.site.weights import Measure, Scale, Weights
from maycrawl.wording import count, listing

if TYPE_CHECKING:
    from maycrawl.app.url_reading import UrlReaders
    from maycrawl.site.graph import SiteGraph

_READING_SHARE = 0.5
"""Of the progress shown. Judging the URLs is the rest."""


def real_urls(
    sources: UrlSources, fetcher: Fetcher, files: Sequence[RobotsFile], site: str | None = None
) -> Outcome[RealUrls]:
    """The URLs that these files govern. `site` counts unless the sources name one."""
    own = own_origins(files, sources.site or site, fetcher)
    collector = UrlCollector(sources, fetcher)
    collector.read_named(own)
    collector.read_declared(files, next(iter(own), None))
    return collector.finish(own, files[-1].label if files else None)


class UrlCollector:
    """Read, then finish once. Trouble with one source is a problem, and the rest are read."""

    def __init__(self, sources: UrlSources, fetcher: Fetcher) -> None:
        self.sources = sources
        self.fetcher = fetcher
        self._store = UrlStore()
        self._problems: list[Problem] = []
        self._kinds = Source(0)
        self._listed_measures: set[Measure] = set()
        self._chosen_name = ""
        self._users_own: dict[Origin, None] = {}
        """The origins that the user typed or listed, as against those that a sitemap did."""
        self.crawls: list[SiteGraph] = []
        self._roles: dict[str, str] = {}
        self._typed: set[tuple[Origin, str]] = set()
        self._by_source: dict[str, Counter[Origin]] = {}
        self._worth: Counter[tuple[Origin, Measure]] = Counter()

    @cached_property
    def _readers(self) -> "UrlReaders":
        from maycrawl.app.url_reading import UrlReaders  # typed URLs need none of its libraries

        return UrlReaders(self.sources, self.fetcher)

    def add_typed(self, texts: Sequence[str]) -> None:
        for text in texts:
            request_path(text)
        urls = list(map(self.fetcher.credentials.keep_login, texts))
        for start in range(0, len(urls), BATCH_SIZE):
            batch = UrlBatch.of(urls[start : start + BATCH_SIZE], Source.TYPED)
            self._typed.update(zip(batch.origins, batch.paths, strict=True))
            self._add(batch)

    def read_named(self, own: Sequence[str] = ()) -> None:
        """A log's requests for other hosts than those of `own` are left out."""
        for path in self.sources.crawls:
            if not self._read(label_of(path), self._crawl(path), 0, 1):
                self._nothing_in(f"{label_of(path)} holds")
        is_named = self.sources.lists or self.sources.logs or self.sources.sitemaps
        readings = (
            self._readers.named(own, lambda done: self._show(done * _READING_SHARE))
            if is_named
            else []
        )
        for done, (label, reading) in enumerate(readings):
            if not self._read(label, reading, done, len(readings) + self.sources.declared_sitemaps):
                self._nothing_in(f"{label} holds")

    def _crawl(self, path: str) -> Iterator[Read]:
        from maycrawl.readers.saved_crawl import read_crawl
        from maycrawl.site.crawled_urls import CrawledUrls

        saved = read_crawl(path)
        crawled = CrawledUrls(saved.graph)
        self.crawls.append(saved.graph)
        self._roles |= crawled.roles()
        yield from crawled.batches(self.sources.only_wanted)
        if not saved.graph.is_complete:
            message = (
                f"The crawl in {saved.label} stopped early, so the site has more URLs than these."
            )
            yield Problem("warning", "limit-reached", message)
        if shells := sum(page.form == "shell" for page in saved.graph.pages):
            message = (
                f"In {saved.label}, what the scripts of {count(shells, 'page')} load is missing, "
                "and those pages are empty without it. Crawl again with --render."
            )
            yield Problem("warning", "resource-missing", message)

    def read_declared(self, files: Sequence[RobotsFile], site: str | None) -> None:
        if self.sources.declared_sitemaps:
            is_fruitful = self._read(
                "the declared sitemaps", self._readers.declared(files, site), 0, 1
            )
            if files and not is_fruitful and Source.SITEMAP not in self._kinds:
                self._nothing_in("the declared sitemaps hold")

    @property
    def origins(self) -> dict[str, Reach]:
        """Those seen so far, each with how far a fetch of its robots.txt may go."""
        return {
            origin: Reach.ANY if origin in self._users_own else self._readers.walk.reach_of[origin]
            for origin in self._store.counts
            if origin
        }

    def finish(
        self, own: Sequence[str], judged_by: str | None, most_origins: int = MOST_ORIGINS
    ) -> Outcome[RealUrls]:
        """`own` is the site's origins. `judged_by` names the one file for all, if there is one."""
        seen = [origin for origin in self._store.counts if origin]
        candidates = [origin for origin in seen if origin in own] if own else seen
        self._store.merge(candidates[0] if len(candidates) == 1 else next(iter(own), None))
        counts, name_it = self._store.counts, f"Name your site {self.sources.how_to_name_site}."
        if own:
            counts = self._leave_out_others(own, judged_by)
        elif judged_by and len(seen) > 1:
            message = (
                f"The URLs are on {_hosts(counts)}, and each has its own robots.txt. All were "
                f"judged by {judged_by}, with totals for each host. {name_it}"
            )
            self._problems.append(Problem("warning", "other-hosts", message))
        if len(counts) > most_origins:
            raise InputError(
                f"The URLs span more than the limit of {most_origins:,} origins. {name_it}"
            )
        only = own if own and counts != self._store.counts else None
        urls = RealUrls(
            lambda: self._batches(only),
            counts,
            self._scale(),
            self._kinds,
            self._roles,
            self.crawls,
        )
        return Outcome(urls, self._problems)

    def _read(self, label: str, reading: Iterator[Read], done: int, total: int) -> bool:
        """False if the source gave neither a URL nor an error."""
        is_fruitful = False
        try:
            for item in reading:
                stop_if_abandoned()
                if isinstance(item, UrlBatch):
                    self._add(item)
                    self._by_source.setdefault(label, Counter()).update(item.origins)
                    is_fruitful = True
                elif isinstance(item, Problem):
                    self._problems.append(item)
                    is_fruitful |= item.level == "error"
                elif isinstance(item, Progress):
                    self._show((done + item.fraction) / total * _READING_SHARE)
                elif isinstance(item, Login):
                    self.fetcher.credentials.keep_login(item.url)
                else:
                    self._name_chosen(item)
        except MaycrawlError as error:
            self._problems.append(Problem.of(error))
            return True
        return is_fruitful

    def _add(self, batch: UrlBatch) -> None:
        kind = Source(batch.sources[0])
        self._kinds |= kind
        if kind is not Source.SITEMAP:
            self._users_own.update(dict.fromkeys(batch.origins))
        if kind in (Source.LIST, Source.LINK):
            self._listed_measures.update(batch.numbers)
            for origin, part in batch.by_origin().items() if batch.numbers else ():
                self._worth.update({(origin, m): round(sum(n)) for m, n in part.numbers.items()})
        self._store.add(batch)
        if (most := self.sources.most_urls) and self._store.counts.total() > most:
            raise InputError(f"Reading stopped at the limit of {most:,} URLs.")

    def _name_chosen(self, column: ChosenColumn) -> None:
        if self._chosen_name not in ("", column.name):
            raise InputError(
                f'--weight picks "{self._chosen_name}" in one table and "{column.name}" in '
                "another, and those cannot be added. Give the columns the same name."
            )
        self._chosen_name = column.name

    def _nothing_in(self, source_holds: str) -> None:
        message = f"There is nothing to check: {source_holds} no URLs."
        self._problems.append(Problem("error", "nothing-to-check", message))

    def _scale(self) -> Scale:
        worth: list[Measure] = ["chosen", "clicks", "visits"]
        if self.sources.weight:
            worth.append("inlinks")
        at_stake = [measure for measure in worth if measure in self._listed_measures]
        logged: list[Measure] = ["hits", "visits"] if Source.LOG in self._kinds else []
        measures = dict.fromkeys([*at_stake, *logged, *sorted(self._listed_measures)])
        return Scale(tuple(measures), tuple(at_stake), self._chosen_name)

    def _leave_out_others(self, own: Sequence[str], judged_by: str | None) -> Counter[Origin]:
        """The counts of what stays. A URL that was typed is a question, and is answered."""
        counts = self._store.counts
        typed = Counter[Origin](o for o, _ in self._typed if o and o not in own)
        kept = Counter({origin: n for origin, n in counts.items() if origin in own}) + typed
        if typed:
            message = (
                f"{judged_by} does not cover {_hosts(typed)}: each scheme, host and port has its "
                "own robots.txt. The URLs that you typed were judged as if it did."
            )
            self._problems.append(Problem("warning", "other-hosts", message))
        if others := counts - kept:
            self._problems.append(self._left_out(others, own[0]))
        for label, listed in self._by_source.items():
            if listed.keys().isdisjoint([None, *own]):
                message = (
                    f"No URL of {label} is on {own[0]}, so none of them was checked. If the file "
                    f"is meant for {listed.most_common(1)[0][0]}, name that site "
                    f"{self.sources.how_to_name_site}."
                )
                self._problems.append(Problem("error", "nothing-to-check", message))
        return kept

    def _left_out(self, others: Counter[Origin], site: str) -> Problem:
        scale = self._scale()
        at_stake = scale._replace(measures=scale.at_stake)
        worth = {m: sum(self._worth[origin, m] for origin in others) for m in scale.at_stake}
        brackets = f" ({at_stake.words(Weights(**worth))})" if worth else ""
        message = (
            f"Left out {count(others.total(), 'URL')} on {_hosts(others)}{brackets}: the file is "
            f"that of {site}, and each scheme, host and port has its own robots.txt."
        )
        return Problem("warning", "other-hosts", message)

    def _batches(self, only: Sequence[str] | None) -> Iterator[UrlBatch]:
        done, total, typed = 0, self._store.counts.total(), Source.TYPED.value
        for batch in self._store.batches():
            stop_if_abandoned()
            done += len(batch.urls)
            if only:
                rows = enumerate(zip(batch.origins, batch.sources, strict=True))
                batch = batch.pick([n for n, (o, kinds) in rows if o in only or kinds & typed])
            if batch.urls:
                yield batch
            self._show(_READING_SHARE + (1 - _READING_SHARE) * min(done / total, 1))

    def _show(self, fraction: float) -> None:
        if self.sources.on_progress:
            self.sources.on_progress(fraction)


def _hosts(counts: Counter[Origin]) -> str:
    return listing([origin for origin, _ in counts.most_common() if origin])
