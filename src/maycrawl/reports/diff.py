"""A diff in words, as text, Markdown and HTML."""

from typing import NamedTuple

from maycrawl.app.diff import Comparison
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.outcome import Outcome
from maycrawl.proofs.changes import Change
from maycrawl.proofs.diff import Diff
from maycrawl.proofs.diff_summary import Point, Section, total_of
from maycrawl.proofs.records import RecordChange
from maycrawl.reports.escaping import markdown_code, markdown_table, markdown_text
from maycrawl.reports.html import html_page
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble, trouble_markdown
from maycrawl.wording import count, first_few, line_list, listing, shorten

MOST_LINES = 50
_MOST_HOSTS = 3
TOLD_OTHERWISE = "Crawlers are told something else"
HARMLESS = "Also changed, with no effect on access"
NEW_FAULTS = "Faults that this edit brings in"
IDLE = "New rules that add nothing"


class _Room(NamedTuple):
    sections: int | None
    points: int | None
    in_full: int | None
    """The rest of a section's points take one line each."""
    others: int


_EVERYTHING = _Room(None, None, None, 10**9)
_TIGHTER = [_Room(12, 10, 10, 6), _Room(8, 10, 3, 4), _Room(6, 8, 1, 3), _Room(4, 5, 1, 2)]
_TIGHTER += [_Room(3, 3, 1, 1), _Room(2, 2, 0, 1), _Room(1, 1, 0, 1)]
_FOR_A_COMMENT = _Room(8, 8, None, 8)


def _place(point: Point) -> str:
    lines = line_list(point.lines)
    return lines if point.changes[0].is_added else f"old {lines}"


def rule_words(point: Point) -> str:
    """Empty if no line is at fault, but a status."""
    change = point.changes[0]
    if not point.lines:
        return ""
    words = f'"{shorten(str(change.at_fault))}" {point.fate} ({_place(point)})'
    rival = change.old_rule if change.is_added else change.new_rule
    if rival and not change.sweeping and rival.partition(": ")[2] not in ("/", "*", "/*"):
        words += f', {"against" if change.is_added else "which leaves"} "{shorten(rival)}"'
    return words


def examples_of(point: Point, diff: Diff) -> list[str]:
    """Real ones first."""
    change = point.changes[0]
    total = change.sweeping and total_of(diff, change.agents[0], change.direction)
    real = total[1].examples if total else change.examples
    return list(dict.fromkeys([*(real[:2] or [change.example]), *change.more_examples]))[:4]


def reach(change: Change, diff: Diff) -> str:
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


def cause_words(section: Section) -> str:
    first, *others = section.causes or [""]
    return f"{first} Other crawlers have changed groups too." if others else first


def record_words(record: RecordChange) -> str:
    owner = f" (for {shorten(record.group)})" if record.group else ""
    return f"{record.change} {shorten(record.text)}{owner}"


def other_sections(comparison: Comparison) -> dict[str, list[str]]:
    """What changed besides access, by title."""
    _, _, diff, review = comparison
    sections = {
        TOLD_OTHERWISE: [change.words() for change in diff.instruction_changes],
        NEW_FAULTS: [
            f"{heading_of(one.id).title} ({one.severity} {one.id}"
            f"{', ' + line_list(one.lines) if one.lines else ''}). {one.message}"
            for one in (review.findings if review else ())
        ],
        IDLE: [
            f'Line {line}, "{shorten(rule)}": {shorten(reason, 200)}.'
            for line, rule, reason in (review.idle_rules if review else ())
        ],
        HARMLESS: [record_words(record) for record in diff.other_changes if not record.agents],
    }
    return {title: lines for title, lines in sections.items() if lines}


def diff_text(outcome: Outcome[Comparison], everything: bool) -> str:
    """As much as fits in MOST_LINES."""
    for room in [_EVERYTHING] if everything else _TIGHTER:
        text = Text()
        _add_comparison(text, outcome.result, room)
        if str(text).count("\n") < MOST_LINES:
            break
    add_trouble(text, outcome.problems)
    return str(text)


def add_diff(text: Text, diff: Diff) -> None:
    _add_comparison(text, Comparison("", "", diff), _TIGHTER[1])


def _add_comparison(text: Text, comparison: Comparison, room: _Room) -> None:
    diff = comparison.diff
    text.add(diff.headline, style="good" if diff.changes_nothing else "title")
    shown, hidden = _fitting(diff, room)
    for section in shown:
        text.heading(section.title, "bad" if section.direction == "blocked" else "warn")
        causes = section.causes if room is _EVERYTHING else filter(None, [cause_words(section)])
        for cause in causes:
            text.add(cause, 2)
        for number, point in enumerate(section.points[: room.points]):
            _add_point(text, point, diff, room.in_full is None or number < room.in_full)
        if more := len(section.points[room.points :] if room.points else ()):
            text.add(f"And {more:,} more.", 2)
    for title, lines in other_sections(comparison).items():
        text.heading(title, "title" if title in (HARMLESS, IDLE) else "warn")
        for line in first_few(lines, room.others):
            text.bullet(line if room is _EVERYTHING else _first_sentences(line))
    if hidden:
        text.gap()
        text.add(f"{hidden} `maycrawl diff --verbose` shows all.")


def _first_sentences(words: str) -> str:
    end = words.find(". ", 150)
    return words[: end + 1] if end > 0 else words


def _fitting(diff: Diff, room: _Room) -> tuple[list[Section], str]:
    """The sections that fit, with one at least of each direction, and a word on the rest."""
    first_of = {section.direction: section for section in reversed(diff.sections)}
    chosen = sorted(diff.sections, key=lambda section: section != first_of[section.direction])
    if room.sections:
        chosen = chosen[: max(room.sections, len(first_of))]
    total = sum(len(section.points) for section in diff.sections)
    hidden = total - sum(len(section.points[: room.points]) for section in chosen)
    words = f"This leaves out {hidden:,} of {count(total, 'change')}." if hidden else ""
    return [section for section in diff.sections if section in chosen], words


def _add_point(text: Text, point: Point, diff: Diff, in_full: bool) -> None:
    what, change = point.reach[0].upper() + point.reach[1:], point.changes[0]
    if not in_full:
        if point.lines:
            what += f" ({_place(point)})"
        text.add(f"{what}: {reach(change, diff)}" if change.urls else what, 2)
        return
    text.add(what, 2, "title")
    examples = listing([shorten(example, 300) for example in examples_of(point, diff)])
    examples = "" if examples == change.at_fault.pattern else examples
    rows = {"rule": rule_words(point), "such as": examples, "affects": reach(change, diff)}
    for label, words in rows.items():
        if words:
            text.fact(label, words, indent=4)


def diff_markdown(outcome: Outcome[Comparison]) -> str:
    """Short enough for a pull request comment, however large the change."""
    diff, room = outcome.result.diff, _FOR_A_COMMENT
    lines = ["### robots.txt", "", *trouble_markdown(outcome.problems)]
    lines.append(f"**{markdown_text(diff.headline)}**")
    columns = ["What", "Rule", "Such as", *(["Affects"] if diff.real_urls else [])]
    shown, hidden = _fitting(diff, room)
    for section in shown:
        lines += ["", f"#### {markdown_text(section.title)}", ""]
        if section.causes:
            lines += [markdown_text(cause_words(section)), ""]
        rows = [columns]
        for point in section.points[: room.points]:
            examples = [markdown_code(shorten(one, 80)) for one in examples_of(point, diff)[:3]]
            words = (point.reach, rule_words(point), reach(point.changes[0], diff))
            what, rule, affects = (markdown_text(shorten(cell, 150)) for cell in words)
            rows.append([what, rule, " ".join(examples), affects][: len(columns)])
        lines += markdown_table(rows)
    if hidden:
        lines += ["", hidden]
    for title, told in other_sections(outcome.result).items():
        lines += ["", f"#### {title}", ""]
        lines += [f"- {markdown_text(shorten(line, 400))}" for line in first_few(told, room.others)]
    return "\n".join(lines)


def diff_html(outcome: Outcome[Comparison]) -> str:
    old, new, diff, _ = outcome.result
    return html_page(
        "diff.html",
        outcome.problems,
        result=diff,
        old=old,
        new=new,
        others=other_sections(outcome.result),
        reach=reach,
        rule_words=rule_words,
        examples_of=examples_of,
    )
