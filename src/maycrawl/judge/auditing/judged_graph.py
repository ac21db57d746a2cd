"""Verdicts on pages and on what they refer to, each by its own origin's file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from maycrawl.judge.auditing.narrow_allow import NarrowAllow, proved_allows
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.urls import origin_of
from maycrawl.robots import Robots, Verdict
from maycrawl.site.graph import (
    LISTED_IMAGE,
    PAGE_KINDS,
    UNKNOWN_ORIGIN,
    Reference,
    SiteGraph,
    by_importance,
)
from maycrawl.site.robots_file import inherited
from maycrawl.site.site import Site

PREVIEWERS = ["facebookexternalhit", "Twitterbot"]
IMAGE_SEARCH, VIDEO_SEARCH = "Googlebot-Image", "Googlebot-Video"
_FETCHED_BY = {
    "icon": [IMAGE_SEARCH],
    LISTED_IMAGE: [IMAGE_SEARCH],
    "media": [VIDEO_SEARCH],
    "preview-image": PREVIEWERS,
}


class Judged(NamedTuple):
    reference: Reference
    agent: str
    verdict: Verdict | None
    """None where the file is unknown. It is on a redirect's target, if that is what is blocked."""
    allow: NarrowAllow | None = None
    """A line that is proved to open it, if put below the blocking one."""


class JudgedGraph:
    def __init__(
        self, graph: SiteGraph, site: Site, robots: Robots, crawlers: Sequence[Crawler]
    ) -> None:
        """`robots` is the file under judgement. Other origins have a draft, or their live file."""
        self.graph = graph
        self.robots = robots
        self.crawlers = crawlers
        self.drafted = site.drafts.keys()
        governed = [*(site.origins or [graph.origin]), UNKNOWN_ORIGIN]
        given = {**site.drafts, **dict.fromkeys(governed, robots)}
        self.files = {**graph.files, **inherited(given, graph.files_from), **given}
        """By origin. One that is not known is missing."""

    def file_for(self, url: str) -> Robots | None:
        return self.files.get(self.graph.origin if self.graph.is_own(url) else origin_of(url) or "")

    def verdict(self, url: str, agent: str | Crawler) -> Verdict | None:
        robots = self.file_for(url)
        return robots.explain(url, agent) if robots else None

    def blocking(self, url: str, agent: str | Crawler) -> Verdict | None:
        robots = self.file_for(url)
        return robots.explain(url, agent) if robots and not robots.allows(url, agent) else None

    @cached_property
    def references(self) -> list[Reference]:
        return list(self.graph.references())

    @cached_property
    def judged(self) -> list[Judged]:
        return self.judge(self.references)

    @cached_property
    def with_redirects(self) -> list[Judged]:
        return self.judged + self.judge(self.graph.redirect_targets())

    @cached_property
    def blocked(self) -> list[tuple[Judged, Verdict]]:
        """What most pages need comes first."""
        ranked = sorted(self.judged, key=lambda one: by_importance(one.reference))
        return [(one, one.verdict) for one in ranked if one.verdict and not one.verdict.allowed]

    def judge(self, references: Sequence[Reference]) -> list[Judged]:
        """Unless the pages were named one by one, only what is blocked is kept."""
        by_crawler: dict[Crawler, list[Judged]] = {crawler: [] for crawler in self.crawlers}
        for reference in references:
            urls = [reference.url]
            if reference.kind not in PAGE_KINDS:
                urls += self.graph.redirects.get(reference.url, ())
            for crawler in self._who_fetches(reference.kind, urls):
                verdict = self._first_block(urls, crawler)
                if verdict or self.graph.breadth == "page":
                    one = Judged(
                        reference, crawler.token, verdict or self.verdict(urls[0], crawler)
                    )
                    by_crawler.setdefault(crawler, []).append(one)
        return [one for pair in by_crawler.items() for one in self._with_allows(*pair)]

    def _first_block(self, urls: Sequence[str], agent: str | Crawler) -> Verdict | None:
        return next(filter(None, (self.blocking(url, agent) for url in urls)), None)

    def _who_fetches(self, kind: str, urls: Sequence[str]) -> Sequence[Crawler]:
        """Googlebot leaves some kinds of file to others. Any other crawler is asked about all."""
        others = [crawler for crawler in self.crawlers if crawler.token != "Googlebot"]
        if len(others) == len(self.crawlers):
            return others
        if kind in _FETCHED_BY:
            return list(dict.fromkeys([*map(self.robots.crawler, _FETCHED_BY[kind]), *others]))
        is_lost_to_image_search = kind == "image" and self._first_block(urls, IMAGE_SEARCH)
        if is_lost_to_image_search and not self._first_block(urls, "Googlebot"):
            return list(dict.fromkeys([*self.crawlers, self.robots.crawler(IMAGE_SEARCH)]))
        return self.crawlers

    def _with_allows(self, crawler: Crawler, judged: list[Judged]) -> Iterator[Judged]:
        blocked: defaultdict[str, list[str]] = defaultdict(list)
        for reference, _, verdict, _ in sorted(judged, key=lambda one: -len(one.reference.pages)):
            if (
                verdict
                and verdict.line
                and not verdict.allowed
                and reference.kind not in PAGE_KINDS
            ):
                blocked[origin_of(verdict.url) or ""].append(verdict.url)
        allows: dict[str, NarrowAllow] = {}
        for origin, urls in blocked.items():
            allows |= proved_allows(self.files[origin], crawler, urls)
        for one in judged:
            is_file = one.reference.kind not in PAGE_KINDS
            yield (
                one._replace(allow=allows.get(one.verdict.url)) if one.verdict and is_file else one
            )
