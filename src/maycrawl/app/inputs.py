"""Inputs that several use cases take: files, crawlers' names and the configuration."""

import os.path
from collections.abc import Sequence
from typing import TYPE_CHECKING

from maycrawl.crawlers import catalogue
from maycrawl.crawlers.lookup import (
    expand,
    is_user_agent_string,
    refuse_near_misses,
    split_names,
    token_in,
)
from maycrawl.errors import InputError
from maycrawl.expectations import DEFAULT_NAME
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.robots_file import RobotsFile, load_robots
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.formats import what_else_it_is
from maycrawl.protocol.templates import template_words

if TYPE_CHECKING:
    from maycrawl.expectations.model import Config

RobotsSource = str | RobotsFile
"""A SOURCE as the user names it, or a file that is at hand."""


def read_robots(source: RobotsSource, fetcher: Fetcher) -> RobotsFile:
    return load_robots(source, fetcher) if isinstance(source, str) else source


def require_rules(file: RobotsFile, purpose: str) -> None:
    """A missing file is a sound start. An outage, or some other file, hides the real rules."""
    if not file.robots.exists and file.robots.status not in (404, 410):
        raise InputError(
            f"{file.label} answered HTTP {file.robots.status}: there is no file to {purpose}."
        )
    if other := what_else_it_is(file.robots.body) or template_words(file.robots, only_logic=True):
        raise InputError(f"{file.label} is no robots.txt to {purpose}: it is {other}.")


def require_editable(file: RobotsFile) -> None:
    require_rules(file, "edit")
    if file.response and file.response.truncated:
        raise InputError(f"{file.label} is too large to fetch whole. Edit a local copy.")


def read_config(path: str | None, fetcher: Fetcher) -> "Config":
    from maycrawl.readers.config import load_config  # `check` starts sooner without it

    config = load_config(path)
    fetcher.credentials.name_sites(config.addresses)
    for url in config.addresses:
        fetcher.credentials.keep_login(url)
    _adopt(config)
    return config


def read_own_crawlers(path: str | None) -> None:
    """For a command that takes nothing else from maycrawl.toml."""
    if path or os.path.lexists(DEFAULT_NAME):
        from maycrawl.readers.config import describes_crawlers, load_config

        if path or describes_crawlers(DEFAULT_NAME):
            _adopt(load_config(path))


def _adopt(config: "Config") -> None:
    if config.crawlers:
        catalogue.use(catalogue.Catalogue(own=config.crawlers))


def crawlers_named(names: Sequence[str]) -> Outcome[list[Crawler]]:
    """Refuses a name that is probably a slip, which would be judged as an unknown crawler."""
    refuse_near_misses(names)
    problems = [
        Problem(
            "note", "crawler-name", f"Took the token {token_in(name)} from that User-Agent string."
        )
        for name in split_names(names)
        if is_user_agent_string(name)
    ]
    return Outcome(expand(names), problems)
