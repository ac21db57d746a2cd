"""Loads a robots.txt from a file, standard input or a site."""

import os

from maycrawl.catalogue.entries import Catalogue
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import Request
from maycrawl.gather.readers.files import (
    MEGABYTE,
    STDIN,
    as_url,
    label_of,
    read_bytes,
    require_readable,
)
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import split_url
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach, Served

LOCAL_LIMIT = 8 * MEGABYTE


def robots_url(site: str) -> str:
    """The file that governs a URL. A URL that names a .txt file at all like it is kept."""
    origin, path = split_url(site)
    name = path.partition("?")[0].rpartition("/")[2].lower()
    return f"{origin}{path if 'robot' in name and name.endswith('.txt') else ROBOTS_PATH}"


def from_served(served: Served, catalogue: Catalogue | None = None) -> RobotsFile:
    return RobotsFile(served.url, Robots(served.body, served.status, catalogue), served=served)


def robots_request(url: str, reach: Reach = Reach.ANY) -> Request:
    return Request(url, SIZE_LIMIT, reach, keeps_error_body=True)


def fetch_robots(
    site: str, fetcher: Fetcher, catalogue: Catalogue | None = None, limit: int = SIZE_LIMIT
) -> RobotsFile:
    """Only an editor needs more than crawlers read."""
    url = robots_url(fetcher.credentials.keep_login(site))
    return from_served(fetcher.get(robots_request(url)._replace(limit=limit)), catalogue)


def load_robots(source: str, fetcher: Fetcher, catalogue: Catalogue | None = None) -> RobotsFile:
    if url := as_url(source):
        return fetch_robots(url, fetcher, catalogue)
    require_readable(source)
    is_built = False
    if os.path.isdir(source):  # noqa: PTH112 (pathlib would slow start-up)
        folder, source = source, os.path.join(source, "robots.txt")  # noqa: PTH118
        if not os.path.lexists(source):
            from maycrawl.gather.readers.built_file import robots_in

            source, is_built = robots_in(folder)
    robots = Robots(read_bytes(source, LOCAL_LIMIT), 200, catalogue)
    path = None if source == STDIN else source
    return RobotsFile(label_of(source), robots, path, is_local=True, is_built=is_built)
