"""The CI gate: does the file meet the expectations, and is it the one that went live?"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.gathering import about_drafts, gather, verdict_gaps
from maycrawl.app.project import Project, RobotsSource
from maycrawl.catalogue.entries import catalogue_of
from maycrawl.catalogue.lookup import expand
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.readers.files import STDIN
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.run import diagnose
from maycrawl.judge.expectations import run
from maycrawl.judge.expectations.live import home_guard, live_checks, unchecked_live
from maycrawl.judge.expectations.mixed_messages import mixed_message_warnings
from maycrawl.judge.expectations.model import Expectation, UrlList
from maycrawl.judge.expectations.newcomers import newcomer_warnings, skipping_star
from maycrawl.judge.expectations.run import GateCheck
from maycrawl.outcome import FINE, Gap, Outcome, Problem
from maycrawl.protocol.urls import request_path, resolve_url, with_scheme
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.urls import UrlTable

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 10.0


class GateResult(NamedTuple):
    file: RobotsFile
    checks: Sequence[GateCheck]

    @property
    def failed(self) -> list[GateCheck]:
        return [check for check in self.checks if check.failures]


def run_gate(
    project: Project,
    robots: RobotsSource | None,
    sources: UrlSources,
    *,
    live: bool = False,
    wait: float = 0,
    fail_on: Literal["access", "any"] = "any",
    agents: Sequence[str] = (),
    on_retry: Callable[[float], None] = lambda seconds_left: None,
) -> Outcome[GateResult]:
    sources.refuse_second_stdin(robots, project.given_config)
    if wait and not live:
        raise InputError("--wait goes with --live.")
    if wait and STDIN in sources.names:
        raise InputError("--wait reads the URLs again on each try, so they cannot come from -.")
    environment = project.config.environment(project.env)
    site, draft = sources.site or environment.site, None
    if site:
        draft = project.drafts.get(project.origin_named(site))
        site = resolve_url(with_scheme(site) or site)
    stored = robots or draft or environment.robots
    names = agents or ("Googlebot", "Bingbot")
    named = project.crawlers_named(names)
    counted = expand(catalogue_of(project.config.crawlers, project.config.edition), names)
    must_be_open = Expectation(counted, newcomers=[c for c in named.result if c not in counted])

    def attempt(source: RobotsSource, repository: RobotsFile | None = None) -> Outcome[GateResult]:
        file = project.read_robots(source)
        given = project.with_evidence(sources._replace(site=site, only_wanted=True), file)
        given.refuse_stray_options()
        if agents and not given.has_any:
            raise InputError("--agent goes with --urls, --log, --sitemap or --crawl.")
        read = gather(project, given, [file], drafted=project.drafts)
        known, expectations = read.result, list(environment.expectations)
        others = {o: one for o, one in project.drafts.items() if o not in known.origins}
        own_urls = known.urls.on(known.urls.counts.keys() - others.keys())
        if given.has_any:
            noun = "URLs" if given.lists or given.logs or given.crawls else "sitemap URLs"
            expectations.append(_requiring(must_be_open, f"the {noun}"))
        read_list = list_reader(project, file, site, Outcome(own_urls, read.problems))
        checks = gate_checks(file, expectations, read_list)
        for origin in others:
            checks += _draft_checks(origin, others[origin], known.urls, must_be_open)
        if known.graphs:
            audited = AuditedFile(file.robots, known, crawlers=named.result if agents else ())
            checks.append(_files_check(audited, project.ignored_checks))
        is_absence_meant = environment.has_no_file and file.robots.status in (404, 410)
        is_locked = file.robots.status == 401 and environment.is_home_unindexable
        if live and not (is_absence_meant or (is_locked and not repository)):
            checks.insert(0, run.status_check(file.label, file.robots))
        page_checks, problems = _page_checks(project, file, expectations) if live else ([], [])
        checks += page_checks
        if repository:
            checks += _repository_checks(repository, file, fail_on == "access", is_absence_meant)
        problems += [
            *named.problems,
            *given.left_aside,
            *(p for check in checks for p in check.problems),
        ]
        if not is_absence_meant or file.is_below_root:
            problems += file.problems() if live else _about_the_file(file)
        problems += newcomer_warnings(file.robots, expectations, read_list, checks)
        problems += skipping_star(file.robots, expectations)
        problems += mixed_message_warnings(file.robots, expectations)
        problems += about_drafts(project, known)
        problems += verdict_gaps(known, file.robots, named.result, vouches=True, saw_pages=live)
        if file.is_built and not known.graphs:
            what = "the build's pages and their files, which `maycrawl crawl` reads in its folder"
            problems.append(Gap("pages", what).told())
        problems += [] if live else unchecked_live(expectations)
        result = GateResult(file, checks)
        return Outcome(result, problems, is_bad=bool(result.failed))

    if live:
        if not site:
            raise InputError("--live needs a site: set it in maycrawl.toml, or give --site.")
        repository = project.read_robots(stored) if stored else None
        return _until_passed(lambda: attempt(site, repository), wait, on_retry)
    if source := stored or site:
        return attempt(source)
    raise InputError("Nothing to test. Give --robots, or run `maycrawl init SOURCE` first.")


def _page_checks(
    project: Project, file: RobotsFile, expectations: Sequence[Expectation]
) -> tuple[list[GateCheck], list[Problem]]:
    """A guard that saw nothing is no check that passed, and leaves only its problems."""
    from maycrawl.app import inspector  # a local file needs none of its libraries
    from maycrawl.gather.crawling.following import Manners

    ask = inspector.asking(project.fetcher, file, Manners())
    checks = [planned.run() for planned in live_checks(expectations, ask)]
    guard = home_guard(
        file.robots, expectations, inspector.asking(project.fetcher, file, inspector.A_GLANCE)
    )
    if guard and not guard.problems:
        return [guard, *checks], []
    return checks, list(guard.problems if guard else ())


def _about_the_file(file: RobotsFile) -> list[Problem]:
    """Where there is no file every URL is allowed, so the checks would pass on nothing."""
    status = file.robots.status
    if file.is_local:  # one that is no robots.txt has failed a check
        return [problem.at_most("warning") for problem in file.problems()]
    if (file.robots.exists and not file.is_withheld) or status >= 500 or file.is_below_root:
        return file.problems()
    message = f"{file.label} answered HTTP {status}, so its rules were not seen."
    if status in (404, 410):
        message += " If the site is meant to have no file, set no-file = true in maycrawl.toml."
    elif file.is_withheld:
        message += f" {Advice.PASSWORD}"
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


def list_reader(
    project: Project,
    file: RobotsFile,
    site: str | None = None,
    given: Outcome[UrlTable] | None = None,
) -> run.ListReader:
    def read(wanted: UrlList) -> Outcome[UrlTable]:
        if given and wanted.kind == "command-line":
            return given
        sources = {
            "urls": UrlSources(lists=[wanted.name], site=site),
            "sitemap": UrlSources(sitemaps=[wanted.name], site=site),
            "declared-sitemaps": UrlSources(declared_sitemaps=True, site=site),
        }
        found = gather(project, sources[wanted.kind], [file])
        return Outcome(found.result.urls, found.problems)

    return lru_cache(maxsize=8)(read)


def _requiring(expectation: Expectation, name: str) -> Expectation:
    return replace(expectation, allow_lists=[UrlList("command-line", name)])


def _draft_checks(
    origin: str, draft: RobotsFile, urls: UrlTable, must_be_open: Expectation
) -> Iterator[GateCheck]:
    """A failure's line is one of the site's own file, so these have none."""
    expectation = _requiring(must_be_open, f"the URLs on {origin}, by {draft.label},")
    for planned in run.planned_checks(
        draft.robots, [expectation], lambda _: Outcome(urls.on([origin]))
    ):
        check = planned.run()
        yield check._replace(failures=[one._replace(line=None) for one in check.failures])


def _files_check(audited: AuditedFile, ignored: Sequence[str]) -> GateCheck:
    """What the verdicts on URLs miss: other hosts' files, and the crawlers of icons and videos."""
    failures, asked = [], {crawler.token for crawler in audited.graphs[0].crawlers}
    for _, one in diagnose(audited, ignored, only="pages"):
        is_of_helpers = one.line and one.severity != "info" and asked.isdisjoint(one.agents)
        if one.example and (is_of_helpers or (not one.line and one.severity == "error")):
            rule = audited.line(one.line).code if one.line else None
            example = request_path(one.example) if one.line else one.example
            failures.append(run.Failure(list(one.agents), example, one.line, rule, one.message))
    return GateCheck(
        "redirects, images, videos, link previews and other hosts' files can be fetched", failures
    )


def _repository_checks(
    repository: RobotsFile, live: RobotsFile, access_only: bool, is_absence_meant: bool
) -> list[GateCheck]:
    if faulty := run.format_checks(repository.label, repository.robots):
        return faulty
    if not live.robots.exists and not is_absence_meant:  # the status has failed already
        return []
    check = run.equivalence_check(repository.label, repository.robots, live.robots, access_only)
    if check.failures and live.served and (cache := live.served.cache_words):
        first, *others = check.failures
        hint = f"The live file came {cache}, so it may be an old one. Purge that cache."
        message = f"{first.message} {hint}"
        check = check._replace(failures=[first._replace(message=message), *others])
    return [check]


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
