import socket
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from maycrawl.app.project import Project
from maycrawl.cli import options
from maycrawl.cli.output import note, warn
from maycrawl.errors import InputError
from maycrawl.gather.host import Host
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import FetchSettings
from maycrawl.gather.readers.files import as_url
from maycrawl.site.served import Reach

DEFAULT_PORT = 9309


@click.command("serve")
@click.argument("source", type=options.FILE, required=False)
@options.number_option(
    "--port",
    type=click.IntRange(0, 65_535),
    default=DEFAULT_PORT,
    metavar="N",
    help=f"Default: {DEFAULT_PORT}. 0 picks a free one.",
)
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Default: this machine only.")
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="Also answer to this name, such as that of a reverse proxy.",
)
@click.option(
    "--allow-crawl", is_flag=True, help="Let the users of a shared server crawl and render sites."
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@options.database_option
@options.timeout_option
@options.config_option
def command(
    source: str | None,
    port: int,
    host: str,
    names: Sequence[str],
    allow_crawl: bool,
    no_browser: bool,
    database: str | None,
    timeout: float,
    config_path: str | None,
) -> None:
    """Serve the web page: edit a robots.txt and watch every verdict change. It starts with
    SOURCE, if given, and never writes to it.

    \b
    Example:
      maycrawl serve public/robots.txt
    """
    import uvicorn

    from maycrawl.app.watch.store import default_path
    from maycrawl.web.app import make_app
    from maycrawl.web.guard import is_loopback, name_in
    from maycrawl.web.routes.documents import fetch_whole
    from maycrawl.web.settings import Settings

    if unusable := next((name for name in names if not name_in(name)), None):
        raise InputError(
            f'--allow-host needs one name, such as robots.example.com, not "{unusable}".'
        )
    is_shared = not is_loopback(host) or bool(names)
    if is_shared and not _is_typed("database"):  # MAYCRAWL_DB is set for other commands
        database = None
    with Fetcher(FetchSettings(timeout)) as fetcher:
        project, start = Project(Host(fetcher), config_path), None
        if source:
            url = as_url(source)
            start = fetch_whole(project, url) if url else project.read_robots(source)
    if start:
        warn(*(problem.message for problem in start.problems()))
    settings = Settings(
        fetching=FetchSettings(
            timeout, reach=Reach.PUBLIC if is_shared else Reach.ANY, uses_proxy=not is_shared
        ),
        start=start,
        crawlers=project.catalogue.own,
        database=Path(database) if database else None if is_shared else default_path(),
        is_shared=is_shared,
        may_crawl=allow_crawl or not is_shared,
    )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try --port 0."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    click.echo(f"maycrawl is at {url} (stop with Ctrl+C)")
    if is_shared:
        note("Others can reach this server, so it will not fetch private addresses.")
    elif not no_browser and sys.stdout.isatty():
        webbrowser.open(url)
    app = make_app(settings, host, list(filter(None, map(name_in, names))))
    config = uvicorn.Config(
        app, log_level="warning", server_header=False, timeout_graceful_shutdown=2
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _is_typed(parameter: str) -> bool:
    source = click.get_current_context().get_parameter_source(parameter)
    return source is click.core.ParameterSource.COMMANDLINE
