"""What a check is, and what it finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import Catalogue
from maycrawl.edit.patch import Edit
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.proofs.changes import Direction
from maycrawl.protocol.lines import Line

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")
Basis = Literal["proved", "seen", "assumed", "typical"]
"""How sure a finding is, the surest first: from the file alone; on the site or in the user's data;
resting on how a crawler reads, which its operator has not published; from what sites usually
hold."""
About = Literal["file", "serving", "pages", "logs"]
Part = Literal["line", "field", "value"]
FixMay = Direction | Literal["neither"] | None
"""The only way in which a fix may change a verdict; None if either."""

_MOST_MESSAGES = 3


def at_least(severity: Severity | Literal["never"]) -> Sequence[Severity]:
    return () if severity == "never" else SEVERITIES[: SEVERITIES.index(severity) + 1]


class Diagnostic(NamedTuple):
    """One problem in one place. All that it says is true for each of its `agents`."""

    line: int | None
    """None for the file as a whole."""
    message: str
    related: Sequence[int | None] = ()
    """Other lines that play a part."""
    example: str | None = None
    agents: Sequence[str] = ()
    fix: Sequence[Edit] = ()
    severity: Severity | None = None
    """If not the check's usual one."""
    columns: tuple[int, int] | None = None
    """The first character, from 1, and the one after the last. By default, the check's `part`."""
    basis: Basis | None = None
    """If not the check's usual one. In a finding, each has its own."""
    is_meant: bool = False
    """The owner has said so, and then nothing that follows from it is a fault."""
    explains: int | None = None
    """The line of a block that only follows from this fault."""
    urls: Sequence[str] = ()
    """All that it is about, where the message names only some."""
    found_by: str = ""
    """The id of its own check, which may have given way to that of its finding."""

    @property
    def lines(self) -> list[int]:
        return [line for line in (self.line, *self.related) if line]


def columns_of(line: Line, text: str, start: int = 0) -> tuple[int, int] | None:
    at = line.text.find(text, start)
    return (at + 1, at + 1 + len(text)) if text and at >= 0 else None


@dataclass(frozen=True)
class Finding:
    """A check's diagnostics of one severity, summed up."""

    id: str
    severity: Severity
    lines: list[int]
    message: str
    plain_remedy: str
    example: str | None = None
    """A path that shows the effect."""
    agents: list[str] = field(default_factory=list)
    fix: str | None = None
    """What `--fix ID` would do."""
    diagnostics: Sequence[Diagnostic] = field(default=(), repr=False)
    basis: Basis = "proved"
    advice: Advice | None = None
    about: About = "file"

    @property
    def remedy(self) -> str:
        return f"{self.plain_remedy} {self.advice or ''}".strip()

    @property
    def example_agents(self) -> list[str]:
        """Those for which the example is true."""
        true_for = {a for d in self.diagnostics if d.example == self.example for a in d.agents}
        return [agent for agent in self.agents if agent in true_for]


def any_at_least(findings: Iterable[Finding], severity: Severity | Literal["never"]) -> bool:
    return any(finding.severity in at_least(severity) for finding in findings)


Finder = Callable[[AuditedFile], Iterable[Diagnostic]]


@dataclass(frozen=True, eq=False)
class AuditCheck:
    """Applied to a function, it takes that as its `find`."""

    id: str
    severity: Severity
    """What the fault costs. How sure we are of it is the basis."""
    why: str
    remedy: str
    advice: Advice | None = None
    fix: str | None = None
    fix_may: FixMay = None
    summarise: Callable[[Catalogue, Sequence[Diagnostic]], str] | None = None
    """For a message other than those of the first few diagnostics."""
    about: About = "file"
    basis: Basis | None = None
    """By default, what is about the file is proved, and all else was seen."""
    part: Part = "line"
    """Where in its line the fault lies."""
    gives_way_to: Sequence[str] = ()
    """Checks that tell of the same fault on the same line, with stronger evidence or its cause."""
    find: Finder | None = None

    def __call__(self, find: Finder) -> "AuditCheck":
        return replace(self, find=find)

    @property
    def whole_remedy(self) -> str:
        return f"{self.remedy} {self.advice or ''}".strip()

    @property
    def may_fix_unnoticed(self) -> bool:
        """A fix that is there to open or block URLs never does."""
        return bool(self.fix) and self.fix_may in (None, "neither")


check = AuditCheck
Found = tuple[AuditCheck, Diagnostic]


def grouped(catalogue: Catalogue, found: Iterable[Found]) -> list[Finding]:
    """One finding for each check and severity. The worst come first, and guesses after facts."""
    groups: dict[tuple[AuditCheck, Severity], list[Diagnostic]] = {}
    for found_by, diagnostic in found:
        severity = diagnostic.severity or found_by.severity
        groups.setdefault((found_by, severity), []).append(diagnostic)
    findings = [_finding(catalogue, *key, same) for key, same in groups.items()]
    return sorted(
        findings, key=lambda one: (SEVERITIES.index(one.severity), one.basis == "typical")
    )


def _finding(
    catalogue: Catalogue, found_by: AuditCheck, severity: Severity, same: list[Diagnostic]
) -> Finding:
    same.sort(key=lambda one: one.basis in ("assumed", "typical"))
    shown = next((diagnostic for diagnostic in same if diagnostic.example), same[0])
    summed_up = same if found_by.summarise else [shown]
    agents = sorted({agent for diagnostic in summed_up for agent in diagnostic.agents})
    return Finding(
        id=found_by.id,
        severity=severity,
        lines=sorted({line for diagnostic in same for line in diagnostic.lines}),
        message=found_by.summarise(catalogue, same)
        if found_by.summarise
        else _first_messages(same),
        plain_remedy=found_by.remedy,
        example=shown.example,
        agents=sorted(agents, key=lambda one: (one not in shown.agents, catalogue.importance(one))),
        fix=found_by.fix if any(diagnostic.fix for diagnostic in same) else None,
        diagnostics=same,
        basis=same[0].basis or "proved",
        advice=found_by.advice,
        about=found_by.about,
    )


def _first_messages(diagnostics: Sequence[Diagnostic]) -> str:
    messages = list(dict.fromkeys(diagnostic.message for diagnostic in diagnostics))
    if len(messages) > _MOST_MESSAGES:
        messages[_MOST_MESSAGES:] = [f"And {len(messages) - _MOST_MESSAGES:,} more like it."]
    return " ".join(messages)
