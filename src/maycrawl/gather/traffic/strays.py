"""Requests under browsers' names that do not behave like browsers."""

import re
from collections import Counter
from collections.abc import Sequence

from maycrawl.gather.readers.logs.hit import ADDRESS, AGENT, FORWARDED, REFERRER, TARGET, Hit
from maycrawl.gather.readers.logs.meanings import paths_of
from maycrawl.gather.traffic.counts import Counts
from maycrawl.gather.traffic.targets import parts_of_each
from maycrawl.site.traffic import Flood
from maycrawl.site.url_templates import joined

_MOST_ADDRESSES = 100_000
_FEWEST_HITS, _SMALLEST_SHARE, _SMALLEST_NEW_SHARE = 100, 0.25, 0.6
_FILE = re.compile(r"[^? ]*\.(?:css|m?js|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|json)\b").match


class Strays:
    """A person arrives by a link, goes where others go, and loads the page's files."""

    def __init__(self) -> None:
        self.pages = self.distinct = self.files = 0
        """Of the requests with no referrer, those for pages, for different ones, and for files."""
        self.addresses: set[str] = set()
        self.counts = Counts()

    def add(self, people: Sequence[Hit]) -> None:
        bare = [hit for hit in people if len(hit[REFERRER]) < 2]
        by_target = Counter([hit[TARGET] for hit in bare if hit[AGENT].startswith("Mozilla/")])
        pages = {target: hits for target, hits in by_target.items() if not _FILE(target)}
        total = sum(pages.values())
        self.files += by_target.total() - total
        self.pages += total
        self.distinct += len(pages)
        if len(pages) < _SMALLEST_NEW_SHARE * total / 2:  # no flood here, so spare the work
            return
        _, templates, parameters = parts_of_each(paths_of(Counter(pages).elements()))
        self.counts.add("templates", templates)
        self.counts.add("parameters", parameters)
        if len(self.addresses) < _MOST_ADDRESSES:
            self.addresses.update(
                h[FORWARDED][-50:] + h[ADDRESS] for h in bare if h[TARGET] in pages
            )

    def merge(self, other: "Strays") -> None:
        self.pages += other.pages
        self.distinct += other.distinct
        self.files += other.files
        self.counts.merge(other.counts)
        if len(self.addresses) < _MOST_ADDRESSES:
            self.addresses |= other.addresses

    def flood(self, requests: int) -> Flood | None:
        is_many = self.pages >= max(_FEWEST_HITS, _SMALLEST_SHARE * requests)
        # Where the log has no referrers at all, only the files tell people apart.
        are_people = self.files >= self.pages / 2
        if not is_many or are_people or self.distinct < _SMALLEST_NEW_SHARE * self.pages:
            return None
        templates = joined(self.counts.of("templates")).most_common(3)
        parameters = self.counts.of("parameters").most_common(3)
        usual = [name for name, hits in parameters if hits > self.pages / 2]
        return Flood(self.pages, requests, len(self.addresses), templates, usual)
