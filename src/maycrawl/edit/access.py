"""Block or allow crawlers in an existing file, with proof that nobody else is affected."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.lookup import expand, is_token, refuse_near_misses, split_names
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.edit.groups import BLOCK_RULES, additions, insert_for, records_of, removals
from maycrawl.edit.let_in import Rules, lift_in_place, model_for, policy_of, rules_when_let_in
from maycrawl.edit.patch import Edit, apply, code_of, refuse_to_outgrow_limit
from maycrawl.errors import InputError, ProofError
from maycrawl.proofs.diff import Diff, diff
from maycrawl.proofs.differences import PolicyPair
from maycrawl.proofs.overlay import Budget
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import RFC9309
from maycrawl.protocol.formats import utf16_encoding
from maycrawl.protocol.lines import Line
from maycrawl.protocol.policy import Policy, refuse_too_many_rules
from maycrawl.protocol.statements import FIELDS
from maycrawl.robots import Robots


class AccessChange(NamedTuple):
    robots: Robots
    diff: Diff
    blocked: list[Crawler]
    allowed: list[Crawler]
    followers: list[str]
    """Crawlers that were not named but changed too, as they fall back to one that was."""


def change_access(
    robots: Robots,
    block: Sequence[str],
    allow: Sequence[str],
    former: Mapping[str, Rules] | None = None,
    consents: bool = True,
) -> AccessChange:
    """Names are tokens or sets. An allowed crawler loses only its block of the whole site.

    `former` holds the rules that crawlers had before they were blocked, which they get back.
    Unless it `consents`, a token that only states a preference just loses its refusal.
    """
    if utf16_encoding(robots.body):
        raise InputError(f"The file is UTF-16, and must be converted first. {Advice.FIX}")
    is_blocked = _decide(robots.catalogue, block, allow)
    refuse_too_many_rules(map(robots.policy, is_blocked))
    switches = set() if consents else set(robots.catalogue.preference_tokens) - set(former or ())
    unsaid = [c for c, blocked in is_blocked.items() if c.token in switches and not blocked]
    is_blocked = {c: blocked for c, blocked in is_blocked.items() if c not in unsaid}
    wanted = {c: BLOCK_RULES if is_blocked[c] else rules_when_let_in(robots, c) for c in is_blocked}
    let_in = [crawler for crawler in wanted if not is_blocked[crawler]]
    restored = {c: former[c.token] for c in let_in if former and c.token in former}
    wanted |= {c: rules for c, rules in restored.items() if _obeys(robots, c, BLOCK_RULES)}
    edited = apply(robots, (e for c in let_in for e in lift_in_place(robots, c, wanted[c])))
    for _ in range(2):  # again, for crawlers whose fallback the first round changed
        edited = _edit(edited, wanted)
    edited = apply(edited, (e for c in let_in for e in _terms_of_others(robots, edited, c)))
    edited = apply(edited, removals(edited, unsaid))
    refuse_to_outgrow_limit(robots, edited)
    change, followers = _prove(robots, edited, wanted, unsaid)
    blocked = [crawler for crawler in wanted if is_blocked[crawler]]
    return AccessChange(edited, change, blocked, let_in, followers)


def _decide(
    catalogue: Catalogue, block: Sequence[str], allow: Sequence[str]
) -> dict[Crawler, bool]:
    """True for blocked. A token outranks a set, and a smaller set a larger one."""
    refuse_near_misses(catalogue, [*block, *allow])
    to_block, to_allow = split_names(catalogue, block), split_names(catalogue, allow)
    asks = [
        (expand(catalogue, [name]), name in to_block)
        for name in split_names(catalogue, [*block, *allow])
    ]
    if both := set(map(str.lower, to_block)) & set(map(str.lower, to_allow)):
        raise InputError(f"{min(both)} cannot be both blocked and allowed.")
    decided: dict[Crawler, bool] = {}
    for crawlers, is_blocked in sorted(asks, key=lambda ask: -len(ask[0])):
        for crawler in crawlers:
            if not is_token(crawler.token):
                raise InputError(f'"{crawler.token}" cannot be written as a crawler\'s token.')
            decided[crawler] = is_blocked
    return decided


def _obeys(robots: Robots, crawler: Crawler, rules: Sequence[str]) -> bool:
    if crawler.token in robots.catalogue.preference_tokens and not robots.selection(crawler).group:
        return False  # only a group states a preference
    return _equals(robots.policy(crawler), tuple(rules))


@lru_cache(maxsize=8)
def _equals(policy: Policy, rules: tuple[str, ...]) -> bool:
    """Most crawlers share a policy."""
    pair = PolicyPair(policy_of(rules, policy.dialect.name), policy, Budget())
    return next(pair.differences(), None) is None


def _is_settled(robots: Robots, crawler: Crawler, rules: Sequence[str]) -> bool:
    """A block must name its crawler, so that it outlives a change to the `*` group."""
    is_named = robots.selection(crawler).reason == "named"
    return (is_named or rules != BLOCK_RULES) and _obeys(robots, crawler, rules)


def _edit(robots: Robots, wanted: dict[Crawler, Rules]) -> Robots:
    moving = [crawler for crawler in wanted if not _is_settled(robots, crawler, wanted[crawler])]
    if not moving:
        return robots
    stripped = apply(robots, removals(robots, moving))
    groups: defaultdict[Rules, list[str]] = defaultdict(list)
    for crawler in moving:
        is_named = robots.selection(crawler).reason == "named"
        own = records_of(robots, crawler) if is_named else []
        if own or not _is_settled(stripped, crawler, wanted[crawler]):
            # With a group of its own, it would stop reading those of the * group.
            inherited = [] if wanted[crawler] == BLOCK_RULES else records_of(stripped, crawler)
            groups[(*(own or inherited), *wanted[crawler])].append(crawler.token)
    return apply(stripped, additions(stripped, groups))


def _terms_of_others(old: Robots, new: Robots, crawler: Crawler) -> Iterator[Edit]:
    """A crawler that is let in is told what the others are, unless its group says otherwise."""
    before, after = ({rule.effect for rule in side.policy(crawler).rules} for side in (old, new))
    is_named = new.selection(crawler).reason == "named"
    if before == after or not is_named or crawler.token in old.catalogue.preference_tokens:
        return
    others = [Crawler("*", crawler.dialect), *filter(None, [model_for(old, crawler)])]
    for fields in (FIELDS, ("license",)):
        if _record_lines(new, fields, crawler):
            continue
        if lines := next(filter(None, (_record_lines(new, fields, c) for c in others)), None):
            yield insert_for(new, crawler, *map(code_of, lines))


def _record_lines(robots: Robots, fields: Sequence[str], crawler: Crawler) -> list[Line]:
    return [robots.lines[n - 1] for name in fields for n, _ in robots.group_records(name, crawler)]


def _prove(
    old: Robots, new: Robots, wanted: dict[Crawler, Rules], unsaid: Sequence[Crawler]
) -> tuple[Diff, list[str]]:
    """The edit's effect, and the crawlers that follow a named one."""
    if missed := [c.token for c, rules in wanted.items() if not _obeys(new, c, rules)]:
        raise ProofError(
            f"The edit would not give {name_crawlers(old.catalogue, missed)} what was asked, so "
            f"nothing was written. {Advice.AUDIT}"
        )
    change = diff(old, new)
    named = {crawler.token.lower() for crawler in (*wanted, *unsaid)}
    # `yandex.com` is how the file spelt Yandex, and `Linguee` Linguee Bot: no other crawlers.
    known_names = list(filter(old.catalogue.entry, named))
    spellings = {
        token
        for token in filterfalse(old.catalogue.entry, change.agents())
        for name in known_names
        if RFC9309.names(token.lower(), name) or RFC9309.names(name, token.lower())
    }
    others = sorted(token for token in change.agents() - spellings if token.lower() not in named)
    known = filter(None, map(old.catalogue.entry, others))
    followers = [entry.token for entry in known if entry.falls_back_to.lower() in named]
    if bystanders := set(others) - set(followers):
        raise ProofError(
            f"The edit would also change access for {name_crawlers(old.catalogue, bystanders)}, "
            f"so nothing was written. {Advice.AUDIT}"
        )
    return change, followers
