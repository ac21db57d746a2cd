"""The output of `crawl`."""

from collections import defaultdict
from collections.abc import Iterator

from maycrawl.app.walking import SiteReport
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.blocks import (
    Block,
    Paragraph,
    Report,
    paragraphs,
)
from maycrawl.reports.causes import every_card, loss_words
from maycrawl.reports.data import csv_lines
from maycrawl.reports.findings import tally_words
from maycrawl.reports.page import page_json, resource_rows
from maycrawl.site.graph import (
    shown,
)
from maycrawl.wording import count, listing, shorten

_CSV_COLUMNS = "url kind agent line rule inlinks found_on redirects_to allow".split()


def _summary_words(report: SiteReport) -> str:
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


def crawl_json(outcome: Outcome[SiteReport]) -> json_types.CrawlJson:
    site = shown(outcome.result.seen.graph.origin) or None
    return {**page_json(outcome), "site": site, "complete": not outcome.errors}


def crawl_csv(outcome: Outcome[SiteReport]) -> Iterator[str]:
    rows = resource_rows(outcome.result.seen)
    flat = ({**row, "found_on": " ".join(row["found_on"])} for row in rows)
    cells = ([row[column] for column in _CSV_COLUMNS] for row in flat)
    return csv_lines(_CSV_COLUMNS, cells, outcome.errors)


def crawl_report(outcome: Outcome[SiteReport]) -> Report:
    seen, findings, _, causes = outcome.result
    blocks: list[Block] = [Paragraph(_summary_words(outcome.result), "lead")]
    blocks += paragraphs([loss_words(causes)])
    if not (any(one.verdict for one in seen.with_redirects) or outcome.errors):
        agents = name_crawlers(seen.robots.catalogue, [one.token for one in seen.crawlers], 4)
        all_clear = f"No link or file that the crawl saw is blocked for {agents}."
        blocks.append(Paragraph(all_clear, "plain" if causes.faults else "good"))
    blocks += [*every_card(seen.robots, causes), Paragraph(f"{tally_words(findings)}.", "quiet")]
    return Report("What robots.txt does to the site", blocks, outcome.problems)
