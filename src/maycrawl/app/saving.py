"""Writes a whole file or nothing."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from maycrawl.errors import InputError


def create_file(path: str, data: bytes) -> None:
    """Never overwrites, and leaves no half-written file behind, which might still parse."""
    target = Path(path)
    try:
        file = target.open("xb")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        with file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except BaseException as error:
        target.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        raise


def require_writable(path: str) -> None:
    """Before long work, so that it is not lost to a folder that does not exist."""
    try:
        tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def whole_file(path: str) -> Iterator[IO[bytes]]:
    """What is written takes the file's place at the end, with its mode."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode & 0o7777)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def beside(path: str) -> str:
    """Where an incomplete result goes: `rows.incomplete.csv.gz` for `rows.csv.gz`."""
    return re.sub(r"(?i)(?:(?<=[^/\\])\.\w+)?(?:\.gz)?$", r".incomplete\g<0>", path, count=1)


def replace_file(path: str, data: bytes, expected: bytes) -> None:
    """Keeps the mode, the owner where permitted, and any link. `expected` is what was read."""
    target = Path(os.path.realpath(path))
    try:
        if not target.is_file():
            with target.open("wb") as file:
                file.write(data)
            return
        if not os.access(target, os.W_OK):
            raise InputError(f"{path} is read-only, so nothing was written.")
        before = target.stat()
        handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            with suppress(OSError, AttributeError):
                os.chown(name, before.st_uid, before.st_gid)
            Path(name).chmod(before.st_mode & 0o7777)
            if target.read_bytes() != expected:
                raise InputError(f"{path} changed meanwhile, so nothing was written.")
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
