"""The gate's checks as JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from maycrawl.judge.expectations.run import GateCheck
from maycrawl.outcome import Problem, messages, not_checked_words
from maycrawl.reports.escaping import printable
from maycrawl.wording import shorten


def junit(label: str, checks: Sequence[GateCheck], problems: Sequence[Problem]) -> str:
    """CI systems merge cases that share a name, so no two do."""
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name="maycrawl")
    uses: Counter[str] = Counter()

    def add_case(name: str, outcome: str, details: list[str]) -> None:
        uses[name] += 1
        unique = name if uses[name] == 1 else f"{name} ({uses[name]})"
        attributes = {"name": printable(unique), "classname": printable(label)}
        case = ElementTree.SubElement(suite, "testcase", attributes)
        if details:
            detail = ElementTree.SubElement(case, outcome, message=printable(details[0]))
            detail.text = "\n".join(map(printable, details))

    told: set[str] = set()
    for check in checks:
        if check.failures:
            add_case(check.name, "failure", [failure.message for failure in check.failures])
        else:
            errors = messages(check.problems, "error")
            add_case(check.name, "error", errors)
            told.update(errors)
    for error in messages(problems, "error"):
        if error not in told:
            add_case(f"no answer: {shorten(error)}", "error", [error])
    totals = {
        "tests": str(len(suite)),
        "failures": str(len(suite.findall("*/failure"))),
        "errors": str(len(suite.findall("*/error"))),
    }
    suites.attrib.update(totals)
    suite.attrib.update(totals)
    if words := not_checked_words(problems):
        ElementTree.SubElement(suite, "system-out").text = printable(words)
    if warnings := messages(problems, "warning"):
        ElementTree.SubElement(suite, "system-err").text = "\n".join(map(printable, warnings))
    ElementTree.indent(suites)
    document: bytes = ElementTree.tostring(suites, "us-ascii", xml_declaration=True)
    return document.decode()
