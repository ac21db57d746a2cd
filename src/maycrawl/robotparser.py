"""A drop-in for `urllib.robotparser` that gives the answers of RFC 9309."""

import re
import time
from collections.abc import Iterable
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import url2pathname
from urllib.robotparser import RequestRate

from maycrawl.errors import FetchError, InvalidURLError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.robots_file import from_served, robots_request
from maycrawl.integrations.lenient import allows_leniently
from maycrawl.robots import Robots, parse

__all__ = ["RequestRate", "RobotFileParser"]

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}


class RobotFileParser:
    def __init__(self, url: str = "") -> None:
        self.allow_all = False
        self.disallow_all = False
        self.last_checked: float = 0
        self._robots: Robots | None = None
        self.set_url(url)

    def __str__(self) -> str:
        return self._robots.body.decode("utf-8", "replace") if self._robots else ""

    def set_url(self, url: str) -> None:
        self.url = url
        self.host, self.path = urlsplit(url)[1:3]

    def mtime(self) -> float:
        """When the file was last read or parsed; 0 if never."""
        return self.last_checked

    def modified(self) -> None:
        self.last_checked = time.time()

    def read(self) -> None:
        """Fetch and parse the file. Raises URLError if there is no answer."""
        try:
            if self.url.startswith("file:"):
                self._robots = parse(Path(url2pathname(self.path)).read_bytes())
            else:
                with Fetcher() as fetcher:
                    request = robots_request(fetcher.credentials.keep_login(self.url))
                    self._robots = from_served(fetcher.get(request)).robots
        except (FetchError, InvalidURLError, OSError) as error:
            raise URLError(str(error)) from error
        self.modified()

    def parse(self, lines: Iterable[str]) -> None:
        self._robots = parse("".join(line.rstrip("\r\n") + "\n" for line in lines))
        self.modified()

    def can_fetch(self, useragent: str, url: str) -> bool:
        """False until a file has been read, as in the standard library."""
        if self.disallow_all or self.allow_all:
            return not self.disallow_all
        return self._robots is not None and allows_leniently(self._robots, url, useragent)

    def crawl_delay(self, useragent: str) -> float | None:
        delay = self._robots.crawl_delay(useragent) if self._robots else None
        return int(delay) if delay is not None and delay.is_integer() else delay

    def request_rate(self, useragent: str) -> RequestRate | None:
        records = self._robots.group_records("request-rate", useragent) if self._robots else []
        for _, value in records:
            if found := re.match(r"(\d{1,9})\s*/\s*(\d{1,9})([smhd]?)\b", value.lower()):
                return RequestRate(int(found[1]), int(found[2]) * _SECONDS[found[3]])
        return None

    def site_maps(self) -> list[str] | None:
        return (self._robots.sitemaps if self._robots else None) or None
