"""A log exported as CSV or TSV, whose header names the fields."""

import csv
import re

from maycrawl.gather.readers.logs.hit import Hit, Parser, columns_named
from maycrawl.gather.readers.logs.vendors import builder_for

_IS_A_VALUE = re.compile(r"^/|//|/\d").search


def parser_for(header: str) -> Parser | None:
    """None if the line is no such header."""
    delimiter = max("\t;,|", key=header.count)
    names = cells_of(header, delimiter)
    columns, build = columns_named(names), builder_for(names)
    if not {"target", "agent"} <= columns.keys() or any(map(_IS_A_VALUE, names)):
        return None

    def parse(line: str) -> Hit | None:
        cells = cells_of(line, delimiter)
        if len(cells) != len(names) or cells == names or not any(cells):
            return None
        return build({field: cells[number].strip() for field, number in columns.items()})

    return parse


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
