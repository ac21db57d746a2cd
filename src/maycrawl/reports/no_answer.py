"""The report of a run that has no result, so that an empty file is not taken for a clean one."""

from maycrawl.outcome import Problem
from maycrawl.reports import json_types
from maycrawl.reports.as_html import as_html
from maycrawl.reports.blocks import Report
from maycrawl.reports.data import document, to_csv, to_json
from maycrawl.reports.github import step_log
from maycrawl.reports.trouble import trouble_markdown


def no_answer(command: str, output: str, problem: Problem) -> str:
    """Empty for text, which has standard error beside it."""
    if output == "json":
        if command in ("test", "init"):
            not_passed: json_types.NotPassedJson = {**document([problem]), "passed": False}
            return to_json(not_passed)
        return to_json(document([problem]), one_line=command == "watch")
    if output == "csv":
        return to_csv([["problem"], [problem.message]]).rstrip()
    if output == "markdown":
        return "\n".join(trouble_markdown([problem], "maycrawl has no answer."))
    if output == "github":
        return step_log([problem], [])
    if output == "junit":
        from maycrawl.reports.junit import junit

        return junit("maycrawl", [], [problem])
    if output == "sarif":
        from maycrawl.reports.code_scanning import sarif

        return sarif([problem])
    if output == "html":
        return as_html(Report("maycrawl has no answer", [], [problem]))
    return ""
