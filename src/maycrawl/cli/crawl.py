from collections.abc import Sequence
from typing import Literal

import click

from maycrawl.app.crawl import DEFAULT_PAGES, CrawlOptions, crawl
from maycrawl.app.project import Project
from maycrawl.app.walking import Look
from maycrawl.cli import options
from maycrawl.cli.fetching import growing_bar, rate_option
from maycrawl.cli.output import finish_as, note
from maycrawl.judge.auditing.findings import Severity
from maycrawl.reports.as_html import as_html
from maycrawl.reports.as_text import as_text
from maycrawl.reports.crawl import crawl_csv, crawl_json, crawl_report


@click.command("crawl")
@click.argument("target", metavar="SITE|FOLDER", type=click.Path(readable=False))
@options.robots_option(help="Judge by this draft. The live file still says what is fetched.")
@options.agent_option("Judge for", "Googlebot")
@options.number_option(
    "--max-pages",
    type=click.IntRange(1),
    metavar="N",
    help=f"Default: {DEFAULT_PAGES}, or all of a folder.",
)
@rate_option
@options.render_option
@options.desktop_option
@click.option(
    "--fetch-blocked",
    is_flag=True,
    help="On your own site: also read the pages that the live file blocks.",
)
@click.option(
    "--save", type=click.Path(dir_okay=False), metavar="FILE", help="Keep the crawl, for --crawl."
)
@click.option("--site", metavar="URL", help="Where a folder will be served.")
@options.fail_on_option
@click.option("--verbose", is_flag=True, help="Show every rule, and more URLs of each.")
@options.draft_option
@options.format_option("csv", "html")
@options.config_option
@options.project_options
def command(
    target: str,
    source: str | None,
    agents: Sequence[str],
    max_pages: int | None,
    rate: float,
    render: bool,
    desktop: bool,
    fetch_blocked: bool,
    save: str | None,
    site: str | None,
    fail_on: Severity | Literal["never"],
    verbose: bool,
    output: str,
    project: Project,
) -> None:
    """Follow a site's links and sitemaps, and show by rule what is blocked of all that it links to
    and loads.

    Exits with 0 if there is no error, 1 if there is, and 2 if the crawl is incomplete. Ctrl-C gives
    the results so far.

    \b
    Examples:
      maycrawl crawl https://www.example.com --robots draft.txt
      maycrawl crawl https://www.example.com --max-pages 5000 --save site.crawl
      maycrawl crawl dist/
    """
    with growing_bar("Crawling") as on_progress:
        settings = CrawlOptions(max_pages, rate, fetch_blocked, save, site, on_progress, note)
        outcome = crawl(
            project, target, source, Look(agents, render, None, fail_on, desktop), settings
        )
    finish_as(
        output,
        outcome,
        text=lambda one: as_text(crawl_report(one), verbose),
        json=crawl_json,
        csv=crawl_csv,
        html=lambda one: as_html(crawl_report(one)),
    )
