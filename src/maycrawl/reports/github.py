"""What the reports for GitHub Actions share."""

import os
from collections.abc import Sequence
from pathlib import Path

from maycrawl.outcome import Problem
from maycrawl.reports.escaping import annotation

MOST_ANNOTATIONS = 10
"""GitHub shows no more than this of each level, for one step."""


def step_log(problems: Sequence[Problem], annotations: Sequence[str], *texts: str) -> str:
    """The annotations come worst first. The last place of a level says how many more there are."""
    troubles = [
        annotation(problem.level, problem.message, title=f"maycrawl: {problem.code}")
        for problem in problems
        if problem.level in ("warning", "error")
    ]
    kept = []
    for level in ("error", "warning", "notice"):
        same = [line for line in (*troubles, *annotations) if line.startswith(f"::{level} ")]
        if (more := len(same) - MOST_ANNOTATIONS + 1) > 1:
            message = f"There are {more:,} more of these. The step's log has them."
            same[MOST_ANNOTATIONS - 1 :] = [annotation(level, message, title="maycrawl")]
        kept += same
    return "\n".join([*kept, *texts])


def repository_path(path: str) -> str | None:
    """CI systems know a file by its path from the repository's root. None for a file outside it.

    Without a repository, the working folder stands for one.
    """
    file, here = Path(os.path.abspath(path)), Path.cwd()  # noqa: PTH100 (a link keeps its name)
    roots = (folder for folder in (here, *here.parents) if (folder / ".git").exists())
    root = next(roots, None) or Path(os.environ.get("GITHUB_WORKSPACE") or here)
    root = root if here.is_relative_to(root) else here
    return file.relative_to(root).as_posix() if file.is_relative_to(root) else None
