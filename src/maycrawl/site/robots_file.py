"""A robots.txt with where it came from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from maycrawl.advice import Advice
from maycrawl.errors import InputError
from maycrawl.outcome import Problem
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.formats import is_html, utf16_encoding, what_else_it_is
from maycrawl.protocol.lines import RULE_KINDS
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.templates import template_words
from maycrawl.protocol.urls import origin_of, split_url
from maycrawl.robots import Robots
from maycrawl.site.served import MOST_REDIRECTS, Reach, Served

Draft = TypeVar("Draft")


class RobotsFile(NamedTuple):
    label: str
    robots: Robots
    path: str | None = None
    """Set for a local file."""
    served: Served | None = None
    """Set for a live one."""
    is_local: bool = False
    """From this machine's disk or standard input."""
    fetched_at: float | None = None
    """For a live file that was not fetched just now, in seconds since 1970."""
    is_built: bool = False
    """It was found in a project's build output."""

    @property
    def origin(self) -> str | None:
        """The origin that was asked, wherever redirects led."""
        return origin_of(self.served.url) if self.served else None

    @property
    def origins(self) -> list[str]:
        """That one, and each whose own robots.txt the redirects led through."""
        urls = self.served.redirects if self.served else []
        others = [origin for origin, path in map(split_url, urls) if path == ROBOTS_PATH]
        return list(dict.fromkeys(filter(None, [self.origin, *others])))

    @property
    def is_below_root(self) -> bool:
        return self.served is not None and self.served.is_below_root

    @property
    def reach(self) -> Reach:
        """How far the file's Sitemap lines may lead."""
        return self.served.reach if self.served else Reach.PRIVATE

    @property
    def is_withheld(self) -> bool:
        """The server turned us away, so its rules were not seen."""
        return (self.served or Served("", self.robots.status)).is_turned_away

    def require_rules(self, purpose: str) -> None:
        """A missing file is a sound start. An outage, or some other file, hides the real rules."""
        if not self.robots.exists and self.robots.status not in (404, 410):
            raise InputError(
                f"{self.label} answered HTTP {self.robots.status}: there is no file to {purpose}."
            )
        if other := self.hides_its_rules:
            raise InputError(f"{self.label} is no robots.txt to {purpose}: it is {other}.")

    def refuse_if_built(self) -> None:
        if self.is_built:
            raise InputError(f"The next build would undo an edit of {self.label}. Edit its source.")

    def require_editable(self) -> None:
        self.require_rules("edit")
        if self.served and self.served.truncated:
            raise InputError(f"{self.label} is too large to fetch whole. Edit a local copy.")

    @property
    def hides_its_rules(self) -> str | None:
        """What it is instead of the file that crawlers will get. It follows "it is"."""
        return what_else_it_is(self.robots.body) or template_words(self.robots, only_deciding=True)

    @property
    def how_served(self) -> list[Problem]:
        return [Problem("note", "robots-file", self.served.story)] if self.served else []

    def as_a_draft(self) -> list[Problem]:
        """What is no robots.txt blocks nothing, and so would pass."""
        if not (self.is_local and (other := what_else_it_is(self.robots.body))):
            return []
        message = f"{self.label} is {other}. Give the robots.txt that the build writes."
        return [Problem("error", "bad-input", message)]

    def problems(self) -> list[Problem]:
        """What anyone who reads verdicts from this file should know."""
        body, found = self.robots.body, []
        if self.served and self.is_withheld:
            found.append(
                f"{self.label} {self.served.words}, which allows every URL, but crawlers may be "
                f"served something else. {Advice.PASSWORD}"
            )
        elif not self.robots.exists:
            ignored = " It holds rules, which crawlers ignore." * holds_ignored_rules(self.served)
            found.append(f"{self.label} {status_meaning(self.robots.status)}.{ignored}")
        elif other := what_else_it_is(body) or template_words(self.robots):
            found.append(f"{self.label} is {other}; crawlers use only lines that parse.")
        elif utf16_encoding(body):
            found.append(f"{self.label} is saved as UTF-16, so crawlers find no rules in it.")
        elif not body and not self.served:
            found.append(f"{self.label} is empty, which allows everything.")
        if len(body) > SIZE_LIMIT:
            found.append(f"{self.label} is over {SIZE_LIMIT:,} bytes; crawlers ignore the rest.")
        if self.is_below_root:
            found.append(f"Crawlers do not read {self.label}, only {self.origin}{ROBOTS_PATH}.")
        if self.is_below_root and (not self.robots.exists or self.hides_its_rules):
            message = f"{self.label} answered HTTP {self.robots.status}, with no rules. {found[-1]}"
            return [Problem("error", "fetch-failed", message)]  # a mistyped address
        if self.is_local and (template := template_words(self.robots, only_deciding=True)):
            message = f"{self.label} is {template}. Give the robots.txt that the build writes."
            return [Problem("error", "bad-input", message)]
        return [*(Problem("warning", "robots-file", one) for one in found), *self.how_served]


def redirected_files(live: Mapping[str, RobotsFile]) -> dict[str, Sequence[str]]:
    """By origin: the others whose robots.txt its own redirects through."""
    return {origin: file.origins[1:] for origin, file in live.items() if file.origins[1:]}


def inherited(
    drafts: Mapping[str, Draft], files_from: Mapping[str, Sequence[str]]
) -> dict[str, Draft]:
    """A draft will also govern each origin whose robots.txt redirects to the draft's."""
    return {
        origin: drafts[other]
        for origin, others in files_from.items()
        for other in reversed(others)
        if other in drafts
    }


def holds_ignored_rules(served: Served | None) -> bool:
    """A browser shows them, whatever the status."""
    if not (served and served.error_body and served.kind == "absent") or is_html(served.error_body):
        return False
    robots = Robots(served.error_body)
    return bool(robots.sitemaps) or any(
        ln.google and ln.google.kind in RULE_KINDS for ln in robots.lines
    )


def status_meaning(status: int) -> str:
    """Follows the file's name in a sentence."""
    if status >= 500:
        return f"answered HTTP {status}, a server error: crawlers treat every URL as blocked"
    if status == 429:
        return (
            "answered HTTP 429: Google's crawlers treat every URL as blocked, and others as allowed"
        )
    if status < 400:
        return (
            f"led to no file within {MOST_REDIRECTS} redirects (HTTP {status}), "
            "which counts as not found: every URL is allowed"
        )
    return f"answered HTTP {status}: with no file, every URL is allowed"
