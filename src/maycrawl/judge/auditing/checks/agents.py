"""User-agent lines that do not name whom they mean."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.lookup import near_miss, token_in
from maycrawl.edit.patch import set_value
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.checks.fields import has_own_finding
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.protocol.dialects import GOOGLE, as_octets, readable
from maycrawl.protocol.groups import is_star
from maycrawl.protocol.lines import Line
from maycrawl.protocol.policy import Policy
from maycrawl.robots import token_of

_NO_NAMES = ("all", "any", "everyone", "other", "others")
_LOOKS_LIKE_A_CRAWLER = re.compile(r"(?i).{2,}(?:bot|spider|crawler)").fullmatch


def _values(audited: AuditedFile) -> Iterator[tuple[Line, str]]:
    for line in audited.agent_lines:
        if line.google and not has_own_finding(line):
            yield line, readable(line.google.value)


def _slip_for(catalogue: Catalogue, value: str) -> str | None:
    return near_miss(catalogue, token_of(value) or value.strip("*"))


def _reads(audited: AuditedFile, token: str, line: Line) -> bool:
    """By another name: `Yandex bot` names Yandex, or the same group also names `*`."""
    groups = audited.robots.policy(token).groups
    return any(number == line.number for group in groups for number, _ in group.agents)


def _reads_the_same(audited: AuditedFile, token: str, line: Line) -> bool:
    """The group that it falls back to holds the very rules of the one that it misses."""
    policy = audited.robots.policy(token)
    theirs = _effects_below(audited, line, policy)
    return bool(theirs) and theirs == {rule.effect for rule in policy.rules}


def _has_them_anyway(audited: AuditedFile, token: str, line: Line) -> bool:
    """It also has a group under its right name, which leaves the misspelt one nothing to add."""
    if not audited.is_named(token):
        return False
    policy = audited.robots.policy(token)
    missed = _effects_below(audited, line, policy) - {rule.effect for rule in policy.rules}
    return not missed or audited.is_shut_out(token)


def _effects_below(audited: AuditedFile, line: Line, policy: Policy) -> set[object]:
    groups = audited.robots.reading(GOOGLE).groups
    group = groups[bisect_right(groups, line.number, key=lambda one: one.first_line) - 1]
    return {rule.effect for rule in group.rules(policy.dialect)}


@check(
    "misspelt-crawler",
    "warning",
    why="A crawler obeys a group only if it carries its exact token. A near miss, or a whole "
    "User-Agent string, names nobody, and the crawler follows the * group instead. "
    "It is info for a minor or unknown crawler, and if the rules are the same either way.",
    remedy="Use the crawler's exact name.",
    fix="Write the crawler's exact name",
    part="value",
    advice=Advice.LIST_CRAWLERS,
)
def misspelt_crawler(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in _values(audited):
        if re.match(r"mozilla/[\d.]+\W.*\(|mozilla/[\d.]+\(", value, re.IGNORECASE):
            meant, what = token_in(audited.catalogue, value), "a whole User-Agent string"
            entry = audited.catalogue.entry(meant)
            if not entry and not re.search("bot|crawl|spider", meant, re.IGNORECASE):
                continue
            meant = entry.token if entry else meant
        elif " " in value and (entry := audited.catalogue.notable("-".join(value.split()))):
            token = entry.token
            message = f"{quoted(value)} lacks the hyphen of {token}, so it names {token_of(value)}."
            yield Diagnostic(line.number, message, agents=[token], fix=[set_value(line, token)])
            continue
        else:
            meant, what = _slip_for(audited.catalogue, value) or "", "no known crawler"
        if (
            meant
            and not _reads(audited, meant, line)
            and not _has_them_anyway(audited, meant, line)
        ):
            message = f"{quoted(value)} is {what}, so {meant} does not read this group."
            fix = [set_value(line, as_octets(meant))]
            matters = audited.catalogue.notable(meant) and not _reads_the_same(audited, meant, line)
            severity: Severity = "warning" if matters else "info"
            yield Diagnostic(line.number, message, agents=[meant], fix=fix, severity=severity)


def _names_nobody(token: str) -> bool:
    return token.lower() in _NO_NAMES or not re.match(r"\w", token)


def is_real_name(catalogue: Catalogue, token: str) -> bool:
    """Any other has a finding here, and is left out of other checks."""
    return not _names_nobody(token) and not near_miss(catalogue, token)


@check(
    "agent-names-nobody",
    "warning",
    why="A User-agent value is one crawler's token, or a bare *. Quotes, other wildcards, words "
    "such as all, and maycrawl's own @sets mean nothing to crawlers.",
    remedy="Write * alone, or each crawler's token.",
    part="value",
    advice=Advice.GENERATE,
)
def agent_names_nobody(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in _values(audited):
        if _slip_for(audited.catalogue, value):
            continue
        if not is_star(value) and _names_nobody(value):
            yield Diagnostic(line.number, f"{quoted(line)} names no crawler.")
        elif _counts_on_a_wildcard(audited.catalogue, value):
            fault = f"names at most {token_of(value)}: a * in a name is no wildcard"
            yield Diagnostic(line.number, f"{quoted(line)} {fault}.")


def _counts_on_a_wildcard(catalogue: Catalogue, value: str) -> bool:
    """`Meta*AI*` and `GPT*` do, but `Mediapartners-Google*` simply names that crawler."""
    name, star, rest = value.lower().partition("*")
    if not (name and star) or re.search("[/(]", name):
        return False
    starts_others = any(
        token.startswith(name) for token in filter(catalogue.notable, catalogue.entries)
    )
    return bool(rest.strip()) or (starts_others and not catalogue.entry(name))


@check(
    "agent-list",
    "warning",
    why="A User-agent line names one crawler. Of a list, only the first is read.",
    remedy="Give each crawler its own User-agent line.",
    fix="Give each crawler its own line",
    part="value",
)
def agent_list(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in _values(audited):
        names = re.split(r"\s*[,;|]\s*" if re.search("[,;|]", value) else r"\s+", value)
        is_list = all(re.fullmatch(r"[\w.-]+|\*", name, re.ASCII) for name in names)
        crawlers = [
            n for n in names if n == "*" or audited.catalogue.notable(n) or _LOOKS_LIKE_A_CRAWLER(n)
        ]
        missed = [n for n in names[1:] if n in crawlers and n != "*" and not audited.is_named(n)]
        is_several = "," in value or len(crawlers) > 1
        if is_list and is_several and missed and not audited.catalogue.entry(value):
            message = f"{quoted(line)} names only {names[0]}, not {missed[0]}."
            yield Diagnostic(line.number, message, agents=missed, fix=[set_value(line, *names)])


@check(
    "retired-token",
    "info",
    why="The operator has replaced this token, so a rule for it may not reach today's crawler.",
    remedy="Name the current token too.",
    part="value",
)
def retired_token(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in _values(audited):
        entry = audited.catalogue.entry(token_of(value))
        if entry and entry.replaced_by and not audited.is_named(entry.replaced_by):
            message = f"{entry.token} is retired; today's token is {entry.replaced_by}."
            yield Diagnostic(line.number, message, agents=[entry.token])
