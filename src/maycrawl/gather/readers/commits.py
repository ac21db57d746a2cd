"""A file as git last committed it."""

import os
import subprocess
from pathlib import Path

from maycrawl.gather.readers.files import require_readable


def last_committed(path: str) -> bytes | None:
    """None without git, outside a repository, and for a file that was never committed."""
    require_readable(path)
    file = Path(os.path.realpath(path))
    return _git(file.parent, "cat-file", "blob", f"HEAD:./{file.name}")


def commit_files(path: str) -> list[str]:
    """Git's own files, of which each commit or checkout changes one."""
    found = _git(Path(os.path.realpath(path)).parent, "rev-parse", "--absolute-git-dir")
    if not found:
        return []
    folder = os.fsdecode(found).rstrip()
    return [f"{folder}/{name}" for name in ("HEAD", "logs/HEAD", "COMMIT_EDITMSG")]


def _git(folder: Path, *arguments: str) -> bytes | None:
    try:
        run = subprocess.run(
            ["git", "-C", folder, *arguments],
            env=os.environ | {"GIT_NO_LAZY_FETCH": "1"},  # a partial clone would use the network
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return run.stdout
