"""A site to watch, and what is expected of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maycrawl.app.watch.records import Snapshot
from maycrawl.judge.expectations.model import Expectation
from maycrawl.judge.expectations.run import ListReader, PlannedCheck, planned_checks
from maycrawl.site.robots_file import RobotsFile


class WatchedSite(NamedTuple):
    url: str
    """Of its robots.txt."""
    expectations: Sequence[Expectation]
    list_reader: Callable[[RobotsFile], ListReader]

    def checks(self, snapshot: Snapshot) -> list[PlannedCheck]:
        if not self.expectations:
            return []
        final_url = snapshot.final_url or self.url
        redirects = [] if final_url == self.url else [final_url]
        served = snapshot.served._replace(url=self.url, redirects=redirects)
        file = RobotsFile(self.url, snapshot.robots, served=served)
        return planned_checks(file.robots, self.expectations, self.list_reader(file))
