"""The ways out of search that robots.txt does not show: a noindex, and another site's addresses."""

from collections import defaultdict
from collections.abc import Iterator

from maycrawl.advice import Advice
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import name_of
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.judge.auditing.judged_graph import JudgedGraph
from maycrawl.judge.inspection import MEND_HOME_NOINDEX
from maycrawl.judge.inspection.usage import UsageSeen
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import PageRule, noindex_for
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.site.graph import CANONICAL, REFRESH, SITEMAP_ENTRY, Page
from maycrawl.wording import count, listing


def _noindexed(seen: JudgedGraph, crawler: Crawler) -> Iterator[tuple[Page, PageRule]]:
    """Those whose noindex the crawler gets to see."""
    for page in seen.graph.pages:
        rule = noindex_for(crawler, page.rules)
        if rule and not seen.blocking(page.final_url, crawler):
            yield page, rule


def _is_live_home(seen: JudgedGraph, page: Page) -> bool:
    """A page that only sends its visitors on to another may well say noindex."""
    graph = seen.graph
    if not graph.is_from_a_server or request_path(page.url) != "/":
        return False
    refreshing = graph.named_by_page(REFRESH)
    is_a_signpost = any(graph.pages[number] is page for number in refreshing)
    return not is_a_signpost and (graph.is_own(page.url) or graph.is_own(page.final_url))


@check(
    "home-page-noindex",
    "error",
    why="The live home page says noindex, so it leaves search however open robots.txt is. Usually "
    "every page does, since a setting for staging went live. It is info if your expectations say "
    "that the site is closed.",
    remedy=MEND_HOME_NOINDEX,
    advice=Advice.EXPECT_NOINDEX,
    about="pages",
)
def home_page_noindex(audited: AuditedFile) -> Iterator[Diagnostic]:
    told: defaultdict[tuple[PageRule, bool], dict[str, None]] = defaultdict(dict)
    for seen in audited.graphs:
        has_google = any(crawler.token == "Googlebot" for crawler in seen.crawlers)
        for crawler in [*seen.crawlers, *[audited.robots.crawler("Bingbot")] * has_google]:
            is_meant = not {"*", crawler.token}.isdisjoint(audited.meant.noindex)
            for page, rule in _noindexed(seen, crawler):
                if _is_live_home(seen, page):
                    told[rule, is_meant][crawler.token] = None
    for (rule, is_meant), agents in told.items():
        message = (
            f"The home page says {quoted(rule.rule)} in its {rule.source}, and that noindex keeps "
            f"it out of search for {listing(list(agents))}."
        )
        message += " Your expectations say that this is meant." * is_meant
        severity: Severity | None = "info" if is_meant else None
        yield Diagnostic(None, message, example="/", agents=list(agents), severity=severity)


def _other_noindexes(
    audited: AuditedFile, in_sitemap: bool
) -> Iterator[tuple[str, list[str], str]]:
    """For each crawler: its token, the pages, and what the first one says."""
    for seen in audited.graphs:
        entries = {one.url for one in seen.references if one.kind == SITEMAP_ENTRY}
        for crawler in seen.crawlers:
            found = list(_noindexed(seen, crawler))
            others = [pair for pair in found if not _is_live_home(seen, pair[0])]
            if len(others) < len(found):  # then they all have one cause
                entries = set()
            if same := [pair for pair in others if (pair[0].url in entries) == in_sitemap]:
                names = [name_of(seen.graph, page.final_url) for page, _ in same]
                yield crawler.token, names, quoted(same[0][1].rule)


@check(
    "sitemap-noindex",
    "warning",
    why="The sitemap asks search engines to index a page, and the page says noindex. One of the "
    "two is a mistake. This needs a crawl.",
    remedy="Remove the noindex, or take the page out of the sitemap.",
    about="pages",
)
def sitemap_noindex(audited: AuditedFile) -> Iterator[Diagnostic]:
    for agent, names, rule in _other_noindexes(audited, in_sitemap=True):
        message = f"The sitemap lists {count(len(names), 'page')} with {rule}: {listing(names)}."
        yield Diagnostic(None, message, example=names[0], agents=[agent], urls=names)


@check(
    "noindex",
    "info",
    why="The page says noindex, and the crawler can see that.",
    remedy="Nothing, if the page should stay out of search.",
    about="pages",
)
def noindex(audited: AuditedFile) -> Iterator[Diagnostic]:
    for agent, (first, *others), rule in _other_noindexes(audited, in_sitemap=False):
        what = f"{first} and {len(others):,} more are" if others else f"{first} is"
        yield Diagnostic(
            None, f"{what} kept out of search for {agent} by {rule}.", urls=[first, *others]
        )


@check(
    "urls-of-another-site",
    "warning",
    why="This host is open to search, and every URL in its sitemaps, or else every canonical URL "
    "of its pages, is on another one. It is an open copy, such as a preview; or a second site "
    "that serves the first one's robots.txt; or its build was given the wrong address.",
    remedy="Put a copy behind a password or a noindex. Give a site of its own its own sitemap, and "
    "its real address.",
    about="pages",
    gives_way_to=["sitemap-wrong-host"],
)
def urls_of_another_site(audited: AuditedFile) -> Iterator[Diagnostic]:
    crawled = {
        seen.graph.origin: seen for seen in sorted(audited.graphs, key=lambda s: s.graph.size)
    }
    for origin, seen in crawled.items():
        graph, googlebot = seen.graph, audited.robots.crawler("Googlebot")
        if graph.breadth == "list" or not (graph.is_from_a_server and graph.has_pages):
            continue
        if audited.site.origins[:1] not in ([], [origin]) and not audited.site.served:
            continue  # a draft for the real site, tried on a crawl of its copy
        if seen.blocking(f"{origin}/", googlebot) or noindex_for(googlebot, graph.pages[0].rules):
            continue
        entries = {origin_of(one.url) or "" for one in seen.references if one.kind == SITEMAP_ENTRY}
        canonicals = graph.named_by_page(CANONICAL)
        named = {origin_of(url) or "" for urls in canonicals.values() for url in urls}
        pages = sum(page.is_html for page in graph.pages)
        if entries and origin not in entries:
            line = next((number for number, _ in audited.robots.sitemap_lines()), None)
            others = listing(sorted(entries), 3)
            message = f"The sitemaps belong to another host: they list URLs of {others}"
            yield Diagnostic(line, f"{message}, and none of {origin}.")
        elif graph.breadth != "page" and len(canonicals) >= pages and origin not in named:
            which = "The home page names" if pages == 1 else f"All {pages:,} pages name"
            others = listing(sorted(named), 3)
            yield Diagnostic(None, f"{which} a canonical URL on {others}, and not on {origin}.")


@check(
    "preference-contradicted",
    "warning",
    why="A page's header or meta tag states a usage preference, and robots.txt states the "
    "opposite. Crawlers that read both take the refusal, and others whichever they know.",
    remedy="Make both say the same. For single pages, give the line in robots.txt a path.",
    about="pages",
)
def preference_contradicted(audited: AuditedFile) -> Iterator[Diagnostic]:
    usage = UsageSeen()
    for seen in audited.graphs if audited.robots.states_preferences else ():
        for page in seen.graph.pages:
            for crawler in seen.crawlers if seen.file_for(page.final_url) is seen.robots else ():
                usage.add(page.final_url, page.rules, crawler, seen.robots)
    for told, message, example, agents in usage.contradictions():
        yield Diagnostic(told.line, message, example=request_path(example), agents=agents)
