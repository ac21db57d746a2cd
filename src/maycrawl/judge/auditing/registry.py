"""Every check, in the order that findings of one severity are reported."""

from collections.abc import Iterable
from types import ModuleType

from maycrawl.errors import InputError
from maycrawl.judge.auditing.checks import (
    agents,
    assets,
    cut_off,
    delays,
    extensions,
    fields,
    groups,
    indexing,
    leftovers,
    live,
    logs,
    pages,
    patterns,
    precedence,
    preferences,
    real_urls,
    references,
    scope,
    shut_out,
    sitemaps,
    tidiness,
    too_wide,
    whole_file,
    word_cuts,
    yandex,
)
from maycrawl.judge.auditing.findings import AuditCheck
from maycrawl.wording import suggestion


def _checks_in(*modules: ModuleType) -> list[AuditCheck]:
    return [
        item for module in modules for item in vars(module).values() if isinstance(item, AuditCheck)
    ]


UNDECIDED = AuditCheck(
    "undecided",
    "warning",
    why="A check ran out of its work budget, so the audit is incomplete and exits with 2. It is "
    "only info if that check could have found nothing worse than info.",
    remedy="Use fewer * in the lines named, or fewer rules that overlap with them.",
)
CHECK_FAILED = AuditCheck(
    "check-failed",
    "warning",
    why="A check met a fault in maycrawl itself. The other checks have run, but the audit is "
    "incomplete and exits with 2.",
    remedy="Please report it, with the file. Until it is mended, ignore the check that is named.",
)
CHECKS = {
    check.id: check
    for check in [
        *_checks_in(whole_file, shut_out, live),
        *_checks_in(leftovers, fields, groups, patterns, too_wide, assets, real_urls, word_cuts),
        *_checks_in(agents, precedence, sitemaps, delays, extensions, preferences, yandex),
        *_checks_in(scope, tidiness),
        *_checks_in(references, cut_off, pages, indexing, logs),
        UNDECIDED,
        CHECK_FAILED,
    ]
}


def known_ids(ids: Iterable[str], place: str = "") -> list[str]:
    """Ids may be joined by commas."""
    split = [part.strip().lower() for given in ids for part in given.split(",")]
    for id in split:
        if id not in CHECKS:
            hint = suggestion(id, CHECKS) or " `maycrawl explain` lists them."
            raise InputError(f'{place}There is no check "{id}".{hint}')
    return split
