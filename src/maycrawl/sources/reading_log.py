"""What a reader of URLs has to say besides the URLs."""

from maycrawl.errors import InvalidURLError
from maycrawl.protocol.urls import request_path, without_password
from maycrawl.wording import count, line_list, shorten

_MOST_LINES_KEPT = 1000


class Skipped:
    def __init__(self, first_text: str) -> None:
        self.first_text = shorten(without_password(first_text), 60)
        self.count = 0
        self.lines: list[int] = []


class ReadingLog:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.errors: list[str] = []
        """Each of these makes the run end with "no answer"."""
        self.skipped: dict[str, Skipped] = {}
        self._noted: set[object] = set()
        self.units: list[str] = []
        self.progress = 0.0
        """Through the current source, from 0 to 1."""

    def note_once(self, topic: object, note: str) -> None:
        if topic not in self._noted:
            self._noted.add(topic)
            self.notes.append(note)

    def skip(self, label: str, line: int, text: str) -> None:
        skipped = self.skipped.setdefault(label, Skipped(text))
        skipped.count += 1
        if len(skipped.lines) < _MOST_LINES_KEPT:
            skipped.lines.append(line)

    def url(self, label: str, line: int, text: str) -> str | None:
        """The text if it is a URL or path; else it is counted as skipped."""
        try:
            request_path(text)
        except InvalidURLError:
            self.skip(label, line, text)
            return None
        if " " in text:
            note = f"{label}, line {line}: a space was read as part of the URL, as %20."
            self.note_once((label, "space"), note)
        return without_password(text) if "@" in text else text

    def warnings(self) -> list[str]:
        return self.notes + [
            f"{label}: skipped {count(skipped.count, 'row')} with no URL "
            f'({line_list(skipped.lines)}), such as "{skipped.first_text}".'
            for label, skipped in self.skipped.items()
        ]
