"""Sorts paths by what a file says of them, so that each distinct answer is worded once."""

from collections.abc import Hashable, Sequence

from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.sieve import Sieve
from maycrawl.protocol.statements import USES
from maycrawl.robots import Robots, in_other_dialect


class Fates:
    """Paths with the same fate get the same verdicts, lines and preferences from each crawler."""

    def __init__(self, robots: Robots, crawlers: Sequence[Crawler]) -> None:
        twins = {c: twin for c in crawlers if (twin := in_other_dialect(c))}
        policies = dict.fromkeys(map(robots.policy, [*crawlers, *twins.values()]))
        indexes = [(policy.dialect, policy.index) for policy in policies]
        for terms in dict.fromkeys(map(robots.terms, crawlers)):
            layers = (layer for use in USES for layer in terms.layers(use))
            indexes += ((terms.access.dialect, layer.rules) for layer in layers)
        # On a path without escapes, the same rules give the same winners in both dialects.
        self._distinct = list({tuple(index.rules): index for _, index in indexes}.values())
        self._indexes = list(dict.fromkeys(indexes))
        self._rivals = {(robots.policy(c), robots.policy(twin)) for c, twin in twins.items()}
        self._unlike_rivals = [(a, b) for a, b in self._rivals if a.rules != b.rules]
        self._sieve = Sieve(rule for index in self._distinct for rule in index.rules)

    def of(self, paths: list[str]) -> list[Hashable]:
        fates: list[Hashable] = [None] * len(paths)
        for position in self._sieve.caught(paths):
            fates[position] = self._of_one(paths[position])
        return fates

    def _of_one(self, path: str) -> Hashable:
        """The line that a dispute names depends on more than the winners."""
        rivals = self._rivals if "%" in path else self._unlike_rivals
        if path == ROBOTS_PATH or any(
            a.winner(path).allow != b.winner(path).allow for a, b in rivals
        ):
            return path
        if "%" in path:
            return "%", *[index.winner(by.normalise(path)).line for by, index in self._indexes]
        return tuple([index.winner(path).line for index in self._distinct])
