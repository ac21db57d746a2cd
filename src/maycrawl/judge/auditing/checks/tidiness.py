"""Groups that could be one, or none."""

from collections.abc import Iterator

from maycrawl.edit.patch import Edit, delete, delete_blank_above, insert_after
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.proofs.records import FILE_WIDE_FIELDS
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.groups import Group, is_star
from maycrawl.protocol.lines import Line
from maycrawl.protocol.terms import TRAINING_TOKEN


def _own_groups(audited: AuditedFile) -> list[Group]:
    """Not those that a CDN wrote."""
    groups = audited.robots.reading(GOOGLE).groups
    return [group for group in groups if group.first_line not in audited.cdn_lines]


def _names(group: Group) -> frozenset[str]:
    return frozenset(value.lower() for _, value in group.agents)


def _lines(audited: AuditedFile, group: Group) -> list[Line]:
    """From the comments right above it to its last own line, without lines such as Sitemap."""
    lines, start = audited.robots.lines, group.first_line - 1
    while start and not lines[start - 1].code and lines[start - 1].comment:
        start -= 1
    own = [line for line in lines[start : group.last_line] if line.field[0] not in FILE_WIDE_FIELDS]
    last = max(index for index, line in enumerate(own) if line.code)
    return own[: last + 1]


@check(
    "repeated-group",
    "info",
    why="Two groups name the same crawlers. Crawlers merge them, but a reader, and some older "
    "parsers, see only the first.",
    remedy="Put the rules into one group.",
    fix="Merge the groups",
)
def repeated_group(audited: AuditedFile) -> Iterator[Diagnostic]:
    firsts: dict[frozenset[str], Group] = {}
    for group in _own_groups(audited):
        first = firsts.setdefault(_names(group), group)
        if first is group or not group.closed:
            continue
        lines, agents = _lines(audited, group), {number for number, _ in group.agents}
        # Every comment moves along, also one beside a User-agent line.
        moved: list[str] = []
        for line in lines:
            is_agent = line.number in agents
            moved += delete(line).texts if is_agent else [line.content.decode("latin-1")]
        fix = [Edit("instead", line.number, ()) for line in lines]
        fix += delete_blank_above(audited.robots, lines[0])
        fix.append(insert_after(_lines(audited, first)[-1].number, *moved))
        here, there = group.first_line, first.first_line
        message = f"The group on line {here} names the same crawlers as line {there}."
        yield Diagnostic(here, message, [there], fix=fix)


@check(
    "empty-group",
    "info",
    why="The group holds no rule, and without it its crawlers would get just the same.",
    remedy="Remove it, to keep the file easy to read.",
    fix="Remove the group",
)
def empty_group(audited: AuditedFile) -> Iterator[Diagnostic]:
    groups, star = _own_groups(audited), audited.robots.policy("*")
    star_says_more = star.rules or audited.robots.terms("*").statements
    has_rule = {g.first_line for g in groups if any(value for *_, value in g.rule_lines(GOOGLE))}
    filled = {name for group in groups if group.first_line in has_rule for name in _names(group)}
    for group in (group for group in groups if group.first_line not in has_rule):
        lines = _lines(audited, group)
        if any(line.code and not line.google for line in lines):  # it holds a delay, or the like
            continue
        if TRAINING_TOKEN in _names(group):  # with no rule, it consents
            continue
        # An empty * group is the usual way to say that all is open.
        if all(name in filled or not (star_says_more or is_star(name)) for name in _names(group)):
            fix = [delete(line) for line in lines if line.code]
            fix += delete_blank_above(audited.robots, lines[0])
            message = f"The group on line {group.first_line} says nothing."
            yield Diagnostic(group.first_line, message, fix=fix)
