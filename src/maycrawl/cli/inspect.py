from collections.abc import Sequence

import click

from maycrawl.app.inspect import InspectOptions, inspect
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.fetching import growing_bar, rate_option
from maycrawl.cli.output import finish_as, note
from maycrawl.gather.crawling.following import Manners
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.inspection import Want
from maycrawl.reports.as_html import as_html
from maycrawl.reports.as_text import as_text
from maycrawl.reports.inspect import inspect_csv, inspect_json, inspect_report


@click.command("inspect")
@click.argument("urls", nargs=-1, metavar="[URL]...")
@click.option(
    "--want",
    type=click.Choice(["found", "gone"], case_sensitive=False),
    help="Whether the URLs should be in search, or leave it. Default: found.",
)
@options.robots_option(help="Judge the site by this draft, and not by its live file.")
@options.draft_option
@options.agent_option("Judge for", "Googlebot")
@click.option("--as-crawlers", is_flag=True, help="Also ask under each crawler's own User-Agent.")
@rate_option
@click.option(
    "--save", type=click.Path(dir_okay=False), metavar="FILE", help="Keep the answers, for --crawl."
)
@click.option(
    "--crawl",
    "saved",
    type=options.FILE,
    metavar="FILE",
    help="Judge saved answers, and fetch nothing.",
)
@click.option("--verbose", is_flag=True, help="Show every cause, and more URLs of each.")
@options.format_option("csv", "html")
@options.source_options(without=["logs", "crawls", "log_format", "since", "until"])
@options.config_option
@options.project_options
def command(
    urls: Sequence[str],
    want: Want | None,
    source: str | None,
    agents: Sequence[str],
    as_crawlers: bool,
    rate: float,
    save: str | None,
    saved: str | None,
    verbose: bool,
    output: str,
    sources: UrlSources,
    project: Project,
) -> None:
    """Fetch each URL and its redirects. Say what robots.txt, the server, a noindex or a canonical
    URL make of it, and what to do next.

    Exits with 0 if no URL needs an action, 1 if any does, and 2 if any outcome is unknown. Ctrl-C
    gives the results so far.

    \b
    Examples:
      maycrawl inspect https://www.example.com/shoes
      maycrawl inspect --urls Pages.csv --draft new.example.com=robots.txt
      maycrawl inspect --urls Coverage-Drilldown.zip --want gone
    """
    with growing_bar("Fetching") as on_progress:
        manners = Manners(rate, on_progress=on_progress, on_note=note)
        settings = InspectOptions(agents, as_crawlers, want, manners, save, saved)
        outcome = inspect(project, urls, sources, source, settings)
    finish_as(
        output,
        outcome,
        text=lambda one: as_text(inspect_report(one), verbose),
        json=inspect_json,
        csv=inspect_csv,
        html=lambda one: as_html(inspect_report(one)),
    )
