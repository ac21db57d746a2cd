from pathlib import Path

import click

from maycrawl.analysis.diff import diff
from maycrawl.cli import options
from maycrawl.cli.diff import render
from maycrawl.cli.output import finish, write_bytes
from maycrawl.errors import InputError
from maycrawl.reports.data import to_json
from maycrawl.reports.escaping import printable
from maycrawl.reports.history import timeline_fields, timeline_text
from maycrawl.watch.store import Store, default_path, open_store

_VERSION = click.IntRange(1)


@click.command("history", short_help="Show what `watch` has recorded.")
@click.argument("site", required=False)
@click.option("--show", type=_VERSION, metavar="N", help="Print this version, byte for byte.")
@click.option("--diff", "pair", type=_VERSION, nargs=2, metavar="N M", help="Compare two versions.")
@options.database_option
@options.format_option()
def command(
    site: str | None,
    show: int | None,
    pair: tuple[int, int] | None,
    database: str | None,
    output: str,
) -> None:
    """Show a site's timeline, print a stored version, or diff two. Without SITE, list the sites.

    \b
    Examples:
      maycrawl history www.example.com
      maycrawl history www.example.com --diff 3 4
    """
    if (show and pair) or ((show or pair) and not site):
        raise InputError("Give a SITE, with either --show or --diff.")
    with open_store(Path(database) if database else default_path()) as store:
        if site is None:
            sites = store.sites()
            listed = "\n".join(map(printable, sites))
            click.echo(to_json({"sites": sites}) if output == "json" else listed)
            return
        url = store.site_named(site)
        if show:
            _show(store, url, show, output)
        elif pair:
            old, new = (store.snapshot(url, version).robots for version in pair)
            result = diff(old, new)
            click.echo(
                render(result, output, (f"version {pair[0]}", f"version {pair[1]}"), None, True)
            )
            finish(not result.equivalent)
        else:
            click.echo(
                to_json(timeline_fields(store, url))
                if output == "json"
                else timeline_text(store, url)
            )


def _show(store: Store, site: str, version: int, output: str) -> None:
    snapshot = store.snapshot(site, version)
    if output == "json":
        click.echo(to_json(snapshot._asdict() | {"body": snapshot.body.decode("utf-8", "replace")}))
    elif not snapshot.robots.exists:
        raise InputError(f"Version {version} of {site} is an HTTP {snapshot.status}, not a file.")
    else:
        write_bytes(snapshot.body)
