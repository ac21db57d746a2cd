"""Caching robots.txt clients for crawlers: ask about any URL, and files are fetched as needed."""

import asyncio
import logging
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from maycrawl.errors import FetchError, InvalidURLError, LocalFetchError, PrivateAddressError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.kept_files import MOST_BYTES, MOST_ORIGINS, KeptFiles
from maycrawl.gather.net.messages import TIMEOUT, FetchSettings
from maycrawl.gather.net.robots_file import from_served, robots_request
from maycrawl.gather.net.robots_source import RobotsLogin, source_of
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.urls import resolve_url, without_password
from maycrawl.robots import Robots
from maycrawl.site.served import Reach, Served

__all__ = ["AsyncRobotsCache", "RobotsCache"]

_log = logging.getLogger("maycrawl")


class _Cache:
    """Everything but the waiting."""

    def __init__(
        self,
        agent: str | Crawler,
        *,
        user_agent: str | None = None,
        timeout: float = TIMEOUT,
        max_origins: int = MOST_ORIGINS,
        max_bytes: int = MOST_BYTES,
        max_fetches: int = 64,
        public_only: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`agent` is also sent as the User-Agent, unless `user_agent` is given."""
        self._agent = agent
        sent = user_agent or (agent if isinstance(agent, str) else agent.token)
        reach = Reach.PUBLIC if public_only else Reach.ANY
        self._fetcher = Fetcher(FetchSettings(timeout, sent, reach, at_once=max(max_fetches, 1)))
        self._load_what_is_lazy()
        weakref.finalize(self, self._fetcher.close)
        self._files = KeptFiles(max_origins, max_bytes, clock)
        self._lock = threading.RLock()
        self._fetches: dict[RobotsLogin, Future[Robots]] = {}
        self._lent: deque[RobotsLogin] = deque()
        """Those whose file was handed out, and may have grown in use."""

    def _load_what_is_lazy(self) -> None:
        """Later, the process may have no file descriptor left to load it with."""
        self._fetcher.prepare()
        policy = Robots(b"User-agent: *\nDisallow: /a").policy(self._agent)
        policy.compile()
        policy.allows(resolve_url("https://example.com/"))

    def __len__(self) -> int:
        return len(self._files)

    def _fresh_or_fetching(self, source: RobotsLogin) -> Robots | Future[Robots]:
        with self._lock:
            while self._lent:
                self._files.weigh(self._lent.popleft())
            if robots := self._files.fresh(source):
                return robots
            if waiting := self._fetches.get(source):
                return waiting
            request = robots_request(source.url)._replace(headers=source.headers_for)
            response = self._fetcher.submit(request)
            self._fetches[source] = waiting = Future()
            waiting.set_running_or_notify_cancel()
            response.add_done_callback(partial(self._arrived, source))
            return waiting

    def _arrived(self, source: RobotsLogin, response: Future[Served]) -> None:
        with self._lock:
            waiting = self._fetches.pop(source)
            try:
                waiting.set_result(self._file_to_obey(source, response))
            except Exception as error:
                waiting.set_exception(error)

    def _file_to_obey(self, source: RobotsLogin, response: Future[Served]) -> Robots:
        try:
            answer = response.result()
        except LocalFetchError as error:
            _log.warning("%s This is not remembered, so the next call asks again.", error)
            return self._files.last_good(source) or Robots(b"", 503)
        except PrivateAddressError as error:
            _log.warning("%s To crawl your own network, pass public_only=False.", error)
        except FetchError as error:
            _log.info("%s", source.credentials().redact(str(error)))
        else:
            return self._files.keep(source, from_served(answer).robots, answer.max_age)
        return self._files.keep(source, None)

    def _lend(self, source: RobotsLogin, robots: Robots) -> Robots:
        self._lent.append(source)
        return robots


def _source(url: str) -> RobotsLogin:
    if (source := source_of(url)).origin:
        return source
    raise InvalidURLError(f'"{without_password(url)}" has no host, so its robots.txt is unknown.')


class RobotsCache(_Cache):
    """For threads. However many ask about an origin at once, its file is fetched once."""

    def allows(self, url: str) -> bool:
        return self.robots(url).allows(url, self._agent)

    def crawl_delay(self, url: str) -> float | None:
        return self.robots(url).crawl_delay(self._agent)

    def robots(self, url: str) -> Robots:
        found = self._fresh_or_fetching(source := _source(url))
        return self._lend(source, found if isinstance(found, Robots) else found.result())


class AsyncRobotsCache(_Cache):
    """For asyncio. A caller that is cancelled does not cancel the fetch for the others."""

    async def allows(self, url: str) -> bool:
        return (await self.robots(url)).allows(url, self._agent)

    async def crawl_delay(self, url: str) -> float | None:
        return (await self.robots(url)).crawl_delay(self._agent)

    async def robots(self, url: str) -> Robots:
        found = self._fresh_or_fetching(source := _source(url))
        if isinstance(found, Future):
            found = await asyncio.shield(asyncio.wrap_future(found))
        return self._lend(source, found)
