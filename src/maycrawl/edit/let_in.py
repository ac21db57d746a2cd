"""The rules of a crawler that is let in. Only its block of the whole site is lifted."""

from collections.abc import Container, Sequence

from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.edit.groups import OPEN_RULES
from maycrawl.edit.patch import Edit, delete, insert_after
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import EVERY_PATH, Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots

Rules = tuple[str, ...]
"""Lines of a group, in octets."""


def policy_of(rules: Sequence[str], dialect: str) -> Policy:
    """What these rule lines mean as a group of their own."""
    alone = Robots("\n".join(["User-agent: *", *rules]).encode("latin-1"))
    return alone.policy(Crawler("*", dialect))


def rule_lines(policy: Policy, leaving_out: Container[int | None] = ()) -> list[str]:
    return [
        f"{'Allow' if allow else 'Disallow'}: {value}"
        for group in policy.groups
        for number, allow, value in group.rule_lines(policy.dialect)
        if value and number not in leaving_out
    ]


def _is_closed(policy: Policy) -> bool:
    return Prover(policy, Budget()).closure() is not None


def _whole_site_blocks(policy: Policy) -> set[int | None]:
    """The lines that block all that no Allow opens. If they close the site together, all lines."""
    blanket = {r.line for r in policy.rules if not r.allow and is_catch_all(r.glob)}
    if _is_closed(policy):
        others = policy_of(rule_lines(policy, blanket), policy.dialect.name)
        if _is_closed(others):
            return {rule.line for rule in policy.rules}
    prover = Prover(policy, Budget())
    is_in_force = any(prover.wins_within(r, EVERY_PATH) for r in policy.rules if r.line in blanket)
    return blanket if is_in_force else set()


def shared_rules(robots: Robots, dialect: str) -> Rules:
    """The `*` rules as lines, less any that shut out the whole site."""
    policy = robots.policy(Crawler("*", dialect))
    lifted = _whole_site_blocks(policy) if _is_closed(policy) else ()
    return tuple(dict.fromkeys(rule_lines(policy, lifted))) or OPEN_RULES


def model_for(robots: Robots, crawler: Crawler) -> Crawler | None:
    """Whose rules it gets: those of `*`, or on an allow-list site those of a search engine."""
    star = Crawler("*", crawler.dialect)
    if not _whole_site_blocks(robots.policy(star)):
        return star
    engines = [robots.crawler(token) for token in GUARDED_TOKENS[:2] if token != crawler.token]
    return next((one for one in [*engines, star] if not _is_closed(robots.policy(one))), None)


def rules_when_let_in(robots: Robots, crawler: Crawler) -> Rules:
    policy, _, reason = robots.selection(crawler)
    lifted = _whole_site_blocks(policy)
    is_unstated = crawler.token in robots.catalogue.preference_tokens and reason == "none"
    if not (lifted or is_unstated):
        return tuple(rule_lines(policy)) or OPEN_RULES
    model = model_for(robots, crawler)
    given = rule_lines(robots.policy(model)) if model else shared_rules(robots, crawler.dialect)
    own = rule_lines(policy, lifted) if reason != "star" else []
    rules = [*own, *_sparing(given, policy_of(own, crawler.dialect))]
    return tuple(dict.fromkeys(rules)) or OPEN_RULES


def opens_a_block(prover: Prover, allow: Rule) -> bool:
    """Would this Allow, if it were added, open some of what the policy blocks?"""
    weaker = prover.near(allow.glob, False, below=allow)
    return any(prover.wins_within(rule, allow.glob) for rule in weaker)


def _sparing(given: Sequence[str], own: Policy) -> list[str]:
    """Without each Allow that would open some of what the crawler's own rules block."""
    prover, rules = Prover(own, Budget()), policy_of(given, own.dialect.name).rules
    dropped = {rule.line for rule in rules if rule.allow and opens_a_block(prover, rule)}
    return [line for number, line in enumerate(given, 2) if number not in dropped]


def lift_in_place(robots: Robots, crawler: Crawler, wanted: Rules) -> list[Edit]:
    """Where the crawler has groups to itself with other rules too, which keep their comments."""
    policy, _, reason = robots.selection(crawler)
    names = robots.reading(policy.dialect).names
    agents = (value for group in policy.groups for _, value in group.agents)
    if reason != "named" or not all(names(value, crawler.token) for value in agents):
        return []
    lifted = _whole_site_blocks(policy)
    if not (lifted and (kept := rule_lines(policy, lifted))):
        return []
    added = [line for line in wanted if line not in kept]
    return [
        *(delete(robots.lines[number - 1]) for number in lifted if number),
        insert_after(policy.groups[-1].last_directive_line(policy.dialect), *added),
    ]


def own_rules(robots: Robots, crawler: Crawler) -> Rules | None:
    """What a block of this crawler would replace, if it has a group that lets it in."""
    policy, _, reason = robots.selection(crawler)
    if reason != "named" or _is_closed(policy):
        return None
    return tuple(rule_lines(policy)) or OPEN_RULES
