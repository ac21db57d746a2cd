"""Wrapped, escaped and coloured lines. click.echo drops the colour unless on a terminal."""

import os
import textwrap
from collections.abc import Sequence

from maycrawl.reports.escaping import printable

_STYLES = {
    "bad": ("red", True),
    "good": ("green", False),
    "warn": ("yellow", True),
    "title": (None, True),
    "note": ("cyan", False),
}
_WIDEST = 70
"""A longer cell pushes only its own row along."""

Cell = tuple[str, str | None]
"""Text and the name of its style."""


def _terminal_width() -> int:
    try:
        return max(40, min(os.get_terminal_size().columns, 110))
    except OSError:
        return 80


def _styled(text: str, style: str | None) -> str:
    if style is None or os.environ.get("NO_COLOR"):
        return text
    import click  # the page in a browser lays out reports without it

    colour, bold = _STYLES[style]
    return click.style(text, fg=colour, bold=bold)


class Text:
    def __init__(self) -> None:
        self.width = _terminal_width()
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self._lines).strip("\n")

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def add(self, text: str, indent: int = 0, style: str | None = None) -> None:
        self._lines += [" " * indent + _styled(line, style) for line in self._wrap(text, indent)]

    def labelled(self, label: Cell, text: str, indent: int = 0, pad: int = 0) -> None:
        """The text wraps in a column to the right of the label."""
        head = printable(label[0]).ljust(max(pad, len(label[0]) + 1))
        first, *rest = self._wrap(text, indent + len(head))
        self._lines.append((" " * indent + _styled(head, label[1]) + first).rstrip())
        self._lines += [" " * (indent + len(head)) + line for line in rest]

    def heading(self, title: str, style: str = "title") -> None:
        self.gap()
        self.add(title, style=style)

    def bullet(self, text: str, indent: int = 2) -> None:
        self.labelled(("-", None), text, indent)

    def fact(self, label: str, *texts: str, indent: int = 2, pad: int = 9) -> None:
        """Each text starts a line, and the label stands before the first."""
        for number, text in enumerate(texts):
            self.labelled(("" if number else label, "note"), text, indent, pad)

    def row(self, cells: Sequence[Cell], widths: Sequence[int]) -> None:
        padded = (
            _styled(printable(text), style) + " " * (width - len(printable(text)))
            for (text, style), width in zip(cells, widths, strict=True)
        )
        self._lines.append(_no_command("".join(padded).rstrip()))

    def table(
        self,
        rows: Sequence[Sequence[str]],
        indent: int = 0,
        has_header: bool = False,
        are_numbers: bool = True,
    ) -> None:
        """A name, and then numbers or more words."""
        cells = [list(map(printable, row)) for row in rows]
        first, *others = (
            min(max(map(len, column)), _WIDEST) for column in zip(*cells, strict=True)
        )
        align = str.rjust if are_numbers else str.ljust
        for number, (name, *values) in enumerate(cells):
            line = "  ".join([name.ljust(first), *map(align, values, others)]).rstrip()
            style = "title" if has_header and not number else None
            self._lines.append(" " * indent + _styled(_no_command(line), style))

    def _wrap(self, text: str, indent: int) -> list[str]:
        lines = textwrap.wrap(
            printable(text),
            max(self.width - indent, 20),
            break_long_words=False,
            break_on_hyphens=False,
        )
        return list(map(_no_command, lines)) or [""]


def _no_command(line: str) -> str:
    """A CI runner obeys `##[` anywhere in a line, and `::` at its start."""
    line = line.replace("##[", "## [")
    return ": " + line[1:] if line.startswith("::") else line
