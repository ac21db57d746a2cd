"""What one file does to a list of real URLs, counted by rule."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from maycrawl.analysis.evidence import Batch, Impact
from maycrawl.crawlers.catalogue import importance
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.urls import plain_paths, request_path
from maycrawl.robots import Robots, in_other_dialect


class RuleImpact(NamedTuple):
    rule: Rule
    agents: list[str]
    impact: Impact


class BlockedFetches(NamedTuple):
    """Hits in a log that the file forbids to the crawler they claim to be from."""

    agent: str
    impact: Impact


class Tally:
    def __init__(self, robots: Robots, crawlers: Iterable[Crawler]) -> None:
        self.robots = robots
        self.total = Impact()
        self.blocked = Impact()
        """URLs that are blocked for at least one crawler."""
        self.disputed = Impact()
        """URLs on which the dialects disagree."""
        self._readers: defaultdict[Policy, list[str]] = defaultdict(list)
        self._twins: set[tuple[Policy, Policy]] = set()
        for crawler in crawlers:
            self._readers[robots.policy(crawler)].append(crawler.token)
            if twin := in_other_dialect(crawler):
                self._twins.add((robots.policy(crawler), robots.policy(twin)))
        # On URLs without escapes, the same rules give the same winners in both dialects.
        alike: dict[tuple[Rule, ...], Policy] = {}
        policies = dict.fromkeys([*self._readers, *(twin for _, twin in self._twins)])
        self._stand_in = {p: alike.setdefault(tuple(p.rules), p) for p in policies}
        self._by_rule: defaultdict[tuple[Policy, int | None], Impact] = defaultdict(Impact)
        self._rules: dict[int | None, Rule] = {}
        self._fetches: defaultdict[str, Impact] = defaultdict(Impact)

    def add(self, batch: Batch) -> None:
        urls, weights = batch.urls, list(batch.each_weight())
        self.total.urls += len(urls)
        self.total.weight += sum(weights)
        paths = plain_paths(urls) or list(map(request_path, urls))
        has_escapes = "%" in "".join(paths)
        judge = {p: p if has_escapes else stand_in for p, stand_in in self._stand_in.items()}
        refused = {policy: _refused(policy, paths) for policy in set(judge.values())}

        by_line = {
            policy: self._by_winner(policy, paths, refused[policy])
            for policy in {judge[reader] for reader in self._readers}
        }
        for reader in self._readers:
            for line, positions in by_line[judge[reader]].items():
                self._by_rule[reader, line].add_at(positions, urls, weights)

        blocked = set().union(*(refused[policy] for policy in by_line))
        self.blocked.add_at(list(blocked), urls, weights)
        rivals = {(judge[a], judge[b]) for a, b in self._twins if judge[a] is not judge[b]}
        disputed = set().union(*(set(refused[a]) ^ set(refused[b]) for a, b in rivals))
        self.disputed.add_at(sorted(disputed), urls, weights)
        self._count_fetches(batch)

    def _by_winner(
        self, policy: Policy, paths: list[str], refused: list[int]
    ) -> dict[int | None, list[int]]:
        if len(policy.rules) == 1 and refused:  # as for every crawler that is simply shut out
            self._rules[policy.rules[0].line] = policy.rules[0]
            return {policy.rules[0].line: refused}
        positions: defaultdict[int | None, list[int]] = defaultdict(list)
        winner, normalise = policy.index.winner, policy.dialect.normalise
        for position in refused:
            rule = winner(normalise(paths[position]))
            self._rules[rule.line] = rule
            positions[rule.line].append(position)
        return positions

    def _count_fetches(self, batch: Batch) -> None:
        for url, claims in zip(batch.urls, batch.claims or (), strict=False):
            for token, hits in claims.items():
                if not self.robots.allows(url, token):
                    self._fetches[token].add(url, hits)

    def by_rule(self) -> list[RuleImpact]:
        """Worst first. Crawlers for which a rule blocks the same URLs share a row."""
        rows: dict[object, RuleImpact] = {}
        for (policy, line), impact in self._by_rule.items():
            key = (line, impact.urls, impact.weight, *impact.examples)
            row = rows.setdefault(key, RuleImpact(self._rules[line], [], impact))
            row.agents.extend(self._readers[policy])
        return sorted(
            rows.values(),
            key=lambda row: (
                min(map(importance, row.agents))[0],
                -row.impact.weight,
                -row.impact.urls,
            ),
        )

    def blocked_fetches(self) -> list[BlockedFetches]:
        rows = [BlockedFetches(*item) for item in self._fetches.items()]
        return sorted(rows, key=lambda row: -row.impact.weight)


def _refused(policy: Policy, urls: list[str]) -> list[int]:
    return [position for position, allowed in enumerate(policy.allows_many(urls)) if not allowed]
