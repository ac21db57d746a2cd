"""What HTML tells a browser to load, and what it tells a crawler."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import webencodings

from maycrawl.gather.readers.css import links_in_css
from maycrawl.gather.readers.html_limits import refuse_costly
from maycrawl.gather.readers.links import absolute, resolved
from maycrawl.protocol.page_rules import USAGE_FIELDS, PageRule, from_meta
from maycrawl.site.graph import CANONICAL, HREFLANG, LINK, LISTED_IMAGE, REFRESH, STYLESHEET, Link

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_TELLING = (
    "link, script, meta, style, img, image, use, source, video, audio, iframe, frame, input, "
    "[style], [data-src], [data-bg]"
)
_PRELOAD_KINDS = {
    "style": STYLESHEET,
    "script": "script",
    "font": "font",
    "image": "image",
    "fetch": "data",
}
_SOURCE_KINDS = {
    "iframe": "frame",
    "frame": "frame",
    "video": "media",
    "audio": "media",
    "source": "media",
}
_PREVIEWS = {
    "og:image",
    "og:image:url",
    "og:image:secure_url",
    "twitter:image",
    "twitter:image:src",
}
_IMAGE_PROPERTIES = {"image", "logo", "thumbnailUrl", "thumbnail", "primaryImageOfPage", "photo"}
_SCRIPT_TYPE = re.compile(r"|module|.*(?:java|ecma|j)script.*", re.IGNORECASE)
_IMAGE_FILE = re.compile(r"\.(?:avif|gif|jpe?g|png|svg|webp)\b", re.IGNORECASE).search
# A candidate's URL runs to the next space, and may hold commas but not end in one.
_SRCSET_URL = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?!\S)|[^,]*)")
_REFRESH_URL = re.compile(r"""[\s\d.]*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_WHOLE_TAG = re.compile(rb"""(?>[^>"']++|"[^"]*+"|'[^']*+')*+>""").match
_IS_INSTANT = re.compile(r"\s*0+\s*[;,]").match
_ACTING_ATTRIBUTES = frozenset(
    {"data-method", "data-turbo-method", "data-confirm", "data-turbo-confirm"}
)
_ACTING_TEXT = re.compile(
    r"\W*+(?:(?:log|sign) ?(?:out|off)|add to (?:cart|basket|bag|wish ?list)|unsubscribe|delete"
    r"|remove|abmelden|in den warenkorb|(?:se )?déconnecter|déconnexion|cerrar sesión)\W*+",
    re.IGNORECASE,
).fullmatch
_MOST_LINKS_OF_A_SHELL, _MOST_WORDS_OF_A_SHELL = 2, 8

_Attributes = defaultdict[str, str]
"""One that is missing reads as empty."""


class Markup(NamedTuple):
    links: list[Link]
    rules: list[PageRule]
    unfollowed: set[str]
    """Links that are marked nofollow, or that say that they act."""
    is_shell: bool
    words: int
    """A hash of the text that it shows."""


def read_html(html: bytes, url: str, label: str, charset: str | None = None) -> Markup:
    """`charset` is that of the HTTP header, which outranks the page's own."""
    tree = _parsed(html, label, charset)
    base = _base_of(tree, url)
    references: list[Link] = []
    rules: list[PageRule] = []
    for node in tree.css(_TELLING):
        attributes = _attributes_of(node)
        references += _links_of(node, attributes, label)
        if node.tag == "meta" and "name" in node.attributes:
            rules += from_meta(attributes["name"], attributes["content"])
    links, unfollowed = resolved(dict.fromkeys(references), base), set()
    anchors = tree.css("a[href], area[href]")
    for node in anchors:
        own = node.attributes
        if target := absolute(own["href"] or "", base):
            links.append((target, LINK))
            if _is_unfollowed(node, own):
                unfollowed.add(target)
    types = (node.attributes.get("type") or "" for node in tree.css("script"))
    has_script = any(_SCRIPT_TYPE.fullmatch(kind.strip()) for kind in types)
    tree.strip_tags(["script", "style", "noscript", "template"])
    words = tree.body.text(separator=" ") if tree.body else ""
    is_shell = has_script and len(anchors) <= _MOST_LINKS_OF_A_SHELL and _is_bare(tree, words)
    title = tree.css_first("title")
    return Markup(links, rules, unfollowed, is_shell, hash((title and title.text(), words)))


class Directions(NamedTuple):
    """What a page tells search engines about itself."""

    rules: list[PageRule]
    canonicals: list[str]
    moved_to: str | None
    """A refresh without delay counts as a redirect."""


def read_directions(html: bytes, url: str, charset: str | None) -> Directions:
    """Google heeds a robots tag anywhere in the page, and a canonical only in its head."""
    tree = _parsed(_up_to_last_tag(html), url, charset)
    rules: list[PageRule] = []
    canonicals, moved_to = [], None
    for node in tree.css("meta[name], meta[http-equiv], head > link[rel~=canonical i]"):
        has = _attributes_of(node)
        if node.tag == "link":
            canonicals.append(absolute(has["href"], _base_of(tree, url)))
        elif has["name"]:
            rules += from_meta(has["name"], has["content"])
        elif has["http-equiv"].lower() in USAGE_FIELDS:
            rules += from_meta(has["http-equiv"], has["content"])
        elif _IS_INSTANT(has["content"]) and node.parent and node.parent.tag != "noscript":
            for target, _ in _meta_links(has):
                moved_to = absolute(target, _base_of(tree, url))
    return Directions(rules, list(filter(None, canonicals)), moved_to if moved_to != url else None)


def _up_to_last_tag(html: bytes) -> bytes:
    """What follows the last meta, link or base tag is most of a page, and gives no directions."""
    last = max(map(html.lower().rfind, (b"<meta", b"<link", b"<base")))
    tag = _WHOLE_TAG(html, last) if last >= 0 else None
    return html[: tag.end()] if tag else html


def _parsed(html: bytes, label: str, charset: str | None) -> "LexborHTMLParser":
    refuse_costly(html, label)
    declared = charset and webencodings.lookup(charset)
    from selectolax.lexbor import LexborHTMLParser  # judging a saved crawl needs no parser

    return LexborHTMLParser(
        webencodings.decode(html, declared)[0] if declared else html, encoding=True
    )


def _attributes_of(node: "LexborNode") -> _Attributes:
    return defaultdict(str, {name: text or "" for name, text in node.attributes.items()})


def _base_of(tree: "LexborHTMLParser", url: str) -> str:
    tag = tree.css_first("base[href]")
    return (tag and absolute(tag.attributes["href"] or "", url)) or url


def _is_unfollowed(anchor: "LexborNode", attributes: Mapping[str, str | None]) -> bool:
    if "nofollow" in (attributes.get("rel") or "").lower():
        return True
    return not _ACTING_ATTRIBUTES.isdisjoint(attributes) or bool(_ACTING_TEXT(anchor.text()))


def _is_bare(tree: "LexborHTMLParser", words: str) -> bool:
    is_short = len(words.split()) <= _MOST_WORDS_OF_A_SHELL and len(words.strip()) < 80
    return is_short and tree.css_first("h1, p, article, body img, body video, body iframe") is None


def _links_of(node: "LexborNode", has: _Attributes, label: str) -> Iterator[Link]:
    tag = node.tag or ""
    if tag in ("img", "iframe") and {has["width"], has["height"]} <= {"0", "1"}:
        return  # it counts visits, and shows nothing
    if tag == "link":
        yield from ((has["href"], kind) for kind in _link_kinds(has))
    elif tag == "meta":
        yield from _meta_links(has)
    elif tag == "script":
        if _SCRIPT_TYPE.fullmatch(has["type"].strip()):
            yield from ((has[name], "script") for name in ("src", "data-src"))
        elif has["type"].strip().lower() == "application/ld+json":
            yield from ((url, LISTED_IMAGE) for url in _images_in_json_ld(node.text()))
    elif tag == "style":
        yield from links_in_css(node.text(), label)
    elif tag in ("image", "use"):
        yield has["href"] or has["xlink:href"], "image"
    elif tag == "img" or tag in _SOURCE_KINDS or has["type"].lower() == "image":
        # A script loads the data-src when it comes into view.
        for name in ("src", "data-src", "data-lazy-src"):
            yield has[name], "image" if _IMAGE_FILE(has[name]) else _SOURCE_KINDS.get(tag, "image")
        yield has["poster"], "image"
    else:
        yield from (
            (has[name], "image") for name in ("data-src", "data-bg") if _IMAGE_FILE(has[name])
        )
    for name in ("srcset", "imagesrcset", "data-srcset"):
        yield from ((url, "image") for url in _SRCSET_URL.findall(has[name].rstrip(", \t\r\n")))
    yield from links_in_css(has["style"], label)


def _link_kinds(has: _Attributes) -> Iterator[str]:
    relations = has["rel"].lower().split()
    if "stylesheet" in relations:
        yield STYLESHEET
    elif "modulepreload" in relations:
        yield "script"
    elif "preload" in relations:
        yield _PRELOAD_KINDS.get(has["as"].lower(), "preload")
    if any(name == "icon" or name.startswith("apple-touch-icon") for name in relations):
        yield "icon"
    if "canonical" in relations:
        yield CANONICAL
    if "alternate" in relations and has["hreflang"]:
        yield HREFLANG


def _meta_links(has: _Attributes) -> Iterator[Link]:
    if not _PREVIEWS.isdisjoint([has["property"].lower(), has["name"].lower()]):
        yield has["content"], "preview-image"
    if has["http-equiv"].lower() == "refresh" and (target := _REFRESH_URL.match(has["content"])):
        yield target[1], REFRESH


def _images_in_json_ld(text: str) -> Iterator[str]:
    """Search engines skip a block that is not valid JSON, and so do we."""
    due: list[tuple[object, bool]] = []
    with suppress(ValueError, RecursionError):
        due.append((json.loads(text, strict=False), False))
    while due:
        value, is_image = due.pop()
        if isinstance(value, str) and is_image:
            yield value.encode("utf-8", "replace").decode()
        elif isinstance(value, list):
            due += ((item, is_image) for item in reversed(value))
        elif isinstance(value, dict):
            is_image |= value.get("@type") == "ImageObject"
            for key, item in reversed(value.items()):
                due.append(
                    (item, key in _IMAGE_PROPERTIES or (is_image and key in ("url", "contentUrl")))
                )
