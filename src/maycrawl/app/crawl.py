"""What does this file do to the whole real site?"""

from collections.abc import Callable
from functools import partial
from typing import IO, NamedTuple

from maycrawl.app.inputs import RobotsSource, read_robots
from maycrawl.app.saving import beside, require_writable, whole_file
from maycrawl.app.walking import Look, SiteReport, Visit, open_folder
from maycrawl.crawlers.lookup import crawler_named
from maycrawl.crawling.pace import DEFAULT_RATE, Pace
from maycrawl.crawling.walk import Plan
from maycrawl.errors import FetchError, InputError
from maycrawl.masking import Mask
from maycrawl.net.addresses import Reach
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.refetch import sibling_origins
from maycrawl.net.robots_file import RobotsFile, fetch_robots, status_meaning
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import origin_of, resolve_url, split_url, with_scheme
from maycrawl.readers.files import as_url
from maycrawl.readers.links import absolute
from maycrawl.readers.saved_crawl import extent_of, is_saved_crawl, read_crawl, write_crawl
from maycrawl.site.graph import SiteGraph

DEFAULT_PAGES = 500
_DELAY_WORTH_A_NOTE = 2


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
    target: str, robots: str | None, fetcher: Fetcher, look: Look, options: CrawlOptions
) -> Outcome[SiteReport]:
    """The target is a site or a build folder."""
    if options.save:
        _require_room(options.save)
    if url := as_url(target):
        if options.site:
            raise InputError("--site is for a build folder.")
        outcome = crawl_live_site(url, robots, fetcher, look, options)
    else:
        outcome = _report(_crawl_folder(target, robots, fetcher, look, options))
    saving = _save(outcome.result, options, fetcher) if options.save else []
    return Outcome(outcome.result, [*outcome.problems, *saving], is_bad=outcome.is_bad)


def _require_room(path: str) -> None:
    if not is_saved_crawl(path, or_absent=True):
        raise InputError(f"{path} exists and is no saved crawl, so it is left as it is.")
    require_writable(path)


def _save(report: SiteReport, options: CrawlOptions, fetcher: Fetcher) -> list[Problem]:
    """The report is worth having even if the file cannot be written."""
    graph, path, problems = report.audit.site.graph, str(options.save), []
    if not any(page.is_html for page in graph.pages):
        return [Problem("note", "side-effect", f"No page was read, so {path} was not written.")]
    if _would_lose(path, graph, options.most_pages or DEFAULT_PAGES):
        message = f"This crawl is incomplete, so it is in {beside(path)}, and {path} is as it was."
        path, problems = beside(path), [Problem("warning", "side-effect", message)]
    try:
        _require_room(path)
        with whole_file(path) as file:
            save_crawl(report, file, fetcher, packed=path.endswith(".gz"))
    except InputError as error:
        return [Problem("error", error.code, f"The crawl was not saved. {error}")]
    return problems


def _would_lose(path: str, graph: SiteGraph, most_pages: int) -> bool:
    """An incomplete crawl replaces only another such, and not one that got further."""
    if graph.is_complete or not (earlier := extent_of(path)):
        return False
    return earlier.is_complete or len(graph.pages) < min(earlier.pages, most_pages)


def crawl_live_site(
    url: str, robots: RobotsSource | None, fetcher: Fetcher, look: Look, options: CrawlOptions
) -> Outcome[SiteReport]:
    draft = read_robots(robots, fetcher) if robots else None
    start = _start_of(fetcher.credentials.keep_login(with_scheme(url) or url))
    return _report(_crawl_site(start, draft, fetcher, look, options))


def save_crawl(report: SiteReport, file: IO[bytes], fetcher: Fetcher, packed: bool) -> None:
    """A crawl that read no page is not written."""
    graph = report.audit.site.graph
    if any(page.is_html for page in graph.pages):
        write_crawl(file, graph, Mask(fetcher.credentials.secrets), packed)


def judge_saved_crawl(
    path: str, draft: RobotsFile, fetcher: Fetcher, look: Look, reach: Reach
) -> Outcome[SiteReport]:
    """Only the robots.txt files of other origins are fetched again, and no further than `reach`."""
    saved = read_crawl(path)
    visit = Visit(saved.graph.origin, draft, fetcher, look)
    visit.take_over(saved.graph, reach)
    return visit.report()


def _report(visit: Visit) -> Outcome[SiteReport]:
    has_pages = any(page.is_html for page in visit.graph.pages)
    if not has_pages and not any(problem.level == "error" for problem in visit.problems):
        visit.problems.append(Problem("error", "nothing-to-check", _why_no_page(visit)))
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
    target: str, robots: str | None, fetcher: Fetcher, look: Look, options: CrawlOptions
) -> Visit:
    folder, draft = open_folder(target, robots, options.site, fetcher)
    visit, urls = Visit(folder.origin, draft, fetcher, look, folder), folder.urls
    most = options.most_pages or len(urls)
    plan = Plan(
        most_pages=most, stays_on_origin=True, probes="none", on_progress=options.on_progress
    )
    sitemaps, guess = _sitemaps(folder.origin, [draft])
    visit.walk(plan, urls[:most], Reach.PRIVATE, sitemaps=sitemaps, guessed_sitemap=guess)
    if len(urls) > most:
        message = f"Stopped at {most:,} of {len(urls):,} pages. Raise --max-pages to go on."
        visit.problems.append(Problem("error", "limit-reached", message))
    return visit


def _crawl_site(
    start: str,
    draft: RobotsFile | None,
    fetcher: Fetcher,
    look: Look,
    options: CrawlOptions,
    may_move: bool = True,
) -> Visit:
    origin, live = origin_of(start) or "", fetch_robots(f"{origin_of(start)}/", fetcher)
    if GOOGLE.is_server_error(live.robots.status):
        raise FetchError(f"{live.label} {status_meaning(live.robots.status)}. Nothing was crawled.")
    visit, us = Visit(origin, draft, fetcher, look), crawler_named(fetcher.settings.user_agent)
    visit.files.live.files[origin] = live
    delay = live.robots.crawl_delay(us) or 0
    if delay >= _DELAY_WORTH_A_NOTE:
        options.on_note(
            f"The site asks for {delay:g} seconds between requests, so this will be slow."
        )
    pace = Pace(options.rate, delay)
    pace.take_turn()  # robots.txt had the first
    plan = Plan(
        follows_links=True,
        most_pages=options.most_pages or DEFAULT_PAGES,
        stays_on_origin=True,
        probes="some",
        may_fetch=live.robots.policy(us).allows,
        fetches_blocked=options.fetch_blocked,
        may_hide_noindex=lambda url: not (draft or live).robots.allows(url, "Googlebot"),
        on_progress=options.on_progress,
    )
    sitemaps, guess = _sitemaps(origin, [live, *filter(None, [draft])])
    visit.walk(
        plan,
        [start],
        Reach.ANY,
        sitemaps=sitemaps,
        guessed_sitemap=guess,
        pace=pace,
        may_send=partial(_may_send, visit, us, options.fetch_blocked),
    )
    landed = visit.graph.pages[0].final_url
    if may_move and origin_of(landed) in sibling_origins(origin):
        options.on_note(f"{start} redirects to {landed}, so the crawl starts there.")
        return _crawl_site(landed, draft, fetcher, look, options, may_move=False)
    for_search = live.robots.policy("Googlebot")
    own_urls = (one.url for one in visit.graph.references() if visit.graph.is_own(one.url))
    visit.graph.already_blocked = {url for url in own_urls if not for_search.allows(url)}
    return visit


def _may_send(visit: Visit, us: Crawler, fetch_blocked: bool, url: str, reach: Reach) -> bool:
    """For the browser, which also asks other origins for what a page loads."""
    origin = origin_of(url) or ""
    visit.files.fetch({origin: reach})
    file = visit.files.live.files.get(origin)
    is_waived = fetch_blocked and visit.graph.is_own(url)
    return is_waived or (file is not None and file.robots.allows(url, us))


def _sitemaps(origin: str, files: list[RobotsFile]) -> tuple[list[str], str | None]:
    """Those that are declared, and the usual place if none of them is on this origin."""
    declared = (absolute(url, f"{origin}/") for file in files for url in file.robots.sitemaps)
    urls = list(dict.fromkeys(filter(None, declared)))
    return urls, None if origin in map(origin_of, urls) else f"{origin}/sitemap.xml"
