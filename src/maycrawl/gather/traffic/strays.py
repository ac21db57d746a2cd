"""Requests under browsers' names that do not behave like browsers."""

import re
from collections.abc import Sequence
from itertools import compress, filterfalse

from maycrawl.gather.readers.batches import MOST_CHARACTERS, length_of
from maycrawl.gather.readers.logs.hit import ADDRESS, AGENT, FORWARDED, REFERRER, TARGET, Hit
from maycrawl.gather.readers.logs.meanings import Claims
from maycrawl.gather.traffic.counts import LONGEST_KEY, Counts
from maycrawl.gather.traffic.targets import requested_by
from maycrawl.site.traffic import Flood
from maycrawl.site.url_templates import joined

_MOST_ADDRESSES = 100_000
_NEW_WITHIN = 8192
"""A page is new if it was not asked for in the same run of so many requests."""
_FEWEST_HITS, _SMALLEST_SHARE, _SMALLEST_NEW_SHARE = 100, 0.25, 0.6
_FILE = re.compile(r"[^? ]*\.(?:css|m?js|png|jpe?g|gif|svg|webp|avif|ico|woff2?|ttf|json)\b").match


class Strays:
    """A person arrives by a link, goes where others go, and loads the page's files."""

    def __init__(self) -> None:
        self.pages = self.distinct = self.files = 0
        """Of the requests with no referrer, those for pages, for different ones, and for files."""
        self.addresses: set[str] = set()
        self.counts = Counts()
        self._targets, self._senders = list[str](), list[str]()
        """Of the recent requests with no referrer."""
        self._requests = self._characters = 0

    def add(self, hits: Sequence[Hit], claims: Claims) -> None:
        """Call `count_recent` after the last."""
        bare = [
            hit
            for hit in hits
            if len(hit[REFERRER]) < 2
            and not claims[hit[AGENT]]
            and hit[AGENT].startswith("Mozilla/")
        ]
        targets = [hit[TARGET] for hit in bare]
        self._targets += targets
        self._senders += [(hit[FORWARDED] + hit[ADDRESS])[-LONGEST_KEY:] for hit in bare]
        self._requests += len(hits)
        self._characters += length_of(targets)
        if self._requests >= _NEW_WITHIN or self._characters > MOST_CHARACTERS:
            self.count_recent()

    def count_recent(self) -> None:
        targets, senders = self._targets, self._senders
        self._targets, self._senders, self._requests, self._characters = [], [], 0, 0
        pages = set(filterfalse(_FILE, set(targets)))
        are_pages = list(map(pages.__contains__, targets))
        total = sum(are_pages)
        self.files += len(targets) - total
        self.pages += total
        self.distinct += len(pages)
        if len(pages) < _SMALLEST_NEW_SHARE * total / 2:  # no flood here, so spare the work
            return
        requested = requested_by(list(compress(targets, are_pages)))
        self.counts.add(["templates"] * total, requested.templates)
        self.counts.add_several(["parameters"] * total, requested.parameters)
        if len(self.addresses) < _MOST_ADDRESSES:
            self.addresses.update(compress(senders, are_pages))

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
