"""What `inspect`, `test --live` and `watch` share: follow URLs, and judge each hop."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import partial

from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import FetchError
from maycrawl.gather.crawling.following import Follower, Manners
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.gather.net.robots_file import from_served, robots_request
from maycrawl.judge.expectations.live import AskSite
from maycrawl.judge.inspection.ending import Inspection, inspection_of
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import origin_of, resolve_url, with_scheme
from maycrawl.site.robots_file import RobotsFile, inherited, redirected_files
from maycrawl.site.served import Reach
from maycrawl.site.steps import way_from


class Inspector:
    def __init__(
        self,
        fetcher: Fetcher,
        catalogue: Catalogue,
        manners: Manners,
        drafts: Mapping[str, RobotsFile],
        at_hand: Sequence[RobotsFile] = (),
    ) -> None:
        """`at_hand` are live files that need not be fetched again."""
        self.catalogue = catalogue
        self.live = OriginFiles(fetcher, catalogue, {o: f for f in at_hand for o in f.origins})
        self.drafts = dict(drafts)
        self._inherited: dict[str, RobotsFile] = {}
        self.files = ChainMap(self.drafts, self._inherited, self.live.files)
        self.served_to: dict[str, dict[str, RobotsFile]] = {}
        """By crawler and origin: each robots.txt that was another one under that crawler's name."""
        self.follower = Follower(self.live, manners)

    def follow(self, starts: Mapping[str, Reach]) -> None:
        self.follower.follow(starts)
        self.spread_drafts(redirected_files(self.live.files))

    def spread_drafts(self, files_from: Mapping[str, Sequence[str]]) -> None:
        self._inherited |= inherited(self.drafts, files_from)

    def follow_as(self, crawler: Crawler, starts: Mapping[str, Reach], obeys: bool = True) -> None:
        """A blocked URL under a crawler's name would look as if that crawler broke the rules."""
        if crawler.token == "*" or crawler.token in self.catalogue.preference_tokens:
            return
        if obeys:
            self.served_to[crawler.token] = self._files_as(crawler)
        files = self._files_of(crawler)

        def may_ask(url: str) -> bool:
            file = files.get(origin_of(url) or "")
            return not (obeys and file and not file.robots.allows(url, crawler))

        self.follower.follow(starts, crawler.token, may_ask)

    def _files_as(self, crawler: Crawler) -> dict[str, RobotsFile]:
        """A refusal would allow everything, and may be only for the borrowed name: ours stays."""
        requests = {
            origin: robots_request(origin + ROBOTS_PATH, file.reach).sent_as(crawler.token)
            for origin, file in self.live.files.items()
            if self.files[origin] is file
        }
        other = {}
        for origin, answer in self.live.fetcher.get_each(requests).items():
            if isinstance(answer, FetchError) or answer.is_turned_away:
                continue
            theirs, ours = from_served(answer, self.catalogue), self.live.files[origin].robots
            if (theirs.robots.status, theirs.robots.body) != (ours.status, ours.body):
                other[origin] = theirs._replace(label=f"{theirs.label} (asked as {crawler.token})")
        return other

    def _files_of(self, crawler: Crawler) -> Mapping[str, RobotsFile]:
        theirs = self.served_to.get(crawler.token)
        return self.files.new_child(theirs) if theirs else self.files

    def inspection(self, url: str, crawler: Crawler, is_borrowed: bool = False) -> Inspection:
        own, files = self.follower.steps[""], self._files_of(crawler)
        ours = way_from(url, own)
        if is_borrowed and url in (theirs := self.follower.steps[crawler.token]):
            return inspection_of(way_from(url, ChainMap(theirs, own)), crawler, files, ours)
        return inspection_of(ours, crawler, files)

    def ask(self, origin: str, address: str, crawler: Crawler, is_borrowed: bool) -> Inspection:
        """For one URL or path that the user named."""
        url = full_url(address, origin)
        self.follower.follow({url: Reach.ANY})
        if is_borrowed:
            self.follow_as(crawler, {url: Reach.ANY}, obeys=False)
        if self.follower.interrupted.is_set():
            raise KeyboardInterrupt
        return self.inspection(url, crawler, is_borrowed)


def full_url(address: str, origin: str) -> str:
    return resolve_url(with_scheme(address) or address.strip(), f"{origin}/")


def asking(fetcher: Fetcher, file: RobotsFile, manners: Manners) -> AskSite:
    """For the site of this live file."""
    inspector = Inspector(fetcher, file.robots.catalogue, manners, {}, [file])
    return partial(inspector.ask, file.origin or "")


A_GLANCE = Manners(rate=0, is_patient=False, limit=512 * 1024)
"""For the guard, which asks for one page, and reads little more than its head."""
