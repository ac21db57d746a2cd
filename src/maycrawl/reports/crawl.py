"""The output of `crawl`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TypedDict

from maycrawl.app.walking import SiteReport
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.judge.auditing.judged_graph import Judged, JudgedGraph
from maycrawl.outcome import Outcome
from maycrawl.protocol.urls import origin_of
from maycrawl.reports import json_types
from maycrawl.reports.data import csv_lines
from maycrawl.reports.findings import add_finding, tally_words
from maycrawl.reports.html import html_page
from maycrawl.reports.page import page_json, resource_rows
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.site.graph import (
    LINK,
    PAGE_KINDS,
    SITEMAP_ENTRY,
    by_importance,
    count_of,
    kind_name,
    shown,
    union,
)
from maycrawl.wording import count, listing, shorten

_MOST_RULES, _MOST_EXAMPLES = 15, 3
_CSV_COLUMNS = "url kind agent line rule inlinks found_on redirects_to allow".split()


class CrawlRuleJson(TypedDict):
    rule: str
    agents: str
    blocks: str
    reach: str
    examples: list[tuple[str, str, int]]
    """URL, kind and inlinks, the most first."""


def rule_rows(seen: JudgedGraph) -> list[CrawlRuleJson]:
    """What each rule blocks. Those that block more than links first, and then by their reach."""
    by_rule: defaultdict[str, list[Judged]] = defaultdict(list)
    for one in seen.with_redirects:
        if verdict := one.verdict:
            file = "" if seen.graph.is_own(verdict.url) else f" of {origin_of(verdict.url)}"
            rule = f"line {verdict.line}{file}: {shorten(verdict.rule or '')}"
            by_rule[rule if verdict.line else f"a server error{file}"].append(one)
    ranked = [_ranked_row(seen, rule, same) for rule, same in by_rule.items()]
    return [row for _, row in sorted(ranked, key=lambda pair: pair[0])]


def _ranked_row(
    seen: JudgedGraph, rule: str, judged: list[Judged]
) -> tuple[tuple[int, ...], CrawlRuleJson]:
    unique = {(one.reference.url, kind_name(one.reference.kind)): one.reference for one in judged}
    references = list(unique.values())
    kinds = Counter(kind_name(one.kind) for one in references)
    loading = len(union([one.pages for one in references if one.kind not in PAGE_KINDS]))
    linking = len(union([one.pages for one in references if one.kind == LINK]))
    reach = [f"loaded by {count(loading, 'page')}"] if loading else []
    reach += [f"linked from {count(linking, 'page')}"] if linking else []
    top = sorted(references, key=by_importance)
    has_only_links = all(one.kind == LINK for one in references)
    return (has_only_links, -loading, -linking, -len(references)), {
        "rule": rule,
        "agents": name_crawlers(seen.robots.catalogue, {one.agent for one in judged}, 4),
        "blocks": listing([count_of(n, kind) for kind, n in kinds.most_common()], 12),
        "reach": listing(reach),
        "examples": [(shown(one.url), kind_name(one.kind), len(one.pages)) for one in top[:20]],
    }


def summary_words(report: SiteReport) -> str:
    graph = report.seen.graph
    read = count(sum(page.is_html for page in graph.pages), "page")
    missing: defaultdict[int, list[str]] = defaultdict(list)
    for page in graph.pages:
        if page.status and page.status >= 400:
            missing[page.status].append(shorten(shown(page.final_url)))
    judged = f", judged by {report.file.label}" if report.file else ""
    words = f"Read {read} of {shown(graph.origin) or 'the folder'}{judged}."
    for status, urls in list(missing.items())[:3]:
        words += f" {listing(urls, 3)} answered HTTP {status}."
    if graph.renderings:
        words += f" {len({one.url for one in graph.renderings}):,} went through a browser."
    return words


def all_clear_words(seen: JudgedGraph) -> str:
    agents = name_crawlers(seen.robots.catalogue, [crawler.token for crawler in seen.crawlers], 4)
    return f"No link or file that the crawl saw is blocked for {agents}."


def crawl_json(outcome: Outcome[SiteReport]) -> json_types.CrawlJson:
    site = shown(outcome.result.seen.graph.origin) or None
    return {**page_json(outcome), "site": site, "complete": not outcome.errors}


def crawl_csv(outcome: Outcome[SiteReport]) -> Iterator[str]:
    rows = resource_rows(outcome.result.seen)
    flat = ({**row, "found_on": " ".join(row["found_on"])} for row in rows)
    cells = ([row[column] for column in _CSV_COLUMNS] for row in flat)
    return csv_lines(_CSV_COLUMNS, cells, outcome.errors)


def crawl_text(outcome: Outcome[SiteReport], verbose: bool) -> str:
    (seen, findings, file), text = outcome.result, Text()
    text.add(summary_words(outcome.result), style="title")
    rows = rule_rows(seen)
    if not rows and not outcome.errors:
        text.add(all_clear_words(seen))
    for row in rows[: None if verbose else _MOST_RULES]:
        text.heading(row["rule"])
        text.fact("blocks", f"{row['blocks']}, for {row['agents']}")
        if row["reach"]:
            text.fact("reach", row["reach"])
        examples = row["examples"][: None if verbose else _MOST_EXAMPLES]
        text.fact("such as", *(_example_words(*example) for example in examples))
    if not verbose and len(rows) > _MOST_RULES:
        text.gap()
        text.add(f"And {count(len(rows) - _MOST_RULES, 'more rule')}; --verbose shows them.")
    robots = file.robots if file else None
    for finding in findings:
        if verbose or finding.id != "link-blocked" or finding.severity != "info":  # it is above
            add_finding(text, seen.robots.catalogue, robots, finding, verbose, by_case=True)
    text.heading(f"{tally_words(findings)}.")
    add_trouble(text, outcome.problems)
    return str(text)


def _example_words(url: str, kind: str, inlinks: int) -> str:
    referrers = count(inlinks, "sitemap" if kind == SITEMAP_ENTRY else "page")
    return f"{shorten(url, 200)} ({kind}, {referrers})"


def crawl_html(outcome: Outcome[SiteReport]) -> str:
    seen, findings, file = outcome.result
    return html_page(
        "crawl.html",
        outcome.problems,
        summary=summary_words(outcome.result),
        rules=rule_rows(seen),
        all_clear=all_clear_words(seen),
        all_findings=findings,
        catalogue=seen.robots.catalogue,
        robots=file.robots if file else None,
    )
