"""The body of an archived HTTP answer, which is stored in its chunks and its compression."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import IO

from maycrawl.gather.readers.content_codings import BodyDecoder, compressions_in
from maycrawl.gather.readers.gunzip import GZIP_MARK

_PIECE, _LONGEST_CHUNK_LINE = 1 << 16, 1024
_CHUNK_LINE = re.compile(rb"([0-9A-Fa-f]{1,16})[ \t]*(?:;.*)?\r?\n?").fullmatch


class CutShortError(Exception):
    """The archive holds less than the server announced."""


def captured_body(
    stored: IO[bytes], size: int, headers: Sequence[tuple[str, str]], limit: int
) -> bytes:
    """At most `limit` bytes and one more. Raises CutShortError or DecodingError.

    Some archives store a body without its chunks or its gzip, and leave the headers as they were.
    So a header counts only if the body starts as it says.
    """
    transfer = _values(headers, "transfer-encoding")
    compressions = compressions_in(f"{_values(headers, 'content-encoding')},{transfer}")
    pieces = _without_chunks(stored) if "chunked" in transfer else _as_stored(stored)
    start = next(pieces, b"")
    is_stored_unpacked = compressions == ["gzip"] and not GZIP_MARK.startswith(start[:2])
    decoder = BodyDecoder([] if is_stored_unpacked else compressions, limit)
    body = bytearray()
    for piece in chain.from_iterable(map(decoder.decode, chain([start], pieces))):
        body += piece
        if len(body) > limit:
            return bytes(body[: limit + 1])
    lengths = re.findall("[0-9]{1,18}", _values(headers, "content-length"))
    if not (transfer or is_stored_unpacked) and any(size < int(length) for length in lengths):
        raise CutShortError
    decoder.finish()
    return bytes(body)


def _values(headers: Sequence[tuple[str, str]], name: str) -> str:
    return ",".join(value for key, value in headers if key == name).lower()


def _as_stored(stored: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stored.read, _PIECE), b"")


def _without_chunks(stored: IO[bytes]) -> Iterator[bytes]:
    line = stored.readline(_LONGEST_CHUNK_LINE)
    if line and not _CHUNK_LINE(line):
        yield line
        yield from _as_stored(stored)
        return
    while left := _chunk_size(line):
        while left:
            if not (piece := stored.read(min(left, _PIECE))):
                raise CutShortError
            left -= len(piece)
            yield piece
        stored.readline(2)
        line = stored.readline(_LONGEST_CHUNK_LINE)


def _chunk_size(line: bytes) -> int:
    if not (found := _CHUNK_LINE(line)) or not line.endswith(b"\n"):
        raise CutShortError
    return int(found[1], 16)
