"""Open pages that crawlers can no longer find, since only blocked pages link to them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import SHUT_OUT, name_of
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.judge.auditing.judged_graph import JudgedGraph
from maycrawl.judge.auditing.wanted import looks_unwanted
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import noindex_for
from maycrawl.protocol.urls import request_path
from maycrawl.site.graph import CANONICAL, PAGE_KINDS, shown
from maycrawl.site.urls import IN_A_SITEMAP
from maycrawl.wording import count, listing


@check(
    "pages-cut-off",
    "warning",
    why="These pages are open, but every way to them leads through a blocked page, and no sitemap "
    "lists them. Crawlers find them only if another site links to them. This needs a crawl that "
    "has read the blocked pages.",
    remedy="Open the pages that lead to them, link to them from an open page, or list them in a "
    "sitemap.",
    about="pages",
    gives_way_to=(*SHUT_OUT, "home-page-blocked"),
)
def pages_cut_off(audited: AuditedFile) -> Iterator[Diagnostic]:
    for seen in audited.graphs:
        if seen.graph.breadth == "crawl" and any(
            one.reference.kind in PAGE_KINDS for one, _ in seen.blocked
        ):
            yield from _cut_off(audited, seen, seen.crawlers[0])


def _cut_off(audited: AuditedFile, seen: JudgedGraph, crawler: Crawler) -> Iterator[Diagnostic]:
    graph, links = seen.graph, _links(seen)
    ways = ((n, (page.url, *page.redirects)) for n, page in enumerate(graph.pages))
    verdicts = ((n, seen.first_block(urls, crawler)) for n, urls in ways)
    blocked = {n: verdict for n, verdict in verdicts if verdict}
    starts = [0, *(n for n, page in enumerate(graph.pages) if page.form == "sitemap")]
    found = set(_reached(starts, links, lambda n: n not in blocked))
    if lost := set(_reached(starts, links, lambda n: True)) - found - blocked.keys():
        listed = _in_a_sitemap(audited, seen, lost)
        found = set(_reached([*starts, *listed], links, lambda n: n not in blocked))
    first_blocked: defaultdict[tuple[int | None, str], list[int]] = defaultdict(list)
    for n in sorted(found & blocked.keys()) if lost else ():
        first_blocked[blocked[n].line, blocked[n].rule or ""].append(n)
    copies = graph.named_by_page(CANONICAL)
    for (line, rule), gates in first_blocked.items():
        behind = _reached(gates, links, lambda n: n not in found or n in gates)  # noqa: B023
        urls = sorted(
            page.final_url
            for n in set(behind) - found - blocked.keys()
            if (page := graph.pages[n]).is_html and n not in copies
            if not (
                noindex_for(crawler, page.rules) or looks_unwanted(request_path(page.final_url))
            )
        )
        if line and urls and seen.file_for(blocked[gates[0]].url) is seen.robots:
            names = listing([name_of(graph, url) for url in urls], 4)
            so_far = "" if graph.is_complete else ", of those that the crawl read,"
            message = (
                f"{crawler.token} can no longer find {count(len(urls), 'open page')}: {names}. "
                f"Only pages that {quoted(rule)} blocks{so_far} lead there."
            )
            yield Diagnostic(line, message, (), shown(urls[0]), [crawler.token], urls=urls)


def _links(seen: JudgedGraph) -> defaultdict[int, list[int]]:
    """By the number of a page: those of the pages that it leads to."""
    pages, links = seen.graph.pages, defaultdict[int, list[int]](list)
    number_of = {url: n for n, page in enumerate(pages) for url in page.redirects}
    number_of |= {page.url: n for n, page in enumerate(pages)}
    for url, kind, referrers in seen.references:
        if kind in PAGE_KINDS and url in number_of:
            for referrer in referrers:
                links[referrer].append(number_of[url])
    for n, page in enumerate(pages):
        links[n] += [number_of[url] for url in page.redirects]
    return links


def _reached(
    starts: Iterable[int], links: dict[int, list[int]], is_read: Callable[[int], bool]
) -> list[int]:
    """A page that is not read is still reached, and leads no further."""
    order = list(known := set(starts))
    for page in filter(is_read, order):
        order += (fresh := set(links[page]) - known)
        known |= fresh
    return order


def _in_a_sitemap(audited: AuditedFile, seen: JudgedGraph, pages: set[int]) -> list[int]:
    """By a sitemap that was given beside the crawl."""
    by_path = {request_path(seen.graph.pages[n].url): n for n in pages}
    batches = audited.site.urls.only(IN_A_SITEMAP).batches()
    return [by_path[path] for batch in batches for path in batch.paths if path in by_path]
