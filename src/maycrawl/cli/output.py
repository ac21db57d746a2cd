"""Results go to stdout; warnings and errors to stderr."""

import sys
from collections.abc import Iterable
from typing import NoReturn

import click

from maycrawl.outcome import Outcome, messages
from maycrawl.reports.terminal import Text
from maycrawl.wording import first_few

FORMAT_KEY = "maycrawl.format"
"""Where click's context holds the --format, for a run that ends in an error."""

_MOST_MESSAGES = 20


def tell(label: str, style: str, texts: Iterable[str]) -> None:
    for message in first_few(list(dict.fromkeys(texts)), _MOST_MESSAGES):
        text = Text()
        if not sys.stderr.isatty():
            text.width = 10_000  # a log is searched, so keep each message on one line
        text.labelled((f"{label}:", style), message)
        click.echo(str(text), err=True)


def note(*texts: str) -> None:
    tell("note", "note", texts)


def warn(*texts: str) -> None:
    tell("warning", "warn", texts)


def complain(*texts: str) -> None:
    tell("error", "bad", texts)


def write_bytes(data: bytes) -> None:
    """Byte for byte, except on a terminal, which a site's text must not drive."""
    if sys.stdout.isatty():
        from maycrawl.reports.escaping import visible

        for line in data.splitlines():
            click.echo(visible(line.decode("utf-8-sig", "replace")))
    else:
        click.echo(data, nl=False)


def show(outcome: Outcome[object], report: str | Iterable[str] = "", is_text: bool = False) -> None:
    """The report, whole or in pieces, with the run's problems around it."""
    note(*messages(outcome.problems, "note"))
    warn(*outcome.warnings)
    if not isinstance(report, str):
        for piece in report:
            click.echo(piece, nl=False)
    elif report:
        click.echo(report)
    # A text report ends with the errors, and a terminal need not show them twice.
    if not (is_text and report and sys.stdout.isatty() and sys.stderr.isatty()):
        complain(*outcome.errors)


def finish(
    outcome: Outcome[object], report: str | Iterable[str] = "", is_text: bool = False
) -> NoReturn:
    show(outcome, report, is_text)
    raise click.exceptions.Exit(outcome.exit_status)
