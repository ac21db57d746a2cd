"""Where a run's real URLs come from, and whose site they are on."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maycrawl.app.inputs import read_config
from maycrawl.errors import InputError
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.robots_file import RobotsFile
from maycrawl.protocol.urls import origin_of, with_scheme, without_password
from maycrawl.readers.files import STDIN
from maycrawl.wording import shorten


class Upload(NamedTuple):
    """A file from someone who may not name files on this machine."""

    name: str
    content: bytes
    unpacked_limit: int


class Pasted(NamedTuple):
    """URLs that are already in memory."""

    rows: Sequence[str]
    weights: Sequence[float] = ()
    unit: str = ""
    errors: Sequence[str] = ()
    """What went wrong when they were first read."""


class UrlSources(NamedTuple):
    lists: Sequence[str | Upload | Pasted] = ()
    logs: Sequence[str] = ()
    sitemaps: Sequence[str] = ()
    declared_sitemaps: bool = False
    crawls: Sequence[str] = ()
    only_wanted: bool = False
    """Of a crawl, take only what the site wants in search; of a log, only what was served."""
    log_format: str | None = None
    since: str | None = None
    until: str | None = None
    column: str | None = None
    weight: str | None = None
    is_weighed: bool = True
    encoding: str | None = None
    site: str | None = None
    """Whose file this is, as the user says."""
    how_to_name_site: str = "with --site"
    most_urls: int | None = None
    on_progress: Callable[[float], None] | None = None

    @property
    def names(self) -> list[str]:
        return [
            *(name for name in self.lists if isinstance(name, str)),
            *self.logs,
            *self.sitemaps,
            *self.crawls,
        ]

    @property
    def has_any(self) -> bool:
        return bool(
            self.lists or self.logs or self.sitemaps or self.declared_sitemaps or self.crawls
        )

    def refuse_misuse(self, *other_inputs: object) -> None:
        if [*other_inputs, *self.names].count(STDIN) > 1:
            raise InputError("Standard input (-) can be read only once.")
        if not self.lists and (self.column or self.weight):
            raise InputError("--column and --weight describe the file given with --urls.")
        if not self.logs and (self.log_format or self.since or self.until):
            raise InputError(
                "--log-format, --since and --until are for the files given with --log."
            )


def site_origin(site: str, fetcher: Fetcher) -> str:
    url = with_scheme(site)
    if not url or not (origin := origin_of(fetcher.credentials.keep_login(url))):
        shown = shorten(without_password(site))
        raise InputError(f'"{shown}" is not a site. Write it as https://example.com.')
    return origin


def own_origins(files: Sequence[RobotsFile], site: str | None, fetcher: Fetcher) -> list[str]:
    """The origins that these files govern, the main one first. Empty if that is not known."""
    named = [site_origin(site, fetcher)] if site else []
    return list(dict.fromkeys([*named, *(origin for file in files for origin in file.origins)]))


def site_of_drafts(files: Sequence[RobotsFile], fetcher: Fetcher) -> str | None:
    """The `site` of the working folder's maycrawl.toml, which speaks for local files."""
    if not all(file.is_local for file in files):
        return None
    return read_config(None, fetcher).default.site
