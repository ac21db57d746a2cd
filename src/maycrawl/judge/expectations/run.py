"""Checks one file against expectations, and against the guard that needs none."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.catalogue.naming import capitalised, name_crawlers
from maycrawl.errors import UndecidedError
from maycrawl.judge.expectations.model import Expectation, UrlList, meant_blocks
from maycrawl.outcome import Outcome, Problem
from maycrawl.proofs.changes import Change
from maycrawl.proofs.diff import diff
from maycrawl.proofs.instructions import InstructionChange
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.preferences import (
    refused_at,
    terms_that_must_refuse,
    told_alike,
    unrefused_at,
)
from maycrawl.proofs.prover import Prover, Witness
from maycrawl.proofs.site_block import SiteBlock, site_blocks
from maycrawl.protocol.formats import utf16_encoding, what_else_it_is
from maycrawl.protocol.patterns import ROBOTS_PATH, Rule
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.statements import Use
from maycrawl.protocol.templates import template_words
from maycrawl.protocol.terms import Told
from maycrawl.robots import Robots
from maycrawl.site.tally import Tallies
from maycrawl.site.urls import UrlTable
from maycrawl.wording import count, first_few, listing, shorten

ListReader = Callable[[UrlList], Outcome[UrlTable]]

_IS_ONE_LINE_BY_MISTAKE = re.compile(rb"(?i)user-agent:(?>[^\r\n#]*?allow:)[^\r\n]*+").fullmatch


class Failure(NamedTuple):
    agents: list[str]
    example: str
    line: int | None
    rule: str | None
    message: str
    hint: str = ""
    urls: int = 1


class GateCheck(NamedTuple):
    """It has passed only if it has no failure and its problems hold no error."""

    name: str
    failures: Sequence[Failure] = ()
    problems: Sequence[Problem] = ()


class PlannedCheck(NamedTuple):
    name: str
    run: Callable[[], GateCheck]
    reads_a_list: bool = False


def site_block_failures(robots: Robots, expectations: Sequence[Expectation] = ()) -> list[Failure]:
    blocks = site_blocks(robots, Budget(), meant_blocks(expectations))
    return [_site_block_failure(block, robots) for block in blocks]


def _site_block_failure(block: SiteBlock, robots: Robots) -> Failure:
    who = capitalised(name_crawlers(robots.catalogue, block.tokens))
    message = (
        f"{who} {block.words}: {block.example} is blocked ({_decided_by(block.rule, robots)})."
    )
    failure = _failure(robots, block.tokens, block.example, block.rule, message)
    if not robots.exists:
        return failure
    setting = 'block-all = ["/$"]' if block.extent == "home" else "closed = true"
    return failure._replace(hint=f"If that is meant, expect it in maycrawl.toml with {setting}.")


def guard_check(robots: Robots, expectations: Sequence[Expectation]) -> GateCheck:
    name = "the site is not blocked"
    return _decided(name, lambda: GateCheck(name, site_block_failures(robots, expectations)))


def format_checks(label: str, robots: Robots) -> list[GateCheck]:
    """Nothing for a proper file. Any other would pass the guard, as it blocks nothing."""
    other = "saved as UTF-16" if utf16_encoding(robots.body) else what_else_it_is(robots.body)
    if not other and _IS_ONE_LINE_BY_MISTAKE(robots.body.strip()):
        other = "one line, since its line ends were lost or written as \\n"
    if not (other := other or template_words(robots)):
        return []
    message = f"{label} is no robots.txt that crawlers can read: it is {other}."
    hint = "Test the plain text that the build writes, or that the running site serves."
    failure = Failure(["*"], ROBOTS_PATH, None, None, message, hint)
    return [GateCheck("the file is a robots.txt", [failure])]


def status_check(label: str, robots: Robots) -> GateCheck:
    message = f"{label} answered HTTP {robots.status}, not 200."
    failures = [Failure(["*"], ROBOTS_PATH, None, None, message)] if robots.status != 200 else []
    return GateCheck("the live file answers 200", failures)


def equivalence_check(label: str, repository: Robots, live: Robots, access_only: bool) -> GateCheck:
    def failure(change: Change) -> Failure:
        rule = f"live line {change.new_line}, {change.new_rule}"
        message = (
            f"{change.example} is {'blocked' if change.direction == 'blocked' else 'allowed'} on "
            f"the site for {name_crawlers(live.catalogue, change.agents)} "
            f"({rule if change.new_line else 'no live rule'}), but not in {label}."
        )
        return Failure(change.agents, change.example, change.new_line, change.new_rule, message)

    def told_otherwise(change: InstructionChange) -> Failure:
        rule = live.lines[change.new_line - 1].code if change.new_line else None
        message = f"On the site, {change.words(label, 'live')}"
        return Failure(list(change.agents), change.example or "/", change.new_line, rule, message)

    def check() -> GateCheck:
        result = diff(repository, live)
        failures = list(map(failure, result.changes))
        others = list(map(told_otherwise, result.instruction_changes))
        if not access_only:
            return GateCheck(name, failures + others)
        warnings = first_few([other.message for other in others], 10)
        return GateCheck(name, failures, [Problem("warning", "robots-file", w) for w in warnings])

    name = f"the live file is equivalent to {label}"
    return _decided(name, check)


def planned_checks(
    robots: Robots, expectations: Iterable[Expectation], read_list: ListReader
) -> list[PlannedCheck]:
    prover_of = cache(partial(Prover, budget=Budget()))
    return [
        check
        for expectation in expectations
        for check in _Expecting(robots, expectation, prover_of).checks(read_list)
    ]


def _decided_by(rule: Rule, robots: Robots) -> str:
    if rule.line:
        return f"line {rule.line}: {rule}"
    return "no rule matches" if robots.exists else f"the file answers HTTP {robots.status}"


def _failure(robots: Robots, agents: list[str], example: str, rule: Rule, message: str) -> Failure:
    ranked = sorted(agents, key=robots.catalogue.importance)
    return Failure(ranked, example, rule.line, rule.text, message)


def _decided(name: str, check: Callable[[], GateCheck]) -> GateCheck:
    """One proof that runs out of budget must not hide what the others find."""
    try:
        return check()
    except UndecidedError as error:
        return GateCheck(name, problems=[Problem("error", error.code, f"{name}: {error}")])


class _Expecting:
    def __init__(
        self, robots: Robots, expectation: Expectation, prover_of: Callable[[Policy], Prover]
    ) -> None:
        self.robots = robots
        self.expectation = expectation
        self.who = expectation.label or self._names(c.token for c in expectation.crawlers)
        self._prover_of = prover_of

    @cached_property
    def readers(self) -> dict[Prover, list[str]]:
        return {
            self._prover_of(policy): [crawler.token for crawler in same]
            for policy, same in self.robots.readers(self.expectation.crawlers).items()
        }

    def checks(self, read_list: ListReader) -> Iterator[PlannedCheck]:
        wanted = self.expectation
        for url in wanted.allow:
            yield self._check(f"allow {url}", partial(_verdict_at, url=url, allowed=False))
        for url in wanted.block:
            yield self._check(f"block {url}", partial(_verdict_at, url=url, allowed=True))
        for pattern in wanted.allow_all:
            blocked = partial(Prover.witness_of, pattern=pattern, allowed=False)
            yield self._check(f"allow-all {pattern}", blocked)
        for pattern in wanted.block_all:
            allowed = partial(Prover.witness_of, pattern=pattern, allowed=True)
            yield self._check(f"block-all {pattern}", allowed)
        if wanted.closed:
            yield self._check("closed", self._open_content)
        for use in wanted.refuse:
            yield self._planned(f"refuse {use}{self._where}", partial(self._told, use, True))
        for use in wanted.permit:
            yield self._planned(f"permit {use}{self._where}", partial(self._told, use, False))
        for url_list in wanted.allow_lists:
            name = f"allow all of {url_list.name} for {self.who}"
            yield PlannedCheck(name, partial(self._list_check, name, url_list, read_list), True)

    def _names(self, tokens: Iterable[str]) -> str:
        return name_crawlers(self.robots.catalogue, tokens)

    @property
    def _where(self) -> str:
        named = zip(("within", "except"), self.expectation.scope, strict=True)
        return "".join(f" {key} {listing(patterns, 3)}" for key, patterns in named if patterns)

    def _told(self, use: Use, must_refuse: bool) -> list[Failure]:
        agents: defaultdict[tuple[str, Told | None], list[str]] = defaultdict(list)
        for terms, same in told_alike(self.robots, self.expectation.crawlers).items():
            budget, scope = self._prover_of(terms.access).budget, self.expectation.scope
            if must_refuse:
                terms = terms_that_must_refuse(self.robots, terms, use, budget, scope)
            refute = unrefused_at if must_refuse else refused_at
            if path := refute(terms, use, budget, scope):
                agents[path, terms.at(path).get(use)] += (crawler.token for crawler in same)
        failures = []
        for (path, told), tokens in agents.items():
            line, rule, what = None, None, f"nothing of {use}"
            if told:
                line, rule = told.line, self.robots.lines[told.line - 1].code
                what = f"{use}={told.answer} (line {line}: {shorten(rule)})"
            verb = "is" if len(tokens) == 1 else "are"
            message = f"{self._names(tokens)} may fetch {path}, and {verb} told {what}."
            ranked = sorted(tokens, key=self.robots.catalogue.importance)
            failures.append(Failure(ranked, path, line, rule, capitalised(message)))
        return failures

    def _open_content(self, prover: Prover) -> Witness | None:
        """The guard looks at pages alone, and `closed` must be able to expect what it finds."""
        return prover.open_content(pages_only=set(self.readers[prover]) <= set(GUARDED_TOKENS))

    def _check(self, claim: str, refute: Callable[[Prover], Witness | None]) -> PlannedCheck:
        return self._planned(claim, partial(self._failures, refute))

    def _planned(self, claim: str, failures: Callable[[], list[Failure]]) -> PlannedCheck:
        name = f"{claim} for {self.who}"
        return PlannedCheck(name, partial(_decided, name, lambda: GateCheck(name, failures())))

    def _failures(self, refute: Callable[[Prover], Witness | None]) -> list[Failure]:
        agents: defaultdict[Witness, list[str]] = defaultdict(list)
        for prover, tokens in self.readers.items():
            if counterexample := refute(prover):
                agents[counterexample] += tokens
        failures = []
        for (example, rule), tokens in agents.items():
            message = (
                f"{example} is {'allowed' if rule.allow else 'blocked'} for "
                f"{self._names(tokens)} ({_decided_by(rule, self.robots)})."
            )
            failures.append(_failure(self.robots, tokens, example, rule, message))
        return failures

    def _list_check(self, name: str, url_list: UrlList, read_list: ListReader) -> GateCheck:
        read = read_list(url_list)
        urls = read.result
        tallies = Tallies(self.robots, self.expectation.crawlers, urls.scale)
        for batch in urls.batches():
            tallies.add(batch)
        failures = []
        for tally in tallies.largest_first():
            total = count(tally.total.urls, "URL") + urls.on_site(tally.origin)
            for rule, agents, impact in tally.by_rule():
                message = (
                    f"{impact.urls:,} of {total}{impact.in_brackets} blocked for "
                    f"{self._names(agents)} ({_decided_by(rule, self.robots)}), "
                    f"for example {urls.with_role(impact.examples[0])}"
                )
                failure = _failure(self.robots, agents, impact.examples[0], rule, message)
                failures.append(failure._replace(urls=impact.urls))
        return GateCheck(name, failures, read.problems)


def _verdict_at(prover: Prover, url: str, allowed: bool) -> Witness | None:
    winner = prover.policy.winner(url)
    return Witness(url, winner) if winner.allow == allowed else None
