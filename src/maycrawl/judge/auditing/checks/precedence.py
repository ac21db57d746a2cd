"""Rules that lose to others, or add nothing to them."""

import re
from collections.abc import Iterator

from maycrawl.edit.patch import delete, insert_after
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blockers import blockers
from maycrawl.judge.auditing.checks.assets import typical_assets
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.proofs.overlay import FILLER
from maycrawl.proofs.prover import Prover
from maycrawl.proofs.witness import contains, example_of
from maycrawl.protocol.dialects import DIALECTS, as_octets
from maycrawl.protocol.patterns import Rule, barest_path, is_catch_all, matches, to_glob
from maycrawl.protocol.policy import Policy

_IS_A_PATH_PART = re.compile(r"/?\*/[\w/*-]+\$?").fullmatch
_IS_A_FOLDER = re.compile(r"/[^.?]+").fullmatch


def _ties(audited: AuditedFile) -> Iterator[tuple[Policy, Rule, Rule, str]]:
    """Each Disallow that an Allow of its length cancels altogether."""
    seen = set()
    for policy in audited.distinct_policies:
        prover = audited.prover(policy)
        allows = policy.index.with_verdict(True)
        lengths = {rule.length for rule in allows.rules}
        for block in policy.rules:
            if block.allow or block.length not in lengths or block.line in seen:
                continue
            # Whatever covers the whole Disallow also wins on its barest outline.
            if not allows.scan_size(outline := barest_path(block.glob, FILLER)):
                continue
            allow = prover.winner(outline)
            ties = allow.allow and allow.length == block.length and contains(allow.glob, block.glob)
            if ties and (path := prover.wins_within(allow, block.glob)):
                seen.add(block.line)
                yield policy, block, allow, path


@check(
    "allow-disallow-tie",
    "warning",
    why="When an Allow and a Disallow are equally long, Allow wins, so the Disallow does "
    'nothing. A CDN that puts "Allow: /" in front of your file cancels "Disallow: /" this way. '
    "An Allow that repeats a wildcard pattern is the usual way to undo a generated line, and is "
    "info.",
    remedy="Remove the rule that is not meant. To outrank an Allow that you cannot remove, add "
    "a * to the end of the Disallow.",
)
def allow_disallow_tie(audited: AuditedFile) -> Iterator[Diagnostic]:
    for policy, block, allow, path in _ties(audited):
        message = f"{quoted(allow)} ties with {quoted(block)} and wins, so {path} is allowed."
        found = Diagnostic(block.line, message, [allow.line], path, audited.tokens(policy))
        is_undone = block.pattern == allow.pattern and any(block.glob[1:])
        yield found._replace(severity="info") if is_undone else found


def _losses(audited: AuditedFile, policy: Policy, allow: Rule) -> list[tuple[Rule, str]]:
    """Longer Disallows that cover the whole Allow, or beat it on files that pages need."""
    prover, found = audited.prover(policy), dict[Rule, str]()
    # `Allow: /*.css` beside `Disallow: /admin/` is fine: no page needs a stylesheet from there.
    has_wildcard = any(allow.glob[1:])
    for loss in audited.losses if has_wildcard else ():
        if loss.policy is policy and not contains(allow.glob, loss.rule.glob):
            paths = (url.path for url in typical_assets(audited, loss))
            if path := next((path for path in paths if matches(allow.glob, path)), None):
                found[loss.rule] = path
    for rival in blockers(policy, barest_path(allow.glob, "x")):
        covers = rival.rank > allow.rank and contains(rival.glob, allow.glob)
        if covers and (path := prover.wins_within(rival, allow.glob)):
            found.setdefault(rival, path)
    return list(found.items())


@check(
    "allow-overridden",
    "warning",
    why="The longest matching pattern wins, wherever it stands. This Allow is shorter than every "
    "Disallow that it meets, so it opens nothing.",
    remedy="Make the Allow at least as long as the Disallow: start it with the blocked folder.",
    fix="Add an Allow that is long enough to win",
    fix_may="opened",
)
def allow_overridden(audited: AuditedFile) -> Iterator[Diagnostic]:
    for policy, allow in audited.rules_in_force(allow=True):
        prover = audited.prover(policy)
        if is_catch_all(allow.glob) or _beats_a_block(prover, allow):
            continue
        if losses := _losses(audited, policy, allow):
            rival, path = losses[0]
            yield Diagnostic(
                allow.line,
                f"{quoted(allow)} (length {allow.length}) opens nothing: {quoted(rival)} "
                f"(length {rival.length}) beats it, so {path} stays blocked.",
                related=[rival.line for rival, _ in losses[:3]],
                example=path,
                agents=audited.tokens(policy),
                fix=[
                    insert_after(allow.line or 0, f"Allow: {longer}")
                    for rival, _ in losses
                    if len(longer := _within(allow, rival)) >= rival.length
                ],
            )


def _beats_a_block(prover: Prover, allow: Rule) -> bool:
    weaker = prover.near(allow.glob, False, below=allow)
    return any(prover.find(allow, rule, lambda path: True) for rule in weaker)


def _within(allow: Rule, rival: Rule) -> str:
    """The Allow, started with the rival's folder if that is simple to say."""
    head, star, rest = as_octets(allow.pattern).partition("*")
    if star and rival.glob[1:] == ("",) and rival.glob[0].startswith(head or "/"):
        head = rival.glob[0]
    return head + star + rest


def _opens_a_folder(rule: Rule) -> bool:
    return rule.allow and rule.glob[1:] == ("",)


def _defeats_within(allow: Rule, block: Rule) -> bool:
    """An Allow that the Disallow itself matches is an exception to it, and so is meant."""
    folder = allow.glob[0]
    is_inside = folder.startswith(block.glob[0])
    return is_inside and allow.rank > block.rank and not matches(block.glob, folder)


def _defeats(audited: AuditedFile) -> Iterator[tuple[Policy, Rule, Rule, str]]:
    """Each wildcard Disallow that a folder's longer Allow beats wherever it could matter."""
    folders = {
        policy: [r for r in policy.rules if _opens_a_folder(r) and _IS_A_FOLDER(r.glob[0])]
        for policy in audited.distinct_policies
    }
    for policy, block in audited.rules_in_force(allow=False):
        if not any(block.glob[1:]) or audited.closure(policy):
            continue
        if real := audited.real_misses.defeated.get(block.line):
            if _opens_a_folder(allow := policy.winner(real)) and _defeats_within(allow, block):
                yield policy, block, allow, real
            continue
        # The file alone shows what `/*/edit` is meant for, but not `/*.gz` or `/*?q=`.
        for allow in folders[policy] if _IS_A_PATH_PART(block.pattern) else ():
            if not _defeats_within(allow, block):
                continue
            below = "x".join(filter(None, block.glob[1:])).removeprefix("/")
            example = f"{allow.glob[0].rstrip('/')}/{below}"
            # Around the opened folder a wider rule blocks it all, so only the inside can be meant.
            around = policy.index.winner(example, {allow.line, block.line})
            is_carved_out = not around.allow and contains(around.glob, block.glob)
            if is_carved_out and matches(block.glob, example) and policy.winner(example) is allow:
                yield policy, block, allow, example


@check(
    "disallow-overridden",
    "warning",
    why="The longest matching pattern wins. An Allow for a folder is longer than this Disallow, so "
    "the Disallow blocks nothing there. Everywhere else a wider rule blocks the same, or "
    "that is where many of your URLs are.",
    remedy="Start the Disallow with the allowed folder, so that it is the longer one.",
    fix="Repeat the Disallow within the allowed folder",
    fix_may="blocked",
)
def disallow_overridden(audited: AuditedFile) -> Iterator[Diagnostic]:
    for policy, block, allow, path in _defeats(audited):
        message = (
            f"{quoted(allow)} on line {allow.line} is longer than {quoted(block)} and beats it, so "
            f"that rule blocks nothing there, and {path} is allowed."
        )
        within = f"{allow.glob[0]}*{as_octets(block.pattern).partition('*')[2]}"
        if not any(rule.glob == to_glob(within) for rule in policy.rules):
            fix = [insert_after(block.line or 0, f"Disallow: {within}")]
            yield Diagnostic(block.line, message, [allow.line], path, audited.tokens(policy), fix)


@check(
    "redundant-rule",
    "info",
    why="Without this rule, every crawler would treat every URL the same: it repeats another, "
    "lies within a wider one, or allows what nothing blocks.",
    remedy="Remove it, to keep the file easy to read.",
    fix="Remove the needless rules, except those with a comment",
)
def redundant_rule(audited: AuditedFile) -> Iterator[Diagnostic]:
    by_line = audited.rules_by_line
    # Rules with a fault of their own are to be mended, not removed.
    keep = {rule.line for _, block, allow, _ in _ties(audited) for rule in (block, allow)}
    keep |= {block.line for _, block, _, _ in _defeats(audited)}
    # Blocks under a "Disallow: /" are needed again on the day that it is lifted.
    for policy in audited.distinct_policies:
        if any(not rule.allow and is_catch_all(rule.glob) for rule in policy.rules):
            keep |= {r.line for r in policy.rules if not r.allow and not is_catch_all(r.glob)}
    # A group keeps one rule, or the next group would join it.
    rules_left = {}
    for dialect in DIALECTS.values():
        for group in audited.robots.reading(dialect).groups:
            members = {line for line, _, _ in group.rule_lines(dialect)}
            rules_left.update({(dialect, line): members for line in members})
    gone: set[int | None] = set()
    for number in sorted(by_line, reverse=True):
        groups = [rules_left.get((dialect, number)) for dialect in DIALECTS.values()]
        if number in keep or any(group and len(group) == 1 for group in groups):
            continue
        if _is_spare(audited, by_line[number], gone):
            gone.add(number)
            for members_left in filter(None, groups):
                members_left.discard(number)
    for number in sorted(filter(None, gone)):
        line = audited.line(number)
        policy, rule = by_line[number][0]
        example = example_of(policy.dialect, rule.glob, audited.budget) or "/"
        heir = policy.index.winner(example, gone)
        why = f"line {heir.line} decides those URLs" if heir.line else "nothing blocks those URLs"
        # A comment that was left behind would seem to speak of the next rule.
        above = audited.line(number - 1)
        has_comment = line.comment.strip() or (above.comment.strip() and not above.code)
        fix = [] if has_comment else [delete(line)]
        yield Diagnostic(number, f"{quoted(line)} is not needed: {why}.", fix=fix)


def _is_spare(audited: AuditedFile, uses: list[tuple[Policy, Rule]], gone: set[int | None]) -> bool:
    policy, rule = uses[0]
    if (rule.allow and is_catch_all(rule.glob)) or "\ufffd" in rule.pattern:
        return False
    if any(audited.prover(policy).needed(rule, gone) for policy, rule in uses):
        return False
    prover = audited.prover(policy)
    if rule.allow and not _beats_a_block(prover, rule) and _losses(audited, policy, rule):
        return False  # allow-overridden mends it
    return example_of(policy.dialect, rule.glob, audited.budget) is not None
