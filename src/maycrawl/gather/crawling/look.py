"""The audit's quick look: a crawl of the home page and the start of the sitemaps."""

import re
from collections.abc import Collection, Iterator

from maycrawl.gather.crawling.pace import Pace
from maycrawl.gather.crawling.walk import PROBE, Itinerary, Walk
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.links import absolute
from maycrawl.outcome import Problem
from maycrawl.protocol.urls import origin_of, without_password
from maycrawl.site.graph import PAGE_KINDS, SHAPE_THE_PAGE, SITEMAP, STYLESHEET, SiteGraph
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.typical import is_ad_or_tracker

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
    """One, or none if there is no file to judge by it."""
    if not (file.origins and file.robots.exists) or file.is_below_root:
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
    graph.files |= {origin: one.robots for origin, one in others.files.items()}
    graph.problems = list(_softened(graph.problems))
    return [graph]


def _other_hosts(graph: SiteGraph) -> list[str]:
    """Of the files that the home page loads, those that shape it first."""
    files = [one for one in graph.references() if one.kind not in PAGE_KINDS]
    files.sort(key=lambda one: (one.kind != STYLESHEET, one.kind not in SHAPE_THE_PAGE))
    urls = (one.url for one in files if not graph.is_own(one.url) and not is_ad_or_tracker(one.url))
    return list(dict.fromkeys(origin_of(url) or "" for url in urls))


def _softened(problems: list[Problem]) -> Iterator[Problem]:
    """The audit of the file itself is whole, whatever the look missed."""
    for problem in problems:
        if problem.gap:
            yield problem.at_most("gap" if problem.gap.code in _MEANT_TO_END else "warning")
