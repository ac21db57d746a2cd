"""The sheets of a workbook, read in a process of their own.

The library sets aside memory for the whole rectangle around a sheet's cells, and ends the process
if it cannot. One stray cell in a tiny file can ask for gigabytes.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.streams import Stream
from maycrawl.gather.readers.tables import Row, Sheet

_MEMORY_AT_LEAST = 400 * MEGABYTE
_MEMORY_FOR_EACH_BYTE = 12
_WORKER = Path(__file__).with_name("workbook_worker.py")


def sheets_of(stream: Stream, unpacked_size: int, stack: ExitStack) -> list[Sheet]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    stream.data.seek(0)
    with (folder / "book").open("wb") as copy:
        shutil.copyfileobj(stream.data, copy)
    memory = _MEMORY_AT_LEAST + _MEMORY_FOR_EACH_BYTE * unpacked_size
    lines, has_ended_well = _converted(folder, memory)
    told = list(map(json.loads, lines))
    names = [entry["sheet"] for entry in told if "sheet" in entry]
    if told and "error" in told[-1]:
        raise InputError(f"{stream.label} is not a readable workbook: {told[-1]['error']}.")
    if not has_ended_well:
        sheet = f" ({names[-1]})" if names else ""
        raise InputError(
            f"{stream.label}{sheet} needs more than {memory // MEGABYTE:,} MiB of memory to read. "
            "The usual cause is a stray cell far from the data: delete it, or save as CSV."
        )
    tables = [
        Sheet(f"{stream.label} ({name})", partial(_rows, folder / str(number)))
        for number, name in enumerate(names)
    ]
    return [table for table in tables if table.sample]


def _converted(folder: Path, memory: int) -> tuple[list[str], bool]:
    """A browser has no processes. There, this runs in a worker that the page can start again."""
    if sys.platform == "emscripten":
        from maycrawl.gather.readers.workbook_worker import convert

        convert(folder, (lines := list[str]()).append)
        return lines, True
    command = [sys.executable, "-P", str(_WORKER), str(folder), str(memory)]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return run.stdout.decode().splitlines(), not run.returncode


def _rows(path: Path) -> Iterator[Row]:
    with path.open("rb") as file:
        for line in file:
            number, cells = json.loads(line)
            yield number, cells
