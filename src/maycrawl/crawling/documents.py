"""What one response is, and what it refers to."""

import io
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from maycrawl.net.messages import Response
from maycrawl.protocol.page_rules import PageRule, from_header
from maycrawl.readers.files import MEGABYTE
from maycrawl.readers.html import read_html
from maycrawl.readers.links import resolved
from maycrawl.readers.sitemap_xml import entries
from maycrawl.readers.streams import open_stream
from maycrawl.site.graph import CANONICAL, HREFLANG, SITEMAP_ENTRY, Form, Link, shown

SITEMAP_LIMIT = 64 * MEGABYTE
CHILD_SITEMAP = "sitemap"

may_be_html = re.compile("html|^$|text/plain", re.IGNORECASE).search
starts_a_sitemap = re.compile(
    rb"\x1f\x8b|(?:[^<]|<[?!][^>]*+>)*+<(?:\w+:)?(?:urlset|sitemapindex)\b"
).match
_LINK_HEADER = re.compile(r"<([^<>]*)>([^<]*)")


class Document(NamedTuple):
    form: Form
    rules: Sequence[PageRule] = ()
    links: Sequence[Link] = ()
    unfollowed: Collection[str] = ()


def read_document(response: Response) -> Document:
    """Raises InputError for one that is too costly or too broken to read."""
    if starts_a_sitemap(response.body[:4096]):
        return read_sitemap(response)
    tags = (value for name, value in response.headers if name == "x-robots-tag")
    rules = [rule for tag in tags for rule in from_header(tag)]
    links = _header_links(response)
    if not may_be_html(response.header("content-type")):
        return Document("other", rules, links)
    markup = read_html(response.body, response.url, shown(response.url), response.charset)
    form: Form = "shell" if markup.is_shell else "html"
    return Document(form, markup.rules + rules, markup.links + links, markup.unfollowed)


def read_sitemap(response: Response) -> Document:
    links: list[Link] = []
    with open_stream(shown(response.url), io.BytesIO(response.body), SITEMAP_LIMIT) as stream:
        for entry in entries(stream, with_extras=True):
            if entry.url.startswith(("/", "http")):
                links += [
                    (entry.url, CHILD_SITEMAP if entry.is_sitemap else SITEMAP_ENTRY),
                    *entry.extras,
                ]
    return Document("sitemap", (), resolved(links, response.url))


def _header_links(response: Response) -> list[Link]:
    found = []
    for target, parameters in _LINK_HEADER.findall(response.header("link")):
        if re.search(r'rel="?canonical', parameters, re.IGNORECASE):
            found.append((target, CANONICAL))
        elif "hreflang" in parameters.lower():
            found.append((target, HREFLANG))
    return resolved(found, response.url)
