"""From a file to its verdict. A worker judges identical files once."""

import hashlib
from functools import lru_cache
from typing import NamedTuple

from maycrawl.app.survey.rows import CODES, SiteRow, SiteVerdict, State, unanswered
from maycrawl.app.survey.standings import Panel
from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.naming import name_each
from maycrawl.errors import InternalError, UndecidedError
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.formats import utf16_encoding, what_else_it_is
from maycrawl.protocol.urls import origin_of
from maycrawl.robots import Robots
from maycrawl.site.served import Served, kind_of
from maycrawl.site.site import Site

_MOST_REMEMBERED = 100_000


class SurveyQuestion(NamedTuple):
    catalogue: Catalogue
    crawlers: tuple[Crawler, ...]
    audit: bool = False
    ignore: tuple[str, ...] = ()


class SiteJudge:
    def __init__(self, question: SurveyQuestion) -> None:
        self.question = question
        self._panel = Panel(question.catalogue, question.crawlers)
        self._remembered: dict[tuple[int, bytes], SiteVerdict] = {}

    def unanswered(self, site: str, cause: str, state: State = "not known") -> SiteRow:
        return unanswered(site, state, cause, len(self.question.crawlers))

    def verdict(self, body: bytes, status: int = 200, live: Served | None = None) -> SiteVerdict:
        """A fault of ours costs only this verdict."""
        try:
            return self._verdict(Robots(body, status, self.question.catalogue), live)
        except Exception as fault:
            levels, note = CODES["undecided"] * len(self.question.crawlers), InternalError.of(fault)
            return SiteVerdict(levels, note=f"It met an {note}", has_failed=True)

    def _verdict(self, robots: Robots, live: Served | None) -> SiteVerdict:
        key = robots.status, hashlib.sha256(robots.body).digest()
        if (verdict := self._remembered.pop(key, None)) is None:
            verdict = self._panel.verdict(robots)._replace(note=_note(robots))
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered = dict(list(self._remembered.items())[_MOST_REMEMBERED // 2 :])
        if self.question.audit and live:  # these findings also depend on the site
            self._remembered[key] = verdict
            return self._audited(verdict, robots, live)
        if self.question.audit and not verdict.findings:
            verdict = self._audited(verdict, robots, None)
        self._remembered[key] = verdict
        return verdict

    def _audited(self, verdict: SiteVerdict, robots: Robots, live: Served | None) -> SiteVerdict:
        from maycrawl.judge.auditing.audited_file import AuditedFile  # these take a while to load
        from maycrawl.judge.auditing.run import findings_in

        site = Site([origin_of(live.url) or ""], live) if live else Site()
        try:
            findings = findings_in(AuditedFile(robots, site), self.question.ignore)
        except UndecidedError:
            return verdict._replace(findings=(("undecided", "warning"),))
        by_kind = {(one.id, one.severity): one for one in findings}
        shut = by_kind.get(("crawler-blocked", "warning"))
        names = name_each(robots.catalogue, shut.agents, 6) if shut else ""
        return verdict._replace(findings=tuple(by_kind), shut_out=names)


judge_for = lru_cache(maxsize=1)(SiteJudge)
"""It outlasts one part of a survey."""


def _note(robots: Robots) -> str:
    if kind_of(robots.status) == "refused":
        return "The file was refused, which allows everything. Crawlers may be served another."
    if robots.status >= 500:
        return "The server answers with an error, which stops crawling."
    if robots.status == 429:
        return "The server limits requests, which stops Google's crawlers."
    if not robots.exists:
        return "There is no file." if robots.status >= 400 else "Its redirects lead to no file."
    if utf16_encoding(robots.body):
        return "The file is UTF-16, so crawlers find no rules."
    other = what_else_it_is(robots.body)
    return f"It is {other}." if other else ""
