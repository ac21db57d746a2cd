"""Rows of cells to URLs: finds the header, the URL column and the weight."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from maycrawl.analysis.evidence import BATCH_SIZE, Batch
from maycrawl.errors import InputError
from maycrawl.protocol.urls import plain_paths, with_scheme
from maycrawl.sources.reading_log import ReadingLog
from maycrawl.sources.weights import clicks_column, parse_weight
from maycrawl.wording import listing, shorten, suggestion

Row = tuple[int, Sequence[str]]
"""A line number and its cells."""

SAMPLE_ROWS = 1000
_MOST_TITLE_ROWS = 3

_CONVENTIONAL = re.compile(
    r"(?:(?:top|landing|full) )?(?:address|adresse|dirección|indirizzo|urls?|loc|pages?|seiten?|"
    r"páginas?|pagina|path)(?: (?:url|path))?",
    re.IGNORECASE,
)
_MISTYPED_URL = re.compile(r"[a-z][^\s/]*[:/.]/\S*|[a-z-]+(?:/[a-z0-9.-]*)+").fullmatch


class Columns(NamedTuple):
    """The user's choices, each a header or a number from 1."""

    url: str | None = None
    weight: str | None = None


def is_full_url_or_path(cell: str) -> bool:
    return re.match(r"\s*(?:https?://|/)", cell, re.IGNORECASE) is not None


def is_url_header(cell: str) -> bool:
    return _CONVENTIONAL.fullmatch(cell) is not None


def looks_like_url(cell: str) -> bool:
    return is_full_url_or_path(cell) or with_scheme(cell) is not None


class Table:
    def __init__(self, label: str, rows: Iterator[Row]) -> None:
        self.label = label
        self._rest = (row for row in rows if "".join(row[1]).strip())
        self.sample = list(islice(self._rest, SAMPLE_ROWS))
        # A bare host name counts only where nothing is plainly a URL: titles hold them too.
        has_plain = any(any(map(is_full_url_or_path, cells)) for _, cells in self.sample)
        self._is_url = is_full_url_or_path if has_plain else looks_like_url
        self.url_rows = [row for row in self.sample if any(map(self._is_url, row[1]))]
        self.header_line, self.header = self._find_header()

    def _find_header(self) -> tuple[int, list[str]]:
        """The last of the widest rows without a URL, above the first row of data."""
        widths = Counter(len(cells) for _, cells in self.url_rows)
        usual = widths.most_common(1)[0][0] if widths else 0
        above: list[Row] = []
        for number, cells in self.sample:
            filled = [cell for cell in cells if cell.strip()]
            if not any(map(self._is_url, cells)):
                above.append((number, cells))
            elif above or len(filled) * 2 > usual or not self._header_follows(number):
                break
        columns = self._url_columns()
        named = [row for row in above if not _is_data(row[1], columns)]
        # In a plain list, a long run of other rows is not a title, and must be reported.
        is_junk = usual == 1 and len(named) > _MOST_TITLE_ROWS
        number, cells = max(named if is_junk else named[::-1], key=_filled_count, default=(0, []))
        return number, [" ".join(cell.split()) for cell in cells]

    def _header_follows(self, line: int) -> bool:
        """A title may be the site's own URL."""
        following = next((row for row in self.sample if row[0] > line), None)
        if following is None or any(map(self._is_url, following[1])):
            return False
        return _filled_count(following) > 1

    def batches(self, columns: Columns, log: ReadingLog) -> Iterator[Batch]:
        url_at = self._column(columns.url, "--column") if columns.url else self._url_column()
        weight_at = (
            self._column(columns.weight, "--weight")
            if columns.weight
            else clicks_column(self.header, url_at)
        )
        if weight_at is not None:
            log.units.append(self._name(weight_at).lower() if columns.weight else "clicks")
        rows = chain((row for row in self.sample if row[0] > self.header_line), self._rest)
        while chunk := list(islice(rows, BATCH_SIZE)):
            urls = _cells_at(chunk, url_at)
            if not plain_paths(urls):
                checked = [
                    (row, url)
                    for row, cell in zip(chunk, urls, strict=True)
                    if cell[:1] != "#" and (url := log.url(self.label, row[0], cell))
                ]
                chunk, urls = [row for row, _ in checked], [url for _, url in checked]
            if urls:
                yield Batch(
                    urls, None if weight_at is None else self._weights(chunk, weight_at, log)
                )

    def _weights(self, rows: list[Row], column: int, log: ReadingLog) -> list[float]:
        texts = _cells_at(rows, column)
        weights = {text: parse_weight(text) for text in set(texts)}
        if None in weights.values():
            at = next(position for position, text in enumerate(texts) if weights[text] is None)
            log.note_once(
                (self.label, "weight"),
                f'{self.label}, line {rows[at][0]}: "{shorten(texts[at], 40)}" in the column '
                f'"{self._name(column)}" is not a number. Such cells count as 0.',
            )
        return [weights[text] or 0.0 for text in texts]

    def _url_columns(self) -> list[int]:
        counts = Counter(
            column
            for _, cells in self.url_rows
            for column, cell in enumerate(cells)
            if self._is_url(cell)
        )
        most = max(counts.values(), default=0)
        return sorted(column for column, number in counts.items() if number * 2 > most)

    def _url_column(self) -> int:
        found = self._url_columns()
        conventional = [c for c in found if is_url_header(self._name(c))]
        if len(found) > 1 and len(conventional) != 1:
            names = listing([f'"{self._name(column)}"' for column in found])
            raise InputError(f"{self.label}: columns {names} hold URLs. Choose with --column.")
        return (conventional or found or [0])[0]

    def _name(self, column: int) -> str:
        return (self.header[column] if column < len(self.header) else "") or str(column + 1)

    def _column(self, choice: str, option: str) -> int:
        names = [name.casefold() for name in self.header]
        if choice.strip().casefold() in names:
            return names.index(choice.strip().casefold())
        width = max((len(cells) for _, cells in self.sample), default=0)
        if choice.isdecimal() and 1 <= int(choice) <= width:
            return int(choice) - 1
        known = listing([f'"{self._name(column)}"' for column in range(width)], 12)
        raise InputError(
            f'{self.label} has no column "{choice}" for {option}.'
            f"{suggestion(choice, self.header)} Its columns are {known}."
        )


def _cells_at(rows: list[Row], column: int) -> list[str]:
    return [cells[column].strip() if column < len(cells) else "" for _, cells in rows]


def _filled_count(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def _is_data(cells: Sequence[str], url_columns: list[int]) -> bool:
    """No header holds a number, or a URL with a slip or without a scheme."""
    if any(re.fullmatch(r"[\d\s.,]*\d\s*%?\s*", cell) for cell in cells):
        return True
    return any(
        _MISTYPED_URL(cell) or (looks_like_url(cell) and not is_url_header(cell.replace(".", " ")))
        for cell in (cells[column].strip() for column in url_columns if column < len(cells))
    )
