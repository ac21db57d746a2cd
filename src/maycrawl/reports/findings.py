"""Findings as data, and their tally."""

from collections import Counter
from collections.abc import Sequence

from maycrawl.judge.auditing.findings import SEVERITIES, Diagnostic, Finding
from maycrawl.reports import json_types
from maycrawl.wording import count


def tally_words(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    errors, warnings, infos = (counts[severity] for severity in SEVERITIES)
    return f"{count(errors, 'error')}, {count(warnings, 'warning')}, {infos} info"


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
