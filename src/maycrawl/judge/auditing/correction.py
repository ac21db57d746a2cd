"""The file with every error and warning mended that can safely be."""

from collections.abc import Sequence
from typing import NamedTuple

from maycrawl.errors import ProofError, UndecidedError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.causes import (
    COUNTING,
    CUTTING_WORDS,
    Causes,
    RootCause,
    causes_on_site,
)
from maycrawl.judge.auditing.repair import Repair, repair
from maycrawl.judge.auditing.run import findings_in


class Corrected(NamedTuple):
    repair: Repair
    causes: Causes
    """Those that are left."""


def corrected(audited: AuditedFile, causes: Causes, ignored: Sequence[str]) -> Corrected | None:
    """A mended fault may uncover one that it hid, which is then mended with it."""
    first = _with_fixes(audited, ids := _ids_for(audited, causes), ignored)
    more = (
        [id for id in _ids_for(first.repair.audited, first.causes) if id not in ids]
        if first
        else []
    )
    return (more and _with_fixes(audited, [*ids, *more], ignored)) or first


def _with_fixes(audited: AuditedFile, ids: list[str], ignored: Sequence[str]) -> Corrected | None:
    try:
        repaired = repair(audited, ids, ignored, for_a_report=True) if ids else None
    except (ProofError, UndecidedError):
        return None
    if not (repaired and repaired.applied):
        return None
    after = repaired.audited
    return Corrected(repaired, causes_on_site(after, findings_in(after, ignored)))


def _ids_for(audited: AuditedFile, causes: Causes) -> list[str]:
    return list({id: None for cause in causes.faults for id in _fixes_for(audited, cause)})


def _fixes_for(audited: AuditedFile, cause: RootCause) -> list[str]:
    """The fix for what is wrong with the line comes before one that only opens its URLs.

    A rule is not narrowed to a whole word if that would leave wanted URLs blocked.
    """
    ids = [one.id for one in cause.findings if one.fix and one.severity != "info"]
    cuts = audited.blocked_urls.word_cuts.items()
    cut = sum(impact.urls for (line, _), impact in cuts if line in cause.own_lines)
    if cause.lost and cause.lost.impact.urls > cut:
        ids = [id for id in ids if id not in CUTTING_WORDS]
    return sorted(ids, key=COUNTING.__contains__)
