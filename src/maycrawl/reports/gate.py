"""The output of `test` and `init`."""

from maycrawl.app.init import FirstConfig
from maycrawl.app.test import GateResult
from maycrawl.judge.expectations import DEFAULT_NAME
from maycrawl.outcome import FINE, Outcome, messages
from maycrawl.reports import json_types
from maycrawl.reports.data import document
from maycrawl.reports.escaping import annotation, printable
from maycrawl.reports.github import MOST_ANNOTATIONS, repository_path, step_log
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.wording import count

_MOST_FAILURES = 10


def gate_text(outcome: Outcome[GateResult], verbose: bool) -> str:
    result, text = outcome.result, Text()
    for check in result.checks:
        if check.failures:
            text.labelled(("FAIL", "bad"), check.name, pad=6)
        elif messages(check.problems, "error"):
            text.labelled(("ERROR", "bad"), check.name, pad=6)
        elif verbose:
            text.labelled(("ok", "good"), check.name, pad=6)
        shown = check.failures[: None if verbose else _MOST_FAILURES]
        for failure in shown:
            text.add(failure.message, 6)
        if hidden := len(check.failures) - len(shown):
            text.add(f"And {hidden:,} more; see --verbose.", 6)
        for hint in dict.fromkeys(failure.hint for failure in shown if failure.hint):
            text.add(hint, 6, "note")
    add_trouble(text, outcome.problems)
    text.gap()
    total, label = count(len(result.checks), "check"), result.file.label
    if result.failed:
        text.add(f"{label}: {len(result.failed):,} of {total} failed.", style="bad")
    elif outcome.errors:
        text.add(f"{label}: not passed, since not all could be checked.", style="warn")
    else:
        only_one = f": {result.checks[0].name}" if len(result.checks) == 1 else ""
        text.add(f"{label}: {total} passed{only_one}.", style="good")
    return str(text)


def gate_json(outcome: Outcome[GateResult]) -> json_types.TestJson:
    return {
        **document(outcome.problems),
        "source": outcome.result.file.label,
        "passed": outcome.exit_status == FINE,
        "checks": len(outcome.result.checks),
        "failures": [
            {
                "agents": failure.agents,
                "example": failure.example,
                "line": failure.line,
                "rule": failure.rule,
                "message": failure.message,
                "check": check.name,
            }
            for check in outcome.result.checks
            for failure in check.failures
        ],
    }


def gate_annotations(outcome: Outcome[GateResult]) -> str:
    """Each failed check gets a place before any gets a second. Search engines come first."""
    file, ranked = outcome.result.file, []
    path = file.path and repository_path(file.path)
    for check in outcome.result.checks:
        for turn, failure in enumerate(check.failures):
            importance = min(map(file.robots.catalogue.importance, failure.agents), default=(0, 0))
            line = path and failure.line
            words = annotation("error", failure.message, file=path, line=line, title=check.name)
            ranked.append(((turn > 0, importance), words))
    annotations = [words for _, words in sorted(ranked, key=lambda pair: pair[0])]
    is_cut = len(annotations) >= MOST_ANNOTATIONS
    return step_log(outcome.problems, annotations, gate_text(outcome, verbose=is_cut))


def init_text(written: FirstConfig | None) -> str:
    if written is None:
        return ""
    next_step = "maycrawl test"
    if written.path != DEFAULT_NAME:
        next_step += f" --config {written.path}"
    if not written.names_its_file:
        next_step += " --robots SOURCE"
    expectations = count(written.expectations, "expectation")
    return printable(f"Wrote {written.path} with {expectations}. Next: {next_step}")


def init_json(outcome: Outcome[FirstConfig | None]) -> json_types.InitJson:
    return {
        **document(outcome.problems),
        "config": outcome.result.path if outcome.result else None,
        "passed": outcome.exit_status == FINE,
        "failures": [],
    }
