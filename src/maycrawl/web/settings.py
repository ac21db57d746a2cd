"""How one server is set up, and what it takes from a request."""

from pathlib import Path
from typing import NamedTuple

from maycrawl.catalogue.entries import Entry
from maycrawl.gather.net.messages import FetchSettings
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.site.robots_file import RobotsFile

REQUEST_LIMIT = 48 * MEGABYTE
FILES_LIMIT, SHARED_FILES_LIMIT = 2048 * MEGABYTE, 256 * MEGABYTE
MOST_FILES = 400
ROBOTS_LIMIT = 2 * MEGABYTE
UNPACKED_LIMIT = 256 * MEGABYTE
MOST_URLS = 250_000
MOST_AGENTS = 500
MOST_CSV_ROWS = 1_000_000
MOST_PAGES = 10_000
MOST_SITES, MOST_SITES_FOR_STRANGERS = 2000, 100
WORK_STEPS = 5_000_000


class Settings(NamedTuple):
    fetching: FetchSettings = FetchSettings()
    start: RobotsFile | None = None
    database: Path | None = None
    is_shared: bool = False
    """Others can reach the server."""
    may_crawl: bool = True
    """Also whether it may run pages in a browser."""
    is_in_browser: bool = False
    crawlers: tuple[Entry, ...] = ()
    """The user's own, from maycrawl.toml."""

    @property
    def files_limit(self) -> int:
        return SHARED_FILES_LIMIT if self.is_shared else FILES_LIMIT

    @property
    def most_sites(self) -> int:
        return MOST_SITES if self.may_crawl else MOST_SITES_FOR_STRANGERS
