"""Between our lines and columns, which count characters from 1, and an editor's positions."""

import re
from difflib import SequenceMatcher

from lsprotocol import types
from pygls.workspace import PositionCodec


def _lines_of(text: str) -> list[str]:
    """Without their ends. Python's own splitting would also end a line at a form feed."""
    return re.split(r"\r\n?|\n", text)


class Positions:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self.lines = _lines_of(text)
        self._line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self._codec = codec
        self._mark = "\ufeff" * text.startswith("\ufeff")

    def range(self, line: int, columns: tuple[int, int] | None = None) -> types.Range:
        """Without columns, the whole line."""
        number = min(line, len(self.lines)) - 1
        text, skipped = self.lines[number], 0 if number else len(self._mark)
        ends = [column - 1 + skipped for column in columns] if columns else [0, len(text)]
        units = (self._codec.client_num_units(text[:end]) for end in ends)
        return types.Range(*(types.Position(number, character) for character in units))

    def before(self, position: types.Position) -> str:
        """The text of its line, up to the position."""
        at = self._codec.position_from_client_units(self.lines, position)
        return self.lines[at.line][: at.character].removeprefix(self._mark)

    def edits_to(self, text: str) -> list[types.TextEdit]:
        """Only the lines that differ, so that the cursor and other marks stay where they are."""
        old, new = (self._ended(lines) for lines in (self.lines, _lines_of(self._mark + text)))
        return [
            types.TextEdit(types.Range(self._start(a), self._start(b)), "".join(new[c:d]))
            for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
            if tag != "equal"
        ]

    def _ended(self, lines: list[str]) -> list[str]:
        return [*(line + self._line_end for line in lines[:-1]), lines[-1]]

    def _start(self, index: int) -> types.Position:
        is_past_the_end = index == len(self.lines)
        return self.range(index).end if is_past_the_end else types.Position(index, 0)
