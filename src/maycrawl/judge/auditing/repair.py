"""Applies the checks' fixes, each only after the diff has shown what it does."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from maycrawl.edit.patch import Edit, apply
from maycrawl.errors import InputError, ProofError, UndecidedError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.edit_review import MOST_LINES, brought_in
from maycrawl.judge.auditing.findings import Diagnostic, Finding, Severity
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.run import diagnose, findings_in, for_serious_faults
from maycrawl.proofs.diff import Diff, changes_access, diff
from maycrawl.proofs.differences import Flips, same_rules
from maycrawl.proofs.records import same_instructions
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.ignore_comments import ignore_comments
from maycrawl.protocol.urls import is_path
from maycrawl.robots import Robots
from maycrawl.site.urls import GIVEN, IN_A_SITEMAP, Mark, UrlBatch, UrlTable
from maycrawl.wording import line_list

_MOST_ROUNDS = 12
_MOST_TRIED_SINGLY, _MOST_TRIED_FOR_AN_OFFER = 40, 4
_WANTED = IN_A_SITEMAP | Mark.EARNS


class Repair(NamedTuple):
    audited: AuditedFile
    applied: list[str]
    """The ids of the checks whose fixes were used."""
    diff: Diff
    refusals: list[str]
    """Why a fix that was asked for was left out, where others were made."""
    raised: Sequence[Finding] = ()
    """Lesser faults that the fixes bring in."""

    @property
    def robots(self) -> Robots:
        return self.audited.robots


def repair(
    audited: AuditedFile,
    ids: Sequence[str] = (),
    ignore: Collection[str] = (),
    *,
    safe: bool = False,
    lines: Collection[int] = (),
    for_a_report: bool = False,
) -> Repair:
    """The fixes with these ids, and if `safe` all that no crawler notices, until none is left.

    A fix may bring in a lesser fault than it mends. Nobody previews a repair `for_a_report`, so
    that one may start no harmful block. Its diff leaves the counting of URLs to the report.
    With `lines` there is one round, since an edit gives the lines other numbers.
    """
    for id in ids:
        if not CHECKS[id].fix:
            raise InputError(f"{id} has no automatic fix. {CHECKS[id].whole_remedy}")
    repairer = _Repairer(audited, ids, ignore, for_a_report)
    unasked = [check.id for check in CHECKS.values() if safe and check.may_fix_unnoticed]
    for _ in range(_MOST_ROUNDS):
        start = repairer.audited
        for id in [*ids, *unasked]:
            repairer.mend(id, lines)
        if repairer.audited is start or lines:
            break
    else:
        raise ProofError("The fixes do not settle, so nothing was written.")
    refusals = list(dict.fromkeys(why for id in ids for why in repairer.refusals[id]))
    if refusals and not (repairer.applied or for_a_report):
        raise ProofError(f"{refusals[0]} Nothing was written.")
    end, of = repairer.audited, " of the fixed file" if repairer.applied else ""
    for id in (id for id in ids if not (repairer.refusals[id] or (lines and repairer.applied))):
        for left in findings_in(end, ignore, id):
            where = f" on {line_list(left.lines)}{of}" if left.lines else ""
            if lines and all(one.line not in lines for one in left.diagnostics):
                own = line_list(one.line or 1 for one in left.diagnostics)
                refusals.append(f"{_name_of(id)} is not on {line_list(lines)}, but on {own}.")
                continue
            refusals.append(f"No fix for {_name_of(id)} is safe to make{where}. {left.remedy}")
    urls, shows_urls = audited.site.urls, audited.site.urls.sources & GIVEN and not for_a_report
    effect = diff(audited.robots, end.robots, real_urls=_given(urls) if shows_urls else None)
    raised = brought_in(audited, end, ignore) if ids and repairer.applied else []
    return Repair(end, list(repairer.applied), effect, refusals, raised)


def with_sound_fixes(
    audited: AuditedFile, findings: Sequence[Finding], ignore: Collection[str]
) -> list[Finding]:
    """A finding keeps its `fix` only if at least a part of that would be made.

    In a very long file each try costs as much as the audit, so there all are kept.
    """
    if len(audited.lines) > MOST_LINES:
        return list(findings)
    repairer = _Repairer(audited, [finding.id for finding in findings], ignore)
    repairer.shown = {(finding.id, finding.severity) for finding in findings}
    return [
        replace(finding, fix=None) if finding.fix and not repairer.could_mend(finding) else finding
        for finding in findings
    ]


def _given(urls: UrlTable) -> UrlTable:
    """Without what the quick look saw, as `diff` would count them."""
    if Mark.LOOK not in urls.sources:
        return urls
    given = urls.only(GIVEN)
    return given._replace(counts=Counter(o for batch in given.batches() for o in batch.origins))


def _name_of(id: str) -> str:
    return f'"{heading_of(id).title}"'


def _removes(edit: Edit) -> bool:
    return edit.where == "instead" and not any(t.partition("#")[0].strip() for t in edit.texts)


def _flips_its_example(old: Robots, new: Robots, mended: Diagnostic) -> bool:
    """Most fixes that change a verdict change this one, which spares their proof."""
    path, agent = mended.example or "", next(filter(old.catalogue.entry, mended.agents), "*")
    return is_path(path) and old.allows(path, agent) != new.allows(path, agent)


_Faults = dict[tuple[str, Severity | None], str]
"""Messages by id and severity."""


class _Repairer:
    def __init__(
        self,
        audited: AuditedFile,
        asked: Collection[str],
        ignore: Collection[str],
        for_a_report: bool = False,
    ) -> None:
        self.audited = audited
        self.asked = asked
        self.ignore = ignore
        self.for_a_report = for_a_report
        self.applied: dict[str, None] = {}
        self.refusals: dict[str, list[str]] = {}
        self.shown: Collection[tuple[str, Severity | None]] = ()
        self._original = audited
        self._tried: set[str] = set()
        """The checks that had nothing to mend in the file as it is now."""

    def mend(self, id: str, lines: Collection[int] = ()) -> None:
        """All of a check's fixes together. If that is refused, those that are sound."""
        if id in self._tried:
            return
        self._tried.add(id)
        findings = findings_in(self.audited, self.ignore, id)
        self.refusals[id] = []
        if not (fixes := self._fixes(findings, lines)):
            return
        edited = apply(self.audited.robots, chain.from_iterable(one.fix for one in fixes))
        if objection := self._objection(edited, findings[0], fixes[0]):
            self.refusals[id] = [objection]
            *_, edited = self.audited.robots, *self._one_by_one(fixes, findings[0])
        if edited.body != self.audited.robots.body:
            self.audited = self.audited.edited(edited)
            self.applied[id] = None
            self._tried.clear()

    def could_mend(self, finding: Finding) -> bool:
        fixes = self._fixes([finding])
        edited = apply(self.audited.robots, chain.from_iterable(one.fix for one in fixes))
        if edited.body == self.audited.robots.body:
            return False
        singly = self._one_by_one(fixes[:_MOST_TRIED_FOR_AN_OFFER], finding)
        return not self._objection(edited, finding, fixes[0]) or any(singly)

    def _fixes(self, findings: Sequence[Finding], lines: Collection[int] = ()) -> list[Diagnostic]:
        """Without its line, an ignore comment would hide the findings of the next one."""
        excused = ignore_comments(self.audited.robots)
        every = (one for found in findings for one in found.diagnostics)
        fixable = (one for one in every if one.fix and (not lines or one.line in lines))
        return [
            one for one in fixable if not any(_removes(e) and e.line in excused for e in one.fix)
        ]

    def _one_by_one(self, fixes: list[Diagnostic], finding: Finding) -> Iterator[Robots]:
        """The file after each further fix that is sound."""
        taken: list[Edit] = []
        for one in fixes[:_MOST_TRIED_SINGLY] if len(fixes) > 1 else ():
            attempt = apply(self.audited.robots, [*taken, *one.fix])
            if not self._objection(attempt, finding, one):
                taken += one.fix
                yield attempt

    def _objection(self, new: Robots, finding: Finding, mended: Diagnostic) -> str | None:
        old, id = self.audited.robots, finding.id
        the_fix = f"The fix for {_name_of(id)}"
        if len(new.body) > max(SIZE_LIMIT, len(old.body)):
            return f"{the_fix} would take the file past {SIZE_LIMIT:,} bytes."
        try:
            if id not in self.asked and (
                _flips_its_example(old, new, mended)
                or changes_access(old, new)
                or not same_instructions(old, new)
            ):
                return f"{the_fix} would change what crawlers do."
            changes = diff(old, new).changes if id in self.asked else []
        except UndecidedError as error:
            return f"{the_fix} could not be proved. {error}"
        for change in changes:
            if CHECKS[id].fix_may not in (None, change.direction):
                return (
                    f"{the_fix} would also leave {change.example} newly {change.direction} "
                    f"for {self.audited.names(change.agents)}."
                )
        if id in self.asked and not changes:
            return None
        if self.for_a_report and any(b.having(_WANTED).size for b in self._newly_blocked(new)):
            return f"{the_fix} would block a URL that is wanted in search."
        for (fault, severity), message in self._faults_of(new).items():
            is_lesser = finding.severity == "error" and severity == "warning"
            is_bearable = is_lesser and not (self.for_a_report and heading_of(fault).is_a_block)
            if not (is_bearable or self._is_known((fault, severity))):
                return (
                    f"{the_fix} would bring in a fault. {message} If that is meant, edit by hand."
                )
        return None

    def _faults_of(self, new: Robots) -> _Faults:
        """The site's URLs may be millions, and a few newly blocked ones show the same faults."""
        audited, blocked = self.audited, list(self._newly_blocked(new))
        if not blocked:
            return self._serious(audited.edited(new).without_evidence())
        site = audited.site._replace(urls=audited.site.urls._replace(with_repeats=lambda: blocked))
        return self._serious(AuditedFile(new, site, audited.meant, audited.crawlers))

    def _newly_blocked(self, new: Robots) -> Iterator[UrlBatch]:
        """From each batch, one for each mix of marks."""
        old = self.audited.robots
        pairs = [(old.policy(token), new.policy(token)) for token in ("Googlebot", "Bingbot")]
        flips = [Flips(*pair) for pair in dict.fromkeys(pairs) if not same_rules(*pair)]
        for batch in self.audited.site.urls.batches() if flips else ():
            flipped = ((one.old, n) for one in flips for n in one.among(batch.paths))
            lost = {batch.marks[n]: n for before, n in flipped if before.allows(batch.paths[n])}
            if lost:
                yield batch.pick(sorted(lost.values()))

    def _is_known(self, fault: tuple[str, Severity | None]) -> bool:
        """Looking at the first file again takes time, and its findings are often at hand."""
        return fault in self.shown or fault in self._known

    @cached_property
    def _known(self) -> _Faults:
        files = dict.fromkeys([self._original.without_evidence(), self._original])
        return {fault: words for one in files for fault, words in self._serious(one).items()}

    def _serious(self, audited: AuditedFile) -> _Faults:
        """One that a worse finding hides counts too, so that none seems new."""
        found = list(diagnose(audited, for_serious_faults(self.ignore)))[::-1]
        return {(by.id, one.severity): one.message for by, one in found if one.severity != "info"}
