"""One file of a folder: the site that it is named for, and whether it is a robots.txt at all."""

import os
import re
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

from maycrawl.errors import InputError, InvalidURLError
from maycrawl.gather.net.robots_file import LOCAL_LIMIT
from maycrawl.gather.readers.content_codings import BodyDecoder, DecodingError
from maycrawl.gather.readers.files import open_binary, too_large
from maycrawl.gather.readers.streams import is_packed, open_file
from maycrawl.protocol.document import Document
from maycrawl.protocol.formats import is_html, utf16_encoding, what_else_it_is
from maycrawl.protocol.templates import template_words
from maycrawl.protocol.urls import origin_of, with_scheme

_PACKED_ENDING = re.compile(r"(?i)\.(?:gz|bz2|xz)$")
_AROUND_THE_HOST = re.compile(r"(?i)^robots[._-]|(?:[._-]robots)?(?:\.txt)?$")
# These names could be hosts, and a README may well quote rules.
_ABOUT_THE_FOLDER = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|notice|changelog)(?:\.(?:md|rst|txt))?"
    r"|thumbs\.db|desktop\.ini"
).fullmatch
_USUAL_SIZE = 64 * 1024
_BROTLI = "packed with Brotli"


class SkippedError(Exception):
    """The file says nothing of any site. The message is for its row."""

    def __init__(self, what_it_is: str) -> None:
        super().__init__(f"Skipped, since it is {what_it_is}.")


def site_named(name: str) -> str | None:
    """The origin for `example.com`, `example.com.txt` or `example.com/robots.txt`."""
    last = re.sub(r"(?i)/robots\.txt$", "", _PACKED_ENDING.sub("", name)).rpartition("/")[2]
    if _what_its_name_shows(last):
        return None
    try:
        return origin_of(with_scheme(_AROUND_THE_HOST.sub("", last)) or "/")
    except InvalidURLError:
        return None


def _what_its_name_shows(name: str) -> str | None:
    """What the file is, if by its name it is no site's robots.txt."""
    if _ABOUT_THE_FOLDER(name):
        return "a file about the folder"
    if name.lower().endswith((".tar", ".tgz", ".7z", ".rar")):
        return "an archive"
    return _BROTLI if name.lower().endswith(".txt.br") else None


def as_text(name: str) -> str:
    """A file's name need not be valid Unicode."""
    return name.encode(errors="replace").decode()


def read_saved(path: str) -> bytes:
    """Unpacked. Raises SkippedError, or InputError if it cannot be read."""
    folder, file_name = os.path.split(path)  # pathlib takes longer than to read most files
    name = _PACKED_ENDING.sub("", file_name).lower()
    if other := _what_its_name_shows(name):
        raise SkippedError(other)
    if not os.path.isfile(path) and Path(path).exists():  # noqa: PTH113
        raise SkippedError("a link to a folder" if Path(path).is_dir() else "no regular file")
    body = _unpacked(path)
    if name.endswith(".br") and _is_brotli(body):  # example.com.br may also be a host in Brazil
        raise SkippedError(_BROTLI)
    encoding = utf16_encoding(body)
    text = body.decode(encoding, "replace").encode() if encoding else body
    if (not text or is_html(text)) and site_named(f"{Path(folder).name}/{file_name}"):
        return body  # many sites answer with nothing or a page, in which crawlers find no rules
    if not text and "." in name and ".txt" not in name:
        raise SkippedError("empty, and not named for a site")
    if b"\0\0" in text[:1024]:
        raise SkippedError("binary data")
    if other := what_else_it_is(text) or template_words(Document(text), only_deciding=True):
        raise SkippedError(other)
    return body


def _is_brotli(body: bytes) -> bool:
    """Brotli has no mark at its start, so only unpacking shows it."""
    decoder = BodyDecoder(["br"], LOCAL_LIMIT, BytesIO())
    try:
        decoder.feed(body)
        if not decoder.is_past_limit:
            decoder.finish()
    except DecodingError:
        return False
    return bool(body)


def _unpacked(path: str) -> bytes:
    try:
        with open_binary(path, buffering=0) as file:
            body = _all_of(file.read)
        if is_packed(body):
            with open_file(path) as stream:
                body = _all_of(stream.read)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(body) > LOCAL_LIMIT:
        raise too_large(path, LOCAL_LIMIT)
    return body


def _all_of(read: Callable[[int], bytes]) -> bytes:
    """Or enough to show that it is too large. A read first sets aside all that it asks for."""
    body = bytearray()
    while len(body) <= LOCAL_LIMIT and (piece := read(_USUAL_SIZE)):
        body += piece
    return bytes(body)
