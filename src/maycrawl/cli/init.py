import click

from maycrawl.app.init import write_first_config
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import finish
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.expectations import DEFAULT_NAME
from maycrawl.reports.gate import init_json, init_text


@click.command("init")
@click.argument("source", type=options.FILE)
@click.option("--config", "path", default=DEFAULT_NAME, metavar="FILE", help="Where to write it.")
@options.format_option()
@options.url_source_options
@options.project_options
def command(source: str, path: str, output: str, sources: UrlSources, project: Project) -> None:
    """Write a maycrawl.toml that passes today: the home page open, today's blocks, today's AI
    policy, and critical URLs from any that you give. It never overwrites a file.

    Exits with 0 if it wrote the file, and 2 if not.

    \b
    Example:
      maycrawl init public/robots.txt --urls Pages.csv
    """
    with options.showing_progress(sources) as sources:
        outcome = write_first_config(project, source, path, sources)
    finish(outcome, init_json(outcome) if output == "json" else init_text(outcome.result))
