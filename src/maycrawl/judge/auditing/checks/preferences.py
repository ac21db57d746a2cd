"""Usage preferences that do not reach whom they were meant for."""

from collections.abc import Iterator
from itertools import islice
from math import inf

from maycrawl.catalogue.entries import SETS, Catalogue
from maycrawl.catalogue.naming import capitalised
from maycrawl.edit.groups import additions, insert_for
from maycrawl.edit.patch import Edit, code_of, delete, insert_after, insert_before
from maycrawl.edit.signals import with_answers
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.proofs.preferences import Scope, contradictions, told_apart_at, told_at
from maycrawl.proofs.records import FILE_WIDE_FIELDS
from maycrawl.protocol.crawler import ANY_OTHER, Crawler
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.groups import Group, is_star
from maycrawl.protocol.lines import Line
from maycrawl.protocol.statements import FIELDS, USES, Answer, Statement, Use
from maycrawl.protocol.terms import TRAINING_TOKEN, Terms

_MOST_MOVED = 20
"""Each goes into every group, so more would make an edit of any size."""


def _told(audited: AuditedFile) -> Iterator[tuple[Terms, list[Crawler], list[str]]]:
    """The terms of those that get in, with the crawlers and their tokens."""
    if audited.robots.states_preferences:
        for terms, crawlers in audited.told_alike.items():
            yield terms, crawlers, [crawler.token for crawler in crawlers]


def _is_silent_on(terms: Terms, statement: Statement) -> bool:
    spoken = {use for one in terms.statements for use in one.answers}
    return spoken.isdisjoint(statement.answers)


def _already_says(terms: Terms, statement: Statement) -> bool:
    alike = [one for one in terms.statements if one.pattern == statement.pattern]
    return all(any(one.answers.get(u) == a for one in alike) for u, a in statement.answers.items())


def _move_into_groups(audited: AuditedFile, statement: Statement) -> list[Edit]:
    """Into each that lets its crawlers in. Not at all if one speaks otherwise of the same use."""
    robots, line = audited.robots, audited.line(statement.line)
    if not audited.agent_lines:
        return [insert_before(line.number, "User-agent: *"), insert_after(line.number, "Allow: /")]
    edits = [delete(line)]
    for terms, crawlers in audited.told_alike.items():
        if statement in terms.statements:
            edits.append(insert_after(terms.access.groups[-1].agents[-1][0], code_of(line)))
        elif _is_silent_on(terms, statement):
            edits.append(insert_for(robots, crawlers[0], code_of(line)))
        elif not _already_says(terms, statement):
            return []
    if not robots.policy(ANY_OTHER).groups:
        edits += additions(robots, {(code_of(line), "Allow: /"): ["*"]})
    return edits


@check(
    "preference-outside-group",
    "warning",
    why="Content-Signal and Content-Usage belong to a group, as rules do. Above the first "
    "User-agent line they speak to nobody. It is info if every group says the same anyway.",
    remedy="Put the line below User-agent: *, and into every other group that lets crawlers in.",
    fix="Move the line into the groups",
    fix_may="neither",
)
def preference_outside_group(audited: AuditedFile) -> Iterator[Diagnostic]:
    first = audited.agent_lines[0].number if audited.agent_lines else inf
    strays = (one for one in audited.robots.file_terms.statements.values() if one.line < first)
    for count, one in enumerate(strays):
        is_movable = bool(one.answers) and count < _MOST_MOVED
        fix = _move_into_groups(audited, one) if is_movable else []
        message = f"{quoted(audited.line(one.line))} is in no group, so no crawler is told."
        is_repeated = len(fix) == 1  # all that is left to do is to delete it
        yield Diagnostic(one.line, message, fix=fix, severity="info" if is_repeated else None)


def _below_the_rules(audited: AuditedFile) -> Iterator[tuple[Group, Line, bool]]:
    """Each preference or License below its group's rules, and whether it is set apart from them."""
    for group in (group for group in audited.robots.reading(GOOGLE).groups if group.closed):
        is_apart = False
        for line in audited.robots.lines[group.last_directive_line(GOOGLE) : group.last_line]:
            if line.field[0] in (*FIELDS, "license"):
                yield group, line, is_apart
            is_apart |= not line.content.strip() or line.field[0] in FILE_WIDE_FIELDS
            is_apart |= line.number + 1 == audited.cdn_lines.stop


@check(
    "preference-in-last-group",
    "warning",
    why="A blank line ends no group. A preference or License at the foot of the file, or right "
    "below the groups that a CDN puts in front, looks as if it were for everyone. It speaks only "
    "to the crawlers of the last group above it.",
    remedy="Put the line into each group that lets crawlers in. A License may also stand at the "
    "top, unless a CDN puts groups in front of it.",
    fix="Move the line to where everyone reads it",
    fix_may="neither",
)
def preference_in_last_group(audited: AuditedFile) -> Iterator[Diagnostic]:
    robots = audited.robots
    if not (robots.file_terms.statements or robots.records("license")):
        return
    read = {one.line for terms in audited.told_alike for one in terms.statements}
    everyone_hears = {use for one in robots.terms(ANY_OTHER).statements for use in one.answers}
    unlicensed = _unlicensed(audited)
    for group, line, is_apart in islice(_below_the_rules(audited), _MOST_MOVED):
        where = f"{quoted(line)} belongs to the group on line {group.first_line}"
        related = [group.first_line]
        if one := robots.file_terms.statements.get(line.number):
            is_for_star = any(is_star(value) for _, value in group.agents)
            seems_general = is_apart or one.line not in read
            if seems_general and not is_for_star and set(one.answers) - everyone_hears:
                message = f"{where}, so other crawlers are not told."
                yield Diagnostic(one.line, message, related, fix=_move_into_groups(audited, one))
        elif is_apart and unlicensed:
            message = f"{where}, so it does not reach {audited.names(unlicensed, 3)}."
            to_top = [delete(line), insert_before(audited.agent_lines[0].number, code_of(line))]
            fix = [] if audited.cdn_lines else to_top
            yield Diagnostic(line.number, message, related, agents=unlicensed, fix=fix)


def _unlicensed(audited: AuditedFile) -> list[str]:
    robots = audited.robots
    return [
        crawler.token
        for policy, crawlers in audited.readers.items()
        for crawler in crawlers
        if not (crawler.skips_star or robots.file_terms.licences(robots.selection(crawler)))
        if not audited.closure(policy)
    ]


def _severity_for(catalogue: Catalogue, tokens: list[str]) -> Severity:
    entries = map(catalogue.entry, tokens)
    may_use = any(not entry or entry.purpose in ("search", *SETS["@ai"]) for entry in entries)
    return "warning" if may_use else "info"


@check(
    "preference-lost",
    "warning",
    why="A crawler with its own group reads nothing of the * group, so a refusal there does not "
    "reach it. Anthropic also puts a group for ClaudeBot before a __usage_ai-training group. It is "
    "info for crawlers that serve neither search nor AI.",
    remedy="Repeat the refusal in the crawler's own group, or block the crawler there.",
    fix="Copy the lines into the crawler's group",
    fix_may="neither",
)
def preference_lost(audited: AuditedFile) -> Iterator[Diagnostic]:
    for terms, crawlers, tokens in _told(audited):
        star = audited.robots.terms(Crawler("*", terms.access.dialect.name))
        if star is terms or not star.statements:
            continue
        # Few crawlers know the training token, so it makes up for no lost line.
        meant = star.under(terms.access).lines_alone
        for use in USES:
            if path := told_apart_at(use, (meant, "no"), (terms.lines_alone, None), audited.budget):
                own, line = terms.access.groups[0].first_line, meant.at(path)[use].line
                verb = "reads" if len(tokens) == 1 else "read"
                message = (
                    f"{capitalised(audited.names(tokens, 4))} {verb} the group on line {own}, "
                    f"which lacks the {use}=no of the * group."
                )
                fix = _copy(audited, star, terms, crawlers[0], use)
                severity = _severity_for(audited.catalogue, tokens)
                yield Diagnostic(line, message, [own], path, tokens, fix, severity)
                break
    yield from _outranked_for_anthropic(audited)


def _copy(audited: AuditedFile, star: Terms, own: Terms, crawler: Crawler, use: Use) -> list[Edit]:
    """Each line that the group does not speak to, or else just the refusal that it lacks."""
    lines = [one for one in star.statements if one.answers and _is_silent_on(own, one)]
    if any(use in one.answers for one in lines):
        texts = (code_of(audited.line(one.line)) for one in lines)
        return [insert_for(audited.robots, crawler, *texts)]
    is_site_wide = all(not one.pattern for one in star.statements)
    silent = [one for one in own.statements if use not in one.answers and one.answers]
    return [with_answers(audited.robots, one, {use: "no"}) for one in silent if is_site_wide]


def _outranked_for_anthropic(audited: AuditedFile) -> Iterator[Diagnostic]:
    policy, _, reason = audited.robots.selection("ClaudeBot")
    training = audited.robots.file_terms.training(policy.dialect)
    if reason != "named" or not training or audited.closure(policy):
        return
    by_token = Terms(policy, [], training)
    own_terms = audited.robots.terms("ClaudeBot")
    if path := told_apart_at("ai-train", (by_token, "no"), (own_terms, None), audited.budget):
        own = policy.groups[0].first_line
        message = (
            f"ClaudeBot may fetch {path} by its own group on line {own}, which Anthropic puts "
            f"before the refusal in {TRAINING_TOKEN}."
        )
        yield Diagnostic(by_token.at(path)["ai-train"].line, message, [own], path, ["ClaudeBot"])


@check(
    "preference-lost-for-path",
    "warning",
    why="Only the line with the longest matching path counts, with just the keys that it holds. "
    "A refusal that it leaves out does not apply to its URLs.",
    remedy="Repeat the refusal in the line for that path.",
    fix="Add the refusal to that line",
    fix_may="neither",
)
def preference_lost_for_path(audited: AuditedFile) -> Iterator[Diagnostic]:
    seen: set[int] = set()
    for terms, _, tokens in _told(audited):
        general = [one for one in terms.statements if one.pattern in ("", "/", "/*")]
        refused = {
            (one.field, use): one for one in general for use in USES if one.answers.get(use) == "no"
        }
        for one in terms.statements:
            uses = [use for use in USES if (one.field, use) in refused and use not in one.answers]
            if one.line in seen or not (uses and one.pattern and one.answers):
                continue
            seen.add(one.line)
            scope = Scope([one.pattern])
            found = ((use, told_at(terms, use, None, audited.budget, scope)) for use in uses)
            if paths := {use: path for use, path in found if path}:
                use, path = next(iter(paths.items()))
                wide = refused[one.field, use].line
                message = (
                    f"{quoted(audited.line(one.line))} takes the place of line {wide}, so "
                    f"nothing is said of {use} for {path}."
                )
                fix = with_answers(audited.robots, one, dict.fromkeys(paths, "no"))
                yield Diagnostic(one.line, message, [wide], path, tokens, [fix])


@check(
    "preferences-disagree",
    "warning",
    why="One line permits a use that another refuses, to the same crawler and for the same URL. "
    "The refusal wins, but a crawler that knows only one of the two may act on the other.",
    remedy="Make the lines say the same. An exception for a path must stand in each of them: "
    "in a __usage_ai-training group it is an Allow.",
)
def preferences_disagree(audited: AuditedFile) -> Iterator[Diagnostic]:
    seen: set[tuple[int, int]] = set()
    for terms, _, tokens in _told(audited):
        for use in USES:
            for path, yes, no in [*contradictions(terms, use, audited.budget), *_ties(terms, use)]:
                if (yes, no) not in seen:
                    seen.add((yes, no))
                    place = f" for {path}" if path else ""
                    message = (
                        f"Line {yes} permits {use}{place}, and line {no} refuses it. "
                        "The refusal wins."
                    )
                    yield Diagnostic(yes, message, [no], path, tokens)


def _ties(terms: Terms, use: Use) -> Iterator[tuple[str | None, int, int]]:
    """Lines of one field for the very same path."""
    lines: dict[tuple[str, str, Answer | None], int] = {}
    for one in terms.statements:
        lines.setdefault((one.field, one.pattern, one.answers.get(use)), one.line)
    for (field, pattern, answer), yes in lines.items():
        if answer == "yes" and (no := lines.get((field, pattern, "no"))):
            yield None, yes, no
