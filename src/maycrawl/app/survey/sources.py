"""Splits saved files and WARC files into parts, each of which one worker does in one go."""

import glob
import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Literal, NamedTuple

from maycrawl import wording
from maycrawl.app.survey import storage
from maycrawl.app.survey.saved_files import as_text, site_named
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import Request
from maycrawl.gather.readers.files import MEGABYTE, label_of, too_large
from maycrawl.gather.readers.streams import FILE_LIMIT, Stream, open_stream, text_lines
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.urls import without_password
from maycrawl.site.served import kind_of

COMMON_CRAWL = "https://data.commoncrawl.org/"
_FILES_A_PART = 250
_REMOTE_SIZE = 64 * MEGABYTE
_PAUSES = (1, 5)
_IS_WARC = re.compile(r"\.warc(?:\.[^./]+)?$").search
_IS_LISTING = re.compile(r"\.paths(?:\.gz)?$").search


class Part(NamedTuple):
    kind: Literal["live", "files", "warc"]
    label: str
    items: tuple[tuple[str, str], ...]
    """Each site with its file or its reach, or else nothing with a WARC file."""
    size: int = 0
    stamp: str = ""
    """Differs once the source has changed."""


def file_parts(folders: Sequence[str]) -> Outcome[list[Part]]:
    parts, problems = list[Part](), []
    for folder in dict.fromkeys(folders):
        names, hidden = _names_in(folder)
        parts += _parts_of(folder, names)
        if hidden:
            message = f"Skipped what is hidden in {folder}: {wording.listing(hidden)}."
            problems.append(Problem("warning", "rows-skipped", as_text(message)))
    return Outcome(parts, problems)


def _names_in(folder: str) -> tuple[list[str], list[str]]:
    """Those that get a row, and the hidden ones. A link to a folder is not followed."""
    if not Path(folder).is_dir():
        raise InputError(f"--files takes a folder, and {label_of(folder)} is none.")
    shown, hidden = list[str](), list[str]()
    for parent, folders, files in os.walk(folder, onerror=_refuse):
        here = "".join(f"{name}/" for name in Path(parent).relative_to(folder).parts)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        hidden += [here + name for name in (*folders, *files) if name[0] == "."]
        shown += [here + name for name in (*links, *files) if name[0] != "."]
        folders[:] = [name for name in folders if name[0] != "."]
    if not shown:
        raise InputError(f"{folder} holds no file.")
    if any(map(_IS_WARC, shown)):
        raise InputError(f"{folder} holds WARC files. Give those with --warc.")
    return sorted(shown, key=lambda name: name.split("/")), sorted(hidden)


def _parts_of(folder: str, names: Sequence[str]) -> Iterator[Part]:
    """Paths stay text, since a Path for each small file is slow to make."""
    root = Path(folder).absolute()
    sites = {name: site_named(name) or name for name in names}
    times = Counter(sites.values())
    sites |= {name: name for name, site in sites.items() if times[site] > 1}
    for start in range(0, len(names), _FILES_A_PART):
        paths = {name: f"{root}{os.sep}{name}" for name in names[start : start + _FILES_A_PART]}
        stats = list(_sizes_and_times(paths.values()))
        yield Part(
            "files",
            f"{folder}, from {names[start]}",
            tuple((sites[name], path) for name, path in paths.items()),
            sum(size for size, _ in stats),
            str(stats),
        )


def _sizes_and_times(paths: Iterable[str]) -> Iterator[tuple[int, int]]:
    for path in paths:
        with suppress(OSError):  # its row will say so
            stat = os.stat(path)  # noqa: PTH116
            yield stat.st_size, stat.st_mtime_ns


def _refuse(error: OSError) -> None:
    raise error


def warc_parts(sources: Sequence[str], fetcher: Fetcher) -> Iterator[Part]:
    files: list[str] = []
    for found in chain.from_iterable(map(_matches, sources)):
        files += _listed(found, fetcher) if _IS_LISTING(found) else [found]
    for location, label in {storage.absolute(one): without_password(one) for one in files}.items():
        size, stamp = _REMOTE_SIZE, ""
        if storage.is_local(location) and Path(location).exists():
            stat = Path(location).stat()
            size, stamp = stat.st_size, f"{stat.st_size} {stat.st_mtime_ns}"
        yield Part("warc", label, (("", location),), size, stamp)


def _matches(source: str) -> list[str]:
    if storage.is_on_the_web(source):
        return [source]
    if storage.is_local(source):
        pattern = glob.escape(source) if Path(source).exists() else source
        pattern += "/**/*.warc*" if Path(source).is_dir() else ""
        found = glob.glob(pattern, recursive=True)  # noqa: PTH207 (it may be absolute)
        if not found and Path(source).is_dir():
            raise InputError(f"{source} holds no WARC file. For saved files, use --files.")
    else:
        with storage.using(source) as (store, path):
            found = list(map(store.unstrip_protocol, store.glob(path)))
    if not found:
        raise InputError(f"There is no file {label_of(source)}.")
    return sorted(found)


def _listed(listing: str, fetcher: Fetcher) -> list[str]:
    """Common Crawl's paths start at the root of its store. A listing from afar stays there."""
    with opened(listing, fetcher) as stream:
        lines = [line.strip() for line in text_lines(stream, "utf-8")]
    root, mark, _ = listing.partition("crawl-data/")
    folder = listing[: listing.rfind("/") + 1]
    if not (lines := [line for line in lines if line and line[0] != "#"]):
        raise InputError(f"{label_of(listing)} lists no file.")
    if not storage.is_local(listing):
        if any("://" in line or ".." in line or "::" in line for line in lines):
            raise InputError(f"{label_of(listing)} lists files outside its own store.")
        return [(root if mark else folder) + line.lstrip("/") for line in lines]
    bases = (base for base in (folder, root, "") if any(Path(base + n).exists() for n in lines))
    base = next(bases, COMMON_CRAWL if lines[0].startswith("crawl-data/") else folder)
    return [line if line[0] == "/" or "://" in line else base + line for line in lines]


@contextmanager
def opened(location: str, fetcher: Fetcher) -> Iterator[Stream]:
    is_on_the_web = storage.is_on_the_web(location)
    source = _downloaded(location, fetcher) if is_on_the_web else storage.reading(location)
    with source as file, open_stream(label_of(location), file) as stream:
        yield stream


@contextmanager
def _downloaded(url: str, fetcher: Fetcher) -> Iterator[IO[bytes]]:
    """A busy store answers 503, and is asked again after a pause."""
    url = fetcher.credentials.keep_login(url)
    with tempfile.TemporaryFile() as file:
        for pause in (*_PAUSES, None):
            response = fetcher.get(Request(url, FILE_LIMIT, into=file))
            if response.ok:
                break
            if pause is None or kind_of(response.status) != "failing":
                raise FetchError(f"{response.url} answered HTTP {response.status}.")
            time.sleep(pause)
        if response.truncated:
            raise too_large(response.url, FILE_LIMIT)
        yield file
