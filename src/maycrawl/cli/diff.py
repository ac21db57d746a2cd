from collections.abc import Sequence
from functools import partial

import click

from maycrawl.app.diff import FailOn, compare
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import finish_as
from maycrawl.gather.sources import UrlSources
from maycrawl.reports.as_html import as_html
from maycrawl.reports.as_markdown import as_markdown
from maycrawl.reports.diff import FOR_A_COMMENT, diff_report, diff_text
from maycrawl.reports.diff_data import diff_csv, diff_json
from maycrawl.site.urls import Mark


@click.command("diff")
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE, required=False)
@options.agent_option("Compare only for", "all")
@click.option(
    "--fail-on",
    type=click.Choice(["blocked", "opened", "access", "any"]),
    default="any",
    help="Which changes give exit status 1. Default: any, which "
    "also counts a changed preference or Crawl-delay, and a lost Sitemap or License.",
)
@click.option("--verbose", is_flag=True, help="Show every change, however many.")
@options.config_option
@options.env_option
@options.format_option("markdown", "html", "csv")
@options.url_source_options
@options.project_options
def command(
    old: str,
    new: str | None,
    agents: Sequence[str],
    fail_on: FailOn,
    verbose: bool,
    output: str,
    sources: UrlSources,
    project: Project,
) -> None:
    """Prove that OLD and NEW treat every URL the same, or show what is newly blocked and opened.

    Each is a file, - or a site; NEW defaults to the file in maycrawl.toml. Exits with 0 if
    nothing changes for any crawler, 1 if something does, and 2 if there is no answer.

    \b
    Examples:
      maycrawl diff https://www.example.com public/robots.txt
      git show main:robots.txt | maycrawl diff - robots.txt --format markdown
    """
    with options.showing_progress(sources) as sources:
        outcome = compare(
            project,
            old,
            new,
            sources,
            agents=agents,
            fail_on=fail_on,
            in_depth=True,
            needs_urls=output == "csv",
        )
    urls = outcome.result.diff.real_urls
    options.show_listed_urls_whole(urls.sources if urls else Mark(0))
    finish_as(
        output,
        outcome,
        text=partial(diff_text, everything=verbose),
        json=diff_json,
        markdown=lambda one: as_markdown(diff_report(one, FOR_A_COMMENT)),
        html=lambda one: as_html(diff_report(one)),
        csv=diff_csv,
    )
