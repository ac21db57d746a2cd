"""A robots.txt from a file, standard input or a site, with where it came from."""

import os
from typing import NamedTuple

from maycrawl.net.addresses import Reach
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.messages import MOST_REDIRECTS, Request, Response
from maycrawl.outcome import Problem
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.formats import utf16_encoding, what_else_it_is
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.templates import template_words
from maycrawl.protocol.urls import origin_of, split_url
from maycrawl.readers.files import MEGABYTE, STDIN, as_url, label_of, read_bytes
from maycrawl.robots import Robots

LOCAL_LIMIT = 8 * MEGABYTE


class RobotsFile(NamedTuple):
    label: str
    robots: Robots
    path: str | None = None
    """Set for a local file."""
    response: Response | None = None
    """Set for a live one."""
    is_local: bool = False
    """From this machine's disk or standard input."""
    fetched_at: float | None = None
    """For a live file that was not fetched just now, in seconds since 1970."""

    @property
    def origin(self) -> str | None:
        """The origin that was asked, wherever redirects led."""
        return origin_of(self.response.url) if self.response else None

    @property
    def origins(self) -> list[str]:
        """That one, and each whose own robots.txt the redirects led through."""
        urls = self.response.redirects if self.response else []
        others = [origin for origin, path in map(split_url, urls) if path == ROBOTS_PATH]
        return list(dict.fromkeys(filter(None, [self.origin, *others])))

    @property
    def is_below_root(self) -> bool:
        if self.response is None:
            return False
        return split_url(self.response.url)[1].partition("?")[0] != ROBOTS_PATH

    @property
    def reach(self) -> Reach:
        """How far the file's Sitemap lines may lead."""
        return self.response.reach if self.response else Reach.PRIVATE

    def problems(self) -> list[Problem]:
        """What anyone who reads verdicts from this file should know."""
        body, found = self.robots.body, []
        if not self.robots.exists:
            found.append(f"{self.label} {status_meaning(self.robots.status)}.")
        elif other := what_else_it_is(body) or template_words(self.robots):
            found.append(f"{self.label} is {other}; crawlers use only lines that parse.")
        elif utf16_encoding(body):
            found.append(f"{self.label} is saved as UTF-16, so crawlers find no rules in it.")
        elif not body and not self.response:
            found.append(f"{self.label} is empty, which allows everything.")
        if len(body) > SIZE_LIMIT:
            found.append(f"{self.label} is over {SIZE_LIMIT:,} bytes; crawlers ignore the rest.")
        if self.is_below_root:
            found.append(f"Crawlers do not read {self.label}, only {self.origin}{ROBOTS_PATH}.")
        if self.is_below_root and not self.robots.exists:  # a mistyped address, and no verdict
            message = f"{self.label} answered HTTP {self.robots.status}, so it has no rules."
            return [Problem("error", "fetch-failed", f"{message} {found[-1]}")]
        return [Problem("warning", "robots-file", message) for message in found]


def status_meaning(status: int) -> str:
    """Follows the file's name in a sentence."""
    if status >= 500:
        return f"answered HTTP {status}, a server error: crawlers treat every URL as blocked"
    if status == 429:
        return (
            "answered HTTP 429: Google's crawlers treat every URL as blocked, and others as allowed"
        )
    if status in (401, 403):
        return (
            f"answered HTTP {status}, which allows every URL, but crawlers may be served "
            "something else; for a site behind a password, use --header"
        )
    if status < 400:
        return (
            f"led to no file within {MOST_REDIRECTS} redirects (HTTP {status}), "
            "which counts as not found: every URL is allowed"
        )
    return f"answered HTTP {status}: with no file, every URL is allowed"


def robots_url(site: str) -> str:
    """The file that governs a URL. A URL that names a .txt file at all like it is kept."""
    origin, path = split_url(site)
    name = path.partition("?")[0].rpartition("/")[2].lower()
    return f"{origin}{path if 'robots' in name and name.endswith('.txt') else ROBOTS_PATH}"


def from_response(response: Response) -> RobotsFile:
    return RobotsFile(response.url, Robots(response.body, response.status), response=response)


def robots_request(url: str, reach: Reach = Reach.ANY) -> Request:
    return Request(url, SIZE_LIMIT, reach)


def fetch_robots(site: str, fetcher: Fetcher, limit: int = SIZE_LIMIT) -> RobotsFile:
    """Only an editor needs more than crawlers read."""
    url = robots_url(fetcher.credentials.keep_login(site))
    return from_response(fetcher.get(Request(url, limit)))


def load_robots(source: str, fetcher: Fetcher) -> RobotsFile:
    if url := as_url(source):
        return fetch_robots(url, fetcher)
    if os.path.isdir(source):  # noqa: PTH112 (pathlib would slow start-up)
        source = os.path.join(source, "robots.txt")  # noqa: PTH118
    robots = Robots(read_bytes(source, LOCAL_LIMIT))
    return RobotsFile(label_of(source), robots, None if source == STDIN else source, is_local=True)
