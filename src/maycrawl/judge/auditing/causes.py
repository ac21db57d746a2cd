"""Findings by what causes them, so that one wrong line is one thing to fix, the costliest first."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.blocked_urls import BlockedUrls
from maycrawl.judge.auditing.findings import SEVERITIES, Diagnostic, Finding, grouped
from maycrawl.judge.auditing.headings import ALLOW_LIST, CheckHeading, heading_of
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.wanted import Blocked, Line
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots
from maycrawl.site.impact import Impact
from maycrawl.site.urls import GIVEN, Origin

COUNTING = ("sitemap-urls-blocked", "listed-urls-blocked", "link-blocked")
"""Each counts the URLs of one source that a line blocks. A cause has one count for all."""
CUTTING_WORDS = ("prefix-without-slash", "wildcard-cuts-word")
"""Each counts a part of those."""

_MAIN_ENGINES = {"Googlebot", "Bingbot"}


class BlockedFor(NamedTuple):
    """Real URLs that are blocked for some search engines."""

    agents: list[str]
    impact: Impact


class RootCause(NamedTuple):
    findings: list[Finding]
    """Each with only those of its diagnostics that belong here. The first names the cause."""
    lost: BlockedFor | None = None
    """The URLs that it blocks although they are wanted in search."""
    blocked: BlockedFor | None = None
    """All the real URLs that it blocks, if that is what is wrong with it."""

    @property
    def lines(self) -> list[int]:
        return sorted({line for finding in self.findings for line in finding.lines})

    @property
    def own_lines(self) -> list[Line]:
        return _own_lines(self.findings)


class SearchLoss(NamedTuple):
    """All that the causes keep from some search engines, on one host."""

    origin: Origin
    lost: BlockedFor
    wanted: Impact


class Causes(NamedTuple):
    faults: list[RootCause]
    notes: list[RootCause]
    """Those that are only info."""
    calm: Sequence[tuple[int, BlockedFor]] = ()
    """The other lines that block real URLs. Nothing says that they are mistakes."""
    losses: Sequence[SearchLoss] = ()
    is_sample: bool = False


def heading_for(finding: Finding) -> CheckHeading:
    is_allow_list = finding.id == "site-blocked" and _MAIN_ENGINES.isdisjoint(finding.agents)
    return ALLOW_LIST if is_allow_list else heading_of(finding.id)


def causes_in(robots: Robots, findings: Sequence[Finding]) -> Causes:
    """Without the site's URLs."""
    return _causes(robots, findings, {}, {})


def causes_on_site(audited: AuditedFile, findings: Sequence[Finding]) -> Causes:
    real = audited.blocked_urls
    lost = _by_line(real, lambda blocked: [blocked.wanted])
    every = _by_line(real, lambda blocked: [blocked.others, blocked.wanted])
    causes = _causes(audited.robots, findings, lost, every)
    at_fault = {line for cause in causes.faults for line in cause.own_lines}
    calm = [(line, its) for line, its in every.items() if line and line not in at_fault]
    return Causes(
        causes.faults,
        causes.notes,
        sorted(calm, key=lambda pair: (-pair[1].impact.urls, pair[0])),
        list(_losses(real, at_fault)),
        not audited.site.urls.sources & GIVEN,
    )


def _by_line(real: BlockedUrls, parts: Callable[[Blocked], list[Impact]]) -> dict[Line, BlockedFor]:
    """Where the engines fare differently, a line is told for those that lose most."""
    impacts: defaultdict[tuple[Line, Policy], list[Impact]] = defaultdict(list)
    for (policy, _, line), blocked in real.by_line.blocked.items():
        impacts[line, policy] += parts(blocked)
    found: dict[Line, BlockedFor] = {}
    for (line, policy), some in impacts.items():
        impact, known = Impact.joined(some), found.get(line)
        if known and known.impact.rank == impact.rank:
            known.agents.extend(real.agents[policy])
        elif impact.urls and (not known or impact.rank < known.impact.rank):
            found[line] = BlockedFor([*real.agents[policy]], impact)
    return found


def _losses(real: BlockedUrls, at_fault: Collection[Line]) -> Iterator[SearchLoss]:
    by_line = real.by_line
    for origin, wanted in sorted(by_line.wanted.items(), key=lambda pair: -pair[1].urls):
        alike: dict[tuple[float, ...], BlockedFor] = {}
        for policy, agents in real.agents.items() if wanted.urls else ():
            found = filter(None, (by_line.blocked.get((policy, origin, n)) for n in at_fault))
            impact = Impact.joined([by_line.nothing(), *(one.wanted for one in found)])
            alike.setdefault(impact.rank, BlockedFor([], impact)).agents.extend(agents)
        yield from (SearchLoss(origin, lost, wanted) for lost in alike.values())


def _own_lines(findings: Sequence[Finding]) -> list[Line]:
    """Without those that only play a part."""
    places = ((f.id, one.line) for f in findings if f.about != "logs" for one in f.diagnostics)
    return list({line: None for id, line in places if line or id == "server-error"})


_Case = tuple[Finding, Diagnostic]


def _causes(
    robots: Robots,
    findings: Sequence[Finding],
    lost: dict[Line, BlockedFor],
    every: dict[Line, BlockedFor],
) -> Causes:
    serious: list[_Case] = []
    notes: list[_Case] = []
    for finding in findings:
        for one in finding.diagnostics:
            is_a_loss = finding.id == "listed-urls-blocked" and one.line in lost
            (serious if finding.severity != "info" or is_a_loss else notes).append((finding, one))
    at_fault = {one.line for _, one in serious}
    notes = [case for case in notes if not _is_said(case[1], at_fault, every)]
    faults = []
    for same in _by_cause(robots, serious, every):
        line = next(iter(_own_lines(same)), 0)
        counts = any(one.found_by in COUNTING for its in same for one in its.diagnostics)
        faults.append(RootCause(same, lost.get(line), every.get(line) if counts else None))
    return Causes(
        sorted(faults, key=lambda cause: _urgency(robots.catalogue, cause.findings[0], cause.lost)),
        list(map(RootCause, _by_cause(robots, notes, ()))),
    )


def _is_said(note: Diagnostic, at_fault: Collection[Line], counted: Collection[Line]) -> bool:
    if note.found_by in COUNTING:
        return bool(note.line) and note.line in counted
    return note.found_by.startswith("rule-matches-nothing") and note.line in at_fault


def _by_cause(
    robots: Robots, cases: Sequence[_Case], on_their_own: Collection[Line]
) -> Iterator[list[Finding]]:
    """Lines with the same faults go together, unless they are to stand `on_their_own`."""

    def place(finding: Finding, one: Diagnostic) -> Line:
        """What a crawler did in a log is no fault of the line that it broke."""
        return None if finding.about == "logs" else one.line

    faults_at: defaultdict[Line, set[str]] = defaultdict(set)
    for finding, one in cases:
        faults_at[place(finding, one)].add(finding.id)
    together: dict[Hashable, dict[int, list[_Case]]] = {}
    for finding, one in cases:
        line = place(finding, one)
        key = (
            finding.id if not line else line if line in on_their_own else frozenset(faults_at[line])
        )
        together.setdefault(key, {}).setdefault(id(finding), []).append((finding, one))
    for by_finding in together.values():
        parts = [_part_of(robots, same) for same in by_finding.values()]
        yield sorted(parts, key=lambda part: _urgency(robots.catalogue, part))


def _part_of(robots: Robots, cases: Sequence[_Case]) -> Finding:
    whole = cases[0][0]
    if len(cases) == len(whole.diagnostics):
        return whole
    [part] = grouped(robots.catalogue, ((CHECKS[whole.id], one) for _, one in cases))
    return replace(part, fix=part.fix and whole.fix, advice=whole.advice)


def by_urgency(catalogue: Catalogue, findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: _urgency(catalogue, finding))


def _urgency(
    catalogue: Catalogue, finding: Finding, lost: BlockedFor | None = None
) -> tuple[float, ...]:
    """The main search engines come first, then the loss of the site, then what was measured."""
    entries = [catalogue.entry(agent) for agent in finding.agents]
    is_for_search = not entries or not _MAIN_ENGINES.isdisjoint(finding.agents)
    is_for_major = "*" in finding.agents or any(e and e.weight == "major" for e in entries)
    rank = heading_for(finding).rank
    return (
        finding.severity == "info",
        0 if is_for_search else 1 if is_for_major else 2,
        rank > 0 and finding.id != "home-page-noindex",
        -(lost.impact.scale.leading(lost.impact.weights) or 0) if lost else 0,
        SEVERITIES.index(finding.severity),
        -lost.impact.urls if lost else 0,
        finding.basis != "seen",
        finding.basis == "typical",
        rank,
    )
