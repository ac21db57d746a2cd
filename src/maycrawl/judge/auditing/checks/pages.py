"""Pages that are blocked, lead into a block, or say something that a block hides."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from maycrawl.advice import Advice
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.blocked_words import SHUT_OUT, and_more, blocked, name_of
from maycrawl.judge.auditing.checks.references import blocked_targets
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.judge.auditing.judged_graph import PREVIEWERS, JudgedGraph
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.page_rules import noindex_for
from maycrawl.protocol.patterns import NO_RULE, Rule
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.robots import Verdict
from maycrawl.site.graph import LINK, REFRESH, SITEMAP_ENTRY, Page, shown, union
from maycrawl.site.typical import is_private
from maycrawl.site.url_templates import is_a_view
from maycrawl.wording import count

_SERIOUS_LOSS = 0.1

_Case = tuple[JudgedGraph, Verdict, Severity | None, str, str]
"""A blocked URL, with the words that go before and after it."""


def _each_page(audited: AuditedFile) -> Iterator[tuple[JudgedGraph, Crawler, Page, bool]]:
    """With whether it is the main one. Among many, some are meant to be blocked."""
    for seen in audited.graphs:
        pages = [page for page in seen.graph.pages if page.form != "sitemap"]
        has_main = seen.graph.breadth != "page" or len(pages) == 1
        is_list = seen.graph.breadth == "list"  # the user named each
        for crawler in seen.crawlers:
            for page in pages:
                yield seen, crawler, page, is_list or (has_main and page is seen.graph.pages[0])


def _by_line(cases: Iterable[_Case]) -> Iterator[Diagnostic]:
    alike: defaultdict[object, list[_Case]] = defaultdict(list)
    for case in cases:
        seen, verdict, severity, _, _ = case
        alike[seen, verdict.agent, severity, origin_of(verdict.url), verdict.line].append(case)
    for same in alike.values():
        seen, verdict, severity, before, after = same[0]
        urls = list(dict.fromkeys(case[1].url for case in same))
        what = before + and_more(seen.graph, verdict.url, len(urls))
        yield blocked(seen, verdict, what, after)._replace(severity=severity, urls=urls)


@check(
    "noindex-hidden",
    "error",
    why="The page says noindex, but is blocked. The crawler never fetches it, so never sees that, "
    "and the URL can stay in search. It is info for the views of pages that a crawl comes across, "
    "such as their old versions, since a block is what keeps crawlers out of those.",
    remedy="1. Keep the noindex. 2. Allow the page in robots.txt. 3. Wait until it has been "
    "crawled and has left search. 4. Only then block it again, if you must.",
    about="pages",
    gives_way_to=SHUT_OUT,
)
def noindex_hidden(audited: AuditedFile) -> Iterator[Diagnostic]:
    cases: list[_Case] = []
    for seen, crawler, page, is_main in _each_page(audited):
        noindex = noindex_for(crawler, page.rules)
        if noindex and (verdict := seen.blocking(page.final_url, crawler)):
            unseen = f"the {quoted(noindex.rule)} in its {noindex.source}"
            then = f" The crawler cannot see {unseen}, so it can stay in search."
            is_waste = not is_main and is_a_view(request_path(page.final_url))
            cases.append((seen, verdict, "info" if is_waste else None, "", then))
    return _by_line(cases)


@check(
    "page-blocked",
    "error",
    why="The crawler may not fetch the page itself. In a build folder it is info, since some "
    "pages are meant to be blocked. It is a warning if the page has a preview image, and only the "
    "crawlers that make link previews are shut out.",
    remedy="If the page should be in search, remove or narrow the rule.",
    about="pages",
    gives_way_to=(*SHUT_OUT, "home-page-blocked"),
)
def page_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    named = (one for seen in audited.graphs for one in seen.references)
    told = {one.url for one in named if one.kind in (LINK, SITEMAP_ENTRY)}
    yield from _by_line(
        (seen, verdict, None if is_main else "info", "", _hidden_redirect(seen, page))
        for seen, crawler, page, is_main in _each_page(audited)
        if (is_main or page.url not in told) and (verdict := seen.blocking(page.url, crawler))
        if page.redirects or not noindex_for(crawler, page.rules)
    )
    for seen in audited.graphs:
        if any(crawler.token == "Googlebot" for crawler in seen.crawlers):
            yield from _lost_previews(seen)


def _hidden_redirect(seen: JudgedGraph, page: Page) -> str:
    if not page.redirects:
        return ""
    return f" That hides its redirect to {name_of(seen.graph, page.final_url)}."


def _lost_previews(seen: JudgedGraph) -> Iterator[Diagnostic]:
    """A page's preview image is no use to a crawler that may not read the page."""
    having = [one.pages for one in seen.references if one.kind == "preview-image"]
    urls = [seen.graph.pages[number].final_url for number in union(having)] if having else []
    by_line: defaultdict[int | None, list[Verdict]] = defaultdict(list)
    for url in (url for url in urls if not seen.blocking(url, "Googlebot")):
        for verdict in filter(None, (seen.blocking(url, token) for token in PREVIEWERS)):
            by_line[verdict.line].append(verdict)
    for same in by_line.values():
        what = and_more(seen.graph, same[0].url, len({one.url for one in same}))
        agents = [one.agent for one in same if one.url == same[0].url]
        found = blocked(seen, same[0], what, " Shared links get no preview.", agents)
        yield found._replace(severity="warning")


@check(
    "redirect-blocked",
    "error",
    why="The URL redirects to one that is blocked, so the crawler stops. Past the first page of a "
    "crawl it is a warning, or info if it leads to a log-in or a cart.",
    remedy="Allow the target, or redirect elsewhere.",
    about="pages",
    gives_way_to=(*SHUT_OUT, "sitemap-urls-blocked"),
)
def redirect_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    cases: list[_Case] = []
    for seen, crawler, page, is_main in _each_page(audited):
        target = next(filter(None, (seen.blocking(url, crawler) for url in page.redirects)), None)
        if target and (is_main or not seen.blocking(page.url, crawler)):
            lead = f"{name_of(seen.graph, page.url)} redirects, and its target "
            names = request_path(target.url).partition("?")[0].split("/")
            is_meant = any(is_private(f"/{name}") for name in names)
            cases.append(
                (seen, target, None if is_main else "info" if is_meant else "warning", lead, "")
            )
    yield from _by_line(cases)
    yield from blocked_targets(audited, REFRESH)


@check(
    "content-lost",
    "error",
    why="With the blocked requests refused, the page has less text or fewer links than a visitor "
    "sees. It is only info if less than a tenth is lost. This needs --render.",
    remedy="Allow the blocked scripts and data that are reported with it. Keep each file "
    "under 2 MB, since Google reads no more.",
    about="pages",
)
def content_lost(audited: AuditedFile) -> Iterator[Diagnostic]:
    losing = [one for graph in audited.site.graphs for one in graph.renderings if one.lost_share]
    for agent in dict.fromkeys(one.agent for one in losing):
        worst, *others = sorted(
            (o for o in losing if o.agent == agent), key=lambda o: -o.lost_share
        )
        more = f" It loses some of {count(len(others), 'other page')}." if others else ""
        message = f"{agent} does not see {worst.loss_words} of {shown(worst.url)}.{more}"
        is_serious = worst.lost_share >= _SERIOUS_LOSS
        yield Diagnostic(None, message, agents=[agent], severity=None if is_serious else "info")


@check(
    "needs-scripts",
    "warning",
    why="The HTML is an empty shell, so the requests that matter most are made by scripts, which "
    "only a browser runs.",
    remedy="",
    advice=Advice.RENDER,
    about="pages",
)
def needs_scripts(audited: AuditedFile) -> Iterator[Diagnostic]:
    graphs = (graph for graph in audited.site.graphs if graph.breadth != "look")
    if shells := [page for graph in graphs for page in graph.pages if page.form == "shell"]:
        more = f", as do {count(len(shells) - 1, 'other page')}" if len(shells) > 1 else ""
        what = f"{shown(shells[0].final_url)} shows next to nothing until its scripts have run"
        yield Diagnostic(None, f"{what}{more}. What they load was not checked.")


@check(
    "rule-matches-nothing-crawled",
    "info",
    why="No link, file or sitemap entry of a crawl matches this rule. It may be out of date, or "
    "miss what it was written for. It may also guard URLs that only forms or other sites lead to.",
    remedy="",
    advice=Advice.EXPLAIN,
    about="pages",
)
def rule_matches_nothing_crawled(audited: AuditedFile) -> Iterator[Diagnostic]:
    crawls = [one for one in audited.graphs if one.graph.breadth == "crawl" and one.graph.has_pages]
    urls = {u for seen in crawls for u in seen.graph.urls() if seen.file_for(u) is audited.robots}
    unmatched: dict[int, Rule] = {}
    for policy in audited.robots.readers(crawls[0].crawlers) if urls else ():
        index, matched = RuleIndex(rule for rule in policy.rules if rule.line), set[int | None]()
        for path in map(policy.path_of, urls) if index.rules else ():
            while (rule := index.winner(path, matched)) is not NO_RULE:
                matched.add(rule.line)
        unmatched |= {rule.line or 0: rule for rule in index.rules if rule.line not in matched}
    so_far = "" if all(seen.graph.is_complete for seen in crawls) else " before it stopped"
    for line in sorted(unmatched):
        what = f"the {count(len(urls), 'URL')} that the crawl found{so_far}"
        yield Diagnostic(line, f"{quoted(unmatched[line])} matches none of {what}.")
