"""Which logs are read, and which part of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from maycrawl.errors import InputError
from maycrawl.gather.readers.logs import format_string
from maycrawl.gather.readers.logs.meanings import host_of
from maycrawl.gather.readers.logs.times import limit_of

_IS_ERROR_LOG = re.compile(r"(?:^|[._-])error[._-]log").search


class LogFile(NamedTuple):
    path: str
    is_in_folder: bool = False
    """It was not named, and may well be something else."""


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


def log_options(
    format: str | None,
    since: str | None,
    until: str | None,
    encoding: str | None,
    origins: Sequence[str],
) -> LogOptions:
    """Raises InputError before any file is read."""
    format = None if format in ("", "combined", "common") else format
    if format:
        format_string.parser_for(format)
    first, last = limit_of(since, "--since"), limit_of(until, "--until")
    if first and last and first[: len(last)] > last:
        raise InputError(f"--since {since} is later than --until {until}.")
    return LogOptions(format, first, last, encoding, [host_of(origin) for origin in origins])


def log_files(sources: Sequence[str]) -> list[LogFile]:
    """Each once, with what a folder holds, bar error logs, in the folder's place."""
    found: dict[str, LogFile] = {}
    for source in sources:
        files = [LogFile(source)]
        if os.path.isdir(source):  # noqa: PTH112 (never raises)
            inside = sorted(path for path in Path(source).rglob("[!.]*") if path.is_file())
            inside = [path for path in inside if not _IS_ERROR_LOG(path.name)]
            if not (files := [LogFile(str(path), True) for path in inside]):
                raise InputError(f"{source} holds no access log.")
        for file in files:
            found.setdefault(os.path.realpath(file.path.replace("\0", "")), file)
    return list(found.values())
