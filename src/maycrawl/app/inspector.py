"""What `inspect`, `test --live` and `watch` share: follow URLs, and judge each hop."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import partial

from maycrawl.catalogue.entries import Catalogue
from maycrawl.gather.crawling.following import Follower, Manners
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.judge.expectations.live import AskSite
from maycrawl.judge.inspection.ending import Inspection, inspection_of
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.urls import origin_of, resolve_url, with_scheme
from maycrawl.site.robots_file import RobotsFile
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
        self.files = ChainMap(self.drafts, self.live.files)
        self.follower = Follower(self.live, manners)

    def follow_as(self, crawler: Crawler, starts: Mapping[str, Reach], obeys: bool = True) -> None:
        """A blocked URL under a crawler's name would look as if that crawler broke the rules."""

        def may_ask(url: str) -> bool:
            file = self.files.get(origin_of(url) or "")
            return not (obeys and file and not file.robots.allows(url, crawler))

        if crawler.token != "*" and crawler.token not in self.catalogue.preference_tokens:
            self.follower.follow(starts, crawler.token, may_ask)

    def inspection(self, url: str, crawler: Crawler, is_borrowed: bool = False) -> Inspection:
        own = self.follower.steps[""]
        ours = way_from(url, own)
        if is_borrowed and url in (theirs := self.follower.steps[crawler.token]):
            return inspection_of(way_from(url, ChainMap(theirs, own)), crawler, self.files, ours)
        return inspection_of(ours, crawler, self.files)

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
