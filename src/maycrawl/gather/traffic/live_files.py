"""Which robots.txt a crawler may have gone by when it made a request."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from math import inf
from typing import NamedTuple

from maycrawl.gather.net.kept_files import LONGEST_LIFE
from maycrawl.gather.readers.logs.times import moment_of
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.positions import empty_among
from maycrawl.robots import Robots
from maycrawl.site.traffic import Block


class LiveVersion(NamedTuple):
    """A version of the file, and when `watch` saw it first and last."""

    version: int
    first_seen: str
    last_seen: str
    robots: Robots


class _Span(NamedTuple):
    start: float
    end: float
    version: int | None
    robots: Robots


class LiveFiles:
    def __init__(self, today: Robots, history: Sequence[LiveVersion] = ()) -> None:
        self.today = today
        self._known_since = datetime.fromisoformat(history[0].first_seen) if history else None
        self._spans = list(_spans(history, today))

    def _moment_in_history(self, time: str) -> datetime | None:
        moment = self._known_since and moment_of(time)
        return moment if moment and self._known_since and moment >= self._known_since else None

    def in_history(self, times: Sequence[str]) -> int:
        """How many of these logged times it covers."""
        return sum(map(bool, map(self._moment_in_history, times))) if self._known_since else 0

    def perhaps_blocked(self, paths: list[str], agent: str) -> Sequence[int]:
        """The positions of those that need `block`. An empty path is no request for a page."""
        if self._spans:
            return range(len(paths))
        asked = paths if all(paths) else [path or ROBOTS_PATH for path in paths]
        return empty_among(self.today.policy(agent).allows_many(asked))

    def block(self, path: str, agent: str, time: str) -> Block | None:
        """Only if each version that the crawler may have held forbids the request."""
        held: list[tuple[int | None, Robots]] = [(None, self.today)]
        if moment := self._moment_in_history(time):
            seconds = moment.timestamp()
            held = [(s.version, s.robots) for s in self._spans if s.start <= seconds <= s.end]
        for _, robots in held:
            if robots.allows(path, agent):
                return None
        version, robots = held[-1]
        winner = robots.policy(agent).winner(path)
        return Block(winner.line, str(winner), version)


def _spans(history: Sequence[LiveVersion], today: Robots) -> Iterator[_Span]:
    """A change came at some time between two polls, and a copy is kept for a day after it."""
    starts = [-inf, *(_seconds(seen.last_seen) for seen in history)]
    ends = [*(_seconds(seen.first_seen) + LONGEST_LIFE for seen in history[1:]), inf]
    for seen, start, end in zip(history, starts, ends, strict=False):
        yield _Span(start, end, seen.version, seen.robots)
    if history and history[-1].robots.body != today.body:
        yield _Span(starts[-1], inf, None, today)


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()
