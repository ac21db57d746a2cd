from collections.abc import Sequence

import click

from maycrawl.cli import options
from maycrawl.crawlers.catalogue import catalogue, entry_for
from maycrawl.crawlers.lookup import expand, meant_by
from maycrawl.errors import InputError
from maycrawl.reports.catalogue import catalogue_text, entry_fields
from maycrawl.reports.data import to_csv, to_json


@click.command("crawlers", short_help="List the known crawlers and what blocking each costs.")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@options.format_option("csv")
def command(names: Sequence[str], output: str) -> None:
    """List the crawler catalogue, or the named tokens and sets with their notes.

    \b
    Example:
      maycrawl crawlers @ai-search Google-Extended
    """
    entries = [] if names else list(catalogue().values())
    for crawler in expand(names):
        if not (entry := entry_for(crawler.token)):
            hint = f' Did you mean "{meant}"?' if (meant := meant_by(crawler.token)) else ""
            raise InputError(f'"{crawler.token}" is not in the catalogue.{hint}')
        entries.append(entry)
    rows = [entry_fields(entry) for entry in entries]
    if output == "json":
        click.echo(to_json({"crawlers": rows}))
    elif output == "csv":
        click.echo(to_csv([rows[0].keys(), *(row.values() for row in rows)]), nl=False)
    else:
        click.echo(catalogue_text(entries, with_notes=bool(names)))
