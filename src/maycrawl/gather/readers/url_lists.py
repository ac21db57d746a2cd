"""URL lists as people bring them: text, CSV, workbooks and zipped exports."""

import csv
import lzma
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice

from maycrawl.advice import Advice
from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import batches, length_of
from maycrawl.gather.readers.exports import Export
from maycrawl.gather.readers.files import MEGABYTE, too_large
from maycrawl.gather.readers.logs.recognition import is_log
from maycrawl.gather.readers.periods import is_earlier
from maycrawl.gather.readers.search_console import refuse_overview, report_marks
from maycrawl.gather.readers.streams import (
    LINE_LIMIT,
    Stream,
    blocks_of_lines,
    encoding_of,
    open_stream,
    text_lines,
)
from maycrawl.gather.readers.tables import (
    SAMPLE_ROWS,
    Columns,
    Row,
    Sheet,
    is_full_url_or_path,
    is_url_header,
    plain_rows,
)
from maycrawl.gather.readers.url_rows import Progress, Read
from maycrawl.gather.readers.weights import parse_weight
from maycrawl.outcome import Problem
from maycrawl.protocol.urls import without_password
from maycrawl.site.urls import UrlBatch

WORKBOOK_LIMIT = 2048 * MEGABYTE
MOST_ARCHIVE_MEMBERS = 1000
MOST_COLUMNS = 16_384

_DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_BROKEN_ZIP = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def read_url_list(
    stream: Stream, columns: Columns, encoding: str | None, metadata: str = ""
) -> Iterator[Read]:
    """`metadata` is the text of Search Console's file of that name, if one lies beside the list."""
    with ExitStack() as stack:
        if stream.peek(4) in (_ZIP, _OLD_EXCEL):
            found = _archive_tables(stream, columns, encoding, stack)
        else:
            found = [_text_table(stream, columns, encoding)]
        refuse_overview(stream.label, found)
        tables = _pages_tables(found)
        for table in tables:
            yield from (Problem("warning", "input-guessed", guess) for guess in table.guesses)
        for table in found:
            if table not in tables and len(table.url_rows) >= max(2, len(table.sample) / 4):
                message = f"{table.label} was not read, since too few of its rows hold a URL."
                yield Problem("warning", "rows-skipped", message)
        earlier = [table for table in tables if is_earlier(table.label.removeprefix(stream.label))]
        for table in tables:
            is_current = table not in earlier or earlier == tables
            if not is_current:
                message = f"{table.label} holds an earlier period, and was not weighed."
                yield Problem("warning", "input-guessed", message)
            marks = report_marks(table, [one for one in found if one not in tables], metadata)
            for item in Export(table, columns, is_current).read():
                if marks and isinstance(item, UrlBatch):
                    item = item.marked(marks, [True] * item.size)
                yield item
                yield Progress(stream.progress())


def _pages_tables(tables: list[Sheet]) -> list[Sheet]:
    """Exports hold queries, filters and dates too, where a URL turns up now and then."""
    if len(tables) < 2:
        return tables

    def share(table: Sheet) -> float:
        urls = sum(any(map(is_full_url_or_path, cells)) for _, cells in table.url_rows)
        return urls / max(len(table.sample) - 1, 1)

    best = max(reversed(tables), key=lambda table: (share(table), len(table.url_rows)))
    clear = [table for table in tables if share(table) >= 0.8] or [best]
    headers = [table.header for table in clear if table.header]
    return [t for t in tables if t in clear or (t.url_rows and t.header in headers)]


def _archive_tables(
    stream: Stream, columns: Columns, encoding: str | None, stack: ExitStack
) -> list[Sheet]:
    from maycrawl.gather.readers.workbooks import sheets_of  # a text needs no other process

    if stream.peek(4) == _OLD_EXCEL:
        return sheets_of(stream, stream.packed_size, stack)
    try:
        archive = stack.enter_context(zipfile.ZipFile(stream.data))
        members = archive.infolist()
        if len(members) > MOST_ARCHIVE_MEMBERS:
            raise InputError(f"{stream.label} holds more than {MOST_ARCHIVE_MEMBERS:,} files.")
        is_workbook = bool({"[Content_Types].xml", "mimetype"} & set(archive.namelist()))
        limit = min(WORKBOOK_LIMIT, stream.limit) if is_workbook else stream.limit
        if (unpacked := sum(member.file_size for member in members)) > limit:
            raise too_large(f"{stream.label}, unpacked,", limit)
        if is_workbook:
            return sheets_of(stream, unpacked, stack)
        tables = []
        for member in members:
            name = member.filename
            if name.lower().endswith((".csv", ".tsv", ".txt")) and "__MACOSX" not in name:
                label = f"{stream.label} ({name})"
                # Unpacked at once: damage shows here, and not in the middle of a table.
                file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                with archive.open(member) as packed:
                    shutil.copyfileobj(packed, file)
                inner = stack.enter_context(open_stream(label, file, stream.limit))
                tables.append(_text_table(inner, columns, encoding))
    except _BROKEN_ZIP as error:
        raise InputError(
            f"{stream.label} cannot be unpacked: {str(error) or 'it ends early'}."
        ) from None
    return tables


def _text_table(stream: Stream, columns: Columns, encoding: str | None) -> Sheet:
    guessed = encoding or encoding_of(stream)
    start = next(batches(text_lines(stream, guessed), SAMPLE_ROWS, length_of), [])
    if is_log(start[:5]):
        raise InputError(f"{stream.label} is an access log. {Advice.GIVE_LOG}")
    delimiter, guesses = _delimiter(stream.label, start, columns)

    def rows() -> Iterator[Row]:
        lines = text_lines(stream, guessed)
        if delimiter:
            return _delimited_rows(stream.label, lines, delimiter)
        return plain_rows(enumerate(lines, 1))

    table = Sheet(stream.label, rows)
    table.guesses = guesses
    table.separator = _DELIMITERS[delimiter] if delimiter and delimiter != "\t" else ""
    table.lines = None if delimiter else partial(blocks_of_lines, stream, guessed, ends=False)
    if not encoding and not guessed.startswith("utf"):
        table.guesses += islice(_code_page_guesses(table, guessed), 1)
    return table


def _code_page_guesses(table: Sheet, encoding: str) -> Iterator[str]:
    for number, cells in table.rows():
        for url in (cell for cell in cells if not cell.isascii() and is_full_url_or_path(cell)):
            yield (
                f"{table.label} is not Unicode and was read as {encoding}, which makes line "
                f'{number} "{without_password(url)}". That may be wrong. {Advice.ENCODING}'
            )


def _delimited_rows(label: str, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LINE_LIMIT))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    number = 1
    try:
        for cells in reader:
            if len(cells) > MOST_COLUMNS:
                raise csv.Error(f"there are more than the limit of {MOST_COLUMNS:,} columns")
            if reader.line_num > number and any("\nhttp" in c and delimiter in c for c in cells):
                raise csv.Error("a quote is not closed, and swallows the rows below")
            if "".join(cells).strip():
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{label}, line {number}: {error}.") from None


def _delimiter(label: str, lines: list[str], columns: Columns) -> tuple[str | None, list[str]]:
    """None for a plain list, and a word on any guess. URLs hold commas and semicolons too."""
    headerless = []
    for delimiter in filter("".join(lines).__contains__, _DELIMITERS):
        try:
            table = Sheet(label, partial(_delimited_rows, label, lines, delimiter))
        except InputError:
            if _is_one_column(lines, delimiter):  # a URL may hold a quote after a comma
                continue
            raise
        split = [cells for _, cells in table.url_rows if _has_columns(cells, delimiter)]
        if not split or len(split) * 2 < len(table.url_rows):
            continue
        names_urls = any(map(is_url_header, table.header))
        is_header = names_urls or _fits(split, len(table.header))
        if delimiter == "\t" or (len(table.header) > 1 and is_header):
            return delimiter, []
        if _fits(split, len(split[0])) and not names_urls:
            headerless.append((delimiter, split, len(split) == len(table.url_rows)))
    for delimiter, split, is_even in headerless:
        others = [cell for cells in split for cell in cells if not is_full_url_or_path(cell)]
        if columns.url:
            return delimiter, []
        rows = "each row has" if is_even else "most rows have"
        question = f"{label} has no header, and {rows} a {_DELIMITERS[delimiter]}."
        are_numbers = all(parse_weight(cell) is not None for cell in others)
        if is_even and (are_numbers or any(" " in cell for cell in others)):
            return delimiter, [f'{question} It was read as columns; if not, add the header "URL".']
        may_be_words = is_even and len(split) > 2 and not any("=" in cell for cell in others)
        if (others and are_numbers) or may_be_words:
            raise InputError(
                f'{question} If that is part of the URLs, add the header "URL"; '
                f"if it ends a column, that is column 1. {Advice.URL_COLUMN}"
            )
    return None, []


def _has_columns(cells: Sequence[str], delimiter: str) -> bool:
    """A tab may also stand before a comment."""
    return len(cells) > 1 and not (delimiter == "\t" and cells[1].startswith("# "))


def _is_one_column(lines: list[str], delimiter: str) -> bool:
    filled = [line for line in lines if line.strip()]
    with_delimiter = sum(delimiter in line for line in filled)
    return bool(filled) and (delimiter not in filled[0] or with_delimiter * 2 <= len(filled))


def _fits(rows: list[Sequence[str]], width: int) -> bool:
    return sum(len(cells) <= width for cells in rows) * 2 > len(rows)
