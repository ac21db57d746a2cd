"""Findings for CI systems: SARIF 2.1.0 and GitHub annotations."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from maycrawl.app.audit import Audit
from maycrawl.judge.auditing.causes import by_urgency, heading_for
from maycrawl.judge.auditing.findings import Finding
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.masking import masked
from maycrawl.outcome import Outcome, Problem, messages
from maycrawl.reports.audit import audit_text
from maycrawl.reports.data import to_json
from maycrawl.reports.escaping import annotation
from maycrawl.reports.github import repository_path, step_log
from maycrawl.site.robots_file import RobotsFile
from maycrawl.version import __version__
from maycrawl.wording import line_list

_MOST_LOCATIONS = 50


def _words(finding: Finding) -> str:
    lines = f" ({line_list(finding.lines)})" if len(finding.lines) > 1 else ""
    return f"{finding.message}{lines} {finding.remedy}"


def audit_annotations(outcome: Outcome[Audit], verbose: bool) -> str:
    report = outcome.result
    path = report.file.path and repository_path(report.file.path)
    annotations = [
        annotation(
            "notice" if finding.severity == "info" else finding.severity,
            _words(finding),
            file=path,
            line=path and next(iter(finding.lines), None),
            title=f"{heading_for(finding).title} ({finding.id})",
        )
        for finding in by_urgency(report.robots.catalogue, report.findings)
        if verbose or finding.severity != "info"
    ]
    return step_log(outcome.problems, annotations, audit_text(outcome, verbose))


def _uri(file: RobotsFile) -> str:
    """GitHub takes only relative ones, so a live file is named HOST/robots.txt."""
    if file.served:
        return quote(file.served.url.partition("://")[2].partition("?")[0])
    path = file.path or "robots.txt"
    return quote(repository_path(path) or Path(path).name, errors="replace")


def audit_sarif(outcome: Outcome[Audit]) -> str:
    return sarif(outcome.problems, outcome.result.findings, _uri(outcome.result.file))


def sarif(problems: Sequence[Problem], findings: Sequence[Finding] = (), uri: str = "") -> str:
    def level(severity: str) -> str:
        return "note" if severity in ("info", "gap") else severity

    def location(finding: Finding, line: int) -> dict[str, object]:
        columns = next((one.columns for one in finding.diagnostics if one.line == line), None)
        region = {"startLine": line}
        if columns:
            region["startColumn"], region["endColumn"] = columns
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

    def message(text: str) -> dict[str, str]:
        """In SARIF, brackets make a link and braces a placeholder."""
        escapes = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})
        return {"text": masked(text).translate(escapes)}

    ids = list(dict.fromkeys(finding.id for finding in findings))
    rules = [
        {
            "id": id,
            "shortDescription": {"text": heading_of(id).title},
            "fullDescription": {"text": CHECKS[id].why},
            "help": {"text": CHECKS[id].whole_remedy},
            "defaultConfiguration": {"level": level(CHECKS[id].severity)},
        }
        for id in ids
    ]
    results = [
        {
            "ruleId": finding.id,
            "properties": {"basis": finding.basis},
            "ruleIndex": ids.index(finding.id),
            "level": level(finding.severity),
            "message": message(_words(finding)),
            "locations": [location(finding, line) for line in finding.lines[:1] or [1]],
            "relatedLocations": [
                {"id": number, **location(finding, line)}
                for number, line in enumerate(finding.lines[1:_MOST_LOCATIONS], 1)
            ],
        }
        for finding in findings
    ]
    driver = {"name": "maycrawl", "version": __version__, "rules": rules}
    invocation = {
        "executionSuccessful": not messages(problems, "error"),
        "toolExecutionNotifications": [
            {"level": level(p.level), "message": message(p.message), "descriptor": {"id": p.code}}
            for p in problems
        ],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return to_json({"$schema": schema, "version": "2.1.0", "runs": [run]})
