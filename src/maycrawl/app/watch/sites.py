"""A site to watch, and what is expected of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maycrawl.app.inspector import A_GLANCE
from maycrawl.app.watch.records import Snapshot
from maycrawl.gather.crawling.following import Manners
from maycrawl.judge.expectations.live import AskSite, home_guard, live_checks
from maycrawl.judge.expectations.model import Expectation
from maycrawl.judge.expectations.run import GateCheck, ListReader, PlannedCheck, planned_checks
from maycrawl.site.robots_file import RobotsFile


class WatchedSite(NamedTuple):
    url: str
    """Of its robots.txt."""
    expectations: Sequence[Expectation]
    list_reader: Callable[[RobotsFile], ListReader]
    asking: Callable[[RobotsFile, Manners], AskSite] | None = None
    """None if only the file is watched."""

    def checks(self, snapshot: Snapshot) -> list[PlannedCheck]:
        """Those of the file."""
        if not self.expectations:
            return []
        file = self._file(snapshot)
        return planned_checks(file.robots, self.expectations, self.list_reader(file))

    def page_checks(self, snapshot: Snapshot) -> list[PlannedCheck]:
        if not self.asking:
            return []
        return live_checks(self.expectations, self.asking(self._file(snapshot), Manners()))

    def home_guard(self, snapshot: Snapshot) -> GateCheck | None:
        if not self.asking:
            return None
        file = self._file(snapshot)
        return home_guard(file.robots, self.expectations, self.asking(file, A_GLANCE))

    def _file(self, snapshot: Snapshot) -> RobotsFile:
        final_url = snapshot.final_url or self.url
        redirects = [] if final_url == self.url else [final_url]
        served = snapshot.served._replace(url=self.url, redirects=redirects)
        return RobotsFile(self.url, snapshot.robots, served=served)
