"""Users' files as streams: unpacked from gzip, bz2 or xz, and decoded."""

import bz2
import io
import lzma
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from typing import IO, NamedTuple, TypeVar, cast

from maycrawl.advice import Advice
from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE, label_of, open_binary, too_large
from maycrawl.gather.readers.gunzip import GZIP_MARK, open_gzip
from maycrawl.gather.readers.uncut_lines import UncutLines

FILE_LIMIT = 16 * 1024 * MEGABYTE
LINE_LIMIT = MEGABYTE

_DETECTION_WINDOW = 4 * MEGABYTE
_BLOCK = 64 * 1024
_ENDS_NO_LINE = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
"""`splitlines` would end one there too."""
_PACKINGS: dict[re.Pattern[bytes], Callable[[IO[bytes]], object]] = {
    re.compile(GZIP_MARK): open_gzip,
    re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P)"): bz2.open,
    re.compile(rb"\xfd7zXZ\0"): lzma.open,
}
_Lines = TypeVar("_Lines", bound=Sequence[str])
_ZSTD = b"\x28\xb5\x2f\xfd"


class Stream(NamedTuple):
    label: str
    data: IO[bytes]
    """Unpacked, and seekable."""
    packed: IO[bytes]
    packed_size: int
    limit: int
    counted_from: str = ""
    """Words that follow a line's number, if this is only a later part of its file."""

    def progress(self) -> float:
        """Also refuses to go on past the size limit."""
        if self.data.tell() > self.limit:
            raise too_large(self.label, self.limit)
        return self.packed.tell() / max(self.packed_size, 1)

    def read(self, size: int) -> bytes:
        self.progress()
        return self.data.read(size)

    def peek(self, size: int) -> bytes:
        self.data.seek(0)
        start = self.data.read(size)
        self.data.seek(0)
        return start


def is_packed(start: bytes) -> bool:
    return start.startswith(_ZSTD) or any(mark.match(start) for mark in _PACKINGS)


@contextmanager
def open_stream(label: str, file: IO[bytes], limit: int = FILE_LIMIT) -> Iterator[Stream]:
    with ExitStack() as stack:
        if not file.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            file = copy
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        start = file.read(10)
        file.seek(0)
        if start.startswith(_ZSTD):
            raise InputError(f"{label} is packed with zstd. Unpack it first.")
        opener = next((opener for mark, opener in _PACKINGS.items() if mark.match(start)), None)
        try:
            data = cast("IO[bytes]", opener(file)) if opener else file
            yield Stream(label, data, file, size, limit)
        except (OSError, lzma.LZMAError, zlib.error, EOFError) as error:
            if not opener or getattr(error, "errno", None):  # bz2 tells of damage by OSError
                raise
            raise InputError(f"{label} is damaged and cannot be unpacked: {error}.") from None


@contextmanager
def open_file(source: str) -> Iterator[Stream]:
    with open_binary(source) as file, open_stream(label_of(source), file) as stream:
        yield stream


def encoding_of(stream: Stream) -> str:
    start = stream.peek(_DETECTION_WINDOW + 1)
    import chardet  # it is large, and typed URLs have no use for it

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(start, encoding_era=era, max_bytes=_DETECTION_WINDOW)["encoding"]
    if found is None:
        raise InputError(f"{stream.label} is not text in a known encoding. {Advice.ENCODING}")
    return "utf-8" if found == "ascii" else found.lower()  # more than ASCII may follow


def text_lines(
    stream: Stream, encoding: str, errors: str = "strict", *, cuts: bool = False
) -> Iterator[str]:
    """From the start, with their line ends. With `cuts`, a line over the limit comes in pieces."""
    return chain.from_iterable(blocks_of_lines(stream, encoding, errors, cuts=cuts))


def blocks_of_lines(
    stream: Stream, encoding: str, errors: str = "strict", *, cuts: bool = False, ends: bool = True
) -> Iterator[list[str]]:
    """`text_lines`, some hundreds at a time. They are cut sooner without their `ends`."""
    as_lines = partial(_lines_in, ends=ends)
    return _blocks(stream, encoding, errors, as_lines, _BLOCK, cuts=cuts, ends=ends)


def uncut_blocks(stream: Stream, encoding: str, errors: str, size: int) -> Iterator[UncutLines]:
    """The same without their ends, about `size` characters at a time."""
    return _blocks(stream, encoding, errors, UncutLines, size, cuts=False, ends=False)


def _blocks(
    stream: Stream,
    encoding: str,
    errors: str,
    as_lines: Callable[[str], _Lines],
    size: int,
    *,
    cuts: bool,
    ends: bool,
) -> Iterator[_Lines]:
    stream.data.seek(0)
    try:
        text = io.TextIOWrapper(stream.data, encoding, errors, newline="" if ends else None)
    except LookupError:
        raise InputError(f'There is no text encoding "{encoding}".') from None
    done = 0
    try:
        while block := text.read(size):
            block = _without_marks(block + text.readline(LINE_LIMIT))
            lines = as_lines(block)
            stream.progress()
            done += len(lines)
            if not cuts and len(block) >= LINE_LIMIT and len(lines[-1]) >= LINE_LIMIT:
                raise too_large(f"{stream.label}, line {done}{stream.counted_from},", LINE_LIMIT)
            yield lines
    except UnicodeError:
        raise InputError(
            f"{stream.label} stops being valid {encoding} after line {done}. {Advice.ENCODING}"
        ) from None
    finally:
        if not text.closed:
            text.detach()


def _without_marks(block: str) -> str:
    """Files that were joined each bring their own byte order mark."""
    return re.sub("\ufeff(?<![^\r\n].)", "", block) if "\ufeff" in block else block


def _lines_in(block: str, ends: bool) -> list[str]:
    if not ends:
        return block.removesuffix("\n").split("\n")
    if any(map(block.__contains__, _ENDS_NO_LINE)):
        return io.StringIO(block, newline="").readlines()
    return block.splitlines(keepends=True)
