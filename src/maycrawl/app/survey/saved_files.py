"""One file of a folder: the site that it is named for, and whether it is a robots.txt at all."""

import re
from pathlib import Path

from maycrawl.errors import InputError, InvalidURLError
from maycrawl.gather.net.robots_file import LOCAL_LIMIT
from maycrawl.gather.readers.files import open_binary, too_large
from maycrawl.gather.readers.streams import open_stream
from maycrawl.protocol.formats import is_html, utf16_encoding, what_else_it_is
from maycrawl.protocol.urls import origin_of, with_scheme

_PACKED_ENDING = re.compile(r"(?i)\.(?:gz|bz2|xz)$")
_AROUND_THE_HOST = re.compile(r"(?i)^robots[._-]|(?:[._-]robots)?(?:\.txt)?$")
# These names could be hosts, and a README may well quote rules.
_BELONGS_TO_THE_FOLDER = re.compile(
    r"(?i)(?:readme|licen[cs]e|copying|notice|changelog)(?:\.(?:md|rst|txt))?"
    r"|thumbs\.db|desktop\.ini"
).fullmatch


class SkippedError(Exception):
    """The file says nothing of any site. The message is for its row."""

    def __init__(self, what_it_is: str) -> None:
        super().__init__(f"Skipped, since it is {what_it_is}.")


def site_named(name: str) -> str | None:
    """The origin for `example.com`, `example.com.txt` or `example.com/robots.txt`."""
    last = re.sub(r"(?i)/robots\.txt$", "", _PACKED_ENDING.sub("", name)).rpartition("/")[2]
    if _BELONGS_TO_THE_FOLDER(last):
        return None
    try:
        return origin_of(with_scheme(_AROUND_THE_HOST.sub("", last)) or "/")
    except InvalidURLError:
        return None


def as_text(name: str) -> str:
    """A file's name need not be valid Unicode."""
    return name.encode(errors="replace").decode()


def read_saved(path: str) -> bytes:
    """Unpacked. Raises SkippedError, or InputError if it cannot be read."""
    file = Path(path)
    if _BELONGS_TO_THE_FOLDER(_PACKED_ENDING.sub("", file.name)):
        raise SkippedError("a file about the folder")
    if file.exists() and not file.is_file():
        raise SkippedError("a link to a folder" if file.is_dir() else "no regular file")
    body = _unpacked(path)
    encoding = utf16_encoding(body)
    text = body.decode(encoding, "replace").encode() if encoding else body
    if is_html(text) and site_named(f"{file.parent.name}/{file.name}"):
        return body  # many sites answer with a page, in which crawlers find no rules
    if other := "binary data" if b"\0\0" in text[:1024] else what_else_it_is(text):
        raise SkippedError(other)
    return body


def _unpacked(path: str) -> bytes:
    try:
        with open_binary(path) as file, open_stream(path, file) as stream:
            body = stream.read(LOCAL_LIMIT + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(body) > LOCAL_LIMIT:
        raise too_large(path, LOCAL_LIMIT)
    return body
