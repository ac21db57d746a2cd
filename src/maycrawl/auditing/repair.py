"""Applies the checks' fixes, each only after the diff has shown what it does."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from maycrawl.analysis.diff import Diff, diff
from maycrawl.auditing.registry import CHECKS
from maycrawl.auditing.run import findings_in
from maycrawl.auditing.subject import Subject
from maycrawl.crawlers.naming import name_crawlers
from maycrawl.edit.patch import apply
from maycrawl.errors import InputError, ProofError, UndecidedError
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.robots import Robots

_MOST_ROUNDS = 12


class Repair(NamedTuple):
    robots: Robots
    applied: list[str]
    """The ids of the checks whose fixes were used."""
    diff: Diff


def repair(
    subject: Subject, ids: Sequence[str] = (), ignore: Collection[str] = (), *, safe: bool = False
) -> Repair:
    """The fixes with these ids, and if `safe` all that change no verdict, until none is left."""
    for id in ids:
        if not CHECKS[id].fix:
            raise InputError(f"{id} has no automatic fix. {CHECKS[id].remedy}")
    original, applied = subject.robots, []
    for _ in range(_MOST_ROUNDS):
        start = subject.robots
        for id in [*ids, *(check.id for check in CHECKS.values() if check.fix and safe)]:
            edits = [edit for found in findings_in(subject, ignore, id) for edit in found.edits]
            edited = apply(subject.robots, edits) if edits else subject.robots
            if edited.body != subject.robots.body and _holds(subject.robots, edited, id, id in ids):
                subject = Subject(edited, site=subject.site)
                applied.append(id)
        if subject.robots is start:
            return Repair(start, list(dict.fromkeys(applied)), diff(original, start))
    raise ProofError("The fixes do not settle, so nothing was written.")


def _holds(old: Robots, new: Robots, id: str, asked: bool) -> bool:
    if not asked:
        try:
            return diff(old, new).equivalent and len(new.body) <= max(SIZE_LIMIT, len(old.body))
        except UndecidedError:
            return False
    if len(new.body) > max(SIZE_LIMIT, len(old.body)):
        raise ProofError(f"The fix for {id} would take the file past {SIZE_LIMIT:,} bytes.")
    for change in diff(old, new).changes:
        if CHECKS[id].fix_may not in (None, change.direction):
            raise ProofError(
                f"The fix for {id} would also leave {change.example} newly {change.direction} "
                f"for {name_crawlers(change.agents)}, so nothing was written."
            )
    return True
