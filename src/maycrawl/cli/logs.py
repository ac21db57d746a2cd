from collections.abc import Sequence
from functools import partial
from typing import Literal

import click

from maycrawl.app.logs import LogsOptions, logs
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import finish_as
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.auditing.findings import Severity
from maycrawl.reports.as_html import as_html
from maycrawl.reports.logs import logs_json, logs_report, logs_text


@click.command("logs")
@click.argument("files", metavar="[FILE]...", type=options.FILE, nargs=-1)
@options.robots_option(help="Judge the requests by this file. Default: that of --site.")
@options.agent_option("Show only", "all")
@options.source_options(without=("logs", "sitemaps", "declared_sitemaps", "crawls"))
@click.option("--verify", is_flag=True, help="Check addresses by operators' lists and by DNS.")
@click.option(
    "--ranges", multiple=True, metavar="NAME=FILE", help="Check this crawler by a saved list."
)
@options.database_option
@options.fail_on_option
@options.scheduler_option
@click.option("--verbose", is_flag=True, help="Show every crawler, and more rows of each.")
@options.draft_option
@options.format_option("html")
@options.config_option
@options.project_options
def command(
    files: Sequence[str],
    source: str | None,
    agents: Sequence[str],
    sources: UrlSources,
    verify: bool,
    ranges: Sequence[str],
    database: str | None,
    fail_on: Severity | Literal["never"],
    verbose: bool,
    output: str,
    project: Project,
) -> None:
    """Show each crawler's hits in access logs by day, status, section and parameter, what it got
    for robots.txt, and whether it obeys. A FILE may be a folder, or compressed.

    Exits with 0 if there is no error, 1 if there is, and 2 if the result is incomplete.

    \b
    Examples:
      maycrawl logs access.log --robots robots.txt
      maycrawl logs /var/log/nginx --site www.example.com --since 2026-12-01 --verify
      maycrawl logs access.log --urls Pages.csv --format html > crawlers.html
    """
    settings = LogsOptions(source, agents, database, verify, ranges, fail_on)
    with options.showing_progress(sources._replace(logs=files)) as sources:
        outcome = logs(project, sources, settings)
    text = partial(logs_text, verbose=verbose)
    finish_as(
        output, outcome, text=text, json=logs_json, html=lambda one: as_html(logs_report(one))
    )
