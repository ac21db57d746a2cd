"""Rules that reach further, or less far, than they seem to."""

import re
from collections.abc import Iterator

from maycrawl.edit.patch import insert_after
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.proofs.witness import example_of
from maycrawl.protocol.dialects import as_octets
from maycrawl.protocol.patterns import matches, to_glob
from maycrawl.site.typical import CAMPAIGN_PARAMETER, PAGE_PARAMETER
from maycrawl.wording import shorten

_CONFIDENTIAL = re.compile(
    r"(?<![a-z])(?:secrets?|confidential|backups?|credentials|passwd|phpmyadmin|db[_-]?dumps?)"
    r"(?![a-z-])|\.(?:sql|bak|pem|env|git|htpasswd)(?![a-z])",
    re.IGNORECASE,
)


@check(
    "parameter-only-first",
    "info",
    why='"?sort=" matches only when sort is the first parameter. After another one it is '
    'written "&sort=", which needs its own rule. It is a warning if it misses one of your URLs.',
    remedy="Add the same rule with & in place of ?.",
    fix="Add the & form of the rule",
    fix_may="blocked",
)
def parameter_only_first(audited: AuditedFile) -> Iterator[Diagnostic]:
    for policy, rule in audited.rules_in_force(allow=False):
        found = re.fullmatch(r"([/*][^?\s]*)\?([\w\[\]%.-]+=)\**", rule.pattern)
        if not found:
            continue
        if _is_better_open(key := found[2]):
            continue
        start, name = policy.dialect.normalise(as_octets(found[1])), as_octets(key)
        later = f"{start}&{name}" if start.endswith("*") else f"{start}?*&{name}"
        page = example_of(policy.dialect, to_glob(start + "$"), audited.budget) or "/"
        example = f"{page}?id=1&{key}1"
        real = audited.real_misses.coming_later.get(key, "")
        if is_seen := matches(to_glob(later), real):
            example = real
        winner = policy.winner(example)
        if winner.allow and winner.length < len(later) and not policy.allows(f"{page}?{key}1"):
            edit = insert_after(rule.line or 0, f"Disallow: {later}")
            message = f"{quoted(rule)} misses {shorten(example)}, where the parameter comes second."
            found_here = Diagnostic(rule.line, message, (), example, audited.tokens(policy), [edit])
            yield found_here._replace(severity="warning", basis="seen") if is_seen else found_here


@check(
    "parameter-only-later",
    "warning",
    why='"&diff=" matches only when another parameter comes first. At the start of the query it is '
    'written "?diff=", which needs its own rule.',
    remedy="Add the same rule with ? in place of &.",
    fix="Add the ? form of the rule",
    fix_may="blocked",
)
def parameter_only_later(audited: AuditedFile) -> Iterator[Diagnostic]:
    for policy in audited.search_policies:
        for rule in policy.rules:
            found = re.fullmatch(r"([/*][^?&=\s]*\*|\*)&([\w\[\]%.-]+=)\**", rule.pattern)
            if rule.allow or not found or _is_better_open(found[2]):
                continue
            start, name = policy.dialect.normalise(as_octets(found[1])), as_octets(found[2])
            page = example_of(policy.dialect, to_glob(start + "$"), audited.budget) or "/"
            example = f"{page}?{found[2]}1"
            if (winner := policy.winner(example)).allow and winner.length < rule.length:
                edit = insert_after(rule.line or 0, f"Disallow: {start}?{name}")
                message = f"{quoted(rule)} misses {example}, where the parameter comes first."
                yield Diagnostic(rule.line, message, (), example, audited.tokens(policy), [edit])


def _is_better_open(key: str) -> bool:
    """Later pages and campaign links are better not blocked at all."""
    return bool(PAGE_PARAMETER.fullmatch(key[:-1]) or CAMPAIGN_PARAMETER.search(key))


@check(
    "anchored-allow",
    "info",
    why="An Allow that ends in $ opens the bare URL only. The same page with ?utm_source= or "
    "any other query stays blocked.",
    remedy="Add the same Allow with ? in place of $.",
    fix="Also allow the page with a query",
    fix_may="opened",
)
def anchored_allow(audited: AuditedFile) -> Iterator[Diagnostic]:
    for policy, rule in audited.rules_in_force(allow=True):
        page = rule.glob[0]
        if len(rule.glob) > 1 or page[:1] != "/" or "?" in page or audited.closure(policy):
            continue
        example = page + "?utm_source=newsletter"
        blocker = policy.winner(example)
        # Only where the Allow is what opens the page: a rule against queries is meant.
        opens_page = not policy.index.winner(page, {rule.line}).allow
        if opens_page and not blocker.allow and blocker.length <= rule.length:
            edit = insert_after(rule.line or 0, f"Allow: {page}?")
            message = f"{quoted(rule)} leaves {example} blocked."
            yield Diagnostic(rule.line, message, (), example, audited.tokens(policy), [edit])


@check(
    "confidential-path",
    "info",
    why="Anyone can read robots.txt, and it locks nothing. Naming a secret there points to it.",
    remedy="Protect the path with a password or remove it from the server, then drop the rule.",
)
def confidential_path(audited: AuditedFile) -> Iterator[Diagnostic]:
    for _, rule in audited.rules_in_force(allow=False):
        if _CONFIDENTIAL.search(rule.pattern) and not any(to_glob(rule.pattern)[1:]):
            message = f"{quoted(rule)} shows everyone where to look; it is no lock."
            yield Diagnostic(rule.line, message)


@check(
    "empty-disallow",
    "info",
    why='An empty Disallow blocks nothing. It is easily confused with "Disallow: /", which blocks '
    "everything.",
    remedy='Nothing, if all is meant to be open. To block everything, write "Disallow: /".',
)
def empty_disallow(audited: AuditedFile) -> Iterator[Diagnostic]:
    for line in audited.lines:
        if line.google == ("disallow", ""):
            yield Diagnostic(line.number, "An empty Disallow blocks nothing.")
