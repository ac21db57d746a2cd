import os
from pathlib import Path

import click

from maycrawl.analysis.expectations import run_checks
from maycrawl.analysis.pins import pins_for
from maycrawl.cli import options
from maycrawl.cli.output import finish, warn
from maycrawl.errors import InputError
from maycrawl.reports.config_file import config_text
from maycrawl.reports.data import to_json
from maycrawl.reports.escaping import printable
from maycrawl.sources.config import DEFAULT_NAME
from maycrawl.sources.network import Network
from maycrawl.wording import count


@click.command("init", short_help="Write a maycrawl.toml that pins today's behaviour.")
@click.argument("source", type=options.FILE)
@click.option("--config", "path", default=DEFAULT_NAME, metavar="FILE", help="Where to write it.")
@options.format_option()
@options.evidence_options
@options.network_options
def command(
    source: str, path: str, output: str, url_sources: options.UrlSources, network: Network
) -> None:
    """Write a maycrawl.toml that passes today: the home page open, today's blocks, today's AI
    policy, and critical URLs from any URL sources. It never overwrites a file.

    \b
    Example:
      maycrawl init public/robots.txt --urls Pages.csv
    """
    options.only_one_stdin(source, *url_sources.given)
    if os.path.lexists(path):
        raise InputError(f"{path} already exists, and was left as it is.")
    file = options.load_and_warn(source, network)
    if not file.robots.exists and file.robots.status not in (404, 410):
        raise InputError(f"{file.label} answered HTTP {file.robots.status}: nothing to pin.")
    evidence = url_sources.evidence(network, file)
    with options.reading(evidence):
        pins = pins_for(file.robots, evidence.governed_by(file) if evidence else ())
    if evidence and evidence.log.errors:
        finish(False, evidence.log.errors)
    for failure in run_checks(file.robots, [])[0].failures:
        warn(f"{failure.message} {path} now expects that; remove it there unless it is meant.")

    robots = file.path and Path(os.path.relpath(file.path, Path(path).parent)).as_posix()
    with Path(path).open("x", encoding="utf-8") as target:
        target.write(config_text(pins, robots, file.origin))
    if output == "json":
        click.echo(to_json({"config": path, "passed": True, "failures": []}))
    else:
        next_step = "maycrawl test" + f" --config {path}" * (path != DEFAULT_NAME)
        next_step += " --robots SOURCE" * (not robots and not file.origin)
        click.echo(
            printable(f"Wrote {path} with {count(len(pins), 'expectation')}. Next: {next_step}")
        )
