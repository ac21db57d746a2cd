from pathlib import Path

import click

from maycrawl.app.history import compare_versions, site_overviews, stored_version, timeline
from maycrawl.app.watch.store import default_path
from maycrawl.cli import options
from maycrawl.cli.output import finish, finish_as, write_bytes
from maycrawl.errors import InputError
from maycrawl.reports.diff import diff_text
from maycrawl.reports.diff_data import diff_json
from maycrawl.reports.history import (
    overview_json,
    overview_text,
    stored_version_json,
    timeline_json,
    timeline_text,
)

_VERSION = click.IntRange(1)


@click.command("history")
@click.argument("site", required=False)
@options.number_option(
    "--show", "version", type=_VERSION, metavar="N", help="Print this version, byte for byte."
)
@options.number_option(
    "--diff", "pair", type=_VERSION, nargs=2, metavar="N M", help="Compare two versions."
)
@options.database_option
@options.format_option()
def command(
    site: str | None,
    version: int | None,
    pair: tuple[int, int] | None,
    database: str | None,
    output: str,
) -> None:
    """Show a site's timeline, print a stored version, or diff two. Without SITE, show how each
    watched site stands, and when it was last seen.

    Exits with 0, or with 2 if there is no answer. With --diff, it exits as `diff` does.

    \b
    Examples:
      maycrawl history www.example.com
      maycrawl history www.example.com --diff 3 4
    """
    if (version and pair) or ((version or pair) and not site):
        raise InputError("Give a SITE, with either --show or --diff.")
    path, is_json = Path(database) if database else default_path(), output == "json"
    if site is None:
        finish_as(output, site_overviews(path), text=overview_text, json=overview_json)
    if pair:
        compared = compare_versions(path, site, *pair)
        finish(compared, diff_json(compared) if is_json else diff_text(compared, everything=True))
    if version:
        stored = stored_version(path, site, version, must_be_file=not is_json)
        if is_json:
            finish(stored, stored_version_json(stored))
        write_bytes(stored.result.body)
        finish(stored)
    finish_as(output, timeline(path, site), text=timeline_text, json=timeline_json)
