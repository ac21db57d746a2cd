from collections.abc import Sequence
from typing import Literal

import click

from maycrawl.app.page import check_target
from maycrawl.app.project import Project
from maycrawl.app.walking import Look
from maycrawl.cli import options
from maycrawl.cli.output import finish_as
from maycrawl.judge.auditing.findings import Severity
from maycrawl.reports.as_text import as_text
from maycrawl.reports.page import page_json, page_report


@click.command("page")
@click.argument("target", metavar="URL|FILE|FOLDER", type=click.Path(readable=False))
@options.robots_option(help="Judge by this draft, in place of the site's own file.")
@options.agent_option("Judge for", "Googlebot")
@click.option("--site", metavar="URL", help="Where a local file or folder will be served.")
@options.render_option
@options.desktop_option
@click.option(
    "--screenshots",
    type=click.Path(file_okay=False),
    metavar="DIR",
    help="Save what a visitor and the crawler see there. Implies --render.",
)
@options.fail_on_option
@click.option("--verbose", is_flag=True, help="List every page and resource.")
@options.draft_option
@options.format_option()
@options.config_option
@options.project_options
def command(
    target: str,
    source: str | None,
    agents: Sequence[str],
    site: str | None,
    render: bool,
    desktop: bool,
    screenshots: str | None,
    fail_on: Severity | Literal["never"],
    verbose: bool,
    output: str,
    project: Project,
) -> None:
    """Find what a page or sitemap needs and crawlers may not fetch, and a hidden noindex.

    Exits with 0 if there is no error, 1 if there is, and 2 if there is no answer.

    \b
    Examples:
      maycrawl page https://www.example.com/products/red-mug
      maycrawl page https://www.example.com --robots draft.txt --screenshots shots/
      maycrawl page dist/ --robots public/robots.txt
    """
    look = Look(agents, render, screenshots, fail_on, desktop)
    outcome = check_target(project, target, source, look, site)
    finish_as(output, outcome, text=lambda one: as_text(page_report(one), verbose), json=page_json)
