"""The body of an HTTP answer, live or archived, unpacked as its Content-Encoding says."""

import zlib
from collections.abc import Iterator, Sequence
from gzip import BadGzipFile
from typing import IO, Any

from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.gunzip import Gunzipper

_READ = frozenset({"gzip", "deflate", "br", "zstd"})
# Taken as they are, these would look like a file without rules.
_NOT_READ = frozenset({"compress", "dcb", "dcz"})
_MOST_LAYERS = 5
_MOST_PADDING = 4 * MEGABYTE


class DecodingError(Exception):
    """The message says why, in words that fit between brackets."""


def compressions_in(header: str) -> list[str]:
    """As in browsers, an unknown name such as `aws-chunked` is ignored."""
    names = (name.strip().removeprefix("x-") for name in header.lower().split(","))
    return [name for name in names if name in _READ or name in _NOT_READ]


class BodyDecoder:
    """Writes at most `limit` bytes and one more to `sink`, in pieces of a bounded size."""

    def __init__(self, compressions: Sequence[str], limit: int, sink: IO[bytes]) -> None:
        if unread := _NOT_READ.intersection(compressions):
            raise DecodingError(f"{min(unread)} is a compression that is not read")
        if len(compressions) > _MOST_LAYERS:
            raise DecodingError(f"it is compressed more than {_MOST_LAYERS} times")
        self._layers = [
            Gunzipper() if name == "gzip" else _HttpxDecoder(name) for name in compressions[::-1]
        ]
        self._sink, self._room_in_sink = sink, limit + 1
        self._is_empty = True
        # An outer layer could unpack to gigabytes that an inner one turns into nothing.
        self._room = len(compressions) * limit + _MOST_PADDING

    @property
    def is_past_limit(self) -> bool:
        return not self._room_in_sink

    def feed(self, data: bytes) -> None:
        self._is_empty &= not data
        try:
            for piece in self._from_layer(0, data):
                self._room_in_sink -= self._sink.write(piece[: self._room_in_sink])
                if self.is_past_limit:
                    break
        except (BadGzipFile, zlib.error) as error:
            raise DecodingError(str(error)) from None

    def finish(self) -> None:
        """Call at the end of the body, since half a file must not pass for all of it."""
        if not (self._is_empty or all(layer.is_whole for layer in self._layers)):
            raise DecodingError("the compressed data is cut off")

    def _from_layer(self, depth: int, data: bytes) -> Iterator[bytes]:
        if depth == len(self._layers):
            yield data
            return
        self._room -= len(data)
        if self._room < 0:
            raise DecodingError("it holds megabytes of padding")
        for piece in self._layers[depth].decode(data):
            yield from self._from_layer(depth + 1, piece)


class _HttpxDecoder:
    """httpx2's public interface takes deflate and br for whole even when they are cut off."""

    def __init__(self, name: str) -> None:
        from httpx2._decoders import SUPPORTED_DECODERS  # slow to load, and seldom needed

        self._name = name
        self._decoder: Any = SUPPORTED_DECODERS[name]()

    @property
    def is_whole(self) -> bool:
        state = self._decoder.decompressor
        return bool(state.is_finished() if self._name == "br" else state.eof)

    def decode(self, data: bytes) -> Iterator[bytes]:
        import httpx2

        try:
            yield from self._decoder.decode(data)
        except httpx2.DecodingError as error:
            raise DecodingError(str(error)) from None
