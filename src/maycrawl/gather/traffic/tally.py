"""Counts over the hits of logs. Tallies of different files can be merged."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain, compress, count, islice, repeat
from operator import itemgetter, not_
from typing import NamedTuple

from maycrawl.gather.readers.logs.coverage import Coverage
from maycrawl.gather.readers.logs.hit import ADDRESS, AGENT, FORWARDED, STATUS, TARGET, TIME, Hit
from maycrawl.gather.readers.logs.meanings import Claims, is_refusal, paths_of, status_of
from maycrawl.gather.readers.logs.times import days_of
from maycrawl.gather.traffic.counts import LONGEST_KEY, OTHER, Counts
from maycrawl.gather.traffic.live_files import LiveFiles
from maycrawl.gather.traffic.strays import Strays
from maycrawl.gather.traffic.targets import LONGEST_KEPT, parts_of_each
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
        by_claim: defaultdict[str, list[Hit]] = defaultdict(list)
        claimed = list(map(claims.__getitem__, map(itemgetter(AGENT), hits)))
        for claim, hit in zip(filter(None, claimed), compress(hits, claimed), strict=True):
            by_claim[claim].append(hit)
        people = list(compress(hits, map(not_, claimed)))
        if not question.agents:
            self.strays.add(people)
        if question.wants_addresses and len(self.peoples_senders) < _MOST_PEOPLE:
            self.peoples_senders.update(map(_sender, people))
        wanted = {
            agent: same
            for agent, same in by_claim.items()
            if not question.agents or agent.lower() in question.agents
        }
        paths = iter(paths_of(map(itemgetter(TARGET), chain.from_iterable(wanted.values()))))
        for agent, same in wanted.items():
            is_full = len(self.crawlers) >= _MOST_CRAWLERS and agent not in self.crawlers
            name = OTHER if is_full and not claims.catalogue.entry(agent) else agent
            self._add(name, same, list(islice(paths, len(same))), question)

    def _add(self, agent: str, hits: list[Hit], paths: list[str], question: LogQuestion) -> None:
        crawler = self.crawlers.setdefault(agent, CrawlerTally())
        crawler.hits += len(hits)
        for text, number in Counter(map(itemgetter(STATUS), hits)).items():
            crawler.statuses[status_of(text)] += number
        times = list(map(itemgetter(TIME), hits))
        self.days.add(agent, days_of(times))
        if question.wants_parts:
            totals = self.sections, self.templates, self.parameters
            for total, more in zip(totals, parts_of_each(paths), strict=True):
                total.add(agent, more)
        files, blocked, served, unserved = question.files, [], [], []
        telling = set(compress(count(), map(str.startswith, paths, repeat(ROBOTS_PATH))))
        if files:
            crawler.by_history += files.in_history(times)
            telling.update(files.perhaps_blocked(paths, agent) if agent != OTHER else ())
        for position in sorted(telling):
            hit, path = hits[position], paths[position]
            status = status_of(hit[STATUS])
            if path and path.partition("?")[0] == ROBOTS_PATH:
                crawler.robots_txt[status] += 1
                if is_failure(status):
                    unserved.append(hit)
                else:
                    served.append(hit)
            elif (
                files and path and agent != OTHER and (block := files.block(path, agent, hit[TIME]))
            ):
                if is_refusal(status):
                    crawler.turned_away += 1
                else:
                    crawler.blocked[block] += 1
                    crawler.examples.setdefault(block, path[:LONGEST_KEPT])
                    blocked.append(hit)
        if question.wants_addresses:
            self.senders.add(agent, map(_sender, hits))
            self.blocked_senders.add(agent, map(_sender, blocked))
            self.served_senders.add(agent, map(_sender, served))
            self.unserved_senders.add(agent, map(_sender, unserved))


def _sender(hit: Hit) -> str:
    """The end is kept, since a client can write anything at the start."""
    return f"{hit[FORWARDED]},{hit[ADDRESS]}"[-LONGEST_KEY:]
