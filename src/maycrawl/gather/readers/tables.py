"""Rows of cells: where the header is, and which column holds the URLs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import batches, length_of
from maycrawl.protocol.urls import with_scheme
from maycrawl.wording import listing, suggestion

Row = tuple[int, Sequence[str]]
"""A line number and its cells."""

SAMPLE_ROWS = 1000
_MOST_TITLE_ROWS = 3

_CONVENTIONAL = re.compile(
    r"(?:(?:top|landing|full) )?(?:address|adresse|dirección|indirizzo|urls?|loc|pages?|seiten?|"
    r"páginas?|pagina|path)(?: (?:url|path))?",
    re.IGNORECASE,
)
_QUERIES = re.compile(
    r"(?:(?:top|search|organic|häufigste|principales) )*(?:quer(?:y|ies)|keywords?|search terms?|"
    r"suchanfragen?|suchbegriffe?|requêtes?|consultas?|zoekopdrachten)(?: [^\W\d]+){0,3}?"
    r"(?<!url)(?<!page)(?<!string)",
    re.IGNORECASE,
)
_REFERRERS = re.compile(r"(?i)\b(?:source|medium|referr\w+|quelle)\b").search
_SITES = re.compile(r"(?i)(?:web ?)?sites?|domains?|home ?page").fullmatch
_STARTS_AS_A_URL = re.compile(r"\s*(?:https?://|/)", re.IGNORECASE).match
_MISTYPED_URL = re.compile(r"[a-z][^\s/]*[:/.]/\S*|[a-z-]+(?:/[a-z0-9.-]*)+").fullmatch
_ENDS_A_URL = re.compile(r"(?![\d.,%]*$)\S+").fullmatch
_COMMENT = re.compile(r"[ \t]#")
_CLOSING = dict(zip("\"'`<([“", "\"'`>)]”", strict=True))
_STRAY_MARKS = re.compile(r"^[^\w/#]+")


class Columns(NamedTuple):
    """The user's choices, each a header or a number from 1."""

    url: str | None = None
    weight: str | None = None
    is_weighed: bool = True


def is_full_url_or_path(cell: str) -> bool:
    return _STARTS_AS_A_URL(cell) is not None


def is_url_header(cell: str) -> bool:
    return _CONVENTIONAL.fullmatch(cell) is not None


def looks_like_url(cell: str) -> bool:
    return is_full_url_or_path(cell) or with_scheme(cell) is not None


def plain_rows(lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    """Of a list with no columns, from its numbered lines."""
    for number, line in lines:
        text = line.strip()
        if not is_full_url_or_path(text):
            text = _without_marks(text)
        if (" " in text or "\t" in text) and is_full_url_or_path(text):
            urls = re.split(r",? +(?=https?://)", _COMMENT.split(text)[0].rstrip())
            yield from ((number, [url]) for url in urls)
        elif text:
            yield number, [text]


def _without_marks(text: str) -> str:
    """Quotes, brackets or a list's bullet. No URL starts with one, so none is lost."""
    found = _STRAY_MARKS.match(text)
    if not found:
        return text
    closing = _CLOSING.get(found[0].rstrip()[-1:], "")
    if is_full_url_or_path(rest := text[found.end() :]) and rest[0] != "/":
        return _COMMENT.split(rest)[0].rstrip().removesuffix(closing).rstrip()
    return text[1:-1].strip() if text[0] == text[-1] == '"' else text


class Sheet:
    def __init__(self, label: str, read: Callable[[], Iterator[Row]]) -> None:
        self.label = label
        self.guesses: list[str] = []
        """What had to be guessed to read it."""
        self.rows = read
        """From the top, without the empty ones."""
        self.lines: Callable[[], Iterator[list[str]]] | None = None
        """For a list with no columns: its lines, in blocks, which are quicker to read than rows."""
        self.separator = ""
        """The name of what divides the cells, if URLs may hold it too."""
        self.sample = next(batches(self.rows(), SAMPLE_ROWS, size_of_rows), [])
        # A bare host name counts only where nothing is plainly a URL: titles hold them too.
        self._has_plain = any(any(map(is_full_url_or_path, cells)) for _, cells in self.sample)
        self._is_url = is_full_url_or_path if self._has_plain else looks_like_url
        self.url_rows = [row for row in self.sample if any(map(self._is_url, row[1]))]
        self.header_line, self.header = self._find_header()
        self._width = len(self.header)
        self._narrowest = min((len(cells) for _, cells in self.url_rows), default=0)

    def _find_header(self) -> tuple[int, list[str]]:
        """The last of the widest rows without a URL, above the first row of data."""
        widths = Counter(len(cells) for _, cells in self.url_rows)
        usual = widths.most_common(1)[0][0] if widths else 0
        above: list[Row] = []
        for row in self.sample:
            if not any(map(self._is_url, row[1])):
                above.append(row)
            elif above or _filled_count(row) * 2 > usual or not self._header_follows(row[0]):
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

    @property
    def data_sample(self) -> list[Row]:
        return [row for row in self.sample if row[0] > self.header_line and row[1][0][:1] != "#"]

    def _url_columns(self) -> list[int]:
        counts = Counter(
            column
            for _, cells in self.url_rows
            for column, cell in enumerate(cells)
            if self._is_url(cell)
        )
        most = max(counts.values(), default=0)
        return sorted(column for column, number in counts.items() if number * 2 > most)

    def url_column(self) -> int:
        found = self._url_columns()
        conventional = [c for c in found if is_url_header(self.name(c))]
        if len(found) > 1 and len(conventional) != 1:
            names = listing([f'"{self.name(column)}"' for column in found])
            raise InputError(f"{self.label}: columns {names} hold URLs. {Advice.URL_COLUMN}")
        column = (conventional or found or [0])[0]
        if self._holds_other_things(column):
            raise InputError(
                f'{self.label} holds no pages: its column "{self.name(column)}" is search queries '
                f"or other text, not URLs. Export the pages, or insist. {Advice.URL_COLUMN}"
            )
        return column

    def _holds_other_things(self, column: int) -> bool:
        """Now and then a search query looks like a host, or is a URL."""
        name = self.name(column)
        if _QUERIES.fullmatch(name) or (not self._has_plain and _REFERRERS(name)):
            return True
        is_plain_list = len(self.header) < 2 and self._has_plain
        if is_plain_list or is_url_header(name) or _SITES(name):
            return False
        cells = [cell for cell in cells_at(self.data_sample, column) if cell]
        return 0 < 2 * sum(map(looks_like_url, cells)) < len(cells)

    def refuse_split_cells(self, rows: list[Row]) -> None:
        """In a row wider than its header, a URL or a number was cut, and none can tell which."""
        if not self.separator or len(self.header) < 2:
            return
        for number, cells in rows:
            if len(cells) > self._width and self._may_be_cut(cells):
                if any(map(self._is_url, cells)):
                    raise InputError(
                        f"{self.label}, line {number}: the row has {len(cells)} cells, and the "
                        f"header {self._width}. Put a URL or number that holds a {self.separator} "
                        "in double quotes, or give each column a name."
                    )
                if any(map(is_url_header, cells)):  # another table starts
                    self._width = len(cells)

    def _may_be_cut(self, cells: Sequence[str]) -> bool:
        """Empty cells at the end do no harm, unless a last cell was empty and a URL made them."""
        if "".join(cells[self._width :]).strip():
            return True
        if len(cells) <= self._narrowest:
            return False
        following = (after for cell, after in pairwise(cells) if self._is_url(cell))
        return any(_ENDS_A_URL(after) and not self._is_url(after) for after in following)

    def name(self, column: int) -> str:
        return (self.header[column] if column < len(self.header) else "") or str(column + 1)

    def column(self, choice: str, option: str) -> int:
        names = [name.casefold() for name in self.header]
        if choice.strip().casefold() in names:
            return names.index(choice.strip().casefold())
        width = max((len(cells) for _, cells in self.sample), default=0)
        if choice.isdecimal() and 1 <= int(choice) <= width:
            return int(choice) - 1
        known = listing([f'"{self.name(column)}"' for column in range(width)], 12)
        raise InputError(
            f'{self.label} has no column "{choice}" for {option}.'
            f"{suggestion(choice, self.header)} Its columns are {known}."
        )


def size_of_rows(rows: list[Row]) -> int:
    """An empty cell takes room too."""
    cells = list(chain.from_iterable(map(itemgetter(1), rows)))
    return length_of(cells) + 16 * len(cells)


def cells_at(rows: list[Row], column: int) -> list[str]:
    return [cells[column].strip() if column < len(cells) else "" for _, cells in rows]


def cell_at(row: Row, column: int) -> str:
    return cells_at([row], column)[0]


def _filled_count(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def _is_data(cells: Sequence[str], url_columns: list[int]) -> bool:
    """No header holds a number, or a URL with a slip or without a scheme."""
    if any(re.fullmatch(r"[\d\s.,]*\d\s*%?\s*", cell) for cell in cells):
        return True
    texts = (cells[column].strip() for column in url_columns if column < len(cells))
    return any(
        _MISTYPED_URL(cell) or (looks_like_url(cell) and not is_url_header(cell.replace(".", " ")))
        for cell in (_STRAY_MARKS.sub("", text) for text in texts)
    )
