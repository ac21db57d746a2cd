"""Can a crawler render this page, and see its noindex?"""

from maycrawl.app.inputs import RobotsSource, read_robots
from maycrawl.app.url_sources import site_origin
from maycrawl.app.walking import Look, SiteReport, Visit, open_folder
from maycrawl.crawling.walk import Plan
from maycrawl.errors import InputError
from maycrawl.net.addresses import Reach
from maycrawl.net.fetcher import Fetcher
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.urls import origin_of, resolve_url, with_scheme
from maycrawl.readers.files import as_url


def check_target(
    target: str, robots: str | None, fetcher: Fetcher, look: Look, site: str | None = None
) -> Outcome[SiteReport]:
    """The target is a URL, an HTML file, a sitemap or a build folder."""
    if url := as_url(target):
        if site:
            raise InputError("--site is for a local file or folder.")
        return check_live_page(url, robots, fetcher, look)
    folder, draft = open_folder(target, robots, site, fetcher)
    visit = Visit(folder.origin, draft, fetcher, look, folder)
    visit.walk(Plan(most_pages=len(folder.urls), probes="none"), folder.urls, Reach.PRIVATE)
    return visit.report()


def check_live_page(
    url: str,
    robots: RobotsSource | None,
    fetcher: Fetcher,
    look: Look,
    draft_site: str | None = None,
) -> Outcome[SiteReport]:
    """`robots` stands in for the page's own file, even if it is a draft of another site's."""
    draft = read_robots(robots, fetcher) if robots else None
    url = resolve_url(fetcher.credentials.keep_login(with_scheme(url) or url))
    origin, site = origin_of(url) or "", draft_site and site_origin(draft_site, fetcher)
    visit = Visit(origin, draft, fetcher, look)
    visit.walk(Plan(), [url], Reach.ANY)
    if draft and site and origin != site:
        message = f"{origin} was judged by the draft for {site}, but has its own robots.txt."
        visit.problems.append(Problem("warning", "other-hosts", message))
    if draft and visit.graph.origin != origin:
        message = f"The page is on {visit.graph.origin}; {draft.label} was used there too."
        visit.problems.append(Problem("warning", "other-hosts", message))
    return visit.report()
