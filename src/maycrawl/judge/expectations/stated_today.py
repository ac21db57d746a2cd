"""The `refuse` and `permit` claims that hold today, for a first maycrawl.toml."""

from collections import defaultdict
from typing import Literal

from maycrawl.catalogue.lookup import expand
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.preferences import (
    WHOLE_SITE,
    Scope,
    refused_at,
    terms_that_must_refuse,
    told_alike,
    told_at,
    unrefused_at,
)
from maycrawl.proofs.witness import contains, matches_nothing
from maycrawl.protocol.patterns import Rule, is_catch_all
from maycrawl.protocol.statements import USES, Use
from maycrawl.protocol.terms import Terms
from maycrawl.robots import Robots

Claim = tuple[Literal["refuse", "permit"], Use, Scope]

_MOST_PATTERNS = 25


def stated_today(robots: Robots, budget: Budget) -> dict[Claim, list[str]]:
    """Each claim with the crawlers that it holds for, if the file says it to any of them."""
    if not robots.states_preferences:
        return {}
    crawlers = expand(robots.catalogue, ["@search", "@ai", "*"], star_readers_only=True)
    alike, found = told_alike(robots, crawlers), defaultdict[Claim, list[str]](list)
    for use in USES:
        refused = [terms for terms in alike if refused_at(terms, use, budget)]
        scopes = {scope: None for terms in refused for scope in _scopes(terms, use, budget)}
        is_permitted = any(
            told_at(terms, use, "yes", budget) for terms in alike if terms not in refused
        )
        for terms, same in alike.items():
            tokens = [crawler.token for crawler in same]
            for scope in scopes:
                counted = terms_that_must_refuse(robots, terms, use, budget, scope)
                if not unrefused_at(counted, use, budget, scope):
                    found["refuse", use, scope] += tokens
            # For one that may fetch only some folders, `permit` would read as consent to all.
            if is_permitted and terms not in refused and terms.access.allows("/"):
                found["permit", use, WHOLE_SITE] += tokens
    return found


def _scopes(terms: Terms, use: Use, budget: Budget) -> list[Scope]:
    """Where the use is refused: everywhere, or under each refusing path less its exceptions."""
    if not unrefused_at(terms, use, budget):
        return [WHOLE_SITE]
    by_exceptions: defaultdict[tuple[str, ...], list[Rule]] = defaultdict(list)
    for layer in terms.layers(use):
        refusing = [rule for rule in layer.rules.rules if layer.answer(rule) == "no"]
        for rule in refusing[-_MOST_PATTERNS:]:
            rivals = (r for r in layer.rules.near(rule.glob) if layer.answer(r) != "no")
            stronger = [rival for rival in rivals if rival.rank > rule.rank and _is_usable(rival)]
            if _is_usable(rule) and not any(contains(r.glob, rule.glob) for r in stronger):
                by_exceptions[tuple(dict.fromkeys(r.pattern for r in stronger))].append(rule)
    return [
        Scope(() if any(is_catch_all(r.glob) for r in rules) else _patterns(rules), exceptions)
        for exceptions, rules in by_exceptions.items()
    ]


def _patterns(rules: list[Rule]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(rule.pattern for rule in rules))


def _is_usable(rule: Rule) -> bool:
    return not rule.pattern or not ("\ufffd" in rule.pattern or matches_nothing(rule.pattern))
