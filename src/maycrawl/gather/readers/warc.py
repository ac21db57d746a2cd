"""The HTTP responses in a WARC file."""

import io
import logging
import re
from collections.abc import Iterator
from functools import partial
from gzip import BadGzipFile
from itertools import chain
from typing import IO, Any, NamedTuple

from maycrawl.errors import InputError
from maycrawl.gather.readers.content_codings import BodyDecoder, DecodingError, compressions_in
from maycrawl.gather.readers.gunzip import GZIP_MARK
from maycrawl.gather.readers.streams import Stream

_PIECE, _LONGEST_CHUNK_LINE = 1 << 16, 1024
_CHUNK_LINE = re.compile(rb"([0-9A-Fa-f]{1,16})[ \t]*(?:;.*)?\r?\n?").fullmatch


class Capture(NamedTuple):
    url: str
    time: str
    """Empty for a record that only refers to an earlier one."""
    status: int = 0
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""
    fault: str = ""
    """Why the body is not known."""


def captures(stream: Stream, limit: int) -> Iterator[Capture]:
    """At most `limit` bytes and one more of each body. Damage ends it with an InputError."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    logging.getLogger("warcio").setLevel(logging.ERROR)  # it would print an archive's own text
    if not stream.peek(64).lstrip().startswith(b"WARC/"):
        raise InputError(
            f"{stream.label} is no WARC file, nor a listing whose name ends in .paths."
        )
    records, number, end = WARCIterator(_Strict(stream)), 1, 0
    last: list[Capture] = []  # one at most, held back until it is known to be sound
    records.INC_RECORD = ""  # what it would print of damage
    try:
        for record in records:
            yield from last  # only now has gzip checked its sum
            last = []
            found = _capture(record, limit)
            while record.raw_stream.read(_PIECE):
                pass
            if record.length is None or record.raw_stream.limit:
                raise _CutOffError
            last = [found] if found else []
            records.read_to_end()
            if records.err_count:  # it did not end where its length says
                last = []
                raise _CutOffError
            number, end = number + 1, records.offset
        if end < stream.data.tell():
            raise _CutOffError
    except (ArchiveLoadFailed, AttributeError, ValueError, _CutOffError):
        yield from last
        raise InputError(f"{stream.label} is damaged or cut off at record {number:,}.") from None
    yield from last


class _CutOffError(Exception):
    """warcio would take the EOFError of a file that is cut off for its proper end."""


class _CutShortError(Exception):
    """The archive holds less of a body than the server announced."""


class _Strict:
    def __init__(self, stream: Stream) -> None:
        self._data: Any = stream.data
        self.tell = stream.data.tell

    def read(self, size: int) -> bytes:
        try:
            return bytes(self._data.read1(size))  # all that is sound comes before the error
        except (EOFError, BadGzipFile):
            raise _CutOffError from None


def _capture(record: Any, limit: int) -> Capture | None:
    header = record.rec_headers.get_header
    url, http = header("WARC-Target-URI") or "", record.http_headers
    if record.rec_type not in ("response", "revisit") or not url.lower().startswith("http"):
        return None
    status = http.get_statuscode() if http else ""
    if record.rec_type == "revisit" or status == "304":
        return Capture(url, "", fault="The archive only refers to an earlier capture.")
    time = (header("WARC-Date") or "0").removesuffix("Z")  # so that it sorts with fractions
    if not (status.isascii() and status.isdigit() and 200 <= int(status) < 1000):
        return Capture(url, time, fault="The capture holds no HTTP answer.")
    headers = tuple((name.lower(), value) for name, value in http.headers)
    capture = Capture(url, time, int(status), headers)
    try:
        return capture._replace(body=_body(record, capture, limit)) if status[0] == "2" else capture
    except _CutShortError:
        return capture._replace(fault="The capture was cut short.")
    except DecodingError as error:
        return capture._replace(fault=f"The capture would not decode ({error}).")


def _body(record: Any, capture: Capture, limit: int) -> bytes:
    """Without its chunks and its compression.

    Some archives store a body without its chunks or its gzip, and leave the headers as they were.
    So a header counts only if the body starts as it says.
    """

    def header(name: str) -> str:
        return ",".join(value for key, value in capture.headers if key == name).lower()

    stored, transfer, body = record.raw_stream, header("transfer-encoding"), io.BytesIO()
    compressions = compressions_in(f"{header('content-encoding')},{transfer}")
    pieces = _without_chunks(stored) if "chunked" in transfer else _as_stored(stored)
    start = next(pieces, b"")
    is_stored_unpacked = compressions == ["gzip"] and not GZIP_MARK.startswith(start[:2])
    decoder = BodyDecoder([] if is_stored_unpacked else compressions, limit, body)
    for piece in chain([start], pieces):
        decoder.feed(piece)
        if decoder.is_past_limit:
            return body.getvalue()
    lengths = map(int, re.findall("[0-9]{1,18}", header("content-length")))
    if not (transfer or is_stored_unpacked) and any(record.payload_length < n for n in lengths):
        raise _CutShortError
    decoder.finish()
    if capture.status == 206 or record.rec_headers.get_header("WARC-Truncated"):
        raise _CutShortError
    return body.getvalue()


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
                raise _CutShortError
            left -= len(piece)
            yield piece
        stored.readline(2)
        line = stored.readline(_LONGEST_CHUNK_LINE)


def _chunk_size(line: bytes) -> int:
    if not (found := _CHUNK_LINE(line)) or not line.endswith(b"\n"):
        raise _CutShortError
    return int(found[1], 16)
