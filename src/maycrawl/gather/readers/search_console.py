"""The exports of Search Console's page indexing report."""

import re
from collections.abc import Sequence

from maycrawl.errors import InputError
from maycrawl.gather.readers.tables import Sheet
from maycrawl.site.urls import Mark

METADATA = "Metadata.csv"
_LAST_CRAWLED = re.compile(
    r"(?i)last crawled|zuletzt gecrawlt|dernière exploration|último rastreo|ultima scansione"
    r"|laatst gecrawld|último rastreamento"
).fullmatch
_IS_OVERVIEW = re.compile(
    r"(?i)\b(?:reason\W+source\W+validation|grund\W+quelle\W+validierung|raison\W+source\W+validation"
    r"|motivo\W+fuente\W+validación|date\W+not indexed\W+indexed)\b"
).search
# In each language, only this issue names both the file and the index.
_IS_INDEXED_THOUGH_BLOCKED = re.compile(
    r"(?im)^(?=.*robots\.txt)(?=.*(?:ind[eéië]x|ind[ie][cks]i?[zs]))"
).search


def refuse_overview(label: str, tables: Sequence[Sheet]) -> None:
    if not any(table.url_rows for table in tables) and _IS_OVERVIEW(_start_of(tables)):
        raise InputError(
            f"{label} is the overview of Search Console's page indexing report, which holds no "
            'URLs. In that report, click on one reason, such as "Blocked by robots.txt", and '
            "export from there."
        )


def report_marks(pages: Sheet, others: Sequence[Sheet], metadata: str) -> Mark:
    """The issue is named in another table of the export, or in the file beside an unpacked one."""
    if not any(map(_LAST_CRAWLED, pages.header)):
        return Mark(0)
    if _IS_INDEXED_THOUGH_BLOCKED(f"{_start_of(others)}\n{metadata}"):
        return Mark.IN_INDEXING_REPORT | Mark.INDEXED_THOUGH_BLOCKED
    return Mark.IN_INDEXING_REPORT


def _start_of(tables: Sequence[Sheet]) -> str:
    return "\n".join(" ".join(cells)[:300] for table in tables for _, cells in table.sample[:10])
