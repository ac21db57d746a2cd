"""Rules that a page carries itself: meta robots and X-Robots-Tag."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from maycrawl.protocol.crawler import Crawler

EVERYONE = "robots"

# These take a value after a colon, so they are not crawlers' names.
_VALUED_RULES = ("max-", "unavailable_after", "ai-training", "ai-grounding")


class PageRule(NamedTuple):
    agent: str
    """In lower case."""
    rule: str
    source: str


def from_meta(name: str, content: str) -> Iterator[PageRule]:
    for rule in _split(content):
        yield PageRule(name.strip().lower(), rule, "meta tag")


def from_header(value: str) -> Iterator[PageRule]:
    agent = EVERYONE
    for part in value.lower().split(","):
        named = re.match(r"\s*([a-z_][\w-]*)\s*:(.*)", part)
        if named and not named[1].startswith(_VALUED_RULES):
            agent, part = named[1], named[2]
        yield from (PageRule(agent, rule, "X-Robots-Tag header") for rule in _split(part))


def _split(content: str) -> list[str]:
    return re.findall(r"unavailable_after[^,]*|[\w-]+(?:\s*:\s*[^\s,;]*)?", content.lower())


def rules_for(crawler: Crawler, rules: Iterable[PageRule]) -> list[PageRule]:
    """Restrictions add up. Only Google's crawlers also heed their fallback's."""
    inherited = crawler.fallbacks if crawler.dialect == "google" else ()
    names = {name.lower() for name in (EVERYONE, crawler.token, *inherited)}
    return [rule for rule in rules if rule.agent in names]


def noindex_in(rules: Iterable[PageRule]) -> PageRule | None:
    return next((rule for rule in rules if rule.rule in ("noindex", "none")), None)
