"""May these crawlers fetch these URLs, and which line decides?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from maycrawl.app.inputs import RobotsSource, crawlers_named, read_robots
from maycrawl.app.real_urls import UrlCollector
from maycrawl.app.url_sources import UrlSources, own_origins, site_of_drafts, site_origin
from maycrawl.crawlers.catalogue import DEFAULT_TOKENS
from maycrawl.errors import InputError
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.origins import OriginFiles
from maycrawl.net.robots_file import RobotsFile
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.site.tally import Tallies, Tally
from maycrawl.site.urls import Origin, RealUrls, UrlBatch
from maycrawl.wording import count, shorten


class HostTotals(NamedTuple):
    file: RobotsFile
    tally: Tally


class Verdicts(NamedTuple):
    crawlers: list[Crawler]
    urls: RealUrls
    files: dict[Origin, RobotsFile]
    """The file that governs each origin. One that could not be fetched is missing."""
    totals: list[HostTotals]

    def blocked_runs(self) -> Iterator[tuple[RobotsFile, UrlBatch]]:
        """Like `runs`, with only the URLs that are blocked for some crawler."""
        for file, run in self.runs():
            answers = [
                policy.allows_many(run.paths) for policy in file.robots.readers(self.crawlers)
            ]
            yield (
                file,
                run.pick([n for n, each in enumerate(zip(*answers, strict=True)) if not all(each)]),
            )

    def runs(self) -> Iterator[tuple[RobotsFile, UrlBatch]]:
        """The URLs that got a verdict, in their order, with the file that judges them."""
        for batch in self.urls.with_repeats():
            for origin, run in batch.runs_by_origin():
                if origin in self.files:
                    yield self.files[origin], run


def check(
    typed: Sequence[str],
    sources: UrlSources,
    robots: RobotsSource | None,
    fetcher: Fetcher,
    *,
    agents: Sequence[str] = (),
    dialect: str | None = None,
) -> Outcome[Verdicts]:
    """Without `robots` or a site, each URL is judged by its own origin's file."""
    sources.refuse_misuse(robots)
    if robots is None and sources.site:
        robots = site_origin(sources.site, fetcher)
    has_urls = typed or sources._replace(declared_sitemaps=False).has_any
    if not has_urls and not (sources.declared_sitemaps and robots):
        raise InputError("Nothing to check. Give a URL, --urls, --log, --sitemap or --crawl.")
    named = crawlers_named(agents or DEFAULT_TOKENS)
    crawlers = [replace(c, dialect=dialect) for c in named.result] if dialect else named.result
    collector = UrlCollector(sources, fetcher)
    collector.add_typed(typed)
    if robots is None:
        read, files = _by_their_own_files(collector, fetcher)
    else:
        read, files = _by_one_file(collector, read_robots(robots, fetcher), fetcher)
    totals = _totals(read.result, files, crawlers)
    return Outcome(
        Verdicts(crawlers, read.result, files, totals),
        [*named.problems, *read.problems],
        is_bad=any(host.tally.blocked.urls for host in totals),
    )


_Judged = tuple[Outcome[RealUrls], dict[Origin, RobotsFile]]


def _by_one_file(collector: UrlCollector, file: RobotsFile, fetcher: Fetcher) -> _Judged:
    site = collector.sources.site
    if not site and collector.sources.has_any:
        site = site_of_drafts([file], fetcher)
    own = own_origins([file], site, fetcher)
    collector.read_named(own)
    collector.read_declared([file], next(iter(own), None))
    read = collector.finish(own, file.label)
    problems = [*file.problems(), *read.problems]
    return Outcome(read.result, problems), dict.fromkeys(read.result.counts, file)


def _by_their_own_files(collector: UrlCollector, fetcher: Fetcher) -> _Judged:
    collector.read_named()
    live = OriginFiles(fetcher)
    live.fetch(collector.origins)
    collector.read_declared(list(live.files.values()), None)
    live.fetch(collector.origins)
    read = collector.finish([], None)
    problems = [problem for file in live.files.values() for problem in file.problems()]
    problems += [*read.problems, *live.errors, *_without_a_site(read.result)]
    return Outcome(read.result, problems), dict(live.files.items())


def _without_a_site(urls: RealUrls) -> list[Problem]:
    if None not in urls.counts:
        return []
    first = next(b.urls[b.origins.index(None)] for b in urls.batches() if None in b.origins)
    more = f", as are {count(urls.counts[None] - 1, 'other')}" if urls.counts[None] > 1 else ""
    message = (
        f'"{shorten(first)}" is a bare path{more}, so its robots.txt is unknown. '
        "Give a full URL, or name the file with --robots or the site with --site."
    )
    return [Problem("error", "bad-input", message)]


def _totals(
    urls: RealUrls, files: dict[Origin, RobotsFile], crawlers: list[Crawler]
) -> list[HostTotals]:
    distinct = {file.robots: file for file in files.values()}
    tallies = {robots: Tallies(robots, crawlers, urls.scale) for robots in distinct}
    for batch in urls.batches():
        for origin, part in batch.by_origin().items():
            if origin in files:
                tallies[files[origin].robots].add(part)
    return [
        HostTotals(file, tally)
        for robots, file in distinct.items()
        for tally in tallies[robots].largest_first()
    ]
