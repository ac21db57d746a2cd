"""A sitemap and all that it leads to."""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote

from maycrawl.analysis.evidence import BATCH_SIZE, Batch
from maycrawl.errors import FetchError, InputError, MaycrawlError
from maycrawl.protocol.urls import is_path, request_path, resolve_url
from maycrawl.sources import http
from maycrawl.sources.files import MEGABYTE, STDIN, label_of, open_binary, too_large
from maycrawl.sources.network import Network, Reach
from maycrawl.sources.reading_log import ReadingLog
from maycrawl.sources.sitemap_xml import entries, is_xml
from maycrawl.sources.streams import FILE_LIMIT, Stream, open_stream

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
    def __init__(self, network: Network, log: ReadingLog, follow_local: bool = True) -> None:
        self.network = network
        self.log = log
        self.follow_local = follow_local
        self._seen: set[str] = set()
        self._urls_by_file: dict[Path, str] = {}
        self._waiting: deque[Sitemap] = deque()

    def batches(self, roots: Iterable[Sitemap] = ()) -> Iterator[Batch]:
        """A sitemap that cannot be read goes into the log's errors, and the walk goes on."""
        for root in roots:
            self._add(root)
        while self._waiting:
            turn = [self._waiting.popleft() for _ in range(min(_AT_ONCE, len(self._waiting)))]
            with ExitStack() as stack:
                files = [stack.enter_context(tempfile.TemporaryFile()) for _ in turn]
                results = http.fetch_each(self._download, zip(turn, files, strict=True))
                for result, file in zip(results, files, strict=True):
                    try:
                        if isinstance(result, FetchError):
                            raise result
                        yield from self._open_and_read(result, file)
                    except MaycrawlError as error:
                        self.log.errors.append(str(error))

    def _add(self, sitemap: Sitemap) -> None:
        key = str(Path(sitemap.source).resolve()) if sitemap.is_local else sitemap.source
        if key in self._seen:
            return
        if sitemap.level > MOST_LEVELS:
            raise InputError(f"{sitemap.source} lies over {MOST_LEVELS} sitemap levels deep.")
        if len(self._seen) >= MOST_SITEMAPS:
            self._waiting.clear()
            raise InputError(f"There are more than the limit of {MOST_SITEMAPS:,} sitemaps.")
        self._seen.add(key)
        self._waiting.append(sitemap)

    async def _download(self, job: tuple[Sitemap, IO[bytes]]) -> Sitemap:
        sitemap, file = job
        if sitemap.is_local:
            return sitemap
        response = await http.get(
            self.network, sitemap.source, limit=FETCHED_LIMIT, reach=sitemap.reach, into=file
        )
        if not response.ok:
            raise FetchError(f"The sitemap {response.url} answered HTTP {response.status}.")
        if response.truncated:
            raise FetchError(str(too_large(response.url, FETCHED_LIMIT)))
        return sitemap._replace(source=response.final_url, reach=response.reach)

    def _open_and_read(self, sitemap: Sitemap, download: IO[bytes]) -> Iterator[Batch]:
        with ExitStack() as stack:
            file = (
                stack.enter_context(open_binary(sitemap.source)) if sitemap.is_local else download
            )
            limit = FILE_LIMIT if sitemap.is_local else FETCHED_LIMIT
            stream = stack.enter_context(open_stream(label_of(sitemap.source), file, limit))
            yield from self.read(sitemap, stream)

    def read(self, sitemap: Sitemap, stream: Stream) -> Iterator[Batch]:
        """The URLs of one sitemap. Any children wait for `batches`."""
        batch = Batch([], from_sitemap=True, from_public_site=sitemap.reach is Reach.PUBLIC)
        found = skipped = 0
        try:
            for line, text, is_sitemap in entries(stream):
                if not (url := self.log.url(stream.label, line, text)):
                    skipped += 1
                    if is_sitemap:
                        self.log.errors.append(f"{stream.label}, line {line}: not a sitemap's URL.")
                elif is_sitemap:
                    self._add(self._child(sitemap, url))
                else:
                    batch.urls.append(url)
                found += 1
                if found % BATCH_SIZE == 0:
                    done = len(self._seen) - len(self._waiting) - 1 + stream.progress()
                    self.log.progress = max(done, 0) / max(len(self._seen), 1)
                    if batch.urls:
                        yield batch
                        batch = batch._replace(urls=[])
            if skipped == found and (found or not is_xml(stream)):
                raise InputError(f"{stream.label} is not a sitemap: it holds no URL.")
        except InputError as error:
            self.log.errors.append(str(error))
        if batch.urls:
            yield batch

    def _child(self, parent: Sitemap, url: str) -> Sitemap:
        reach, level = min(parent.reach, Reach.PRIVATE), parent.level + 1
        if not parent.is_local:
            return Sitemap(resolve_url(url, parent.source), False, reach, level)
        if self.follow_local and parent.source != STDIN and (file := self._built_file(parent, url)):
            return Sitemap(file, True, reach, level)
        if is_path(url):
            raise InputError(f"{label_of(parent.source)} lists {url}, which has no host.")
        return Sitemap(resolve_url(url), False, reach, level)

    def _built_file(self, index: Sitemap, url: str) -> str | None:
        """A built index names URLs that are not deployed yet; their files lie in its folder."""
        folder = Path(index.source).resolve().parent
        names = tuple(unquote(request_path(url)).split("/")[1:])
        for skipped in range(len(names)):  # the index may itself lie in the URL's first folders
            file = folder.joinpath(*names[skipped:])
            is_aligned = not skipped or folder.parts[-skipped:] == names[:skipped]
            if is_aligned and ".." not in names and os.path.isfile(file):  # noqa: PTH113 (never raises)
                return str(file) if self._urls_by_file.setdefault(file, url) == url else None
        return None
