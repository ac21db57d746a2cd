"""The one rule by which `test`, `audit` and `watch` say that a site is blocked."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.proofs.joins import is_assumed
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover
from maycrawl.protocol.patterns import Rule
from maycrawl.robots import Robots

Extent = Literal["all", "all-but-home", "home"]
"""What is blocked."""

_EXTENT_WORDS: dict[Extent, str] = {
    "all": "can fetch no page",
    "all-but-home": "can fetch only the home page",
    "home": "cannot fetch the home page",
}


class SiteBlock(NamedTuple):
    tokens: list[str]
    extent: Extent
    example: str
    rule: Rule
    is_assumed: bool = False
    """It holds only if these crawlers join two groups, as the standard suggests."""

    @property
    def words(self) -> str:
        return ("probably " if self.is_assumed else "") + _EXTENT_WORDS[self.extent]


class MeantBlocks(NamedTuple):
    """The tokens for which the owner has said that a block is on purpose."""

    whole_site: Collection[str] = ()
    home_page: Collection[str] = ()
    noindex: Collection[str] = ()
    """Those for which the home page is meant to stay out of search, by any means."""


NOTHING_MEANT = MeantBlocks()


def site_blocks(
    robots: Robots, budget: Budget, meant: MeantBlocks = NOTHING_MEANT
) -> list[SiteBlock]:
    """What keeps Googlebot, Bingbot or every unnamed crawler out, unless it is meant."""
    whole_site = _with_implied(robots, meant.whole_site)
    home_page = _with_implied(robots, {*meant.home_page, *meant.whole_site})
    found: dict[tuple[Extent, str, Rule], list[str]] = {}
    for token in GUARDED_TOKENS:
        if token in whole_site:
            continue
        prover = Prover(robots.policy(token), budget)
        if closure := prover.closure(pages_only=True):
            extent: Extent = "all-but-home" if closure.home_open else "all"
            found.setdefault((extent, closure.example, closure.rule), []).append(token)
        elif token not in home_page and not (rule := prover.winner("/")).allow:
            found.setdefault(("home", "/", rule), []).append(token)
    return [
        SiteBlock(tokens, extent, example, rule, all(is_assumed(robots, t, rule) for t in tokens))
        for (extent, example, rule), tokens in found.items()
    ]


def guarded_at_home(robots: Robots, meant: MeantBlocks) -> list[str]:
    """The search engines that may fetch the home page, and are meant to index it."""
    tokens = [token for token in GUARDED_TOKENS if token != "*" and robots.allows("/", token)]
    return [] if "*" in meant.noindex else [token for token in tokens if token not in meant.noindex]


def _with_implied(robots: Robots, tokens: Collection[str]) -> set[str]:
    """`*` speaks for whoever reads its group, and Googlebot and Bingbot together for `*`."""
    if "*" in tokens:
        return {*tokens, *(t for t in GUARDED_TOKENS if robots.selection(t).group == "*")}
    if "Googlebot" in tokens and "Bingbot" in tokens:
        return {*tokens, "*"}
    return set(tokens)
