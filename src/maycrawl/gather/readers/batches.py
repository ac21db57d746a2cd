"""Rows in batches that are bounded in size as well as in number."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from maycrawl.gather.readers.files import MEGABYTE

Item = TypeVar("Item")
MOST_CHARACTERS = 4 * MEGABYTE
_STEP = 16


def batches(
    items: Iterable[Item], most: int, size_of: Callable[[list[Item]], int]
) -> Iterator[list[Item]]:
    """`size_of` takes a few items at once, since a call for each would slow a long list."""
    remaining, size = iter(items), 0
    batch: list[Item] = []
    while few := list(islice(remaining, min(_STEP, most - len(batch)))):
        batch += few
        size += size_of(few)
        if len(batch) == most or size > MOST_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def numbered_batches(blocks: Iterable[list[str]], most: int) -> Iterator[tuple[range, list[str]]]:
    """Blocks of lines, joined until there are about `most`, with the lines' numbers."""
    first, size, lines = 1, 0, list[str]()
    for block in blocks:
        lines += block
        size += length_of(block)
        if len(lines) >= most or size > MOST_CHARACTERS:
            yield range(first, first + len(lines)), lines
            first, size, lines = first + len(lines), 0, []
    if lines:
        yield range(first, first + len(lines)), lines


def starts_of(texts: Sequence[str], length: int) -> set[str]:
    """Quick where they all start alike, as a log's times and paths do."""
    ends = {min(texts)[:length], max(texts)[:length]} if texts else set()
    return ends if len(ends) == 1 else {text[:length] for text in texts}


def length_of(texts: list[str]) -> int:
    return len("".join(texts))
