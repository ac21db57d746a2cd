from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import click

from maycrawl.analysis.evidence import Batch
from maycrawl.cli import options
from maycrawl.cli.output import finish, warn
from maycrawl.crawlers.catalogue import DEFAULT_TOKENS
from maycrawl.errors import InputError
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.protocol.urls import origin_of
from maycrawl.reports.check import REPORTS, Ending
from maycrawl.sources.network import Network, Reach
from maycrawl.sources.origins import OriginFiles, typed_urls
from maycrawl.sources.robots_file import load_robots


@click.command("check", short_help="May this crawler fetch this URL, and which line decides?")
@click.argument("urls", nargs=-1, metavar="[URL]...")
@options.robots_option(help="Judge by this file or site, not by each URL's own.")
@options.crawler_option("--agent", "agents", "A token, @set or User-Agent string. Repeatable.")
@click.option("--dialect", type=click.Choice(list(DIALECTS)), help="Override each crawler's own.")
@click.option("--explain", is_flag=True, help="Also show the rules that lost or were not read.")
@options.format_option("csv")
@options.evidence_options
@options.network_options
def command(
    urls: Sequence[str],
    source: str | None,
    agents: Sequence[str],
    dialect: str | None,
    explain: bool,
    output: str,
    url_sources: options.UrlSources,
    network: Network,
) -> None:
    """Say whether crawlers may fetch each URL, and which line decides.

    Exits with 0 if all are allowed, 1 if any is blocked, and 2 if there is no answer.

    \b
    Examples:
      maycrawl check 'https://www.example.com/shoes?sort=price'
      maycrawl check /checkout/ --robots robots.txt --agent @search --explain
      maycrawl check --robots robots.txt --urls Pages.csv
    """
    options.only_one_stdin(source, *url_sources.given)
    if not urls and not url_sources.given and not (url_sources.declared and source):
        raise InputError("Nothing to check. Give a URL, --urls, --log or --sitemap.")
    typed = typed_urls(urls, network)
    crawlers = options.crawlers_for(agents or DEFAULT_TOKENS)
    if dialect:
        crawlers = [replace(crawler, dialect=dialect) for crawler in crawlers]
    files = OriginFiles(network, load_robots(source, network) if source else None)
    if not source:
        files.fetch(filter(None, map(origin_of, typed)), Reach.ANY)
    evidence = url_sources.evidence(network, *files.files)

    report = REPORTS[output](crawlers, partial(click.echo, nl=False), explain)
    with options.reading(evidence):
        for batch in chain(Batch(typed).in_parts(), evidence or ()):
            for file, run in files.assign(batch):
                report.add(file, run)
    ending = Ending(files.warnings(), files.errors)
    warn(*ending.warnings)
    if evidence:
        ending = Ending(
            ending.warnings + evidence.log.warnings(),
            ending.errors + evidence.log.errors,
            "URL" if typed else evidence.noun,
            evidence.unit,
            evidence.has_access_log,
        )
    if report.tallies:
        report.finish(ending)
    finish(report.any_blocked, ending.errors)
