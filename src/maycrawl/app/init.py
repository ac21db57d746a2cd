"""A first maycrawl.toml, which expects what holds today."""

import os
from pathlib import Path
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.check import Verdicts
from maycrawl.app.gathering import gather, verdict_gaps
from maycrawl.app.project import Project
from maycrawl.app.saving import create_file
from maycrawl.app.test import gate_checks, list_reader
from maycrawl.errors import InputError, ProofError
from maycrawl.gather.readers.config import parse_config
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.expectations import DEFAULT_NAME, run
from maycrawl.judge.expectations.config_text import config_text
from maycrawl.judge.expectations.first_draft import (
    DraftExpectation,
    critical_urls,
    expectations_for,
    expectations_of_grid,
)
from maycrawl.outcome import Level, Outcome, Problem, messages
from maycrawl.proofs.site_block import NOTHING_MEANT, guarded_at_home
from maycrawl.protocol.formats import utf16_encoding
from maycrawl.site.robots_file import RobotsFile


class FirstConfig(NamedTuple):
    path: str
    text: str
    expectations: int
    names_its_file: bool


def write_first_config(
    project: Project, source: str, path: str, sources: UrlSources
) -> Outcome[FirstConfig | None]:
    """Writes nothing if a source of URLs could not be read."""
    sources.refuse_second_stdin(source)
    if os.path.lexists(path):
        raise InputError(f"{path} already exists, and was left as it is.")
    file = project.read_robots(source)
    sources = project.with_evidence(sources, file)._replace(only_wanted=True)
    sources.refuse_stray_options()
    problems, critical = file.problems(), []
    if messages(problems, "error"):
        return Outcome(None, problems)
    if sources.has_any:
        read = gather(project, sources, [file])
        problems += [*read.problems, *verdict_gaps(read.result, file.robots)]
        if messages(problems, "error"):
            return Outcome(None, problems)
        urls = read.result.urls
        main_host = max(urls.counts, key=lambda origin: (bool(origin), urls.counts[origin]))
        critical = critical_urls(file.robots, urls, main_host)
        if len(urls.counts) > 1:
            message = f"The critical URLs are those of {main_host}, which has the most."
            problems.append(Problem("warning", "other-hosts", message))
    robots = file.path and Path(os.path.relpath(file.path, Path(path).parent)).as_posix()
    site = next(iter(project.origins_of([file], sources.site)), None)
    drafts = expectations_for(file.robots, critical)
    if file.served:
        at_home = _home_page_today(project, file)
        drafts[1:1] = at_home.result  # right below the home page's own
        problems += at_home.problems
    made = _proved(project, file, drafts, path, robots, site)
    create_file(path, made.result.text.encode())
    return Outcome(made.result, [*problems, *made.problems])


def _home_page_today(project: Project, file: RobotsFile) -> Outcome[list[DraftExpectation]]:
    """A noindex is never written down as meant, since it is usually an accident."""
    from maycrawl.app import inspector  # a local file needs none of its libraries

    ask = inspector.asking(project.fetcher, file, inspector.A_GLANCE)
    tokens = guarded_at_home(file.robots, NOTHING_MEANT)
    seen = [ask("/", file.robots.crawler(token), False) for token in tokens]
    if lost := [one for one in seen if one.outcome != "indexable"]:
        message = (
            f'indexable = ["/"] was left out, since the home page ends as "{lost[0].outcome}".'
        )
        level: Level = "warning" if lost[0].outcome in ("noindex", "blocked") else "note"
        return Outcome([], [Problem(level, "side-effect", f"{message} {lost[0].cause}")])
    comment = "The live home page can be indexed. `test --live` and `watch` check that."
    return Outcome([DraftExpectation(comment, tokens, {"indexable": ["/"]})] if tokens else [])


def config_of_verdicts(
    project: Project, file: RobotsFile, judged: Outcome[Verdicts], site: str | None
) -> Outcome[FirstConfig]:
    """What `init` expects, and today's verdict on each of these URLs for these crawlers."""
    if judged.errors:
        raise InputError(f"The URLs are incomplete, so nothing was written. {judged.errors[0]}")
    paths = [path for batch in judged.result.urls.batches() for path in batch.paths]
    drafts = expectations_for(file.robots)
    drafts += expectations_of_grid(file.robots, judged.result.crawlers, paths)
    origin = next(iter(project.origins_of([file], site)), None)
    return _proved(project, file, drafts, DEFAULT_NAME, "robots.txt", origin)


def _proved(
    project: Project,
    file: RobotsFile,
    drafts: list[DraftExpectation],
    path: str,
    robots: str | None,
    site: str | None,
) -> Outcome[FirstConfig]:
    """Reads the text back as `test` would, and sees it pass."""
    file.require_rules("take expectations from")
    if utf16_encoding(file.robots.body):
        raise InputError(f"The file is UTF-16, and must be converted first. {Advice.FIX}")
    text = config_text(drafts, robots, site, has_no_file=not file.robots.exists)
    expectations = parse_config(path, text).default.expectations
    checks = gate_checks(file, expectations, list_reader(project, file))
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
