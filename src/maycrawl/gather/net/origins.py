"""Each origin's own robots.txt, fetched once."""

from collections.abc import Mapping

from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.robots_file import from_served, robots_request
from maycrawl.outcome import Problem
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach

MOST_ORIGINS = 10_000


class OriginFiles:
    def __init__(
        self, fetcher: Fetcher, catalogue: Catalogue, at_hand: Mapping[str, RobotsFile]
    ) -> None:
        self.fetcher = fetcher
        self.catalogue = catalogue
        self.files = dict(at_hand)
        self.failures: dict[str, FetchError] = {}

    def fetch(self, origins: Mapping[str, Reach]) -> None:
        requests = {
            origin: robots_request(origin + ROBOTS_PATH, reach)
            for origin, reach in origins.items()
            if origin not in self.files and origin not in self.failures
        }
        if len(self.files) + len(self.failures) + len(requests) > MOST_ORIGINS:
            raise InputError(f"The URLs span more than the limit of {MOST_ORIGINS:,} origins.")
        for origin, answer in self.fetcher.get_each(requests).items():
            if isinstance(answer, FetchError):
                self.failures[origin] = answer
            else:
                self.files[origin] = from_served(answer, self.catalogue)

    @property
    def errors(self) -> list[Problem]:
        return list(map(Problem.of, self.failures.values()))
