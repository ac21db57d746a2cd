"""Places in long lists, found without a Python step for each item."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, chain, compress, count, filterfalse, repeat
from operator import not_
from typing import TypeVar

Value = TypeVar("Value")


def positions_of(value: Value, values: list[Value]) -> list[int]:
    """Quick where few of them have the value."""
    positions = [-1]
    with suppress(ValueError):
        while True:
            positions.append(values.index(value, positions[-1] + 1))
    return positions[1:]


def empty_among(values: Iterable[object]) -> list[int]:
    """The positions of those that are empty or false."""
    return list(compress(count(), map(not_, values)))


def others_than(positions: Sequence[int], size: int) -> list[int]:
    return list(filterfalse(set(positions).__contains__, range(size)))


def lines_found(searches: Iterable[re.Pattern[str]], text: str) -> list[int]:
    """The text has a newline before each line, and each hit runs to the end of its line.

    A search that starts with a literal skips to it far sooner than `re` tries each line.
    """
    hits = chain.from_iterable(search.finditer(text) for search in searches)
    line_ends = sorted(set(map(re.Match.end, hits)))
    lines_between = map(text.count, repeat("\n"), [0, *line_ends], line_ends)
    return list(accumulate(lines_between, initial=-1))[1:]
