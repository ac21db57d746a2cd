"""A crawl as rows of the table of URLs, weighed by the pages that link to each or load it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import noindex_for
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.site.graph import (
    CANONICAL,
    HREFLANG,
    PAGE_KINDS,
    SITEMAP_ENTRY,
    SiteGraph,
    kind_noun,
    shown,
    union,
)
from maycrawl.site.typical import is_private
from maycrawl.site.urls import BATCH_SIZE, Mark, UrlBatch
from maycrawl.wording import count

_MARKS = {
    SITEMAP_ENTRY: Mark.IN_CRAWLED_SITEMAP,
    CANONICAL: Mark.NEEDED,
    HREFLANG: Mark.NEEDED,
    "preview-image": Mark.NEEDED,
}
_GOOGLEBOT = Crawler("Googlebot")
_A_FILE = Mark.NEEDED | Mark.WANTED


class CrawledUrls:
    """Those of the crawl's own origin and of `origins`."""

    def __init__(self, graph: SiteGraph, origins: Collection[str] = ()) -> None:
        self.graph = graph
        self._referrers: defaultdict[str, list[Sequence[int]]] = defaultdict(list)
        self._marks: defaultdict[str, int] = defaultdict(int)
        self._file_kinds: dict[str, str] = {}
        for page in graph.pages:
            for url in (page.url, *page.redirects) if page.form != "sitemap" else ():
                self._marks[url] = 0
        copies: set[int] = set()
        kept_out = {
            n
            for n, page in enumerate(graph.pages)
            if graph.is_kept_out(page.final_url, page.rules, _GOOGLEBOT)
        }
        for url, kind, pages in graph.references():
            is_file = kind not in PAGE_KINDS
            marks = int(_MARKS.get(kind, _A_FILE if is_file else 0))
            if kept_out and kept_out.issuperset(pages):
                marks &= ~Mark.WANTED.value
            for hop in (url, *(graph.redirects.get(url, ()) if is_file else ())):
                self._marks[hop] |= marks
                if kind != SITEMAP_ENTRY:
                    self._referrers[hop].append(pages)
                if is_file:
                    self._file_kinds.setdefault(hop, kind)
            if kind == CANONICAL:
                copies.update(pages)
        for url in self._wanted_pages(copies):
            self._marks[url] |= Mark.WANTED.value
        self._urls = [url for url in self._marks if graph.is_own(url) or origin_of(url) in origins]

    def batches(self) -> Iterator[UrlBatch]:
        source = Mark.LOOK if self.graph.breadth == "look" else Mark.CRAWL
        for start in range(0, len(self._urls), BATCH_SIZE):
            some = self._urls[start : start + BATCH_SIZE]
            batch = UrlBatch.of(list(map(shown, some)), source)
            if source is Mark.CRAWL:
                batch.numbers["inlinks"] = [float(self._inlinks(url)) for url in some]
            yield batch._replace(marks=[source.value | self._marks[url] for url in some])

    def _inlinks(self, url: str) -> int:
        return len(union(self._referrers[url])) if url in self._referrers else 0

    def _wanted_pages(self, copies: set[int]) -> set[str]:
        """Not a page with a noindex or a canonical elsewhere, a cart, or one that was blocked."""
        pages = (
            page
            for number, page in enumerate(self.graph.pages)
            if page.is_html
            and number not in copies
            and not noindex_for(_GOOGLEBOT, page.rules)
            and not is_private(request_path(page.final_url))
        )
        ways = {url for page in pages for url in (page.url, *page.redirects)}
        return ways - (self.graph.already_blocked or set())

    def roles(self) -> dict[str, str]:
        """By path, for each file that pages need: `a stylesheet that 412 pages load`."""
        found = {}
        for url in filter(self._file_kinds.__contains__, self._urls):
            pages, noun = self._inlinks(url), kind_noun(self._file_kinds[url])
            article, verb = "an" if noun[0] in "aeiou" else "a", "loads" if pages == 1 else "load"
            found[request_path(url)] = f"{article} {noun} that {count(pages, 'page')} {verb}"
        return found
