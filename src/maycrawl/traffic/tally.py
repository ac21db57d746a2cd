"""Counts over the hits of logs. Tallies of different files can be merged."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from maycrawl.crawlers.catalogue import entry_for
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.readers.logs.cores import Progress
from maycrawl.readers.logs.coverage import Coverage
from maycrawl.readers.logs.hit import ADDRESS, AGENT, FORWARDED, STATUS, TARGET, TIME, Hit
from maycrawl.readers.logs.meanings import Claims, is_failure, is_refusal, path_of, status_of
from maycrawl.readers.logs.reading import LogReader
from maycrawl.readers.logs.sources import LogFile, LogOptions
from maycrawl.readers.logs.times import moment_of
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.traffic.counts import OTHER, Counts
from maycrawl.traffic.live_files import Block, LiveFiles

_MOST_CRAWLERS = 2000
_MOST_PEOPLE = 200_000
_LONGEST_CACHED = 500


class Question(NamedTuple):
    options: LogOptions
    agents: Collection[str] = ()
    """In lower case. Empty for all."""
    files: LiveFiles | None = None
    wants_addresses: bool = False


@dataclass
class CrawlerTally:
    hits: int = 0
    statuses: Counter[int | None] = field(default_factory=Counter)
    robots_txt: Counter[int | None] = field(default_factory=Counter)
    """By status."""
    blocked: Counter[Block] = field(default_factory=Counter)
    examples: dict[Block, str] = field(default_factory=dict)
    turned_away: int = 0
    """Forbidden too, but the server refused them."""
    by_history: int = 0

    def merge(self, other: "CrawlerTally") -> None:
        self.hits += other.hits
        self.statuses.update(other.statuses)
        self.robots_txt.update(other.robots_txt)
        self.blocked.update(other.blocked)
        self.examples = other.examples | self.examples
        self.turned_away += other.turned_away
        self.by_history += other.by_history


class LogTally:
    def __init__(self) -> None:
        self.coverage = Coverage()
        self.crawlers: dict[str, CrawlerTally] = {}
        self.days, self.sections, self.parameters = Counts(), Counts(), Counts()
        self.senders, self.blocked_senders = Counts(), Counts()
        """Of all hits, and of forbidden ones. A sender is the forwarded addresses and then the one
        that connected, with commas between."""
        self.served_senders, self.unserved_senders = Counts(), Counts()
        """Of the requests for robots.txt."""
        self.peoples_senders: set[str] = set()

    @property
    def _counts(self) -> list[Counts]:
        return [value for value in vars(self).values() if isinstance(value, Counts)]

    def merge(self, other: "LogTally") -> None:
        self.coverage.merge(other.coverage)
        for agent, crawler in other.crawlers.items():
            self.crawlers.setdefault(agent, CrawlerTally()).merge(crawler)
        for mine, theirs in zip(self._counts, other._counts, strict=True):
            mine.merge(theirs)
        if len(self.peoples_senders) < _MOST_PEOPLE:
            self.peoples_senders |= other.peoples_senders

    def add(self, hits: Sequence[Hit], claims: Claims, question: Question) -> None:
        by_claim: defaultdict[str, list[Hit]] = defaultdict(list)
        for hit in hits:
            by_claim[claims[hit[AGENT]]].append(hit)
        people = by_claim.pop("", [])
        if question.wants_addresses and len(self.peoples_senders) < _MOST_PEOPLE:
            self.peoples_senders.update(map(_sender, people))
        for agent, same in by_claim.items():
            if not question.agents or agent.lower() in question.agents:
                is_full = len(self.crawlers) >= _MOST_CRAWLERS and agent not in self.crawlers
                self._add(OTHER if is_full and not entry_for(agent) else agent, same, question)

    def _add(self, agent: str, hits: list[Hit], question: Question) -> None:
        crawler = self.crawlers.setdefault(agent, CrawlerTally())
        crawler.hits += len(hits)
        statuses = [status_of(hit[STATUS]) for hit in hits]
        crawler.statuses.update(statuses)
        moments = list(map(moment_of, map(itemgetter(TIME), hits)))
        self.days.add(agent, Counter(moment.local[:10] for moment in moments if moment))
        urls = [
            _parts(t) if len(t := hit[TARGET]) > _LONGEST_CACHED else _cached(t) for hit in hits
        ]
        self.sections.add(agent, Counter(section for _, section, _ in urls))
        self.parameters.add(agent, Counter(name for *_, names in urls for name in names))
        files, blocked, served, unserved = question.files, [], [], []
        for hit, (path, _, _), status, moment in zip(hits, urls, statuses, moments, strict=True):
            seconds = moment and moment.seconds
            if files:
                crawler.by_history += files.is_in_history(seconds)
            if path.partition("?")[0] == ROBOTS_PATH:
                crawler.robots_txt[status] += 1
                if is_failure(status):
                    unserved.append(hit)
                else:
                    served.append(hit)
            elif files and path and agent != OTHER and (block := files.block(path, agent, seconds)):
                if is_refusal(status):
                    crawler.turned_away += 1
                else:
                    crawler.blocked[block] += 1
                    crawler.examples.setdefault(block, path[:_LONGEST_CACHED])
                    blocked.append(hit)
        if question.wants_addresses:
            self.senders.add(agent, Counter(map(_sender, hits)))
            self.blocked_senders.add(agent, Counter(map(_sender, blocked)))
            self.served_senders.add(agent, Counter(map(_sender, served)))
            self.unserved_senders.add(agent, Counter(map(_sender, unserved)))


def tally_of(question: Question, files: Sequence[LogFile], on_progress: Progress) -> LogTally:
    reader = LogReader(question.options, on_progress, counts_days=True)
    claims, tally = Claims(), LogTally()
    for hits in reader.hits(files):
        tally.add(hits, claims, question)
    tally.coverage = reader.coverage
    return tally


def _parts(target: str) -> tuple[str, str, tuple[str, ...]]:
    if not (path := path_of(target)):
        return "", OTHER, ()
    return path, section_of(path), tuple(parameters_of(path))


_cached = lru_cache(maxsize=20_000)(_parts)


def _sender(hit: Hit) -> str:
    """The end is kept, since a client can write anything at the start."""
    return f"{hit[FORWARDED]},{hit[ADDRESS]}"[-200:]
