"""May these crawlers fetch these URLs, and which line decides?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from maycrawl.app.gathering import about_drafts, files_elsewhere, gather, verdict_gaps
from maycrawl.app.project import Project, RobotsSource
from maycrawl.catalogue.entries import DEFAULT_TOKENS, Catalogue
from maycrawl.errors import InputError
from maycrawl.gather.collector import SiteCollector
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.gather.sources import UrlSources
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.site import Site
from maycrawl.site.tally import Tallies, Tally
from maycrawl.site.urls import Origin, UrlBatch, UrlTable
from maycrawl.wording import count, shorten


class HostTotals(NamedTuple):
    file: RobotsFile
    tally: Tally


class Verdicts(NamedTuple):
    crawlers: list[Crawler]
    urls: UrlTable
    files: dict[Origin, RobotsFile]
    """The file that governs each origin. One that could not be fetched is missing."""
    totals: list[HostTotals]
    catalogue: Catalogue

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
    project: Project,
    typed: Sequence[str],
    sources: UrlSources,
    robots: RobotsSource | None,
    *,
    agents: Sequence[str] = (),
    dialect: str | None = None,
) -> Outcome[Verdicts]:
    """Without `robots` or a site, each URL is judged by its own origin's file."""
    named = project.crawlers_named(agents or DEFAULT_TOKENS)
    crawlers = [replace(c, dialect=dialect) for c in named.result] if dialect else named.result
    sources.refuse_second_stdin(robots)
    if robots is None and sources.site:
        origin = project.origin_named(sources.site)
        robots = project.drafts.get(origin, origin)
    file = project.read_robots(robots) if robots else None
    sources = sources if typed else project.with_evidence(sources, file)
    sources.refuse_stray_options()
    has_urls = typed or sources._replace(declared_sitemaps=False).has_any
    if not has_urls and not (sources.declared_sitemaps and file):
        raise InputError("Nothing to check. Give a URL, --urls, --log, --sitemap or --crawl.")
    if file:
        read, files = _by_one_file(project, typed, sources, file)
    else:
        read, files = _by_their_own_files(project, typed, sources)
    site, urls = read.result, read.result.urls
    totals = _totals(urls, files, crawlers)
    problems = [*named.problems, *read.problems, *about_drafts(project, site)]
    problems += files_elsewhere(site)
    problems += verdict_gaps(site, totals[0].file.robots, crawlers) if totals else ()
    return Outcome(
        Verdicts(crawlers, urls, files, totals, project.catalogue),
        problems,
        is_bad=any(host.tally.blocked.urls for host in totals),
    )


_SiteAndFiles = tuple[Outcome[Site], dict[Origin, RobotsFile]]


def _by_one_file(
    project: Project, typed: Sequence[str], sources: UrlSources, file: RobotsFile
) -> _SiteAndFiles:
    """A URL that is only typed is a question about this file, whoever's it is."""
    origins = project.origins_of([file], sources.site) if sources.has_any or sources.site else None
    read = gather(
        project,
        sources,
        [file],
        origins=origins or file.origins,
        typed=typed,
        drafted=project.drafts,
    )
    files = {origin: project.drafts.get(origin or "", file) for origin in read.result.urls.counts}
    return Outcome(read.result, [*file.problems(), *read.problems]), files


def _by_their_own_files(
    project: Project, typed: Sequence[str], sources: UrlSources
) -> _SiteAndFiles:
    collector = SiteCollector(sources, project.host, project.catalogue, drafted=project.drafts)
    collector.add_typed(typed)
    collector.read_named()
    live = OriginFiles(project.fetcher, project.catalogue, project.drafts)
    live.fetch(collector.origins)
    collector.read_declared(list(live.files.values()))
    live.fetch(collector.origins)
    read = collector.finish(None)
    problems = [problem for file in live.files.values() for problem in file.problems()]
    problems += [*read.problems, *live.errors, *without_a_site(read.result.urls)]
    return Outcome(read.result, problems), dict(live.files.items())


def without_a_site(urls: UrlTable) -> list[Problem]:
    if None not in urls.counts:
        return []
    first = next(b.url_at(b.origins.index(None)) for b in urls.batches() if None in b.origins)
    more = f", as are {count(urls.counts[None] - 1, 'other')}" if urls.counts[None] > 1 else ""
    message = (
        f'"{shorten(first)}" is a bare path{more}, so its robots.txt is unknown. '
        "Give a full URL, or name the file with --robots or the site with --site."
    )
    return [Problem("error", "bad-input", message)]


def _totals(
    urls: UrlTable, files: dict[Origin, RobotsFile], crawlers: list[Crawler]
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
