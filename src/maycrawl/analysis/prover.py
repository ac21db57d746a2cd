"""Exact answers about one policy, over all URLs."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from maycrawl.analysis.overlay import Budget
from maycrawl.analysis.witness import PathTest, find_path
from maycrawl.protocol.patterns import (
    EVERY_PATH,
    NO_RULE,
    ROBOTS_PATH,
    Glob,
    Rule,
    matches,
    to_glob,
)
from maycrawl.protocol.policy import Policy

HOME_PAGE = tuple(
    map(to_glob, ("/$", "/?", "/index.htm", "/index.php", "/index.asp", "/default.asp"))
)
# Files for machines: a site that offers only these has no pages in search.
_HOUSEKEEPING = tuple(
    map(to_glob, ("/robots.txt", "/ads.txt", "/app-ads.txt", "/favicon.ico", "/sitemap*.xml"))
)


class Witness(NamedTuple):
    path: str
    rule: Rule
    """The winner there."""


class Closure(NamedTuple):
    """Proof that a crawler can fetch no page, or only the home page."""

    example: str
    rule: Rule
    home_open: bool

    @property
    def extent(self) -> str:
        return "only the home page" if self.home_open else "nothing"


class Prover:
    def __init__(self, policy: Policy, budget: Budget) -> None:
        self.policy = policy
        self.budget = budget
        self._opposites: dict[tuple[str, bool, bool], list[Rule]] = {}

    def winner(self, path: str, without: Container[int | None] = ()) -> Rule:
        index = self.policy.index
        self.budget.spend(1 + index.scan_size(path) * (1 + len(path) // 512) // 4)
        return index.winner(path, without)

    def near(self, glob: Glob, allow: bool) -> list[Rule]:
        """The rules with this verdict that might share a URL with the glob, simplest first."""
        key = (glob[0], len(glob) > 1, allow)
        if key not in self._opposites:
            nearby = list(self.policy.index.near(glob))
            self.budget.spend(len(nearby) // 4)
            rules = [rule for rule in nearby if rule.allow == allow]
            rules.sort(key=lambda rule: (len(rule.glob), rule.length))
            self._opposites[key] = [NO_RULE, *rules] if allow else rules
        self.budget.spend(len(self._opposites[key]) // 4)
        return self._opposites[key]

    def find(self, first: Rule, second: Rule, test: PathTest) -> str | None:
        self.budget.lines = (first.line, second.line)
        return find_path(
            self.policy.dialect,
            first.glob,
            second.glob,
            lambda path: path != ROBOTS_PATH and test(path),
            self.budget,
        )

    def wins_within(self, rule: Rule, glob: Glob, outside: Sequence[Glob] = ()) -> str | None:
        """A path that matches the glob, and none of `outside`, on which the rule wins."""

        def test(path: str) -> bool:
            return self.winner(path) is rule and not any(matches(g, path) for g in outside)

        return self.find(rule, NO_RULE._replace(glob=glob), test)

    def witnesses(
        self, glob: Glob, allowed: bool, outside: Sequence[Glob] = ()
    ) -> Iterator[Witness]:
        """One for each rule that gives this verdict to some URL matching the glob."""
        for rule in self.near(glob, allowed):
            if path := self.wins_within(rule, glob, outside):
                yield Witness(path, rule)

    def witness(self, glob: Glob, allowed: bool, outside: Sequence[Glob] = ()) -> Witness | None:
        return next(self.witnesses(glob, allowed, outside), None)

    def open_page(self) -> Witness | None:
        """An allowed page other than the home page."""
        return self.witness(EVERY_PATH, True, HOME_PAGE + _HOUSEKEEPING)

    def closure(self) -> Closure | None:
        if self.open_page():
            return None
        home = self.winner("/")
        blocked = self.witness(EVERY_PATH, False, HOME_PAGE) if home.allow else Witness("/", home)
        return Closure(*blocked, home.allow) if blocked else None

    def needed(self, rule: Rule, gone: Container[int | None]) -> str | None:
        """A path whose verdict flips without the rule's line, once the lines in `gone` are."""
        also_gone = _With(gone, rule.line)
        for heir in self.near(rule.glob, not rule.allow):
            if heir.rank < rule.rank and heir.line not in gone:

                def test(path: str, heir: Rule = heir) -> bool:
                    return self.winner(path, gone) is rule and self.winner(path, also_gone) is heir

                if path := self.find(rule, heir, test):
                    return path
        return None


class _With(Container[int | None]):
    """A set and one more item, without the cost of a copy."""

    def __init__(self, items: Container[int | None], extra: int | None) -> None:
        self.items, self.extra = items, extra

    def __contains__(self, item: object) -> bool:
        return item == self.extra or item in self.items
