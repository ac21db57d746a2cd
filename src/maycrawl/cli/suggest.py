from collections.abc import Sequence

import click

from maycrawl.app.project import Project
from maycrawl.app.suggest import suggest
from maycrawl.cli import options
from maycrawl.cli.output import finish, note, show, write_bytes
from maycrawl.gather.sources import UrlSources
from maycrawl.reports.suggest import suggest_json, suggest_text


@click.command("suggest")
@click.argument("source", type=options.FILE)
@options.url_source_options
@options.agent_option("Count only the hits of", "all that follow links")
@click.option(
    "--write", is_flag=True, help="Add the rules to the file, instead of printing a patch."
)
@options.format_option()
@options.config_option
@options.project_options
def command(
    source: str,
    sources: UrlSources,
    agents: Sequence[str],
    write: bool,
    output: str,
    project: Project,
) -> None:
    """Propose the few rules that save the most crawler hits in your logs, and that block no URL
    which is known to matter. The edit is proved to open nothing.

    It needs --log, and something that says what matters: clicks, a sitemap, a crawl, or visits
    from search in the logs. Exits with 0 if it has an answer, and 2 if not.

    \b
    Examples:
      maycrawl suggest robots.txt --log access.log --urls Pages.csv --sitemaps
      maycrawl suggest robots.txt --log /var/log/nginx --crawl site.crawl --write
    """
    with options.showing_progress(sources) as sources:
        outcome = suggest(project, source, sources, agents=agents, write=write)
    if path := outcome.result.written_to:
        note(f"Wrote {path}.")
    if output == "json":
        finish(outcome, suggest_json(outcome))
    show(outcome, suggest_text(outcome), tells_errors=True)
    if outcome.result.patch and not write:
        write_bytes(b"\n" + outcome.result.patch)
