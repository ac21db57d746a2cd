from collections.abc import Sequence
from functools import partial

import click

from maycrawl.app.explain import described_checks
from maycrawl.cli import options
from maycrawl.cli.output import finish_as
from maycrawl.reports.checks import checks_json, checks_markdown, checks_text


@click.command("explain")
@click.argument("ids", nargs=-1, metavar="[ID]...", shell_complete=options.complete_check_id)
@options.format_option("markdown")
def command(ids: Sequence[str], output: str) -> None:
    """Say what a finding means and how to mend it. Without an ID, list the checks.

    \b
    Example:
      maycrawl explain group-drops-shared-rules
    """
    text = partial(checks_text, in_full=bool(ids))
    finish_as(output, described_checks(ids), text=text, json=checks_json, markdown=checks_markdown)
