"""Hands each source of URLs to its reader."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import InputError
from maycrawl.gather.host import Host
from maycrawl.gather.net.sitemaps import Sitemap, SitemapWalk, declared_sitemaps
from maycrawl.gather.readers.files import as_url, label_of, open_binary, read_bytes
from maycrawl.gather.readers.search_console import METADATA
from maycrawl.gather.readers.sitemap_xml import is_xml
from maycrawl.gather.readers.streams import FILE_LIMIT, open_stream
from maycrawl.gather.readers.tables import Columns
from maycrawl.gather.readers.url_lists import read_url_list
from maycrawl.gather.readers.url_rows import ChosenColumn, Read, UrlRows
from maycrawl.gather.readers.weights import measure_named
from maycrawl.gather.sources import Pasted, Upload, UrlSources
from maycrawl.outcome import Problem
from maycrawl.protocol.urls import resolve_url
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach
from maycrawl.site.urls import BATCH_SIZE, Mark
from maycrawl.wording import listing

if TYPE_CHECKING:
    from maycrawl.gather.traffic.tally import LogQuestion, LogTally

Reading = tuple[str, Iterator[Read]]
"""A source's name, and what it holds. Nothing is read until that is asked for."""


class UrlReaders:
    def __init__(self, sources: UrlSources, host: Host, catalogue: Catalogue) -> None:
        self.sources = sources
        self.host = host
        self.catalogue = catalogue
        self.walk = SitemapWalk(host.fetcher, host.opens_files, sources.with_extras)

    def named(
        self,
        origins: Sequence[str],
        question: "LogQuestion | None",
        on_progress: Callable[[float], None],
    ) -> list[Reading]:
        readings = [self._list(source) for source in self.sources.lists]
        if logs := self.sources.logs:
            label = listing([label_of(log) for log in logs])
            readings.append((label, self._logs(label, origins, question, on_progress)))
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

    def _logs(
        self,
        label: str,
        origins: Sequence[str],
        question: "LogQuestion | None",
        on_progress: Callable[[float], None],
    ) -> Iterator[Read]:
        from maycrawl.gather.traffic.counting import (
            LogJob,
            count_logs,
            options_of,
        )  # a list needs none of it

        job = LogJob(options_of(self.sources, origins), self.catalogue, question)

        def read() -> Iterator[Read]:
            yield from count_logs(
                self.sources.logs, job, self.tally, self.host.scheduler, on_progress
            )
            yield from self.tally.coverage.all_problems(label, job.options, if_blind="warning")

        return read()

    @cached_property
    def tally(self) -> "LogTally":
        from maycrawl.gather.traffic.tally import LogTally

        return LogTally()

    def _sitemap(self, source: str) -> Sitemap:
        if url := as_url(source):
            return Sitemap(
                resolve_url(self.host.fetcher.credentials.keep_login(url)), False, Reach.ANY
            )
        return Sitemap(source, True, Reach.ANY)

    def _list(self, source: str | Upload | Pasted) -> Reading:
        if isinstance(source, Pasted):
            return source.name, _pasted(source)
        if isinstance(source, Upload):
            file = io.BytesIO(source.content)
            return source.name, self._list_file(source.name, file, source.unpacked_limit)
        return label_of(source), self._local_list(source)

    def _local_list(self, source: str) -> Iterator[Read]:
        beside, metadata = Path(source).parent / METADATA, ""
        if source.lower().endswith(".csv") and beside.is_file():
            with suppress(InputError):
                metadata = read_bytes(str(beside), 4096).decode("utf-8", "replace")
        with open_binary(source) as file:
            yield from self._list_file(source, file, FILE_LIMIT, metadata)

    def _list_file(
        self, name: str, file: IO[bytes], limit: int, metadata: str = ""
    ) -> Iterator[Read]:
        with open_stream(label_of(name), file, limit) as stream:
            if is_xml(stream):
                yield from self.walk.read(Sitemap(name, True, Reach.PRIVATE), stream)
                yield from self.walk.read_all()
            else:
                columns = Columns(self.sources.column, self.sources.weight, self.sources.is_weighed)
                yield from read_url_list(stream, columns, self.sources.encoding, metadata)


def _pasted(pasted: Pasted) -> Iterator[Read]:
    yield from (Problem("error", "bad-input", message) for message in pasted.errors)
    columns = {measure_named(unit): weights for unit, weights in pasted.weights.items()}
    yield from (ChosenColumn(u or "weight") for u in pasted.weights if measure_named(u) == "chosen")
    rows, matters = UrlRows("URLs", Mark.LIST), set(pasted.matters)
    filled = [number for number, text in enumerate(pasted.rows, 1) if text.strip()]
    for start in range(0, len(filled), BATCH_SIZE):
        lines = filled[start : start + BATCH_SIZE]
        batch, kept = rows.batch(lines, [pasted.rows[line - 1].strip() for line in lines])
        places = [lines[position] - 1 for position in kept]
        for measure, weights in columns.items():
            batch.numbers[measure] = [weights[place] for place in places]
        if batch.size:
            earning = (p in matters or any(one[p] for one in columns.values()) for p in places)
            yield batch.marked(Mark.EARNS, earning if columns else [True] * len(places))
    yield from rows.ending()
