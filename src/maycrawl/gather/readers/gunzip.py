"""gzip with something after its end, which Python's own reader and httpx2's both refuse."""

import io
import zlib
from collections.abc import Iterator
from gzip import BadGzipFile
from typing import IO

GZIP_MARK = b"\x1f\x8b"
_PADDING = b"\0\t\n\r "
_GZIP_FORMAT = 31
_PACKED_PIECE, _UNPACKED_PIECE = 1 << 14, 1 << 18


class Gunzipper:
    """Unpacks member after member, in pieces of a bounded size. It skips padding after each."""

    def __init__(self) -> None:
        self.has_stray_bytes = False
        """What follows the last member is neither padding nor gzip. It is ignored."""
        self._member = zlib.decompressobj(_GZIP_FORMAT)
        self._has_given_part = False

    @property
    def is_whole(self) -> bool:
        return self._member.eof

    def decode(self, data: bytes) -> Iterator[bytes]:
        """Damage is a zlib.error if it casts doubt on earlier pieces, and else a BadGzipFile."""
        while data := self._from_next_member(data) if self.is_whole else data:
            try:
                piece = self._member.decompress(data, _UNPACKED_PIECE)
            except zlib.error as error:
                if self._has_given_part:
                    raise
                raise BadGzipFile(str(error)) from None
            data = self._member.unused_data if self.is_whole else self._member.unconsumed_tail
            if piece:
                self._has_given_part = True
                yield piece

    def _from_next_member(self, data: bytes) -> bytes:
        data = data.lstrip(_PADDING)
        self.has_stray_bytes |= not GZIP_MARK.startswith(data[:2])
        if not data or self.has_stray_bytes:
            return b""
        self._member, self._has_given_part = zlib.decompressobj(_GZIP_FORMAT), False
        return data


def open_gzip(packed: IO[bytes]) -> IO[bytes]:
    """Stray bytes at the end of a file are an error, since they may be lines that were added."""
    return io.BufferedReader(_GzipFile(packed), 1 << 16)


class _GzipFile(io.RawIOBase):
    _piece: io.BytesIO
    _position: int

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed = packed
        self._rewind()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if not (size := self._piece.readinto(buffer)):
            self._piece = io.BytesIO(self._next_piece())
            size = self._piece.readinto(buffer)
        self._position += size
        return size

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self.read(_UNPACKED_PIECE):
            pass
        target = offset if whence == io.SEEK_SET else self._position + offset
        if target < self._position:
            self._rewind()
        while self._position < target and self.read(min(target - self._position, _UNPACKED_PIECE)):
            pass
        return self._position

    def _rewind(self) -> None:
        self._packed.seek(0)
        self._gunzipper, self._pieces = Gunzipper(), iter(list[bytes]())
        self._piece, self._position = io.BytesIO(), 0

    def _next_piece(self) -> bytes:
        """Empty at the end."""
        while not (piece := next(self._pieces, b"")):
            if self._gunzipper.has_stray_bytes:
                raise BadGzipFile("other data follows the end of the gzip data")
            if not (data := self._packed.read(_PACKED_PIECE)):
                if not self._gunzipper.is_whole:
                    raise EOFError("the gzip data is cut off")
                break
            self._pieces = self._gunzipper.decode(data)
        return piece
