"""A run's problems in each format, so that a partial result never looks whole."""

from collections.abc import Sequence

from maycrawl.outcome import Problem, messages, not_checked_words
from maycrawl.reports.escaping import markdown_text
from maycrawl.reports.terminal import Text
from maycrawl.wording import first_few

INCOMPLETE = "This result is incomplete."
_MOST_MESSAGES = 10


def add_trouble(text: Text, problems: Sequence[Problem]) -> None:
    """Beside a text, the warnings are on standard error."""
    if words := not_checked_words(problems):
        text.gap()
        text.add(words, style="note")
    if errors := messages(problems, "error"):
        text.heading(INCOMPLETE, "bad")
        for error in first_few(errors, _MOST_MESSAGES):
            text.add(error, 2)


def trouble_markdown(problems: Sequence[Problem], headline: str = INCOMPLETE) -> list[str]:
    lines = []
    if errors := messages(problems, "error"):
        lines += [f"> **{headline}**", ">"]
        lines += [f"> - {markdown_text(error)}" for error in first_few(errors, _MOST_MESSAGES)]
        lines.append("")
    for warning in first_few(messages(problems, "warning"), _MOST_MESSAGES):
        lines += [f"> Warning: {markdown_text(warning)}", ""]
    if words := not_checked_words(problems):
        lines += [f"> {markdown_text(words)}", ""]
    return lines
