"""What one file does to real URLs, counted by rule. Each host has its own totals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, partial
from operator import eq
from typing import NamedTuple

from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.positions import empty_among, others_than
from maycrawl.protocol.sieve import Sieve
from maycrawl.robots import Robots, in_other_dialect
from maycrawl.site.impact import Impact, hits_by
from maycrawl.site.urls import Origin, UrlBatch
from maycrawl.site.weights import Scale, Weights

_HITS_ONLY = Scale(("hits",))


class RuleImpact(NamedTuple):
    rule: Rule
    agents: list[str]
    impact: Impact


class BlockedFetches(NamedTuple):
    """Hits in a log that the file forbids to the crawler they claim to be from."""

    agent: str
    impact: Impact


class _Judgement(NamedTuple):
    """The positions in a batch that are blocked, and those on which the dialects disagree."""

    by_rule: dict[Policy, dict[Rule, list[int]]]
    blocked: list[int]
    disputed: list[int]


class Judge:
    """One file and some crawlers. Work is done once for each distinct set of rules."""

    def __init__(self, robots: Robots, crawlers: Sequence[Crawler]) -> None:
        self.robots = robots
        self.tokens = {p: [c.token for c in same] for p, same in robots.readers(crawlers).items()}
        self._twins = {
            (robots.policy(crawler), robots.policy(twin))
            for crawler in crawlers
            if (twin := in_other_dialect(crawler))
        }
        # On URLs without escapes, the same rules give the same winners in both dialects.
        alike: dict[tuple[Rule, ...], Policy] = {}
        policies = dict.fromkeys([*self.tokens, *(twin for _, twin in self._twins)])
        self._stand_in = {p: alike.setdefault(tuple(p.rules), p) for p in policies}
        self._sieve = Sieve(rule for rules in alike for rule in rules)

    def judge(self, paths: list[str]) -> _Judgement:
        """Most paths match no rule but a catch-all, and one of them is judged for all."""
        caught = self._sieve.caught(paths)
        if len(caught) == len(paths):
            return self._judge_each(paths)
        first_other = next((n for n, position in enumerate(caught) if n != position), len(caught))
        few = self._judge_each([paths[position] for position in (*caught, first_other)])
        others = cache(partial(others_than, caught, len(paths)))

        def spread(places: list[int]) -> list[int]:
            if places[-1:] != [len(caught)]:
                return [caught[place] for place in places]
            return sorted([*(caught[place] for place in places[:-1]), *others()])

        by_rule = {
            policy: {rule: spread(places) for rule, places in its.items()}
            for policy, its in few.by_rule.items()
        }
        return _Judgement(by_rule, spread(few.blocked), spread(few.disputed))

    def _judge_each(self, paths: list[str]) -> _Judgement:
        has_escapes = "%" in "".join(paths)
        asked = {p: p if has_escapes else stand_in for p, stand_in in self._stand_in.items()}
        refused = {policy: _refused(policy, paths) for policy in set(asked.values())}
        by_rule = {
            policy: _by_winner(policy, paths, refused[policy])
            for policy in {asked[reader] for reader in self.tokens}
        }
        rivals = {
            (asked[a], asked[b]) for a, b in self._twins if refused[asked[a]] != refused[asked[b]]
        }
        return _Judgement(
            {reader: by_rule[asked[reader]] for reader in self.tokens},
            sorted(set().union(*(refused[policy] for policy in by_rule))),
            sorted(set().union(*(set(refused[a]) ^ set(refused[b]) for a, b in rivals))),
        )


def _refused(policy: Policy, paths: list[str]) -> list[int]:
    if not policy.rules:
        return []
    return empty_among(policy.allows_many(paths))


def _by_winner(policy: Policy, paths: list[str], refused: list[int]) -> dict[Rule, list[int]]:
    if len(policy.rules) == 1 and refused:  # as for every crawler that is simply shut out
        return {policy.rules[0]: refused}
    rules: dict[int | None, Rule] = {}
    positions: defaultdict[int | None, list[int]] = defaultdict(list)
    for position, rule in zip(refused, policy.winners([paths[n] for n in refused]), strict=True):
        rules[line := rule.line] = rule
        positions[line].append(position)
    return {rules[line]: same for line, same in positions.items()}


class Tally:
    """The totals of one host."""

    def __init__(self, judge: Judge, origin: Origin, scale: Scale) -> None:
        self.robots = judge.robots
        self.origin = origin
        self.scale = scale
        everyone = hits_by((token for same in judge.tokens.values() for token in same), self.robots)
        self.total = Impact(scale, everyone, most_examples=0)
        self.blocked = Impact(scale, lambda claim: False, most_examples=0)
        """URLs that are blocked for at least one crawler, with the hits that are blocked."""
        self.disputed = Impact(scale, everyone)
        """URLs on which the dialects disagree."""
        self.has_crawlers_hits = False
        self._judge = judge
        self._by_rule: dict[tuple[Policy, int | None], RuleImpact] = {}
        self._fetches: dict[str, Impact] = {}

    def add(self, batch: UrlBatch) -> None:
        judgement = self._judge.judge(batch.paths)
        self.total.add(batch, range(batch.size))
        self.blocked.add(batch, judgement.blocked)
        self.disputed.add(batch, judgement.disputed)
        for policy, by_rule in judgement.by_rule.items():
            for rule, positions in by_rule.items():
                impact = self._row(policy, rule).impact
                hits_before = impact.weights.of("hits")
                impact.add(batch, positions)
                more = Weights(hits=impact.weights.of("hits") - hits_before)
                self.blocked.weights = self.blocked.weights.plus_hits(more)
        self._count_fetches(batch)

    def _row(self, policy: Policy, rule: Rule) -> RuleImpact:
        if (policy, rule.line) not in self._by_rule:
            tokens = self._judge.tokens[policy]
            impact = Impact(self.scale, hits_by(tokens, self.robots))
            self._by_rule[policy, rule.line] = RuleImpact(rule, tokens, impact)
        return self._by_rule[policy, rule.line]

    def _count_fetches(self, batch: UrlBatch) -> None:
        forbidden: defaultdict[str, list[int]] = defaultdict(list)
        self.has_crawlers_hits |= any(batch.claims or ())
        if batch.claims and batch.refused and any(batch.refused):
            pairs = zip(batch.claims, batch.refused, strict=True)
            batch = batch._replace(claims=[Counter(a) - Counter(b) if b else a for a, b in pairs])
        for position, claims in enumerate(batch.claims or ()):
            for token in claims:
                if not self.robots.allows(batch.paths[position], token):
                    forbidden[token].append(position)
        for token, positions in forbidden.items():
            if token not in self._fetches:
                self._fetches[token] = Impact(_HITS_ONLY, partial(eq, token))
            self._fetches[token].add(batch, positions)

    def by_rule(self) -> list[RuleImpact]:
        """Worst first. Crawlers for which a rule blocks the same URLs share a row."""
        rows: dict[tuple[int | None, int], RuleImpact] = {}
        for rule, tokens, impact in self._by_rule.values():
            if row := rows.get((rule.line, impact.fingerprint)):
                row.agents.extend(tokens)
                row.impact.add_hits_of(impact)
            else:
                rows[rule.line, impact.fingerprint] = RuleImpact(rule, list(tokens), copy(impact))
        importance = self.robots.catalogue.importance
        return sorted(
            rows.values(), key=lambda row: (min(map(importance, row.agents))[0], row.impact.rank)
        )

    def blocked_fetches(self) -> list[BlockedFetches]:
        rows = [BlockedFetches(*item) for item in self._fetches.items()]
        return sorted(rows, key=lambda row: row.impact.rank)


class Tallies:
    """One file's totals for each host."""

    def __init__(self, robots: Robots, crawlers: Sequence[Crawler], scale: Scale) -> None:
        self._judge = cache(partial(Judge, robots, crawlers))  # an audit often has no URLs
        self._scale = scale
        self._by_origin: dict[Origin, Tally] = {}

    def add(self, batch: UrlBatch) -> None:
        for origin, part in batch.by_origin().items():
            self.of(origin).add(part)

    def of(self, origin: Origin) -> Tally:
        if origin not in self._by_origin:
            self._by_origin[origin] = Tally(self._judge(), origin, self._scale)
        return self._by_origin[origin]

    def largest_first(self) -> Iterable[Tally]:
        return sorted(self._by_origin.values(), key=lambda tally: tally.total.rank)
