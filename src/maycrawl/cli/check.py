from collections.abc import Sequence
from functools import partial

import click

from maycrawl.app.check import check
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import finish_as
from maycrawl.gather.sources import UrlSources
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.reports.check import check_text
from maycrawl.reports.verdict_rows import check_csv, check_json


@click.command("check")
@click.argument("urls", nargs=-1, metavar="[URL]...")
@options.robots_option(help="Judge by this file or site, not by each URL's own.")
@options.agent_option("Ask about", "the main 12")
@click.option(
    "--dialect",
    type=click.Choice(list(DIALECTS)),
    help="Read the file as Google does, or by the standard.",
)
@click.option("--explain", is_flag=True, help="Also show the rules that lost or were not read.")
@options.draft_option
@options.format_option("csv")
@options.url_source_options
@options.config_option
@options.project_options
def command(
    urls: Sequence[str],
    source: str | None,
    agents: Sequence[str],
    dialect: str | None,
    explain: bool,
    output: str,
    sources: UrlSources,
    project: Project,
) -> None:
    """Say whether crawlers may fetch each URL, and which line decides.

    Exits with 0 if all are allowed, 1 if any is blocked, and 2 if there is no answer.

    \b
    Examples:
      maycrawl check 'https://www.example.com/shoes?sort=price'
      maycrawl check /checkout/ --robots robots.txt --agent @search --explain
      maycrawl check --robots robots.txt --urls Pages.csv
    """
    with options.showing_progress(sources) as sources:
        outcome = check(project, urls, sources, source, agents=agents, dialect=dialect)
    options.show_listed_urls_whole(outcome.result.urls.sources)
    text, json = partial(check_text, explain=explain), partial(check_json, explain=explain)
    finish_as(output, outcome, text=text, json=json, csv=check_csv)
