"""What `page` and `crawl` share: walk, fetch each origin's file, and judge."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Lock
from typing import Literal, NamedTuple

from maycrawl.app.audit import audited_file
from maycrawl.app.gathering import about_drafts, gather
from maycrawl.app.project import Project
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.crawling.folder import Folder
from maycrawl.gather.crawling.pace import Pace
from maycrawl.gather.crawling.requester import Server
from maycrawl.gather.crawling.walk import Itinerary, Walk
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.auditing.audited_file import MANY_LISTED
from maycrawl.judge.auditing.causes import Causes, causes_in, causes_on_site
from maycrawl.judge.auditing.findings import Finding, Severity, any_at_least
from maycrawl.judge.auditing.gaps import gaps_of
from maycrawl.judge.auditing.judged_graph import JudgedGraph
from maycrawl.judge.auditing.run import findings_in, unfinished_checks
from maycrawl.outcome import Outcome, Problem, messages
from maycrawl.protocol.urls import origin_of
from maycrawl.robots import Robots
from maycrawl.site.graph import SHAPE_THE_PAGE, UNKNOWN_ORIGIN, SiteGraph
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach


class Look(NamedTuple):
    agents: Sequence[str] = ()
    render: bool = False
    screenshots: str | None = None
    fail_on: Severity | Literal["never"] = "error"
    desktop: bool = False


class SiteReport(NamedTuple):
    seen: JudgedGraph
    findings: list[Finding]
    file: RobotsFile | None
    """The one that judges the site's own origin."""
    causes: Causes


def open_folder(
    project: Project, target: str, robots: str | None, site: str | None
) -> tuple[Folder, RobotsFile]:
    path = Path(target)
    if not os.path.lexists(path):
        raise InputError(f"{target} is neither a URL nor a file or folder that exists.")
    origin = site and project.origin_named(site)
    source = robots or project.drafts.get(origin or "")
    if not source and not (path / "robots.txt").is_file():
        raise InputError(f"{path} is local, so name its robots.txt with --robots.")
    draft = project.read_robots(source or target)
    return Folder(path, origin, draft, project.fetcher), draft


class Visit:
    """Walk once, then report."""

    def __init__(
        self, project: Project, graph: SiteGraph, draft: RobotsFile | None, look: Look
    ) -> None:
        self.project = project
        self.graph = graph
        self.draft = draft or project.drafts.get(graph.origin)
        self.look = look
        self.live = OriginFiles(project.fetcher, project.catalogue, {})
        named = project.crawlers_named(look.agents or ["Googlebot"])
        self.crawlers, self.problems = named.result, list(named.problems)
        self._first_origin = graph.origin
        self._lock = Lock()

    def _drafts(self) -> dict[str, RobotsFile]:
        """A page may have redirected to another origin, which the graph then names."""
        own = [self._first_origin, self.graph.origin]
        return self.project.drafts | (dict.fromkeys(own, self.draft) if self.draft else {})

    def fetch_files(self, origins: Mapping[str, Reach], even_if_drafted: bool = False) -> None:
        drafted = {} if even_if_drafted else self._drafts()
        with self._lock:
            self.live.fetch({o: reach for o, reach in origins.items() if o not in drafted})
            self.graph.keep_files(self.live.files)

    def robots_at(self, origin: str, reach: Reach) -> Robots | None:
        self.fetch_files({origin: reach})
        file = self._drafts().get(origin) or self.live.files.get(origin)
        return file.robots if file else None

    def walk(
        self,
        server: Server,
        itinerary: Itinerary,
        starts: Sequence[str],
        reach: Reach,
        *,
        sitemaps: Mapping[str, bool] = {},
        pace: Pace | None = None,
        may_send: Callable[[str, Reach], bool] = lambda url, reach: True,
    ) -> None:
        with ExitStack() as stack:
            renderer = None
            if self.look.render or self.look.screenshots or self.look.desktop:
                from maycrawl.gather.crawling.browser import Browser
                from maycrawl.gather.crawling.rendering import Renderer

                folder = Path(self.look.screenshots) if self.look.screenshots else None
                if folder:
                    folder.mkdir(parents=True, exist_ok=True)
                fetcher = self.project.fetcher
                browser = Browser(
                    fetcher.settings.user_agent, fetcher.settings.timeout, self.look.desktop
                )
                renderer = Renderer(
                    stack.enter_context(closing(browser)),
                    server,
                    fetcher.credentials,
                    self.graph,
                    self.robots_at,
                    self.crawlers,
                    pace=pace,
                    may_send=may_send,
                    screenshots=folder,
                )
            walk = Walk(self.graph, server, itinerary._replace(render=renderer), pace or Pace())
            walk.run(starts, reach, sitemaps)
        self.graph.problems += renderer.problems if renderer else []
        self._refuse_if_unread()
        if not walk.was_interrupted:
            self.fetch_files({**walk.reach_of, self._first_origin: reach})

    def _refuse_if_unread(self) -> None:
        errors = messages(self.graph.problems, "error")
        if not self.graph.pages or (errors and not any(page.status for page in self.graph.pages)):
            raise FetchError(next(iter(errors), None) or self.graph.problems[0].message)

    def _missing_files(self) -> list[Problem]:
        """A file that only a frame or an alternate needs is no reason to call a page unjudged."""
        vital = {self._first_origin, self.graph.origin}
        if self.live.failures and self.graph.breadth == "page":
            needed = (r for r in self.graph.references() if r.kind in (*SHAPE_THE_PAGE, "image"))
            vital.update(origin_of(one.url) or "" for one in needed)
        return [
            Problem("error" if origin in vital else "warning", error.code, str(error))
            for origin, error in self.live.failures.items()
        ]

    def report(self) -> Outcome[SiteReport]:
        """A crawl gets the whole audit. A page gets only what is about itself."""
        project, graph = self.project, self.graph
        own = self.draft or self.live.files.get(graph.origin)
        file = own or RobotsFile("", Robots(b"", 200, project.catalogue))
        governed = [graph.origin, *([self._first_origin] if self.draft else [])]
        origins = [one for one in dict.fromkeys(governed) if one != UNKNOWN_ORIGIN]
        site = gather(project, UrlSources(graphs=[graph]), [file], origins=origins).result
        site = site if own else site._replace(origins=[UNKNOWN_ORIGIN])
        audited = audited_file(project, file, site, self.crawlers)
        audited.most_listed = MANY_LISTED
        only = "pages" if graph.breadth == "page" else None
        findings = [
            finding
            for finding in findings_in(audited, project.ignored_checks, only)
            if finding.about == "pages" or finding.severity != "info"
        ]
        causes = causes_in(file.robots, findings) if only else causes_on_site(audited, findings)
        problems = [*self.problems, *gaps_of(audited), *self._missing_files()]
        problems += [*about_drafts(project, site), *unfinished_checks(findings)]
        return Outcome(
            SiteReport(audited.graphs[0], findings, own, causes),
            [*problems, *(own.problems() if own else ())],
            is_bad=any_at_least(findings, self.look.fail_on),
        )
