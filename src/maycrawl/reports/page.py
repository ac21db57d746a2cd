"""The output of `page`, and the rows that `crawl` shares with it."""

from maycrawl.app.walking import SiteReport
from maycrawl.judge.auditing.judged_graph import Judged, JudgedGraph
from maycrawl.outcome import Outcome
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import rules_for
from maycrawl.reports import json_types
from maycrawl.reports.data import document
from maycrawl.reports.findings import add_finding, finding_json
from maycrawl.reports.terminal import Cell, Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.site.graph import CANONICAL, REFRESH, STYLESHEET, Page, kind_name, shown
from maycrawl.wording import count, listing, shorten

_MOST_RESOURCES = 20
_MOST_FOUND_ON = 5
_LABELS: dict[bool | None, Cell] = {
    True: ("allowed", "good"),
    False: ("BLOCKED", "bad"),
    None: ("unknown", "warn"),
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
    seen, findings, _ = outcome.result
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


def page_text(outcome: Outcome[SiteReport], verbose: bool) -> str:
    (seen, findings, file), text = outcome.result, Text()
    all_pages, all_resources = page_rows(seen), resource_rows(seen)
    noun = "sitemap" if seen.graph.pages[0].form == "sitemap" else "page"
    for agent in dict.fromkeys(row["agent"] for row in (*all_pages, *all_resources)):
        pages = [page for page in all_pages if page["agent"] == agent]
        resources = [resource for resource in all_resources if resource["agent"] == agent]
        blocked = sum(resource["allowed"] is False for resource in resources)
        totals = [count(len(pages), noun)] if pages else []
        totals += [count(len(resources), "resource"), f"{blocked:,} of them blocked"]
        text.heading(f"{agent}: {', '.join(totals)}")
        if verbose or len(pages) == 1:
            for page in pages:
                _add_page(text, page, noun)
        _add_resources(text, resources, verbose)
    for one in seen.graph.renderings[: None if verbose else _MOST_RESOURCES]:
        text.gap()
        text.add(f"In a browser, {one.agent} loses {one.loss_words} of {shown(one.url)}.")
        if any(
            row["kind"] == STYLESHEET and row["agent"] == one.agent and row["allowed"] is False
            for row in all_resources
        ):
            text.add("That count leaves out the layout, and a stylesheet is blocked.", 2)
        if one.screenshots:
            text.add(f"Both pictures, side by side: {one.screenshots[-1]}", 2)
    robots = file.robots if file else None
    for finding in findings:
        add_finding(text, seen.robots.catalogue, robots, finding, verbose, by_case=True)
    add_trouble(text, outcome.problems)
    return str(text)


def _add_page(text: Text, page: json_types.PageVerdictJson, noun: str) -> None:
    says = f"; says {listing(page['directives'])}" if page["directives"] else ""
    label, status = _LABELS[page["allowed"]], page["status"]
    if not (status and status < 300) and page["allowed"] is not False:
        label = (f"HTTP {status}" if status else "unread", "bad")
    text.labelled(label, f"{page['url']} ({noun}{says})", 2, pad=9)


def _add_resources(text: Text, resources: list[json_types.ResourceJson], verbose: bool) -> None:
    listed = sorted(resources, key=lambda resource: bool(resource["allowed"]))
    if not verbose and len(resources) > _MOST_RESOURCES:
        listed = [resource for resource in listed if not resource["allowed"]][:_MOST_RESOURCES]
    for resource in listed:
        facts = [resource["kind"]]
        if target := resource["redirects_to"]:
            facts.append(f"redirects to {shorten(target, 200)}")
        if resource["line"]:
            facts.append(f"line {resource['line']}")
        words = f"{shorten(resource['url'], 200)} ({', '.join(facts)})"
        text.labelled(_LABELS[resource["allowed"]], words, 2, pad=9)
    if len(listed) < len(resources):
        text.add(f"--verbose lists the other {len(resources) - len(listed):,}.", 2)
