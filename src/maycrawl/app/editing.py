"""A file while it is typed: what is wrong, what each line does, and the edits on offer."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from maycrawl.app.audit import AuditOptions, audit, audited_file
from maycrawl.app.diff import Comparison, compare
from maycrawl.app.gathering import gather
from maycrawl.app.project import Project
from maycrawl.app.test import GateResult, run_gate
from maycrawl.edit.ignoring import ignoring
from maycrawl.edit.retype import retyped
from maycrawl.errors import InputError, MaycrawlError, ProofError, UndecidedError
from maycrawl.gather.host import Host
from maycrawl.gather.net.robots_file import LOCAL_LIMIT
from maycrawl.gather.readers.commits import commit_files
from maycrawl.gather.readers.config import config_above
from maycrawl.gather.readers.files import read_bytes, too_large
from maycrawl.gather.readers.logs.sources import log_files
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import Diagnostic, Finding
from maycrawl.judge.auditing.repair import Repair, repair
from maycrawl.judge.expectations.model import Config
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.proofs.changed_lines import EditedLine, edited_lines
from maycrawl.protocol.formats import utf16_encoding
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.site import Site

_READS_QUICKLY = 100_000
"""Bytes of evidence. With more, the file is first judged without it."""
_STILL_TO_COME = Gap("evidence", "your URLs, which are still being judged").told(level="note")

_Stamps = dict[str, tuple[int, int]]
"""By file: when it last changed, and its size."""


class Faults(NamedTuple):
    findings: Sequence[Finding] = ()
    gate: GateResult | None = None
    """None without a maycrawl.toml."""


class OpenFile:
    """Keeps its project and the evidence for as long as their files stay the same."""

    def __init__(self, host: Host, path: str | None) -> None:
        """A text that was never saved has no path, and so no project."""
        self._host, self._path = host, path
        self._project = Project(host, Config())
        self._problems: list[Problem] = []
        self._stamps: _Stamps | None = None
        self._commit_files = commit_files(path) if path else []
        self._commit_stamps: _Stamps = {}

    @property
    def is_stale(self) -> bool:
        """The configuration, the evidence or the last commit has changed since the last text."""
        if not self._path or self._stamps is None:
            return False
        is_committed = self._commit_stamps != _stamps_of(self._commit_files)
        return is_committed or self._stamps != self._stamps_now(self._path)

    def with_text(self, text: str) -> "TypedText":
        if len(text) > LOCAL_LIMIT:
            raise too_large("The file", LOCAL_LIMIT)
        saved = b""
        if self._path:
            self._refresh(self._path)
            self._commit_stamps = _stamps_of(self._commit_files)
            with suppress(InputError):
                saved = read_bytes(self._path, LOCAL_LIMIT)
        is_slow = sum(size for _, size in (self._stamps or {}).values()) > _READS_QUICKLY
        return TypedText(self._project, self._path, text, saved, self._problems, is_slow)

    def _refresh(self, path: str) -> None:
        if self._stamps == self._stamps_now(path):
            return
        try:
            self._project, self._problems = Project.of_file(self._host, path), []
            _ = self._project.ignored_checks
        except MaycrawlError as error:
            self._project, self._problems = Project(self._host, Config()), [Problem.of(error)]
        self._project.gathered = {}
        self._stamps = self._stamps_now(path)

    def _stamps_now(self, path: str) -> _Stamps:
        config = self._project.config
        names = [config_above(path) or "", *config.list_names]
        with suppress(InputError):
            names += (file.path for file in log_files(config.evidence.logs))
        return _stamps_of(names)


def _stamps_of(names: Sequence[str]) -> _Stamps:
    stamps = {}
    for name in names:
        with suppress(OSError, ValueError):
            facts = os.stat(name)  # noqa: PTH116
            stamps[name] = facts.st_mtime_ns, facts.st_size
    return stamps


class TypedText:
    """One version of the text. Each result is worked out when it is first asked for."""

    def __init__(
        self,
        project: Project,
        path: str | None,
        text: str,
        saved: bytes,
        problems: Sequence[Problem],
        has_slow_evidence: bool,
    ) -> None:
        self.project = project
        self.has_slow_evidence = has_slow_evidence
        self._problems = problems
        self._encoding = _encoding_kept(saved, text)
        base = Robots(saved, 200, project.catalogue)
        robots = (
            base.edited(text.encode(self._encoding, "replace"))
            if self._encoding
            else retyped(base, text.removeprefix("\ufeff"))
        )
        label = os.path.basename(path or "robots.txt")  # noqa: PTH119
        self.file = RobotsFile(label, robots, path, is_local=True)

    def text_of(self, robots: Robots) -> str:
        return robots.body.decode(self._encoding or "utf-8-sig", "replace")

    @cached_property
    def judged(self) -> Outcome[Faults]:
        return self._judged_in(self.project)

    @cached_property
    def judged_alone(self) -> Outcome[Faults]:
        """Without any list of URLs."""
        config = self.project.config.without_lists()
        alone = self._judged_in(Project(self.project.host, config, self.project.env))
        return Outcome(alone.result, [*alone.problems, _STILL_TO_COME])

    @property
    def faults_at_hand(self) -> Sequence[Finding]:
        """Those that need no long wait."""
        is_ready = not self.has_slow_evidence or "judged" in vars(self)
        return (self.judged if is_ready else self.judged_alone).result.findings

    def _judged_in(self, project: Project) -> Outcome[Faults]:
        judged, problems = Faults(), list(self._problems)
        try:
            audited = audit(project, self.file, UrlSources(), AuditOptions(tries_fixes=False))
            judged, problems = Faults(audited.result.findings), [*problems, *audited.problems]
            if project.config.has_claims:
                gate = run_gate(project, self.file, UrlSources())
                judged, problems = judged._replace(gate=gate.result), [*problems, *gate.problems]
        except MaycrawlError as error:
            problems.append(Problem.of(error))
        return Outcome(judged, problems)

    @cached_property
    def since_last_commit(self) -> Outcome[Comparison] | None:
        committed = self.project.last_commit_of(self.file.path) if self.file.path else None
        return committed and compare(self.project, committed, self.file, UrlSources())

    @cached_property
    def edited_lines(self) -> list[EditedLine]:
        return edited_lines(self.since_last_commit.result.diff) if self.since_last_commit else []

    def on_its_site(self) -> Outcome[AuditedFile]:
        sources = self.project.with_evidence(UrlSources(), self.file)
        read = gather(self.project, sources, [self.file])
        return Outcome(audited_file(self.project, self.file, read.result), read.problems)

    def repairs(self, id: str | None, fault: Diagnostic | None = None) -> Iterator[Repair]:
        """The fix for one fault, or without an id the safe tidy. Nothing if no proof succeeds.

        The proof covers all URLs, so long evidence is left out unless the fault was seen in it.
        """
        ids, lines = [id] if id else [], [fault.line] if fault and fault.line else []
        if self.has_slow_evidence and not (fault and fault.basis == "seen"):
            site = Site(self.project.origins_of([self.file]))
            audited = audited_file(self.project, self.file, site)
        else:
            audited = self.on_its_site().result
        with suppress(ProofError, UndecidedError):
            made = repair(audited, ids, self.project.ignored_checks, safe=not id, lines=lines)
            if self.text_of(made.robots) != self.text_of(self.file.robots):
                yield made

    def ignoring(self, id: str, line: int) -> Iterator[Robots]:
        with suppress(ProofError, UndecidedError):
            yield ignoring(self.file.robots, line, id)


def _encoding_kept(saved: bytes, text: str) -> str | None:
    """An editor that has decoded another encoding than UTF-8 will also save in it."""
    if encoding := utf16_encoding(saved):
        return encoding
    is_utf8 = saved.decode("utf-8", "replace").encode() == saved
    return None if is_utf8 or "\ufffd" in text else "cp1252"
