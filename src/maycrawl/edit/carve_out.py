"""An Allow that opens one kind of file and is long enough to win."""

import re

from maycrawl.edit.patch import Edit, insert_after
from maycrawl.protocol.patterns import matches, to_glob
from maycrawl.protocol.policy import Policy


def winning_allow(policy: Policy, url: str, *, exact: bool = False) -> str:
    """A pattern for the blocked URL and, unless `exact`, for files of its type in that folder."""
    path, blocker = policy.path_of(url), policy.winner(url)
    file, mark, _ = path.partition("?")
    suffix = re.search(r"\.[A-Za-z0-9]{1,5}$", file)
    folder = file[: file.rfind("/", 0, len(blocker.glob[0]) + 1) + 1]
    pattern = f"{folder}*{suffix[0]}" if suffix and not exact else file
    pattern += mark or "$"
    if not matches(to_glob(pattern), path):
        pattern = path + "*"
    # Extra wildcards match nothing more, but they count towards the length.
    padding = "*" * (blocker.length - len(pattern))
    if "*" in pattern:
        return pattern.replace("*", "*" + padding, 1)
    if padding and not mark:
        return f"{pattern[:-1]}*{padding}"
    return pattern + padding


def allow_edit(policy: Policy, url: str, *, exact: bool = False) -> Edit:
    """Right below the blocking rule, so that it is in the same group."""
    pattern = winning_allow(policy, url, exact=exact)
    return insert_after(policy.winner(url).line or 0, f"Allow: {pattern}")
