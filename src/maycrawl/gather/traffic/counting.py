"""One pass over logs, which gives a tally for each crawler and rows for the table of URLs."""

import heapq
import marshal
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import batches
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.logs import format_string
from maycrawl.gather.readers.logs.cores import OnProgress, on_all_cores
from maycrawl.gather.readers.logs.hit import AGENT, METHOD, REFERRER, STATUS, TARGET, Hit
from maycrawl.gather.readers.logs.meanings import (
    Claims,
    claims_by,
    host_of,
    is_refusal,
    is_success,
    path_of,
    paths_of,
    status_of,
)
from maycrawl.gather.readers.logs.reading import LogReader
from maycrawl.gather.readers.logs.sources import LogFile, LogOptions, log_files
from maycrawl.gather.readers.logs.times import limit_of
from maycrawl.gather.sources import UrlSources
from maycrawl.gather.traffic.tally import LogQuestion, LogTally
from maycrawl.site.url_store import add_up
from maycrawl.site.urls import BATCH_SIZE, Mark, UrlBatch

_MOST_IN_MEMORY = 16 * MEGABYTE
_OVERHEAD = 500
"""Bytes for each row, besides its path."""
_ROWS_AT_ONCE = 100

_Row = tuple[str, int, dict[str, int], dict[str, int]]
"""A path, its marks, and by crawler its hits and its refused hits."""


class LogJob(NamedTuple):
    options: LogOptions
    catalogue: Catalogue
    question: LogQuestion | None = None
    """None if no tally of the crawlers is needed."""
    wants_urls: bool = True


def options_of(sources: UrlSources, origins: Sequence[str]) -> LogOptions:
    """Raises InputError before any file is read."""
    format = None if sources.log_format in ("", "combined", "common") else sources.log_format
    if format:
        format_string.parser_for(format)
    first, last = limit_of(sources.since, "--since"), limit_of(sources.until, "--until")
    if first and last and first[: len(last)] > last:
        raise InputError(f"--since {sources.since} is later than --until {sources.until}.")
    return LogOptions(format, first, last, sources.encoding, list(map(host_of, origins)))


def count_logs(
    sources: Sequence[str],
    job: LogJob,
    tally: LogTally,
    scheduler: str | None,
    on_progress: OnProgress,
) -> Iterator[UrlBatch]:
    """Fills `tally` on the way.

    Each path comes once and in sorted order, however the work was shared. The table of URLs could
    merge them too, but it keeps the order first seen, and is slow where most rows repeat.
    """
    with tempfile.TemporaryDirectory() as folder:
        work, parts = partial(_count, job, folder), []
        for share, its_parts in on_all_cores(work, log_files(sources), on_progress, scheduler):
            tally.merge(share)
            parts += its_parts
        rows = _summed(heapq.merge(*map(_rows_in, parts), key=itemgetter(0)))
        for some in batches(rows, BATCH_SIZE, lambda few: sum(len(row[0]) for row in few)):
            paths, marks, claims, refused = map(list, zip(*some, strict=True))
            visits = [float(hits.pop("", 0)) for hits in claims]
            yield UrlBatch.of(paths, Mark.LOG)._replace(
                marks=marks, numbers={"visits": visits}, claims=claims, refused=refused
            )


def _rows_in(part: Path) -> Iterator[_Row]:
    """It holds no file open, since there may be thousands of parts."""
    position, size = 0, part.stat().st_size
    while position < size:
        with part.open("rb") as file:
            file.seek(position)
            rows, position = marshal.loads(marshal.load(file)), file.tell()
        yield from rows


def _summed(ordered: Iterable[_Row]) -> Iterator[_Row]:
    for path, same in groupby(ordered, itemgetter(0)):
        _, marks, claims, refused = next(same)
        for _, more_marks, more_claims, more_refused in same:  # noqa: B031 (the rest of it)
            marks |= more_marks
            add_up(claims, more_claims)
            add_up(refused, more_refused)
        yield path, marks, claims, refused


def _count(
    job: LogJob, folder: str, files: Sequence[LogFile], on_progress: OnProgress
) -> tuple[LogTally, list[Path]]:
    reader = LogReader(job.options, on_progress, counts_days=not job.wants_urls)
    tally, claims, urls = LogTally(), claims_by(job.catalogue), _UrlCounter(job.options, folder)
    for hits in reader.hits(files):
        if job.question:
            tally.add(hits, claims, job.question)
        if job.wants_urls:
            urls.add(hits, claims, reader.coverage.hosts)
    tally.finish()
    tally.coverage = reader.coverage
    return tally, urls.finish()


class _UrlCounter:
    """Logs may hold more URLs than memory does, so the rows wait in files."""

    def __init__(self, options: LogOptions, folder: str) -> None:
        self._folder = folder
        self._own_hosts = set(map(_bare_host, options.hosts))
        self._counts: Counter[tuple[str, str, str, str, bool]] = Counter()
        self._size = 0
        self._parts: list[Path] = []

    def add(self, hits: Sequence[Hit], claims: Claims, logged_hosts: Counter[str]) -> None:
        alike = Counter(map(itemgetter(TARGET, AGENT, METHOD, STATUS, REFERRER), hits))
        foreign = self._foreign_referrers(hits, logged_hosts)
        for (target, agent, method, status, referrer), times in alike.items():
            claim = claims[agent]
            key = target, claim, method, status, not claim and referrer in foreign
            if key not in self._counts:
                self._size += len(target) + _OVERHEAD
            self._counts[key] += times
        if self._size > _MOST_IN_MEMORY:
            self._write()

    def _foreign_referrers(self, hits: Sequence[Hit], logged_hosts: Counter[str]) -> set[str]:
        """Where the site is not known, it is the host of a referring page that the log holds."""
        referrers = {text for text in set(map(itemgetter(REFERRER), hits)) if "." in text}
        if not self._own_hosts:
            self._own_hosts = {_bare_host(host) for host, _ in logged_hosts.most_common(1) if host}
        if not self._own_hosts:
            pages = set(map(itemgetter(TARGET), hits)) - {"/"}
            known = Counter(_bare_host(url) for url in referrers if path_of(url) in pages)
            self._own_hosts = {host for host, _ in known.most_common(1)}
        return {text for text in referrers if _bare_host(text) not in self._own_hosts}

    def finish(self) -> list[Path]:
        if self._counts:
            self._write()
        return self._parts

    def _write(self) -> None:
        rows: dict[str, _Row] = {}
        paths = paths_of(map(itemgetter(0), self._counts))
        for path, (key, hits) in zip(paths, self._counts.items(), strict=True):
            if path:
                _, claim, method, status, is_referred = key
                _, marks, claims, refused = rows.get(path) or (path, 0, {}, {})
                claims[claim] = claims.get(claim, 0) + hits
                if claim and is_refusal(status_of(status)):
                    refused[claim] = refused.get(claim, 0) + hits
                rows[path] = path, marks | _marks(method, status, is_referred), claims, refused
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
            for few in batches(map(rows.__getitem__, sorted(rows)), _ROWS_AT_ONCE, lambda few: 0):
                marshal.dump(marshal.dumps(few), file)  # bytes are read back in one call
        self._parts.append(Path(file.name))
        self._counts, self._size = Counter(), 0


def _bare_host(text: str) -> str:
    return host_of(text).removeprefix("www.")


@lru_cache(maxsize=1024)
def _marks(method: str, logged_status: str, is_referred: bool) -> int:
    status, marks = status_of(logged_status), Mark.LOG
    if method not in ("GET", "HEAD", ""):
        return marks.value
    if is_success(status):
        marks |= Mark.SERVED
    elif status in (301, 308):
        marks |= Mark.REDIRECTED | Mark.MOVED
    elif status in range(300, 400):
        marks |= Mark.REDIRECTED
    return (marks | Mark.REFERRED if is_referred else marks).value
