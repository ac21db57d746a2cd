"""A first maycrawl.toml, which expects what holds today."""

import os
from pathlib import Path
from typing import NamedTuple

from maycrawl.app.check import Verdicts
from maycrawl.app.inputs import read_robots, require_rules
from maycrawl.app.real_urls import real_urls
from maycrawl.app.saving import create_file
from maycrawl.app.test import gate_checks, list_reader
from maycrawl.app.url_sources import UrlSources, own_origins, site_of_drafts
from maycrawl.errors import InputError, ProofError
from maycrawl.expectations import DEFAULT_NAME, run
from maycrawl.expectations.config_text import config_text
from maycrawl.expectations.first_draft import (
    DraftExpectation,
    critical_urls,
    expectations_for,
    expectations_of_grid,
)
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.robots_file import RobotsFile
from maycrawl.outcome import Outcome, Problem, messages
from maycrawl.protocol.formats import utf16_encoding
from maycrawl.readers.config import parse_config


class FirstConfig(NamedTuple):
    path: str
    text: str
    expectations: int
    names_its_file: bool


def write_first_config(
    source: str, path: str, sources: UrlSources, fetcher: Fetcher
) -> Outcome[FirstConfig | None]:
    """Writes nothing if a source of URLs could not be read."""
    sources.refuse_misuse(source)
    if os.path.lexists(path):
        raise InputError(f"{path} already exists, and was left as it is.")
    file = read_robots(source, fetcher)
    problems, critical = file.problems(), []
    if messages(problems, "error"):
        return Outcome(None, problems)
    if sources.has_any:
        read = real_urls(
            sources._replace(only_wanted=True), fetcher, [file], site_of_drafts([file], fetcher)
        )
        problems += read.problems
        if read.errors:
            return Outcome(None, problems)
        main_host = max(read.result.counts, key=lambda o: (bool(o), read.result.counts[o]))
        critical = critical_urls(file.robots, read.result, main_host)
        if len(read.result.counts) > 1:
            message = f"The critical URLs are those of {main_host}, which has the most."
            problems.append(Problem("warning", "other-hosts", message))
    robots = file.path and Path(os.path.relpath(file.path, Path(path).parent)).as_posix()
    site = next(iter(own_origins([file], sources.site, fetcher)), None)
    made = _proved(file, expectations_for(file.robots, critical), path, robots, site)
    create_file(path, made.result.text.encode())
    return Outcome(made.result, [*problems, *made.problems])


def config_of_verdicts(
    file: RobotsFile, judged: Outcome[Verdicts], site: str | None, fetcher: Fetcher
) -> Outcome[FirstConfig]:
    """What `init` expects, and today's verdict on each of these URLs for these crawlers."""
    if judged.errors:
        raise InputError(f"The URLs are incomplete, so nothing was written. {judged.errors[0]}")
    paths = [path for batch in judged.result.urls.batches() for path in batch.paths]
    drafts = expectations_for(file.robots)
    drafts += expectations_of_grid(file.robots, judged.result.crawlers, paths)
    origin = next(iter(own_origins([file], site, fetcher)), None)
    return _proved(file, drafts, DEFAULT_NAME, "robots.txt", origin)


def _proved(
    file: RobotsFile,
    drafts: list[DraftExpectation],
    path: str,
    robots: str | None,
    site: str | None,
) -> Outcome[FirstConfig]:
    """Reads the text back as `test` would, and sees it pass."""
    require_rules(file, "take expectations from")
    if utf16_encoding(file.robots.body):
        raise InputError("The file is UTF-16. Convert it first: maycrawl audit --fix utf-16")
    text = config_text(drafts, robots, site, has_no_file=not file.robots.exists)
    expectations = parse_config(path, text).default.expectations
    checks = gate_checks(file, expectations, list_reader(file, UrlSources(), Fetcher()))
    for check in checks:
        if trouble := check.failures or check.problems:
            raise ProofError(f'The new file would not pass "{check.name}": {trouble[0].message}')
    warnings = [
        f"{failure.message} {path} now expects that; remove it there unless it is meant."
        for failure in run.site_block_failures(file.robots)
    ]
    return Outcome(
        FirstConfig(path, text, len(drafts), bool(robots or site)),
        [Problem("warning", "side-effect", warning) for warning in warnings],
    )
