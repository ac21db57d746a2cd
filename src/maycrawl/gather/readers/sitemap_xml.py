"""The entries of one sitemap: XML, a feed, or plain text. Streams, and expands no entity."""

import codecs
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple
from xml.parsers import expat

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.streams import Stream, encoding_of, text_lines
from maycrawl.protocol.formats import is_html
from maycrawl.site.graph import HREFLANG, LISTED_IMAGE, Link

GAP_LIMIT = 4 * MEGABYTE
_CHUNK = 64 * 1024
# What holds the address of an entry, by the name of the root element.
_ENTRY_TAGS = {
    "urlset": ("url", "loc"),
    "sitemapindex": ("sitemap", "loc"),
    "rss": ("item", "link"),
    "feed": ("entry", "link"),
}
_EXTRAS = {
    ("image", "loc"): LISTED_IMAGE,
    ("video", "thumbnail_loc"): LISTED_IMAGE,
    ("video", "content_loc"): "media",
}
_ANY_ENTRY = {entry for entry, _ in _ENTRY_TAGS.values()}
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*?encoding\s*=\s*[\"']([\w.-]+)").match


class SitemapEntry(NamedTuple):
    line: int
    url: str
    is_sitemap: bool
    extras: Sequence[Link] = ()
    """Its images, videos and versions in other languages, if those were asked for."""


def is_xml(stream: Stream) -> bool:
    """A list may have its URLs in angle brackets, as mail programs put them."""
    start = stream.peek(_CHUNK).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:20].replace(b"\0", b"")
    return start.startswith(b"<") and not start.startswith((b"<http://", b"<https://"))


def entries(stream: Stream, with_extras: bool = False) -> Iterator[SitemapEntry]:
    if not is_xml(stream):
        for number, line in enumerate(text_lines(stream, encoding_of(stream)), 1):
            if line.strip():
                yield SitemapEntry(number, line.strip(), False)
        return
    start = stream.peek(_CHUNK)
    if is_html(start):
        raise InputError(f"{stream.label} is an HTML page, not a sitemap.")
    # Templates often put blank lines before the declaration, which XML forbids.
    padding = re.match(rb"(?>\xef\xbb\xbf|[ \t\r\n])*+(?=<[^\0])|", start)
    skipped = stream.data.read(padding.end() if padding else 0).count(b"\n")
    declared = _DECLARED_ENCODING(start, padding.end() if padding else 0)
    reader = _XmlReader(stream.label, skipped, with_extras)
    try:
        yield from reader.entries(_pieces(stream, declared[1].decode() if declared else "utf-8"))
    except expat.ExpatError as error:
        place = f"{stream.label}, line {error.lineno + skipped}"
        cause = expat.ErrorString(error.code).removeprefix("not well-formed (").rstrip(")")
        raise InputError(f"{place}: not well-formed XML ({cause}).") from None
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{stream.label} is not in the encoding that it declares ({error})."
        ) from None


def _pieces(stream: Stream, encoding: str) -> Iterator[bytes | str]:
    """The parser knows UTF-8 and UTF-16, and names the line of a wrong byte."""
    pieces = iter(partial(stream.read, _CHUNK), b"")
    is_unicode = codecs.lookup(encoding).name.startswith("utf")
    return pieces if is_unicode else codecs.iterdecode(pieces, encoding)


class _XmlReader:
    """Tags come as `namespace name`. Only the entry that is being read is held in memory."""

    def __init__(self, label: str, lines_before: int, with_extras: bool) -> None:
        self._label, self._lines_before, self._with_extras = label, lines_before, with_extras
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text = True
        parser.StartElementHandler = self._start_root
        parser.DefaultHandler = self._other  # with this, expat expands no entity
        self._text: list[str] = []
        parser.CharacterDataHandler = self._text.append
        self._kind = self._entry_tag = self._address_tag = ""
        self._open: list[str] = []
        self._entry_depth = self._line = 0
        self._url: str | None = None
        self._is_in_address = False
        self._extras: list[Link] = []
        self._found: list[SitemapEntry] = []

    def entries(self, pieces: Iterator[bytes | str]) -> Iterator[SitemapEntry]:
        since_entry = 0
        for piece in chain(pieces, [b""]):
            try:
                self._parser.Parse(piece, not piece)
            finally:  # those before a fault still count
                yield from self._found
            since_entry = 0 if self._found else since_entry + len(piece)
            self._found.clear()
            if since_entry > GAP_LIMIT:
                raise InputError(
                    f"{self._label} goes on for more than the limit of "
                    f"{GAP_LIMIT // MEGABYTE} MiB without listing a URL."
                )

    def _start_root(self, tag: str, attributes: dict[str, str]) -> None:
        namespace, space, self._kind = tag.rpartition(" ")
        if self._kind not in _ENTRY_TAGS:
            raise InputError(f"{self._label} is not a sitemap: its root is <{self._kind}>.")
        entry, address = _ENTRY_TAGS[self._kind]
        self._entry_tag, self._address_tag = namespace + space + entry, namespace + space + address
        self._open.append(tag)
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(tag)
        self._text.clear()
        depth = len(self._open)
        if not self._entry_depth:
            self._start_outside(tag, depth)
        elif self._is_in_address:
            self._url, self._is_in_address = "", False
        elif depth == self._entry_depth + 1:
            if tag == self._address_tag and self._url is None:
                self._start_address(attributes)
            elif self._with_extras and "hreflang" in attributes and _name(tag) == "link":
                self._extras.append((attributes.get("href", ""), HREFLANG))

    def _start_outside(self, tag: str, depth: int) -> None:
        self._line = self._parser.CurrentLineNumber + self._lines_before
        if tag == self._entry_tag:
            self._entry_depth, self._url, self._extras = depth, None, []
        elif depth == 2 and _name(tag) in _ANY_ENTRY:
            place = f"{self._label}, line {self._line}"
            raise InputError(f"{place}: <{_name(tag)}> does not belong here.")

    def _start_address(self, attributes: dict[str, str]) -> None:
        if self._kind != "feed":
            self._is_in_address = True
        elif attributes.get("rel", "alternate") == "alternate":
            self._url = attributes.get("href", "").strip()
        else:
            return
        self._line = self._parser.CurrentLineNumber + self._lines_before

    def _end(self, tag: str) -> None:
        depth = len(self._open)
        self._open.pop()
        if self._is_in_address:
            self._url, self._is_in_address = "".join(self._text).strip(), False
        elif depth == self._entry_depth:
            is_index, self._entry_depth = self._kind == "sitemapindex", 0
            self._found.append(SitemapEntry(self._line, self._url or "", is_index, self._extras))
        elif self._with_extras and self._entry_depth and depth == self._entry_depth + 2:
            kind = _EXTRAS.get((_name(self._open[-1]), _name(tag)))
            self._extras += [("".join(self._text), kind)] if kind else []

    def _other(self, markup: str) -> None:
        """With an entity in it, the address is unknown."""
        if self._is_in_address and markup.startswith("&"):
            self._url, self._is_in_address = "", False


def _name(tag: str) -> str:
    return tag.rpartition(" ")[2]
