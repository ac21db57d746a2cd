from collections.abc import Sequence

import click

from maycrawl.app.generate import NewFile, generate
from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import finish, note, write_bytes
from maycrawl.edit.presets import PRESETS
from maycrawl.reports.generate import generate_json


@click.command("generate")
@click.option("--from", "source", type=options.FILE, metavar="SOURCE", help="The file to edit.")
@options.crawler_option(
    "--block", "block", "Shut out this crawler, or a set such as @ai. Repeatable."
)
@options.crawler_option(
    "--allow", "allow", "Let in this crawler or set. Narrower blocks stay. Repeatable."
)
@click.option(
    "--signal",
    "signals",
    multiple=True,
    metavar="USE=yes|no",
    help="Tell every crawler this of search, ai-input or ai-train. Repeatable.",
)
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="Start a new file from this platform's rules.",
)
@click.option(
    "--disallow", multiple=True, metavar="PATH", help="In a new file, block this path. Repeatable."
)
@click.option(
    "--sitemap",
    "sitemaps",
    multiple=True,
    metavar="URL",
    help="In a new file, name this sitemap. Repeatable.",
)
@click.option("--staging", is_flag=True, help="Block every crawler from everything.")
@click.option("--write", is_flag=True, help="Replace the --from file, instead of printing.")
@options.format_option()
@options.config_option
@options.project_options
def command(
    source: str | None,
    block: Sequence[str],
    allow: Sequence[str],
    signals: Sequence[str],
    preset: str | None,
    disallow: Sequence[str],
    sitemaps: Sequence[str],
    staging: bool,
    write: bool,
    output: str,
    project: Project,
) -> None:
    """Print a new robots.txt, or an edited one, after proving that the named crawlers get what
    was asked and that nobody else is affected.

    Exits with 0 if it made the file, and 2 if not.

    \b
    Examples:
      maycrawl generate --preset wordpress --block @ai-training
      maycrawl generate --from robots.txt --block @ai --allow @ai-search --write
      maycrawl generate --from robots.txt --signal ai-train=no --write
    """
    start = NewFile(preset, disallow, sitemaps, staging)
    outcome = generate(
        project, source, start, block=block, allow=allow, signals=signals, write=write
    )
    if source or block or allow or signals:
        note(f"Proved: {outcome.result.effect.headline}")
    if path := outcome.result.written_to:
        note(f"Wrote {path}.")
    if output == "json":
        finish(outcome, generate_json(outcome))
    if not write:
        write_bytes(outcome.result.robots.body)
    finish(outcome)
