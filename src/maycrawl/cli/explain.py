from collections.abc import Sequence

import click

from maycrawl.auditing.registry import CHECKS, known_ids
from maycrawl.cli import options
from maycrawl.reports.checks import by_severity, check_fields, checks_markdown, checks_text
from maycrawl.reports.data import to_json


@click.command("explain", short_help="Describe an audit check, or list them all.")
@click.argument("ids", nargs=-1, metavar="[ID]...", shell_complete=options.complete_check_id)
@options.format_option("markdown")
def command(ids: Sequence[str], output: str) -> None:
    """Say what a finding means and how to mend it. Without an ID, list the checks.

    \b
    Example:
      maycrawl explain group-drops-shared-rules
    """
    checks = [CHECKS[id] for id in known_ids(ids)] or by_severity(list(CHECKS.values()))
    if output == "json":
        click.echo(to_json({"checks": [check_fields(check) for check in checks]}))
    elif output == "markdown":
        click.echo(checks_markdown(checks))
    else:
        click.echo(checks_text(checks, in_full=bool(ids)))
