"""Open pages that crawlers can no longer find, since only blocked pages link to them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import chain, pairwise

from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import SHUT_OUT, name_of
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.judge.auditing.judged_graph import JudgedGraph
from maycrawl.judge.auditing.wanted import looks_unwanted
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import noindex_for, says_nofollow
from maycrawl.protocol.urls import request_path
from maycrawl.site.graph import CANONICAL, PAGE_KINDS, Page, shown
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
        is_any_blocked = any(one.reference.kind in PAGE_KINDS for one in seen.with_redirects)
        if seen.graph.breadth == "crawl" and is_any_blocked:
            yield from _cut_off(audited, seen, seen.crawlers[0])


def _cut_off(audited: AuditedFile, seen: JudgedGraph, crawler: Crawler) -> Iterator[Diagnostic]:
    graph, links = seen.graph, _links(seen, crawler)
    pages = {page.url: page for page in graph.pages}
    pages |= {page.final_url: page._replace(redirects=()) for page in graph.pages}
    verdicts = ((url, seen.blocking(url, crawler)) for url in {*links, *chain(*links.values())})
    blocked = {url: verdict for url, verdict in verdicts if verdict}
    starts = [graph.pages[0].url, *(page.url for page in graph.pages if page.form == "sitemap")]
    found = _reached(starts, links, blocked)
    if not (lost := _reached(starts, links, ()) - found - blocked.keys()):
        return
    found = _reached([*starts, *_in_a_sitemap(audited, lost)], links, blocked)
    gates: defaultdict[tuple[int, str], set[str]] = defaultdict(set)
    for url in found & blocked.keys():
        if (line := blocked[url].line) and seen.file_for(url) is seen.robots:
            gates[line, blocked[url].rule or ""].add(url)
    copies = {graph.pages[number].final_url for number in graph.named_by_page(CANONICAL)}
    for (line, rule), its_gates in sorted(gates.items()):
        behind = _reached(its_gates, links, found - its_gates) - found - blocked.keys() - copies
        if urls := sorted(url for url in behind if _is_for_search(url, pages.get(url), crawler)):
            names = listing([name_of(graph, url) for url in urls], 4)
            so_far = "" if graph.is_complete else ", of those that the crawl read,"
            message = (
                f"{crawler.token} can no longer find {count(len(urls), 'open page')}: {names}. "
                f"Only pages that {quoted(rule)} blocks{so_far} lead there."
            )
            yield Diagnostic(line, message, (), shown(urls[0]), [crawler.token], urls=urls)


def _is_for_search(url: str, page: Page | None, crawler: Crawler) -> bool:
    """One that was not read is known only by its address."""
    if page and (page.redirects or not page.is_html or noindex_for(crawler, page.rules)):
        return False
    return not looks_unwanted(request_path(url))


_Links = dict[str, list[str]]


def _links(seen: JudgedGraph, crawler: Crawler) -> _Links:
    """By URL, where it leads: through a redirect, or a link that the crawler would follow."""
    graph, links = seen.graph, defaultdict[str, list[str]](list)
    followed = [not says_nofollow(crawler, page.rules) for page in graph.pages]
    for url, kind, referrers in seen.references:
        for referrer in referrers if kind in PAGE_KINDS and graph.is_own(url) else ():
            if followed[referrer]:
                links[graph.pages[referrer].final_url].append(url)
    for page in graph.pages:
        for url, target in pairwise([page.url, *page.redirects]):
            links[url].append(target)
    return dict(links)


def _reached(starts: Iterable[str], links: _Links, dead_ends: Container[str]) -> set[str]:
    due = list(known := set(starts))
    for url in due:
        if url not in dead_ends:
            due += (fresh := set(links.get(url, ())) - known)
            known |= fresh
    return known


def _in_a_sitemap(audited: AuditedFile, urls: set[str]) -> list[str]:
    """By a sitemap that was given beside the crawl."""
    by_path = {request_path(url): url for url in urls}
    batches = audited.site.urls.only(IN_A_SITEMAP).batches()
    return [by_path[path] for batch in batches for path in batch.paths if path in by_path]
