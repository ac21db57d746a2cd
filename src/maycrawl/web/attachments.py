"""Files that come with a request, and lie in a temporary folder for as long as it runs."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from starlette.datastructures import UploadFile

Parts = Sequence[tuple[str, "UploadFile"]]
"""Each with the name of its form field."""


class Attachments(NamedTuple):
    paths: dict[str, list[str]]
    """By form field."""
    folder: str = ""

    def of(self, field: str) -> list[str]:
        return self.paths.get(field, [])

    def without_folder(self, reply: bytes) -> bytes:
        """In a reply's JSON, a file is named as its sender does."""
        folder, slash = (re.escape(json.dumps(text)[1:-1]) for text in (self.folder, os.sep))
        return re.sub(rf"{folder}{slash}\d+{slash}".encode(), b"", reply) if self.folder else reply


@contextmanager
def saved(parts: Parts) -> Iterator[Attachments]:
    if not parts:
        yield Attachments({})
        return
    with tempfile.TemporaryDirectory(prefix="maycrawl-") as folder:
        paths: dict[str, list[str]] = {}
        for number, (field, part) in enumerate(parts):
            name = re.sub(r"[^\w .()-]", "_", part.filename or "")[-60:].strip(". ") or "file"
            path = Path(folder, str(number), name)
            path.parent.mkdir()
            with part.file, path.open("wb") as copy:
                shutil.copyfileobj(part.file, copy)
            paths.setdefault(field, []).append(str(path))
        yield Attachments(paths, folder)
