"""Files on this machine, or in an object store through fsspec."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from maycrawl.errors import InputError
from maycrawl.protocol.urls import without_passwords_in


class _LocalFiles:
    """Named as in fsspec, which takes as long to load as a hundred files take to judge."""

    open = staticmethod(open)
    exists = staticmethod(os.path.exists)
    makedirs = staticmethod(os.makedirs)
    find = staticmethod(os.listdir)
    mv = staticmethod(os.replace)
    rm_file = staticmethod(os.remove)

    def invalidate_cache(self) -> None:
        """There is none."""

    def rm(self, path: str, recursive: bool) -> None:
        (shutil.rmtree if recursive and Path(path).is_dir() else os.remove)(path)


def is_local(location: str) -> bool:
    return "://" not in location


def is_on_the_web(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def absolute(location: str) -> str:
    """Workers have another working folder."""
    return str(Path(location).absolute()) if is_local(location) else location


@contextmanager
def using(location: str) -> Iterator[tuple[Any, str]]:
    """The file system and the path in it. Each store has errors of its own."""
    try:
        if is_local(location):
            yield _LocalFiles(), absolute(location)
        else:
            import fsspec

            yield fsspec.core.url_to_fs(location.replace("file://localhost/", "file:///", 1))
    except Exception as error:
        is_foreign = not is_local(location) and type(error).__module__.split(".")[0] != "maycrawl"
        if not (is_foreign or isinstance(error, OSError)):
            raise
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}".rstrip(".")
        raise InputError(without_passwords_in(f"Cannot use {location}: {cause}.")) from None


@contextmanager
def reading(location: str) -> Iterator[IO[bytes]]:
    with using(location) as (store, path), store.open(path, "rb") as file:
        yield file


@contextmanager
def writing(location: str) -> Iterator[IO[bytes]]:
    """The file appears whole, or not at all."""
    with using(location) as (store, path):
        draft = f"{path}.{uuid.uuid4().hex[:8]}.draft"
        try:
            with store.open(draft, "wb") as file:
                yield file
            store.mv(draft, path)
        except BaseException:
            with suppress(OSError):
                store.rm_file(draft)
            raise
