"""What one response is, and what it refers to."""

import io
import re
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.html import read_directions, read_html
from maycrawl.gather.readers.links import resolved
from maycrawl.gather.readers.sitemap_xml import entries
from maycrawl.gather.readers.streams import open_stream
from maycrawl.protocol.page_rules import PageRule, from_headers
from maycrawl.site.graph import CANONICAL, HREFLANG, SITEMAP, SITEMAP_ENTRY, Form, Link, shown
from maycrawl.site.served import Served
from maycrawl.site.steps import Step, canonical_among

SITEMAP_LIMIT = 64 * MEGABYTE

may_be_html = re.compile("html|^$|text/plain", re.IGNORECASE).search
starts_a_sitemap = re.compile(
    rb"\x1f\x8b|(?>[^<]|<[?!][^>]*+>)*+<(?:\w+:)?(?:urlset|sitemapindex)\b"
).match
_LINK_HEADER = re.compile(r"<([^<>]*)>([^<]*)")


class Contents(NamedTuple):
    form: Form
    rules: Sequence[PageRule] = ()
    links: Sequence[Link] = ()
    unfollowed: Collection[str] = ()
    words: int = 0
    """A hash of a page's text."""
    fault: str = ""
    """What ended the reading of a sitemap."""


def read_document(response: Served) -> Contents:
    """Raises InputError for one that is too costly or too broken to read."""
    if starts_a_sitemap(response.body[:4096]):
        return read_sitemap(response)
    rules, links = list(from_headers(response.headers)), _header_links(response)
    if not _is_markup(response):
        return Contents("other", rules, links)
    markup = read_html(response.body, response.url, shown(response.url), response.charset)
    form: Form = "shell" if markup.is_shell else "html"
    return Contents(
        form, markup.rules + rules, markup.links + links, markup.unfollowed, markup.words
    )


def read_step(response: Served) -> Step:
    """Only what decides whether the URL can be indexed. Raises InputError like `read_document`."""
    if (kind := response.kind) != "file":
        target = response.location if kind == "absent" else None
        return Step(response.status, kind, target)
    rules, moved_to = list(from_headers(response.headers)), None
    canonicals = [url for url, its in _header_links(response) if its == CANONICAL]
    if is_html := _is_markup(response):
        directions = read_directions(response.body, response.url, response.charset)
        rules, moved_to = directions.rules + rules, directions.moved_to
        canonicals += directions.canonicals
    canonical = canonical_among(canonicals, response.url)
    return Step(response.status, kind, moved_to, tuple(rules), canonical, is_html)


def _is_markup(response: Served) -> bool:
    return may_be_html(response.header("content-type")) is not None


def read_sitemap(response: Served, most: int | None = None) -> Contents:
    """What comes before a fault is kept."""
    links: list[Link] = []
    fault = ""
    try:
        with open_stream(shown(response.url), io.BytesIO(response.body), SITEMAP_LIMIT) as stream:
            for entry in islice(entries(stream, with_extras=True), most):
                if entry.url.startswith(("/", "http")):
                    links.append((entry.url, SITEMAP if entry.is_sitemap else SITEMAP_ENTRY))
                    links += entry.extras
    except InputError as error:
        fault = str(error)
    whole_ones = links[:-1] if response.truncated else links
    return Contents("sitemap", (), resolved(whole_ones, response.url), fault=fault)


def _header_links(response: Served) -> list[Link]:
    found = []
    for target, parameters in _LINK_HEADER.findall(response.header("link")):
        if re.search(r'rel="?canonical', parameters, re.IGNORECASE):
            found.append((target, CANONICAL))
        elif "hreflang" in parameters.lower():
            found.append((target, HREFLANG))
    return resolved(found, response.url)
