"""A survey's rows as CSV or Parquet, written as they come."""

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.util import find_spec
from operator import add

from maycrawl.app.survey import storage
from maycrawl.app.survey.conclusion import Writer
from maycrawl.app.survey.rows import LEVELS, SiteRow
from maycrawl.app.survey.run import Survey
from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import batches
from maycrawl.outcome import Outcome
from maycrawl.protocol.statements import USES
from maycrawl.reports.data import csv_cells, csv_lines, to_csv

_COLUMNS = ("site", "state", "status", *USES, "findings", "note")
_ROWS_A_GROUP, _ROWS_A_PIECE = 50_000, 100
_AS_NUMBERS = bytes.maketrans("".join(LEVELS).encode(), bytes(range(len(LEVELS))))


def writer_for(location: str) -> Writer:
    """Raises InputError now, and not after a long run."""
    name = location.lower()
    if not name.endswith((".csv", ".csv.gz", ".parquet")):
        raise InputError(
            "--output takes a .csv, .csv.gz or .parquet file. For JSON or HTML, use --format and "
            "send the report to a file with >."
        )
    if name.endswith(".parquet") and not find_spec("pyarrow"):
        raise InputError('Parquet needs a library: pip install "maycrawl[parquet]"')
    return _write_parquet if name.endswith(".parquet") else _write_csv


def _cells(row: SiteRow) -> tuple[object, ...]:
    verdict = row.verdict
    told = verdict.preferences if verdict.told else {}
    findings = " ".join(dict.fromkeys(id for id, _ in verdict.findings))
    return row.site, row.state, row.status, *map(told.get, USES), findings, verdict.note


def survey_csv(outcome: Outcome[Survey], only: Sequence[int] = ()) -> Iterator[str]:
    """`only` holds the positions of the crawlers that get a column, if not all do."""
    tokens, rows = outcome.result.totals.tokens, outcome.result.rows
    if only:
        tokens = [tokens[number] for number in only]
        narrowed = ("".join(row.verdict.levels[number] for number in only) for row in rows)
        rows = [
            row._replace(verdict=row.verdict._replace(levels=levels))
            for row, levels in zip(rows, narrowed, strict=True)
        ]
    return _csv_lines(tokens, rows, outcome.errors)


def _csv_lines(
    tokens: Sequence[str], rows: Iterable[SiteRow], errors: Sequence[str]
) -> Iterator[str]:
    """Many sites stand alike. Standings need no escaping, and are most of the cells."""
    yield from csv_lines([*_COLUMNS, *tokens], (), errors)
    end = ",\n" if errors else "\n"

    @lru_cache(maxsize=2000)
    def after_the_site(row: SiteRow) -> str:
        levels = ",".join(LEVELS[code] for code in row.verdict.levels)
        return f"{to_csv([_cells(row)])[:-1]},{levels}{end}"

    for some in batches(rows, _ROWS_A_PIECE, len):
        sites = csv_cells([row.site for row in some])
        rests = [after_the_site(SiteRow("", *row[1:])) for row in some]
        yield "".join(map(add, sites, rests))


def _write_csv(
    location: str, tokens: Sequence[str], rows: Iterable[SiteRow], errors: Sequence[str]
) -> None:
    pieces = map(str.encode, _csv_lines(tokens, rows, errors))
    with storage.writing(location) as file:
        if location.lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", 4, file) as packed:
                packed.writelines(pieces)
        else:
            for piece in pieces:
                file.write(piece)


def _write_parquet(
    location: str, tokens: Sequence[str], rows: Iterable[SiteRow], errors: Sequence[str]
) -> None:
    import pyarrow as arrow
    from pyarrow.parquet import ParquetWriter

    levels, level = arrow.array(LEVELS.values()), arrow.dictionary(arrow.int8(), arrow.string())
    fields = [(name, arrow.int16() if name == "status" else arrow.string()) for name in _COLUMNS]
    schema = arrow.schema(
        [*fields, *((token, level) for token in tokens)], {"maycrawl.errors": json.dumps(errors)}
    )
    with storage.writing(location) as file, ParquetWriter(file, schema) as writer:
        for some in batches(rows, _ROWS_A_GROUP, len):
            columns: list[object] = list(zip(*map(_cells, some), strict=True))
            codes = "".join(row.verdict.levels for row in some).encode().translate(_AS_NUMBERS)
            for number in range(len(tokens)):
                buffers = [None, arrow.py_buffer(codes[number :: len(tokens)])]
                indexes = arrow.Array.from_buffers(arrow.int8(), len(some), buffers)
                columns.append(arrow.DictionaryArray.from_arrays(indexes, levels))
            writer.write_table(arrow.table(columns, schema=schema))
