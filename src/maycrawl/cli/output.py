"""Results go to stdout; warnings and errors to stderr."""

import sys
from collections.abc import Iterable
from typing import NoReturn

import click

from maycrawl.reports.terminal import Text

FINE, BAD, NO_ANSWER = 0, 1, 2
_MOST_MESSAGES = 20


def tell(label: str, style: str, messages: Iterable[str]) -> None:
    distinct = list(dict.fromkeys(messages))
    if len(distinct) > _MOST_MESSAGES:
        distinct[_MOST_MESSAGES:] = [f"And {len(distinct) - _MOST_MESSAGES:,} more."]
    for message in distinct:
        text = Text()
        if not sys.stderr.isatty():
            text.width = 10_000  # a log is searched, so keep each message on one line
        text.labelled((f"{label}:", style), message)
        click.echo(str(text), err=True)


def note(*messages: str) -> None:
    tell("note", "note", messages)


def warn(*messages: str) -> None:
    tell("warning", "warn", messages)


def complain(*messages: str) -> None:
    tell("error", "bad", messages)


def write_bytes(data: bytes) -> None:
    """Byte for byte, except on a terminal, which a site's text must not drive."""
    if sys.stdout.isatty():
        from maycrawl.reports.escaping import printable

        for line in data.splitlines():
            click.echo(printable(line.decode("utf-8-sig", "replace")))
    else:
        click.echo(data, nl=False)


def finish(is_bad: bool, errors: Iterable[str] = ()) -> NoReturn:
    problems = list(errors)
    complain(*problems)
    raise click.exceptions.Exit(NO_ANSWER if problems else BAD if is_bad else FINE)
