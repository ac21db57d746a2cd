"""The audit's quick look: a crawl of the home page and the start of the sitemaps."""

import re
from collections.abc import Collection, Iterator

from maycrawl.catalogue.user_agents import USER_AGENTS
from maycrawl.gather.crawling.actions import acts
from maycrawl.gather.crawling.frontier import is_no_page
from maycrawl.gather.crawling.pace import Pace
from maycrawl.gather.crawling.walk import PROBE, Itinerary, Walk
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.links import absolute
from maycrawl.outcome import Problem
from maycrawl.protocol.urls import origin_of, without_password
from maycrawl.robots import Robots
from maycrawl.site.graph import (
    LINK,
    SHAPE_THE_PAGE,
    SITEMAP,
    SITEMAP_ENTRY,
    STYLESHEET,
    SiteGraph,
)
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.typical import is_ad_or_tracker, is_private

SECONDS = 5.0
_MOST_DECLARED, _MOST_OTHER_HOSTS = 4, 4
_ITINERARY = Itinerary(
    most_files={STYLESHEET: 2, SITEMAP: 6, PROBE: 0},
    page_limit=2 * MEGABYTE,
    sitemap_limit=MEGABYTE // 4,
    most_entries=1000,
)
_IS_PLACEHOLDER = re.compile(
    r"\w+://(?:[^/]*\.)?(?:example(?:\.com|\.org|\.net)?|invalid)[:/]"
).match
_MEANT_TO_END = ("too-many", "cut-off", "unread-sitemaps")


def look_at(file: RobotsFile, fetcher: Fetcher, drafted: Collection[str] = ()) -> list[SiteGraph]:
    """One, or none if the site is down or turns us away."""
    is_up = file.robots.exists or (file.served and file.served.kind == "absent")
    if not (file.origins and is_up) or file.is_below_root:
        return []
    graph = SiteGraph(file.origins[-1], "look")
    graph.files = dict.fromkeys(file.origins, file.robots)
    home = f"{graph.origin}/"
    declared = [without_password(u) for one in file.robots.sitemaps if (u := absolute(one, home))]
    real = [url for url in declared if origin_of(url) in file.origins or not _IS_PLACEHOLDER(url)]
    walk = Walk(graph, fetcher, _ITINERARY._replace(seconds=SECONDS), Pace())
    walk.run([home], file.reach, dict.fromkeys(real[:_MOST_DECLARED], True))
    if walk.was_interrupted:
        raise KeyboardInterrupt
    hosts = [one for one in _other_hosts(graph) if one not in [*file.origins, *drafted]]
    timeout = min(fetcher.settings.timeout, SECONDS)
    with fetcher.limited(fetcher.settings._replace(timeout=timeout)) as hurried:
        others = OriginFiles(hurried, file.robots.catalogue, {})
        others.fetch({origin: walk.reach_of[origin] for origin in hosts[:_MOST_OTHER_HOSTS]})
    graph.keep_files(others.files)
    graph.problems = list(_softened(graph.problems))
    return [graph]


def _other_hosts(graph: SiteGraph) -> list[str]:
    """Of the files that the home page loads, those that shape it first."""
    files = graph.needed_files()
    files.sort(key=lambda one: (one.kind != STYLESHEET, one.kind not in SHAPE_THE_PAGE))
    urls = (one.url for one in files if not graph.is_own(one.url) and not is_ad_or_tracker(one.url))
    return list(dict.fromkeys(origin_of(url) or "" for url in urls))


def _softened(problems: list[Problem]) -> Iterator[Problem]:
    """The audit of the file itself is whole, whatever the look missed."""
    for problem in problems:
        if problem.gap:
            yield problem.at_most("gap" if problem.gap.code in _MEANT_TO_END else "warning")


def inner_page(graph: SiteGraph, robots: Robots) -> str | None:
    """One to try a firewall on: as open to the crawlers as any, and safe to ask for."""
    urls = (one.url for one in graph.references() if one.kind in (LINK, SITEMAP_ENTRY))
    paths = [url.removeprefix(graph.origin) for url in urls if graph.is_own(url)]
    plain = [p for p in paths if p != "/" and not (acts(p) or is_no_page(p) or is_private(p))]
    best = max(
        plain[:100],
        key=lambda path: (sum(robots.allows(path, t) for t in USER_AGENTS), "?" not in path),
        default=None,
    )
    return best and graph.origin + best
