"""The CI gate: does the file meet the expectations, and is it the one that went live?"""

import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from maycrawl.app.inputs import crawlers_named, read_config
from maycrawl.app.real_urls import real_urls
from maycrawl.app.url_sources import UrlSources, site_origin
from maycrawl.auditing.page_verdicts import Site
from maycrawl.auditing.pages import diagnose
from maycrawl.crawlers.catalogue import Catalogue
from maycrawl.crawlers.lookup import crawler_named, expand
from maycrawl.errors import FetchError, InputError
from maycrawl.expectations import run
from maycrawl.expectations.mixed_messages import mixed_message_warnings
from maycrawl.expectations.model import Expectation, UrlList
from maycrawl.expectations.newcomers import newcomer_warnings
from maycrawl.expectations.run import GateCheck
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.robots_file import RobotsFile, load_robots
from maycrawl.outcome import FINE, Outcome, Problem
from maycrawl.protocol.urls import request_path, resolve_url, with_scheme
from maycrawl.readers.files import STDIN
from maycrawl.site.urls import RealUrls

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 10.0


class GateResult(NamedTuple):
    file: RobotsFile
    checks: Sequence[GateCheck]

    @property
    def failed(self) -> list[GateCheck]:
        return [check for check in self.checks if check.failures]


def run_gate(
    robots: str | None,
    sources: UrlSources,
    fetcher: Fetcher,
    *,
    config_path: str | None = None,
    env: str | None = None,
    live: bool = False,
    wait: float = 0,
    fail_on: Literal["access", "any"] = "any",
    agents: Sequence[str] = (),
    on_retry: Callable[[float], None] = lambda seconds_left: None,
) -> Outcome[GateResult]:
    sources.refuse_misuse(robots, config_path)
    if wait and not live:
        raise InputError("--wait goes with --live.")
    if wait and STDIN in sources.names:
        raise InputError("--wait reads the URLs again on each try, so they cannot come from -.")
    if agents and not sources.has_any:
        raise InputError("--agent goes with --urls, --log, --sitemap or --crawl.")
    config = read_config(config_path, fetcher)
    environment = config.environment(env)
    robots, site = robots or environment.robots, sources.site or environment.site
    sources = sources._replace(site=site, only_wanted=True)
    if site:
        site_origin(site, fetcher)
        site = resolve_url(with_scheme(site) or site)
    names = agents or ("Googlebot", "Bingbot")
    named = crawlers_named(names)
    expectations = list(environment.expectations)
    noun = "URLs" if sources.lists or sources.logs or sources.crawls else "sitemap URLs"
    given = UrlList("command-line", f"the {noun}")
    if sources.has_any:
        counted = expand(names, known=Catalogue(config.edition, config.crawlers))
        newcomers = [crawler for crawler in named.result if crawler not in counted]
        expectations.append(Expectation(counted, allow_lists=[given], newcomers=newcomers))

    def attempt(source: str, repository: RobotsFile | None = None) -> Outcome[GateResult]:
        file = load_robots(source, fetcher)
        read_list = list_reader(file, sources, fetcher)
        checks = gate_checks(file, expectations, read_list)
        if sources.crawls and not agents:
            checks += _helper_checks(file, read_list(given).result)
        is_absence_meant = environment.has_no_file and file.robots.status in (404, 410)
        if live:
            checks = (
                checks if is_absence_meant else [run.status_check(file.label, file.robots), *checks]
            )
        if repository:
            checks += _repository_checks(repository, file, fail_on == "access", is_absence_meant)
        problems = [*named.problems, *(p for check in checks for p in check.problems)]
        if not is_absence_meant or file.is_below_root:
            problems += file.problems() if live else _about_the_file(file)
        problems += newcomer_warnings(file.robots, expectations, read_list, checks)
        problems += mixed_message_warnings(file.robots, expectations)
        result = GateResult(file, checks)
        return Outcome(result, problems, is_bad=bool(result.failed))

    if live:
        if not site:
            raise InputError("--live needs a site: set it in maycrawl.toml, or give --site.")
        repository = load_robots(robots, fetcher) if robots else None
        return _until_passed(lambda: attempt(site, repository), wait, on_retry)
    if source := robots or site:
        return attempt(source)
    raise InputError("Nothing to test. Give --robots, or run `maycrawl init SOURCE` first.")


def _about_the_file(file: RobotsFile) -> list[Problem]:
    """Where there is no file every URL is allowed, so the checks would pass on nothing."""
    status = file.robots.status
    if file.robots.exists or status >= 500 or file.is_below_root:
        return file.problems()
    message = f"{file.label} answered HTTP {status}, so its rules were not seen."
    if status in (404, 410):
        message += " If the site is meant to have no file, set no-file = true in maycrawl.toml."
    elif status in (401, 403):
        message += " For a site behind a password, use --header."
    return [Problem("error", "fetch-failed", message)]


def gate_checks(
    file: RobotsFile, expectations: Sequence[Expectation], read_list: run.ListReader
) -> list[GateCheck]:
    planned = run.planned_checks(file.robots, expectations, read_list)
    return [
        *run.format_checks(file.label, file.robots),
        run.guard_check(file.robots, expectations),
        *(check.run() for check in planned),
    ]


def list_reader(file: RobotsFile, given: UrlSources, fetcher: Fetcher) -> run.ListReader:
    def read(wanted: UrlList) -> Outcome[RealUrls]:
        sources = {
            "urls": UrlSources(lists=[wanted.name]),
            "sitemap": UrlSources(sitemaps=[wanted.name]),
            "declared-sitemaps": UrlSources(declared_sitemaps=True),
            "command-line": given,
        }
        return real_urls(sources[wanted.kind], fetcher, [file], given.site)

    return lru_cache(maxsize=8)(read)


def _helper_checks(file: RobotsFile, urls: RealUrls) -> list[GateCheck]:
    """Icons, videos and previews are fetched by other crawlers than the pages are."""
    failures = []
    for graph in urls.crawls:
        site = Site(graph, {graph.origin: file.robots}, is_crawl=True)
        for check, one in diagnose(site, [crawler_named("Googlebot")])[1]:
            is_serious = (one.severity or check.severity) != "info"
            if one.line and one.example and is_serious and "Googlebot" not in one.agents:
                rule, path = file.robots.lines[one.line - 1].code, request_path(one.example)
                failures.append(run.Failure(list(one.agents), path, one.line, rule, one.message))
    return [GateCheck("images, videos and link previews can be fetched", failures)]


def _repository_checks(
    repository: RobotsFile, live: RobotsFile, access_only: bool, is_absence_meant: bool
) -> list[GateCheck]:
    if faulty := run.format_checks(repository.label, repository.robots):
        return faulty
    if not live.robots.exists and not is_absence_meant:  # the status has failed already
        return []
    return [run.equivalence_check(repository.label, repository.robots, live.robots, access_only)]


def _until_passed(
    attempt: Callable[[], Outcome[GateResult]], wait: float, on_retry: Callable[[float], None]
) -> Outcome[GateResult]:
    deadline, pause = time.monotonic() + wait, _FIRST_PAUSE
    while True:
        is_last = time.monotonic() >= deadline
        try:
            outcome = attempt()
            if outcome.exit_status == FINE or is_last:
                return outcome
        except FetchError:
            if is_last:
                raise
        left = max(deadline - time.monotonic(), 0)
        on_retry(left)
        time.sleep(min(pause, left))
        pause = min(pause * 2, _LONGEST_PAUSE)
