"""All of a run's URL sources, as one stream of batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import IO

from maycrawl.analysis.evidence import Batch
from maycrawl.errors import InputError, MaycrawlError
from maycrawl.protocol.urls import is_path, origin_of, resolve_url
from maycrawl.sources.access_logs import HitCounter
from maycrawl.sources.files import as_url, label_of, open_binary
from maycrawl.sources.network import Network, Reach
from maycrawl.sources.reading_log import ReadingLog
from maycrawl.sources.robots_file import RobotsFile
from maycrawl.sources.sitemap_xml import is_xml
from maycrawl.sources.sitemaps import Sitemap, SitemapWalk
from maycrawl.sources.streams import FILE_LIMIT, open_stream
from maycrawl.sources.tables import Columns
from maycrawl.sources.url_lists import read_url_list
from maycrawl.wording import count, listing


class Evidence:
    """Add sources, then iterate once. Trouble with one goes into `log`, and the rest are read."""

    def __init__(
        self, network: Network, columns: Columns | None = None, encoding: str | None = None
    ) -> None:
        self.network = network
        self.columns = columns or Columns()
        self.encoding = encoding
        self.log = ReadingLog()
        self.on_progress: Callable[[float], None] = lambda fraction: None
        self.only_sitemaps = True
        self.has_access_log = False
        self.count = 0
        self._readers: list[tuple[str, Callable[[], Iterator[Batch]]]] = []
        self._sitemaps: list[Sitemap] = []

    @property
    def unit(self) -> str | None:
        """What weights count, such as "clicks"."""
        return listing(list(dict.fromkeys(self.log.units))) or None

    @property
    def noun(self) -> str:
        return "sitemap URL" if self.only_sitemaps else "URL"

    def add_list(self, source: str) -> None:
        def read() -> Iterator[Batch]:
            with open_binary(source) as file:
                yield from self._read_list(source, file, FILE_LIMIT, is_upload=False)

        self.only_sitemaps = False
        self._readers.append((label_of(source), read))

    def add_upload(self, name: str, file: IO[bytes], limit: int) -> None:
        self.only_sitemaps = False
        self._readers.append((name, lambda: self._read_list(name, file, limit, is_upload=True)))

    def add_logs(self, sources: Sequence[str]) -> None:
        def read() -> Iterator[Batch]:
            counter = HitCounter(self.encoding, self.log)
            for source in sources:
                with open_binary(source) as file, open_stream(label_of(source), file) as stream:
                    if not counter.count(stream):
                        self.log.errors.append(
                            f"{stream.label} holds no request in common or combined log format."
                        )
            yield from counter.batches()

        self.only_sitemaps, self.has_access_log = False, True
        self.log.units.append("hits")
        self._readers.append((listing([label_of(source) for source in sources]), read))

    def add_sitemap(self, source: str) -> None:
        if url := as_url(source):
            self.network.name_site(url)
        self._add_sitemap(Sitemap(resolve_url(url) if url else source, not url, Reach.ANY))

    def add_declared_sitemaps(self, file: RobotsFile, site: str | None = None) -> None:
        base = file.origin or site
        if not file.robots.sitemaps:
            self.log.errors.append(f"{file.label} declares no sitemap.")
        for number, value in file.robots.sitemap_lines():
            try:
                if is_path(value) and not base:
                    raise InputError(f'"{value}" has no host to fetch it from.')
                url = resolve_url(value, base if is_path(value) else None)
                self._add_sitemap(Sitemap(url, False, file.reach))
            except InputError as error:
                self.log.errors.append(f"{file.label}, line {number}: {error}")

    def _add_sitemap(self, sitemap: Sitemap) -> None:
        if not self._sitemaps:  # one walk for all, so that none is read twice
            walk = SitemapWalk(self.network, self.log)
            self._readers.append((label_of(sitemap.source), lambda: walk.batches(self._sitemaps)))
        self._sitemaps.append(sitemap)

    def _read_list(
        self, name: str, file: IO[bytes], limit: int, is_upload: bool
    ) -> Iterator[Batch]:
        with open_stream(label_of(name), file, limit) as stream:
            if is_xml(stream):
                walk = SitemapWalk(self.network, self.log, follow_local=not is_upload)
                yield from walk.read(Sitemap(name, True, Reach.PRIVATE), stream)
                yield from walk.batches()
            else:
                yield from read_url_list(stream, self.columns, self.encoding, self.log)

    def __iter__(self) -> Iterator[Batch]:
        for done, (label, read) in enumerate(self._readers):
            count_before, errors_before = self.count, len(self.log.errors)
            try:
                for batch in read():
                    self.count += len(batch.urls)
                    yield batch
                    self.on_progress((done + self.log.progress) / len(self._readers))
            except MaycrawlError as error:
                self.log.errors.append(str(error))
            if (self.count, len(self.log.errors)) == (count_before, errors_before):
                self.log.errors.append(f"{label} holds no URLs, so there is nothing to check.")
        self.on_progress(1.0)

    def governed_by(self, *files: RobotsFile) -> Iterator[Batch]:
        """Leaves out other origins' URLs, where the list starts on the origin of a live file."""
        own = {file.origin for file in files if file.origin}
        seen: dict[str, None] = {}
        is_filtering, left_out = None, 0
        for batch in self:
            origins = {origin for origin, _ in batch.runs_by_origin() if origin}
            if is_filtering is None:
                is_filtering = bool(origins & own)
            seen.update(dict.fromkeys(sorted(origins - own)[: max(100 - len(seen), 0)]))
            if is_filtering and origins - own:
                kept = [n for n, url in enumerate(batch.urls) if origin_of(url) in (None, *own)]
                left_out += len(batch.urls) - len(kept)
                batch = batch.pick(kept)
            if batch.urls:
                yield batch
        if left_out:
            self.log.notes.append(
                f"Left out {count(left_out, 'URL')} on {listing(list(seen))}: "
                "each origin has its own robots.txt."
            )
        elif len(seen) > (0 if own else 1):
            self.log.notes.append(
                f"The URLs are on {listing(list(seen))}, and each origin has its own robots.txt. "
                f"All were judged by {files[-1].label}."
            )
