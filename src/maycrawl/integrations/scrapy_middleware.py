"""Makes a Scrapy crawl obey robots.txt, and what its HTTP status means."""

import errno
import logging
import os
import time
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

from maycrawl.errors import InvalidURLError
from maycrawl.gather.net.kept_files import MOST_BYTES, MOST_ORIGINS, KeptFiles
from maycrawl.gather.net.messages import REDIRECT_STATUSES
from maycrawl.gather.net.robots_source import RobotsLogin, source_of
from maycrawl.integrations.lenient import RobotParser, allows_leniently
from maycrawl.protocol.dialects import GOOGLE, SIZE_LIMIT
from maycrawl.protocol.urls import resolve_url, without_password, without_passwords_in
from maycrawl.robots import Robots
from maycrawl.site.served import MOST_REDIRECTS, max_age_in

_log = logging.getLogger("maycrawl")
_PRIORITY = 1000
_ROBOTS_PARSED = getattr(signals, "robots_parsed", None)  # new in Scrapy 2.18
_LOGIN_KEY = "_maycrawl_login"


class RobotsMiddleware:
    """Fetches through Scrapy, so that its proxies, retries and delays apply."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self.crawler = crawler
        self._own_agent: str | None = crawler.settings["ROBOTSTXT_USER_AGENT"]
        self._default_agent: str = crawler.settings["USER_AGENT"] or "*"
        self._files = KeptFiles(MOST_ORIGINS, MOST_BYTES, time.monotonic)
        self._waiting: dict[RobotsLogin, list[Deferred[Robots]]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt") or not request.url.startswith(("http", "ftp:")):
            return
        source = _source_of(request)
        robots = self._files.fresh(source) or await self._fetch_once(source, request)
        agent = self._own_agent or _header(request, "User-Agent") or self._default_agent
        is_allowed = allows_leniently(robots, request.url, agent)
        self._files.weigh(source)
        if not is_allowed:
            _log.debug("Forbidden by robots.txt: %s", without_passwords_in(str(request)))
            self._count("forbidden")
            raise IgnoreRequest("Forbidden by robots.txt")

    async def _fetch_once(self, source: RobotsLogin, cause: Request) -> Robots:
        if source in self._waiting:
            self._waiting[source].append(arrival := Deferred[Robots]())
            return await maybe_deferred_to_future(arrival)
        self._waiting[source], robots = [], Robots(b"", 503)
        try:
            robots, response = await self._fetch(source)
            if _ROBOTS_PARSED and response is not None:
                parser = RobotParser(b"")
                parser.robots = robots
                await self.crawler.signals.send_catch_log_async(
                    _ROBOTS_PARSED, robotparser=parser, request=cause, response=response
                )
        finally:
            for arrival in self._waiting.pop(source):
                arrival.callback(robots)
        return robots

    async def _fetch(self, source: RobotsLogin) -> tuple[Robots, Response | None]:
        """The file to obey, and the site's response if it gave one."""
        self._count("request_count")
        try:
            response = await self._follow(source)
        except Exception as error:
            self._count(f"exception_count/{type(error)}")
            if os.strerror(errno.EMFILE) in repr(error):  # Twisted keeps only the words
                _log.warning("Too many open files to fetch %s; it is asked again.", source.url)
                return self._files.last_good(source) or Robots(b"", 503), None
            cause = source.credentials().redact(repr(error))
            _log.warning("Could not fetch %s, which is an outage: %s", source.url, cause)
            return self._files.keep(source, None), None
        self._count("response_count")
        self._count(f"response_status_count/{response.status}")
        if GOOGLE.is_server_error(response.status):
            _log.warning("%s answered HTTP %d: an outage.", source.url, response.status)
        answer = Robots(response.body[: SIZE_LIMIT + 1], response.status)
        max_age = max_age_in(_header(response, "Cache-Control"))
        return self._files.keep(source, answer, max_age), response

    async def _follow(self, source: RobotsLogin) -> Response:
        """The last response, which is still a redirect if they lead nowhere."""
        url = source.url
        meta = {
            "dont_obey_robotstxt": True,
            "dont_redirect": True,
            "allow_offsite": True,
            "dont_cache": bool(source.login),  # Scrapy's cache does not tell logins apart
        }
        for _ in range(MOST_REDIRECTS + 1):
            headers = source.headers_for(url)
            request = Request(url, NO_CALLBACK, headers=headers, priority=_PRIORITY, meta=meta)
            response = await self.crawler.engine.download_async(request)
            if response.status not in REDIRECT_STATUSES or "Location" not in response.headers:
                break
            try:
                url = without_password(resolve_url(_header(response, "Location"), base=url))
            except InvalidURLError:
                break
        return response

    def _count(self, name: str) -> None:
        self.crawler.stats.inc_value(f"robotstxt/{name}")


def _source_of(request: Request) -> RobotsLogin:
    """Scrapy may move a password from the URL to `meta`, and go on using it after a redirect."""
    source = source_of(request.url)
    if source.login:
        request.meta[_LOGIN_KEY] = tuple(source)  # plain, since a queue on disk stores it
        return source
    origin, login = request.meta.get(_LOGIN_KEY, source)
    return RobotsLogin(origin, login) if origin == source.origin else source


def _header(message: Request | Response, name: str) -> str:
    return (message.headers.get(name) or b"").decode("utf-8", "replace")
