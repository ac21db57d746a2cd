"""Counts for each crawler that fit in bounded memory, whatever a log holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress

from maycrawl.site.url_store import add_up

OTHER = "(other)"
_MOST_KEYS = 200_000
LONGEST_KEY = 200


class Counts:
    """When it is full, the rarer half moves to OTHER, so a crawler's total stays right."""

    def __init__(self) -> None:
        # A Counter takes twice as long as a plain dict to add one.
        self._by_agent: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._size_at_most = 0
        self.is_cut = False

    def add(self, agents: Sequence[str], keys: Iterable[str]) -> None:
        """Each hit's crawler and key, which the caller has cut to LONGEST_KEY."""
        by_agent = self._by_agent
        for agent, key in zip(agents, keys, strict=True):
            counts = by_agent[agent]
            counts[key] = counts.get(key, 0) + 1
        self._grow(len(agents))

    def add_several(self, agents: Sequence[str], keys: Sequence[Sequence[str]]) -> None:
        """Each hit has any number of keys."""
        having = compress(zip(agents, keys, strict=True), keys)
        self.add([agent for agent, its in having for _ in its], chain.from_iterable(keys))

    def merge(self, other: "Counts") -> None:
        self.is_cut |= other.is_cut
        for agent, counts in other._by_agent.items():
            add_up(self._by_agent[agent], counts)
            self._grow(len(counts))

    def of(self, agent: str) -> Counter[str]:
        """A copy."""
        return Counter(self._by_agent.get(agent))

    def hits(self, agent: str, key: str) -> int:
        return self._by_agent[agent].get(key, 0)

    def top(self, agent: str, most: int) -> dict[str, int]:
        """The most first, and the rest as OTHER."""
        counter = self.of(agent)
        ranked = sorted(counter.keys() - {OTHER}, key=lambda key: (-counter[key], key))
        kept = {key: counter[key] for key in ranked[:most]}
        rest = counter.total() - sum(kept.values())
        return kept | {OTHER: rest} if rest else kept

    def _grow(self, new_keys_at_most: int) -> None:
        self._size_at_most += new_keys_at_most
        if self._size_at_most <= _MOST_KEYS:
            return
        if self._size() > _MOST_KEYS:
            for agent, counts in self._by_agent.items():
                self._by_agent[agent] = self.top(agent, len(counts) // 2)
            self.is_cut = True
        self._size_at_most = self._size()

    def _size(self) -> int:
        return sum(map(len, self._by_agent.values()))
