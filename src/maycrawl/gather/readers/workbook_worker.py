"""Run by workbooks.py: writes each sheet of FOLDER/book as JSON lines, within MEMORY bytes."""

import json
import sys
from contextlib import suppress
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


def _write_sheets(folder: Path) -> None:
    with (folder / "book").open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for index, name in enumerate(book.sheet_names):
        print(json.dumps({"sheet": name}), flush=True)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        with (folder / str(index)).open("w", encoding="ascii") as rows:
            for number, row in enumerate(sheet.iter_rows() if sheet.start else (), 1):
                if row.count("") < len(row) and "".join(cells := list(map(_text_of, row))).strip():
                    print(json.dumps([number, cells]), file=rows)


if __name__ == "__main__":
    _limit_memory(int(sys.argv[2]))
    try:
        _write_sheets(Path(sys.argv[1]))
    except MemoryError:
        raise
    except BaseException as error:  # a panic in the library's Rust is no Exception
        print(json.dumps({"error": str(error)}))
