"""The output of `check`. Rows are written as they come, so a list of any length fits."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from maycrawl.analysis.evidence import Batch
from maycrawl.analysis.tally import Tally
from maycrawl.protocol.crawler import Crawler
from maycrawl.reports import summary, verdicts
from maycrawl.reports.data import SCHEMA, to_csv
from maycrawl.reports.terminal import Text
from maycrawl.robots import Verdict
from maycrawl.sources.robots_file import RobotsFile

MOST_TABLE_ROWS = 40


class Ending(NamedTuple):
    """What is known only once all has been read."""

    warnings: list[str]
    errors: list[str]
    noun: str = "URL"
    unit: str | None = None
    has_access_log: bool = False


class CheckReport:
    def __init__(
        self, crawlers: Sequence[Crawler], write: Callable[[str], None], explain: bool
    ) -> None:
        self.explain = explain
        self.crawlers = crawlers
        self.write = write
        self.tallies: dict[str, Tally] = {}

    @property
    def any_blocked(self) -> bool:
        return any(tally.blocked.urls for tally in self.tallies.values())

    def add(self, file: RobotsFile, batch: Batch) -> None:
        is_first = not self.tallies
        if file.label not in self.tallies:
            self.tallies[file.label] = Tally(file.robots, self.crawlers)
        self.tallies[file.label].add(batch)
        self._take(file, batch, is_first)

    def _take(self, file: RobotsFile, batch: Batch, is_first: bool) -> None:
        raise NotImplementedError

    def finish(self, ending: Ending) -> None:
        """Called only if something was added."""


class CsvReport(CheckReport):
    def _take(self, file: RobotsFile, batch: Batch, is_first: bool) -> None:
        if is_first:
            self.write(to_csv([verdicts.FIELDS]))
        self.write(
            to_csv(row.values() for row in verdicts.result_rows(file.robots, self.crawlers, batch))
        )


class JsonReport(CheckReport):
    def _take(self, file: RobotsFile, batch: Batch, is_first: bool) -> None:
        rows = verdicts.result_rows(file.robots, self.crawlers, batch)
        if self.explain:
            crawlers = {crawler.token: crawler for crawler in self.crawlers}
            rows = (
                row
                | verdicts.explanation(file.robots, str(row["url"]), crawlers[str(row["agent"])])
                for row in rows
            )
        self.write(f'{{"schema": {SCHEMA}, "results": [\n' if is_first else ",\n")
        self.write(",\n".join(map(json.dumps, rows)))

    def finish(self, ending: Ending) -> None:
        rest = {
            "summary": [summary.summary_fields(*item) for item in self.tallies.items()],
            "unit": ending.unit,
            "warnings": ending.warnings,
            "errors": ending.errors,
        }
        self.write(f"\n], {json.dumps(rest)[1:]}\n")


class TextReport(CheckReport):
    def __init__(
        self, crawlers: Sequence[Crawler], write: Callable[[str], None], explain: bool
    ) -> None:
        super().__init__(crawlers, write, explain)
        self._count = 0
        self._first_rows: dict[str, list[list[Verdict]]] = {}

    def _take(self, file: RobotsFile, batch: Batch, is_first: bool) -> None:
        self._count += len(batch.urls)
        if self._count <= MOST_TABLE_ROWS:
            rows = [file.robots.explain_each(url, self.crawlers) for url in batch.urls]
            self._first_rows.setdefault(file.label, []).extend(rows)

    def finish(self, ending: Ending) -> None:
        text = Text()
        is_short = self._count <= MOST_TABLE_ROWS
        for label, tally in self.tallies.items():
            text.gap()
            if is_short and (self._count == 1 or self.explain):
                for row in self._first_rows[label]:
                    text.gap()
                    text.add(row[0].url, style="title")
                    text.add(f"judged by {label}")
                    verdicts.add_details(text, tally.robots, self.crawlers, row, self.explain)
            else:
                text.add(f"Judged by {label}", style="title")
                if is_short:
                    verdicts.add_table(text, self._first_rows[label])
            if not is_short or ending.unit or ending.noun != "URL":
                summary.add_summary(text, tally, ending.noun, ending.unit)
            if ending.has_access_log:
                summary.add_blocked_fetches(text, tally)
        verdicts.add_caveats(text, self.crawlers)
        self.write(f"{text}\n")


REPORTS = {"text": TextReport, "json": JsonReport, "csv": CsvReport}
