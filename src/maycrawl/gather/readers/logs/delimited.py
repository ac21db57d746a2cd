"""Logs whose header names the fields: CSV, TSV, and the W3C format of IIS and some CDNs."""

import csv
import re

from maycrawl.gather.readers.logs.hit import Hit, Parser, columns_named
from maycrawl.gather.readers.logs.vendors import builder_for

W3C_HEADER = "#Fields:"
_IS_A_VALUE = re.compile(r"^/|//|/\d").search


def table_parser(header: str) -> Parser | None:
    """None if the line is no such header."""
    delimiter = max("\t;,|", key=header.count)
    names = _cells_of(header, delimiter)
    columns, build = columns_named(names), builder_for(names)
    if not {"target", "agent"} <= columns.keys() or any(map(_IS_A_VALUE, names)):
        return None

    def parse(line: str) -> Hit | None:
        cells = _cells_of(line, delimiter)
        if len(cells) != len(names) or cells == names or not any(cells):
            return None
        return build({field: cells[number].strip() for field, number in columns.items()})

    return parse


def w3c_parser(header: str) -> Parser:
    names = header.removeprefix(W3C_HEADER).split()
    columns, build = columns_named(names), builder_for(names)

    def parse(line: str) -> Hit | None:
        cells = line.rstrip("\r\n").split("\t") if "\t" in line else line.split()
        # Quotes come second, since a log that quotes nothing may hold a visitor's stray one.
        if len(cells) != len(names):
            cells = _cells_of(line.strip(), "\t" if "\t" in line else " ")
        if len(cells) != len(names):
            return None
        return build({field: cells[number].strip('"') for field, number in columns.items()})

    return parse


def _cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
