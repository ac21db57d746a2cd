"""How many real URLs something touches, and what they are worth."""

from collections.abc import Iterable, Sequence
from functools import cache
from heapq import nlargest
from operator import itemgetter

from maycrawl.robots import Robots
from maycrawl.site.urls import ClaimFilter, UrlBatch
from maycrawl.site.weights import Scale, Weights


def hits_by(tokens: Iterable[str], *files: Robots) -> ClaimFilter:
    """`*` stands for each crawler that neither the catalogue nor the files name."""
    wanted = {token.lower() for token in tokens}

    @cache
    def counts(claim: str) -> bool:
        if claim.lower() in wanted:
            return True
        if "*" not in wanted or files[0].catalogue.entry(claim):
            return False
        return all(robots.selection(claim).reason != "named" for robots in files)

    return counts


class Impact:
    def __init__(self, scale: Scale, counts: ClaimFilter, most_examples: int = 3) -> None:
        self.scale = scale
        self.urls = 0
        self.weights = Weights(**dict.fromkeys(scale.measures, 0.0))
        self.fingerprint = 0
        """Equal for two impacts on the same URLs."""
        self._counts = counts
        self._most_examples = most_examples
        self._examples: list[tuple[tuple[float, ...], str]] = []

    @classmethod
    def joined(cls, parts: Sequence["Impact"]) -> "Impact":
        """Of different URLs, on the scale of the first."""
        whole = cls(parts[0].scale, parts[0]._counts, parts[0]._most_examples)
        whole.urls = sum(part.urls for part in parts)
        measures = whole.scale.measures
        whole.weights = Weights(**{m: sum(part.weights.of(m) for part in parts) for m in measures})
        whole._keep([example for part in parts for example in part._examples])
        return whole

    def add(self, batch: UrlBatch, positions: Sequence[int]) -> None:
        if not positions:
            return
        self.urls += len(positions)
        some = () if len(positions) == batch.size else positions
        self.fingerprint = hash((self.fingerprint, batch.url_at(0), *some))
        columns = {m: batch.column(m, positions, self._counts) for m in self.scale.measures}
        self.weights = Weights(**{m: self.weights.of(m) + sum(c) for m, c in columns.items()})
        if columns and self._most_examples:
            ranked = zip(zip(*columns.values(), strict=True), positions, strict=True)
            best = nlargest(self._most_examples, ranked, key=itemgetter(0))
        else:
            best = [((), position) for position in positions[: self._most_examples]]
        self._keep([(rank, batch.url_at(position)) for rank, position in best])

    def add_hits_of(self, other: "Impact") -> None:
        """The same URLs, for other crawlers."""
        self.weights = self.weights.plus_hits(other.weights)
        self._keep(other._examples)

    def _keep(self, more: list[tuple[tuple[float, ...], str]]) -> None:
        best: dict[str, tuple[float, ...]] = {}
        for rank, url in sorted(self._examples + more, key=itemgetter(0), reverse=True):
            best.setdefault(url, rank)
        self._examples = [(rank, url) for url, rank in best.items()][: self._most_examples]

    @property
    def examples(self) -> list[str]:
        """The weightiest few."""
        return [url for _, url in self._examples]

    @property
    def weighed_examples(self) -> list[tuple[tuple[float, ...], str]]:
        """Each after its numbers, in the order of the scale."""
        return self._examples

    @property
    def rank(self) -> tuple[float, ...]:
        """A sort key that puts the largest first."""
        return (*self.scale.rank(self.weights), -self.urls)

    @property
    def in_brackets(self) -> str:
        return f" ({self.scale.words(self.weights)})" if self.scale.measures else ""
