"""Hands each source of URLs to its reader."""

import io
from collections.abc import Iterator, Sequence
from typing import IO

from maycrawl.app.url_sources import Pasted, Upload, UrlSources
from maycrawl.net.addresses import Reach
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.robots_file import RobotsFile
from maycrawl.net.sitemaps import Sitemap, SitemapWalk, declared_sitemaps
from maycrawl.outcome import Problem
from maycrawl.protocol.urls import resolve_url
from maycrawl.readers.files import as_url, label_of, open_binary
from maycrawl.readers.logs.cores import Progress
from maycrawl.readers.logs.sources import LogOptions, log_options
from maycrawl.readers.logs.url_counts import LoggedUrls
from maycrawl.readers.sitemap_xml import is_xml
from maycrawl.readers.streams import FILE_LIMIT, open_stream
from maycrawl.readers.tables import Columns
from maycrawl.readers.url_lists import read_url_list
from maycrawl.readers.url_rows import ChosenColumn, Read, UrlRows
from maycrawl.readers.weights import measure_named
from maycrawl.site.urls import BATCH_SIZE, Source
from maycrawl.wording import listing

Reading = tuple[str, Iterator[Read]]
"""A source's name, and what it holds. Nothing is read until that is asked for."""


class UrlReaders:
    def __init__(self, sources: UrlSources, fetcher: Fetcher) -> None:
        self.sources = sources
        self.fetcher = fetcher
        has_upload = any(isinstance(source, Upload) for source in sources.lists)
        self.walk = SitemapWalk(fetcher, follow_local=not has_upload)

    def named(self, origins: Sequence[str], on_progress: Progress) -> list[Reading]:
        readings = [self._list(source) for source in self.sources.lists]
        if logs := self.sources.logs:
            label = listing([label_of(log) for log in logs])
            readings.append((label, self._logs(options_of(self.sources, origins), on_progress)))
        if sitemaps := [self._sitemap(source) for source in self.sources.sitemaps]:
            readings.append((label_of(sitemaps[0].source), self.walk.read_all(sitemaps)))
        return readings

    def declared(self, files: Sequence[RobotsFile], site: str | None) -> Iterator[Read]:
        if not any(file.robots.sitemaps for file in files):
            for file in files:
                yield Problem("error", "nothing-to-check", f"{file.label} declares no sitemap.")
        found = [item for file in files for item in declared_sitemaps(file, site)]
        yield from (item for item in found if isinstance(item, Problem))
        yield from self.walk.read_all(item for item in found if isinstance(item, Sitemap))

    def _logs(self, options: LogOptions, on_progress: Progress) -> Iterator[Read]:
        logged = LoggedUrls(self.sources.logs, options, on_progress)
        yield from logged.problems(if_blind="warning")
        yield from logged.batches(only_served=self.sources.only_wanted)

    def _sitemap(self, source: str) -> Sitemap:
        if url := as_url(source):
            return Sitemap(resolve_url(self.fetcher.credentials.keep_login(url)), False, Reach.ANY)
        return Sitemap(source, True, Reach.ANY)

    def _list(self, source: str | Upload | Pasted) -> Reading:
        if isinstance(source, Pasted):
            return "the list", _pasted(source)
        if isinstance(source, Upload):
            file = io.BytesIO(source.content)
            return source.name, self._list_file(source.name, file, source.unpacked_limit)
        return label_of(source), self._local_list(source)

    def _local_list(self, source: str) -> Iterator[Read]:
        with open_binary(source) as file:
            yield from self._list_file(source, file, FILE_LIMIT)

    def _list_file(self, name: str, file: IO[bytes], limit: int) -> Iterator[Read]:
        with open_stream(label_of(name), file, limit) as stream:
            if is_xml(stream):
                yield from self.walk.read(Sitemap(name, True, Reach.PRIVATE), stream)
                yield from self.walk.read_all()
            else:
                columns = Columns(self.sources.column, self.sources.weight, self.sources.is_weighed)
                yield from read_url_list(stream, columns, self.sources.encoding)


def options_of(sources: UrlSources, origins: Sequence[str]) -> LogOptions:
    return log_options(sources.log_format, sources.since, sources.until, sources.encoding, origins)


def _pasted(pasted: Pasted) -> Iterator[Read]:
    yield from (Problem("error", "bad-input", message) for message in pasted.errors)
    measure = measure_named(pasted.unit)
    if pasted.weights and measure == "chosen":
        yield ChosenColumn(pasted.unit or "weight")
    rows = UrlRows("URLs", Source.LIST)
    filled = [number for number, text in enumerate(pasted.rows, 1) if text.strip()]
    for start in range(0, len(filled), BATCH_SIZE):
        lines = filled[start : start + BATCH_SIZE]
        batch, kept = rows.batch(lines, [pasted.rows[line - 1].strip() for line in lines])
        if pasted.weights:
            batch.numbers[measure] = [pasted.weights[lines[position] - 1] for position in kept]
        if batch.urls:
            yield batch
    yield from rows.ending()
