"""A file as git last committed it."""

import os
import subprocess
from pathlib import Path

from maycrawl.gather.readers.files import require_readable


def last_committed(path: str) -> bytes | None:
    """None without git, outside a repository, and for a file that was never committed."""
    require_readable(path)
    file = Path(os.path.realpath(path))
    try:
        run = subprocess.run(
            ["git", "-C", file.parent, "cat-file", "blob", f"HEAD:./{file.name}"],
            env=os.environ | {"GIT_NO_LAZY_FETCH": "1"},  # a partial clone would use the network
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    return run.stdout
