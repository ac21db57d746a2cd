"""Noindex, and preferences and licences that are written wrongly."""

import re
from collections.abc import Iterator

from maycrawl.edit.patch import Edit, set_value
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.checks.fields import has_own_finding
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.protocol.dialects import as_octets
from maycrawl.protocol.statements import (
    EXTENTS,
    KEYS,
    SIGNAL,
    USAGE,
    VALUES,
    Answer,
    Statement,
    Use,
    in_words,
    signal_items,
    usage_items,
)


@check(
    "noindex-unsupported",
    "warning",
    why="Noindex in robots.txt was never standard, and Google's parser ignores it. The pages "
    "stay in search. It is info if the line only repeats a Disallow.",
    remedy='Put <meta name="robots" content="noindex"> or an X-Robots-Tag header on the pages, '
    "and let them be crawled so that it is seen.",
    part="field",
)
def noindex_unsupported(audited: AuditedFile) -> Iterator[Diagnostic]:
    blocked = {rule.pattern for rule in audited.robots.policy("Googlebot").rules if not rule.allow}
    for number, value in audited.robots.records("noindex"):
        found = Diagnostic(number, "Noindex in robots.txt takes nothing out of search.")
        yield found._replace(severity="info") if value in blocked else found


_OLDER_KEYS = ("bots", "all", "ai", "train-genai", "ai-output")
_MEANT_USES: dict[str, Use] = {
    "search": "search",
    **dict.fromkeys(("aitrain", "trainai", "aitraining", "train", "training"), "ai-train"),
    **dict.fromkeys(("aiinput", "aiuse", "inputai", "useai"), "ai-input"),
}
_MEANT_ANSWERS: dict[str, Answer] = {
    **dict.fromkeys(("y", "yes", "true", "allow"), "yes"),
    **dict.fromkeys(("n", "no", "false", "disallow"), "no"),
}
_ITEM = re.compile(r"""([\w-]++)[ \t]*+[=:][ \t]*+["']?(\w++)["']?""")


def _mended(audited: AuditedFile, statement: Statement) -> list[Edit]:
    """Only if every item in the line is plain to see."""
    text, field, items = statement.expression.lower(), statement.field, []
    if len(text) > 500 or _ITEM.sub("", text).strip(" \t,;"):
        return []
    for key, value in _ITEM.findall(text):
        use, answer = _MEANT_USES.get(re.sub("[_-]", "", key)), _MEANT_ANSWERS.get(value)
        if use and answer:
            items.append(in_words({use: answer}, field))
        elif field == SIGNAL and key == "use" and value in EXTENTS:
            items.append(f"use={value}")
        else:
            return []
    value = as_octets(f"{statement.pattern} {', '.join(items)}".lstrip())
    return [set_value(audited.line(statement.line), value)] if items else []


def _statements(audited: AuditedFile, field: str) -> Iterator[Statement]:
    for statement in audited.robots.file_terms.statements.values():
        if statement.field == field and not has_own_finding(audited.line(statement.line)):
            yield statement


def _is_known(field: str, key: str, value: str) -> bool:
    if field == SIGNAL and key == "use":
        return value in EXTENTS
    return key in KEYS[field].values() and value in VALUES[field].values()


@check(
    "malformed-content-signal",
    "warning",
    why="Content-Signal takes search, ai-input and ai-train with yes or no, and use with "
    "immediate, reference or full. Anything else states no preference. Upper case is read here, "
    "but a crawler need not read it.",
    remedy="Write it like this: Content-Signal: search=yes, ai-train=no",
    fix="Spell the keys and values as they are defined",
    fix_may="neither",
    part="value",
)
def malformed_content_signal(audited: AuditedFile) -> Iterator[Diagnostic]:
    for one in _statements(audited, SIGNAL):
        items = signal_items(one.expression) or [("", "")]
        if wrong := [(k, v) for k, v in items if not _is_known(SIGNAL, k.lower(), v.lower())]:
            item = "=".join(filter(None, wrong[0])) or audited.line(one.line)
            message = f"{quoted(item)} is not a content signal, and states nothing."
        elif one.expression != one.expression.lower():
            message = f"{quoted(one.expression)} is not in lower case, so crawlers may skip it."
        else:
            continue
        yield Diagnostic(one.line, message, fix=_mended(audited, one))


@check(
    "malformed-content-usage",
    "warning",
    why="Content-Usage takes an optional path, then train-ai, ai-use and search in lower case, "
    "with y or n. An unknown key states nothing, and one upper-case letter or stray space voids "
    "the whole line. A key from an earlier draft of that standard is info if the line also has a "
    "current one.",
    remedy="Write it like this: Content-Usage: train-ai=n, search=y",
    fix="Spell the keys and values as they are defined",
    fix_may="neither",
    part="value",
)
def malformed_content_usage(audited: AuditedFile) -> Iterator[Diagnostic]:
    for one in _statements(audited, USAGE):
        items, fix = usage_items(one.expression), _mended(audited, one)
        if not items:
            has_capital = re.search(r"[A-Z][\w-]*=", one.expression[:500])
            cause = "has an upper-case key" if has_capital else "cannot be parsed"
            message = f"{quoted(audited.line(one.line))} {cause}, so all of it states nothing."
            yield Diagnostic(one.line, message, fix=fix)
        elif wrong := [(key, value) for key, value in items if not _is_known(USAGE, key, value)]:
            item = "=".join(filter(None, wrong[0]))
            message = f"{quoted(item)} is not a usage preference, and states nothing."
            is_only_old = one.answers and all(key in _OLDER_KEYS for key, _ in wrong)
            yield Diagnostic(one.line, message, fix=fix, severity="info" if is_only_old else None)


@check(
    "license-not-a-url",
    "warning",
    why="License points to a licence document by its full URL. A path, or the name of a licence, "
    "points nowhere.",
    remedy="Write it like this: License: https://www.example.com/license.xml",
    fix="Put the site in front of the path",
    fix_may="neither",
    part="value",
)
def license_not_a_url(audited: AuditedFile) -> Iterator[Diagnostic]:
    for number, value in audited.robots.records("license"):
        line = audited.line(number)
        if re.fullmatch(r"(?i)https?://[^\s/]\S*", value) or has_own_finding(line):
            continue
        fix = []
        if audited.site.origin and re.fullmatch(r"/(?!/)\S+|[\w-]+\.xml", value):
            fix = [set_value(line, as_octets(f"{audited.site.origin}/{value.lstrip('/')}"))]
        yield Diagnostic(number, f"{quoted(line)} is no full URL, so it names no licence.", fix=fix)
