"""Comments such as `# maycrawl: ignore assets-blocked`."""

import re

from maycrawl.protocol.document import Document

_IGNORE_COMMENT = re.compile(r"maycrawl:?\s*ignore\b[\s:=\[]*([\w, -]*)", re.IGNORECASE)


def with_ignored(comment: str, id: str) -> str | None:
    """The same comment with one more id, if it is one of these."""
    found = _IGNORE_COMMENT.search(comment)
    return found and f"{comment[: found.start(1)]}{id}, {comment[found.start(1) :]}"


def ignore_comments(robots: Document) -> dict[int | None, set[str]]:
    """The ids by line. A comment on a line of its own speaks for the next line."""
    found: dict[int | None, set[str]] = {}
    for line in robots.lines if b"maycrawl" in robots.body.lower() else ():
        if comment := _IGNORE_COMMENT.search(line.comment):
            ids = set(re.findall(r"[\w-]+", comment[1].lower())) or {"*"}
            found.setdefault(line.number if line.code else line.number + 1, set()).update(ids)
    return found
