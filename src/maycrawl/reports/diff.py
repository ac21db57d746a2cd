"""What a change does, in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.diff import Comparison
from maycrawl.catalogue.naming import display_name
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.outcome import Outcome
from maycrawl.proofs.changes import Change
from maycrawl.proofs.diff import Diff
from maycrawl.proofs.diff_summary import Point, Section, total_of
from maycrawl.proofs.records import RecordChange
from maycrawl.reports.as_text import as_text
from maycrawl.reports.blocks import (
    Block,
    Card,
    Code,
    Fold,
    Items,
    Paragraph,
    Report,
    Table,
    Tone,
    Words,
    paragraphs,
)
from maycrawl.reports.source_lines import changed_lines
from maycrawl.wording import count, first_few, line_list, shorten

if TYPE_CHECKING:
    from maycrawl.judge.auditing.edit_review import IdleRule
    from maycrawl.judge.auditing.findings import Finding

MOST_LINES = 50
_MOST_HOSTS = 3
TOLD_OTHERWISE = "Crawlers are told something else"
HARMLESS = "Also changed, with no effect on access"
NEW_FAULTS = "Faults that this edit brings in"
IDLE = "New rules that add nothing"


class Room(NamedTuple):
    sections: int
    points: int
    in_full: int
    """The rest of a section's points take one line each."""
    others: int
    lines: int = 0
    """Of the file."""
    is_brief: bool = True


_ALL = 10**9
EVERYTHING = Room(_ALL, _ALL, _ALL, _ALL, 40, is_brief=False)
FOR_A_COMMENT = Room(8, 8, _ALL, 8, 30)
BRIEF = Room(8, 10, 3, 4)
_TIGHTER = [Room(12, 10, 10, 6), BRIEF, Room(6, 8, 1, 3), Room(4, 5, 1, 2), Room(3, 3, 1, 1)]
_TIGHTER += [Room(2, 2, 0, 1), Room(1, 1, 0, 1)]
_MOST_CHANGED_LINES = 16


def _place(point: Point) -> str:
    lines = line_list(point.lines)
    return lines if point.changes[0].is_added else f"old {lines}"


def _rule_words(point: Point) -> str:
    """Empty if no line is at fault, but a status."""
    change = point.changes[0]
    if not point.lines:
        return ""
    words = f'"{shorten(str(change.at_fault))}" {point.fate} ({_place(point)})'
    rival = change.old_rule if change.is_added else change.new_rule
    if rival and not change.sweeping and rival.partition(": ")[2] not in ("/", "*", "/*"):
        words += f', {"against" if change.is_added else "which leaves"} "{shorten(rival)}"'
    return words


def _examples_of(point: Point, diff: Diff) -> list[str]:
    """Real ones first."""
    change = point.changes[0]
    total = change.sweeping and total_of(diff, change.agents[0], change.direction)
    real = total[1].examples if total else change.examples
    return list(dict.fromkeys([*(real[:2] or [change.example]), *change.more_examples]))[:4]


def real_reach(change: Change, diff: Diff) -> str:
    """The real URLs that it affects, host by host."""
    if (urls := diff.real_urls) is None:
        return ""
    hosts = [(host.site, host.urls, host.weights) for host in change.hosts]
    if change.sweeping and (whole := total_of(diff, change.agents[0], change.direction)):
        site, impact, _ = whole
        hosts = [(site, impact.urls, impact.weights), *(host for host in hosts if host[0] != site)]
    parts = []
    for site, number, weights in hosts[:_MOST_HOSTS]:
        total = count(urls.counts[site], "URL") + urls.on_site(site)
        worth = f", with {urls.scale.words(weights)}" if urls.scale.measures else ""
        parts.append(f"{number:,} of your {total}{worth}")
    if others := hosts[_MOST_HOSTS:]:
        parts.append(f"URLs on {count(len(others), 'more host')}")
    if change.examples and (named := urls.with_role(change.examples[0])) != change.examples[0]:
        parts.append(f"the first is {named.removeprefix(change.examples[0] + ', ')}")
    return "; ".join(parts) or f"0 of your {count(sum(urls.counts.values()), 'URL')}"


def diff_report(outcome: Outcome[Comparison], room: Room = EVERYTHING) -> Report:
    old, new, diff, review = outcome.result
    found, idle = (review.findings, review.idle_rules) if review else ((), ())
    blocks = effect_blocks(diff, found, room, idle)
    if not room.is_brief:
        blocks.insert(1, Paragraph(f"From {old} to {new}", "quiet"))
    return Report("What this robots.txt change does", blocks, outcome.problems)


def diff_text(outcome: Outcome[Comparison], everything: bool) -> str:
    """As much of the effect as fits in MOST_LINES, and the changed lines in what is left."""
    if everything:
        return as_text(diff_report(outcome), verbose=True)
    for room in _TIGHTER:
        if (
            used := as_text(diff_report(outcome, room)._replace(problems=())).count("\n")
        ) < MOST_LINES:
            break
    spare = 0 if outcome.result.diff.changes_nothing else MOST_LINES - used
    for lines in range(min(spare, _MOST_CHANGED_LINES), 0, -1):
        if (text := as_text(diff_report(outcome, room._replace(lines=lines)))).count(
            "\n"
        ) < MOST_LINES:
            return text
    return as_text(diff_report(outcome, room))


def effect_blocks(
    diff: Diff, faults: Sequence["Finding"], room: Room, idle: Sequence["IdleRule"] = ()
) -> list[Block]:
    """The headline comes first."""
    shown, hidden = _fitting(diff, room)
    blocks: list[Block] = [Paragraph(diff.headline, "good" if diff.changes_nothing else "lead")]
    blocks += (_section_card(section, diff, room) for section in shown)
    others: list[tuple[str, Tone, list[str]]] = [
        (TOLD_OTHERWISE, "warn", [change.words() for change in diff.instruction_changes]),
        (NEW_FAULTS, "warn", list(map(_fault_words, faults))),
        (
            IDLE,
            "calm",
            [f'Line {n}, "{shorten(rule)}": {shorten(why, 200)}.' for n, rule, why in idle],
        ),
        (HARMLESS, "calm", [_record_words(one) for one in diff.other_changes if not one.agents]),
    ]
    ids = ", ".join(f"{one.severity} {one.id}" for one in faults)
    for title, tone, lines in others:
        told = [_first_sentences(line) if room.is_brief else line for line in lines]
        items, tag = Items(first_few(told, room.others)), ids if title == NEW_FAULTS else ""
        blocks += [Card(title, [items], tone, tag=tag)] if lines else []
    old, new = diff.files
    if room.lines and not any(side.policy("*").unreachable for side in (old, new)):
        changed = list(changed_lines(old, new, room.lines, folds_the_rest=not room.is_brief))
        blocks += [Card("The changed lines", changed)] if changed else []
    return [*blocks, *paragraphs([hidden and f"{hidden} {Advice.EVERY_CHANGE}"])]


def _fault_words(finding: "Finding") -> str:
    place = f" ({line_list(finding.lines)})" if finding.lines else ""
    return f"{heading_of(finding.id).title}{place}. {finding.message}"


def _record_words(record: RecordChange) -> str:
    owner = f" (for {shorten(record.group)})" if record.group else ""
    return f"{record.change} {shorten(record.text)}{owner}"


def _first_sentences(words: str) -> str:
    end = words.find(". ", 150)
    return shorten(words[: end + 1] if end > 0 else words, 400)


def _fitting(diff: Diff, room: Room) -> tuple[list[Section], str]:
    """The sections that fit, with one at least of each direction, and a word on the rest."""
    first_of = {section.direction: section for section in reversed(diff.sections)}
    chosen = sorted(diff.sections, key=lambda section: section != first_of[section.direction])
    chosen = chosen[: max(room.sections, len(first_of))]
    total = sum(len(section.points) for section in diff.sections)
    hidden = total - sum(len(section.points[: room.points]) for section in chosen)
    words = f"This leaves out {hidden:,} of {count(total, 'change')}." if hidden else ""
    return [section for section in diff.sections if section in chosen], words


def _section_card(section: Section, diff: Diff, room: Room) -> Card:
    causes = section.causes
    if room.is_brief and causes[1:]:
        causes = [f"{causes[0]} Other crawlers have changed groups too."]
    header = ["What", "Rule", "Such as", *(["Affects"] if diff.real_urls else [])]
    points = enumerate(section.points[: room.points])
    rows = [_row(point, diff, number < room.in_full)[: len(header)] for number, point in points]
    blocks: list[Block] = [*paragraphs(causes), Table(header, rows, "records")]
    if more := len(section.points[room.points :]):
        blocks.append(Paragraph(f"And {more:,} more."))
    if not room.is_brief and len(section.agents) > 3:
        names = Paragraph(", ".join(map(display_name, section.agents)))
        blocks.append(Fold(f"The {len(section.agents):,} crawlers concerned", [names]))
    return Card(section.title, blocks, "bad" if section.direction == "blocked" else "warn")


def _row(point: Point, diff: Diff, in_full: bool) -> list[Words]:
    what, change = point.reach[0].upper() + point.reach[1:], point.changes[0]
    if not in_full:
        what += f" ({_place(point)})" if point.lines else ""
        return [f"{what}: {real_reach(change, diff)}" if change.urls else what, "", "", ""]
    examples = [shorten(example, 200) for example in _examples_of(point, diff)]
    such_as = [part for example in examples for part in (", ", Code(example))][1:]
    is_obvious = examples == [change.at_fault.pattern]
    return [what, _rule_words(point), "" if is_obvious else such_as, real_reach(change, diff)]
