"""Collects URLs from all sources and merges those that repeat, in the order first seen.

Long lists wait in a temporary database. Most have few repeats or none, so hashes first pick
out the URLs that might repeat, and only those are compared.
"""

import marshal
import weakref
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, groupby
from math import inf
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from maycrawl.site.urls import Mark, Origin, UrlBatch
from maycrawl.site.weights import Measure

if TYPE_CHECKING:
    import sqlite3

Key = TypeVar("Key")
Number = TypeVar("Number", int, float)

_MOST_IN_MEMORY, _MOST_BETWEEN_SPILLS = 100_000_000, 8_000_000
_OVERHEAD = 200
"""Bytes for each URL, besides its text."""
_MOST_SUSPECTS = 250_000
_MIXED = "several origins"
_HASH_RANGES = [*(float((number - 32) << 58) for number in range(64)), inf]

_TABLES = """
    PRAGMA page_size = 65536;
    PRAGMA journal_mode = OFF;
    CREATE TABLE batches (batch BLOB);
    CREATE TABLE hashes (range INTEGER, hashes BLOB);
    CREATE INDEX hashes_by_range ON hashes (range);
    CREATE TABLE suspects (origin TEXT, path TEXT, place INTEGER, facts BLOB);
    CREATE TABLE merged (place INTEGER PRIMARY KEY, facts BLOB);  -- NULL for a repeat
"""


class _Facts(NamedTuple):
    """What one row says of its URL."""

    marks: int
    numbers: dict[Measure, float]
    claims: dict[str, int]
    refused: dict[str, int]


class UrlStore:
    """Add batches, merge once, then read as often as needed."""

    def __init__(self) -> None:
        self.counts: Counter[Origin] = Counter()
        """Rows until `merge`, and distinct URLs after it."""
        self._waiting: list[UrlBatch] = []
        self._waiting_size = 0
        self._database: sqlite3.Connection | None = None
        self._home: Origin = None
        self._seen: dict[tuple[int, Origin], set[str]] = {}
        """The paths of rows without numbers, by marks and origin, for as long as all fit."""

    def add(self, batch: UrlBatch) -> None:
        batch = self._without_plain_repeats(batch)
        self.counts.update(batch.origin_counts)
        self._waiting.append(batch)
        self._waiting_size += _size_of(batch)
        is_on_disk = self._database or batch.claims  # a log's rows are far larger than their text
        if self._waiting_size > (_MOST_BETWEEN_SPILLS if is_on_disk else _MOST_IN_MEMORY):
            self._spill()

    def _without_plain_repeats(self, batch: UrlBatch) -> UrlBatch:
        """A row that says the very same as one of the first rows adds nothing."""
        marks, size = batch.marks[0], batch.size
        if batch.numbers or batch.claims or marks & Mark.TYPED or batch.marks.count(marks) < size:
            return batch
        is_mixed = not batch.has_one_origin
        keys = batch.urls() if is_mixed else batch.paths
        seen = self._seen.setdefault((marks, _MIXED if is_mixed else batch.origins[0]), set())
        distinct = set(keys)
        again = distinct & seen
        if self._database is None:
            seen |= distinct
        if not (suspects := again if len(distinct) == size else distinct):
            return batch
        repeats = []
        for position in compress(range(size), map(suspects.__contains__, keys)):
            if keys[position] in again:
                repeats.append(position)
            again.add(keys[position])
        return batch.without(repeats)

    def merge(self, home: Origin) -> None:
        """Bare paths belong to `home`."""
        if home and None in self.counts:
            self._home = home
            self.counts[home] += self.counts.pop(None)
        if self._may_have_repeats():
            database = self._spill()
            if (suspects := self._repeated_hashes(database)) != set():
                self._merge_suspects(database, suspects)

    def _may_have_repeats(self) -> bool:
        known = [len(paths) for (_, of), paths in self._seen.items() if of != _MIXED]
        if self.counts.total() in known:
            return False
        self._seen.clear()
        in_memory = set[str]().union(*(batch.paths for batch in self._waiting))
        return len(in_memory) < self.counts.total()

    def batches(self) -> Iterator[UrlBatch]:
        start = 0
        for batch in self._as_added():
            end = start + batch.size
            if self._database:
                query = "SELECT place - ?1, facts FROM merged WHERE place >= ?1 AND place < ?2"
                if changes := self._database.execute(query, (start, end)).fetchall():
                    batch = _changed(batch, dict(changes))
            if batch.size:
                yield batch
            start = end

    def _as_added(self) -> Iterator[UrlBatch]:
        batches: Iterator[UrlBatch] = iter(self._waiting)
        if self._database:
            rows = self._database.execute("SELECT batch FROM batches ORDER BY rowid")
            batches = (UrlBatch(*marshal.loads(data)) for (data,) in rows)
        for batch in batches:
            if self._home and None in batch.origins:
                batch = batch._replace(origins=[origin or self._home for origin in batch.origins])
            yield batch

    def _spill(self) -> "sqlite3.Connection":
        import sqlite3  # a few typed URLs never get here, and start sooner without it

        if self._database is None:
            self._database = sqlite3.connect("", check_same_thread=False)
            weakref.finalize(self, self._database.close)
            self._database.executescript(_TABLES)
        hashes: list[float] = []
        for batch in self._waiting:
            self._database.execute("INSERT INTO batches VALUES (?)", (marshal.dumps(tuple(batch)),))
            hashes += _hashes(batch)
        self._waiting.clear()
        self._waiting_size = 0
        hashes.sort()
        cuts = [bisect_left(hashes, start) for start in _HASH_RANGES]
        for number in range(len(cuts) - 1):
            part = array("d", hashes[cuts[number] : cuts[number + 1]]).tobytes()
            self._database.execute("INSERT INTO hashes VALUES (?, ?)", (number, part))
        return self._database

    def _repeated_hashes(self, database: "sqlite3.Connection") -> set[float] | None:
        """None if there are too many to hold."""
        repeated: set[float] = set()
        for number in range(len(_HASH_RANGES) - 1):
            parts = database.execute("SELECT hashes FROM hashes WHERE range = ?", (number,))
            hashes = array("d", b"".join(part for (part,) in parts))
            if len(set(hashes)) < len(hashes):
                repeated.update(value for value, times in Counter(hashes).items() if times > 1)
            if len(repeated) > _MOST_SUSPECTS:
                return None
        return repeated

    def _merge_suspects(
        self, database: "sqlite3.Connection", suspects: Collection[float] | None
    ) -> None:
        start = 0
        for batch in self._as_added():
            places: Iterable[int] = range(len(batch.paths))
            if suspects is not None:
                places = compress(places, map(suspects.__contains__, _hashes(batch)))
            rows = [
                (
                    batch.origins[n],
                    batch.paths[n],
                    start + n,
                    marshal.dumps(tuple(_facts_at(batch, n))),
                )
                for n in places
            ]
            database.executemany("INSERT INTO suspects VALUES (?, ?, ?, ?)", rows)
            start += batch.size
        ordered = database.execute("SELECT * FROM suspects ORDER BY origin, path, place")
        database.executemany("INSERT INTO merged VALUES (?, ?)", self._merged(ordered))

    def _merged(
        self, ordered: Iterator[tuple[Origin, str, int, bytes]]
    ) -> Iterator[tuple[int, bytes | None]]:
        for (origin, _), rows in groupby(ordered, itemgetter(0, 1)):
            same = iter(rows)
            _, _, first, data = next(same)
            total, typed_again, is_repeated = _Facts(*marshal.loads(data)), [], False
            for _, _, place, data in same:
                facts, is_repeated = _Facts(*marshal.loads(data)), True
                total = _sum(total, facts)
                self.counts[origin] -= 1
                if facts.marks & Mark.TYPED:
                    typed_again.append(place)
                else:
                    yield place, None
            if is_repeated:
                yield first, marshal.dumps(tuple(total))
            for place in typed_again:
                repeat = total._replace(marks=total.marks | Mark.REPEAT.value)
                yield place, marshal.dumps(tuple(repeat))


def _hashes(batch: UrlBatch) -> Iterator[float]:
    """Floats sort twice as fast as integers of this size."""
    return map(float, map(hash, batch.paths))


def _size_of(batch: UrlBatch) -> int:
    return len("".join(batch.paths)) + len("".join(batch.written)) + _OVERHEAD * batch.size


def _facts_at(batch: UrlBatch, position: int) -> _Facts:
    numbers = {measure: column[position] for measure, column in batch.numbers.items()}
    claims, refused = (each[position] if each else {} for each in (batch.claims, batch.refused))
    return _Facts(batch.marks[position], numbers, claims, refused)


def add_up(sums: dict[Key, Number], more: dict[Key, Number]) -> None:
    """Rows hold plain dicts, since a Counter cannot be marshalled."""
    for key, number in more.items():
        sums[key] = sums.get(key, 0) + number


def _sum(total: _Facts, more: _Facts) -> _Facts:
    add_up(total.numbers, more.numbers)
    add_up(total.claims, more.claims)
    add_up(total.refused, more.refused)
    return total._replace(marks=total.marks | more.marks)


def _changed(batch: UrlBatch, changes: dict[int, bytes | None]) -> UrlBatch:
    size = batch.size
    for position, data in changes.items():
        if data is None:
            continue
        facts = _Facts(*marshal.loads(data))
        batch.marks[position] = facts.marks
        for measure, number in facts.numbers.items():
            if measure not in batch.numbers:
                batch.numbers[measure] = [0.0] * size
            batch.numbers[measure][position] = number
        if facts.claims:
            claims = batch.claims or [{} for _ in range(size)]
            refused = batch.refused or [{} for _ in range(size)]
            claims[position], refused[position] = facts.claims, facts.refused
            batch = batch._replace(claims=claims, refused=refused)
    return batch.without(sorted(position for position, data in changes.items() if data is None))
