"""A diff as text, Markdown and data."""

from dataclasses import asdict

from maycrawl.analysis.diff import Change, Diff
from maycrawl.analysis.records import RecordChange
from maycrawl.reports.data import whole
from maycrawl.reports.escaping import markdown_code, markdown_text
from maycrawl.reports.terminal import Text
from maycrawl.wording import count, shorten

MOST_SECTIONS = 12
MOST_CHANGES = 10


def side(line: int | None, rule: str | None, allowed: bool) -> str:
    if line:
        return f"{'allowed' if allowed else 'blocked'} by line {line}: {shorten(rule or '')}"
    return "allowed: no rule applies" if allowed else "blocked: the file answers a server error"


def before(change: Change) -> str:
    return side(change.old_line, change.old_rule, change.direction == "blocked")


def after(change: Change) -> str:
    return side(change.new_line, change.new_rule, change.direction == "opened")


def reach(change: Change, diff: Diff, unit: str | None) -> str:
    if change.urls is None:
        return ""
    weight = f", with {change.weight:,.0f} {unit}" if unit and change.urls else ""
    return f"{change.urls:,} of your {count(diff.urls_checked or 0, 'URL')}{weight}"


def record_words(record: RecordChange) -> str:
    owner = f" (for {shorten(record.group)})" if record.group else ""
    return f"{record.change} {shorten(record.text)}{owner}"


def change_fields(change: Change) -> dict[str, object]:
    return asdict(change) | {"weight": whole(change.weight)}


def diff_fields(diff: Diff, unit: str | None = None) -> dict[str, object]:
    return {
        "equivalent": diff.equivalent,
        "changes": [change_fields(change) for change in diff.changes],
        "other_changes": [record._asdict() for record in diff.other_changes],
        "urls_checked": diff.urls_checked,
        "unit": unit,
    }


def add_diff(text: Text, diff: Diff, unit: str | None = None, everything: bool = False) -> None:
    most_sections, most = (None, None) if everything else (MOST_SECTIONS, MOST_CHANGES)
    text.add(diff.headline, style="good" if diff.equivalent else "title")
    shown = 0
    for section in diff.sections()[:most_sections]:
        text.gap()
        text.add(section.title, style="bad" if section.direction == "blocked" else "warn")
        cause = None
        for change in section.changes[:most]:
            shown += 1
            text.add(shorten(change.example, 300), 2, "title")
            rows = {"before": before(change), "after": after(change)}
            rows["why"] = change.cause if change.cause != cause else ""
            rows["affects"], cause = reach(change, diff, unit), change.cause
            for label, words in rows.items():
                if words:
                    text.labelled((label, "note"), shorten(words, 400), 4, pad=9)
    if hidden := len(diff.changes) - shown:
        text.gap()
        text.add(f"And {count(hidden, 'more change')}; `maycrawl diff --verbose` shows all.")
    if diff.other_changes:
        text.gap()
        text.add("Also changed, with no effect on access", style="title")
        for record in diff.other_changes[:most]:
            text.add(record_words(record), 2)
        if most and len(diff.other_changes) > most:
            text.add(f"and {len(diff.other_changes) - most:,} more", 2)


def diff_markdown(diff: Diff, unit: str | None = None) -> str:
    """Short enough for a pull request comment, however large the change."""
    lines = ["### robots.txt", "", f"**{markdown_text(diff.headline)}**"]
    columns = ["Example", "Before", "After", "Why"] + ["Affects"] * (diff.urls_checked is not None)
    shown = 0
    for section in diff.sections()[:MOST_SECTIONS]:
        if shown >= 50:
            break
        lines += ["", f"#### {markdown_text(section.title)}", ""]
        lines += [f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
        for change in section.changes[:MOST_CHANGES]:
            shown += 1
            words = [before(change), after(change), change.cause, reach(change, diff, unit)]
            cells = [markdown_text(shorten(cell, 200)) for cell in words[: len(columns) - 1]]
            lines.append(f"| {' | '.join([markdown_code(shorten(change.example)), *cells])} |")
    if hidden := len(diff.changes) - shown:
        lines += ["", f"And {count(hidden, 'more change')}."]
    if records := diff.other_changes:
        lines += ["", "#### Also changed, with no effect on access", ""]
        lines += [f"- {markdown_text(record_words(record))}" for record in records[:MOST_CHANGES]]
        lines += [f"- and {len(records) - MOST_CHANGES:,} more"] * (len(records) > MOST_CHANGES)
    return "\n".join(lines)
