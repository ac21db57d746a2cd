import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

import click

from maycrawl.cli import options
from maycrawl.cli.output import finish, note, warn
from maycrawl.errors import InputError
from maycrawl.reports.data import to_json
from maycrawl.reports.history import event_fields, events_text
from maycrawl.sources.config import load_config
from maycrawl.sources.evidence import Evidence
from maycrawl.sources.network import Network
from maycrawl.watch.alerts import Target
from maycrawl.watch.records import Event
from maycrawl.watch.sites import sites_to_watch
from maycrawl.watch.store import default_path, open_store
from maycrawl.watch.watcher import Watcher
from maycrawl.wording import count

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


@click.command("watch", short_help="Alert when a live robots.txt changes what crawlers may do.")
@click.argument("named", nargs=-1, metavar="[SITE]...")
@click.option("--sites", "site_list", type=options.FILE, metavar="FILE", help="A list of sites.")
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
@options.database_option
@options.format_option()
@options.network_options
def command(
    named: Sequence[str],
    site_list: str | None,
    config_path: str | None,
    every: str,
    once: bool,
    notify: Sequence[str],
    database: str | None,
    output: str,
    network: Network,
) -> None:
    """Poll sites, keep each version of their robots.txt, and alert on consequences.

    Without a SITE or --sites, watches the sites of maycrawl.toml.

    \b
    Examples:
      maycrawl watch https://www.example.com --notify slack://TokenA/TokenB/TokenC
      maycrawl watch --sites clients.txt --once
    """
    interval = _interval(every)
    listed = _listed_sites(site_list, network) if site_list else []
    sites = sites_to_watch([*named, *listed], load_config(config_path), bool(config_path), network)
    urls = notify or os.environ.get("MAYCRAWL_NOTIFY", "").split()
    targets = [Target(url, number) for number, url in enumerate(urls, 1)]

    def show(events: list[Event]) -> None:
        if output == "json" and (once or events):
            click.echo(to_json({"events": event_fields(events)}, one_line=not once))
        elif events:
            click.echo(events_text(events))

    with open_store(Path(database) if database else default_path(), create=True) as store:
        watcher = Watcher(store, sites, network, targets)
        if not once:
            note(f"Watching {count(len(sites), 'site')} every {every}. Stop with Ctrl+C.")
        try:
            while True:
                due = time.monotonic() + interval
                events, warnings = watcher.poll(show)
                warn(*warnings)
                if once:
                    has_news = any(event.alert for event in events)
                    finish(
                        has_news,
                        ["An alert is still undelivered."] * bool(warnings and not has_news),
                    )
                time.sleep(max(due - time.monotonic(), 0))
        except KeyboardInterrupt:
            if once:
                raise


def _interval(text: str) -> float:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?(s|m|h|d)[a-z]*(?<!ms)", text.strip().lower())
    if not found or (seconds := float(found[1]) * _SECONDS[found[2]]) < 1:
        raise InputError(
            f'--every needs a time of at least 1s with its unit, such as 15m, not "{text}".'
        )
    return seconds


def _listed_sites(source: str, network: Network) -> list[str]:
    evidence = Evidence(network)
    evidence.add_list(source)
    sites = [url for batch in evidence for url in batch.urls]
    warn(*evidence.log.warnings())
    if evidence.log.errors:
        raise InputError(evidence.log.errors[0])
    return sites
