"""A table's rows as URLs with weights. Of two compared periods, only the current one weighs."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from maycrawl.advice import Advice
from maycrawl.gather.readers import periods
from maycrawl.gather.readers.batches import batches, numbered_batches
from maycrawl.gather.readers.tables import (
    Columns,
    Row,
    Sheet,
    cell_at,
    cells_at,
    is_full_url_or_path,
    looks_like_url,
    plain_rows,
    size_of_rows,
)
from maycrawl.gather.readers.url_rows import ChosenColumn, Read, UrlRows
from maycrawl.gather.readers.weights import (
    decimal_mark_in,
    measure_named,
    parse_weight,
    weight_columns,
)
from maycrawl.outcome import Problem
from maycrawl.protocol.urls import plain_paths, with_scheme
from maycrawl.site.urls import BATCH_SIZE, Mark, UrlBatch
from maycrawl.site.weights import Measure
from maycrawl.wording import shorten

_PERIOD_HEADER = re.compile(
    r"date ?range|(?:date )?comparison|(?:time )?period|(?:vergleichs)?zeitraum|datumsvergleich|"
    r"période|plage de dates|per[ií]odo|intervalo de fechas",
    re.IGNORECASE,
)
_HOST_HEADER = re.compile(
    r"host(?: ?name)?|nom d.hôte|nombre de host|domain", re.IGNORECASE
).fullmatch
_MOST_TITLE_ROWS = 12


class Export:
    def __init__(self, table: Sheet, columns: Columns, is_current: bool) -> None:
        self.table = table
        self.columns = columns
        self.url_at = table.column(columns.url, "--column") if columns.url else table.url_column()
        self._notes: dict[str, Problem] = {}
        """The first on each topic."""
        self._weight_at = self._weight_columns()
        # Clicks and visits are whole, so there a stray fraction says nothing of the others.
        self._decimal_marks = {
            column: decimal_mark_in(cells_at(table.data_sample, column))
            if measure == "chosen"
            else ""
            for measure, column in self._weight_at.items()
        }
        self._weighs: Callable[[Row], bool] | None = None
        if not is_current:
            self._weighs = lambda row: False
        elif self._weight_at:
            self._weighs = self._by_period_column() or self._by_stacked_tables()

    def read(self) -> Iterator[Read]:
        if "chosen" in self._weight_at:
            yield ChosenColumn(self.table.name(self._weight_at["chosen"]).lower())
        checker = UrlRows(self.table.label, Mark.LIST)
        if self.table.lines and not self._weight_at and not self.url_at:
            for numbers, lines in numbered_batches(self.table.lines(), BATCH_SIZE):
                yield from self._from_lines(checker, numbers, lines)
        else:
            yield from self._from_rows(checker, self.table.rows())
        yield from self._notes.values()
        yield from checker.ending()

    def _from_lines(self, checker: UrlRows, numbers: range, lines: list[str]) -> Iterator[UrlBatch]:
        """Where each line is a row that holds just its text, no rows need to be made."""
        texts = list(map(str.strip, lines))
        plain = plain_paths(texts)
        odd = [(numbers[n], texts[n]) for n in plain.odd]
        as_rows = [(number, cells[0]) for number, cells in self._data_in(plain_rows(odd))]
        if as_rows != odd or numbers[0] <= self.table.header_line:
            yield from self._from_rows(checker, plain_rows(zip(numbers, texts, strict=True)))
        elif (batch := checker.batch(numbers, texts, plain)[0]).size:
            yield batch._replace(marks=[int(Mark.LIST | Mark.EARNS)] * batch.size)

    def _from_rows(self, checker: UrlRows, rows: Iterable[Row]) -> Iterator[UrlBatch]:
        for chunk in batches(self._data_in(rows), BATCH_SIZE, size_of_rows):
            self.table.refuse_split_cells(chunk)
            batch, kept = checker.batch([row[0] for row in chunk], self._urls(chunk))
            if len(kept) < len(chunk):
                chunk = [chunk[position] for position in kept]
            for measure, column in self._weight_at.items():
                batch.numbers[measure] = self._weights(chunk, column)
            if batch.size:
                yield batch.marked(Mark.EARNS, self._earning(chunk))

    def _earning(self, rows: list[Row]) -> list[bool]:
        """Any worth counts: in another period, beside the column chosen, or not quite a number."""
        known = weight_columns(self.table.header, self.url_at)
        if not (columns := {*known.get("clicks", ()), *known.get("visits", ())}):
            return [True] * len(rows)
        if self.columns.weight:
            columns.update(self._weight_at.values())
        cells = [cells_at(rows, column) for column in columns]
        nothing = {text for text in set().union(*cells) if parse_weight(text) == 0}
        return [not nothing.issuperset(row) for row in zip(*cells, strict=True)]

    def _urls(self, rows: list[Row]) -> list[str]:
        """An analytics export may have each path's host in a column of its own."""
        texts = cells_at(rows, self.url_at)
        headers = enumerate(self.table.header)
        if (host_at := next((n for n, name in headers if _HOST_HEADER(name)), None)) is None:
            return texts
        sites = (with_scheme(host) or "" for host in cells_at(rows, host_at))
        return [
            site.rstrip("/") + text if text[:1] == "/" else text
            for site, text in zip(sites, texts, strict=True)
        ]

    def _data_in(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Without comments, and without the header wherever it is repeated."""
        start, at = self.table.header_line, self.url_at
        title = self.table.header[at] if at < len(self.table.header) else None
        for row in rows:
            number, cells = row
            if number <= start or (title in cells and cells[at : at + 1] == [title]):
                continue
            if cells[0][:1] != "#" or not _is_comment(cells):
                yield row

    def _weight_columns(self) -> dict[Measure, int]:
        if not self.columns.is_weighed:
            return {}
        if self.columns.weight:
            column = self.table.column(self.columns.weight, "--weight")
            return {measure_named(self.table.name(column)): column}
        found = {}
        for measure, choices in weight_columns(self.table.header, self.url_at).items():
            names = [self.table.name(column) for column in choices]
            found[measure] = choices[0]
            if len(names) > 1 and any(map(periods.names_a_period, names)):
                found[measure] = choices[names.index(self._current(names))]
        self._tell_which_weights(found)
        return found

    def _tell_which_weights(self, found: dict[Measure, int]) -> None:
        """Where the user could not tell from the report which column was taken, if any."""
        label, choose = self.table.label, Advice.WEIGHT_COLUMN
        cells = (cell for _, cells in self.table.data_sample for cell in cells)
        if "visits" in found:
            message = f'{label}: "{self.table.name(found["visits"])}" counts as visits. {choose}'
        elif not found and any(map(str.isdigit, cells)):
            message = f"{label} has no column that is known as clicks or visits. {choose}"
        else:
            return
        self._notes["weights"] = Problem("note", "input-guessed", message)

    def _by_period_column(self) -> Callable[[Row], bool] | None:
        """Each URL has a row for each period, which one column names."""
        sample = [row for row in self.table.data_sample if self._has_url(row)]
        has_repeats = len(set(cells_at(sample, self.url_at))) < len(sample)
        for column, header in enumerate(self.table.header):
            seen = list(dict.fromkeys(cells_at(sample, column)))
            is_named = _PERIOD_HEADER.fullmatch(header) is not None
            has_periods = any(
                periods.is_earlier(label) or len(periods.dates_in(label)) == 2 for label in seen[:3]
            )
            if column == self.url_at or len(seen) > 3 or not (is_named or has_periods):
                continue
            found = self._values_of(column)
            labels = [label for label in found if not periods.is_change(label)]
            if len(found) > 1 and 0 < len(labels) <= 2 and (is_named or has_repeats):
                current = self._current(labels)
                return lambda row: cell_at(row, column) == current
        return None

    def _has_url(self, row: Row) -> bool:
        return looks_like_url(cell_at(row, self.url_at))

    def _values_of(self, column: int) -> list[str]:
        """The first few, which is enough to tell a comparison from a series."""
        values: dict[str, None] = {}
        for row in self._data_in(self.table.rows()):
            value = cell_at(row, column)
            if value and value not in values and self._has_url(row):
                values[value] = None
                if len(values) > 3:
                    break
        return list(values)

    def _by_stacked_tables(self) -> Callable[[Row], bool] | None:
        """Each period has a table of its own, below a title with its dates."""
        above = [row for row in self.table.sample if row[0] < self.table.header_line]
        if not periods.names_a_period(_title_of(above)):
            return None
        titles: dict[int, str] = {}
        between: list[Row] = []
        for row in self.table.rows():
            cell = cell_at(row, self.url_at)
            if " ".join(cell.split()) == self.table.name(self.url_at):
                titles[row[0]] = _title_of(between)
            elif looks_like_url(cell):
                between = []
            else:
                between = [*between[-_MOST_TITLE_ROWS:], row]
        labels = list(dict.fromkeys(filter(periods.names_a_period, titles.values())))
        if len(labels) < 2 or len({tuple(periods.dates_in(label)) for label in labels}) > 2:
            return None
        current, starts = self._current(labels), list(titles)
        return lambda row: titles[starts[bisect_right(starts, row[0]) - 1]] == current

    def _current(self, labels: list[str]) -> str:
        current = periods.current_period(labels)
        dates = periods.dates_in(current)
        shown = " to ".join(dates[-2:]) if len(current) > 60 and dates else shorten(current, 60)
        message = f'{self.table.label} compares periods or segments. Only "{shown}" was weighed.'
        self._notes.setdefault("period", Problem("warning", "input-guessed", message))
        return current

    def _weights(self, rows: list[Row], column: int) -> list[float]:
        texts = cells_at(rows, column)
        if self._weighs:
            texts = [t if self._weighs(row) else "" for row, t in zip(rows, texts, strict=True)]
        weights = {text: parse_weight(text, self._decimal_marks[column]) for text in set(texts)}
        if None in weights.values():
            at = next(position for position, text in enumerate(texts) if weights[text] is None)
            message = (
                f'{self.table.label}, line {rows[at][0]}: "{shorten(texts[at], 40)}" in the '
                f'column "{self.table.name(column)}" is not a number. Such cells count as 0.'
            )
            self._notes.setdefault("number", Problem("warning", "input-guessed", message))
        return [weights[text] or 0.0 for text in texts]


def _is_comment(cells: Sequence[str]) -> bool:
    """`#N/A` or `#1` may also stand in the first column, beside a URL."""
    return not any(map(is_full_url_or_path, cells[1:]))


def _title_of(rows: list[Row]) -> str:
    """The text of these rows, less any total or "(not set)" that ends the table above."""
    titles = (cells for _, cells in rows if not any(map(str.isdigit, cells[1:])))
    return " ".join(" ".join(" ".join(cells) for cells in titles).replace("#", " ").split())
