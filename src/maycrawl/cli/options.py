"""Options that several commands share."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from maycrawl import masking
from maycrawl.app.project import Project
from maycrawl.catalogue.entries import SETS, catalogue_of
from maycrawl.cli.output import FORMAT_KEY, warn
from maycrawl.gather.host import Host
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import TIMEOUT, USER_AGENT, FetchSettings
from maycrawl.gather.readers.files import as_url
from maycrawl.gather.sources import UrlSources
from maycrawl.site.urls import Mark

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

FILE = click.Path(allow_dash=True, readable=False)
"""Only for shell completion: the readers give the errors."""

# By the name of the command's parameter.
_IS_A_SITE = ("site", "sites", "urls")
_MAY_BE_A_FILE_OR_A_SITE = ("source", "named", "old", "new", "target", "sitemaps", "warcs")
_HEADERS_UNUSED = (
    "--header was not sent. It goes only to sites that the command or maycrawl.toml names, and "
    "not to those of a list."
)


def format_option(*formats: str) -> Decorator:
    def remember(ctx: click.Context, param: click.Parameter, output: str) -> str:
        ctx.meta[FORMAT_KEY] = output
        return output

    choices = click.Choice(["text", "json", *formats], case_sensitive=False)
    return click.option(
        "--format",
        "output",
        type=choices,
        default="text",
        callback=remember,
        help="The form of the report. Default: text.",
    )


class _NumberOption(click.Option):
    """Its range is for the error message. In the help it would only puzzle."""

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        return {}


number_option = functools.partial(click.option, cls=_NumberOption)


def agent_option(purpose: str, default: str) -> Decorator:
    help = f"{purpose} this crawler, or a set such as @ai. Repeatable. Default: {default}."
    return crawler_option("--agent", "agents", help)


def crawler_option(name: str, target: str, help: str) -> Decorator:
    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
        names = [*SETS, *(entry.token for entry in catalogue_of())]
        return [name for name in names if name.lower().startswith(typed.lower())]

    return click.option(
        name, target, metavar="NAME", multiple=True, shell_complete=complete, help=help
    )


site_column_option = click.option(
    "--column", metavar="NAME", help="Its column of sites, by header or number."
)
config_option = click.option(
    "--config",
    "config_path",
    type=FILE,
    metavar="FILE",
    help="The configuration. Default: ./maycrawl.toml, if any.",
)
env_option = click.option("--env", metavar="NAME", help="Use the configuration's [env.NAME].")
timeout_option = number_option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=TIMEOUT,
    metavar="SECONDS",
    help=f"How long one fetch may take. Default: {TIMEOUT:g}.",
)
render_option = click.option(
    "--render", is_flag=True, help="Also run the scripts, in Chrome, Edge or Chromium."
)
desktop_option = click.option(
    "--desktop", is_flag=True, help="Render on a wide screen, not a phone. Implies --render."
)
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "info", "never"]),
    default="error",
    help="The mildest finding that gives exit status 1. Default: error.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Work on this Dask cluster. Default: all local cores."
)
robots_option = functools.partial(click.option, "--robots", "source", type=FILE, metavar="SOURCE")
draft_option = click.option(
    "--draft",
    "drafts",
    multiple=True,
    metavar="ORIGIN=FILE",
    help="Judge another host, such as a CDN, by this file. Repeatable.",
)


def _with_options(command: Command, *options: Decorator) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def _sites_named() -> Iterator[str]:
    """The addresses that stand in the command itself."""
    context = click.get_current_context()
    for parameter in context.command.params:
        given = context.params.get(parameter.name or "")
        values = given if isinstance(given, tuple) else filter(None, [given])
        for value in values:
            if parameter.name in _MAY_BE_A_FILE_OR_A_SITE:
                yield from filter(None, [as_url(value)])
            elif parameter.name in _IS_A_SITE:
                yield value


def show_listed_urls_whole(sources: Mark) -> None:
    """Programs match results to their own list by URL. A log or crawl holds other people's."""
    if not sources & (Mark.LOG | Mark.CRAWL):
        masking.in_force.set(masking.Mask(masking.in_force.get().secrets, hides_parameters=False))


def project_options(command: Command) -> Command:
    """Gives the command its `project`, which also takes any --env, --draft and --scheduler."""

    @functools.wraps(command)
    def run(
        timeout: float,
        user_agent: str,
        headers: Sequence[str],
        config_path: str | None = None,
        env: str | None = None,
        drafts: Sequence[str] = (),
        scheduler: str | None = None,
        **rest: Any,
    ) -> None:
        with Fetcher(FetchSettings(timeout, user_agent), headers) as fetcher:
            fetcher.credentials.name_sites(_sites_named() if headers else ())
            masking.in_force.set(masking.Mask(fetcher.credentials.secrets))
            project = Project(Host(fetcher, scheduler), config_path, env, drafts)
            try:
                command(project=project, **rest)
            finally:
                if fetcher.credentials.were_headers_unused:
                    warn(_HEADERS_UNUSED)

    return _with_options(
        run,
        timeout_option,
        click.option(
            "--user-agent", default=USER_AGENT, metavar="TEXT", help="The User-Agent that is sent."
        ),
        click.option(
            "--header",
            "headers",
            multiple=True,
            metavar='"NAME: VALUE"',
            help="Sent only to the sites that you name. Repeatable.",
        ),
    )


def files_option(name: str, target: str, metavar: str, help: str) -> Decorator:
    return click.option(name, target, type=FILE, metavar=metavar, multiple=True, help=help)


# By the field of UrlSources that each fills.
_SOURCE_OPTIONS: dict[str, Decorator] = {
    "lists": files_option(
        "--urls", "lists", "FILE", "A list, CSV, workbook or zipped export of URLs."
    ),
    "logs": files_option("--log", "logs", "FILE", "An access log, or a folder of them."),
    "sitemaps": files_option(
        "--sitemap", "sitemaps", "FILE|URL", "Read the URLs of this sitemap or index."
    ),
    "declared_sitemaps": click.option(
        "--sitemaps",
        "declared_sitemaps",
        is_flag=True,
        help="Read the sitemaps that robots.txt names.",
    ),
    "crawls": files_option(
        "--crawl", "crawls", "FILE", "A crawl that `maycrawl crawl --save` wrote."
    ),
    "site": click.option("--site", metavar="URL", help="The site whose robots.txt this is."),
    "column": click.option(
        "--column", metavar="NAME", help="The column of URLs, by header or number."
    ),
    "weight": click.option(
        "--weight", metavar="NAME", help="The column that ranks URLs. Default: clicks, or visits."
    ),
    "encoding": click.option(
        "--encoding", metavar="NAME", help="The encoding of lists and logs. Default: detected."
    ),
    "log_format": click.option(
        "--log-format", metavar="TEXT", help="An nginx or Apache format. Default: recognised."
    ),
    "since": click.option("--since", metavar="DATE", help="The first day of a log to read."),
    "until": click.option("--until", metavar="DATE", help="The last day of a log to read."),
}


def source_options(*, without: Sequence[str] = ()) -> Decorator:
    """Gives the command its `sources`."""
    names = [name for name in _SOURCE_OPTIONS if name not in without]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**values: Any) -> None:
            sources = UrlSources(**{name: values.pop(name) for name in names})
            command(sources=sources, **values)

        return _with_options(run, *(_SOURCE_OPTIONS[name] for name in names))

    return decorate


url_source_options = source_options()


@contextmanager
def showing_progress(sources: UrlSources) -> Iterator[UrlSources]:
    """On a terminal, from when there is something to read."""
    with ExitStack() as stack:
        bar = functools.cache(lambda: stack.enter_context(progress_bar("Reading URLs")))

        def advance(done: float) -> None:
            bar()(done)  # the first call opens the bar

        yield sources._replace(on_progress=advance if sys.stderr.isatty() else None)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """It takes the fraction that is done, and shows only on a terminal."""
    steps, is_hidden = 1000, not sys.stderr.isatty()
    with click.progressbar(length=steps, label=label, file=sys.stderr, hidden=is_hidden) as bar:

        def advance(done: float) -> None:
            if (more := int(done * steps) - bar.pos) > 0:
                bar.update(more)

        yield advance
        advance(1)


def complete_check_id(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from maycrawl.judge.auditing.registry import CHECKS

    return [id for id in CHECKS if id.startswith(typed)]


database_option = click.option(
    "--db",
    "database",
    type=click.Path(readable=False),
    metavar="FILE",
    envvar="MAYCRAWL_DB",
    help="The history. Default: history.db in your data folder.",
)
