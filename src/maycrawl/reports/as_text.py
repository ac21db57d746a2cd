"""Blocks for a terminal."""

from collections.abc import Sequence

from maycrawl.reports import blocks as b
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble

_STYLES = {"lead": "title", "quiet": None, "plain": None, "aside": None, "calm": "note"}
_DAYS_IN_SIGHT = 7


def as_text(report: b.Report, verbose: bool = False) -> str:
    """Beside it, the warnings are on standard error. Only `verbose` opens the folds."""
    text = Text()
    _add_all(text, report.blocks, 0, verbose)
    add_trouble(text, report.problems)
    return str(text)


def _add_all(text: Text, blocks: Sequence[b.Block], indent: int, verbose: bool) -> None:
    previous = None
    for block in blocks:
        if isinstance(block, b.Fold) and not (verbose or block.in_short):
            continue
        goes_on = isinstance(previous, b.Heading | b.Paragraph) and isinstance(
            block, b.Paragraph | b.Facts
        )
        if previous and not (indent or goes_on):
            text.gap()
        _add(text, block, indent, verbose)
        previous = block


def _add(text: Text, block: b.Block, indent: int, verbose: bool) -> None:
    inner = indent or 2
    match block:
        case b.Heading(title):
            text.heading(title)
        case b.Paragraph(words, style):
            text.add(_plain(words), indent, _style(style))
        case b.Items(items):
            for item in items:
                text.bullet(_plain(item), inner)
        case b.Facts(pairs):
            pad = max(7, *(len(label) for label, _ in pairs)) + 2
            for label, values in pairs:
                text.fact(label, *map(_plain, values), indent=inner, pad=pad)
        case b.Table():
            _add_table(text, block, indent)
        case b.Bars(table):
            _add_table(text, table, indent)
        case b.Days(caption, counts):
            latest = counts if verbose else counts[-_DAYS_IN_SIGHT:]
            days = ", ".join(f"{number:,} on {day}" for day, number in latest)
            text.add(
                f"{caption} {'Lately' if len(latest) < len(counts) else 'Each'}: {days}.", indent
            )
        case b.Source(lines):
            for number, line, mark in lines:
                text.labelled((f"{mark or ' '}{number:>5} |", "note"), line, inner)
        case b.Listing(lines):
            for line in lines:
                text.add(line, inner)
        case b.FixOffer(id):
            text.fact("fix", f"--fix {id}", indent=inner)
        case b.Fold(summary, blocks) if verbose:
            text.add(summary, indent, "note")
            _add_all(text, blocks, indent, verbose)
        case b.Fold(in_short=in_short):
            text.add(f"{in_short} (--verbose shows them)", indent, "note")
        case b.Card(title, blocks, tone, _, tag):
            text.heading(title, "title" if tone == "calm" else tone)
            if tag:
                text.add(tag, 2, _style(tone))
            _add_all(text, blocks, 2, verbose)


def _add_table(text: Text, table: b.Table, indent: int) -> None:
    rows = [[_plain(cell) for cell in row] for row in table.rows]
    if not table.header:
        for (first, _), (label, words) in zip(table.rows, rows, strict=True):
            tone = first.tone if isinstance(first, b.Cell) else "plain"
            text.labelled((label, _style(tone)), words, indent, pad=9)
        return
    if table.form != "records":
        text.table([table.header, *rows], indent, True, are_numbers=table.form == "numbers")
        return
    for title, *cells in rows:
        text.add(title, indent, "title" if any(cells) else None)
        for label, cell in zip(table.header[1:], cells, strict=True):
            if cell:
                text.fact(label.lower(), cell, indent=indent + 2)


def _plain(words: b.Words | b.Cell) -> str:
    return "".join(b.parts_of(words.words if isinstance(words, b.Cell) else words))


def _style(style: str) -> str | None:
    return _STYLES.get(style, style)
