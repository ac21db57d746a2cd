"""Rules that a page carries itself: meta robots and X-Robots-Tag."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.statements import FIELDS

EVERYONE = "robots"
TDM = "tdm-reservation"
USAGE_FIELDS = (*FIELDS, TDM)
"""As headers or meta tags, these state usage preferences."""

# These take a value after a colon, so they are not crawlers' names.
_VALUED_RULES = ("max-", "unavailable_after", "ai-training", "ai-grounding")
_NO_CRAWLERS = frozenset({"description", "keywords", "viewport"})
_IS_RULE = re.compile(
    r"(?:all|none|(?:no)?(?:index|follow|archive)|no(?:snippet|imageindex|translate|cache|ai|imageai"
    r"|yaca|odp|sitelinkssearchbox)|indexifembedded)$|max-|unavailable_after|ai-(?:training|grounding)"
).match


class PageRule(NamedTuple):
    agent: str
    """In lower case."""
    rule: str
    source: str


def from_meta(name: str, content: str) -> Iterator[PageRule]:
    """Any name may be a crawler's, but most are not: a description, or a secret such as a token."""
    agent = name.strip().lower()
    if agent in USAGE_FIELDS:
        yield usage_rule(agent, content, "meta tag")
        return
    for rule in _split(_without_date_commas(content)) if agent not in _NO_CRAWLERS else ():
        if agent == EVERYONE or _IS_RULE(rule):
            yield PageRule(agent, rule, "meta tag")


def usage_rule(field: str, value: str, source: str) -> PageRule:
    return PageRule(EVERYONE, f"{field}: {value.strip()[:200]}", source)


def from_headers(headers: Iterable[tuple[str, str]]) -> Iterator[PageRule]:
    for name, value in headers:
        if name == "x-robots-tag":
            yield from from_header(value)
        elif name in USAGE_FIELDS:
            yield usage_rule(name, value, "header")


def from_header(value: str) -> Iterator[PageRule]:
    agent = EVERYONE
    for part in _without_date_commas(value).split(","):
        named = re.match(r"\s*([a-z_][\w-]*)\s*:(.*)", part)
        if named and not named[1].startswith(_VALUED_RULES):
            agent, part = named[1], named[2]
        yield from (PageRule(agent, rule, "X-Robots-Tag header") for rule in _split(part))


def _without_date_commas(text: str) -> str:
    """Those of `Monday, 3 Nov 2025` and `Nov 3, 2025` would end the rule."""
    text = re.sub(r"(unavailable_after\s*+:\s*+[a-z]{3,9}),", r"\1", text.lower())
    return re.sub(r"(unavailable_after[^,]{0,40}),(?=\s*+\d{4}\b)", r"\1", text)


def _split(content: str) -> list[str]:
    return re.findall(r"unavailable_after[^,]*|[\w-]+(?:\s*:\s*[^\s,;]*)?", content.lower())


def rules_for(crawler: Crawler, rules: Iterable[PageRule]) -> list[PageRule]:
    """Restrictions add up. Only Google's and Yandex's crawlers also heed their fallback's."""
    inherited = [
        name for name in crawler.fallbacks if crawler.dialect == "google" or name == "Yandex"
    ]
    names = {name.lower() for name in (EVERYONE, crawler.token, *inherited)}
    return [rule for rule in rules if rule.agent in names]


def noindex_for(crawler: Crawler, rules: Iterable[PageRule]) -> PageRule | None:
    """To Google, an unavailable_after that is past is a noindex too."""
    for rule in rules_for(crawler, rules):
        if rule.rule in ("noindex", "none") or (
            crawler.dialect == "google" and _is_past(rule.rule)
        ):
            return rule
    return None


def says_nofollow(crawler: Crawler, rules: Iterable[PageRule]) -> bool:
    return any(rule.rule in ("nofollow", "none") for rule in rules_for(crawler, rules))


def _is_past(rule: str) -> bool:
    name, _, date = rule.partition(":")
    if name.strip() != "unavailable_after" or len(date) > 60:
        return False
    from dateutil.parser import parse

    # The zone is left out: it moves the end by hours, and many have names that are ambiguous.
    with suppress(ValueError, OverflowError, ArithmeticError):
        return parse(date.upper(), ignoretz=True) < datetime.now(UTC).replace(tzinfo=None)
    return False
