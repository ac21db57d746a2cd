"""What is known of one site. It is gathered once, and any draft can be judged against it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from maycrawl.robots import Robots
from maycrawl.site.served import Served
from maycrawl.site.urls import UrlTable

if TYPE_CHECKING:  # `check` starts sooner without these
    from maycrawl.site.graph import SiteGraph
    from maycrawl.site.traffic import CrawlerTally, Flood


class Comparisons(NamedTuple):
    """What the server answered when it was asked in other ways."""

    variants: Mapping[str, Served] = {}
    """The robots.txt of the www, bare, http and https origins."""
    files: Mapping[str, Served] = {}
    """The robots.txt under each crawler's User-Agent."""
    home_pages: Mapping[str, Served] = {}
    """The same for the home page, and under "" what our own User-Agent got."""
    inner_pages: Mapping[str, Served] = {}
    """The same for one page that the home page links to."""


class Site(NamedTuple):
    origins: Sequence[str] = ()
    """Those that the file under judgement governs, the main one first. Empty if not known."""
    served: Served | None = None
    """How that file was served, if it is live."""
    drafts: Mapping[str, Robots] = {}
    """By origin: what stands in for the files of other hosts, such as a CDN."""
    urls: UrlTable = UrlTable()
    graphs: Sequence["SiteGraph"] = ()
    """Its pages and what they refer to, from crawls or a quick look."""
    traffic: Mapping[str, "CrawlerTally"] = {}
    """By crawler, from logs."""
    flood: "Flood | None" = None
    comparisons: Comparisons = Comparisons()

    @property
    def origin(self) -> str | None:
        return next(iter(self.origins), None)
