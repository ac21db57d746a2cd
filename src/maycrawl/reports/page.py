"""The output of `page`, and the rows that `crawl` shares with it."""

from collections.abc import Collection, Mapping

from maycrawl.app.walking import SiteReport
from maycrawl.judge.auditing.judged_graph import Judged, JudgedGraph
from maycrawl.outcome import Outcome, gaps_in
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import rules_for
from maycrawl.protocol.urls import origin_of
from maycrawl.reports import json_types
from maycrawl.reports.blocks import (
    Block,
    Card,
    Cell,
    Code,
    Fold,
    Paragraph,
    Pictures,
    Report,
    Table,
    Words,
)
from maycrawl.reports.causes import every_card
from maycrawl.reports.data import document
from maycrawl.reports.findings import finding_json
from maycrawl.site.graph import CANONICAL, REFRESH, STYLESHEET, Page, Rendering, kind_name, shown
from maycrawl.wording import count, listing, shorten

_MOST_RESOURCES = 20
_MOST_FOUND_ON = 5
_UNREAD = ("unread-files", "refused", "redirect-loops")
_LABELS = {
    True: Cell("allowed", "good"),
    False: Cell("BLOCKED", "bad"),
    None: Cell("unknown", "warn"),
}


def page_rows(seen: JudgedGraph) -> list[json_types.PageVerdictJson]:
    """In a crawl, a URL that only redirects is no page, and neither is a sitemap."""
    pages = seen.graph.pages
    if seen.graph.breadth == "crawl":
        first, *others = pages
        pages = [first, *sorted(filter(_is_page, others), key=lambda page: page.final_url)]
    return [_page_row(seen, page, crawler) for crawler in seen.crawlers for page in pages]


def _page_row(seen: JudgedGraph, page: Page, crawler: Crawler) -> json_types.PageVerdictJson:
    verdict = seen.verdict(page.final_url, crawler)
    return {
        "url": shown(page.final_url),
        "agent": crawler.token,
        "allowed": verdict.allowed if verdict else None,
        "line": verdict.line if verdict else None,
        "directives": [rule.rule for rule in rules_for(crawler, page.rules)],
        "status": page.status,
    }


def _is_page(page: Page) -> bool:
    return page.form != "sitemap" and not 300 <= (page.status or 0) < 400


def resource_rows(seen: JudgedGraph) -> list[json_types.ResourceJson]:
    if seen.graph.breadth == "crawl":
        listed = sorted(
            seen.with_redirects, key=lambda one: (-len(one.reference.pages), one.reference[:2])
        )
    else:
        listed = [one for one in seen.judged if one.reference.kind not in (CANONICAL, REFRESH)]
    return [_resource_row(one, seen.graph.pages) for one in listed]


def _resource_row(one: Judged, pages: list[Page]) -> json_types.ResourceJson:
    (url, kind, referrers), verdict = one.reference, one.verdict
    return {
        "url": shown(url),
        "kind": kind_name(kind),
        "agent": one.agent,
        "allowed": verdict.allowed if verdict else None,
        "line": verdict.line if verdict else None,
        "rule": verdict.rule if verdict else None,
        "allow": f"Allow: {one.allow.pattern}" if one.allow else None,
        "also_opens": one.allow.also_opens if one.allow else None,
        "redirects_to": shown(verdict.url) if verdict and verdict.url != url else None,
        "inlinks": len(referrers),
        "found_on": [shown(pages[number].final_url) for number in referrers[:_MOST_FOUND_ON]],
    }


def page_json(outcome: Outcome[SiteReport]) -> json_types.PageJson:
    seen, findings, *_ = outcome.result
    return {
        **document(outcome.problems),
        "pages": page_rows(seen),
        "resources": resource_rows(seen),
        "findings": list(map(finding_json, findings)),
        "renderings": [
            {
                "url": shown(one.url),
                "agent": one.agent,
                "words": one.words,
                "words_lost": one.words_lost,
                "links": one.links,
                "links_lost": one.links_lost,
                "screenshots": list(one.screenshots),
            }
            for one in seen.graph.renderings
        ],
    }


def page_report(outcome: Outcome[SiteReport], pictures: Mapping[str, str] = {}) -> Report:
    """`pictures` holds a data: URL for the path of each screenshot."""
    seen, findings, _, causes = outcome.result
    pages, resources = page_rows(seen), resource_rows(seen)
    unread = {
        url for gap, _ in gaps_in(outcome.problems) for url in gap.examples if gap.code in _UNREAD
    }
    blocks: list[Block] = []
    if pages and not (findings or outcome.errors or outcome.warnings):
        blocks.append(_all_clear(seen, pages[0]["agent"], resources))
    for agent in dict.fromkeys(row["agent"] for row in (*pages, *resources)):
        its_pages = [row for row in pages if row["agent"] == agent]
        blocks.append(
            _agent_card(
                seen, agent, its_pages, [r for r in resources if r["agent"] == agent], unread
            )
        )
    renderings = [_rendering_card(one, resources, pictures) for one in seen.graph.renderings]
    blocks += renderings[:_MOST_RESOURCES]
    if rest := renderings[_MOST_RESOURCES:]:
        blocks.append(Fold(more := f"And {count(len(rest), 'more page')}", rest, more))
    return Report("", [*blocks, *every_card(seen.robots, causes)], outcome.problems)


def _all_clear(
    seen: JudgedGraph, agent: str, resources: list[json_types.ResourceJson]
) -> Paragraph:
    if seen.graph.renderings or not any(row["kind"] == "script" for row in resources):
        return Paragraph(f"{agent} may fetch all that is needed.", "good")
    return Paragraph(
        f"{agent} may fetch the files that are named. What scripts fetch was not checked, since "
        "they were not run."
    )


def _agent_card(
    seen: JudgedGraph,
    agent: str,
    pages: list[json_types.PageVerdictJson],
    resources: list[json_types.ResourceJson],
    unread: Collection[str],
) -> Card:
    noun = "sitemap" if seen.graph.pages[0].form == "sitemap" else "page"
    blocked = sum(resource["allowed"] is False for resource in resources)
    totals = [count(len(pages), noun)] if pages else []
    totals += [count(len(resources), "resource"), f"{blocked:,} of them blocked"]
    page_cells = [_page_cells(page, noun) for page in pages]
    rows = [_resource_cells(seen, resource, unread) for resource in resources]
    rows.sort(key=lambda row: row[0].tone == "good")
    troubled = sum(verdict.tone != "good" for verdict, _ in rows)
    in_sight = len(rows) if len(rows) <= _MOST_RESOURCES else min(troubled, _MOST_RESOURCES)
    shown_pages, other_pages = (page_cells, []) if len(pages) == 1 else ([], page_cells)
    blocks: list[Block] = [Table([], [*shown_pages, *rows[:in_sight]])]
    if rest := [*other_pages, *rows[in_sight:]]:
        blocks.append(Fold(more := f"And {len(rest):,} more", [Table([], rest)], more))
    return Card(f"{agent}: {', '.join(totals)}", blocks)


def _page_cells(page: json_types.PageVerdictJson, noun: str) -> tuple[Cell, Words]:
    says = f"; says {listing(page['directives'])}" if page["directives"] else ""
    label, status = _LABELS[page["allowed"]], page["status"]
    if not (status and status < 300) and page["allowed"] is not False:
        label = Cell(f"HTTP {status}" if status else "unread", "bad")
    return label, [Code(page["url"]), f" ({noun}{says})"]


def _resource_cells(
    seen: JudgedGraph, resource: json_types.ResourceJson, unread: Collection[str]
) -> tuple[Cell, Words]:
    url, about = resource["url"], [resource["kind"]]
    if target := resource["redirects_to"]:
        about.append(f"redirects to {shorten(target, 200)}")
    if resource["line"]:
        host = origin_of(target or url)
        is_ours = not host or seen.file_for(target or url) is seen.robots
        about.append(f"line {resource['line']}{'' if is_ours else f' of {host}'}")
    is_missing = resource["allowed"] and url in unread
    label = Cell("unread", "warn") if is_missing else _LABELS[resource["allowed"]]
    return label, [Code(shorten(url, 200)), f" ({', '.join(about)})"]


def _rendering_card(
    one: Rendering, resources: list[json_types.ResourceJson], pictures: Mapping[str, str]
) -> Card:
    blocks: list[Block] = []
    if any(
        row["kind"] == STYLESHEET and row["agent"] == one.agent and row["allowed"] is False
        for row in resources
    ):
        blocks.append(Paragraph("That count leaves out the layout, and a stylesheet is blocked."))
    if one.screenshots and pictures:
        sides = zip(("a visitor", one.agent), one.screenshots, strict=False)
        blocks.append(Pictures([(f"What {who} sees", pictures[path]) for who, path in sides]))
    elif one.screenshots:
        blocks.append(Paragraph(f"Both pictures, side by side: {one.screenshots[-1]}"))
    return Card(f"In a browser, {one.agent} loses {one.loss_words} of {shown(one.url)}.", blocks)
