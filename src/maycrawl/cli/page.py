from collections.abc import Sequence
from pathlib import Path

import click

from maycrawl.auditing.pages import audit_pages
from maycrawl.cli import options
from maycrawl.cli.output import finish, warn
from maycrawl.errors import InputError
from maycrawl.reports.data import to_json
from maycrawl.reports.page import page_fields, page_text
from maycrawl.sources.files import as_url
from maycrawl.sources.network import Network
from maycrawl.sources.pages import PageReader
from maycrawl.sources.robots_file import load_robots


@click.command("page", short_help="Can a crawler render this page, and see its noindex?")
@click.argument("target", metavar="URL|FILE|FOLDER", type=click.Path(readable=False))
@options.robots_option(help="Use this for the page's own origin.")
@options.crawler_option("--agent", "agents", "A token or @set. Default: Googlebot.")
@click.option("--site", metavar="URL", help="Where a local file or folder will be served.")
@click.option("--verbose", is_flag=True, help="List every page and resource.")
@options.format_option()
@options.network_options
def command(
    target: str,
    source: str | None,
    agents: Sequence[str],
    site: str | None,
    verbose: bool,
    output: str,
    network: Network,
) -> None:
    """Find a page's blocked stylesheets, scripts, fonts and images, and a hidden noindex.

    Exits with 0 if there is no error, 1 if there is, and 2 if there is no answer.

    \b
    Examples:
      maycrawl page https://www.example.com/products/red-mug
      maycrawl page dist/ --robots public/robots.txt
    """
    crawlers = options.crawlers_for(agents or ["Googlebot"])
    url, path = as_url(target), Path(target)
    if url and site:
        raise InputError("--site is for a local file or folder.")
    if not url and not path.exists():
        raise InputError(f"{target} is neither a URL nor a file or folder that exists.")
    if not source and not url and (path / "robots.txt").is_file():
        source = target
    reader = PageReader(network, load_robots(source, network) if source else None)
    audit = audit_pages(reader.live(url) if url else reader.local(path, site), crawlers)
    warn(*reader.warnings)
    if output == "json":
        click.echo(to_json({**page_fields(audit), "errors": reader.errors}))
    else:
        click.echo(page_text(audit, reader.own_file.robots if reader.own_file else None, verbose))
    finish(any(finding.severity == "error" for finding in audit.findings), reader.errors)
