"""What a change to robots.txt does, for every crawler and every URL."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import ne
from typing import Literal, NamedTuple

from maycrawl.analysis.causes import cause_of
from maycrawl.analysis.evidence import Batch, Impact
from maycrawl.analysis.flips import Flip, PolicyPair, same_rules
from maycrawl.analysis.overlay import Budget
from maycrawl.analysis.records import RecordChange, record_changes
from maycrawl.crawlers.catalogue import importance
from maycrawl.crawlers.lookup import expand
from maycrawl.crawlers.naming import capitalised, name_crawlers
from maycrawl.errors import InputError
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots, every_crawler
from maycrawl.wording import shorten

Direction = Literal["blocked", "opened"]
_Lines = tuple[int | None, int | None]
"""The old winner's line if that rule was removed, and the new one's if it was added."""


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
    """True when it affects every URL that no narrower rule decides."""
    urls: int | None = None
    """With evidence: how many of the real URLs are among them, and their clicks or hits."""
    weight: float | None = None
    examples: list[str] = field(default_factory=list)


class Section(NamedTuple):
    direction: Direction
    title: str
    changes: list[Change]


@dataclass(frozen=True)
class Diff:
    changes: list[Change]
    """Worst first."""
    other_changes: list[RecordChange]
    """Sitemap, Crawl-delay and the like, which do not make the files differ."""
    urls_checked: int | None = None
    narrowed_to: list[str] | None = None
    """The crawlers that were compared, unless all were."""

    @property
    def equivalent(self) -> bool:
        return not self.changes

    @property
    def headline(self) -> str:
        if self.equivalent and self.narrowed_to:
            return f"Every URL is treated the same for {name_crawlers(self.narrowed_to)}."
        if self.equivalent:
            return "Every crawler treats every URL the same."
        parts: list[str] = []
        named = None
        for direction, verb in (("blocked", "lose"), ("opened", "gain")):
            if changes := [change for change in self.changes if change.direction == direction]:
                worst = changes[0]
                agents = {a for c in changes if c.example == worst.example for a in c.agents}
                what = "across the site" if worst.sweeping else f"to {shorten(worst.example, 60)}"
                who = "and" if agents == named else name_crawlers(agents, 3)
                joiner = "" if not parts else " " if agents == named else "; "
                parts.append(f"{joiner}{who} {verb}{'s' * (len(agents) == 1)} access {what}")
                named = agents
        examples = {(change.direction, change.example) for change in self.changes}
        return (
            capitalised("".join(parts))
            + ", among other changes" * (len(examples) > len(parts))
            + "."
        )

    def sections(self) -> list[Section]:
        """The changes by direction and set of crawlers, worst first."""
        grouped: dict[tuple[Direction, tuple[str, ...]], list[Change]] = {}
        for change in self.changes:
            grouped.setdefault((change.direction, tuple(change.agents)), []).append(change)
        return [
            Section(direction, f"Newly {direction} for {name_crawlers(agents)}", changes)
            for (direction, agents), changes in grouped.items()
        ]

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
    if not crawlers:
        raise InputError("There is no crawler to compare the files for.")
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
    narrowed = None if agents is None else [crawler.token for crawler in crawlers]
    return Diff(sorted(merged.values(), key=_badness), record_changes(old, new), checked, narrowed)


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
        change.old_line or 0,
    )


class _Comparison:
    """The crawlers that share a policy in the old file and in the new."""

    def __init__(self, pair: PolicyPair, crawlers: list[Crawler]) -> None:
        self.pair = pair
        self.crawlers = crawlers
        self.flips: dict[_Lines, Flip] = {}
        for flip in pair.flips():
            self.flips.setdefault(self._changed_lines(flip), flip)
        self.impacts: defaultdict[_Lines, Impact] = defaultdict(Impact)

    def _changed_lines(self, flip: Flip) -> _Lines:
        removed, added = self.pair.is_removed(flip.old), self.pair.is_added(flip.new)
        return (flip.old.line or 0) if removed else None, (flip.new.line or 0) if added else None

    def _flip_at(self, url: str) -> Flip:
        old, new = self.pair.old.policy, self.pair.new.policy
        path = request_path(url)
        return Flip(path, old.winner(path), new.winner(path))

    def weigh(self, batch: Batch) -> None:
        old, new = self.pair.old.policy, self.pair.new.policy
        differs = map(ne, old.allows_many(batch.urls), new.allows_many(batch.urls))
        for url, weight in compress(zip(batch.urls, batch.each_weight(), strict=True), differs):
            self.impacts[self._changed_lines(self._flip_at(url))].add(url, weight)

    def changes(self, old: Robots, new: Robots, weighed: bool) -> list[Change]:
        real = {key: self._flip_at(impact.examples[0]) for key, impact in self.impacts.items()}
        changes = []
        for key, flip in (self.flips | real).items():
            impact = self.impacts[key]
            changes.append(
                Change(
                    agents=[crawler.token for crawler in self.crawlers],
                    direction="opened" if flip.new.allow else "blocked",
                    example=flip.path,
                    old_line=flip.old.line,
                    new_line=flip.new.line,
                    old_rule=flip.old.text,
                    new_rule=flip.new.text,
                    cause=cause_of(flip, self.pair, old, new, self.crawlers[0]),
                    sweeping=is_catch_all(flip.old.glob) and is_catch_all(flip.new.glob),
                    urls=impact.urls if weighed else None,
                    weight=impact.weight if weighed else None,
                    examples=impact.examples,
                )
            )
        return changes
