"""Lines that stay one text until one of them is needed, since most are only searched."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any


class UncutLines(Sequence[str]):
    """Each is without its end."""

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else f"{text}\n"
        self._number = self.text.count("\n")

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    def __len__(self) -> int:
        return self._number

    def __getitem__(self, position: Any) -> Any:
        return self._lines[position]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)


def text_of(lines: Sequence[str]) -> str:
    """With an end after each line."""
    return lines.text if isinstance(lines, UncutLines) else "\n".join([*lines, ""])
