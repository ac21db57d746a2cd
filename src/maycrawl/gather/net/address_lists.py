"""Operators' address lists, kept for a day in the user's cache folder."""

import hashlib
import os
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from maycrawl.errors import FetchError, InputError, MaycrawlError
from maycrawl.gather.net.fetcher import Answer, Fetcher
from maycrawl.gather.net.messages import Request
from maycrawl.gather.readers.address_ranges import LIST_LIMIT, Ranges, read_ranges
from maycrawl.outcome import Outcome, Problem
from maycrawl.site.served import Reach

_LIFE = 24 * 3600


def address_lists(urls: Collection[str], fetcher: Fetcher) -> Outcome[dict[str, Ranges]]:
    """A list that cannot be had is left out, with a warning."""
    lists = {url: ranges for url in urls if (ranges := _kept(url, _LIFE))}
    requests = {url: Request(url, LIST_LIMIT, Reach.PUBLIC) for url in urls if url not in lists}
    problems = []
    for url, answer in fetcher.get_each(requests).items():
        try:
            lists[url] = _read_and_keep(url, answer)
        except MaycrawlError as error:
            if older := _kept(url, float("inf")):
                lists[url] = older
            used = " An older copy was used." if older else ""
            problems.append(Problem("warning", "fetch-failed", f"{error}{used}"))
    return Outcome(lists, sorted(problems))


def _path(url: str) -> Path:
    name = hashlib.sha256(url.encode()).hexdigest()[:32]
    return user_cache_path("maycrawl", appauthor=False) / "address-lists" / name


def _kept(url: str, life: float) -> Ranges | None:
    with suppress(OSError, InputError):
        if time.time() - _path(url).stat().st_mtime < life:
            return read_ranges(_path(url).read_bytes(), url)
    return None


def _read_and_keep(url: str, answer: Answer) -> Ranges:
    if isinstance(answer, FetchError):
        raise answer
    if not answer.ok or answer.truncated:
        cause = "is too large" if answer.ok else f"answered HTTP {answer.status}"
        raise FetchError(f"The address list {url} {cause}.")
    ranges, path = read_ranges(answer.body, url), _path(url)
    with suppress(OSError):  # without a cache it is only slower
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(answer.body)
        draft.replace(path)
    return ranges
