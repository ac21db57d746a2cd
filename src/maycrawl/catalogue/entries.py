"""The crawlers that maycrawl knows, read from catalogue.csv, and the sets that they form."""

import csv
import io
import os.path
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from maycrawl.protocol.crawler import Crawler

EDITION = 2
"""Goes up with each release that adds crawlers. A maycrawl.toml says which one it counts on."""

CONTROL = "control-token"

DEFAULT_TOKENS = (
    "Googlebot",
    "Bingbot",
    "GPTBot",
    "OAI-SearchBot",
    "ChatGPT-User",
    "ClaudeBot",
    "Claude-SearchBot",
    "Claude-User",
    "PerplexityBot",
    "Google-Extended",
    "Applebot",
    "DuckDuckBot",
)
GUARDED_TOKENS = ("Googlebot", "Bingbot", "*")
"""Shutting out any of these counts as blocking the site."""

PURPOSES = {
    "search": "Search",
    "ai-search": "AI search",
    "ai-user": "User-triggered AI",
    "ai-training": "AI training",
    CONTROL: "Control tokens",
    "ads": "Advertising",
    "social": "Link previews",
    "seo": "SEO tools",
    "archive": "Archives",
    "other": "Other",
}
"""Titles, in order of what a block costs the site."""

KINDS = {
    "Search": ("search",),
    "AI search": ("ai-search",),
    "AI assistants": ("ai-user",),
    "AI training": ("ai-training", CONTROL),
    "Link previews": ("social",),
    "Advertising": ("ads",),
}
"""The purposes as an audit's reader is shown them."""

TRAFFIC_PURPOSES = ("search", "ai-search", "ai-user")

SETS = {
    "@all": tuple(PURPOSES),
    "@ai": ("ai-search", "ai-user", "ai-training", CONTROL),
    "@search": ("search",),
    "@ai-search": ("ai-search",),
    "@ai-user": ("ai-user",),
    "@ai-training": ("ai-training", CONTROL),
    "@ads": ("ads",),
    "@social": ("social",),
    "@seo": ("seo",),
    "@archive": ("archive",),
}


class Entry(NamedTuple):
    """One row of the catalogue."""

    token: str
    operator: str
    purpose: str
    dialect: str
    falls_back_to: str
    obeys_star: str
    obeys_robots: str
    crawl_delay: str
    replaced_by: str
    cost: str
    source_url: str
    source_kind: str
    note: str
    weight: str
    """major; niche, if it matters in one region or field; or minor, which reports only count."""
    since: str
    """The edition of the catalogue that first held it. 0 for a user's own."""

    @property
    def crawler(self) -> Crawler:
        return Crawler(self.token, self.dialect, tuple(self.falls_back_to.split()), self.skips_star)

    @property
    def skips_star(self) -> bool:
        """A fetcher that ignores the whole file is still asked to follow `*`."""
        return self.obeys_star == "no" and self.obeys_robots == "yes"

    @property
    def is_switch(self) -> bool:
        return self.purpose == CONTROL

    @property
    def states_preference(self) -> bool:
        """A switch that never reads the * group: without a group of its own, nothing is said."""
        return self.is_switch and self.obeys_star == "no"

    @property
    def is_minor(self) -> bool:
        return self.weight == "minor"

    @property
    def ignores_delay(self) -> bool:
        return self.crawl_delay == "no" or self.is_switch

    @property
    def may_ignore(self) -> bool:
        return self.obeys_robots in ("no", "may-ignore")

    @property
    def is_costly_to_block(self) -> bool:
        """Shutting it out costs most sites visitors, link previews or ads."""
        has_effect = self.obeys_robots != "no" and not self.replaced_by
        brings_something = self.purpose in (*TRAFFIC_PURPOSES, "social", "ads")
        return has_effect and brings_something and self.weight == "major"

    @property
    def caveat(self) -> str | None:
        if self.is_switch:
            return "is a switch, not a crawler"
        if self.obeys_robots == "no":
            return "generally ignores robots.txt"
        return "may ignore robots.txt" if self.may_ignore else None


class Catalogue:
    """One edition, with a user's own crawlers laid over it. `catalogue_of` makes one."""

    def __init__(self, edition: int, own: tuple[Entry, ...]) -> None:
        self.edition = edition
        self.own = own
        entries = [*(entry for entry in _built_in() if int(entry.since) <= edition), *own]
        self.entries = {entry.token.lower(): entry for entry in entries}
        """By lower-case token."""
        self.preference_tokens = tuple(e.token for e in self if e.states_preference)
        self.importance = lru_cache(maxsize=1024)(self._importance)
        """A token's sort key: the crawlers whose loss costs most come first."""

    def __reduce__(self) -> tuple[object, ...]:
        return catalogue_of, (self.own, self.edition)

    def __repr__(self) -> str:
        return f"catalogue_of({self.own!r}, {self.edition})"

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries.values())

    def entry(self, token: str) -> Entry | None:
        return self.entries.get(token.lower())

    def notable(self, token: str) -> Entry | None:
        """None for a minor crawler too, so that a new row brings no new warning with it."""
        entry = self.entry(token)
        return None if entry is None or entry.is_minor else entry

    def members(self, set_name: str) -> list[Entry]:
        return [entry for entry in self if entry.purpose in SETS[set_name]]

    def _importance(self, token: str) -> tuple[int, int]:
        if token in GUARDED_TOKENS[:2]:
            return 0, GUARDED_TOKENS.index(token)
        if token == "*":
            return 1, len(DEFAULT_TOKENS) + 1
        entry = self.entry(token)
        if entry is None or entry.is_minor:
            return len(PURPOSES) + 1, 0 if entry else 1
        fame = DEFAULT_TOKENS.index(token) if token in DEFAULT_TOKENS else len(DEFAULT_TOKENS)
        return list(PURPOSES).index(entry.purpose) + 1, fame


@lru_cache(maxsize=16)
def catalogue_of(own: tuple[Entry, ...] = (), edition: int = EDITION) -> Catalogue:
    return Catalogue(edition, own)


@cache
def _built_in() -> list[Entry]:
    # importlib.resources would add a tenth to the start-up time of `check`. In a browser the
    # package is a zip, which only its loader can read.
    path = os.path.join(os.path.dirname(__file__), "catalogue.csv")  # noqa: PTH118, PTH120
    text = __loader__.get_data(path).decode()  # type: ignore[name-defined]
    return [Entry(*row) for row in list(csv.reader(io.StringIO(text, newline="")))[1:]]
