"""The CI gate: what must stay allowed or blocked, and the guard against blocking the site."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from maycrawl.analysis.diff import Change
from maycrawl.analysis.evidence import Batch
from maycrawl.analysis.overlay import Budget
from maycrawl.analysis.prover import Prover
from maycrawl.analysis.tally import Tally
from maycrawl.analysis.witness import example_of
from maycrawl.crawlers.catalogue import GUARDED_TOKENS, importance
from maycrawl.crawlers.naming import capitalised, name_crawlers
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import DIALECTS, Dialect, as_octets
from maycrawl.protocol.patterns import ROBOTS_PATH, Glob, Rule, is_catch_all, to_glob
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots
from maycrawl.wording import count

GUARD = "the site is not blocked"


@dataclass(frozen=True)
class Expectation:
    crawlers: Sequence[Crawler]
    allow: Sequence[str] = ()
    block: Sequence[str] = ()
    allow_all: Sequence[str] = ()
    block_all: Sequence[str] = ()
    allow_lists: Mapping[str, Callable[[], Iterable[Batch]]] = field(default_factory=dict)
    """By name: sitemaps and exports whose every URL must be allowed."""
    closed: bool = False
    """Nothing but the home page may be fetched."""
    label: str = ""

    @property
    def means_to_block_site(self) -> bool:
        return (
            self.closed
            or any(is_catch_all(to_glob(pattern)) for pattern in self.block_all)
            or any(request_path(url) == "/" for url in self.block)
        )


class Failure(NamedTuple):
    agents: list[str]
    example: str
    line: int | None
    rule: str | None
    message: str


class Check(NamedTuple):
    name: str
    failures: list[Failure]


_Counterexample = tuple[str, Rule] | None


def run_checks(
    robots: Robots, expectations: Sequence[Expectation], budget: Budget | None = None
) -> list[Check]:
    budget = budget or Budget()
    checks = [_guard(robots, expectations, budget)]
    for expectation in expectations:
        checks += _Expecting(robots, expectation, budget).checks()
    return checks


def globs_of(pattern: str, dialect: Dialect, allow: bool = False) -> list[Glob]:
    return [rule.glob for rule in dialect.rules(allow, as_octets(pattern), None)]


def matches_nothing(pattern: str) -> bool:
    return not any(
        example_of(dialect, glob, Budget()) and glob != (ROBOTS_PATH,)
        for dialect in DIALECTS.values()
        for glob in globs_of(pattern, dialect)
    )


def decided_by(rule: Rule, robots: Robots) -> str:
    if rule.line:
        return f"line {rule.line}: {rule}"
    return "no rule matches" if robots.exists else f"the file answers HTTP {robots.status}"


def _failure(agents: list[str], example: str, rule: Rule, message: str) -> Failure:
    return Failure(sorted(agents, key=importance), example, rule.line, rule.text, message)


def _guard(robots: Robots, expectations: Sequence[Expectation], budget: Budget) -> Check:
    meant = {c.token for e in expectations if e.means_to_block_site for c in e.crawlers}
    if "*" in meant:
        meant |= {token for token in GUARDED_TOKENS if robots.selection(token).group == "*"}
    elif meant >= {"Googlebot", "Bingbot"}:
        meant.add("*")
    shut: defaultdict[tuple[str, Rule, str], list[str]] = defaultdict(list)
    for token in GUARDED_TOKENS:
        policy = robots.policy(token)
        if token not in meant and (closure := Prover(policy, budget).closure()):
            shut[closure.example, closure.rule, closure.extent].append(token)
    failures = []
    for (example, rule, extent), tokens in shut.items():
        message = (
            f"{name_crawlers(tokens)} can fetch {extent}: "
            f"{example} is blocked ({decided_by(rule, robots)})."
        )
        failures.append(_failure(tokens, example, rule, capitalised(message)))
    return Check(GUARD, failures)


class _Expecting:
    def __init__(self, robots: Robots, expectation: Expectation, budget: Budget) -> None:
        self.robots = robots
        self.expectation = expectation
        self.readers: defaultdict[Policy, list[str]] = defaultdict(list)
        for crawler in expectation.crawlers:
            self.readers[robots.policy(crawler)].append(crawler.token)
        self.provers = {policy: Prover(policy, budget) for policy in self.readers}
        self.who = expectation.label or name_crawlers(c.token for c in expectation.crawlers)

    def checks(self) -> Iterator[Check]:
        wanted = self.expectation
        for verb, urls, allowed in (("allow", wanted.allow, True), ("block", wanted.block, False)):
            for url in urls:
                found = {p: _wrong_at(p, url, allowed) for p in self.readers}
                yield self._check(f"{verb} {url}", found)
        for verb, patterns, allowed in (
            ("allow-all", wanted.allow_all, True),
            ("block-all", wanted.block_all, False),
        ):
            for pattern in patterns:
                found = {p: _wrong_within(self.provers[p], pattern, allowed) for p in self.readers}
                yield self._check(f"{verb} {pattern}", found)
        if wanted.closed:
            yield self._check("closed", {p: self.provers[p].open_page() for p in self.readers})
        for name, read in wanted.allow_lists.items():
            yield self._list_check(name, read())

    def _check(self, name: str, found: dict[Policy, _Counterexample]) -> Check:
        agents: defaultdict[tuple[str, Rule], list[str]] = defaultdict(list)
        for policy, counterexample in found.items():
            if counterexample:
                agents[counterexample] += self.readers[policy]
        failures = []
        for (example, rule), tokens in agents.items():
            message = (
                f"{example} is {'allowed' if rule.allow else 'blocked'} for "
                f"{name_crawlers(tokens)} ({decided_by(rule, self.robots)})."
            )
            failures.append(_failure(tokens, example, rule, message))
        return Check(f"{name} for {self.who}", failures)

    def _list_check(self, name: str, batches: Iterable[Batch]) -> Check:
        tally = Tally(self.robots, self.expectation.crawlers)
        for batch in batches:
            tally.add(batch)
        failures = []
        for rule, agents, impact in tally.by_rule():
            message = (
                f"{impact.urls:,} of {count(tally.total.urls, 'URL')} blocked for "
                f"{name_crawlers(agents)} ({decided_by(rule, self.robots)}), "
                f"for example {impact.examples[0]}"
            )
            failures.append(_failure(agents, impact.examples[0], rule, message))
        return Check(f"allow all of {name} for {self.who}", failures)


def _wrong_at(policy: Policy, url: str, allowed: bool) -> _Counterexample:
    winner = policy.winner(url)
    return None if winner.allow == allowed else (url, winner)


def _wrong_within(prover: Prover, pattern: str, allowed: bool) -> _Counterexample:
    found = (prover.witness(g, not allowed) for g in globs_of(pattern, prover.policy.dialect))
    return next(filter(None, found), None)


def status_check(label: str, robots: Robots) -> Check:
    message = f"{label} answered HTTP {robots.status}, not 200."
    failures = [Failure(["*"], ROBOTS_PATH, None, None, message)] if robots.status != 200 else []
    return Check("the live file answers 200", failures)


def equivalence_check(label: str, changes: Iterable[Change]) -> Check:
    """The changes lead from the repository's file to the live one."""
    failures = []
    for change in changes:
        live = (
            f"live line {change.new_line}, {change.new_rule}" if change.new_line else "no live rule"
        )
        message = (
            f"{change.example} is {'blocked' if change.direction == 'blocked' else 'allowed'} on "
            f"the site for {name_crawlers(change.agents)} ({live}), but not in {label}."
        )
        failures.append(
            Failure(change.agents, change.example, change.new_line, change.new_rule, message)
        )
    return Check(f"the live file is equivalent to {label}", failures)
