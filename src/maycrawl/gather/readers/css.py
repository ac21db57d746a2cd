"""The URLs in CSS. Only the declarations that may hold one are parsed, since that is slow."""

import re
from collections.abc import Iterator
from typing import Any

import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE, too_large
from maycrawl.gather.readers.links import resolved
from maycrawl.site.graph import STYLESHEET, Link

DECLARATION_LIMIT = MEGABYTE

_STRING = r""""(?>[^"\\\n]++|\\.)*+"?|'(?>[^'\\\n]++|\\.)*+'?"""
_COMMENT = r"/\*.*?(?:\*/|\Z)"
_BARE_URL = r"""(?<=url)\((?!\s*+["'])(?>[^)\\]++|\\.)*+\)?"""
_FLAGS = re.DOTALL | re.IGNORECASE
# A selector, declaration or at-rule, and the brace or semicolon that ends it.
_PIECE = re.compile(
    rf"""((?>[^{{}};"'/\\(]++|{_STRING}|{_COMMENT}|{_BARE_URL}|\\.?|[/(])*+)([{{}};]|\Z)""", _FLAGS
)
_MAY_LINK = re.compile(r"url\(|image-set\(|@import", _FLAGS).search
_WEIGHT = re.compile(rf"{_STRING}|{_COMMENT}|{_BARE_URL}", _FLAGS)
_IS_DATA = re.compile(r"""["'(]\s*data:""", _FLAGS).match


def read_css(css: bytes, url: str, label: str, charset: str | None = None) -> list[Link]:
    return resolved(links_in_css(decode_stylesheet_bytes(css, charset)[0], label), url)


def links_in_css(css: str, label: str) -> Iterator[Link]:
    if not _MAY_LINK(css):
        return
    kind = "image"
    for piece in _PIECE.finditer(css):
        text, end = piece.groups()
        if _MAY_LINK(text):
            try:
                yield from _links_in(_tokens(text, label), kind)
            except ValueError:  # Python refuses to read a number of over 4,300 digits
                line = css.count("\n", 0, piece.end(1)) + 1
                raise InputError(
                    f"{label}, line {line} of its CSS: a number is too long."
                ) from None
        if end != ";":
            kind = "font" if end == "{" and "@font-face" in _lightened(text).lower() else "image"


def _lightened(text: str) -> str:
    """Without comments and data: URLs, which may be very long."""

    def lighter(found: re.Match[str]) -> str:
        if _IS_DATA(found[0]):
            return "()" if found[0][0] == "(" else '""'
        return " " if found[0][0] == "/" else found[0]

    return _WEIGHT.sub(lighter, text)


def _tokens(text: str, label: str) -> list[Any]:
    if len(text := _lightened(text)) > DECLARATION_LIMIT:
        raise too_large(f"A declaration in {label}", DECLARATION_LIMIT)
    return list(tinycss2.parse_component_value_list(text))


def _links_in(tokens: list[Any], kind: str) -> Iterator[Link]:
    keyword = next((token.lower_value for token in tokens if token.type == "at-keyword"), None)
    if keyword == "namespace":
        return
    kind = STYLESHEET if keyword == "import" else kind
    # Each token, and whether a plain string is a URL there.
    stack = [(token, keyword == "import") for token in reversed(tokens)]
    while stack:
        token, takes_string = stack.pop()
        if token.type == "url" or (token.type == "string" and takes_string):
            yield token.value, kind
            continue
        name = getattr(token, "lower_name", "")
        children = getattr(token, "arguments", None) or getattr(token, "content", [])
        stack += [
            (child, name == "url" or name.endswith("image-set")) for child in reversed(children)
        ]
