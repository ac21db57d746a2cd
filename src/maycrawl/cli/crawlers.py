from collections.abc import Sequence
from functools import partial

import click

from maycrawl.app.crawlers import catalogue_entries
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import finish_as
from maycrawl.gather.host import Host
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.reports.catalogue import catalogue_csv, catalogue_json, catalogue_text


@click.command("crawlers")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@options.format_option("csv")
@options.config_option
def command(names: Sequence[str], output: str, config_path: str | None) -> None:
    """List the crawler catalogue, or the named crawlers and sets with their notes.

    \b
    Example:
      maycrawl crawlers @ai-search Google-Extended
    """
    outcome = catalogue_entries(Project(Host(Fetcher()), config_path).catalogue, names)
    text = partial(catalogue_text, with_notes=bool(names))
    finish_as(output, outcome, text=text, json=catalogue_json, csv=catalogue_csv)
