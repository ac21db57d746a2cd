"""JSON whose records are not one to a line: arrays, Azure's `records`, and indented objects."""

import json
import re
from collections.abc import Iterator

from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import batches, length_of
from maycrawl.gather.readers.streams import LINE_LIMIT, Stream, text_lines

_WRAPPER = r'\{\s*"records"\s*:\s*\['
_STARTS_AN_ARRAY = re.compile(rf"\s*(?:\[\s*[{{\]]|{_WRAPPER}|\{{ *[\r\n])").match
_BETWEEN_RECORDS = re.compile(rf"(?>[\s,\[\]}}]++|{_WRAPPER})*+")
_LINE_BREAK = re.compile(r"[\r\n]\s*")
_DECODE = json.JSONDecoder().raw_decode


def is_array(stream: Stream, encoding: str) -> bool:
    start = next(batches(text_lines(stream, encoding, "replace", cuts=True), 10, length_of), [])
    return _STARTS_AN_ARRAY("".join(start)) is not None


def records(stream: Stream, encoding: str) -> Iterator[tuple[int, str]]:
    """Each as one line of text, with the number of the line where it starts.

    Only a few are in memory at once, since an export may be one line of gigabytes.
    """
    pieces = batches(text_lines(stream, encoding, "replace", cuts=True), 100_000, length_of)
    text, at, line = "", 0, 1
    while True:
        start = found.end() if (found := _BETWEEN_RECORDS.match(text, at)) else at
        line, at = line + text.count("\n", at, start), start
        if len(text) - at < LINE_LIMIT and (more := next(pieces, None)):
            text, at = text[at:] + "".join(more), 0
            continue
        if at == len(text):
            return
        end = _end_of_record(text, at, f"{stream.label}, line {line}")
        yield line, _LINE_BREAK.sub(" ", text[at:end])
        line, at = line + text.count("\n", at, end), end


def _end_of_record(text: str, start: int, place: str) -> int:
    try:
        return _DECODE(text, start)[1]
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "it holds too much"
        raise InputError(
            f"{place}: the JSON record that starts here is damaged, cut off or over 1 MB ({cause})."
        ) from None
