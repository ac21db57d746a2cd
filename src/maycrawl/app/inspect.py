"""Where does each of these URLs end for a crawler, and what is to be done?"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.check import without_a_site
from maycrawl.app.inspector import Inspector, full_url
from maycrawl.app.project import Project, RobotsSource
from maycrawl.app.saved_crawls import open_crawl, require_room, save
from maycrawl.errors import InputError
from maycrawl.gather.collector import SiteCollector
from maycrawl.gather.crawling.following import Manners
from maycrawl.gather.sources import Pasted, UrlSources
from maycrawl.judge.inspection import Want
from maycrawl.judge.inspection.actions import next_step
from maycrawl.judge.inspection.ending import Inspection
from maycrawl.judge.inspection.totals import Inspected, InspectionTotals
from maycrawl.judge.inspection.usage import UsageSeen
from maycrawl.outcome import FIREWALL, Gap, Outcome, Problem, messages
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import origin_of
from maycrawl.site.graph import SiteGraph
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach
from maycrawl.site.steps import add_way, steps_in, way_from
from maycrawl.site.urls import Mark, UrlBatch, UrlTable
from maycrawl.wording import count, listing

MOST_URLS = 1_000_000


class InspectOptions(NamedTuple):
    agents: Sequence[str] = ()
    as_crawlers: bool = False
    want: Want | None = None
    manners: Manners = Manners()
    save: str | None = None
    saved: str | None = None
    """A crawl whose answers are judged, so that nothing is fetched."""


class Inspections:
    """The rows are made again each time that they are read, so that a long list fits."""

    def __init__(
        self, urls: UrlTable, crawlers: list[Crawler], inspector: Inspector, options: InspectOptions
    ) -> None:
        self.urls = urls
        self.crawlers = crawlers
        self.inspector = inspector
        self.options = options
        self.usage = UsageSeen()
        self.origins: dict[str, None] = {}
        """Of every hop."""
        self.totals = InspectionTotals(urls.scale, self._first_reading())

    def batches(self) -> Iterator[tuple[UrlBatch, list[Inspected]]]:
        both_ways = Mark.INDEXED_THOUGH_BLOCKED.value
        for batch in self.urls.batches():
            batch, inspected = batch._replace(written=_full_urls(batch)), []
            for position, (url, marks) in enumerate(zip(batch.urls(), batch.marks, strict=True)):
                want: Want = self.options.want or ("either" if marks & both_ways else "found")
                for crawler in self.crawlers:
                    one = self.of(url, crawler)
                    inspected.append(Inspected(position, one, next_step(one, want)))
            yield batch, inspected

    def of(self, url: str, crawler: Crawler) -> Inspection:
        one = self.inspector.inspection(url, crawler, self.options.as_crawlers)
        return one.as_proof_of_leaving if self.options.want == "gone" else one

    def _first_reading(self) -> Iterator[tuple[UrlBatch, list[Inspected]]]:
        for batch, inspected in self.batches():
            for _, one, _ in inspected:
                origins = [origin_of(hop.url) or "" for hop in one.hops]
                self.origins.update(dict.fromkeys(origins))
                if not one.block and (file := self.inspector.files.get(origins[-1])):
                    self.usage.add(one.end.url, one.end.step.rules, one.crawler, file.robots)
            yield batch, inspected

    @property
    def files(self) -> dict[str, RobotsFile]:
        return {o: self.inspector.files[o] for o in self.origins if o in self.inspector.files}


def inspect(
    project: Project,
    typed: Sequence[str],
    sources: UrlSources,
    robots: RobotsSource | None,
    options: InspectOptions,
) -> Outcome[Inspections]:
    """Each hop is judged by its own host's file, or by the draft for that host."""
    named = project.crawlers_named(options.agents or ["Googlebot"])
    sources.refuse_second_stdin(robots, options.saved)
    if options.saved and (options.as_crawlers or options.save):
        raise InputError("--crawl fetches nothing, so it goes without --as-crawlers and --save.")
    if options.save:
        require_room(options.save)
    draft = project.read_robots(robots) if robots else None
    inspector = Inspector(project.fetcher, project.catalogue, options.manners, project.drafts)
    site = next(iter(project.origins_of([draft] if draft else [], sources.site)), None)
    problems = list(named.problems)
    if options.saved:
        graph = _recall(project, options.saved, inspector)
        if not (typed or sources.has_any):
            listed = [page.url for page in graph.pages if page.form != "sitemap"]
            sources = sources._replace(lists=[Pasted(listed)])
            problems += [one for one in graph.problems if one.level == "error"]
        site = site or (graph.origin if graph.breadth != "list" else None)
    elif not typed:
        sources = project.with_evidence(sources, draft)._replace(logs=(), crawls=())
    if draft and site:
        inspector.drafts.setdefault(site, draft)
    read, reach_of = _listed(project, typed, sources, site, inspector, draft)
    urls = read.result
    if draft and not site:
        inspector.drafts.setdefault(_only_origin(urls, draft), draft)
    starts = {url: reach_of[origin_of(url) or ""] for b in urls.batches() for url in _full_urls(b)}
    if options.saved:
        inspector.spread_drafts(graph.files_from)
    else:
        inspector.follow(starts)
    for crawler in named.result if options.as_crawlers else ():
        inspector.follow_as(crawler, starts)
    result = Inspections(urls, named.result, inspector, options)
    problems += [*read.problems, *_about_files(result), *_gaps(result), *result.usage.warnings()]
    if options.save:
        problems += save(
            _as_graph(result, starts, site), options.save, project.fetcher, len(starts)
        )
    is_bad = any(fate.step.action != "none" for fate, _ in result.totals.fates)
    return Outcome(result, problems, is_bad=is_bad)


def _full_urls(batch: UrlBatch) -> list[str]:
    """Most are spelt as they are sent already."""
    return [
        url if url == f"{origin}{path}" else full_url(url, origin or "")
        for url, origin, path in zip(batch.urls(), batch.origins, batch.paths, strict=True)
    ]


def _recall(project: Project, path: str, inspector: Inspector) -> SiteGraph:
    graph = open_crawl(project, path)
    if not graph.has_origin:
        raise InputError(f"{path} is the crawl of a folder, which shows no server's answers.")
    inspector.follower.steps[""] = steps_in(graph)
    for origin, robots in graph.files.items():
        inspector.live.files[origin] = RobotsFile(f"the saved {origin}{ROBOTS_PATH}", robots)
    return graph


def _listed(
    project: Project,
    typed: Sequence[str],
    sources: UrlSources,
    site: str | None,
    inspector: Inspector,
    draft: RobotsFile | None,
) -> tuple[Outcome[UrlTable], dict[str, Reach]]:
    """The URLs, and how far a fetch may go for each of their origins."""
    sources.refuse_stray_options()
    has_urls = typed or sources._replace(declared_sitemaps=False).has_any
    if not has_urls and not (sources.declared_sitemaps and (site or draft)):
        raise InputError(
            "Nothing to inspect. Give a URL, --urls, --sitemap, or --site and --sitemaps."
        )
    sources = sources._replace(most_urls=sources.most_urls or MOST_URLS)
    collector = SiteCollector(sources, project.host, project.catalogue, [site] if site else [])
    collector.add_typed(typed)
    collector.read_named()
    named = {site: Reach.ANY} if site else {}
    if sources.declared_sitemaps:
        inspector.live.fetch({} if draft else (named or collector.origins))
        files = [inspector.files[o] for o in named or collector.origins if o in inspector.files]
        collector.read_declared([draft] if draft else files)
    reach_of = collector.origins | named
    read = collector.finish(None, keeps_other_hosts=True)
    urls = read.result.urls
    problems = [*inspector.live.errors, *read.problems, *without_a_site(urls)]
    if not (urls := urls.on(urls.counts.keys() - {None})).counts:
        raise InputError(next(iter(messages(problems, "error")), "There is no URL to inspect."))
    return Outcome(urls, problems), reach_of


def _only_origin(urls: UrlTable, draft: RobotsFile) -> str:
    origins = [origin for origin in urls.counts if origin]
    if len(origins) > 1:
        raise InputError(
            f"The URLs are on {listing(origins, 4)}, and {draft.label} can be the file of only "
            f"one. {Advice.NAME_SITE}"
        )
    return origins[0]


def _about_files(result: Inspections) -> Iterator[Problem]:
    for file in result.files.values():
        yield from [*file.problems(), *file.as_a_draft()]
    used = {id(file) for file in result.files.values()}
    for origin, draft in result.inspector.drafts.items():
        if id(draft) not in used:
            message = f"No URL is on {origin} or leads there, so {draft.label} judged nothing."
            yield Problem("error", "nothing-to-check", f"{message} {Advice.NAME_SITE}")


def _gaps(result: Inspections) -> Iterator[Problem]:
    if result.inspector.follower.interrupted.is_set():
        yield Problem("error", "limit-reached", "Interrupted: these are the results so far.")
    outcomes = (
        pair for crawler in result.crawlers for pair in result.totals.outcomes(crawler.token)
    )
    if unknown := [impact for outcome, impact in outcomes if outcome == "unknown"]:
        most = max(unknown, key=lambda impact: impact.urls)
        what = f"{count(most.urls, 'URL')} that could not be followed to the end"
        gap = Gap("unknown", what, most.urls, tuple(most.examples[:5]))
        yield Problem(
            "error", "fetch-failed", f"The outcome of {count(most.urls, 'URL')} is not known.", gap
        )
    yield Gap("page-files", "the files that pages load, and what scripts add").told(Advice.CRAWL)
    if result.options.as_crawlers:
        yield Gap("firewall", "what the crawlers get at their own addresses").told(
            Advice.GIVE_LOG_TO_LOGS
        )
    else:
        yield FIREWALL.told(Advice.INSPECT_AS_CRAWLERS)


def _as_graph(result: Inspections, starts: Collection[str], site: str | None) -> SiteGraph:
    """Its own origin is the one where most of the URLs end."""
    steps = result.inspector.follower.steps[""]
    ends = Counter(origin_of(way_from(url, steps)[-1][0]) or "" for url in starts)
    graph = SiteGraph(site or ends.most_common(1)[0][0], "list")
    for url in starts:
        add_way(graph, way_from(url, steps))
    graph.keep_files(result.inspector.live.files)
    graph.problems = [one for one in _gaps(result) if one.gap and one.gap.code != "firewall"]
    return graph
