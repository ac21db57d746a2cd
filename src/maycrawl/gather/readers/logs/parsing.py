"""From one file to a hit for each of its lines, with times that can be read."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import MOST_CHARACTERS, batches
from maycrawl.gather.readers.logs import format_string, json_arrays, local_dates
from maycrawl.gather.readers.logs.hit import TIME, Hit, with_field
from maycrawl.gather.readers.logs.recognition import Recogniser, after_header
from maycrawl.gather.readers.logs.sources import LogOptions
from maycrawl.gather.readers.streams import Stream, uncut_blocks
from maycrawl.gather.readers.uncut_lines import text_of
from maycrawl.outcome import Outcome

_CHARACTERS_AT_ONCE, _RECORDS_AT_ONCE = 192 * 1024, 512
"""So few stay in the processor's cache through all the passes over them."""
_LINES_TO_LEARN_FROM = 8192
_SAMPLE = 100
_Lines = tuple[Sequence[int], Sequence[str]]
"""Their numbers, and their texts."""


class Batch(NamedTuple):
    numbers: Sequence[int]
    lines: Sequence[str]
    hits: list[Hit | None]
    is_table: bool

    def sample(self) -> list[Hit]:
        """A program writes all lines alike, but a person may have changed any cell of a table."""
        step = 1 if self.is_table else len(self.hits) // _SAMPLE + 1
        return list(filter(None, self.hits[::step]))

    def texts(self, field: int) -> Iterator[tuple[int, str]]:
        """Each with the number of its line."""
        return ((n, hit[field]) for n, hit in zip(self.numbers, self.hits, strict=True) if hit)


def parsed(stream: Stream, options: LogOptions, needs_times: bool) -> Outcome[Iterator[Batch]]:
    """A file whose dates may have the day or the month first is read twice."""
    if stream.peek(4) == b"PK\x03\x04":
        raise InputError(f"{stream.label} is a zip or a workbook. Unpack it, or save it as CSV.")
    read = partial(_batches, stream, options)
    rest = read()
    if not needs_times or not (first := next(rest, None)):
        return Outcome(rest)
    whole = chain([first], rest)
    sample = [hit[TIME] for hit in first.sample()]
    if any(map(local_dates.has_an_order, sample)):
        times = (time for batch in whole for time in batch.texts(TIME))
        order = local_dates.settled(times, stream.label)
        return Outcome(map(partial(_with_times, order.result), read()), order.problems)
    if local_dates.are_serial(sample):
        return Outcome(map(partial(_with_times, local_dates.from_serial), whole))
    return Outcome(whole)


def _with_times(rewrite: local_dates.Rewrite, batch: Batch) -> Batch:
    hits = [hit and with_field(hit, TIME, rewrite(hit[TIME])) for hit in batch.hits]
    return batch._replace(hits=hits)


def _batches(stream: Stream, options: LogOptions) -> Iterator[Batch]:
    rest = _numbered_lines(stream, options)
    numbers, lines = _enough_to_learn_from(rest)
    if not lines:
        return
    table, lines = (None, lines) if options.format else after_header(lines)
    recogniser = Recogniser(format_string.parser_for(options.format) if options.format else table)
    yield Batch(numbers, lines, recogniser.hits(lines), table is not None)
    for numbers, lines in rest:
        if (hits := recogniser.usual_hits(lines)) is None:
            numbers, lines = _enough_to_learn_from(chain([(numbers, lines)], rest))
            hits = recogniser.hits(lines)
        yield Batch(numbers, lines, hits, table is not None)


def _enough_to_learn_from(rest: Iterator[_Lines]) -> _Lines:
    """A few lines may not show which field is which, or how dates are written."""
    numbers, lines, size = list[int](), list[str](), 0
    for more_numbers, more_lines in rest:
        numbers += more_numbers
        lines += more_lines
        size += len(text_of(more_lines))
        if len(lines) >= _LINES_TO_LEARN_FROM or size > MOST_CHARACTERS:
            break
    return numbers, lines


def _numbered_lines(stream: Stream, options: LogOptions) -> Iterator[_Lines]:
    # Servers write ASCII; only a Windows shell's copy is UTF-16. A crash leaves NULs.
    encoding = options.encoding or json.detect_encoding(stream.peek(4).lstrip(b"\0"))
    if json_arrays.is_array(stream, encoding):
        records = json_arrays.records(stream, encoding)
        for some in batches(records, _RECORDS_AT_ONCE, lambda few: sum(len(r[1]) for r in few)):
            yield [number for number, _ in some], [text for _, text in some]
        return
    first = 1
    for lines in uncut_blocks(stream, encoding, "replace", _CHARACTERS_AT_ONCE):
        yield range(first, first + len(lines)), lines
        first += len(lines)
