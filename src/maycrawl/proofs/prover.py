"""Exact answers about one policy, over all URLs."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from maycrawl.errors import UndecidedError
from maycrawl.proofs.layers import paid_winner
from maycrawl.proofs.overlay import FILLER, Budget
from maycrawl.proofs.witness import PathTest, contains, find_path, globs_of, is_sendable
from maycrawl.protocol.patterns import (
    EVERY_PATH,
    NO_RULE,
    ROBOTS_PATH,
    Glob,
    Rule,
    barest_path,
    matches,
    to_glob,
)
from maycrawl.protocol.policy import Policy

HOME_PAGE = tuple(
    map(to_glob, ("/$", "/?", "/index.htm", "/index.php", "/index.asp", "/default.asp"))
)
# An Allow for one of these opens nothing that a crawler comes for.
_OPENS_NO_CONTENT = re.compile(
    r"^/\.well-known/|^/?\*?/?sitemaps?[/_-]?[*$]?$|^/(?:favicon|apple-touch-icon|apple-app-site-)"
    r"|^/(?:[\w.-]+\.txt|(?:google|yandex_)[0-9a-f]+\.html)[*$]?$"
    r"|(?:sitemap[^/]*\.xml(?:\.gz)?|\.css|\.js)[*?$]*$"
).search
# These open endpoints, media and build output, of which a search engine can list no page.
_OPENS_NO_PAGE = re.compile(
    r"/wp-(?:admin|content|includes|json)\b|/_(?:next|nuxt|astro|app)\b|/cdn-cgi/"
    r"|^/(?:\*/)?(?:api|ajax|graphql|og|feeds?|rss|assets?|static|dist|build|css|js|styles?"
    r"|scripts?|fonts?|images?|img|uploads|media|cdn|healthz|healthcheck|ping)(?:/|[*?$]*$)"
    r"|\.(?:mjs|json|xml|webmanifest|ico|png|jpe?g|gif|svg|webp|avif|woff2?|[ot]tf|eot)[*?$]*$"
).search

Standing = Literal["open", "partly blocked", "blocked", "undecided"]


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
        return "only the home page" if self.home_open else "no page"


class Prover:
    def __init__(self, policy: Policy, budget: Budget) -> None:
        self.policy = policy
        self.budget = budget
        self._closures: dict[bool, Closure | None] = {}

    def winner(self, path: str, without: Container[int | None] = ()) -> Rule:
        return paid_winner(self.policy.index, path, self.budget, without)

    def near(self, glob: Glob, allow: bool, below: Rule | None = None) -> Iterator[Rule]:
        """The rules with this verdict that might share a URL with the glob, and rank `below`."""
        if allow:
            yield NO_RULE
        nearby = self.policy.index.with_verdict(allow).near(glob, below)
        while few := list(islice(nearby, 32)):
            self.budget.spend(2 * len(few))
            # Simple rules make simple examples.
            yield from sorted(few, key=lambda rule: (len(rule.glob), rule.length))

    def find(self, first: Rule, second: Rule, test: PathTest) -> str | None:
        self.budget.lines = (first.line, second.line)
        return find_path(
            self.policy.dialect,
            first.glob,
            second.glob,
            lambda path: path != ROBOTS_PATH and test(path),
            self.budget,
        )

    def both_win(self, rule: Rule, other: "Prover", its_rule: Rule) -> str | None:
        """A path on which the rule wins here, and `its_rule` in the other policy."""

        def test(path: str) -> bool:
            return self.winner(path) is rule and other.winner(path) is its_rule

        return self.find(rule, its_rule, test)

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

    def witness_of(self, pattern: str, allowed: bool) -> Witness | None:
        """The same for a pattern as a user writes it."""
        found = (self.witness(glob, allowed) for glob in globs_of(pattern, self.policy.dialect))
        return next(filter(None, found), None)

    def open_content(self, pages_only: bool = False) -> Witness | None:
        """Something allowed besides the home page. Images and data count, unless `pages_only`."""
        for found in self.witnesses(EVERY_PATH, True, HOME_PAGE):
            pattern = found.rule.pattern
            if not _OPENS_NO_CONTENT(pattern) and not (pages_only and _OPENS_NO_PAGE(pattern)):
                return found
        return None

    def standing(self) -> tuple[Standing, str | None]:
        """With a blocked path."""
        try:
            if closure := self.closure():
                return "blocked", closure.example
            blocked = self.witness(EVERY_PATH, False)
        except UndecidedError:
            return "undecided", None
        return ("partly blocked", blocked.path) if blocked else ("open", None)

    def closure(self, pages_only: bool = False) -> Closure | None:
        if pages_only not in self._closures:
            self._closures[pages_only] = self._closure(pages_only)
        return self._closures[pages_only]

    def _closure(self, pages_only: bool) -> Closure | None:
        if self.open_content(pages_only):
            return None
        home = self.winner("/")
        blocked = self.witness(EVERY_PATH, False, HOME_PAGE) if home.allow else Witness("/", home)
        return Closure(*blocked, home.allow) if blocked else None

    def needed(self, rule: Rule, gone: Container[int | None]) -> str | None:
        """A path whose verdict flips without the rule's line, once the lines in `gone` are."""
        also_gone, index = _With(gone, rule.line), self.policy.index
        obvious = barest_path(rule.glob, "x")  # settles most rules at once
        flips = index.winner(obvious, gone).allow != index.winner(obvious, also_gone).allow
        if flips and is_sendable(self.policy.dialect, obvious):
            return obvious
        # If another rule covers all of its URLs, no rule below that one can inherit.
        cover = self.winner(barest_path(rule.glob, FILLER), also_gone)
        covers = cover is not NO_RULE and contains(cover.glob, rule.glob)
        floor = cover.rank if covers else NO_RULE.rank
        if floor >= rule.rank:
            return None
        for heir in self.near(rule.glob, not rule.allow, below=rule):
            if floor <= heir.rank and heir.line not in gone:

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
