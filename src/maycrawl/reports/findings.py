"""Findings, as every command shows them."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.judge.auditing.findings import SEVERITIES, Diagnostic, Finding
from maycrawl.protocol.lines import Line
from maycrawl.reports import json_types
from maycrawl.reports.terminal import Text
from maycrawl.robots import Robots
from maycrawl.wording import count, first_few, line_list, shorten

SEVERITY_STYLES = {"error": "bad", "warning": "warn", "info": "note"}
BASIS_WORDS = {"typical": " (judged by typical URLs)", "assumed": " (rests on an assumption)"}
_MOST_LINES = 6


def tally_words(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    errors, warnings, infos = (counts[severity] for severity in SEVERITIES)
    return f"{count(errors, 'error')}, {count(warnings, 'warning')}, {infos} info"


def context(robots: Robots, finding: Finding, most: int = _MOST_LINES) -> list[Line]:
    """The first few lines, each rule below the User-agent line that it belongs to."""
    numbers = set(finding.lines[:most])
    agents = [ln.number for ln in robots.lines if ln.google and ln.google.kind == "user-agent"]
    for number in list(numbers):
        if (above := bisect_right(agents, number)) and robots.lines[number - 1].google:
            numbers.add(agents[above - 1])
    return [robots.lines[number - 1] for number in sorted(numbers)]


def example_words(catalogue: Catalogue, finding: Finding) -> str:
    return f"{finding.example} for {name_crawlers(catalogue, finding.example_agents, 3)}"


def with_its_line(one: Diagnostic) -> str:
    return f"Line {one.line}: {one.message}" if one.line else one.message


def _further_messages(finding: Finding) -> list[str]:
    """What the finding's own message only sums up."""
    unsaid = (one for one in finding.diagnostics if one.message not in finding.message)
    return list(dict.fromkeys(map(with_its_line, unsaid)))


def add_finding(
    text: Text,
    catalogue: Catalogue,
    robots: Robots | None,
    finding: Finding,
    verbose: bool,
    by_case: bool = False,
) -> None:
    text.gap()
    place = f", {line_list(finding.lines)}" if finding.lines else ""
    label = finding.severity, SEVERITY_STYLES[finding.severity]
    text.labelled(label, finding.id + place + BASIS_WORDS.get(finding.basis, ""))
    cases = list(dict.fromkeys(one.message for one in finding.diagnostics))
    if by_case and len(cases) > 1:
        cases = cases if verbose else first_few(cases, _MOST_LINES)
    else:
        text.add(finding.message, 2)
        cases = _further_messages(finding) if verbose else []
    for message in cases:
        text.bullet(message)
    for line in context(robots, finding) if robots else ():
        mark = ">" if line.number in finding.lines else " "
        text.labelled((f"{mark}{line.number:>5} |", "note"), shorten(line.text, 130), 2)
    if finding.example:
        text.fact("example", example_words(catalogue, finding))
    text.fact("remedy", finding.remedy)


def finding_json(finding: Finding) -> json_types.FindingJson:
    return {
        "id": finding.id,
        "severity": finding.severity,
        "lines": finding.lines,
        "message": finding.message,
        "remedy": finding.remedy,
        "advice": finding.advice.code if finding.advice else None,
        "basis": finding.basis,
        "example": finding.example,
        "agents": finding.agents,
        "fix": finding.fix,
        "diagnostics": list(map(_diagnostic_json, finding.diagnostics)),
    }


def _diagnostic_json(diagnostic: Diagnostic) -> json_types.DiagnosticJson:
    column, end_column = diagnostic.columns or (None, None)
    return {
        "line": diagnostic.line,
        "column": column,
        "end_column": end_column,
        "related_lines": [line for line in diagnostic.related if line],
        "message": diagnostic.message,
        "example": diagnostic.example,
        "agents": list(diagnostic.agents),
        "fixable": bool(diagnostic.fix),
        "basis": diagnostic.basis or "proved",
    }
