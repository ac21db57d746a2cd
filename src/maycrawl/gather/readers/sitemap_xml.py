"""The entries of one sitemap: XML, a feed, or plain text. Streams, and expands no entity."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lxml import etree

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
    "{*}image/{*}loc": LISTED_IMAGE,
    "{*}video/{*}thumbnail_loc": LISTED_IMAGE,
    "{*}video/{*}content_loc": "media",
}


class SitemapEntry(NamedTuple):
    line: int
    url: str
    is_sitemap: bool
    extras: Sequence[Link] = ()
    """Its images, videos and versions in other languages, if those were asked for."""


def is_xml(stream: Stream) -> bool:
    return stream.peek(_CHUNK).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] == b"<"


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
    padding = re.match(rb"(?:\xef\xbb\xbf|[ \t\r\n])*+(?=<[^\0])|", start)
    skipped = stream.data.read(padding.end() if padding else 0).count(b"\n")
    try:
        yield from _xml_entries(stream, skipped, with_extras)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg or "").strip()
        place = f"{stream.label}, line {(error.lineno or 1) + skipped}"
        raise InputError(f"{place}: not well-formed XML ({cause}).") from None


class _Feed:
    """What the parser reads from. All that lies between two entries is held in memory."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.since_entry = 0

    def read(self, size: int) -> bytes:
        data = self.stream.read(size)
        self.since_entry += len(data)
        if self.since_entry > GAP_LIMIT:
            raise InputError(
                f"{self.stream.label} goes on for more than the limit of "
                f"{GAP_LIMIT // MEGABYTE} MiB without listing a URL."
            )
        return data


def _xml_entries(stream: Stream, lines_before: int, with_extras: bool) -> Iterator[SitemapEntry]:
    wanted, feed = ["{*}" + entry for entry, _ in _ENTRY_TAGS.values()], _Feed(stream)
    events = etree.iterparse(
        feed, tag=wanted, resolve_entities=False, no_network=True, remove_comments=True
    )
    entry_tag = address_tag = kind = ""
    for _, element in events:
        if not kind:
            kind, entry_tag, address_tag = _kind_of(stream, element.getroottree().getroot())
        if element.tag != entry_tag:
            if element.getparent().getparent() is None:
                name = element.tag.rpartition("}")[2]
                raise InputError(
                    f"{stream.label}, line {element.sourceline}: <{name}> does not belong here."
                )
            continue
        for address in element:
            if address.tag == address_tag and (kind != "feed" or _is_page_link(address)):
                text = address.get("href") if kind == "feed" else address.text
                # A child of <loc> is an unexpanded entity, so the URL is unknown.
                url = text.strip() if text and not len(address) else ""
                extras = list(_extras(element)) if with_extras else ()
                yield SitemapEntry(
                    address.sourceline + lines_before, url, kind == "sitemapindex", extras
                )
                break
        else:
            yield SitemapEntry(element.sourceline + lines_before, "", kind == "sitemapindex")
        if feed.since_entry:  # once for each piece that is read, drop what came before
            feed.since_entry = 0
            for done in (element, *element.iterancestors()):
                if (parent := done.getparent()) is not None:
                    del parent[: parent.index(done)]
    _kind_of(stream, events.root)


def _extras(entry: etree._Element) -> Iterator[Link]:
    for path, kind in _EXTRAS.items():
        yield from ((found.text or "", kind) for found in entry.iterfind(path))
    for link in entry.iterfind("{*}link[@hreflang]"):
        yield link.get("href", ""), HREFLANG


def _kind_of(stream: Stream, root: etree._Element) -> tuple[str, str, str]:
    """The root's name, and the tags of an entry and of its address."""
    namespace, brace, name = root.tag.rpartition("}")
    if name not in _ENTRY_TAGS:
        raise InputError(f"{stream.label} is not a sitemap: its root is <{name}>.")
    entry, address = _ENTRY_TAGS[name]
    return name, namespace + brace + entry, namespace + brace + address


def _is_page_link(link: etree._Element) -> bool:
    return link.get("rel", "alternate") == "alternate"
