"""Adds every source to one Site: each URL once, and held to one rule about hosts.

Where the site is known, other hosts' URLs are left out and counted. Where it is not, each host
keeps its own totals. A bare path belongs to the site, or else to the only host in the sources.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from maycrawl.abandonment import stop_if_abandoned
from maycrawl.advice import Advice
from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import InputError, MaycrawlError
from maycrawl.gather.host import Host
from maycrawl.gather.net.origins import MOST_ORIGINS
from maycrawl.gather.readers.files import label_of, open_binary
from maycrawl.gather.readers.url_rows import ChosenColumn, Login, Progress, Read
from maycrawl.gather.sources import UrlSources
from maycrawl.gather.weighing import Weighing
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.protocol.urls import request_path, with_scheme, without_password
from maycrawl.site.robots_file import RobotsFile, inherited
from maycrawl.site.served import Reach
from maycrawl.site.site import Site
from maycrawl.site.url_store import UrlStore
from maycrawl.site.urls import BATCH_SIZE, GIVEN, MUST_BE_OPEN, Mark, Origin, UrlBatch, UrlTable
from maycrawl.site.weights import Measure, Scale, Weights
from maycrawl.wording import count, listing, shorten

if TYPE_CHECKING:
    from maycrawl.gather.source_readers import UrlReaders
    from maycrawl.gather.traffic.tally import LogQuestion
    from maycrawl.site.graph import SiteGraph

_READING_SHARE = 0.5
"""Of the progress shown. Judging the URLs is the rest."""


class SiteCollector:
    """Read, then finish once. Trouble with one source is a problem, and the rest are read."""

    def __init__(
        self,
        sources: UrlSources,
        host: Host,
        catalogue: Catalogue,
        own: Sequence[str] = (),
        drafted: Collection[str] = (),
    ) -> None:
        """`own` is the site's origins. The URLs of those that are `drafted` are kept too."""
        self.sources = sources
        self.host = host
        self.catalogue = catalogue
        self.own = own
        self._kept_origins = [*own, *drafted]
        self._store = UrlStore()
        self.problems = list(sources.left_aside)
        self._kinds = Mark(0)
        self._rows = 0
        self._listed_measures: set[Measure] = set()
        self._chosen_name = ""
        self._users_own: dict[Origin, None] = {}
        """The origins that the user typed or listed, as against those that a sitemap did."""
        self._graphs: list[SiteGraph] = []
        self._roles: dict[str, str] = {}
        self._typed: set[tuple[Origin, str]] = set()
        self._by_source: dict[str, Counter[Origin]] = {}
        self._weighing = Weighing() if len(sources.lists) > 1 else None
        self._worth: Counter[tuple[Origin, Measure]] = Counter()

    @cached_property
    def _readers(self) -> "UrlReaders":
        from maycrawl.gather.source_readers import UrlReaders  # typed URLs need none of that

        return UrlReaders(self.sources, self.host, self.catalogue)

    def add_typed(self, texts: Sequence[str]) -> None:
        for text in texts:
            request_path(text)
            if text.startswith("//") and with_scheme(text[2:]):
                shown = shorten(without_password(f"https:{text}"))
                message = f'"{shown[6:]}" was read as a path. If you mean {shown}, write that.'
                self.problems.append(Problem("warning", "input-guessed", message))
        urls = list(map(self.host.fetcher.credentials.keep_login, texts))
        for start in range(0, len(urls), BATCH_SIZE):
            batch = UrlBatch.of(urls[start : start + BATCH_SIZE], Mark.TYPED)
            self._typed.update(zip(batch.origins, batch.paths, strict=True))
            self._add(batch)

    def read_named(self, question: "LogQuestion | None" = None) -> None:
        """With a `question`, the logs also give a tally for each crawler."""
        sources = self.sources
        for graph in sources.graphs:
            for batch in self._rows_of(graph):
                self._add(batch)
        readings = [(label_of(path), self._saved_crawl(path)) for path in sources.crawls]
        if sources.lists or sources.logs or sources.sitemaps:
            readings += self._readers.named(
                self.own, question, lambda done: self._show(done * _READING_SHARE)
            )
        for done, (label, reading) in enumerate(readings):
            if not self._read(label, reading, done, len(readings) + sources.declared_sitemaps):
                self._nothing_in(f"{label} holds")
        self.problems += self._weighing.notes() if self._weighing else ()

    def _saved_crawl(self, path: str) -> Iterator[Read]:
        from maycrawl.gather.readers.saved_crawl import read_crawl

        with open_binary(path) as file:
            graph = read_crawl(label := label_of(path), file, self.catalogue)
        graph.problems = [
            one
            if one.level == "gap"
            else one._replace(message=f"The crawl in {label}: {one.message}")
            for one in graph.problems
        ]
        yield from self._rows_of(graph)

    def _rows_of(self, graph: "SiteGraph") -> Iterator[UrlBatch]:
        from maycrawl.site.crawled_urls import CrawledUrls

        sharing = list(inherited(dict.fromkeys(self.own), graph.files_from).keys() - set(self.own))
        self.own = [*self.own, *sorted(sharing)]
        self._kept_origins += sharing
        crawled = CrawledUrls(graph, self._kept_origins)
        self._graphs.append(graph)
        self._roles |= crawled.roles()
        return crawled.batches()

    def read_declared(self, files: Sequence[RobotsFile]) -> None:
        if self.sources.declared_sitemaps:
            reading = self._readers.declared(files, next(iter(self.own), None))
            is_fruitful = self._read("the declared sitemaps", reading, 0, 1)
            if files and not is_fruitful and Mark.SITEMAP not in self._kinds:
                self._nothing_in("the declared sitemaps hold")

    @property
    def origins(self) -> dict[str, Reach]:
        """Those seen so far, each with how far a fetch of its robots.txt may go."""
        return {
            origin: Reach.ANY if origin in self._users_own else self._readers.walk.reach_of[origin]
            for origin in self._store.counts
            if origin
        }

    def finish(self, judged_by: str | None, *, keeps_other_hosts: bool = False) -> Outcome[Site]:
        """`judged_by` names the one file for all, if there is one."""
        own, seen = self.own, [origin for origin in self._store.counts if origin]
        candidates = [origin for origin in seen if origin in own] if own else seen
        self._store.merge(candidates[0] if len(candidates) == 1 else next(iter(own), None))
        counts = self._store.counts
        if own and not keeps_other_hosts:
            counts = self._leave_out_others(judged_by)
        elif judged_by and len(set(seen) - set(self._kept_origins)) > 1:
            message = (
                f"The URLs are on {_hosts(counts)}, and each has its own robots.txt. All were "
                f"judged by {judged_by}, with totals for each host. {Advice.NAME_SITE}"
            )
            self.problems.append(Problem("warning", "other-hosts", message))
        if len(counts) > MOST_ORIGINS and not self.sources.most_sites:
            raise InputError(
                f"The URLs span more than the limit of {MOST_ORIGINS:,} origins. {Advice.NAME_SITE}"
            )
        only = self._kept_origins if counts != self._store.counts else None
        urls = UrlTable(
            lambda: self._batches(only), counts, self._scale(), self._kinds, self._roles
        )
        site = Site(
            own,
            urls=urls.only(MUST_BE_OPEN) if self.sources.only_wanted else urls,
            graphs=self._graphs,
            traffic=self._readers.tally.crawlers if self.sources.logs else {},
            flood=self._readers.tally.flood if self.sources.logs else None,
        )
        return Outcome(site, self.problems)

    def _read(self, label: str, reading: Iterator[Read], done: int, total: int) -> bool:
        """False if the source gave neither a URL nor an error."""
        is_fruitful = False
        try:
            for item in reading:
                stop_if_abandoned()
                if isinstance(item, UrlBatch):
                    self._add(self._weighing.once(item, label, done) if self._weighing else item)
                    self._by_source.setdefault(label, Counter()).update(item.origin_counts)
                    is_fruitful |= not self.sources.only_wanted or bool(
                        item.having(MUST_BE_OPEN).size
                    )
                elif isinstance(item, Problem):
                    self.problems.append(item)
                    is_fruitful |= item.level == "error"
                elif isinstance(item, Progress):
                    self._show((done + item.fraction) / total * _READING_SHARE)
                elif isinstance(item, Login):
                    self.host.fetcher.credentials.keep_login(item.url)
                else:
                    self._name_chosen(item)
        except MaycrawlError as error:
            self.problems.append(Problem.of(error))
            return True
        return is_fruitful

    def _add(self, batch: UrlBatch) -> None:
        kind = Mark(batch.marks[0]) & (GIVEN | Mark.LOOK)
        self._kinds |= kind
        if kind and kind is not Mark.SITEMAP:
            self._users_own.update(dict.fromkeys(batch.origin_counts))
        if kind in (Mark.LIST, Mark.CRAWL):
            self._listed_measures.update(batch.numbers)
            for origin, part in batch.by_origin().items() if batch.numbers else ():
                self._worth.update({(origin, m): round(sum(n)) for m, n in part.numbers.items()})
        self._store.add(batch)
        self._rows += batch.size if kind else 0
        if (most := self.sources.most_urls) and self._rows > most:
            raise InputError(f"Reading stopped at the limit of {most:,} URLs.")
        if (most := self.sources.most_sites) and len(self._store.counts) > most:
            raise InputError(f"The list holds more than the limit of {most:,} sites. Split it.")

    def _name_chosen(self, column: ChosenColumn) -> None:
        if self._chosen_name not in ("", column.name):
            raise InputError(
                f'--weight picks "{self._chosen_name}" in one table and "{column.name}" in '
                "another, and those cannot be added. Give the columns the same name."
            )
        self._chosen_name = column.name

    def _nothing_in(self, source_holds: str) -> None:
        message = f"There is nothing to check: {source_holds} no URLs."
        self.problems.append(Problem("error", "nothing-to-check", message))

    def _scale(self) -> Scale:
        worth: list[Measure] = ["chosen", "clicks", "visits"]
        if self.sources.weight:
            worth.append("inlinks")
        at_stake = [measure for measure in worth if measure in self._listed_measures]
        logged: list[Measure] = ["hits", "visits"] if Mark.LOG in self._kinds else []
        measures = dict.fromkeys([*at_stake, *logged, *sorted(self._listed_measures)])
        return Scale(tuple(measures), tuple(at_stake), self._chosen_name)

    def _leave_out_others(self, judged_by: str | None) -> Counter[Origin]:
        """The counts of what stays. A URL that was typed is a question, and is answered."""
        counts, own = self._store.counts, self._kept_origins
        typed = Counter[Origin](o for o, _ in self._typed if o and o not in own)
        kept = Counter({origin: n for origin, n in counts.items() if origin in own}) + typed
        if typed:
            message = (
                f"{judged_by} does not cover {_hosts(typed)}: each scheme, host and port has its "
                "own robots.txt. The URLs that you typed were judged as if it did."
            )
            self.problems.append(Problem("warning", "other-hosts", message))
        if others := counts - kept:
            self.problems.append(self._left_out(others, own[0]))
        for label, listed in self._by_source.items():
            if listed.keys().isdisjoint([None, *own]):
                message = (
                    f"No URL of {label} is on {own[0]}, so none of them was checked. If the file "
                    f"is meant for {listed.most_common(1)[0][0]}, say so. {Advice.NAME_SITE}"
                )
                self.problems.append(Problem("error", "nothing-to-check", message))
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
        hosts = tuple(origin or "" for origin, _ in others.most_common(5))
        what = f"{count(others.total(), 'URL')} on other hosts"
        return Problem(
            "warning", "other-hosts", message, Gap("other-hosts", what, others.total(), hosts)
        )

    def _batches(self, only: Sequence[str] | None) -> Iterator[UrlBatch]:
        done, total, typed = 0, self._store.counts.total(), Mark.TYPED.value
        for batch in self._store.batches():
            stop_if_abandoned()
            done += batch.size
            if only and not (batch.has_one_origin and batch.origins[0] in only):
                rows = enumerate(zip(batch.origins, batch.marks, strict=True))
                batch = batch.pick([n for n, (o, kinds) in rows if o in only or kinds & typed])
            if batch.size:
                yield batch
            self._show(_READING_SHARE + (1 - _READING_SHARE) * min(done / total, 1))

    def _show(self, fraction: float) -> None:
        if self.sources.on_progress and self.sources.has_any:
            self.sources.on_progress(fraction)


def _hosts(counts: Counter[Origin]) -> str:
    return listing([origin for origin, _ in counts.most_common() if origin])
