"""What Yandex's validator rejects, though the standard allows it."""

from collections.abc import Iterator

from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.protocol.dialects import RFC9309, readable
from maycrawl.protocol.groups import Group, is_star

_MOST_RULES, _LONGEST_RULE = 2048, 1024


@check(
    "yandex-rejects",
    "warning",
    why="Yandex's validator is stricter than the standard. It rejects a blank line inside a group, "
    f"a second * group, over {_MOST_RULES:,} rules and a rule of over {_LONGEST_RULE:,} "
    "characters, so Yandex may not obey what you wrote. This is checked only in a file that names "
    "Yandex, and is info where it cannot touch what Yandex is meant to do.",
    remedy="Keep each group in one piece, with no blank line in it, and have one * group.",
    basis="assumed",
)
def yandex_rejects(audited: AuditedFile) -> Iterator[Diagnostic]:
    groups = audited.robots.reading(RFC9309).groups
    its_own = [g for g in groups if any(v.lower().startswith("yandex") for _, v in g.agents)]
    if not its_own:
        return
    own_lines = {group.first_line for group in its_own}
    for group in groups:
        if gap := _gap_in(audited, group):
            message = f"For Yandex, the blank line {gap[0]} cuts line {gap[1]} off from its group."
            severity: Severity | None = None if group.first_line in own_lines else "info"
            yield Diagnostic(gap[1], message, [gap[0]], agents=["Yandex"], severity=severity)
    policy, its_group, _ = audited.robots.selection("YandexBot")
    stars = [line for group in groups for line, value in group.agents if is_star(value)]
    if len(stars) > 1:
        message = f"Yandex rejects the second * group, on line {stars[1]}."
        severity = None if its_group == "*" else "info"
        yield Diagnostic(stars[1], message, agents=["Yandex"], severity=severity)
    for line, message in _over_limits(audited):
        severity = "info" if audited.closure(policy) else None
        yield Diagnostic(line, message, agents=["Yandex"], severity=severity)


def _gap_in(audited: AuditedFile, group: Group) -> tuple[int, int] | None:
    """The first blank line between the last User-agent line and a rule, and that rule's line."""
    blank = None
    for line in audited.robots.lines[group.agents[-1][0] : group.last_directive_line(RFC9309)]:
        if not line.content.strip():
            blank = blank or line.number
        elif blank and line.rfc9309:
            return blank, line.number
    return None


def _over_limits(audited: AuditedFile) -> Iterator[tuple[int, str]]:
    rules = audited.rule_lines
    if len(rules) > _MOST_RULES:
        message = f"The file has {len(rules):,} rules, and Yandex takes {_MOST_RULES:,}."
        yield rules[_MOST_RULES][0].number, message
    for line, value in rules:
        if len(readable(value)) > _LONGEST_RULE:
            message = f"Line {line.number} is longer than Yandex's {_LONGEST_RULE:,} characters."
            yield line.number, message
