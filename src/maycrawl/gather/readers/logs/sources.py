"""Which logs are read, and which part of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import require_readable

_IS_ERROR_LOG = re.compile(r"(?:^|[._-])error[._-]log").search


class LogFile(NamedTuple):
    path: str
    is_in_folder: bool = False
    """It was not named, and may well be something else."""
    span: tuple[int, int] | None = None
    """The bytes to read, where several workers share the file."""


class LogOptions(NamedTuple):
    format: str | None = None
    since: str = ""
    until: str = ""
    encoding: str | None = None
    hosts: Sequence[str] = ()
    """The site's, if known."""

    @property
    def has_period(self) -> bool:
        return bool(self.since or self.until)


def log_files(sources: Sequence[str]) -> list[LogFile]:
    """Each once and by name, with what a folder holds, bar error logs, in the folder's place."""
    found: dict[str, LogFile] = {}
    for source in sources:
        require_readable(source)
        files = [LogFile(source)]
        if os.path.isdir(source):  # noqa: PTH112 (never raises)
            inside = sorted(path for path in Path(source).rglob("[!.]*") if path.is_file())
            inside = [path for path in inside if not _IS_ERROR_LOG(path.name)]
            if not (files := [LogFile(str(path), True) for path in inside]):
                raise InputError(f"{source} holds no access log.")
        for file in files:
            require_readable(file.path)  # the workers that open it know of no such limit
            found.setdefault(os.path.realpath(file.path.replace("\0", "")), file)
    return sorted(found.values(), key=_by_number)


def _by_number(file: LogFile) -> list[str]:
    """Of numbered files, 10 follows 9."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", file.path)]
