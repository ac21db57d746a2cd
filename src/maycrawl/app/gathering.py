"""The site that some files govern, from all the evidence, and what that evidence leaves open."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from maycrawl.abandonment import unabandoned
from maycrawl.advice import Advice
from maycrawl.app.project import Project
from maycrawl.gather.collector import SiteCollector
from maycrawl.gather.sources import UrlSources
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.urls import origin_of
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.site import Site
from maycrawl.site.urls import Mark
from maycrawl.wording import count

if TYPE_CHECKING:
    from maycrawl.gather.traffic.tally import LogQuestion


def gather(
    project: Project,
    sources: UrlSources,
    files: Sequence[RobotsFile] = (),
    *,
    origins: Sequence[str] | None = None,
    typed: Sequence[str] = (),
    drafted: Collection[str] = (),
    question: "LogQuestion | None" = None,
) -> Outcome[Site]:
    """The last file is the one under judgement. `origins` are by default those of the files."""
    own = project.origins_of(files, sources.site) if origins is None else origins
    label = files[-1].label if files else None

    def collect() -> Outcome[Site]:
        collector = SiteCollector(sources, project.host, project.catalogue, own, drafted)
        collector.add_typed(typed)
        collector.read_named(question)
        collector.read_declared(files)
        return collector.finish(label)

    if project.gathered is None or sources.declared_sitemaps:  # those depend on the file's text
        read = collect()
    else:
        key = repr((sources, own, typed, list(drafted), label, bool(question)))
        read = project.gathered[key] = project.gathered.get(key) or unabandoned(collect)
    crawled = {graph.origin for graph in read.result.graphs if graph.has_origin}
    site = read.result._replace(
        origins=read.result.origins or sorted(crawled),
        served=files[-1].served if files else None,
        drafts={origin: draft.robots for origin, draft in project.drafts.items()},
    )
    return Outcome(site, read.problems)


def about_drafts(project: Project, site: Site) -> Iterator[Problem]:
    """A draft that judged nothing must not seem to have passed."""
    met = {*site.origins, *site.urls.counts}
    for graph in site.graphs if project.drafts else ():
        met.update(origin_of(url) for url in graph.urls() if not graph.is_own(url))
    for origin, draft in project.drafts.items():
        yield from [*draft.problems(), *draft.as_a_draft()]
        if origin not in met:
            message = f"No URL is on {origin}, so {draft.label} judged nothing."
            yield Problem("error", "nothing-to-check", message)


def verdict_gaps(
    site: Site,
    robots: Robots,
    crawlers: Sequence[Crawler] = (),
    *,
    vouches: bool = False,
    saw_pages: bool = False,
) -> Iterator[Problem]:
    """For an answer that rests on the verdicts on the URLs at hand.

    A crawl that failed to read pages leaves it whole, unless it `vouches` that the site's URLs are
    safe. One that kept to a limit or to the live file is a sample, like any list.
    """
    what = "what the server answers, redirects and noindex"
    what += ", but for the home page and any URLs of live expectations" * saw_pages
    server = Gap("server", what).told(Advice.INSPECT)
    if Mark.LIST in site.urls.sources:  # or a list that passes is taken for a launch that works
        words = f"{what}. Redirects were not followed: {Advice.INSPECT}".removesuffix(".")
        server = server._replace(gap=Gap("server", words))
    yield server
    if shells := [p.url for graph in site.graphs for p in graph.pages if p.form == "shell"]:
        what = f"what the scripts of {count(len(shells), 'empty page')} load"
        yield Gap.of("shells", what, shells).told(Advice.RENDER, "warning")
    if site.graphs:
        from maycrawl.judge.auditing.audited_file import AuditedFile  # it takes a while to load
        from maycrawl.judge.auditing.gaps import gaps_of

        for problem in gaps_of(AuditedFile(robots, site, crawlers=crawlers)):
            if not problem.gap or problem.gap.code == "firewall":
                continue
            is_chosen = problem.code == "limit-reached" or problem.gap.code == "blocked"
            if problem.gap.code == "masked" or (
                vouches and problem.level == "error" and not is_chosen
            ):
                yield problem
            else:
                yield problem.at_most("warning" if problem.level == "error" else "gap")


def files_elsewhere(site: Site) -> Iterator[Problem]:
    """For an answer that goes by the table of URLs, which has none of those."""
    urls = {one.url: None for graph in site.graphs for one in graph.needed_files()}
    judged = {*site.urls.counts, *(graph.origin for graph in site.graphs if not graph.has_origin)}
    if others := [url for url in urls if origin_of(url) not in judged]:
        what = f"{count(len(others), 'file')} that pages load from other hosts"
        yield Gap.of("other-hosts", what, others).told(Advice.DRAFT)
