import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from maycrawl.app.project import Project
from maycrawl.app.watch.records import Event
from maycrawl.app.watch.starting import watcher_of
from maycrawl.app.watch.store import default_path
from maycrawl.cli import options
from maycrawl.cli.output import note, show
from maycrawl.errors import InputError
from maycrawl.outcome import Outcome
from maycrawl.reports.data import to_json
from maycrawl.reports.history import events_text, watch_json
from maycrawl.wording import count

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@click.command("watch")
@click.argument("sites", nargs=-1, metavar="[SITE]...")
@click.option(
    "--sites",
    "site_list",
    type=options.FILE,
    metavar="FILE",
    help="A list, CSV or workbook of sites.",
)
@options.site_column_option
@options.config_option
@click.option(
    "--every", default="15m", metavar="INTERVAL", help="30s, 15m, 6h or 1d. Default: 15m."
)
@click.option("--once", is_flag=True, help="Poll once; exit with 1 if there is a new alert.")
@click.option(
    "--notify",
    multiple=True,
    metavar="URL",
    help="An Apprise URL. Repeatable. Default: those in MAYCRAWL_NOTIFY.",
)
@click.option("--file-only", is_flag=True, help="Do not read the home page, or any other.")
@options.database_option
@options.format_option()
@options.project_options
def command(
    sites: Sequence[str],
    site_list: str | None,
    column: str | None,
    every: str,
    once: bool,
    file_only: bool,
    notify: Sequence[str],
    database: str | None,
    output: str,
    project: Project,
) -> None:
    """Fetch sites' robots.txt again and again, keep each version, and send an alert when a change
    matters to crawlers. A site that goes down is such an alert, once. So is a noindex on its home
    page.

    Without a SITE or --sites, it watches the sites of maycrawl.toml. With --once, it exits with 0
    if there is no new alert, 1 if there is, and 2 if it could not run or deliver an alert.

    \b
    Examples:
      maycrawl watch https://www.example.com --notify slack://TokenA/TokenB/TokenC
      maycrawl watch --sites clients.txt --once
    """
    interval = _interval(every)

    def report(outcome: Outcome[list[Event]]) -> None:
        if output == "json" and (once or outcome.result or outcome.problems):
            show(outcome, to_json(watch_json(outcome), one_line=not once))
        else:
            show(outcome, events_text(outcome.result))

    with watcher_of(
        project,
        sites,
        Path(database) if database else default_path(),
        site_list=site_list,
        column=column,
        notify=notify or os.environ.get("MAYCRAWL_NOTIFY", "").split(),
        file_only=file_only,
    ) as watcher:
        if once:
            raise click.exceptions.Exit(watcher.poll(report).exit_status)
        note(f"Watching {count(len(watcher.sites), 'site')} every {every}. Stop with Ctrl+C.")
        with suppress(KeyboardInterrupt):
            while True:
                due = time.monotonic() + interval
                watcher.poll(report)
                time.sleep(max(due - time.monotonic(), 0))


def _interval(text: str) -> float:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?(s|m|h|d)[a-z]*(?<!ms)", text.strip().lower())
    if not found or (seconds := float(found[1]) * _SECONDS[found[2]]) < 1:
        raise InputError(
            f'--every needs a time of at least 1s with its unit, such as 15m, not "{text}".'
        )
    return seconds
