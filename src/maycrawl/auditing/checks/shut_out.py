"""Crawlers that are left with nothing."""

from collections.abc import Iterator, Sequence

from maycrawl.analysis.prover import Closure
from maycrawl.auditing.checks.agents import names_nobody
from maycrawl.auditing.findings import Severity, Spot, check
from maycrawl.auditing.subject import Subject, quoted
from maycrawl.crawlers.catalogue import (
    GUARDED_TOKENS,
    TRAFFIC_PURPOSES,
    Entry,
    entry_for,
    importance,
)
from maycrawl.crawlers.naming import capitalised, name_crawlers


@check(
    "site-blocked",
    "error",
    why="Googlebot, Bingbot or every unnamed crawler can fetch no page, or only the home page. "
    "The site drops out of search. The usual cause is a staging file that went live.",
    remedy="Remove the rule, or narrow it to the folders that must stay out of search.",
)
def site_blocked(subject: Subject) -> Iterator[Spot]:
    shut: dict[Closure, list[str]] = {}
    for token in GUARDED_TOKENS:
        if closure := subject.closure(subject.robots.policy(token)):
            shut.setdefault(closure, []).append(token)
    for closure, tokens in shut.items():
        who = capitalised(name_crawlers(tokens))
        _, group, reason = subject.robots.selection(tokens[0])
        if reason == "fallback":
            who += f", which follows the {group} group,"
        entry = entry_for(tokens[0])
        effect = entry.cost if entry else "Only crawlers with their own group get in"
        message = f"{who} can fetch {closure.extent} because of {quoted(closure.rule)}. {effect}."
        yield Spot([closure.rule.line], message, closure.example, tokens)


@check(
    "home-page-blocked",
    "warning",
    why="The home page is the one that most links point to. While it is blocked, search engines "
    "cannot describe it or follow its links.",
    remedy='Remove the rule, or add "Allow: /$".',
)
def home_page_blocked(subject: Subject) -> Iterator[Spot]:
    for token in ("Googlebot", "Bingbot"):
        policy = subject.robots.policy(token)
        if not (rule := policy.winner("/")).allow and not subject.closure(policy):
            yield Spot([rule.line], f"{quoted(rule)} blocks the home page.", "/", [token])


def _name_all(spots: Sequence[Spot]) -> str:
    tokens = sorted({token for spot in spots for token in spot.agents}, key=importance)
    by_operator: dict[str, Entry] = {}
    for entry in filter(None, map(entry_for, tokens)):
        by_operator.setdefault(entry.operator, entry)
    costs = "".join(f" {entry.cost}." for entry in list(by_operator.values())[:3])
    return f"Shut out of the whole site: {name_crawlers(tokens, 20)}.{costs}"


@check(
    "crawler-blocked",
    "warning",
    why="A crawler can fetch no page, or only the home page. That costs visitors if it is a "
    "search, AI search or user-triggered crawler (a warning), and little otherwise (info).",
    remedy="Unless meant, remove the block, or use `maycrawl generate --from FILE --allow NAME`.",
    summarise=_name_all,
)
def crawler_blocked(subject: Subject) -> Iterator[Spot]:
    # Whoever shares a policy's groups with a guarded crawler is part of site-blocked.
    guarded = [subject.robots.policy(token) for token in GUARDED_TOKENS]
    reported = {closure.rule.line for closure in map(subject.closure, guarded) if closure}
    for policy, crawlers in subject.readers.items():
        closure = subject.closure(policy)
        if closure is None or closure.rule.line in reported:
            continue
        for crawler in (c for c in crawlers if not names_nobody(c.token)):
            entry = entry_for(crawler.token)
            costly = entry and entry.purpose in TRAFFIC_PURPOSES and not entry.replaced_by
            severity: Severity = "warning" if costly else "info"
            yield Spot([closure.rule.line], "", closure.example, [crawler.token], severity=severity)
