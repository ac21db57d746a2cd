"""Findings by what causes them, so that one wrong line is one thing to fix, the costliest first."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.blocked_urls import BlockedUrls
from maycrawl.judge.auditing.findings import SEVERITIES, Diagnostic, Finding, grouped
from maycrawl.judge.auditing.headings import ALLOW_LIST, CheckHeading, heading_of
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.wanted import STRAY_SHARE, Line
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
    share: float = 0
    """Of what the wanted URLs earn, how much is lost."""
    lost_by_host: Sequence[tuple[Origin, BlockedFor]] = ()
    """Only where there are several, since the totals of different hosts are never added."""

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
    return causes_on_site(AuditedFile(robots), findings)


def causes_on_site(audited: AuditedFile, findings: Sequence[Finding]) -> Causes:
    real, robots = audited.blocked_urls, audited.robots
    blocking = {line for _, _, line in real.by_line.blocked}
    losing = {line for (_, _, line), its in real.by_line.blocked.items() if its.wanted.urls}
    serious: list[_Case] = []
    notes: list[_Case] = []
    for finding in findings:
        for one in finding.diagnostics:
            is_a_loss = finding.id == "listed-urls-blocked" and one.line in losing
            (serious if finding.severity != "info" or is_a_loss else notes).append((finding, one))
    on_their_own = blocking & {one.line for its, one in serious if its.severity != "info"}
    faults = [_counted(real, same) for same in _by_cause(robots, serious, on_their_own)]
    at_fault = {line for cause in faults for line in cause.own_lines}
    notes = [case for case in notes if not _is_said(case[1], at_fault, blocking)]
    calm = (
        (line, _blocked_by(real, [line], real.by_line.wanted, False))
        for line in blocking - at_fault
    )
    return Causes(
        sorted(faults, key=lambda cause: _urgency(robots.catalogue, cause.findings[0], cause)),
        list(map(RootCause, _by_cause(robots, notes, ()))),
        sorted(((n, its) for n, its in calm if n and its), key=lambda p: (-p[1].impact.urls, p[0])),
        list(_losses(real, at_fault)),
        not audited.site.urls.sources & GIVEN,
    )


def _counted(real: BlockedUrls, findings: list[Finding]) -> RootCause:
    lines, scale = _own_lines(findings), real.by_line.at_stake
    hosts = real.by_line.wanted.keys()
    lost = _blocked_by(real, lines, hosts, only_wanted=True)
    by_host = [
        (host, its)
        for host in (hosts if lost and len(hosts) > 1 else ())
        if (its := _blocked_by(real, lines, [host], only_wanted=True))
    ]
    by_host.sort(key=lambda pair: pair[1].impact.rank)
    counts = any(one.found_by in COUNTING for its in findings for one in its.diagnostics)
    whole = sum(scale.leading(wanted.weights) or 0 for wanted in real.by_line.wanted.values())
    share = (scale.leading(lost.impact.weights) or 0) / whole if lost and whole else 0
    blocked = _blocked_by(real, lines, hosts, only_wanted=False) if counts else None
    return RootCause(findings, lost, blocked, share, by_host)


def _blocked_by(
    real: BlockedUrls, lines: Collection[Line], hosts: Collection[Origin], only_wanted: bool
) -> BlockedFor | None:
    """Where the engines fare differently, it is told for those that lose most."""
    parts: defaultdict[Policy, list[Impact]] = defaultdict(list)
    for policy, origin, line in product(real.agents, hosts, lines):
        if blocked := real.by_line.blocked.get((policy, origin, line)):
            parts[policy] += [blocked.wanted] if only_wanted else [blocked.others, blocked.wanted]
    impacts = {policy: Impact.joined(some) for policy, some in parts.items()}
    worst = min(impacts.values(), key=lambda impact: impact.rank, default=None)
    if not (worst and worst.urls):
        return None
    alike = (policy for policy, impact in impacts.items() if impact.rank == worst.rank)
    return BlockedFor([agent for policy in alike for agent in real.agents[policy]], worst)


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


def _is_said(note: Diagnostic, at_fault: Collection[Line], counted: Collection[Line]) -> bool:
    if note.found_by in COUNTING:
        return bool(note.line) and note.line in counted
    return note.found_by.startswith("rule-matches-nothing") and note.line in at_fault


def _by_cause(
    robots: Robots, cases: Sequence[_Case], on_their_own: Collection[Line]
) -> Iterator[list[Finding]]:
    """Lines with the same faults go together, unless they are to stand `on_their_own`.

    Then only the same rule in another group does.
    """

    def place(finding: Finding, one: Diagnostic) -> Line:
        """What a crawler did in a log is no fault of the line that it broke."""
        return None if finding.about == "logs" else one.explains or one.line

    faults_at: defaultdict[Line, set[str]] = defaultdict(set)
    for finding, one in cases:
        faults_at[place(finding, one)].add(finding.id)
    together: dict[Hashable, dict[int, list[_Case]]] = {}
    for finding, one in cases:
        key: Hashable = finding.id
        if line := place(finding, one):
            text = robots.lines[line - 1].code if line in on_their_own else None
            key = text, frozenset(faults_at[line])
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
    catalogue: Catalogue, finding: Finding, cause: RootCause | None = None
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
        -cause.share if cause and cause.share >= STRAY_SHARE else 0,
        SEVERITIES.index(finding.severity),
        -cause.lost.impact.urls if cause and cause.lost else 0,
        finding.basis != "seen",
        finding.basis == "typical",
        rank,
    )
