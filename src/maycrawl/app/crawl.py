"""What does this file do to the whole real site?"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.project import Project, RobotsSource
from maycrawl.app.saved_crawls import open_crawl, require_room, save
from maycrawl.app.walking import Look, SiteReport, Visit, open_folder
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.crawling.pace import DEFAULT_RATE, Pace
from maycrawl.gather.crawling.walk import PROBE, Itinerary
from maycrawl.gather.net.refetch import sibling_origins
from maycrawl.gather.net.robots_file import fetch_robots
from maycrawl.gather.readers.files import MEGABYTE, as_url
from maycrawl.gather.readers.links import absolute
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import origin_of, resolve_url, split_url, with_scheme
from maycrawl.site.graph import SiteGraph
from maycrawl.site.robots_file import RobotsFile, status_meaning
from maycrawl.site.served import Reach

DEFAULT_PAGES = 500
_PAGE_START = 5 * MEGABYTE


class CrawlOptions(NamedTuple):
    most_pages: int | None = None
    """By default 500 of a live site, and all of a folder."""
    rate: float = DEFAULT_RATE
    fetch_blocked: bool = False
    save: str | None = None
    site: str | None = None
    """Where a folder will be served."""
    on_progress: Callable[[int, int], None] = lambda done, known: None
    on_note: Callable[[str], None] = lambda message: None


def crawl(
    project: Project, target: str, robots: str | None, look: Look, options: CrawlOptions
) -> Outcome[SiteReport]:
    """The target is a site or a build folder."""
    if options.save:
        require_room(options.save)
    if url := as_url(target):
        if options.site:
            raise InputError("--site is for a build folder.")
        outcome = crawl_live_site(project, url, robots, look, options)
    else:
        outcome = _report(_crawl_folder(project, target, robots, look, options))
    graph, most_pages = outcome.result.seen.graph, options.most_pages or DEFAULT_PAGES
    saving = save(graph, options.save, project.fetcher, most_pages) if options.save else []
    return Outcome(outcome.result, [*outcome.problems, *saving], is_bad=outcome.is_bad)


def crawl_live_site(
    project: Project, url: str, robots: RobotsSource | None, look: Look, options: CrawlOptions
) -> Outcome[SiteReport]:
    draft = project.read_robots(robots) if robots else None
    start = _start_of(project.fetcher.credentials.keep_login(with_scheme(url) or url))
    return _report(_crawl_site(project, start, draft, look, options))


def judge_saved_crawl(
    project: Project, path: str, draft: RobotsFile, look: Look, reach: Reach
) -> Outcome[SiteReport]:
    """Only the robots.txt files that it lacks are fetched, and no further than `reach`."""
    graph = open_crawl(project, path)
    visit = Visit(project, graph, draft, look)
    origins = {origin_of(url) or "" for url in graph.urls() if not graph.is_own(url)}
    visit.fetch_files(dict.fromkeys(sorted(origins - graph.files.keys()), reach))
    return visit.report()


def _report(visit: Visit) -> Outcome[SiteReport]:
    if not visit.graph.has_pages and visit.graph.is_complete:
        visit.graph.problems.append(Problem("error", "nothing-to-check", _why_no_page(visit)))
    return visit.report()


def _start_of(url: str) -> str:
    origin, path = split_url(url)
    return f"{origin}/" if path == ROBOTS_PATH else resolve_url(url)


def _why_no_page(visit: Visit) -> str:
    first = visit.graph.pages[0]
    if not visit.graph.is_own(first.final_url):
        return (
            f"{first.url} redirects to another site. To crawl that one, name it: {first.final_url}"
        )
    if first.form != "unread":
        return f"{first.final_url} is no HTML page, and no sitemap led to one."
    return (
        f"No page was read, since the live file forbids {first.final_url} to maycrawl. On your own "
        'site, add the group "User-agent: maycrawl" with "Allow: /", or crawl its build folder.'
    )


def _crawl_folder(
    project: Project, target: str, robots: str | None, look: Look, options: CrawlOptions
) -> Visit:
    folder, draft = open_folder(project, target, robots, options.site)
    visit, urls = Visit(project, SiteGraph(folder.origin), draft, look), folder.urls
    most = options.most_pages or len(urls)
    itinerary = Itinerary(most_pages=most, most_files={PROBE: 0}, on_progress=options.on_progress)
    sitemaps = _sitemaps(folder.origin, [draft])
    built = {url: False for url in sitemaps if visit.graph.is_own(url)}  # the server may make one
    visit.walk(folder, itinerary, urls[:most], Reach.PRIVATE, sitemaps=built)
    for url in filter(sitemaps.get, sitemaps):
        read = visit.graph.sitemaps.get(url)
        if fault := read.fault if read else f"The sitemap {url} is not in the folder.":
            gap = Gap.of("unread-sitemaps", "a sitemap that is not in the folder", [url])
            visit.graph.problems.append(Problem("warning", "resource-missing", fault, gap))
    if len(urls) > most:
        message = f"Stopped at {most:,} of {len(urls):,} pages. {Advice.MORE_PAGES}"
        gap = Gap.of("stopped-early", "the rest of the site", urls[most:])
        visit.graph.problems.append(Problem("error", "limit-reached", message, gap))
    return visit


def _crawl_site(
    project: Project,
    start: str,
    draft: RobotsFile | None,
    look: Look,
    options: CrawlOptions,
    may_move: bool = True,
) -> Visit:
    origin, fetcher = origin_of(start) or "", project.fetcher
    live = fetch_robots(f"{origin}/", fetcher, project.catalogue)
    if GOOGLE.is_server_error(live.robots.status):
        raise FetchError(f"{live.label} {status_meaning(live.robots.status)}. Nothing was crawled.")
    visit = Visit(project, graph := SiteGraph(origin), draft, look)
    visit.live.files[origin], graph.files[origin] = live, live.robots
    us, judging = live.robots.crawler(fetcher.settings.user_agent), (visit.draft or live).robots
    pace = Pace(options.rate, live.robots.crawl_delay(us) or 0)
    if pace.slow_words:
        options.on_note(f"The site {pace.slow_words}")
    pace.take_turn()  # robots.txt had the first
    itinerary = Itinerary(
        follows_links=True,
        page_limit=_PAGE_START,
        most_pages=options.most_pages or DEFAULT_PAGES,
        may_fetch=live.robots.policy(us).allows,
        fetches_blocked=options.fetch_blocked,
        is_open=lambda url: any(judging.allows(url, crawler) for crawler in visit.crawlers),
        on_progress=options.on_progress,
    )
    visit.walk(
        fetcher,
        itinerary,
        [start],
        Reach.ANY,
        sitemaps=_sitemaps(origin, [live, *filter(None, [visit.draft])]),
        pace=pace,
        may_send=partial(_may_send, visit, us, options.fetch_blocked),
    )
    landed = graph.pages[0].final_url
    if may_move and origin_of(landed) in sibling_origins(origin):
        options.on_note(f"{start} redirects to {landed}, so the crawl starts there.")
        return _crawl_site(project, landed, visit.draft, look, options, may_move=False)
    for_search = live.robots.policy("Googlebot")
    own_urls = (one.url for one in graph.references() if graph.is_own(one.url))
    graph.already_blocked = {url for url in own_urls if not for_search.allows(url)}
    return visit


def _may_send(visit: Visit, us: Crawler, fetch_blocked: bool, url: str, reach: Reach) -> bool:
    """For the browser, which also asks other origins for what a page loads."""
    origin = origin_of(url) or ""
    visit.fetch_files({origin: reach}, even_if_drafted=True)
    file = visit.live.files.get(origin)
    is_waived = fetch_blocked and visit.graph.is_own(url)
    return is_waived or (file is not None and file.robots.allows(url, us))


def _sitemaps(origin: str, files: list[RobotsFile]) -> dict[str, bool]:
    """Whether each is declared. The usual place is tried if none of those is on this origin."""
    declared = (absolute(url, f"{origin}/") for file in files for url in file.robots.sitemaps)
    urls = dict.fromkeys(filter(None, declared), True)
    return urls if origin in map(origin_of, urls) else {**urls, f"{origin}/sitemap.xml": False}
