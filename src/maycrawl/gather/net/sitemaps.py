"""A sitemap and all that it leads to."""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote

from maycrawl.advice import Advice
from maycrawl.errors import FetchError, InputError, MaycrawlError
from maycrawl.gather.net.fetcher import Answer, Fetcher
from maycrawl.gather.net.messages import Request
from maycrawl.gather.readers.batches import MOST_CHARACTERS
from maycrawl.gather.readers.files import MEGABYTE, STDIN, label_of, too_large
from maycrawl.gather.readers.sitemap_xml import SitemapEntry, entries, is_xml
from maycrawl.gather.readers.streams import Stream, open_file, open_stream
from maycrawl.gather.readers.url_rows import Progress, Read, UrlRows
from maycrawl.outcome import Problem
from maycrawl.protocol.urls import is_path, request_path, resolve_url, without_password
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach
from maycrawl.site.urls import BATCH_SIZE, Mark, Origin

FETCHED_LIMIT = 256 * MEGABYTE
MOST_SITEMAPS = 100_000
MOST_LEVELS = 6
_AT_ONCE = 4


class Sitemap(NamedTuple):
    source: str
    is_local: bool
    reach: Reach
    level: int = 1


class SitemapWalk:
    """Reads each sitemap once, however often it is named."""

    def __init__(
        self, fetcher: Fetcher, opens_files: bool = True, with_extras: bool = False
    ) -> None:
        self.fetcher = fetcher
        self.opens_files = opens_files
        self.with_extras = with_extras
        self.reach_of: dict[Origin, Reach] = {}
        """For each origin that was listed: how far the sitemap that listed it may lead."""
        self._seen: set[str] = set()
        self._urls_by_file: dict[Path, str] = {}
        self._waiting: deque[Sitemap] = deque()

    def read_all(self, roots: Iterable[Sitemap] = ()) -> Iterator[Read]:
        """A sitemap that cannot be read is a problem, and the walk goes on."""
        for root in roots:
            self._add(root)
        while self._waiting:
            turn = [self._waiting.popleft() for _ in range(min(_AT_ONCE, len(self._waiting)))]
            with ExitStack() as stack:
                files = {s: stack.enter_context(tempfile.TemporaryFile()) for s in turn}
                requests = {
                    sitemap: Request(sitemap.source, FETCHED_LIMIT, sitemap.reach, into=file)
                    for sitemap, file in files.items()
                    if not sitemap.is_local
                }
                answers = self.fetcher.get_each(requests)
                for sitemap, file in files.items():
                    try:
                        if sitemap.is_local:
                            yield from self._read_file(sitemap)
                        else:
                            yield from self._read_download(sitemap, answers[sitemap], file)
                    except MaycrawlError as error:
                        yield Problem.of(error)

    def _add(self, sitemap: Sitemap) -> None:
        key = os.path.realpath(sitemap.source) if sitemap.is_local else sitemap.source
        if key in self._seen:
            return
        if sitemap.level > MOST_LEVELS:
            raise InputError(f"{sitemap.source} lies over {MOST_LEVELS} sitemap levels deep.")
        if len(self._seen) >= MOST_SITEMAPS:
            self._waiting.clear()
            raise InputError(f"There are more than the limit of {MOST_SITEMAPS:,} sitemaps.")
        self._seen.add(key)
        self._waiting.append(sitemap)

    def _read_file(self, sitemap: Sitemap) -> Iterator[Read]:
        with open_file(sitemap.source) as stream:
            yield from self.read(sitemap, stream)

    def _read_download(self, sitemap: Sitemap, answer: Answer, body: IO[bytes]) -> Iterator[Read]:
        if isinstance(answer, FetchError):
            raise answer
        if not answer.ok:
            raise FetchError(f"The sitemap {answer.url} answered HTTP {answer.status}.")
        if answer.truncated:
            raise too_large(answer.url, FETCHED_LIMIT)
        sitemap = sitemap._replace(source=answer.final_url, reach=answer.reach)
        with open_stream(label_of(sitemap.source), body, FETCHED_LIMIT) as stream:
            yield from self.read(sitemap, stream)

    def read(self, sitemap: Sitemap, stream: Stream) -> Iterator[Read]:
        """The URLs of one sitemap. Any children wait for `read_all`."""
        rows, found, size = UrlRows(stream.label, Mark.SITEMAP), 0, 0
        pages: list[SitemapEntry] = []
        try:
            for entry in entries(stream, self.with_extras):
                found += 1
                if not entry.is_sitemap:
                    pages.append(entry)
                elif url := rows.url(entry.line, entry.url):
                    self._add(self._child(sitemap, url))
                else:
                    message = f"{stream.label}, line {entry.line}: not a sitemap's URL."
                    yield Problem("error", "bad-input", message)
                size += len(entry.url)
                if len(pages) == BATCH_SIZE or size > MOST_CHARACTERS:
                    size = 0
                    yield from self._batch(sitemap, rows, pages)
                    done = len(self._seen) - len(self._waiting) - 1 + stream.progress()
                    yield Progress(max(done, 0) / max(len(self._seen), 1))
            yield from self._batch(sitemap, rows, pages)
            if rows.skipped.number == found and (found or not is_xml(stream)):
                raise InputError(f"{stream.label} is not a sitemap: it holds no URL.")
        except InputError as error:
            yield from self._batch(sitemap, rows, pages)
            yield Problem.of(error)
        yield from rows.ending()

    def _batch(self, sitemap: Sitemap, rows: UrlRows, pages: list[SitemapEntry]) -> Iterator[Read]:
        """Empties `pages`."""
        batch, _ = rows.batch([page.line for page in pages], [page.url for page in pages])
        extras = [url for page in pages for url, _ in page.extras if url.startswith(("/", "http"))]
        pages.clear()
        for origin in set(batch.origins):
            self.reach_of.setdefault(origin, min(sitemap.reach, Reach.PRIVATE))
        if batch.size:
            yield batch
        needed, _ = UrlRows(rows.label, Mark.NEEDED).batch([0] * len(extras), extras)
        hosts = {None, *batch.origins}
        yield from (part for origin, part in needed.by_origin().items() if origin in hosts)

    def _child(self, parent: Sitemap, url: str) -> Sitemap:
        reach, level = min(parent.reach, Reach.PRIVATE), parent.level + 1
        if not parent.is_local:
            return Sitemap(resolve_url(url, parent.source), False, reach, level)
        if self.opens_files and parent.source != STDIN and (file := self._built_file(parent, url)):
            return Sitemap(file, True, reach, level)
        if is_path(url):
            raise InputError(f"{label_of(parent.source)} lists {url}, which has no host.")
        return Sitemap(resolve_url(url), False, reach, level)

    def _built_file(self, index: Sitemap, url: str) -> str | None:
        """A built index names URLs that are not deployed yet; their files lie in its folder."""
        folder = Path(os.path.realpath(index.source)).parent
        names = tuple(unquote(request_path(url)).split("/")[1:])
        for skipped in range(len(names)):  # the index may itself lie in the URL's first folders
            file = folder.joinpath(*names[skipped:])
            is_aligned = not skipped or folder.parts[-skipped:] == names[:skipped]
            if is_aligned and ".." not in names and os.path.isfile(file):  # noqa: PTH113 (never raises)
                return str(file) if self._urls_by_file.setdefault(file, url) == url else None
        return None


def declared_sitemaps(file: RobotsFile, site: str | None) -> Iterator[Sitemap | Problem]:
    base = file.origin or site
    for number, value in file.robots.sitemap_lines():
        try:
            if is_path(value) and not base:
                raise InputError(f'"{value}" has no host to fetch it from. {Advice.NAME_SITE}')
            url = resolve_url(value, base if is_path(value) else None)
            yield Sitemap(without_password(url), False, file.reach)
        except InputError as error:
            yield Problem("error", error.code, f"{file.label}, line {number}: {error}")
