"""Rules filed by their head, the literal run they start with, so big files are not scanned."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import chain
from operator import itemgetter

from maycrawl.protocol.patterns import NO_RULE, ROBOTS_PATH, Glob, Rule, matches, rank_order, ranked

_Entry = tuple[int, str, Rule]
"""A rule with its place in the ranking and its longest later run, a quick first test."""

_CROWDED = 100
_PIECE = 4


class Bucket:
    """The rules with one head, best first."""

    __slots__ = ("_last", "by_piece", "entries", "head", "parent")

    def __init__(self, head: str) -> None:
        self.head = head
        self.entries: list[_Entry] = []
        self.by_piece: dict[str, list[_Entry]] = {}
        # The bucket with the longest head that starts this one.
        self.parent: Bucket | None = None
        self._last: tuple[str, list[_Entry]] | None = None

    def file_by_piece(self) -> None:
        """Hundreds of `/*word` rules share a head; file each under a rare piece of its word."""
        pieces = {run: set(_pieces(run[:64]) or [""]) for _, run, _ in self.entries}
        counts = Counter(piece for found in pieces.values() for piece in found)
        for entry in self.entries:
            rarest = min(pieces[entry[1]], key=lambda piece: (counts[piece], piece))
            self.by_piece.setdefault(rarest, []).append(entry)

    def candidates(self, path: str) -> list[_Entry]:
        if not self.by_piece:
            return self.entries
        last = self._last  # a proof asks about the same path several times running
        if last is None or last[0] != path:
            filed = filter(None, map(self.by_piece.get, {"", *_pieces(path)}))
            self._last = last = path, sorted(chain.from_iterable(filed))
        return last[1]


def _pieces(text: str) -> list[str]:
    return [text[start : start + _PIECE] for start in range(len(text) - _PIECE + 1)]


class RuleIndex:
    """Cheap to build, and answers with the winning rule."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        distinct: dict[tuple[int | None, int, Glob], Rule] = {}
        for rule in rules:
            distinct.setdefault((rule.line, rule.length, rule.glob), rule)
        self.rules = ranked(distinct.values())
        self._heads = sorted({"", *(rule.glob[0] for rule in self.rules)})
        self._buckets = [Bucket(head) for head in self._heads]
        for before, bucket in zip(self._buckets, self._buckets[1:], strict=False):
            while not bucket.head.startswith(before.head) and before.parent:
                before = before.parent
            bucket.parent = before
        by_head = dict(zip(self._heads, self._buckets, strict=True))
        for place, rule in enumerate(self.rules):
            glob = rule.glob
            run = glob[1] if len(glob) == 2 else max(glob[1:], key=len, default="")
            by_head[glob[0]].entries.append((place, run, rule))
        for bucket in self._buckets:
            if len(bucket.entries) > _CROWDED:
                bucket.file_by_piece()
        self._by_verdict: dict[bool, RuleIndex] = {}

    def with_verdict(self, allow: bool) -> "RuleIndex":
        if allow not in self._by_verdict:
            self._by_verdict[allow] = RuleIndex(rule for rule in self.rules if rule.allow == allow)
        return self._by_verdict[allow]

    def starting(self, text: str) -> Iterator[Bucket]:
        """The buckets whose head starts the text, longest first."""
        bucket: Bucket | None = self._buckets[bisect_right(self._heads, text) - 1]
        while bucket:
            if text.startswith(bucket.head):
                yield bucket
            bucket = bucket.parent

    def scan_size(self, path: str) -> int:
        """How many rules `winner` may have to try."""
        size = 0
        for bucket in self.starting(path):
            size += len(bucket.candidates(path)) + (4 * len(path) if bucket.by_piece else 0)
        return size

    def winner(self, path: str, without: Container[int | None] = ()) -> Rule:
        """The deciding rule for a normalised path, leaving out the lines in `without`."""
        best, best_place = NO_RULE, len(self.rules)
        if path == ROBOTS_PATH:
            return best
        # `starting`, spelt out: this loop runs once for each URL of a long list.
        bucket: Bucket | None = self._buckets[bisect_right(self._heads, path) - 1]
        while bucket:
            if path.startswith(bucket.head):
                entries = bucket.candidates(path) if bucket.by_piece else bucket.entries
                for place, run, rule in entries:
                    if place > best_place:
                        break
                    # Most rules are just a head, which has been seen to match.
                    is_prefix = not run and len(rule.glob) == 2
                    is_match = is_prefix or (run in path and matches(rule.glob, path))
                    if is_match and rule.line not in without:
                        best, best_place = rule, place
                        break
            bucket = bucket.parent
        return best

    def near(self, glob: Glob, below: Rule | None = None) -> Iterator[Rule]:
        """The rules whose head lets them share a URL with the glob, and that `below` outranks."""
        first = bisect_right(self.rules, rank_order(below), key=rank_order) if below else 0
        if first == len(self.rules):
            return
        for bucket in self._meeting(glob):
            entries = bucket.entries
            for position in range(bisect_left(entries, first, key=itemgetter(0)), len(entries)):
                yield entries[position][2]

    def _meeting(self, glob: Glob) -> Iterator[Bucket]:
        head = glob[0]
        yield from self.starting(head)
        if len(glob) > 1:
            for position in range(bisect_right(self._heads, head), len(self._heads)):
                if not self._heads[position].startswith(head):
                    break
                yield self._buckets[position]
