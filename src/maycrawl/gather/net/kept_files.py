"""The robots.txt files that a crawler holds: how long each lives, and how many fit."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from maycrawl.gather.net.robots_source import RobotsLogin
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.robots import Robots

LONGEST_LIFE = 24 * 3600
RETRY_AFTER = 60
MOST_ORIGINS = 10_000
MOST_BYTES = 100_000_000


class _Entry(NamedTuple):
    robots: Robots
    expires: float
    is_good: bool
    """False while it only stands for an outage."""
    size: int = 0


class KeptFiles:
    """Threads may share it. Past a bound, the least recently used file is dropped."""

    def __init__(self, most_origins: int, most_bytes: int, clock: Callable[[], float]) -> None:
        self._most_origins, self._most_bytes, self._clock = most_origins, most_bytes, clock
        self._entries: OrderedDict[RobotsLogin, _Entry] = OrderedDict()
        self._bytes = 0
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return len(self._entries)

    def fresh(self, source: RobotsLogin) -> Robots | None:
        with self._lock:
            entry = self._entries.get(source)
            if entry is None or entry.expires <= self._clock():
                return None
            self._entries.move_to_end(source)
            return entry.robots

    def keep(
        self, source: RobotsLogin, answer: Robots | None, max_age: int | None = None
    ) -> Robots:
        """The file to obey, given the site's answer. None stands for no connection."""
        if answer and not GOOGLE.is_server_error(answer.status):
            # Many frameworks send max-age=0 with everything; obeying it would double a crawl.
            life = LONGEST_LIFE if max_age is None else min(max_age or RETRY_AFTER, LONGEST_LIFE)
            entry = _Entry(answer, self._clock() + life, True)
        else:
            good = self.last_good(source)
            robots = good or answer or Robots(b"", 503)
            entry = _Entry(robots, self._clock() + RETRY_AFTER, good is not None)
        with self._lock:
            replaced = self._entries.pop(source, None)
            self._entries[source] = entry._replace(size=replaced.size if replaced else 0)
            self.weigh(source)
        return entry.robots

    def last_good(self, source: RobotsLogin) -> Robots | None:
        entry = self._entries.get(source)
        return entry.robots if entry and entry.is_good else None

    def weigh(self, source: RobotsLogin) -> None:
        """Call after a file has been asked something, since that can make it grow."""
        with self._lock:
            if (entry := self._entries.get(source)) and (size := entry.robots.memory) != entry.size:
                self._entries[source] = entry._replace(size=size)
                self._bytes += size - entry.size
            while len(self._entries) > 1 and (
                len(self._entries) > self._most_origins or self._bytes > self._most_bytes
            ):
                self._bytes -= self._entries.popitem(last=False)[1].size
