"""What a change to robots.txt does, for every crawler and every URL."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import ne
from typing import Literal

from maycrawl.analysis.causes import cause_of
from maycrawl.analysis.evidence import Batch, Impact
from maycrawl.analysis.flips import Flip, PolicyPair, same_rules
from maycrawl.analysis.overlay import Budget
from maycrawl.analysis.records import RecordChange, record_changes
from maycrawl.crawlers.catalogue import importance
from maycrawl.crawlers.lookup import expand
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots, every_crawler

Direction = Literal["blocked", "opened"]


@dataclass(frozen=True)
class Change:
    """The URLs that one changed rule newly blocks or opens for some crawlers."""

    agents: list[str]
    direction: Direction
    example: str
    old_line: int | None
    new_line: int | None
    old_rule: str | None
    new_rule: str | None
    cause: str
    sweeping: bool
    """True when the changed rule matches every URL."""
    urls: int | None = None
    """With evidence: how many of the real URLs are among them, and their clicks or hits."""
    weight: float | None = None
    examples: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Diff:
    changes: list[Change]
    """Worst first."""
    other_changes: list[RecordChange]
    """Sitemap, Crawl-delay and the like, which do not make the files differ."""
    urls_checked: int | None = None

    @property
    def equivalent(self) -> bool:
        return not self.changes

    def agents(self, direction: Direction | None = None) -> set[str]:
        changes = [change for change in self.changes if direction in (None, change.direction)]
        return {agent for change in changes for agent in change.agents}


def diff(
    old: Robots,
    new: Robots,
    agents: Iterable[str | Crawler] | None = None,
    *,
    evidence: Iterable[Batch] | None = None,
    budget: Budget | None = None,
) -> Diff:
    """Exact, or raises UndecidedError. `agents` narrows it to some crawlers or sets."""
    budget = budget or Budget()
    crawlers = every_crawler(old, new) if agents is None else _named(agents)
    readers: defaultdict[tuple[Policy, Policy], list[Crawler]] = defaultdict(list)
    for crawler in sorted(crawlers, key=lambda crawler: importance(crawler.token)):
        readers[old.policy(crawler), new.policy(crawler)].append(crawler)
    comparisons = [
        _Comparison(PolicyPair(*policies, budget), same)
        for policies, same in readers.items()
        if not same_rules(*policies)
    ]
    comparisons = [comparison for comparison in comparisons if comparison.flips]

    checked = None if evidence is None else 0
    for batch in evidence or ():
        checked = (checked or 0) + len(batch.urls)
        for comparison in comparisons:
            comparison.weigh(batch)

    merged: dict[object, Change] = {}
    for comparison in comparisons:
        for change in comparison.changes(old, new, weighed=evidence is not None):
            # The same verdict on the same line is one change, whichever group led there.
            key = (change.direction, change.example, change.old_line, change.new_line, change.urls)
            merged.setdefault(key, replace(change, agents=[])).agents.extend(change.agents)
    for change in merged.values():
        change.agents.sort(key=importance)
    return Diff(sorted(merged.values(), key=_badness), record_changes(old, new), checked)


def _named(agents: Iterable[str | Crawler]) -> list[Crawler]:
    given = [agents] if isinstance(agents, str) else list(agents)
    profiles = [agent for agent in given if isinstance(agent, Crawler)]
    return profiles + expand(agent for agent in given if isinstance(agent, str))


def _badness(change: Change) -> tuple[object, ...]:
    rank = importance(change.agents[0])[0]
    hits_search = rank <= importance("*")[0]
    return (
        change.direction != "blocked",
        not hits_search,
        -(change.weight or 0),
        -(change.urls or 0),
        rank,
        not change.sweeping,
        change.new_line or change.old_line or 0,
    )


class _Comparison:
    """The crawlers that share a policy in the old file and in the new."""

    def __init__(self, pair: PolicyPair, crawlers: list[Crawler]) -> None:
        self.pair = pair
        self.crawlers = crawlers
        self.flips = {(flip.old.line, flip.new.line, flip.new.allow): flip for flip in pair.flips()}
        self.impacts: defaultdict[tuple[int | None, int | None, bool], Impact] = defaultdict(Impact)

    def weigh(self, batch: Batch) -> None:
        old, new = self.pair.old.policy, self.pair.new.policy
        differs = map(ne, old.allows_many(batch.urls), new.allows_many(batch.urls))
        for url, weight in compress(zip(batch.urls, batch.each_weight(), strict=True), differs):
            path = old.path_of(url)
            before, after = old.index.winner(path), new.index.winner(path)
            key = (before.line, after.line, after.allow)
            if key not in self.flips:  # the proof needed only one example of each changed rule
                self.flips[key] = Flip(path, before, after)
            self.impacts[key].add(url, weight)

    def changes(self, old: Robots, new: Robots, weighed: bool) -> list[Change]:
        changes = []
        for key, flip in self.flips.items():
            impact = self.impacts[key]
            changed = flip.new if self.pair.is_added(flip.new) else flip.old
            change = Change(
                agents=[crawler.token for crawler in self.crawlers],
                direction="opened" if flip.new.allow else "blocked",
                example=request_path(impact.examples[0]) if impact.urls else flip.path,
                old_line=flip.old.line,
                new_line=flip.new.line,
                old_rule=str(flip.old) if flip.old.line else None,
                new_rule=str(flip.new) if flip.new.line else None,
                cause=cause_of(flip, self.pair, old, new, self.crawlers[0]),
                sweeping=is_catch_all(changed.glob),
            )
            if weighed:
                change = replace(
                    change, urls=impact.urls, weight=impact.weight, examples=impact.examples
                )
            changes.append(change)
        return changes
