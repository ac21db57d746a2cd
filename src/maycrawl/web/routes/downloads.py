"""Files to take away."""

from maycrawl.analysis.evidence import Batch
from maycrawl.analysis.pins import pins_of_grid
from maycrawl.errors import InputError
from maycrawl.reports.config_file import config_text
from maycrawl.reports.data import to_csv
from maycrawl.reports.html import audit_html, diff_html
from maycrawl.reports.verdicts import FIELDS, result_rows
from maycrawl.sources.reading_log import ReadingLog
from maycrawl.web.calls import Call, Download
from maycrawl.web.routes.analysis import diff_of, report_of
from maycrawl.web.routes.verdicts import urls_of

MOST_CSV_ROWS = 1_000_000


def _file(name: str, text: str, encoding: str = "utf-8") -> Download:
    return Download(name, text.encode(encoding, "replace"))


def _grid_urls(call: Call) -> Batch:
    if not (batch := urls_of(call, ReadingLog())).urls:
        raise InputError("There are no URLs to test yet. Add some under Test.")
    return batch


def robots(call: Call) -> Download:
    if not (file := call.robots()).exists:
        raise InputError(f"The site answered HTTP {file.status}, so there is no file to download.")
    return Download("robots.txt", file.body)


def results(call: Call) -> Download:
    file, crawlers, batch = call.robots(), call.crawlers(), _grid_urls(call)
    if len(batch.urls) * len(crawlers) > MOST_CSV_ROWS:
        raise InputError(f"That is over {MOST_CSV_ROWS:,} rows. Choose fewer crawlers.")
    rows = (row.values() for row in result_rows(file, crawlers, batch))
    # Excel reads UTF-8 only after a byte order mark.
    return _file("results.csv", to_csv([FIELDS]) + to_csv(rows), "utf-8-sig")


def config(call: Call) -> Download:
    pins = pins_of_grid(call.robots(), call.crawlers(), _grid_urls(call).urls)
    return _file("maycrawl.toml", config_text(pins, "robots.txt", call.get("site", "")))


def audit_report(call: Call) -> Download:
    return _file("robots-audit.html", audit_html(report_of(call)))


def diff_report(call: Call) -> Download:
    page = diff_html(
        diff_of(call), call.get("label", "the file"), "the draft", call.get("unit", "")
    )
    return _file("robots-changes.html", page)
