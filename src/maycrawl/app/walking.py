"""What `page` and `crawl` share: walk, fetch each origin's file, and judge."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Literal, NamedTuple

from maycrawl.app.inputs import crawlers_named, read_robots
from maycrawl.app.url_sources import site_origin
from maycrawl.auditing.findings import Severity, at_least
from maycrawl.auditing.page_verdicts import Site
from maycrawl.auditing.pages import PageAudit, audit_pages
from maycrawl.crawling.folder import Folder
from maycrawl.crawling.pace import Pace
from maycrawl.crawling.requester import Server
from maycrawl.crawling.site_files import SiteFiles
from maycrawl.crawling.walk import Plan, Walk
from maycrawl.errors import FetchError, InputError
from maycrawl.net.addresses import Reach
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.robots_file import RobotsFile
from maycrawl.outcome import Outcome, Problem, messages
from maycrawl.protocol.urls import origin_of
from maycrawl.site.graph import STYLESHEET, SiteGraph

_SHAPE_THE_PAGE = (STYLESHEET, "script", "font", "image", "preload")


class Look(NamedTuple):
    agents: Sequence[str] = ()
    render: bool = False
    screenshots: str | None = None
    fail_on: Severity | Literal["never"] = "error"


class SiteReport(NamedTuple):
    audit: PageAudit
    file: RobotsFile | None
    """The one that judges the site's own origin."""


def open_folder(
    target: str, robots: str | None, site: str | None, fetcher: Fetcher
) -> tuple[Folder, RobotsFile]:
    path = Path(target)
    if not os.path.lexists(path):
        raise InputError(f"{target} is neither a URL nor a file or folder that exists.")
    if not robots and not (path / "robots.txt").is_file():
        raise InputError(f"{path} is local, so name its robots.txt with --robots.")
    draft = read_robots(robots or target, fetcher)
    return Folder(path, site and site_origin(site, fetcher), draft, fetcher), draft


class Visit:
    """Walk once, then report."""

    def __init__(
        self,
        origin: str,
        draft: RobotsFile | None,
        fetcher: Fetcher,
        look: Look,
        server: Server | None = None,
    ) -> None:
        self.graph = SiteGraph(origin)
        self.files = SiteFiles(self.graph, draft, fetcher)
        self.fetcher = fetcher
        self.server = server or fetcher
        self.look = look
        named = crawlers_named(look.agents or ["Googlebot"])
        self.crawlers, self.problems = named.result, list(named.problems)
        self._is_crawl = False

    def walk(
        self,
        plan: Plan,
        starts: Sequence[str],
        reach: Reach,
        *,
        sitemaps: Sequence[str] = (),
        guessed_sitemap: str | None = None,
        pace: Pace | None = None,
        may_send: Callable[[str, Reach], bool] = lambda url, reach: True,
    ) -> None:
        self._is_crawl = plan.stays_on_origin
        with ExitStack() as stack:
            renderer = None
            if self.look.render or self.look.screenshots:
                from maycrawl.crawling.browser import Browser
                from maycrawl.crawling.rendering import Renderer

                folder = Path(self.look.screenshots) if self.look.screenshots else None
                if folder:
                    folder.mkdir(parents=True, exist_ok=True)
                settings = self.fetcher.settings
                browser = stack.enter_context(
                    closing(Browser(settings.user_agent, settings.timeout))
                )
                renderer = Renderer(
                    browser,
                    self.server,
                    self.fetcher.credentials,
                    self.files,
                    self.crawlers,
                    pace=pace,
                    may_send=may_send,
                    screenshots=folder,
                )
            walk = Walk(self.graph, self.server, plan._replace(render=renderer), pace or Pace())
            walk.troubles.is_of_a_folder = isinstance(self.server, Folder)
            walk.troubles.optional = {guessed_sitemap or ""}
            walk.run(starts, reach, [*sitemaps, *filter(None, [guessed_sitemap])])
        self.problems += walk.troubles.problems + (renderer.problems if renderer else [])
        self._refuse_if_unread(walk)
        first = origin_of(starts[0]) or ""
        if not walk.troubles.was_interrupted:
            self.files.fetch({**walk.reach_of, first: reach})
        self._note_missing_files(first)

    def take_over(self, crawled: SiteGraph, reach: Reach) -> None:
        """In place of a walk."""
        self.graph = self.files.graph = crawled
        self._is_crawl = True
        targets = (url for urls in crawled.redirects.values() for url in urls)
        urls = [*(reference.url for reference in crawled.references()), *targets]
        self.files.fetch(dict.fromkeys(filter(None, map(origin_of, urls)), reach))
        self._note_missing_files(crawled.origin)

    def _refuse_if_unread(self, walk: Walk) -> None:
        errors = messages(walk.troubles.problems, "error")
        if not self.graph.pages or (errors and not any(page.status for page in self.graph.pages)):
            raise FetchError(next(iter(errors), None) or walk.troubles.problems[0].message)

    def _note_missing_files(self, first: str) -> None:
        # A file that only a frame or an alternate needs is no reason to call a page unjudged.
        needed = (
            {origin_of(r.url) for r in self.graph.references() if r.kind in _SHAPE_THE_PAGE}
            if self.files.live.failures and not self._is_crawl
            else set()
        )
        for origin, error in self.files.live.failures.items():
            is_vital = origin in (first, self.graph.origin, *needed)
            self.problems.append(
                Problem("error" if is_vital else "warning", error.code, str(error))
            )

    def report(self) -> Outcome[SiteReport]:
        files = self.files.judging
        own = files.get(self.graph.origin)
        site = Site(
            self.graph, {origin: file.robots for origin, file in files.items()}, self._is_crawl
        )
        self.graph.is_complete &= not any(problem.level == "error" for problem in self.problems)
        audit = audit_pages(site, self.crawlers)
        return Outcome(
            SiteReport(audit, own),
            [*self.problems, *(own.problems() if own else ())],
            is_bad=any(
                finding.severity in at_least(self.look.fail_on) for finding in audit.findings
            ),
        )
