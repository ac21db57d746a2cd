"""Real URLs, in batches, so that a list of any length fits in the same memory."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import groupby, repeat
from typing import NamedTuple

from maycrawl.protocol.urls import origin_of

BATCH_SIZE = 4096


class Batch(NamedTuple):
    urls: list[str]
    """Valid URLs or paths."""
    weights: list[float] | None = None
    """Clicks or hits, one for each URL."""
    claims: list[dict[str, int]] | None = None
    """From a log: each URL's hits by the crawler that the User-Agent claimed."""
    from_sitemap: bool = False
    from_public_site: bool = False

    def each_weight(self) -> Iterable[float]:
        return self.weights or repeat(0.0, len(self.urls))

    def pick(self, positions: Sequence[int]) -> "Batch":
        return self._replace(
            urls=[self.urls[position] for position in positions],
            weights=self.weights and [self.weights[position] for position in positions],
            claims=self.claims and [self.claims[position] for position in positions],
        )

    def runs_by_origin(self) -> list[tuple[str | None, "Batch"]]:
        first = origin_of(self.urls[0])
        prefix = f"{first or ''}/"
        if all(map(str.startswith, self.urls, repeat(prefix))):
            return [(first, self)]
        origins = list(map(origin_of, self.urls))
        runs = groupby(range(len(origins)), key=origins.__getitem__)
        return [(origin, self.pick(list(positions))) for origin, positions in runs]

    def in_parts(self) -> Iterator["Batch"]:
        """For a list that was given whole."""
        positions = range(len(self.urls))
        for start in positions[::BATCH_SIZE]:
            yield self.pick(positions[start : start + BATCH_SIZE])


class Impact:
    """How many real URLs something touches, their weight, and the weightiest few."""

    def __init__(self, most_examples: int = 3) -> None:
        self.most_examples = most_examples
        self.urls = 0
        self.weight = 0.0
        self._examples: list[tuple[float, str]] = []

    def add(self, url: str, weight: float = 0.0) -> None:
        self.urls += 1
        self.weight += weight
        if len(self._examples) < self.most_examples or weight > self._examples[-1][0]:
            self._keep([(weight, url)])

    def add_at(self, positions: Sequence[int], urls: list[str], weights: list[float]) -> None:
        self.urls += len(positions)
        self.weight += sum(map(weights.__getitem__, positions))
        best = nlargest(self.most_examples, positions, key=weights.__getitem__)
        self._keep([(weights[position], urls[position]) for position in best])

    def absorb(self, other: "Impact") -> None:
        self.urls += other.urls
        self.weight += other.weight
        self._keep(other._examples)

    def _keep(self, more: list[tuple[float, str]]) -> None:
        merged = sorted(dict.fromkeys(self._examples + more), key=lambda example: -example[0])
        self._examples = merged[: self.most_examples]

    @property
    def examples(self) -> list[str]:
        return [url for _, url in self._examples]
