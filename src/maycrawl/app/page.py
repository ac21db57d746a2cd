"""Can a crawler render this page, and see its noindex?"""

from maycrawl.app.project import Project, RobotsSource
from maycrawl.app.walking import Look, SiteReport, Visit, open_folder
from maycrawl.errors import InputError
from maycrawl.gather.crawling.walk import PROBE, Itinerary
from maycrawl.gather.readers.files import as_url
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.urls import origin_of, resolve_url, with_scheme
from maycrawl.site.graph import SiteGraph
from maycrawl.site.served import Reach


def check_target(
    project: Project, target: str, robots: str | None, look: Look, site: str | None = None
) -> Outcome[SiteReport]:
    """The target is a URL, an HTML file, a sitemap or a build folder."""
    if url := as_url(target):
        if site:
            raise InputError("--site is for a local file or folder.")
        return check_live_page(project, url, robots, look)
    folder, draft = open_folder(project, target, robots, site)
    visit = Visit(project, SiteGraph(folder.origin, "page"), draft, look)
    itinerary = Itinerary(most_pages=len(folder.urls), most_files={PROBE: 0})
    visit.walk(folder, itinerary, folder.urls, Reach.PRIVATE)
    return visit.report()


def check_live_page(
    project: Project,
    url: str,
    robots: RobotsSource | None,
    look: Look,
    draft_site: str | None = None,
) -> Outcome[SiteReport]:
    """`robots` stands in for the page's own file, even if it is a draft of another site's."""
    draft = project.read_robots(robots) if robots else None
    url = resolve_url(project.fetcher.credentials.keep_login(with_scheme(url) or url))
    origin, site = origin_of(url) or "", draft_site and project.origin_named(draft_site)
    visit = Visit(project, SiteGraph(origin, "page"), draft, look)
    visit.graph.is_live = True
    visit.walk(project.fetcher, Itinerary(), [url], Reach.ANY)
    if draft and site and origin != site:
        message = f"{origin} was judged by the draft for {site}, but has its own robots.txt."
        visit.problems.append(Problem("warning", "other-hosts", message))
    if draft and visit.graph.origin != origin:
        message = f"The page is on {visit.graph.origin}; {draft.label} was used there too."
        visit.problems.append(Problem("warning", "other-hosts", message))
    return visit.report()
