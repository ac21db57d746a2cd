"""Local files and standard input, with errors that name them."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO

from maycrawl.errors import InputError
from maycrawl.protocol.urls import FILE_ENDINGS, with_scheme, without_password, without_passwords_in
from maycrawl.wording import listing

STDIN = "-"
MEGABYTE = 1024 * 1024

readable_folder: ContextVar[str | None] = ContextVar("readable_folder", default=None)
"""A front door may confine all reading to one folder, given by its real path."""


def may_read(source: str) -> bool:
    """Symbolic links are followed first."""
    if (folder := readable_folder.get()) is None:
        return True
    real = os.path.realpath(source.replace("\0", ""))
    return source != STDIN and (real + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def require_readable(source: str) -> None:
    if not may_read(source):
        raise InputError(
            f"Cannot read {label_of(source)}: it is outside the folder that the server started in."
        )


def label_of(source: str) -> str:
    return "standard input" if source == STDIN else without_passwords_in(source)


def as_url(source: str) -> str | None:
    """The URL that a SOURCE names, or None if it names a file."""
    if os.path.lexists(source) or _is_file_name(source):
        return None
    return with_scheme(source)


def _is_file_name(source: str) -> bool:
    """`robots.new` and `urls.csv.new` could be hosts, but a missing file is far more likely."""
    if not re.fullmatch(r"[\w.-]+", source):
        return False
    *names, ending = source.lower().split(".")
    if not names or ending in ("com", "org", "net"):
        return False
    is_country = len(ending) == 2
    if names[1:] and names[-1] in FILE_ENDINGS:
        return names[-1] == "txt" or not is_country  # `vue.js.cn` is a host
    is_variant = len(names) == 1 and re.match(r"robots[_-]", names[0]) is not None
    return names == ["robots"] or (is_variant and not is_country)


@contextmanager
def open_binary(source: str, buffering: int = -1) -> Iterator[IO[bytes]]:
    require_readable(source)
    if source == STDIN:
        if sys.stdin is None:
            raise InputError("Cannot read standard input: it is closed.")
        yield sys.stdin.buffer
        return
    if source.lower().startswith(("http://", "https://")) and not os.path.lexists(source):
        raise InputError(
            f"{without_password(source)} is a URL, and a file is needed. Download it first."
        )
    try:
        file = open(source, "rb", buffering)  # noqa: PTH123, SIM115 (pathlib is slow to load)
    except IsADirectoryError:
        names = listing(sorted(os.listdir(source)), 5)  # noqa: PTH208
        inside = f" Name one of its files: {names}." if names else ""
        raise InputError(f"Cannot read {source}: it is a folder.{inside}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {source}: {getattr(error, 'strerror', error)}.") from None
    with file:
        yield file


def read_bytes(source: str, limit: int) -> bytes:
    with open_binary(source) as file:
        try:
            data = file.read(limit + 1)
        except OSError as error:
            raise InputError(f"Cannot read {label_of(source)}: {error.strerror}.") from None
    if len(data) > limit:
        raise too_large(label_of(source), limit)
    return data


def too_large(label: str, limit: int) -> InputError:
    return InputError(f"{label} is larger than the limit of {limit // MEGABYTE:,} MiB.")
