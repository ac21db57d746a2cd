"""A parsed robots.txt that knows the catalogue: the library's main object."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from maycrawl.catalogue.entries import Catalogue, catalogue_of
from maycrawl.catalogue.lookup import crawler_named, unknown_crawler
from maycrawl.protocol.crawler import ANY_OTHER, Crawler
from maycrawl.protocol.dialects import DIALECTS, GOOGLE, RFC9309, readable
from maycrawl.protocol.document import Document, GroupReason, Record, Selection
from maycrawl.protocol.groups import is_star
from maycrawl.protocol.patterns import NO_RULE, ROBOTS_PATH, Rule, matches
from maycrawl.protocol.policy import Policy, refuse_too_many_rules
from maycrawl.protocol.terms import FileTerms, Terms

Reason = Literal[
    "rule", "no-rule", "no-group", "no-preference", "robots-txt", "no-file", "server-error"
]

_AFTER_A_TOKEN = re.compile(r"[/(;,*:]")
_FEW_AGENTS, _MOST_REMEMBERED_AGENTS = 30, 1024
is_seconds = re.compile(r"[0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+").fullmatch


class Verdict(NamedTuple):
    url: str
    agent: str
    """The token that was taken."""
    allowed: bool
    reason: Reason
    group: str | None
    """The token of the group that applied."""
    group_reason: GroupReason
    line: int | None
    rule: str | None
    dialect: str
    disputed_line: int | None
    """Set when the other dialect gives the opposite verdict: the line not to rely on."""


class Robots(Document):
    """An agent is a Crawler, or a token or User-Agent string to look up in the catalogue."""

    __slots__ = ("_delays", "_selections", "_terms", "catalogue")

    def __init__(self, body: bytes, status: int = 200, catalogue: Catalogue | None = None) -> None:
        super().__init__(body, status)
        self.catalogue = catalogue or catalogue_of()
        self._selections: dict[str | Crawler, Selection] = {}
        self._delays: dict[Selection, float | None] = {}
        self._terms: FileTerms | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Robots, (self.body, self.status, self.catalogue)

    def edited(self, body: bytes) -> "Robots":
        return Robots(body, 200, self.catalogue)

    def crawler(self, agent: str | Crawler) -> Crawler:
        return crawler_named(self.catalogue, agent) if isinstance(agent, str) else agent

    def allows(self, url: str, agent: str | Crawler) -> bool:
        try:
            selection = self._selections[agent]
        except KeyError:
            selection = self.selection(agent)
        return selection.policy.allows(url)

    def policy(self, agent: str | Crawler) -> Policy:
        return self.selection(agent).policy

    def selection(self, agent: str | Crawler) -> Selection:
        selection = self._selections.get(agent)
        if selection is None:
            if len(self._selections) == _FEW_AGENTS:
                for dialect in DIALECTS.values():
                    self.reading(dialect).index_names()
            selection = self.select(self.crawler(agent))
            if len(self._selections) < _MOST_REMEMBERED_AGENTS:
                self._selections[agent] = selection
        return selection

    def readers(self, crawlers: Iterable[Crawler]) -> dict[Policy, list[Crawler]]:
        """The crawlers by the policy that they share, in the order given. May be undecided."""
        readers: dict[Policy, list[Crawler]] = {}
        for crawler in crawlers:
            readers.setdefault(self.policy(crawler), []).append(crawler)
        refuse_too_many_rules(readers)
        return readers

    def explain(self, url: str, agent: str | Crawler) -> Verdict:
        crawler = self.crawler(agent)
        policy, group, group_reason = self.selection(agent)
        path = policy.path_of(url)
        winner = policy.index.winner(path)
        return Verdict(
            url,
            crawler.token,
            winner.allow,
            self._reason(crawler, path, winner, group),
            group,
            group_reason,
            winner.line,
            winner.text,
            crawler.dialect,
            self._disputed_line(url, crawler, winner),
        )

    def explain_each(self, url: str, crawlers: Iterable[Crawler]) -> list[Verdict]:
        """`explain` for several crawlers, judging once for those that read the same lines."""
        verdicts = []
        judged: dict[object, Verdict] = {}
        for crawler in crawlers:
            twin = in_other_dialect(crawler)
            is_preference = crawler.token in self.catalogue.preference_tokens
            key = self.selection(crawler), twin and self.policy(twin), is_preference
            if key not in judged:
                judged[key] = self.explain(url, crawler)
            verdicts.append(Verdict(url, crawler.token, *judged[key][2:]))
        return verdicts

    def _reason(self, crawler: Crawler, path: str, winner: Rule, group: str | None) -> Reason:
        if path == ROBOTS_PATH:
            return "robots-txt"
        if winner is not NO_RULE:
            return "rule" if winner.line else "server-error"
        if crawler.token in self.catalogue.preference_tokens and group is None:
            return "no-preference"
        if not self.exists:
            return "no-file"
        return "no-rule" if group else "no-group"

    def _disputed_line(self, url: str, crawler: Crawler, winner: Rule) -> int | None:
        twin = in_other_dialect(crawler)
        other = self.policy(twin).winner(url) if twin else winner
        if other.allow == winner.allow or twin is None:
            return None
        # The rule at fault is the one that the other side does not match, or does not read.
        mine = [rule.line for rule in self.matching(url, crawler)]
        return winner.line if other.line in (None, *mine) else other.line

    def matching(self, url: str, agent: str | Crawler) -> list[Rule]:
        """Every rule that the crawler reads and that matches, the winner first."""
        policy = self.policy(agent)
        path = policy.path_of(url)
        by_line: dict[int | None, Rule] = {}
        for rule in policy.rules if path != ROBOTS_PATH else ():
            if matches(rule.glob, path):
                by_line.setdefault(rule.line, rule)
        return list(by_line.values())

    def unread(self, url: str, agent: str | Crawler) -> list[Rule]:
        """The matching `*` rules that this crawler does not read."""
        read = {rule.line for rule in self.matching(url, agent)}
        star = Crawler("*", self.crawler(agent).dialect)
        return [rule for rule in self.matching(url, star) if rule.line not in read]

    @property
    def sitemaps(self) -> list[str]:
        return list(dict.fromkeys(value for _, value in self.sitemap_lines()))

    def sitemap_lines(self) -> list[Record]:
        return sorted(
            line for name in ("sitemap", "site-map") for line in self.records(name) if line[1]
        )

    def group_records(self, name: str, agent: str | Crawler) -> list[Record]:
        """The records with this name that are meant for the crawler."""
        groups = self.records_by_group(name, self.selection(agent))
        return [record for _, records in groups for record in records]

    def crawl_delay(self, agent: str | Crawler) -> float | None:
        """The seconds between requests that the file asks of this crawler."""
        selection = self.selection(agent)
        if selection not in self._delays:
            record = self.delay_record(agent)
            self._delays[selection] = float(record[1]) if record else None
        return self._delays[selection]

    def delay_record(self, agent: str | Crawler) -> Record | None:
        groups = self.records_by_group("crawl-delay", self.selection(agent))
        return next((one for _, records in groups for one in records if is_seconds(one[1])), None)

    def preferences(self, url: str, agent: str | Crawler) -> dict[str, str]:
        """What the crawler is told of "search", "ai-input" and "ai-train": "yes" or "no".

        Only what is stated is there, and nothing for a URL that the crawler may not fetch.
        """
        return {use: told.answer for use, told in self.terms(agent).at(url).items()}

    def terms(self, agent: str | Crawler) -> Terms:
        return self.file_terms.of(self.selection(agent))

    @property
    def file_terms(self) -> FileTerms:
        if self._terms is None:
            self._terms = FileTerms(self)
        return self._terms

    @property
    def states_preferences(self) -> bool:
        return bool(self.file_terms.statements) or not self.terms(ANY_OTHER).is_empty

    def tokens(self) -> list[str]:
        """Each name in a User-agent line, as first spelt."""
        found: dict[str, str] = {}
        groups = (group for dialect in DIALECTS.values() for group in self.reading(dialect).groups)
        for value in dict.fromkeys([value for group in groups for _, value in group.agents]):
            if token := token_of(readable(value)):
                found.setdefault(token.lower(), token)
        return list(found.values())


def token_of(value: str) -> str:
    """The name in a User-agent value, without a version or remark; empty for `*`."""
    return "" if is_star(value) else _AFTER_A_TOKEN.split(value, 1)[0].rstrip(" \t+!.")


def every_crawler(*files: Robots) -> list[Crawler]:
    """The catalogue, each token of these files, and a crawler that is in neither."""
    found = dict(_crawlers_of(files[0].catalogue))
    for robots in files:
        for token in robots.tokens():
            if token.lower() not in found:
                found[token.lower()] = unknown_crawler(token)
    return [*found.values(), ANY_OTHER]


@lru_cache(maxsize=4)
def _crawlers_of(catalogue: Catalogue) -> dict[str, Crawler]:
    return {key: crawler_named(catalogue, entry.token) for key, entry in catalogue.entries.items()}


@lru_cache(maxsize=1024)
def in_other_dialect(crawler: Crawler) -> Crawler | None:
    """None for a name such as MJ12bot, which Google's parser cannot read at all."""
    if crawler.token != "*" and not GOOGLE.leading_word.fullmatch(crawler.token.lower()):
        return None
    return replace(crawler, dialect=(RFC9309 if crawler.dialect == GOOGLE.name else GOOGLE).name)


def parse(body: bytes | str, *, status: int = 200) -> Robots:
    """Read a robots.txt. Any input parses. `status` is that of the response it came with."""
    if isinstance(body, str):
        body = body.encode("utf-8", "surrogatepass")
    return Robots(bytes(body), status)
