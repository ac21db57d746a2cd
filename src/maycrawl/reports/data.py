"""What all JSON documents and CSV rows share."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, cast

from maycrawl.masking import masked_data, masked_each
from maycrawl.outcome import Problem, gaps_in, messages
from maycrawl.protocol.positions import empty_among
from maycrawl.reports.escaping import spreadsheet_cell
from maycrawl.site.weights import Weights

if TYPE_CHECKING:
    from maycrawl.reports import json_types

_ROWS_AT_ONCE = 500
_NEEDS_NO_CARE = re.compile(r"[/h][!#-+\--:<-~]*+").fullmatch  # no quote, comma or semicolon


def document(problems: Sequence[Problem]) -> json_types.DocumentJson:
    return {
        "schema": 1,
        "warnings": messages(problems, "warning"),
        "errors": messages(problems, "error"),
        "problems": [
            {"level": one.level, "code": one.code, "message": one.message}
            for one in problems
            if one.level != "gap"
        ],
        "not_checked": [
            {"code": gap.code, "count": gap.number, "examples": [*gap.examples], "message": message}
            for gap, message in gaps_in(problems)
        ],
    }


def to_json(fields: object, one_line: bool = False) -> str:
    """ASCII only, so that no character can reach a terminal unescaped."""
    return json.dumps(masked_data(fields), indent=None if one_line else 2)


def json_in_pieces(fields: object, items: Iterable[str], one_line: bool = False) -> Iterator[str]:
    """The last field is an empty list. The items, which are JSON already, fill it as they come."""
    before, _, after = to_json(fields, one_line).rpartition("[]")
    item_indent, list_indent = ("", "") if one_line else ("    ", "  ")
    yield f"{before}["
    for number, item in enumerate(items):
        yield f"{',' if number else ''}\n{item_indent}{item}"
    yield f"\n{list_indent}]{after}\n"


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_cell, row) for row in rows)
    return text.getvalue()


def csv_cells(urls: list[str]) -> list[str]:
    """Each as `to_csv` writes it."""
    cells = list(masked_each(urls))
    for position in empty_among(map(_NEEDS_NO_CARE, cells)):
        cells[position] = to_csv([[urls[position]]]).removesuffix("\n")
    return cells


def csv_lines(
    header: Sequence[str], rows: Iterable[Sequence[object]], errors: Sequence[str]
) -> Iterator[str]:
    """An incomplete result gets one more column, and a first row for each error."""
    yield to_csv([[*header, "problem"] if errors else header])
    yield to_csv([*[""] * len(header), error] for error in errors)
    padded = ([*row, ""] if errors else row for row in rows)
    while some := to_csv(islice(padded, _ROWS_AT_ONCE)):
        yield some


def whole(weight: float | None) -> float | None:
    """Clicks print as 12, not 12.0."""
    return int(weight) if weight is not None and weight == int(weight) else weight


def weights_json(weights: Weights) -> json_types.WeightsJson:
    known = {name: whole(value) for name, value in weights._asdict().items() if value is not None}
    return cast("json_types.WeightsJson", known)
