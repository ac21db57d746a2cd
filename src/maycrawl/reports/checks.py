"""The checks' own text, for `explain` and for the docs."""

from collections.abc import Sequence

from maycrawl.auditing.findings import SEVERITIES, Check
from maycrawl.reports.audit import SEVERITY_STYLES
from maycrawl.reports.terminal import Text


def by_severity(checks: Sequence[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: (SEVERITIES.index(check.severity), check.id))


def check_fields(check: Check) -> dict[str, object]:
    return {name: getattr(check, name) for name in ("id", "severity", "why", "remedy", "fix")}


def checks_text(checks: Sequence[Check], in_full: bool) -> str:
    text = Text()
    for check in checks:
        text.labelled((check.severity, SEVERITY_STYLES[check.severity]), check.id, pad=9)
        if in_full:
            text.labelled(("why", "note"), check.why, pad=9)
            text.labelled(("remedy", "note"), check.remedy, pad=9)
            if check.fix:
                text.labelled(("fix", "note"), f"{check.fix}: audit --fix {check.id}", pad=9)
            text.gap()
    return str(text)


def checks_markdown(checks: Sequence[Check]) -> str:
    def escaped(words: str) -> str:
        return words.replace("*", r"\*").replace("<", r"\<").replace("$", r"\$")

    lines = ["# Checks", "", "Made by `make docs` from the checks' own text."]
    for check in checks:
        lines += [
            "",
            f"## {check.id}",
            "",
            f"**{check.severity.capitalize()}.** {escaped(check.why)}",
        ]
        lines += ["", f"Remedy: {escaped(check.remedy)}"]
        if check.fix:
            lines += ["", f"`--fix {check.id}`: {escaped(check.fix)}."]
    return "\n".join(lines)
