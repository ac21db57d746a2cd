"""What every reader of URLs yields, and the check that a row holds a URL."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.errors import InvalidURLError
from maycrawl.outcome import Gap, Problem
from maycrawl.protocol.urls import PlainPaths, origin_of, plain_paths, without_password
from maycrawl.site.urls import Mark, UrlBatch, path_of
from maycrawl.wording import count, line_list, shorten

_MOST_LINES_KEPT = 1000


class Progress(NamedTuple):
    fraction: float
    """Of the current source, from 0 to 1."""


class ChosenColumn(NamedTuple):
    """What the measure `chosen` counts in the batches that follow."""

    name: str


class Login(NamedTuple):
    """A URL as written, with the password that its batch leaves out."""

    url: str


Read = UrlBatch | Problem | Progress | ChosenColumn | Login


class SkippedRows:
    def __init__(self) -> None:
        self.number = 0
        self.lines: list[int] = []
        self.first = ""
        """As written, with any password."""

    def add(self, line: int, text: str) -> None:
        if not self.number:
            self.first = text
        self.number += 1
        if len(self.lines) < _MOST_LINES_KEPT:
            self.lines.append(line)

    def extend(self, later: "SkippedRows", lines_before: int) -> None:
        self.first = self.first if self.number else later.first
        self.number += later.number
        self.lines = [*self.lines, *(lines_before + n for n in later.lines)][:_MOST_LINES_KEPT]

    def warning(self, label: str, lacking: str, example: str) -> Problem:
        are_all_kept = self.number == len(self.lines)
        lines = line_list(self.lines) if are_all_kept else f"from line {self.lines[0]} on"
        message = (
            f"{label}: skipped {count(self.number, 'row')} with no {lacking} "
            f'({lines}), such as "{example}".'
        )
        what = f"{count(self.number, 'row')} of {label} with no {lacking}"
        return Problem("warning", "rows-skipped", message, Gap("rows-skipped", what, self.number))


class UrlRows:
    """The rows of one file."""

    def __init__(self, label: str, source: Mark) -> None:
        self.label = label
        self.source = source
        self.skipped = SkippedRows()
        self._line_with_space: int | None = None
        self._logins: dict[str | None, Login] = {}

    def batch(
        self, lines: Sequence[int], texts: list[str], plain: PlainPaths | None = None
    ) -> tuple[UrlBatch, Sequence[int]]:
        """The texts that are URLs or paths, and their positions."""
        plain, urls, cleaned = plain or plain_paths(texts), list(texts), {}
        for position in plain.odd:
            urls[position], path = self._with_path(lines[position], texts[position])
            cleaned[urls[position]] = path
        if "" not in cleaned:
            return UrlBatch.of(urls, self.source, plain, cleaned), range(len(urls))
        kept = [position for position, url in enumerate(urls) if url]
        return UrlBatch.of([urls[n] for n in kept], self.source, None, cleaned), kept

    def url(self, line: int, text: str) -> str | None:
        """The text if it is a URL or path; else it is counted as skipped."""
        return self._with_path(line, text)[0] or None

    def _with_path(self, line: int, text: str) -> tuple[str, str]:
        try:
            path = path_of(text)
        except InvalidURLError:
            self.skipped.add(line, text)
            return "", ""
        if " " in text and self._line_with_space is None:
            self._line_with_space = line
        url = without_password(text)
        if url != text and self.source == Mark.LIST:
            self._logins.setdefault(origin_of(url), Login(text))
        return url, path if url == text else path_of(url)

    def ending(self) -> Iterator[Read]:
        """What there is to say once all rows have been read."""
        yield from self._logins.values()
        if self._line_with_space:
            place = f"{self.label}, line {self._line_with_space}"
            message = f"{place}: a space was read as part of the URL, as %20."
            yield Problem("warning", "input-guessed", message)
        if self.skipped.number:
            example = shorten(without_password(self.skipped.first), 60)
            yield self.skipped.warning(self.label, "URL", example)
