"""Which robots.txt a crawler may have gone by when it made a request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import compress
from math import inf
from operator import not_
from typing import NamedTuple

from maycrawl.gather.net.kept_files import LONGEST_LIFE
from maycrawl.gather.readers.logs.times import moment_of
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.policy import Policy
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
        self._policies: dict[str, Policy] = {}
        """Today's. A log may name more crawlers than `Robots` remembers."""

    def _moment_in_history(self, time: str) -> datetime | None:
        moment = self._known_since and moment_of(time)
        return moment if moment and self._known_since and moment >= self._known_since else None

    def in_history(self, times: Sequence[str]) -> Iterable[object]:
        """For each logged time, whether it covers that. Empty if there is no history."""
        return map(self._moment_in_history, times) if self._known_since else ()

    def perhaps_blocked(self, paths: Sequence[str], agents: Sequence[str]) -> Iterator[int]:
        """The positions of those that need `block`. An empty path is no request for a page."""
        if self._spans:
            yield from range(len(paths))
            return
        by_policy: defaultdict[Policy, list[int]] = defaultdict(list)
        for new in set(agents).difference(self._policies):
            self._policies[new] = self.today.policy(new)
        for position, policy in enumerate(map(self._policies.__getitem__, agents)):
            by_policy[policy].append(position)
        for policy, positions in by_policy.items():
            verdicts = policy.allows_many([paths[one] or ROBOTS_PATH for one in positions])
            yield from compress(positions, map(not_, verdicts))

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
