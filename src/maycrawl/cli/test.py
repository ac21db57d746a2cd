from collections.abc import Sequence
from functools import partial
from typing import Literal

import click

from maycrawl.app.project import Project
from maycrawl.app.test import run_gate
from maycrawl.cli import options
from maycrawl.cli.output import finish_as, note
from maycrawl.gather.sources import UrlSources
from maycrawl.reports.gate import gate_annotations, gate_json, gate_text
from maycrawl.reports.junit import junit


@click.command("test")
@click.argument("named", type=options.FILE, metavar="[SOURCE]", required=False)
@options.config_option
@options.robots_option(help="The same as SOURCE.")
@options.env_option
@click.option("--live", is_flag=True, help="Test the live file, and compare it with SOURCE.")
@options.number_option(
    "--wait",
    type=click.FloatRange(0, 86_400),
    default=0,
    metavar="SECONDS",
    help="With --live, keep trying for this long.",
)
@click.option(
    "--fail-on",
    type=click.Choice(["access", "any"]),
    default="any",
    help="With --live, which differences from SOURCE fail. Default: any, which also counts a "
    "changed preference or Crawl-delay, and a lost Sitemap or License.",
)
@options.agent_option("Require your URLs to be open to", "Googlebot and Bingbot")
@click.option("--verbose", is_flag=True, help="Also list the checks that pass.")
@options.draft_option
@options.format_option("junit", "github")
@options.url_source_options
@options.project_options
def command(
    named: str | None,
    source: str | None,
    live: bool,
    wait: float,
    fail_on: Literal["access", "any"],
    agents: Sequence[str],
    verbose: bool,
    output: str,
    sources: UrlSources,
    project: Project,
) -> None:
    """Check robots.txt against maycrawl.toml, and that it does not block the whole site.

    SOURCE defaults to the file that maycrawl.toml names. Every URL from --urls, --log or --sitemap
    must be allowed too. Exits with 0 if all checks pass, 1 if any fails, and 2 if there is no
    answer.

    \b
    Examples:
      maycrawl test public/robots.txt
      maycrawl test --env production --live --wait 120
    """
    if named and source:
        raise click.UsageError("Give the file once, as SOURCE or with --robots.")
    with options.showing_progress(sources) as sources:
        outcome = run_gate(
            project,
            named or source,
            sources,
            live=live,
            wait=wait,
            fail_on=fail_on,
            agents=agents,
            on_retry=lambda left: note(f"Not there yet; trying for {left:.0f} more seconds."),
        )
    finish_as(
        output,
        outcome,
        text=partial(gate_text, verbose=verbose),
        json=gate_json,
        junit=lambda one: junit(one.result.file.label, one.result.checks, one.problems),
        github=gate_annotations,
    )
