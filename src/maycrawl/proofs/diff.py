"""What a change to robots.txt does, for every crawler and every URL."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain

from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.lookup import expand
from maycrawl.errors import InputError
from maycrawl.proofs.causes import cause_of, cause_of_all, joined_groups
from maycrawl.proofs.changes import Change, Changes, HostImpact, Total
from maycrawl.proofs.diff_summary import Section, headline, sections
from maycrawl.proofs.differences import Difference, Flips, PolicyPair, same_rules
from maycrawl.proofs.instructions import instruction_changes
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.records import record_changes
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.patterns import Rule, is_catch_all
from maycrawl.protocol.policy import Policy, refuse_too_many_rules
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots, every_crawler
from maycrawl.site.impact import Impact, hits_by
from maycrawl.site.urls import Origin, UrlBatch, UrlTable
from maycrawl.site.weights import Scale, Weights

_Lines = tuple[int | None, int | None]
"""The old winner's line if that rule was removed, and the new one's if it was added."""


class Diff(Changes):
    """The changes, with their summary in words."""

    @property
    def headline(self) -> str:
        return headline(self, self.sections)

    @cached_property
    def sections(self) -> list[Section]:
        """By direction and set of crawlers, worst first."""
        return sections(self)


def diff(
    old: Robots,
    new: Robots,
    agents: Iterable[str | Crawler] | None = None,
    *,
    real_urls: UrlTable | None = None,
    budget: Budget | None = None,
) -> Diff:
    """Exact, or raises UndecidedError. `agents` narrows it to some crawlers or sets."""
    budget = budget or Budget()
    crawlers = every_crawler(old, new) if agents is None else _named(old.catalogue, agents)
    if not crawlers:
        raise InputError("There is no crawler to compare the files for.")
    readers: defaultdict[tuple[Policy, Policy], list[Crawler]] = defaultdict(list)
    for crawler in sorted(crawlers, key=lambda crawler: old.catalogue.importance(crawler.token)):
        readers[old.policy(crawler), new.policy(crawler)].append(crawler)
    scale = real_urls.scale if real_urls else Scale()
    touched = [policies for policies in readers if not same_rules(*policies)]
    refuse_too_many_rules(chain.from_iterable(touched))
    comparisons = [_Comparison(old, new, readers[policies], scale, budget) for policies in touched]
    comparisons = [comparison for comparison in comparisons if comparison.found]
    for batch in real_urls.batches() if real_urls and comparisons else ():
        for origin, part in batch.by_origin().items():
            suspects: dict[object, Sequence[int]] = {}  # one edit often reaches many policies
            for comparison in comparisons:
                if (flips := comparison.flips).globs not in suspects:
                    suspects[flips.globs] = flips.suspects(part.paths)
                comparison.weigh(origin, part, flips.among(part.paths, suspects[flips.globs]))

    changes = _merged(old.catalogue, chain.from_iterable(c.changes() for c in comparisons))
    weighed = [_with_impacts(*found, scale) if real_urls else found[0] for found in changes]
    weighed.sort(key=lambda change: _badness(old.catalogue, change, scale))
    narrowed = None if agents is None else [crawler.token for crawler in crawlers]
    told = instruction_changes(old, new, crawlers, budget)
    totals = {comparison.crawler.token: comparison.totals for comparison in comparisons}
    records = record_changes(old, new, told)
    return Diff(weighed, records, real_urls, narrowed, told, (old, new), totals)


def changes_access(old: Robots, new: Robots) -> bool:
    """Quicker than `diff`, since it stops at the first change. May be undecided."""
    pairs = dict.fromkeys((old.policy(one), new.policy(one)) for one in every_crawler(old, new))
    touched, budget = [pair for pair in pairs if not same_rules(*pair)], Budget()
    refuse_too_many_rules(chain.from_iterable(touched))
    proved: set[tuple[RuleIndex, RuleIndex]] = set()  # dialects share the rules that they agree on
    for before, after in touched:
        if (before.index, after.index) not in proved:
            if next(PolicyPair(before, after, budget).differences(), None):
                return True
            proved.add((before.index, after.index))
    return False


_Found = tuple[Change, dict[Origin, Impact]]


def _merged(catalogue: Catalogue, changes: Iterable[_Found]) -> list[_Found]:
    """The same verdict on the same line is one change, whichever group led there."""
    merged: dict[object, _Found] = {}
    for change, impacts in changes:
        affected = frozenset((origin, impact.fingerprint) for origin, impact in impacts.items())
        key = (change.direction, change.old_line, change.new_line, affected or change.example)
        first, first_impacts = merged.setdefault(key, (change, impacts))
        if first is not change:
            first.agents.extend(change.agents)
            for origin, impact in impacts.items():
                first_impacts[origin].add_hits_of(impact)
    for change, _ in merged.values():
        change.agents.sort(key=catalogue.importance)
    return list(merged.values())


def _with_impacts(change: Change, impacts: dict[Origin, Impact], scale: Scale) -> Change:
    hosts = [
        HostImpact(origin, it.urls, scale.leading(it.weights), it.weights, it.examples)
        for origin, it in sorted(impacts.items(), key=lambda item: item[1].rank)
    ]
    nothing = Weights(**dict.fromkeys(scale.measures, 0.0))
    most = hosts[0] if hosts else HostImpact(None, 0, None, nothing, [])
    return replace(
        change,
        urls=most.urls,
        weight=most.weight or 0.0,
        weights=most.weights,
        examples=most.examples,
        hosts=hosts,
    )


def _named(catalogue: Catalogue, agents: Iterable[str | Crawler]) -> list[Crawler]:
    given = [agents] if isinstance(agents, str) else list(agents)
    profiles = [agent for agent in given if isinstance(agent, Crawler)]
    return profiles + expand(catalogue, (agent for agent in given if isinstance(agent, str)))


def _badness(catalogue: Catalogue, change: Change, scale: Scale) -> tuple[object, ...]:
    rank = catalogue.importance(change.agents[0])[0]
    hits_search = rank <= catalogue.importance("*")[0]
    return (
        change.direction != "blocked",
        not hits_search,
        scale.rank(change.weights),
        -(change.urls or 0),
        rank,
        not change.sweeping,
        change.new_line or change.old_line or 0,
        change.old_line or 0,
    )


class _Comparison:
    """The crawlers that share a policy in the old file and in the new."""

    def __init__(
        self, old: Robots, new: Robots, crawlers: list[Crawler], scale: Scale, budget: Budget
    ) -> None:
        self.old, self.new = old, new
        self.crawler = crawlers[0]
        """The most important one, which speaks for all."""
        self.tokens = [crawler.token for crawler in crawlers]
        self.scale = scale
        self.pair = PolicyPair(old.policy(crawlers[0]), new.policy(crawlers[0]), budget)
        self.found: dict[_Lines, Difference] = {}
        for difference in self.pair.differences():
            self.found.setdefault(self._changed_lines(difference), difference)
        self._impacts: defaultdict[_Lines, dict[Origin, Impact]] = defaultdict(dict)
        self.totals: dict[Origin, Total] = {}

    @cached_property
    def flips(self) -> Flips:
        return Flips(self.pair.old.policy, self.pair.new.policy)

    def _changed_lines(self, found: Difference) -> _Lines:
        removed, added = self.pair.is_removed(found.old), self.pair.is_added(found.new)
        return (found.old.line or 0) if removed else None, (found.new.line or 0) if added else None

    def _difference_at(self, url: str) -> Difference:
        old, new = self.pair.old.policy, self.pair.new.policy
        path = request_path(url)
        return Difference(path, old.winner(path), new.winner(path))

    def weigh(self, origin: Origin, batch: UrlBatch, flipped: list[int]) -> None:
        paths = [batch.paths[position] for position in flipped]
        winners = (side.policy.winners(paths) for side in (self.pair.old, self.pair.new))
        by_winners: defaultdict[tuple[Rule, ...], list[int]] = defaultdict(list)
        for position, *both in zip(flipped, *winners, strict=True):
            by_winners[tuple(both)].append(position)
        positions: defaultdict[_Lines, list[int]] = defaultdict(list)
        blocked, opened = list[int](), list[int]()
        for (old, new), same in by_winners.items():
            positions[self._changed_lines(Difference("", old, new))] += same
            (opened if new.allow else blocked).extend(same)
        for unordered in (blocked, opened, *positions.values()):
            unordered.sort()
        if origin not in self.totals:
            impact = partial(Impact, self.scale, hits_by(self.tokens[:1], self.old, self.new))
            self.totals[origin] = Total(impact(most_examples=0), impact(), impact())
        self.totals[origin].all.add(batch, range(len(batch.paths)))
        self.totals[origin].blocked.add(batch, blocked)
        self.totals[origin].opened.add(batch, opened)
        for lines, same in positions.items():
            if origin not in self._impacts[lines]:
                counts = hits_by(self.tokens, self.old, self.new)
                self._impacts[lines][origin] = Impact(self.scale, counts)
            self._impacts[lines][origin].add(batch, same)

    def _at_fault(self, found: Difference) -> Rule:
        changed = [found.new] if self.pair.is_added(found.new) else []
        changed += [found.old] if self.pair.is_removed(found.old) else []
        return max(changed, key=lambda rule: rule.length)

    def changes(self) -> Iterator[_Found]:
        common_cause = cause_of_all(self.old, self.new, self.crawler)
        joins = joined_groups(self.old, self.new, self.crawler)
        is_named = self.new.selection(self.crawler).reason == "named"
        real = {
            lines: self._difference_at(min(by_host.values(), key=lambda it: it.rank).examples[0])
            for lines, by_host in self._impacts.items()
        }
        for lines, found in (self.found | real).items():
            at_fault = self._at_fault(found)
            joined = next((why for its, why in joins.items() if (found.new.line or 0) in its), None)
            own_cause = joined or common_cause
            is_sweeping = is_catch_all(found.old.glob) and is_catch_all(found.new.glob)
            # That a crawler which is shut out by name has its own group goes without saying.
            is_plain = is_sweeping and self.old.exists and is_named
            change = Change(
                agents=list(self.tokens),
                direction="opened" if found.new.allow else "blocked",
                example=found.path,
                old_line=found.old.line,
                new_line=found.new.line,
                old_rule=found.old.text,
                new_rule=found.new.text,
                cause=own_cause or cause_of(found, self.pair),
                sweeping=is_sweeping,
                at_fault=at_fault,
                is_added=at_fault is found.new,
                has_own_cause=bool(joined or (common_cause and not is_plain)),
            )
            yield change, self._impacts.get(lines, {})
