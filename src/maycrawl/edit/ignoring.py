"""Adds the comment that makes the audit ignore one finding on one line."""

from maycrawl.edit.patch import Edit, apply, insert_before, refuse_to_outgrow_limit
from maycrawl.errors import ProofError
from maycrawl.proofs.diff import diff
from maycrawl.protocol.ignore_comments import with_ignored
from maycrawl.robots import Robots


def ignoring(robots: Robots, line: int, id: str) -> Robots:
    """A comment speaks for the very next line, so a second id joins the first."""
    edit = insert_before(line, f"# maycrawl: ignore {id}")
    if line > 1 and not (above := robots.lines[line - 2]).code:
        joined = with_ignored(above.content.decode("latin-1"), id)
        edit = Edit("instead", above.number, (joined,)) if joined else edit
    edited = apply(robots, [edit])
    refuse_to_outgrow_limit(robots, edited)
    if not diff(robots, edited).changes_nothing:
        raise ProofError("The comment would push rules past the point where crawlers stop.")
    return edited
