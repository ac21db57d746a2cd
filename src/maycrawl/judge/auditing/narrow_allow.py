"""The Allow to propose for a real file that is blocked, and what else it would open."""

from collections.abc import Callable
from typing import NamedTuple

from maycrawl.edit.carve_out import allow_edit, blocked_folder, file_allow, type_allow
from maycrawl.edit.patch import apply
from maycrawl.errors import UndecidedError
from maycrawl.judge.auditing.blockers import blockers
from maycrawl.proofs.diff import diff
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover, Witness
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import to_glob
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots

_MOST_ALLOWS, _FEW_LINES = 2000, 4


class NarrowAllow(NamedTuple):
    pattern: str
    also_opens: str | None
    """Another path that is blocked now and would not be."""


def proved_allows(robots: Robots, crawler: Crawler, urls: list[str]) -> dict[str, NarrowAllow]:
    """Together they open these URLs, and block nothing."""
    policy = robots.policy(crawler)
    prover = Prover(policy, Budget())
    try:
        allows = _allows(prover, urls[:_MOST_ALLOWS], _own_folder)
        if len({one.pattern for one in allows.values()}) > _FEW_LINES:
            wider = _allows(prover, list(allows), _top_folder)
            allows |= {url: one for url, one in wider.items() if "*" in one.pattern}
        edited = apply(robots, (allow_edit(policy, u, a.pattern) for u, a in allows.items()))
        if diff(robots, edited).agents("blocked"):
            return {}
    except UndecidedError:
        return {}
    return {url: allow for url, allow in allows.items() if edited.allows(url, crawler)}


def _own_folder(policy: Policy, url: str) -> str:
    return policy.path_of(url).partition("?")[0].rpartition("/")[0] + "/"


def _top_folder(policy: Policy, url: str) -> str:
    """The first on its way below the blocked one."""
    own = _own_folder(policy, url)
    return own[: own.find("/", len(blocked_folder(policy, url))) + 1] or own


def _allows(
    prover: Prover, urls: list[str], folder_of: Callable[[Policy, str], str]
) -> dict[str, NarrowAllow]:
    found = {url: _narrow_allow(prover, url, folder_of(prover.policy, url)) for url in urls}
    return {url: one for url, one in found.items() if one}


def _narrow_allow(prover: Prover, url: str, folder: str) -> NarrowAllow | None:
    """Built files change their names, so it covers the file's type in the folder.

    At the root, or where that would undo another rule, it covers the file alone.
    """
    policy, path = prover.policy, prover.policy.path_of(url)
    own = {rule.line for rule in blockers(policy, url)}
    if folder != "/" and (pattern := type_allow(policy, url, folder)):
        opened = _opened(prover, pattern, path)
        # A rule with a wildcard meets every pattern somewhere; one for a folder is really undone.
        if all(found.rule.line in own or any(found.rule.glob[1:]) for found in opened):
            return NarrowAllow(pattern, _example(opened, own))
    if not (pattern := file_allow(policy, url)):
        return None
    return NarrowAllow(pattern, _example(_opened(prover, pattern, path), own))


def _opened(prover: Prover, pattern: str, path: str) -> list[Witness]:
    found = prover.witnesses(to_glob(pattern), False, outside=[(path,)])
    return [witness for witness in found if witness.rule.length <= len(pattern)]


def _example(opened: list[Witness], own: set[int | None]) -> str | None:
    return min(opened, key=lambda found: found.rule.line not in own).path if opened else None
