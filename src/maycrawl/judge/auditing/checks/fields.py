"""Lines that crawlers cannot read, or read in different ways."""

import difflib
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from maycrawl.edit.patch import code_of, rewrite
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.checks.leftovers import is_merge_marker, route_parameter_in
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.proofs.records import EXTENSION_FIELDS
from maycrawl.protocol.dialects import as_octets
from maycrawl.protocol.lines import Line
from maycrawl.protocol.statements import FIELDS
from maycrawl.protocol.templates import tag_in

_CORE_FIELDS = ("user-agent", "allow", "disallow", "sitemap", "crawl-delay")
_KNOWN_FIELDS = frozenset({*_CORE_FIELDS, *EXTENSION_FIELDS, "noindex"}) - {"site-map"}
_CORE = "|".join(_CORE_FIELDS)
_FLAGS = re.IGNORECASE | re.ASCII
_STARTS_WITH_FIELD = re.compile(rf"(?:{_CORE})\b", _FLAGS).match
_NEXT_FIELD = re.compile(
    rf"(?<=[ \t>])(?=(?:{_CORE})[ \t]*:)|(?<!dis)(?=(?:{_CORE}):(?:[ \t/*]|http|$))", _FLAGS
)
# A semicolon, an equals sign or a full-width colon may stand where the colon should.
_WITHOUT_COLON = re.compile(
    rf"({_CORE})(?![ \t]*:)(?:[ \t]*(?:[;=]|\xef\xbc\x9a)[ \t]*|[ \t]++|(?=[/*]))"
    r"([/*].*|http.*|[^ \t:]+)",
    _FLAGS,
).fullmatch


def directives_in(line: Line) -> list[str]:
    """More than one if they run together."""
    if line.raw.count(b":") < 2 or not _STARTS_WITH_FIELD(code := code_of(line)):
        return []
    if code.count(":") < 2:
        return []
    parts = (re.sub(r"(?:\\[rn]|<br ?/?>)+$", "", p.strip(" \t")) for p in _NEXT_FIELD.split(code))
    return [part for part in parts if part]


def hidden_characters(line: Line) -> list[str]:
    text = line.code
    if text.isascii() and text.isprintable():
        return []
    # Persian and Indic words hold joiners on purpose.
    text = re.sub(r"(?<=[\u0600-\u0dff])[\u200c\u200d]", "", text)
    kinds = ("Cc", "Cf", "Zs", "Zl", "Zp")
    found = [c for c in text if c not in " \t" and unicodedata.category(c) in kinds]
    if re.search(r"(?<![\x80-\xff])\xa0", code_of(line)):  # in a Windows code page
        found.append("\xa0")
    return found


def has_own_finding(line: Line) -> bool:
    """Other faults of such a line follow from this one."""
    is_leftover = tag_in(line) or route_parameter_in(line)
    return bool(is_leftover or hidden_characters(line)) or len(directives_in(line)) > 1


@lru_cache(maxsize=256)
def _meant_field(name: str) -> str | None:
    if name in _KNOWN_FIELDS or not re.fullmatch(r"[\w -]{4,16}", name):
        return None
    close = difflib.get_close_matches(name, [*_CORE_FIELDS, *FIELDS, "license"], n=1, cutoff=0.8)
    return close[0] if close else None


def _who_reads(line: Line) -> str:
    return "Google obeys it, but other crawlers skip it" if line.google else "crawlers skip it"


@check(
    "directives-run-together",
    "error",
    why="Two directives on one line are read as one, with a value that matches nothing. This "
    "happens when line ends are lost in an editor, a template or a join of two files.",
    remedy="Give each directive its own line.",
    fix="Split the line",
)
def directives_run_together(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line in audited.lines:
        if len(parts := directives_in(line)) > 1:
            message = f"{quoted(line)} holds {len(parts)} directives, which are read as one."
            yield Diagnostic(line.number, message, fix=[rewrite(line, *parts)])


@check(
    "missing-colon",
    "warning",
    why="A field needs a colon. Google's parser forgives its absence in a line of two words; "
    "crawlers that follow the standard skip the line.",
    remedy="Add the colon.",
    fix="Add the colon",
    part="field",
)
def missing_colon(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line in audited.lines:
        found = None if line.rfc9309 else _WITHOUT_COLON(code_of(line))
        if found and not has_own_finding(line):
            obeyed = line.google and line.google.value == found[2]
            effect = _who_reads(line) if obeyed else "crawlers skip it"
            message = f"{quoted(line)} has no colon: {effect}."
            yield Diagnostic(line.number, message, fix=[rewrite(line, f"{found[1]}: {found[2]}")])


def _misspelling(line: Line) -> tuple[str, str] | None:
    """The field that was meant, and its value."""
    if line.rfc9309 or _WITHOUT_COLON(code_of(line)) or has_own_finding(line):
        return None
    if line.google:
        return line.google
    meant = _meant_field(line.field[0])
    return (meant, code_of(line).partition(":")[2].strip(" \t")) if meant else None


@check(
    "misspelt-field",
    "warning",
    why="Google's parser forgives a few misspellings, such as Disalow. Other crawlers skip the "
    "line, and every crawler skips other misspellings.",
    remedy="Correct the field's name.",
    fix="Correct the field's name",
    part="field",
)
def misspelt_field(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line in audited.lines:
        if meant := _misspelling(line):
            name = meant[0].title() if meant[0] in FIELDS else meant[0].capitalize()
            message = f"{quoted(line)} should start with {name}: {_who_reads(line)}."
            edit = rewrite(line, f"{name}: {meant[1]}".rstrip(" "))
            yield Diagnostic(line.number, message, fix=[edit])


@check(
    "invisible-character",
    "warning",
    why="No-break spaces, zero-width characters and stray byte order marks arrive by copy and "
    "paste. They cannot be seen, but they break a field's name or become part of its value.",
    remedy="Type the line again by hand.",
    fix="Remove the invisible characters",
)
def invisible_character(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line in audited.lines:
        hidden = hidden_characters(line)
        if not hidden:
            continue
        code = code_of(line)
        for character in set(hidden):
            blank = " " if unicodedata.category(character) == "Zs" else ""
            code = code.replace(as_octets(character), blank)
        code = re.sub(r"(?<![\x80-\xff])\xa0", " ", code).strip(" \t")
        if _STARTS_WITH_FIELD(code):
            name = f"U+{ord(hidden[0]):04X} {unicodedata.name(hidden[0], '').lower()}".strip()
            message = f"Line {line.number} holds an invisible character ({name}) that crawlers see."
            column = line.text.find(hidden[0]) + 1
            columns = (column, column + 1) if column else None
            yield Diagnostic(line.number, message, columns=columns, fix=[rewrite(line, code)])


def _unread_lines(audited: AuditedFile) -> Iterator[tuple[Line, bool]]:
    """Lines that no other check explains, and whether each looks meant as a rule."""
    for line in audited.lines:
        if line.google or line.field[0] in _KNOWN_FIELDS or has_own_finding(line):
            continue
        if not (_WITHOUT_COLON(code_of(line)) or _misspelling(line) or is_merge_marker(line)):
            is_remark = line.code.startswith(("//", "/*", ";", "<", "!", "'"))
            looks_meant = re.search(rf"^/\S+$|^.{{0,8}}?(?:{_CORE}) ?:", line.code, _FLAGS)
            yield line, bool(looks_meant) and not is_remark


@check(
    "ignored-line",
    "warning",
    why="The line looks like a rule, but has something before its field, or no field at all.",
    remedy="Start the line with its field, or with # if it is a comment.",
)
def ignored_line(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, looks_meant in _unread_lines(audited):
        if looks_meant:
            yield Diagnostic(line.number, f"Every crawler skips {quoted(line)}.")


@check(
    "unknown-field",
    "info",
    why="The line is neither standard nor a known extension. Crawlers skip it, so it does neither "
    "harm nor good.",
    remedy="Remove the line, or start it with #.",
)
def unknown_field(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, looks_meant in _unread_lines(audited):
        if not looks_meant:
            yield Diagnostic(line.number, f"Crawlers ignore {quoted(line)}.")
