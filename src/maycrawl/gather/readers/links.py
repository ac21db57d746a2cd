"""What a page or stylesheet tells a browser to load."""

import re
from collections.abc import Iterable

from maycrawl.errors import InvalidURLError
from maycrawl.protocol.urls import resolve_url, without_password
from maycrawl.site.graph import Link

_IS_PLAIN_PATH = re.compile(r"/(?>[\w-]++[/.]?+)*+", re.ASCII).fullmatch


def absolute(reference: str, base: str) -> str | None:
    """None for what is not fetched, such as data: URLs and bare fragments. `base` is normalised."""
    if _IS_PLAIN_PATH(reference) and (end := base.find("/", 8)) > 0:  # most links, and much faster
        return base[:end] + reference
    if reference.strip()[:1] in ("", "#"):
        return None
    try:
        url = without_password(resolve_url(reference, base))
    except InvalidURLError:
        return None
    return url if url.startswith("http") else None


def resolved(links: Iterable[Link], base: str) -> list[Link]:
    return [(url, kind) for reference, kind in links if (url := absolute(reference, base))]
