"""Applies the checks' fixes, each only after the diff has shown what it does."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from maycrawl.edit.patch import Edit, apply
from maycrawl.errors import InputError, ProofError, UndecidedError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.run import diagnose, findings_in
from maycrawl.proofs.diff import Diff, diff
from maycrawl.proofs.records import same_instructions
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.ignore_comments import ignore_comments
from maycrawl.robots import Robots
from maycrawl.wording import line_list

_MOST_ROUNDS = 12
_MOST_TRIED_SINGLY = 40


class Repair(NamedTuple):
    robots: Robots
    applied: list[str]
    """The ids of the checks whose fixes were used."""
    diff: Diff
    refusals: list[str]
    """Why a fix that was asked for was left out, where others were made."""


def repair(
    audited: AuditedFile,
    ids: Sequence[str] = (),
    ignore: Collection[str] = (),
    *,
    safe: bool = False,
) -> Repair:
    """The fixes with these ids, and if `safe` all that no crawler notices, until none is left."""
    for id in ids:
        if not CHECKS[id].fix:
            raise InputError(f"{id} has no automatic fix. {CHECKS[id].whole_remedy}")
    repairer = _Repairer(audited, ids, ignore)
    for _ in range(_MOST_ROUNDS):
        start = repairer.audited
        for id in [*ids, *(check.id for check in CHECKS.values() if check.fix and safe)]:
            repairer.mend(id)
        if repairer.audited is start:
            break
    else:
        raise ProofError("The fixes do not settle, so nothing was written.")
    refusals = list(dict.fromkeys(why for id in ids for why in repairer.refusals[id]))
    if refusals and not repairer.applied:
        raise ProofError(f"{refusals[0]} Nothing was written.")
    for id in (id for id in ids if not repairer.refusals[id]):
        for left in findings_in(start, ignore, id):
            where = f" on {line_list(left.lines)}" if left.lines else ""
            refusals.append(f"No fix for {id} is safe to make{where}. {left.remedy}")
    repaired = repairer.audited.robots
    return Repair(repaired, list(repairer.applied), diff(audited.robots, repaired), refusals)


def _removes(edit: Edit) -> bool:
    return edit.where == "instead" and not any(t.partition("#")[0].strip() for t in edit.texts)


class _Repairer:
    def __init__(
        self, audited: AuditedFile, asked: Collection[str], ignore: Collection[str]
    ) -> None:
        self.audited = audited
        self.asked = asked
        self.ignore = ignore
        self.applied: dict[str, None] = {}
        self.refusals: dict[str, list[str]] = {}
        self._original = audited.robots

    def mend(self, id: str) -> None:
        """All of a check's fixes together. If that is refused, those that are sound."""
        findings = findings_in(self.audited, self.ignore, id)
        fixes = [one.fix for found in findings for one in found.diagnostics if one.fix]
        # Without its line, an ignore comment would hide the findings of the next one.
        excused = ignore_comments(self.audited.robots)
        fixes = [fix for fix in fixes if not any(_removes(e) and e.line in excused for e in fix)]
        self.refusals[id] = []
        if not fixes:
            return
        edited = apply(self.audited.robots, chain.from_iterable(fixes))
        if objection := self._objection(edited, id):
            taken: list[Edit] = []
            edited = self.audited.robots
            self.refusals[id] = [objection]
            tried_singly = fixes[:_MOST_TRIED_SINGLY] if len(fixes) > 1 else []
            for fix in tried_singly:
                if not self._objection(attempt := apply(self.audited.robots, [*taken, *fix]), id):
                    taken, edited = [*taken, *fix], attempt
        if edited.body != self.audited.robots.body:
            self.audited = self.audited.edited(edited)
            self.applied[id] = None

    def _objection(self, new: Robots, id: str) -> str | None:
        old, the_fix = self.audited.robots, f"The fix for {id}"
        if len(new.body) > max(SIZE_LIMIT, len(old.body)):
            return f"{the_fix} would take the file past {SIZE_LIMIT:,} bytes."
        try:
            changes = diff(old, new).changes
        except UndecidedError as error:
            return f"{the_fix} could not be proved. {error}"
        if id not in self.asked and (changes or not same_instructions(old, new)):
            return f"{the_fix} would change what crawlers do."
        for change in changes:
            if CHECKS[id].fix_may not in (None, change.direction):
                return (
                    f"{the_fix} would also leave {change.example} newly {change.direction} "
                    f"for {self.audited.names(change.agents)}."
                )
        for (fault, severity), message in self._serious(new).items():
            if (fault, severity) not in self._known:
                return f"{the_fix} would raise {fault}: {message} If that is meant, edit by hand."
        return None

    @cached_property
    def _known(self) -> dict[tuple[str, object], str]:
        return self._serious(self._original)

    def _serious(self, robots: Robots) -> dict[tuple[str, object], str]:
        """By id and severity. One that a worse finding hides counts too, so none seems new."""
        found = list(diagnose(self.audited.edited(robots), self.ignore))[::-1]
        return {(by.id, one.severity): one.message for by, one in found if one.severity != "info"}
