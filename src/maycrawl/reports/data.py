"""JSON documents and CSV rows."""

import csv
import io
import json
from collections.abc import Iterable

from maycrawl.reports.escaping import spreadsheet_cell

SCHEMA = 1


def to_json(fields: dict[str, object], one_line: bool = False) -> str:
    """ASCII only, so that no character can reach a terminal unescaped."""
    return json.dumps({"schema": SCHEMA, **fields}, indent=None if one_line else 2)


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spreadsheet_cell, row) for row in rows)
    return text.getvalue()


def whole(weight: float | None) -> float | None:
    """Clicks print as 12, not 12.0."""
    return int(weight) if weight is not None and weight == int(weight) else weight
