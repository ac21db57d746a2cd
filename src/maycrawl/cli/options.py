"""Options that several commands share."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from maycrawl.cli.output import note, warn
from maycrawl.crawlers.catalogue import SETS, catalogue
from maycrawl.crawlers.lookup import (
    expand,
    is_user_agent_string,
    near_miss_words,
    split_names,
    token_in,
)
from maycrawl.errors import InputError
from maycrawl.protocol.crawler import Crawler
from maycrawl.sources.files import STDIN
from maycrawl.sources.network import TIMEOUT, USER_AGENT, Network
from maycrawl.sources.robots_file import RobotsFile, load_robots

if TYPE_CHECKING:
    from maycrawl.sources.evidence import Evidence

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

FILE = click.Path(allow_dash=True, readable=False)
"""Only for shell completion: the readers give the errors."""


def format_option(*formats: str) -> Decorator:
    choices = click.Choice(["text", "json", *formats], case_sensitive=False)
    return click.option("--format", "output", type=choices, default="text", help="How to report.")


def crawler_option(name: str, target: str, help: str) -> Decorator:
    def complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
        names = [*SETS, *(entry.token for entry in catalogue().values())]
        return [name for name in names if name.lower().startswith(typed.lower())]

    return click.option(
        name, target, metavar="NAME", multiple=True, shell_complete=complete, help=help
    )


config_option = click.option(
    "--config", "config_path", type=FILE, metavar="FILE", help="Default: ./maycrawl.toml, if any."
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=TIMEOUT,
    metavar="SECONDS",
    help=f"Deadline for each whole fetch. Default: {TIMEOUT:g}.",
)
robots_option = functools.partial(click.option, "--robots", "source", type=FILE, metavar="SOURCE")


def _with_options(command: Command, *options: Decorator) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def network_options(command: Command) -> Command:
    """Gives the command a `network`."""

    @functools.wraps(command)
    def run(timeout: float, user_agent: str, headers: Sequence[str], **rest: Any) -> None:
        command(network=Network(timeout, user_agent, headers), **rest)

    return _with_options(
        run,
        timeout_option,
        click.option("--user-agent", default=USER_AGENT, metavar="TEXT", help="What we send."),
        click.option(
            "--header",
            "headers",
            multiple=True,
            metavar='"NAME: VALUE"',
            help="Sent only to the sites that you name. Repeatable.",
        ),
    )


class UrlSources(NamedTuple):
    url_files: Sequence[str]
    logs: Sequence[str]
    sitemaps: Sequence[str]
    declared: bool
    column: str | None
    weight: str | None
    encoding: str | None

    @property
    def given(self) -> list[str]:
        return [*self.url_files, *self.logs, *self.sitemaps]

    def evidence(self, network: Network, *declaring: RobotsFile) -> "Evidence | None":
        if not self.url_files and (self.column or self.weight):
            raise InputError("--column and --weight describe the file given with --urls.")
        if not self.given and not self.declared:
            return None
        from maycrawl.sources.evidence import Evidence
        from maycrawl.sources.tables import Columns

        evidence = Evidence(network, Columns(self.column, self.weight), self.encoding)
        for source in self.url_files:
            evidence.add_list(source)
        if self.logs:
            evidence.add_logs(self.logs)
        for source in self.sitemaps:
            evidence.add_sitemap(source)
        if self.declared:
            site = next((file.origin for file in declaring if file.origin), None)
            for file in [file for file in declaring if file.robots.sitemaps] or declaring:
                evidence.add_declared_sitemaps(file, site)
        return evidence


def evidence_options(command: Command) -> Command:
    """Gives the command its `url_sources`."""

    @functools.wraps(command)
    def run(**values: Any) -> None:
        sources = UrlSources(*(values.pop(name) for name in UrlSources._fields))
        command(url_sources=sources, **values)

    def files(name: str, target: str, metavar: str, help: str) -> Decorator:
        return click.option(name, target, type=FILE, metavar=metavar, multiple=True, help=help)

    return _with_options(
        run,
        files("--urls", "url_files", "FILE", "A list, CSV, workbook or zipped export of URLs."),
        files("--log", "logs", "FILE", "An access log, in common or combined format."),
        files("--sitemap", "sitemaps", "SOURCE", "A sitemap or sitemap index."),
        click.option(
            "--sitemaps", "declared", is_flag=True, help="The sitemaps that robots.txt declares."
        ),
        click.option("--column", metavar="NAME", help="The URL column, by header or number."),
        click.option("--weight", metavar="NAME", help="The weight column. Default: clicks."),
        click.option("--encoding", metavar="NAME", help="Of --urls and --log. Default: detected."),
    )


@contextmanager
def reading(evidence: "Evidence | None") -> Iterator[None]:
    """Shows progress on a terminal, and afterwards what the readers have to say."""
    if evidence is None:
        yield
        return
    steps, hidden = 1000, not sys.stderr.isatty()
    with click.progressbar(
        length=steps, label="Reading URLs", file=sys.stderr, hidden=hidden
    ) as bar:
        evidence.on_progress = lambda done: bar.update(max(int(done * steps) - bar.pos, 0))
        yield
    warn(*evidence.log.warnings())


def only_one_stdin(*sources: str | None) -> None:
    if sources.count(STDIN) > 1:
        raise InputError("Standard input (-) can be read only once.")


def load_and_warn(source: str, network: Network) -> RobotsFile:
    file = load_robots(source, network)
    warn(*file.warnings())
    return file


def crawlers_for(names: Sequence[str]) -> list[Crawler]:
    for name in split_names(names):
        if is_user_agent_string(name):
            note(f"Took the token {token_in(name)} from that User-Agent string.")
        elif not name.startswith("@") and (words := near_miss_words(name)):
            warn(words)
    return expand(names)


def complete_check_id(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    from maycrawl.auditing.registry import CHECKS

    return [id for id in CHECKS if id.startswith(typed)]


database_option = click.option(
    "--db",
    "database",
    type=click.Path(readable=False),
    metavar="FILE",
    envvar="MAYCRAWL_DB",
    help="The history. Default: history.db in your data folder.",
)
