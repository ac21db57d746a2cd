"""Where the finished parts of a survey wait, so that an interrupted one can go on."""

import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from maycrawl.app.survey import storage
from maycrawl.errors import InputError

_KEPT_FOR = 7 * 24 * 3600


@contextmanager
def work_folder(output: str | None, name: str) -> Iterator[str]:
    """Beside the output, where every worker can write, or else in the user's cache."""
    folder = f"{storage.absolute(output)}.{name[:12]}.parts" if output else str(_cache() / name)
    with ExitStack() as stack:
        with storage.using(folder) as (store, path):
            store.makedirs(path, exist_ok=True)
        if storage.is_local(folder):
            try:
                stack.enter_context(FileLock(f"{folder}/lock", timeout=0))
            except Timeout:
                raise InputError("The same survey is running already.") from None
        yield folder


def files_in(folder: str) -> set[str]:
    with storage.using(folder) as (store, path):
        store.invalidate_cache()
        return {f"{folder}/{name.rpartition('/')[2]}" for name in store.find(path)}


def remove(locations: Iterable[str]) -> None:
    for location in locations:
        with suppress(InputError), storage.using(location) as (store, path):
            store.rm(path, recursive=True)


def _cache() -> Path:
    folder = user_cache_path("maycrawl", appauthor=False) / "surveys"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
        for old in folder.iterdir():
            if old.stat().st_mtime < time.time() - _KEPT_FOR:
                shutil.rmtree(old, ignore_errors=True)
    except OSError:  # a read-only home
        return Path(tempfile.mkdtemp(prefix="maycrawl-"))
    return folder
