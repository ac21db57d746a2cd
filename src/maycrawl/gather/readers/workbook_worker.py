"""Run by workbooks.py: writes each sheet of FOLDER/book as JSON lines, within MEMORY bytes."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from python_calamine import CalamineWorkbook


def _limit_memory(most: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has such a limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _text_of(cell: object) -> str:
    if isinstance(cell, float):  # four decimals, so that 1.234 is not read as a thousand
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.4f}"
    return str(cell)


def _write_sheets(folder: Path, tell: Callable[[str], object]) -> None:
    with (folder / "book").open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for index, name in enumerate(book.sheet_names):
        tell(json.dumps({"sheet": name}))
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        with (folder / str(index)).open("w", encoding="ascii") as rows:
            for number, row in enumerate(sheet.iter_rows() if sheet.start else (), 1):
                if row.count("") < len(row) and "".join(cells := list(map(_text_of, row))).strip():
                    print(json.dumps([number, cells]), file=rows)


def convert(folder: Path, tell: Callable[[str], object]) -> None:
    """It tells each sheet's name before it reads it, and any error, as lines of JSON."""
    try:
        _write_sheets(folder, tell)
    except MemoryError:
        raise
    except BaseException as error:  # a panic in the library's Rust is no Exception
        tell(json.dumps({"error": str(error)}))


if __name__ == "__main__":
    _limit_memory(int(sys.argv[2]))
    convert(Path(sys.argv[1]), partial(print, flush=True))
