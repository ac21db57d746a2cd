"""What a merge, a template or a developer's machine left in the file."""

import re
from collections.abc import Iterator

from maycrawl.advice import Advice
from maycrawl.edit.patch import set_value
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check, columns_of
from maycrawl.protocol.lines import RULE_KINDS, Line
from maycrawl.protocol.templates import tag_in, tags_in

_MERGE_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7})(?: .*)?|={7}").fullmatch
_ROUTE_PARAMETER = re.compile(
    r"(?<=/)(?::[A-Za-z_]{2,}\w*[*+]?|\[\[?(?:\.\.\.)?[A-Za-z_]{2,}\]\]?|\{[A-Za-z_]\w*\}|<(?!br>|p>)[a-z_:]+>)"
    r"(?=/|\$?$)"
)


def is_merge_marker(line: Line) -> bool:
    return line.raw[:1] in b"<=>|" and _MERGE_MARKER(line.code) is not None


def route_parameter_in(line: Line) -> str | None:
    is_rule = line.google and line.google.kind in RULE_KINDS
    found = _ROUTE_PARAMETER.search(line.code) if is_rule and not tag_in(line) else None
    return found[0] if found else None


@check(
    "merge-conflict",
    "error",
    why="The file holds the markers of an unfinished merge. Crawlers skip the markers, and obey "
    "the lines of both sides.",
    remedy="Keep the lines that are meant, and remove the others and the markers.",
)
def merge_conflict(audited: AuditedFile) -> Iterator[Diagnostic]:
    markers = list(filter(is_merge_marker, audited.lines))
    if any(line.code[0] != "=" for line in markers):  # a row of = alone is decoration
        first, *rest = (line.number for line in markers)
        yield Diagnostic(first, "A merge was left unfinished, so both of its sides are live.", rest)


@check(
    "template-variable",
    "warning",
    why="A variable or tag that the build should have filled in is still there. Crawlers read it "
    "letter by letter, so the line does not do what it says. One that chooses between lines, "
    "or stands in a rule or a name, is an error: the rules that will be served are not known.",
    remedy="Mend the build, or audit the file that it writes instead of its template.",
)
def template_variable(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, tag, is_deciding in tags_in(audited.robots):
        message = f"{quoted(tag)} was never filled in, in {quoted(line.text.strip())}."
        severity: Severity | None = "error" if is_deciding else None
        yield Diagnostic(line.number, message, severity=severity, columns=columns_of(line, tag))


@check(
    "route-parameter",
    "warning",
    why="A router's placeholder, such as :id or [slug], means nothing in robots.txt. The rule "
    "matches only URLs that hold those very characters.",
    remedy="Write * in its place, and see that it blocks no more than you mean.",
    fix="Write * for the placeholder",
    advice=Advice.DIFF,
)
def route_parameter(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in audited.rule_lines:
        if parameter := route_parameter_in(line):
            message = (
                f"{quoted(line)} matches no real page, since {parameter} is read as it stands."
            )
            meant = _ROUTE_PARAMETER.sub("*", value)
            if meant.strip("/*$"):
                yield Diagnostic(line.number, message, fix=[set_value(line, meant)])
            else:  # nobody means to block every page, so it is probably a real path
                yield Diagnostic(line.number, message, severity="info")
