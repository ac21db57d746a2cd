"""Local files and standard input, with errors that name them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from maycrawl.errors import InputError
from maycrawl.protocol.urls import with_scheme

STDIN = "-"
MEGABYTE = 1024 * 1024


def label_of(source: str) -> str:
    return "standard input" if source == STDIN else source


def as_url(source: str) -> str | None:
    """The URL that a SOURCE names, or None if it names a file."""
    looks_local = source.lower().startswith("robots") and "://" not in source
    if looks_local and not source.lower().endswith((".com", ".org", ".net")):
        return None
    return None if os.path.lexists(source) else with_scheme(source)


@contextmanager
def open_binary(source: str) -> Iterator[IO[bytes]]:
    if source == STDIN:
        yield sys.stdin.buffer
        return
    try:
        file = open(source, "rb")  # noqa: PTH123, SIM115 (pathlib would slow start-up)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {source}: {getattr(error, 'strerror', error)}.") from None
    with file:
        yield file


def read_bytes(source: str, limit: int) -> bytes:
    with open_binary(source) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise too_large(label_of(source), limit)
    return data


def too_large(label: str, limit: int) -> InputError:
    return InputError(f"{label} is larger than the limit of {limit // MEGABYTE:,} MiB.")
