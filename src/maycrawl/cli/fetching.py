"""What the commands that fetch many pages share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from maycrawl.cli import options
from maycrawl.gather.crawling.pace import DEFAULT_RATE

rate_option = options.number_option(
    "--rate",
    type=click.FloatRange(0, 1e9),
    default=DEFAULT_RATE,
    metavar="N",
    help=f"Requests a second; 0 lifts the limit. Default: {DEFAULT_RATE:g}.",
)


@contextmanager
def growing_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Its end moves as more pages become known."""
    is_hidden = not sys.stderr.isatty()
    with click.progressbar(
        length=1, label=label, file=sys.stderr, show_pos=True, show_eta=False, hidden=is_hidden
    ) as bar:

        def advance(done: int, known: int) -> None:
            bar.length, bar.finished = max(known, done), False
            bar.update(done - bar.pos)

        yield advance
