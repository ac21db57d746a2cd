"""The same export may come twice, as a zip and as the table that was unpacked from it."""

from collections.abc import Iterator

from maycrawl.outcome import Problem
from maycrawl.site.urls import Mark, UrlBatch
from maycrawl.site.weights import Measure
from maycrawl.wording import listing


class Weighing:
    """Counts the numbers of each export once, and tells which were added up."""

    def __init__(self) -> None:
        self._first_with: dict[int, tuple[int, str]] = {}
        """By the hash of a batch: the place and name of the first source that held it."""
        self._names: dict[Measure, dict[int, str]] = {}
        self._repeats: dict[str, str] = {}

    def once(self, batch: UrlBatch, label: str, place: int) -> UrlBatch:
        """`place` is that of its source among all. A single row may well be the same by chance."""
        if not (any(map(any, batch.numbers.values())) and batch.marks[0] & Mark.LIST):
            return batch
        rows = zip(batch.origins, batch.paths, *batch.numbers.values(), strict=True)
        content = hash((*batch.numbers, frozenset(rows)))
        first_place, first = self._first_with.setdefault(content, (place, label))
        if first_place != place and batch.size > 1:
            self._repeats[label] = first
            return batch._replace(numbers={name: [0.0] * batch.size for name in batch.numbers})
        for measure in batch.numbers:
            self._names.setdefault(measure, {})[place] = label
        return batch

    def notes(self) -> Iterator[Problem]:
        for label, first in self._repeats.items():
            message = f"{label} repeats the rows and numbers of {first}, so they count once."
            yield Problem("note", "input-guessed", message)
        for names in (list(each.values()) for each in self._names.values() if len(each) > 1):
            message = f"The numbers of {listing(names)} are added up for each URL that they share."
            yield Problem("note", "input-guessed", message)
