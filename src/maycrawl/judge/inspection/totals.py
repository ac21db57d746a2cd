"""Many inspections, summed up by outcome and by cause."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

from maycrawl.judge.inspection import Ending, Hidden
from maycrawl.judge.inspection.actions import NextStep
from maycrawl.judge.inspection.ending import Inspection
from maycrawl.site.impact import Impact
from maycrawl.site.urls import UrlBatch
from maycrawl.site.weights import Scale

_MOST_EXAMPLES = 20


class Inspected(NamedTuple):
    """One listed URL, for one crawler."""

    position: int
    """In its batch."""
    inspection: Inspection
    step: NextStep


class Fate(NamedTuple):
    """What the URLs of one cause share."""

    agent: str
    outcome: Ending
    hidden: Hidden | None
    cause: str
    step: NextStep


class InspectionTotals:
    def __init__(
        self, scale: Scale, batches: Iterable[tuple[UrlBatch, Sequence[Inspected]]]
    ) -> None:
        def impact() -> Impact:
            return Impact(scale, lambda claim: False, _MOST_EXAMPLES)

        self.all = impact()
        self._by_outcome: defaultdict[tuple[str, Ending], Impact] = defaultdict(impact)
        self._by_fate: defaultdict[Fate, Impact] = defaultdict(impact)
        for batch, inspected in batches:
            self.all.add(batch, range(batch.size))
            alike: defaultdict[Fate, list[int]] = defaultdict(list)
            for position, one, step in inspected:
                alike[Fate(one.crawler.token, one.outcome, one.hidden, one.cause, step)].append(
                    position
                )
            for fate, positions in alike.items():
                self._by_fate[fate].add(batch, positions)
                self._by_outcome[fate.agent, fate.outcome].add(batch, positions)

    def outcomes(self, agent: str) -> list[tuple[Ending, Impact]]:
        keys = ((agent, outcome) for outcome in get_args(Ending))
        found = [(key[1], self._by_outcome[key]) for key in keys if key in self._by_outcome]
        return sorted(found, key=lambda pair: pair[1].rank)

    @property
    def fates(self) -> list[tuple[Fate, Impact]]:
        """Those that call for an action first, and then by what is at stake."""
        return sorted(
            self._by_fate.items(),
            key=lambda pair: (
                pair[0].step.action == "none",
                pair[0].outcome != "unknown",
                pair[1].rank,
            ),
        )
