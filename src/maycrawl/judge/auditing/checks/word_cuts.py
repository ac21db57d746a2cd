"""Rules that catch a longer word than the one that they name."""

import re
from collections import defaultdict
from collections.abc import Iterator

from maycrawl.edit.patch import set_value
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import with_other_blockers
from maycrawl.judge.auditing.blockers import blockers
from maycrawl.judge.auditing.checks.fields import has_own_finding
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.protocol.dialects import as_octets
from maycrawl.protocol.patterns import Rule, matches
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.urls import request_path
from maycrawl.site.typical import absent_prefixes
from maycrawl.site.word_cuts import casualties, is_bare_prefix
from maycrawl.wording import count


def _real_cuts(audited: AuditedFile) -> dict[int | None, list[tuple[str, str]]]:
    """By line: what it catches in words, and an example."""
    by_line: defaultdict[int | None, list[tuple[str, str]]] = defaultdict(list)
    for (line, origin), caught in audited.blocked_urls.word_cuts.items():
        what = f"{count(caught.urls, 'URL')} of yours{audited.site.urls.on_site(origin)}"
        by_line[line].append((what + caught.in_brackets, request_path(caught.examples[0])))
    return by_line


def _cuts(audited: AuditedFile, bare_prefixes: bool) -> Iterator[tuple[Rule, Diagnostic]]:
    """A warning where real URLs show it or most sites would, and otherwise info."""
    real = _real_cuts(audited)
    told = real.keys() | audited.wide_lines
    absent = absent_prefixes(audited.text)
    seen: set[int | None] = set()
    for policy, agents in audited.search_policies.items():
        for rule in sorted(policy.rules, key=lambda rule: rule.length):  # the widest first
            if rule.allow or rule.line in seen or is_bare_prefix(rule) != bare_prefixes:
                continue
            seen.add(rule.line)
            for what, example in real.get(rule.line, ()):
                how = "with the same start" if bare_prefixes else "with it inside a longer word"
                message = f"{quoted(rule)} also blocks {what} {how}, such as {example}."
                found = Diagnostic(
                    rule.line, message, (), example, agents, severity="warning", basis="seen"
                )
                yield rule, with_other_blockers(found, policy)
            if rule.line in told or rule.glob[0].startswith(absent):
                continue
            if not has_own_finding(audited.line(rule.line)) and (guess := _guess(policy, rule)):
                yield rule, guess._replace(agents=agents)


def _guess(policy: Policy, rule: Rule) -> Diagnostic | None:
    for path, is_likely in casualties(rule):
        if matches(rule.glob, path) and blockers(policy, path) == [rule]:
            message = f"{quoted(rule)} matches part of a word, so it would also block {path}."
            severity: Severity = "warning" if is_likely else "info"
            return Diagnostic(rule.line, message, example=path, severity=severity, basis="typical")
    # A long name is a single page's, and is unlikely to start another.
    is_short = re.fullmatch(r"/(?:.*/)?[^/]{1,20}", rule.glob[0])
    if is_bare_prefix(rule) and is_short and blockers(policy, rule.glob[0] + "-") == [rule]:
        message = f"{quoted(rule)} blocks every path that starts that way."
        return Diagnostic(rule.line, message, basis="typical")
    return None


@check(
    "prefix-without-slash",
    "info",
    why='A rule is a prefix, not a folder: "Disallow: /blog" also blocks /blogroll. It is a '
    "warning when your own URLs show that this happens, or when it catches a page that most "
    "sites have, as /c catches /contact.",
    remedy="For just one folder and its own page, write four rules in place of the one: the name "
    "followed by /, by $, by ? and by a dot.",
    fix="Spell out the folder, its page, its queries and its files",
    fix_may="opened",
    part="value",
)
def prefix_without_slash(audited: AuditedFile) -> Iterator[Diagnostic]:
    for rule, found in _cuts(audited, bare_prefixes=True):
        if found.severity == "warning":  # without a sign of harm, the line is left alone
            values = (as_octets(rule.pattern) + ending for ending in "/$?.")
            found = found._replace(fix=[set_value(audited.line(rule.line), *values)])
        yield found


@check(
    "wildcard-cuts-word",
    "warning",
    why='A * stops anywhere, also in the middle of a word: "Disallow: /*test" blocks /latest, and '
    '"Disallow: /*r=" blocks ?color=. It is info if the longer word is an unusual one.',
    remedy="Put the character that comes before and after the word into the rule, as in /*/test/. "
    "For a parameter, write two rules: /*?r= and /*&r=.",
    part="value",
)
def wildcard_cuts_word(audited: AuditedFile) -> Iterator[Diagnostic]:
    for _, found in _cuts(audited, bare_prefixes=False):
        yield found
