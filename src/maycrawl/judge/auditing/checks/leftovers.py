"""What a merge, a template or a developer's machine left in the file."""

from collections.abc import Iterator

from maycrawl.advice import Advice
from maycrawl.edit.patch import set_value
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.findings import Diagnostic, check, columns_of
from maycrawl.judge.auditing.leftovers import (
    ROUTE_PARAMETER,
    is_merge_marker,
    route_parameter_in,
)
from maycrawl.protocol.templates import tags_in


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
        found = Diagnostic(line.number, message, columns=columns_of(line, tag))
        yield found._replace(severity="error") if is_deciding else found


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
            meant = ROUTE_PARAMETER.sub("*", value)
            if meant.strip("/*$"):
                yield Diagnostic(line.number, message, fix=[set_value(line, meant)])
            else:  # nobody means to block every page, so it is probably a real path
                yield Diagnostic(line.number, message, severity="info")
