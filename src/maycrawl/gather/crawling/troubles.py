"""What a walk did not get to see, in words. Many of one sort make one gap."""

from collections.abc import Collection

from maycrawl.advice import Advice
from maycrawl.errors import ProblemCode
from maycrawl.outcome import Gap, Level, Problem
from maycrawl.site.served import Served
from maycrawl.wording import count, listing, shorten

_MOST_OF_A_SORT = 3
_FEW_REFUSALS = 3
_ASK_FOR_A_LOGIN = (401, 403)

# By the code of each gap: the code of its problem, and what is counted.
_SORTS: dict[str, tuple[ProblemCode, str, str]] = {
    "unread-pages": ("fetch-failed", "page", "that could not be read"),
    "unread-files": ("resource-missing", "file", "that could not be read"),
    "unread-sitemaps": ("resource-missing", "sitemap", "that could not be read whole"),
    "refused-sitemaps": (
        "resource-missing",
        "sitemap",
        "that the site refused, perhaps only to maycrawl",
    ),
    "cut-off": ("limit-reached", "page or stylesheet", "past its start"),
    "redirect-loops": ("fetch-failed", "URL", "with endless redirects"),
    "too-many": ("limit-reached", "file", "past the limit"),
    "other-hosts": ("resource-missing", "stylesheet", "of other hosts, for fonts and images"),
    "traps": ("limit-reached", "link", "into what looks like an endless calendar, filter or loop"),
    "actions": ("limit-reached", "link", "that may do something"),
    "nofollow": ("limit-reached", "link", "marked nofollow"),
    "copies": ("limit-reached", "link", "that only a session or campaign tells from another"),
}


class Troubles:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._by_sort: dict[tuple[Level, str], dict[str, str]] = {}
        self._refused: dict[str, Served] = {}

    def add(self, level: Level, sort: str, url: str, message: str = "") -> None:
        """Without a message of its own, it is only counted."""
        self._by_sort.setdefault((level, sort), {})[url] = message

    def add_all(self, level: Level, sort: str, urls: Collection[str]) -> None:
        for url in urls:
            self.add(level, sort, url)

    def refused(self, answer: Served) -> None:
        self._refused[answer.url] = answer

    def stopped(self, code: ProblemCode, message: str, left: int | None = None) -> None:
        gap = Gap("stopped-early", "the rest of the site", left)
        self.problems.append(Problem("error", code, message, gap))

    def finish(self, pages_read: int) -> list[Problem]:
        for (level, sort), messages in self._by_sort.items():
            code, noun, which = _SORTS[sort]
            gap = Gap.of(sort, f"{count(len(messages), noun)} {which}", messages)
            said = list(filter(None, messages.values()))[:_MOST_OF_A_SORT]
            if not said:
                examples = listing([shorten(url, 100) for url in gap.examples[:2]])
                said = [f"Judged but did not read {gap.what}, such as {examples}."]
            elif more := len(messages) - len(said):
                said[-1] += f" And {more:,} more like it."
            self.problems.append(Problem(level, code, said[0], gap))
            self.problems += [Problem(level, code, message) for message in said[1:]]
        return [*self.problems, *([self._refusals(pages_read)] if self._refused else [])]

    def _refusals(self, pages_read: int) -> Problem:
        """A few requests for a log-in are a members' area. Anything else is a firewall."""
        answers = self._refused.values()
        by_firewall = [
            a for a in answers if a.kind != "refused" or a.status not in _ASK_FOR_A_LOGIN
        ]
        is_many = len(answers) > max(_FEW_REFUSALS, pages_read / 4) or pages_read < 2
        first = next(iter(by_firewall or answers))
        gap = Gap.of(
            "refused", f"{count(len(answers), 'URL')} that the site refused", self._refused
        )
        message = (
            f"The site refused {count(len(answers), 'URL')}: {shorten(first.url)} {first.words}, "
            f"so what it needs was not checked. Crawlers may be let in. {Advice.PASSWORD}"
        )
        return Problem(
            "error" if by_firewall or is_many else "warning", "fetch-failed", message, gap
        )
