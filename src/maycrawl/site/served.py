"""One answer from a server, and the one classification of answers."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import split_url
from maycrawl.wording import count, duration, shorten

MOST_REDIRECTS = 5
CHALLENGED = 202
"""Firewalls answer so with a challenge, and a log shows no more of that than the status."""
READ_BY_GOOGLE = 2 * 1024 * 1024
"""Of a page, and of each file that it loads."""

Kind = Literal["file", "absent", "refused", "challenged", "failing", "silent"]

_REFUSALS = (401, 402, 403, 405, 406, 418, 451)
_NO_ANSWER = (0, 444)  # nginx logs 444 when it closes the connection
_CHALLENGE_HEADERS = {"cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha"}
_CHALLENGE_TITLE = re.compile(  # Cloudflare's and Anubis's, which may come with status 200
    rb"<title>(?:Just a moment\.\.\.|Making sure you.{1,6}re not a bot!)</title>"
).search
_IS_A_HIT = re.compile(r"(?i)(?<![a-z])(?:hit|stale|updating)\b").search


def kind_of(status: int) -> Kind:
    """A redirect that leads nowhere is as absent as a 404."""
    if status in _NO_ANSWER:
        return "silent"
    if status >= 500 or status == 429:
        return "failing"
    if status in _REFUSALS:
        return "refused"
    return "file" if 200 <= status < 300 else "absent"


class Reach(IntEnum):
    """Which addresses a fetch may connect to. Each includes those before it."""

    PUBLIC = 0
    PRIVATE = 1
    """Loopback and private networks, but not link-local, where cloud metadata lives."""
    ANY = 2
    """For a host that the user named."""


class Served(NamedTuple):
    url: str
    """As asked for, without a password."""
    status: int
    """Still a 3xx when the redirects led nowhere, and 0 if there was no answer."""
    headers: Sequence[tuple[str, str]] = ()
    """With lower-case names."""
    body: bytes = b""
    """Empty unless the status is 2xx."""
    redirects: Sequence[str] = ()
    """Each URL that was redirected to."""
    truncated: bool = False
    reach: Reach = Reach.PUBLIC
    """How far links in this answer may lead."""
    location: str | None = None
    """Where a redirect that was not followed leads."""
    error: str = ""
    """Why there was no answer, or no file."""
    error_body: bytes = b""
    """The start of what came with a 4xx, if that was asked for."""

    @property
    def kind(self) -> Kind:
        is_marked = any(name in _CHALLENGE_HEADERS for name, _ in self.headers)
        if is_marked or _CHALLENGE_TITLE(self.body, 0, 2048):
            return "challenged"
        return kind_of(self.status)

    @property
    def ok(self) -> bool:
        return self.kind == "file"

    @property
    def is_turned_away(self) -> bool:
        return self.kind in ("refused", "challenged")

    @property
    def words(self) -> str:
        """What the server did. It follows the URL in a sentence."""
        if self.kind == "challenged":
            return f"answered HTTP {self.status} with a firewall's challenge"
        return self.error or f"answered HTTP {self.status}" if self.status else "gave no answer"

    @property
    def is_below_root(self) -> bool:
        """For a robots.txt, which crawlers then do not read."""
        return split_url(self.url)[1].partition("?")[0] != ROBOTS_PATH

    @property
    def final_url(self) -> str:
        return self.redirects[-1] if self.redirects else self.url

    def header(self, name: str) -> str:
        return ", ".join(value for key, value in self.headers if key == name)

    @property
    def charset(self) -> str | None:
        found = re.search(
            r"""charset\s*=\s*["']?([\w.:-]+)""", self.header("content-type"), re.IGNORECASE
        )
        return found[1] if found else None

    @property
    def max_age(self) -> int | None:
        return max_age_in(self.header("cache-control"))

    @property
    def cache_words(self) -> str:
        """`from a cache, 14 hours old (age: 52000)`. Empty if nothing shows a cache."""
        signs = [(n, v) for n, v in self.headers if "cache" in n and n != "cache-control"]
        shown = [f"{name}: {shorten(value, 40)}" for name, value in signs if _IS_A_HIT(value)][:2]
        age = re.fullmatch(r"0*([1-9]\d{0,9})", self.header("age").strip(), re.ASCII)
        if age:
            headers = ", ".join([f"age: {age[1]}", *shown])
            return f"from a cache, {duration(int(age[1]))} old ({headers})"
        return f"from a cache ({', '.join(shown)})" if shown else ""

    @property
    def story(self) -> str:
        """One sentence: its redirects, status and cache age."""
        way = f"redirected {count(len(self.redirects), 'time')}, to {shorten(self.final_url)}, and "
        cache = self.cache_words or "with no sign of a cache"
        return f"{self.url} {way if self.redirects else ''}{self.words}, {cache}."


def max_age_in(cache_control: str) -> int | None:
    found = re.search(r'(?<![\w-])max-age="?(\d{1,15})', cache_control.lower())
    return int(found[1]) if found else None
