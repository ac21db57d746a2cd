"""The text of `check`: one URL in detail, a few as a table, and many summed up by rule."""

from collections import defaultdict

from maycrawl.app.check import Verdicts
from maycrawl.outcome import Outcome
from maycrawl.reports import summary
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.reports.verdicts import add_caveats, add_delays, add_details, add_table, add_told
from maycrawl.robots import Robots, Verdict
from maycrawl.site.tally import Tally
from maycrawl.site.urls import Mark

MOST_TABLE_ROWS = 40


def check_text(outcome: Outcome[Verdicts], explain: bool) -> str:
    """Empty if no URL got a verdict."""
    verdicts, text = outcome.result, Text()
    if not verdicts.totals:
        return ""
    urls, crawlers, catalogue = verdicts.urls, verdicts.crawlers, verdicts.catalogue
    total = sum(host.tally.total.urls for host in verdicts.totals)
    rows: defaultdict[Robots, list[list[Verdict]]] = defaultdict(list)
    if total <= MOST_TABLE_ROWS:
        for file, batch in verdicts.runs():
            rows[file.robots] += [file.robots.explain_each(url, crawlers) for url in batch.urls()]
    by_file: defaultdict[tuple[str, Robots], list[Tally]] = defaultdict(list)
    for file, tally in verdicts.totals:
        by_file[file.label, file.robots].append(tally)
    for (label, robots), tallies in by_file.items():
        text.gap()
        if rows and (total == 1 or explain):
            for row in rows[robots]:
                text.heading(row[0].url)
                text.add(f"judged by {label}")
                add_details(text, robots, crawlers, row, explain)
        else:
            text.add(f"Judged by {label}", style="title")
            if rows:
                add_table(text, catalogue, rows[robots])
            if rows and robots.states_preferences:
                add_told(text, robots, crawlers, [row[0].url for row in rows[robots]])
        if not rows or urls.scale.measures or urls.sources == Mark.SITEMAP:
            summary.add_summaries(text, tallies, urls)
        add_delays(text, robots, crawlers)
        if Mark.LOG in urls.sources:
            summary.add_blocked_fetches(text, tallies)
    add_caveats(text, catalogue, crawlers, [robots for _, robots in by_file])
    add_trouble(text, outcome.problems)
    return str(text)
