"""The site that some files govern, from all the evidence, and what that evidence leaves open."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from maycrawl.advice import Advice
from maycrawl.app.project import Project
from maycrawl.gather.collector import SiteCollector
from maycrawl.gather.sources import UrlSources
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.urls import origin_of
from maycrawl.robots import Robots
from maycrawl.site.graph import UNKNOWN_ORIGIN
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.site import Site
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
    collector = SiteCollector(sources, project.host, project.catalogue, own, drafted)
    collector.add_typed(typed)
    collector.read_named(question)
    collector.read_declared(files)
    read = collector.finish(files[-1].label if files else None)
    crawled = {graph.origin for graph in read.result.graphs} - {UNKNOWN_ORIGIN}
    site = read.result._replace(
        origins=own or sorted(crawled),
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
        yield from draft.problems()
        if origin not in met:
            message = f"No URL is on {origin}, so {draft.label} judged nothing."
            yield Problem("error", "nothing-to-check", message)


def verdict_gaps(site: Site, robots: Robots, crawlers: Sequence[Crawler] = ()) -> Iterator[Problem]:
    """For an answer that claims nothing of the site, beyond the verdicts on the URLs at hand.

    So a crawl that missed pages leaves it whole. One that lost a part of a URL may not.
    """
    yield Gap("server", "what the server answers, redirects and noindex").told(Advice.PAGE)
    if shells := [p.url for graph in site.graphs for p in graph.pages if p.form == "shell"]:
        what = f"what the scripts of {count(len(shells), 'empty page')} load"
        yield Gap.of("shells", what, shells).told(Advice.RENDER, "warning")
    if site.graphs:
        from maycrawl.judge.auditing.audited_file import AuditedFile  # it takes a while to load
        from maycrawl.judge.auditing.gaps import gaps_of

        for problem in gaps_of(AuditedFile(robots, site, crawlers=crawlers)):
            if problem.gap and problem.gap.code == "masked":
                yield problem
            elif problem.gap and problem.gap.code != "firewall":
                yield problem.at_most("warning" if problem.level == "error" else "gap")
