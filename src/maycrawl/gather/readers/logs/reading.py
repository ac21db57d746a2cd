"""The hits of log files, less those of other hosts and other days."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter

from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import starts_of
from maycrawl.gather.readers.logs import vercel
from maycrawl.gather.readers.logs.cores import OnProgress
from maycrawl.gather.readers.logs.coverage import Coverage, FileCoverage
from maycrawl.gather.readers.logs.hit import AGENT, HOST, TARGET, TIME, Hit, with_field
from maycrawl.gather.readers.logs.meanings import host_of
from maycrawl.gather.readers.logs.parsing import parsed
from maycrawl.gather.readers.logs.sources import LogFile, LogOptions
from maycrawl.gather.readers.logs.spans import open_log
from maycrawl.gather.readers.logs.times import local_time_of
from maycrawl.gather.readers.streams import Stream
from maycrawl.outcome import Problem

_MOST_HOSTS = 10_000
_host_of = lru_cache(maxsize=4096)(host_of)


class LogReader:
    def __init__(self, options: LogOptions, on_progress: OnProgress, *, counts_days: bool) -> None:
        self.options = options
        self.coverage = Coverage()
        self._on_progress = on_progress
        self._needs_times = counts_days or options.has_period
        self._requests = vercel.Requests()

    def hits(self, files: Sequence[LogFile]) -> Iterator[list[Hit]]:
        """Trouble with one file is a problem, and the rest are read."""
        for done, file in enumerate(files):
            try:
                with open_log(file) as stream:
                    for hits in self._read(stream, file):
                        yield hits
                        self._on_progress((done + stream.progress()) / len(files))
            except InputError as error:
                self.coverage.add(Problem.of(error))
        self.coverage.repeats = self._requests.repeats
        yield self._wanted(self._requests.rest())

    def _read(self, stream: Stream, file: LogFile) -> Iterator[list[Hit]]:
        read = parsed(stream, self.options, self._needs_times)
        tally = FileCoverage(file, stream.label, self.options, self._needs_times)
        tally.problems_in_reading = read.problems
        try:
            for batch in read.result:
                hits = _with_urls(tally.sound_ones(batch), tally)
                yield self._wanted(self._requests.each_once(hits))
        finally:  # what was read before an error still counts
            self.coverage.add(tally)

    def _wanted(self, hits: list[Hit]) -> list[Hit]:
        hits = self._in_period(self._on_site(self._of_others(hits)))
        self.coverage.requests += len(hits)
        return hits

    def _of_others(self, hits: list[Hit]) -> list[Hit]:
        """Our own crawl asks for every link, and would pass for people who want them all."""
        ours = {agent for agent in set(map(itemgetter(AGENT), hits)) if agent[:9] == "maycrawl/"}
        kept = [hit for hit in hits if hit[AGENT] not in ours] if ours else hits
        self.coverage.our_own += len(hits) - len(kept)
        return kept

    def _on_site(self, hits: list[Hit]) -> list[Hit]:
        coverage, own, foreign = self.coverage, self.options.hosts, set()
        hosts = list(map(itemgetter(HOST), hits))
        is_one = hosts and hosts.count(hosts[0]) == len(hosts)  # far quicker than a Counter
        for text, requests in ({hosts[0]: len(hosts)} if is_one else Counter(hosts)).items():
            host = _host_of(text)
            if host in coverage.hosts or len(coverage.hosts) < _MOST_HOSTS:
                coverage.hosts[host] += requests
            if own and host and host not in own:
                foreign.add(text)
                coverage.other_hosts += requests
        return [hit for hit in hits if hit[HOST] not in foreign] if foreign else hits

    def _in_period(self, hits: list[Hit]) -> list[Hit]:
        since, until = self.options.since, self.options.until
        if not self.options.has_period:
            return hits
        kept = []
        for hit in hits:
            if not (local := local_time_of(hit[TIME])):
                continue
            if since <= local and local[: len(until)] <= until:
                kept.append(hit)
            else:
                self.coverage.other_days += 1
        return kept


def _with_urls(hits: list[Hit], tally: FileCoverage) -> list[Hit]:
    """A request line that is no path and no URL, such as TLS sent to port 80, is dropped."""
    if starts_of(list(map(itemgetter(TARGET), hits)), 1) <= {"/"}:
        return hits
    kept = [
        hit if hit[TARGET][0] == "/" else with_field(hit, HOST, _origin(hit))
        for hit in hits
        if hit[TARGET].startswith(("/", "http://", "https://"))
    ]
    tally.without_url += len(hits) - len(kept)
    return kept


def _origin(hit: Hit) -> str:
    return "/".join(hit[TARGET].split("/", 3)[:3])
