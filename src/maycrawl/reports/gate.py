"""The output of `test`."""

from xml.etree import ElementTree

from maycrawl.analysis.expectations import GUARD
from maycrawl.reports.data import to_json
from maycrawl.reports.escaping import annotation, printable
from maycrawl.reports.terminal import Text
from maycrawl.sources.gate import GateResult
from maycrawl.wording import count

_MOST_FAILURES = 10


def gate_text(result: GateResult, verbose: bool) -> str:
    text = Text()
    for check in result.checks:
        if not check.failures:
            if verbose:
                text.labelled(("ok", "good"), check.name, pad=6)
            continue
        text.labelled(("FAIL", "bad"), check.name, pad=6)
        for failure in check.failures[: None if verbose else _MOST_FAILURES]:
            text.add(failure.message, 6)
        if not verbose and len(check.failures) > _MOST_FAILURES:
            text.add(f"And {len(check.failures) - _MOST_FAILURES:,} more; see --verbose.", 6)
        if check.name == GUARD and result.file.robots.exists:
            text.add("If that is meant, expect it in maycrawl.toml with closed = true.", 6, "note")
    text.gap()
    total, label = count(len(result.checks), "check"), result.file.label
    if result.failed:
        text.add(f"{label}: {len(result.failed):,} of {total} failed.", style="bad")
    elif result.errors:
        text.add(f"{label}: incomplete, since some URLs could not be read.", style="warn")
    else:
        only_guard = f": {GUARD}" if len(result.checks) == 1 else ""
        text.add(f"{label}: {total} passed{only_guard}.", style="good")
    return str(text)


def gate_json(result: GateResult) -> str:
    failures = [
        failure._asdict() | {"check": check.name}
        for check in result.checks
        for failure in check.failures
    ]
    return to_json(
        {
            "source": result.file.label,
            "passed": result.passed,
            "checks": len(result.checks),
            "failures": failures,
            "errors": list(result.errors),
        }
    )


def gate_junit(result: GateResult) -> str:
    totals = {
        "tests": str(len(result.checks) + len(result.errors)),
        "failures": str(len(result.failed)),
        "errors": str(len(result.errors)),
    }
    suites = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(suites, "testsuite", totals, name="maycrawl")

    def add_case(name: str, outcome: str, messages: list[str]) -> None:
        attributes = {"name": printable(name), "classname": printable(result.file.label)}
        case = ElementTree.SubElement(suite, "testcase", attributes)
        if messages:
            detail = ElementTree.SubElement(case, outcome, message=printable(messages[0]))
            detail.text = "\n".join(map(printable, messages))

    for check in result.checks:
        add_case(check.name, "failure", [failure.message for failure in check.failures])
    for error in result.errors:
        add_case("read the URLs", "error", [error])
    ElementTree.indent(suites)
    document: bytes = ElementTree.tostring(suites, "us-ascii", xml_declaration=True)
    return document.decode()


def gate_annotations(result: GateResult) -> str:
    path = result.file.path
    lines = [
        annotation(
            "error", failure.message, file=path, line=path and failure.line, title=check.name
        )
        for check in result.checks
        for failure in check.failures
    ]
    return "\n".join([*lines, gate_text(result, verbose=False)])
