"""Counts over the hits of logs. Tallies of different files can be merged."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress, count, repeat
from operator import itemgetter, not_
from typing import NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.gather.readers.logs.coverage import Coverage
from maycrawl.gather.readers.logs.hit import ADDRESS, AGENT, FORWARDED, STATUS, TARGET, TIME, Hit
from maycrawl.gather.readers.logs.meanings import Claims, is_refusal, paths_of, status_of
from maycrawl.gather.readers.logs.times import days_of
from maycrawl.gather.traffic.counts import LONGEST_KEY, OTHER, Counts
from maycrawl.gather.traffic.live_files import LiveFiles
from maycrawl.gather.traffic.strays import Strays
from maycrawl.gather.traffic.targets import LONGEST_KEPT, requested_by
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.site.traffic import CrawlerTally, Flood, is_failure

_MOST_CRAWLERS = 2000
_MOST_PEOPLE = 200_000


class LogQuestion(NamedTuple):
    """What to count of the crawlers' hits."""

    agents: Collection[str] = ()
    """In lower case. Empty for all."""
    files: LiveFiles | None = None
    wants_addresses: bool = False
    wants_parts: bool = False
    """The hits by template, section and parameter."""


class LogTally:
    def __init__(self) -> None:
        self.coverage = Coverage()
        self.crawlers: dict[str, CrawlerTally] = {}
        self.days, self.sections, self.parameters = Counts(), Counts(), Counts()
        self.templates = Counts()
        self.strays = Strays()
        self.senders, self.blocked_senders = Counts(), Counts()
        """Of all hits, and of forbidden ones. A sender is the forwarded addresses and then the one
        that connected, with commas between."""
        self.served_senders, self.unserved_senders = Counts(), Counts()
        """Of the requests for robots.txt."""
        self.peoples_senders: set[str] = set()
        self._statuses: Counter[tuple[str, int | None]] = Counter()

    @property
    def _counts(self) -> list[Counts]:
        return [value for value in vars(self).values() if isinstance(value, Counts)]

    @property
    def flood(self) -> Flood | None:
        return self.strays.flood(self.coverage.requests)

    def merge(self, other: "LogTally") -> None:
        self.coverage.merge(other.coverage)
        self.strays.merge(other.strays)
        for agent, crawler in other.crawlers.items():
            self.crawlers.setdefault(agent, CrawlerTally()).merge(crawler)
        for mine, theirs in zip(self._counts, other._counts, strict=True):
            mine.merge(theirs)
        if len(self.peoples_senders) < _MOST_PEOPLE:
            self.peoples_senders |= other.peoples_senders

    def add(self, hits: Sequence[Hit], claims: Claims, question: LogQuestion) -> None:
        """Call `finish` after the last."""
        claimed = list(map(claims.__getitem__, map(itemgetter(AGENT), hits)))
        if question.wants_addresses and len(self.peoples_senders) < _MOST_PEOPLE:
            self.peoples_senders.update(map(_sender, compress(hits, map(not_, claimed))))
        if question.agents:
            claimed = [claim if claim.lower() in question.agents else "" for claim in claimed]
        else:
            self.strays.add(hits, claims)
        agents = list(filter(None, claimed))
        if not all(map(self.crawlers.__contains__, agents)):
            agents = [self._counted_as(agent, claims.catalogue) for agent in agents]
        self._add(agents, list(compress(hits, claimed)), question)

    def finish(self) -> None:
        self.strays.count_recent()
        for (agent, status), hits in self._statuses.items():
            self.crawlers[agent].hits += hits
            self.crawlers[agent].statuses[status] += hits
        self._statuses.clear()

    def _counted_as(self, agent: str, catalogue: Catalogue) -> str:
        if agent not in self.crawlers:
            if len(self.crawlers) >= _MOST_CRAWLERS and not catalogue.entry(agent):
                agent = OTHER
            self.crawlers.setdefault(agent, CrawlerTally())
        return agent

    def _add(self, agents: list[str], hits: list[Hit], question: LogQuestion) -> None:
        """`agents` has the crawler of each hit."""
        statuses = map(status_of, map(itemgetter(STATUS), hits))
        self._statuses.update(zip(agents, statuses, strict=True))
        times, targets = list(map(itemgetter(TIME), hits)), list(map(itemgetter(TARGET), hits))
        days = days_of(times)
        self.days.add(list(compress(agents, days)), filter(None, days))
        if question.wants_parts:
            paths, sections, templates, parameters = requested_by(targets)
            self.sections.add(agents, sections)
            self.templates.add(agents, templates)
            self.parameters.add_several(agents, parameters)
        else:
            paths = paths_of(targets)
        if question.wants_addresses:
            self.senders.add(agents, map(_sender, hits))
        telling = set(compress(count(), map(str.startswith, paths, repeat(ROBOTS_PATH))))
        if question.files:
            for agent in compress(agents, question.files.in_history(times)):
                self.crawlers[agent].by_history += 1
            telling.update(question.files.perhaps_blocked(paths, agents))
        for position in sorted(telling):
            self._judge(agents[position], hits[position], paths[position], question)

    def _judge(self, agent: str, hit: Hit, path: str, question: LogQuestion) -> None:
        crawler, status, files = self.crawlers[agent], status_of(hit[STATUS]), question.files
        senders = None
        if path.partition("?")[0] == ROBOTS_PATH:
            crawler.robots_txt[status] += 1
            senders = self.unserved_senders if is_failure(status) else self.served_senders
        elif files and path and agent != OTHER and (block := files.block(path, agent, hit[TIME])):
            if is_refusal(status):
                crawler.turned_away += 1
            else:
                crawler.blocked[block] += 1
                crawler.examples.setdefault(block, path[:LONGEST_KEPT])
                senders = self.blocked_senders
        if senders and question.wants_addresses:
            senders.add([agent], [_sender(hit)])


def _sender(hit: Hit) -> str:
    """The end is kept, since a client can write anything at the start."""
    return f"{hit[FORWARDED]},{hit[ADDRESS]}"[-LONGEST_KEY:]
