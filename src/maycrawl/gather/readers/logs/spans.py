"""Cuts a large log at line ends, so that several workers can read it."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import IO, TYPE_CHECKING

from maycrawl.gather.readers.files import MEGABYTE, label_of, open_binary
from maycrawl.gather.readers.logs import combined
from maycrawl.gather.readers.logs.sources import LogFile
from maycrawl.gather.readers.streams import FILE_LIMIT, LINE_LIMIT, Stream, open_file

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

SPAN = 32 * MEGABYTE
"""Where it cannot be forked, a worker takes as long to start as to read a fifth of this."""
_LONGEST = 8
"""A span grows to at most this many times SPAN."""
_SAMPLE = 64 * 1024


def in_spans(file: LogFile, cores: int) -> list[LogFile]:
    """Only where each line stands alone: not in a packed file, in JSON or under a header."""
    size = os.path.getsize(file.path)  # noqa: PTH202
    if not 2 * SPAN <= size <= FILE_LIMIT:
        return [file]
    with open_binary(file.path) as data:
        lines = data.read(_SAMPLE).decode("utf-8", "replace").split("\n")[:-1]
        is_text = bool(lines) and "\0" not in lines[0]
        if not (is_text and (parser := combined.learn(lines)) and parser(lines[0])):
            return [file]
        # Each span's counts must be sent and added up, so they grow once every core has one.
        spans_a_core = math.ceil(size / (cores * _LONGEST * SPAN))
        spans = min(size // SPAN, cores * spans_a_core)
        cuts = [0]
        for start in range(0, size, math.ceil(size / spans))[1:]:
            data.seek(start)
            if data.readline(LINE_LIMIT).endswith(b"\n") and data.tell() < size:
                cuts.append(data.tell())
    return [file._replace(span=span) for span in pairwise([*cuts, size])]


@contextmanager
def open_log(file: LogFile) -> Iterator[Stream]:
    if not file.span:
        with open_file(file.path) as stream:
            yield stream
        return
    with open_binary(file.path) as whole, io.BufferedReader(_FilePart(whole, *file.span)) as part:
        start, end = file.span
        counted_from = f" after byte {start:,}" if start else ""
        yield Stream(label_of(file.path), part, part, end - start, FILE_LIMIT, counted_from)


class _FilePart(io.RawIOBase):
    """A part of a file, as if it were a file."""

    def __init__(self, whole: IO[bytes], start: int, end: int) -> None:
        self._whole, self._start, self._end = whole, start, end
        whole.seek(start)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = (self._start, self._whole.tell(), self._end)[whence]
        return self._whole.seek(origin + offset) - self._start

    def tell(self) -> int:
        return self._whole.tell() - self._start

    def readinto(self, buffer: "WriteableBuffer") -> int:
        room = memoryview(buffer)
        data = self._whole.read(max(min(len(room), self._end - self._whole.tell()), 0))
        room[: len(data)] = data
        return len(data)
