"""The checks' own text, for `explain` and for the docs."""

from maycrawl.judge.auditing.findings import AuditCheck
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.data import document
from maycrawl.reports.terminal import Text

_STYLES = {"error": "bad", "warning": "warn", "info": "note"}
_INTRODUCTION = """\
Each finding of `audit`, `page`, `crawl` and `logs` comes from one of these checks. Look it up by
the id that the report shows. Errors come first, then warnings, then info. The severity in bold is
the usual one, and the text says when it differs. [How matching works](matching.md) explains
groups, rules and patterns.

<!-- `make docs` writes this page from the checks' own text. -->"""


def checks_json(outcome: Outcome[list[AuditCheck]]) -> json_types.ExplainJson:
    return {
        **document(outcome.problems),
        "checks": [
            {"id": c.id, "severity": c.severity, "why": c.why, "remedy": c.remedy, "fix": c.fix}
            for c in outcome.result
        ],
    }


def checks_text(outcome: Outcome[list[AuditCheck]], in_full: bool) -> str:
    text = Text()
    for check in outcome.result:
        text.labelled((check.severity, _STYLES[check.severity]), check.id, pad=9)
        if in_full:
            text.labelled(("why", "note"), check.why, pad=9)
            text.labelled(("remedy", "note"), check.whole_remedy, pad=9)
            if check.fix:
                text.labelled(("fix", "note"), f"{check.fix}: audit --fix {check.id}", pad=9)
            text.gap()
    return str(text)


def checks_markdown(outcome: Outcome[list[AuditCheck]]) -> str:
    def escaped(words: str) -> str:
        return words.replace("*", r"\*").replace("<", r"\<").replace("$", r"\$")

    paragraphs = ["# Checks", _INTRODUCTION]
    for check in outcome.result:
        title = f"{check.severity.capitalize()}: {heading_of(check.id).title}."
        paragraphs += [f"## {check.id}", f"**{title}** {escaped(check.why)}"]
        paragraphs.append(f"Remedy: {escaped(check.whole_remedy)}")
        if check.fix:
            paragraphs.append(f"`--fix {check.id}`: {escaped(check.fix)}.")
    return "\n\n".join(paragraphs)
