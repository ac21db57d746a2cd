"""Results go to stdout; warnings and errors to stderr."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NoReturn, TypeVar

import click

from maycrawl.outcome import Outcome, messages
from maycrawl.reports.escaping import visible
from maycrawl.reports.terminal import Text
from maycrawl.wording import first_few

FORMAT_KEY = "maycrawl.format"
"""Where click's context holds the --format, for a run that ends in an error."""

Printed = str | Iterator[str] | Mapping[str, object]
"""Whole, in pieces, or as the fields of a JSON document."""
Answer = TypeVar("Answer")

_MOST_MESSAGES = 20


def _tell(label: str, style: str, texts: Iterable[str]) -> None:
    for message in first_few(list(dict.fromkeys(texts)), _MOST_MESSAGES):
        text = Text()
        if not sys.stderr.isatty():
            text.width = 10_000  # a log is searched, so keep each message on one line
        text.labelled((f"{label}:", style), message)
        click.echo(str(text), err=True)


def note(*texts: str) -> None:
    _tell("note", "note", texts)


def warn(*texts: str) -> None:
    _tell("warning", "warn", texts)


def complain(*texts: str) -> None:
    _tell("error", "bad", texts)


def write_bytes(data: bytes) -> None:
    """Byte for byte, except on a terminal, which a site's text must not drive."""
    if sys.stdout.isatty():
        for line in data.splitlines():
            click.echo(visible(line.decode("utf-8-sig", "replace")))
    else:
        click.echo(data, nl=False)


def show(outcome: Outcome[object], report: Printed = "", tells_errors: bool = False) -> None:
    """The report, with the run's problems around it."""
    note(*messages(outcome.problems, "note"))
    warn(*outcome.warnings)
    if isinstance(report, Mapping):
        from maycrawl.reports.data import to_json  # `--version` starts sooner without it

        click.echo(to_json(report))
    elif not isinstance(report, str):
        for piece in report:
            click.echo(piece, nl=False)
    elif report:
        click.echo(report)
    # A terminal need not show the errors twice.
    if not (tells_errors and report and sys.stdout.isatty() and sys.stderr.isatty()):
        complain(*outcome.errors)


def finish(outcome: Outcome[object], report: Printed = "", tells_errors: bool = False) -> NoReturn:
    show(outcome, report, tells_errors)
    # To free a long list URL by URL takes time. A cycle is left alone when the process ends.
    cycle: list[object] = [outcome]
    cycle.append(cycle)
    raise click.exceptions.Exit(outcome.exit_status)


def finish_as(
    output: str, outcome: Outcome[Answer], **formats: Callable[[Outcome[Answer]], Printed]
) -> NoReturn:
    """Makes only the report that --format names. A text must end with any errors."""
    finish(outcome, formats[output](outcome), tells_errors=output == "text")
