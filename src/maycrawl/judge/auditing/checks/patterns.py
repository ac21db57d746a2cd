"""Patterns that cannot match the URLs they were written for."""

import re
from collections.abc import Iterator

from maycrawl.edit.patch import set_value
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.checks.fields import has_own_finding
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.proofs.witness import example_of, globs_of
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import (
    GOOGLE,
    GOOGLE_LINE_LIMIT,
    RFC9309,
    as_octets,
    match_alike,
    readable,
)
from maycrawl.protocol.lines import ALLOW, Line
from maycrawl.protocol.patterns import Rule
from maycrawl.robots import in_other_dialect

_REGEX = re.compile(
    r"\[\^?\w-\w|\\[.dws?/+*-]|\([^()|]*\|[^()]*\)|^/?\^|\(\.[*+]\)|/\.\+|/\.\*[/\w?]|[\])][+{]"
)
# Straight and curly ones, in UTF-8 and in a Windows code page.
_QUOTE = r"""["'`]|\xe2\x80[\x98-\x9f]|\xc2[\xab\xbb]|(?<![\x80-\xff])[\x84\x91-\x94]"""
_FILE_ENDING = re.compile(r"\.(?!(?:git|svn|env|hg|ssh|idea)\b)[A-Za-z0-9]{2,5}[$*]?").fullmatch
_ODD = re.compile(r"[^!$-&(-;=?-Z\[\]_a-z~\x80-\xff]|/\.\.?(?:/|\$$)")
_IS_FAULTLESS = re.compile(r"[/*][A-Za-z0-9_/*?&=$-]*+").fullmatch  # most are, and it is quick


def _fault_of(value: str) -> str | None:
    """The first that fits."""
    if _IS_FAULTLESS(value):
        return None
    if _REGEX.search(value):
        return "regex"
    if value[0] not in "/*":
        return "start"
    if " " in value or "\t" in value:
        return "space"
    if as_octets(readable(value)) != value:
        return "encoding"
    return "odd" if _ODD.search(value) else None


def _faults(audited: AuditedFile, wanted: str) -> Iterator[tuple[Line, str]]:
    for line, value in audited.rule_lines:
        if _fault_of(value) == wanted and not has_own_finding(line):
            yield line, value


def _bare_host(url: str) -> str:
    return re.sub(r"^(?:\w+://)?(?:www\.)?|/.*", "", url.lower())


def _as_path(value: str, own_hosts: set[str]) -> str | None:
    """What was surely meant, or None where that would be a guess."""
    value = re.sub(rf"^(?:{_QUOTE})+|(?:{_QUOTE})+$", "", value).removeprefix(":").lstrip(" \t")
    if re.match(r"https?:|www\.|[^/]+\.[a-z]{2,}/", value, re.IGNORECASE):
        path = re.sub(r"^(?:\w+://)?[^/]*", "", value)
        return path if _bare_host(value) in own_hosts and path.strip("/*") else None
    if value.lower() in ("none", "nothing", "all", "no", "yes"):
        return None
    if value[:1] in ("?", "&") or _FILE_ENDING(value):
        return "/*" + value
    if value[:1] in ("/", "*") or value.startswith("./"):
        return value.removeprefix(".")
    return "/" + value if re.match(r"\.?[\w~%]", value) and " " not in value else None


@check(
    "path-never-matches",
    "error",
    why="A rule is compared with the URL's path, which starts with /. A rule that starts with "
    "anything but / or *, such as a word or a whole URL, matches nothing. It is info if another "
    "line says the same correctly.",
    remedy="Write the path alone, starting with /. Another host needs its own robots.txt.",
    fix="Start the path with /",
    part="value",
)
def path_never_matches(audited: AuditedFile) -> Iterator[Diagnostic]:
    own_urls = [audited.site.origin] if audited.site.origin else audited.robots.sitemaps
    own_hosts = {_bare_host(url) for url in own_urls} - {""}
    for line, value in _faults(audited, "start"):
        path = _as_path(value, own_hosts)
        hint = f"; it should be {quoted(readable(path))}" if path else ""
        message = f"{quoted(line)} matches no URL, as it does not start with /{hint}."
        found = Diagnostic(line.number, message, fix=[set_value(line, path)] if path else [])
        yield found._replace(severity="info") if _is_said_anyway(audited, line, path) else found


def _is_said_anyway(audited: AuditedFile, line: Line, path: str | None) -> bool:
    """Everyone who reads the dead line also reads the one that it should have been."""
    if not (path and line.google):
        return False
    meant = (line.google.kind == ALLOW, readable(path))
    return all(meant in written for written in audited.rules_read_with(line.number))


@check(
    "space-in-rule",
    "warning",
    why="Crawlers send a space as %20, so a rule with a real space matches nothing. One line "
    "cannot hold several paths either.",
    remedy="Write a space as %20, give each path its own line, and start remarks with #.",
    fix="Encode the spaces, or give each path its own line",
    part="value",
)
def space_in_rule(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in _faults(audited, "space"):
        words = re.split(r"[ \t]+", value)
        edits = []
        if all(word[0] in "/*" and len(word) > 1 for word in words):
            edits = [set_value(line, *(word.rstrip(",;") for word in words))]
        elif re.fullmatch(r"[^ \t]*[^ \t/*$](?: [^ \t/*(<]\S*)+", value):
            edits = [set_value(line, value.replace(" ", "%20"))]
        message = f"{quoted(line)} holds a space, so it matches no URL."
        yield Diagnostic(line.number, message, fix=edits)


@check(
    "fragment-in-rule",
    "warning",
    why="# starts a comment, so the rule ends there and matches far more than it seems to. "
    "Crawlers never send the part of a URL from # on. It is info if the rule just ends in a #, as "
    "in /admin#.",
    remedy="If it is meant for a #fragment, remove the rule: robots.txt cannot tell such URLs "
    "apart. Put a space before a comment.",
)
def fragment_in_rule(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in audited.rule_lines:
        if f"{readable(value)}#" in line.text and re.fullmatch(r"[^\s#]*", line.comment.rstrip()):
            message = f"{quoted(line.text.strip())} is read as {quoted(line)}."
            loses_nothing = not line.comment.strip() and value[-1].isalnum()
            yield Diagnostic(line.number, message, severity="info" if loses_nothing else None)


@check(
    "regex-in-rule",
    "warning",
    why="Patterns know only * (any characters) and a final $ (the end). Brackets, backslashes, "
    "^, | and the dot match themselves.",
    remedy="Rewrite the rule with * and $, on several lines if need be.",
    part="value",
)
def regex_in_rule(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, _ in _faults(audited, "regex"):
        message = f"{quoted(line)} looks like a regex, but is matched literally."
        yield Diagnostic(line.number, message)


_MISSES: list[tuple[str, str, Severity]] = [
    (r"/[,;]/\w", "is one path, not a list", "warning"),
    (r"\{\w+(?:,\w+)+\}", "holds a list in braces, which is read as it stands", "warning"),
    (r"\*\$\.\w+$", "has a $ before its end, where it is read as it stands", "warning"),
    # A site may have broken links of these kinds, and block them on purpose.
    (r"=[^&]+&amp;\w", "matches &amp; as it stands, and not &", "info"),
    (r"^//\w", "matches only paths that start with two slashes", "info"),
    (r"^/www\.[\w-]+\.\w+", "holds a host, which is no part of a path", "info"),
    (r"/\(\w+\)/", "holds a route group, which is no part of a URL", "info"),
]
_ANY_MISS = re.compile("|".join(sign for sign, _, _ in _MISSES)).search


@check(
    "rule-misses-target",
    "warning",
    why="The rule is valid, but matches only URLs that hold its very characters, such as a "
    "comma, braces or &amp;. It is info where a site may block such broken links on purpose.",
    remedy="Write each path on its own line, as it appears in the browser's address bar.",
    part="value",
)
def rule_misses_target(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in audited.rule_lines:
        if _ANY_MISS(value) and _fault_of(value) in (None, "odd") and not has_own_finding(line):
            _, fault, severity = next(miss for miss in _MISSES if re.search(miss[0], value))
            yield Diagnostic(line.number, f"{quoted(line)} {fault}.", severity=severity)


@check(
    "not-utf-8",
    "warning",
    why="Crawlers percent-encode a rule byte by byte. A letter saved in a Windows code page "
    "gives other bytes than the UTF-8 in today's URLs, so the rule misses them.",
    remedy="Save the file as UTF-8, or write the path percent-encoded.",
    part="value",
)
def not_utf_8(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in _faults(audited, "encoding"):
        matched = quoted(GOOGLE.normalise(value))
        message = f"Line {line.number} is not UTF-8, and matches only {matched}."
        yield Diagnostic(line.number, message)


@check(
    "unsendable-rule",
    "warning",
    why="Browsers and crawlers encode quotes, angle brackets and braces, turn a backslash into a "
    "slash and resolve /../ before they send a URL, so a rule that holds them matches nothing. A "
    "rule without a word in it is probably aimed at broken links, so that is info, unless it is "
    "the only rule of its group.",
    remedy="Write the path as it appears in the browser's address bar when copied.",
    part="value",
)
def unsendable_rule(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line, value in _faults(audited, "odd"):
        if any(example_of(GOOGLE, g, audited.budget) for g in globs_of(readable(value), GOOGLE)):
            continue
        message = f"{quoted(line)} matches no URL that a browser would send."
        names_a_page = re.search(r"[^\W\d]", re.sub("https?", "", value))
        is_alone = any(len(rules) == 1 for rules in audited.rules_read_with(line.number))
        severity: Severity = "warning" if names_a_page or is_alone else "info"
        yield Diagnostic(line.number, message, severity=severity)


@check(
    "dialects-differ",
    "warning",
    why="Google's parser and RFC 9309 read this line differently, so crawlers disagree about "
    "some URL: an Allow of index.html, an escaped plain character such as %7E, a name that "
    "Google cuts short, or a very long line.",
    remedy="Say it in a way that both read alike: Allow the folder with $, write both spellings "
    "of an escape, use the exact token.",
)
def dialects_differ(audited: AuditedFile) -> Iterator[Diagnostic]:
    seen = set()
    for policy, (crawler, *_) in audited.readers.items():
        if not in_other_dialect(crawler):
            continue
        for rule in policy.rules:
            if rule.line not in seen and not match_alike(rule.pattern):
                seen.add(rule.line)
                if found := _dispute(audited, rule, crawler):
                    yield found
    for line in audited.lines:
        if line.google and len(line.content) > GOOGLE_LINE_LIMIT and line.google != line.rfc9309:
            message = f"Google reads only {GOOGLE_LINE_LIMIT:,} bytes of this line."
            yield Diagnostic(line.number, message)
    for line in audited.agent_lines:
        value = line.google.value.lower() if line.google else ""
        if name := re.match(r"(googlebot[a-z_-]*)\d", value):
            yield Diagnostic(line.number, f"Google reads {quoted(line)} as naming {name[1]}.")


def _dispute(audited: AuditedFile, rule: Rule, crawler: Crawler) -> Diagnostic | None:
    by_google, by_rfc = (set(globs_of(rule.pattern, d, rule.allow)) for d in (GOOGLE, RFC9309))
    for glob in sorted(by_google ^ by_rfc):
        path = example_of(GOOGLE, glob, audited.budget)
        if path and audited.robots.explain(path, crawler).disputed_line == rule.line:
            as_google = Crawler(crawler.token, "google", crawler.fallbacks)
            is_allowed = audited.robots.allows(path, as_google)
            google, rfc = ("allows", "blocks") if is_allowed else ("blocks", "allows")
            message = (
                f"With {quoted(rule)}, Google's parser {google} {path} "
                f"and an RFC 9309 parser {rfc} it."
            )
            return Diagnostic(rule.line, message, example=path, agents=[crawler.token])
    return None
