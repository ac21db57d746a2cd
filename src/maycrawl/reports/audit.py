"""An audit as text, Markdown and data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.auditing.access import Access, Preference
from maycrawl.auditing.findings import SEVERITIES, Finding
from maycrawl.crawlers.catalogue import CONTROL, PURPOSES, TRAFFIC_PURPOSES
from maycrawl.crawlers.naming import name_crawlers
from maycrawl.protocol.lines import Line
from maycrawl.reports.escaping import markdown_code, markdown_text
from maycrawl.reports.terminal import Text
from maycrawl.robots import Robots
from maycrawl.wording import count, line_list, listing, shorten

SHOWN_PURPOSES = (*TRAFFIC_PURPOSES, "ai-training", CONTROL)
SEVERITY_STYLES = {"error": "bad", "warning": "warn", "info": "note"}

_LEVEL_STYLES = {"open": "good", "blocked": "bad"}
_MOST_LINES = 6


class AuditReport(NamedTuple):
    label: str
    robots: Robots
    findings: list[Finding]
    access: list[Access]
    preferences: list[Preference]


class AccessRow(NamedTuple):
    """Crawlers of one purpose with the same standing."""

    purpose: str
    level: str
    who: str
    group: str
    costs: list[str]


def access_rows(access: Sequence[Access]) -> Iterator[AccessRow]:
    for purpose in SHOWN_PURPOSES:
        rows: dict[tuple[str, str | None], list[Access]] = {}
        for row in access:
            if row.purpose == purpose:
                group = "own" if row.group == row.token else row.group
                rows.setdefault((row.access, group), []).append(row)
        for (level, group), same in rows.items():
            where = f"{group} group" if group else "no group"
            if starts := [row.group_line for row in same if row.group_line]:
                where += f", {line_list(starts)}"
            costs = [f"{row.token}: {row.cost}" for row in same if level == "blocked"][:3]
            who = listing([row.token for row in same], 4)
            yield AccessRow(PURPOSES[purpose], level, who, where, costs)


def ignorers(access: Sequence[Access]) -> str:
    tokens = [
        row.token
        for row in access
        if row.may_ignore and row.purpose in SHOWN_PURPOSES and row.access != "open"
    ]
    return f"May ignore the file: {listing(tokens)}." if tokens else ""


def tally_words(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    errors, warnings, infos = (counts[severity] for severity in SEVERITIES)
    return f"{count(errors, 'error')}, {count(warnings, 'warning')}, {infos} info"


def context(robots: Robots, finding: Finding) -> list[Line]:
    """The first few lines, each rule below the User-agent line that it belongs to."""
    numbers = set(finding.lines[:_MOST_LINES])
    for number in list(numbers):
        above = (line for line in reversed(robots.lines[:number]) if line.google)
        agent = next((ln for ln in above if ln.google and ln.google.kind == "user-agent"), None)
        if agent and robots.lines[number - 1].google:
            numbers.add(agent.number)
    return [robots.lines[number - 1] for number in sorted(numbers)]


def example_words(finding: Finding) -> str:
    return f"{finding.example} for {name_crawlers(finding.agents, 3)}" if finding.example else ""


def finding_fields(finding: Finding) -> dict[str, object]:
    return {name: value for name, value in vars(finding).items() if name != "edits"}


def audit_fields(report: AuditReport) -> dict[str, object]:
    return {
        "source": report.label,
        "status": report.robots.status,
        "findings": [finding_fields(finding) for finding in report.findings],
        "crawlers": [row._asdict() for row in report.access],
        "preferences": [preference._asdict() for preference in report.preferences],
    }


def add_finding(text: Text, robots: Robots | None, finding: Finding, can_fix: bool) -> None:
    text.gap()
    place = f", {line_list(finding.lines)}" if finding.lines else ""
    text.labelled((finding.severity, SEVERITY_STYLES[finding.severity]), finding.id + place)
    text.add(finding.message, 2)
    for line in context(robots, finding) if robots else ():
        mark = ">" if line.number in finding.lines else " "
        text.labelled((f"{mark}{line.number:>5} |", "note"), shorten(line.text, 130), 2)
    if finding.example:
        text.labelled(("example", "note"), example_words(finding), 2, pad=9)
    text.labelled(("remedy", "note"), finding.remedy, 2, pad=9)
    if finding.fix and can_fix:
        text.labelled(("fix", "note"), f"--fix {finding.id}", 2, pad=9)


def audit_text(report: AuditReport, verbose: bool, can_fix: bool) -> str:
    text = Text()
    text.add("Who gets in", style="title")
    purpose = None
    for row in access_rows(report.access):
        if row.purpose != purpose:
            text.add(purpose := row.purpose, 2)
        text.labelled(
            (row.level, _LEVEL_STYLES.get(row.level)), f"{row.who} ({row.group})", 4, pad=16
        )
        for cost in row.costs:
            text.add(cost, 20, "note")
    if caveat := ignorers(report.access):
        text.add(caveat, 2)
    if report.preferences:
        text.gap()
        text.add("Declared usage preferences", style="title")
    for preference in report.preferences[:10]:
        text.add(f"line {preference.line}: {shorten(preference.text)}", 2)
    folded = [] if verbose else [f.id for f in report.findings if f.severity == "info"]
    for finding in report.findings:
        if verbose or finding.severity != "info":
            add_finding(text, report.robots, finding, can_fix)
    text.gap()
    if folded:
        text.labelled(("info", "note"), f"{listing(folded, 5)} (--verbose shows them)")
    text.add(f"{report.label}: {tally_words(report.findings)}.", style="title")
    return str(text)


def audit_markdown(report: AuditReport, verbose: bool) -> str:
    lines = [f"### robots.txt audit: {markdown_text(report.label)}", ""]
    lines += [f"**{tally_words(report.findings)}**", "", "#### Who gets in", ""]
    lines += ["| Purpose | Access | Crawlers | Group | Cost |", "|---|---|---|---|---|"]
    for row in access_rows(report.access):
        cells = [row.purpose, row.level, row.who, row.group, "; ".join(row.costs)]
        lines.append(f"| {' | '.join(map(markdown_text, cells))} |")
    lines += ["", markdown_text(ignorers(report.access))]
    lines += [f"- Line {p.line}: {markdown_code(shorten(p.text))}" for p in report.preferences[:10]]
    folded = [] if verbose else [f.id for f in report.findings if f.severity == "info"]
    for finding in report.findings:
        if verbose or finding.severity != "info":
            lines += ["", f"#### {finding.severity.capitalize()}: `{finding.id}`", ""]
            lines += [markdown_text(finding.message), ""]
            shown = context(report.robots, finding)
            lines += [f"- Line {ln.number}: {markdown_code(shorten(ln.text))}" for ln in shown]
            lines += [f"- Example: {markdown_text(example_words(finding))}"] * bool(finding.example)
            lines.append(f"- Remedy: {markdown_text(finding.remedy)}")
    if folded:
        lines += ["", f"Info: {', '.join(f'`{id}`' for id in folded)}."]
    return "\n".join(lines)
