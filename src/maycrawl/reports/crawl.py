"""The output of `crawl`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from maycrawl.app.walking import SiteReport
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.judge.auditing.judged_graph import Judged, JudgedGraph
from maycrawl.outcome import Outcome
from maycrawl.protocol.urls import origin_of
from maycrawl.reports import json_types
from maycrawl.reports.audit import tally_words
from maycrawl.reports.data import csv_lines
from maycrawl.reports.findings import add_finding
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
    kind_noun,
    shown,
    union,
)
from maycrawl.wording import count, listing, shorten

_MOST_RULES, _MOST_EXAMPLES = 15, 3
_CSV_COLUMNS = "url kind agent line rule inlinks found_on redirects_to allow".split()


class RuleRow(NamedTuple):
    """What one rule blocks."""

    rule: str
    agents: str
    blocks: str
    reach: str
    examples: list[tuple[str, str, int]]
    """URL, kind and inlinks, the most first."""


def rule_rows(seen: JudgedGraph) -> list[RuleRow]:
    """Those that block more than links first, and then by how many pages they touch."""
    by_rule: defaultdict[str, list[Judged]] = defaultdict(list)
    for one in seen.with_redirects:
        if verdict := one.verdict:
            file = "" if seen.graph.is_own(verdict.url) else f" of {origin_of(verdict.url)}"
            rule = f"line {verdict.line}{file}: {shorten(verdict.rule or '')}"
            by_rule[rule if verdict.line else f"a server error{file}"].append(one)
    ranked = sorted(
        (_row(seen, rule, same) for rule, same in by_rule.items()), key=lambda pair: pair[0]
    )
    return [row for _, row in ranked]


def _row(seen: JudgedGraph, rule: str, judged: list[Judged]) -> tuple[tuple[int, ...], RuleRow]:
    references = list(
        {
            (one.reference.url, kind_name(one.reference.kind)): one.reference for one in judged
        }.values()
    )
    kinds = Counter(kind_noun(one.kind) for one in references)
    loading = len(union([one.pages for one in references if one.kind not in PAGE_KINDS]))
    linking = len(union([one.pages for one in references if one.kind == LINK]))
    reach = [f"loaded by {count(loading, 'page')}"] if loading else []
    reach += [f"linked from {count(linking, 'page')}"] if linking else []
    top = sorted(references, key=by_importance)
    has_only_links = all(one.kind == LINK for one in references)
    return (has_only_links, -loading, -linking, -len(references)), RuleRow(
        rule,
        name_crawlers(seen.robots.catalogue, {one.agent for one in judged}, 4),
        listing([count_of(n, noun) for noun, n in kinds.most_common()], 12),
        listing(reach),
        [(shown(one.url), kind_name(one.kind), len(one.pages)) for one in top[:20]],
    )


def summary_words(report: SiteReport) -> str:
    graph = report.seen.graph
    read = count(sum(page.is_html for page in graph.pages), "page")
    missing: defaultdict[int, list[str]] = defaultdict(list)
    for page in graph.pages:
        if page.status and page.status >= 400:
            missing[page.status].append(shorten(shown(page.final_url)))
    others = "".join(
        f" {listing(urls, 3)} answered HTTP {status}." for status, urls in list(missing.items())[:3]
    )
    judged = f", judged by {report.file.label}" if report.file else ""
    rendered = (
        f" {len({one.url for one in graph.renderings}):,} went through a browser."
        if graph.renderings
        else ""
    )
    return f"Read {read} of {shown(graph.origin) or 'the folder'}{judged}.{others}{rendered}"


def all_clear_words(seen: JudgedGraph) -> str:
    agents = name_crawlers(seen.robots.catalogue, [crawler.token for crawler in seen.crawlers], 4)
    return f"No link or file that the crawl saw is blocked for {agents}."


def crawl_json(outcome: Outcome[SiteReport]) -> json_types.CrawlJson:
    graph = outcome.result.seen.graph
    return {
        **page_json(outcome),
        "site": shown(graph.origin) or None,
        "complete": not outcome.errors,
    }


def crawl_csv(outcome: Outcome[SiteReport]) -> Iterator[str]:
    cells = (
        {**row, "found_on": " ".join(row["found_on"])} for row in resource_rows(outcome.result.seen)
    )
    return csv_lines(
        _CSV_COLUMNS, (list(map(row.get, _CSV_COLUMNS)) for row in cells), outcome.errors
    )


def crawl_text(outcome: Outcome[SiteReport], verbose: bool) -> str:
    (seen, findings, file), text = outcome.result, Text()
    text.add(summary_words(outcome.result), style="title")
    rows = rule_rows(seen)
    if not rows and not outcome.errors:
        text.add(all_clear_words(seen))
    for row in rows[: None if verbose else _MOST_RULES]:
        text.gap()
        text.add(row.rule, style="title")
        text.labelled(("blocks", "note"), f"{row.blocks}, for {row.agents}", 2, pad=9)
        if row.reach:
            text.labelled(("reach", "note"), row.reach, 2, pad=9)
        for number, (url, kind, inlinks) in enumerate(
            row.examples[: None if verbose else _MOST_EXAMPLES]
        ):
            referrer = "sitemap" if kind == SITEMAP_ENTRY else "page"
            text.labelled(
                ("" if number else "such as", "note"),
                f"{shorten(url, 200)} ({kind}, {count(inlinks, referrer)})",
                2,
                pad=9,
            )
    if not verbose and len(rows) > _MOST_RULES:
        text.gap()
        text.add(f"And {count(len(rows) - _MOST_RULES, 'more rule')}; --verbose shows them.")
    for finding in findings:
        if verbose or finding.id != "link-blocked" or finding.severity != "info":  # it is above
            add_finding(
                seen.robots.catalogue,
                text,
                file.robots if file else None,
                finding,
                verbose,
                by_case=True,
            )
    text.gap()
    text.add(f"{tally_words(findings)}.", style="title")
    add_trouble(text, outcome.problems)
    return str(text)
