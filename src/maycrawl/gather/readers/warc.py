"""The HTTP responses in a WARC file."""

import logging
from collections.abc import Iterator, Sequence
from gzip import BadGzipFile
from typing import Any, NamedTuple

from maycrawl.errors import InputError
from maycrawl.gather.readers.captured_bodies import CutShortError, captured_body
from maycrawl.gather.readers.content_codings import DecodingError
from maycrawl.gather.readers.streams import Stream

_CUT_SHORT = "The capture was cut short."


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
    records, number, last, end = WARCIterator(_Strict(stream)), 1, list[Capture](), 0
    records.INC_RECORD = ""  # what it would print of damage
    try:
        for record in records:
            yield from last  # only now has gzip checked its sum
            last = []
            found = _capture(record, limit)
            while record.raw_stream.read(1 << 16):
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
    body, fault = _body(record, int(status), headers, limit) if status[0] == "2" else (b"", "")
    return Capture(url, time, int(status), headers, body, fault)


def _body(
    record: Any, status: int, headers: Sequence[tuple[str, str]], limit: int
) -> tuple[bytes, str]:
    """Or else why it is not known."""
    try:
        body = captured_body(record.raw_stream, record.payload_length, headers, limit)
    except CutShortError:
        return b"", _CUT_SHORT
    except DecodingError as error:
        return b"", f"The capture would not decode ({error})."
    is_part = status == 206 or record.rec_headers.get_header("WARC-Truncated")
    return (b"", _CUT_SHORT) if is_part and len(body) <= limit else (body, "")
