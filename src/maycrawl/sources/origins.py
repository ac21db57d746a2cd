"""Which robots.txt governs each URL. Each origin's file is fetched once."""

from collections.abc import Iterable, Iterator

from maycrawl.analysis.evidence import Batch
from maycrawl.errors import FetchError, InputError
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import origin_of, request_path, without_password
from maycrawl.sources.network import Network, Reach
from maycrawl.sources.robots_file import RobotsFile, fetch_robots
from maycrawl.wording import listing, shorten

MOST_ORIGINS = 10_000


class OriginFiles:
    def __init__(self, network: Network, draft: RobotsFile | None = None) -> None:
        """With a draft, every URL is judged by it."""
        self.network = network
        self.draft = draft
        self.fetched: dict[str, RobotsFile | FetchError] = {}
        self._judged_by_draft: dict[str, None] = {}

    def fetch(self, origins: Iterable[str], reach: Reach) -> None:
        from maycrawl.sources import http

        wanted = [origin for origin in dict.fromkeys(origins) if origin not in self.fetched]
        if len(self.fetched) + len(wanted) > MOST_ORIGINS:
            raise InputError(f"The URLs span more than the limit of {MOST_ORIGINS:,} origins.")
        if wanted:
            files = http.fetch_each(
                lambda origin: fetch_robots(self.network, origin + ROBOTS_PATH, reach), wanted
            )
            self.fetched.update(zip(wanted, files, strict=True))

    def assign(self, batch: Batch) -> Iterator[tuple[RobotsFile, Batch]]:
        """Runs of URLs with their file, in order. URLs whose file failed are left out."""
        runs = batch.runs_by_origin()
        origins = [origin for origin, _ in runs if origin]
        if self.draft:
            if len(self._judged_by_draft) < MOST_ORIGINS:
                self._judged_by_draft.update(dict.fromkeys(origins))
            yield self.draft, batch
            return
        if origins and not self.network.has_named_site and not batch.from_sitemap:
            self.network.name_site(origins[0])
        reach = Reach.PRIVATE if batch.from_sitemap else Reach.ANY
        self.fetch(origins, Reach.PUBLIC if batch.from_public_site else reach)
        for origin, run in runs:
            file = self.fetched[origin or self._only_origin(run.urls[0])]
            if isinstance(file, RobotsFile):
                yield file, run

    def _only_origin(self, path: str) -> str:
        if len(self.fetched) != 1:
            raise InputError(
                f'"{shorten(path)}" is a bare path, so its robots.txt is unknown. '
                "Give a full URL, or name the file or site with --robots."
            )
        return next(iter(self.fetched))

    @property
    def files(self) -> list[RobotsFile]:
        live = [file for file in self.fetched.values() if isinstance(file, RobotsFile)]
        return [self.draft, *live] if self.draft else live

    @property
    def errors(self) -> list[str]:
        return [str(file) for file in self.fetched.values() if isinstance(file, FetchError)]

    def warnings(self) -> list[str]:
        found = [warning for file in self.files for warning in file.warnings()]
        own = self.draft.origin if self.draft else None
        foreign = [origin for origin in self._judged_by_draft if origin != own]
        if self.draft and own and foreign:
            found.append(
                f"{self.draft.label} does not cover {listing(foreign)}: each scheme, host and "
                "port has its own robots.txt. Those URLs were judged as if it did."
            )
        elif self.draft and len(foreign) > 1:
            found.append(
                f"The URLs are on {listing(foreign)}, and each has its own robots.txt. "
                f"All were judged by {self.draft.label}."
            )
        return found


def typed_urls(texts: Iterable[str], network: Network) -> list[str]:
    """Checks each, lets its origin have the extra headers, and drops any password."""
    urls = []
    for text in texts:
        request_path(text)
        if origin_of(text):
            network.name_site(text)
        urls.append(without_password(text))
    return urls
