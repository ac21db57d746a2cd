"""Shares log files among workers."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE, STDIN
from maycrawl.gather.readers.logs import vercel
from maycrawl.gather.readers.logs.sources import LogFile
from maycrawl.gather.readers.logs.spans import in_spans
from maycrawl.gather.readers.streams import open_file
from maycrawl.gather.workers import Lost, cores, results_of
from maycrawl.wording import listing

Result = TypeVar("Result")
OnProgress = Callable[[float], None]
Work = Callable[[Sequence[LogFile], OnProgress], Result]

_WORTH_SHARING = 2 * MEGABYTE
_SAMPLE = 64 * 1024
_SHARES_A_CORE, _SHARES_ON_A_CLUSTER = 8, 1000


def ignore_progress(fraction: float) -> None:
    pass


def on_all_cores(
    work: Work[Result], files: Sequence[LogFile], on_progress: OnProgress, scheduler: str | None
) -> Iterator[Result]:
    """A result for each share of the files, in their order. `work` and its result are pickled."""
    if scheduler:
        if any(file.path == STDIN for file in files):
            raise InputError("The workers of --scheduler cannot read standard input.")
        files = [file._replace(path=str(Path(file.path).absolute())) for file in files]
    elif cores() < 2 or not _are_worth_sharing(files) or len(files := _cut(files)) < 2:
        yield work(files, on_progress)
        return
    most_shares = _SHARES_ON_A_CLUSTER if scheduler else cores() * _SHARES_A_CORE
    size = len(files) if any(map(_is_a_drain, files)) else math.ceil(len(files) / most_shares)
    shares = [files[start : start + size] for start in range(0, len(files), size)]
    early: dict[int, Result] = {}
    done = 0
    for number, result in results_of(partial(_quietly, work), shares, cores(), scheduler):
        if isinstance(result, Lost):
            names = listing(list(dict.fromkeys(file.path for file in shares[number])), 3)
            raise InputError(f"{names} could not be read. {result.cause}")
        early[number] = result
        while done in early:
            yield early.pop(done)
            done += 1
            on_progress(done / len(shares))


def _cut(files: Sequence[LogFile]) -> list[LogFile]:
    return [part for file in files for part in in_spans(file, cores())]


def _is_a_drain(file: LogFile) -> bool:
    """One worker reads all of Vercel's files, since a request's records may lie in several."""
    with suppress(InputError), open_file(file.path) as stream:
        return vercel.may_be_a_drain(stream.peek(_SAMPLE))
    return False


def _quietly(work: Work[Result], files: Sequence[LogFile]) -> Result:
    return work(files, ignore_progress)


def _are_worth_sharing(files: Sequence[LogFile]) -> bool:
    """A pipe or standard input is this process's own."""
    paths = [Path(file.path) for file in files]
    if not all(os.path.isfile(path) and path.parts[:2] != ("/", "dev") for path in paths):  # noqa: PTH113 (never raises)
        return False
    return sum(path.stat().st_size for path in paths) > _WORTH_SHARING
