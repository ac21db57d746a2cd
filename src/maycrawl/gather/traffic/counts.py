"""Counts for each crawler that fit in bounded memory, whatever a log holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable

OTHER = "(other)"
_MOST_KEYS = 200_000
LONGEST_KEY = 200


class Counts:
    """When it is full, the rarer half moves to OTHER, so a crawler's total stays right."""

    def __init__(self) -> None:
        self._by_agent: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._size = 0
        self.is_cut = False

    def add(self, agent: str, more: Iterable[str]) -> None:
        """Keys or their counts. The caller has cut each to LONGEST_KEY."""
        counter = self._by_agent[agent]
        self._size -= len(counter)
        counter.update(more)
        self._size += len(counter)
        if self._size > _MOST_KEYS:
            self._cut()

    def merge(self, other: "Counts") -> None:
        self.is_cut |= other.is_cut
        for agent, counter in other._by_agent.items():
            self.add(agent, counter)

    def of(self, agent: str) -> Counter[str]:
        return self._by_agent.get(agent, Counter())

    def top(self, agent: str, most: int) -> dict[str, int]:
        """The most first, and the rest as OTHER."""
        counter = self.of(agent)
        ranked = sorted(counter.keys() - {OTHER}, key=lambda key: (-counter[key], key))
        kept = {key: counter[key] for key in ranked[:most]}
        rest = counter.total() - sum(kept.values())
        return kept | {OTHER: rest} if rest else kept

    def _cut(self) -> None:
        for agent, counter in self._by_agent.items():
            self._by_agent[agent] = Counter(self.top(agent, len(counter) // 2))
        self._size = sum(map(len, self._by_agent.values()))
        self.is_cut = True
