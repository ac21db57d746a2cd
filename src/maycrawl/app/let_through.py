"""Adds the Allow lines that a page test or a crawl has proposed."""

from collections.abc import Sequence
from typing import NamedTuple

from maycrawl.edit.carve_out import allow_edit
from maycrawl.edit.patch import apply
from maycrawl.errors import ProofError
from maycrawl.outcome import Outcome
from maycrawl.proofs.diff import Diff, diff
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile
from maycrawl.wording import shorten


class Proposal(NamedTuple):
    allow: str
    """A whole line, which opens the URL for the crawler."""
    url: str
    agent: str


class LetThrough(NamedTuple):
    robots: Robots
    effect: Diff


def let_through(file: RobotsFile, proposals: Sequence[Proposal]) -> Outcome[LetThrough]:
    file.require_editable()
    old = file.robots
    edits = (
        allow_edit(old.policy(agent), url, allow.removeprefix("Allow: "))
        for allow, url, agent in proposals
        if not old.allows(url, agent)
    )
    edited = apply(old, edits)
    for allow, url, agent in proposals:
        if not edited.allows(url, agent):
            raise ProofError(f'"{shorten(allow)}" would not open {shorten(url)} for {agent}.')
    return Outcome(LetThrough(edited, diff(old, edited)))
