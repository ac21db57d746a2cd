"""The usage preferences that pages state themselves, and where robots.txt says otherwise."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.outcome import Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import PageRule
from maycrawl.protocol.page_terms import page_terms
from maycrawl.protocol.statements import Answer, Use
from maycrawl.protocol.terms import Told
from maycrawl.robots import Robots
from maycrawl.wording import count, listing, shorten


class PageStatement(NamedTuple):
    use: Use
    answer: Answer
    rule: PageRule
    against: Told | None
    """What the file says instead."""

    @property
    def words(self) -> str:
        rule = shorten(self.rule.rule, 70)
        return f'{self.use}={self.answer}, by "{rule}" in the {self.rule.source}'


class UsageSeen:
    def __init__(self) -> None:
        self.pages: dict[PageStatement, dict[str, None]] = {}
        self.agents: dict[PageStatement, dict[str, None]] = {}

    def add(self, url: str, rules: Sequence[PageRule], crawler: Crawler, robots: Robots) -> None:
        for use, (answer, rule) in page_terms(crawler, rules).items() if rules else ():
            told = robots.terms(crawler).at(url).get(use)
            one = PageStatement(use, answer, rule, told if told and told.answer != answer else None)
            self.pages.setdefault(one, {})[url] = None
            self.agents.setdefault(one, {})[crawler.token] = None

    def contradictions(self) -> Iterator[tuple[Told, str, str, list[str]]]:
        """What the file says, a message, an example and the crawlers."""
        for one, urls in self.pages.items():
            if one.against:
                example, agents = next(iter(urls)), list(self.agents[one])
                message = (
                    f"Line {one.against.line} of robots.txt tells {listing(agents)} "
                    f"{one.use}={one.against.answer}, and that is contradicted on "
                    f"{count(len(urls), 'page')}, such as {shorten(example)}: {one.words}."
                )
                yield one.against, message, example, agents

    def warnings(self) -> list[Problem]:
        return [Problem("warning", "robots-file", found[1]) for found in self.contradictions()]
