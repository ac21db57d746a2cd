"""What was read of the logs and what was left out, in numbers and in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter

from maycrawl.advice import Advice
from maycrawl.errors import InputError
from maycrawl.gather.readers.logs.hit import AGENT, STATUS, TIME, Hit
from maycrawl.gather.readers.logs.meanings import status_of
from maycrawl.gather.readers.logs.parsing import Batch
from maycrawl.gather.readers.logs.sources import LogFile, LogOptions
from maycrawl.gather.readers.logs.times import are_times, moment_of
from maycrawl.gather.readers.url_rows import SkippedRows
from maycrawl.outcome import Gap, Level, Problem
from maycrawl.protocol.urls import without_passwords_in
from maycrawl.wording import count, listing, shorten

_USUAL_SHARE_WITHOUT_AGENT = 0.2
_FEWEST_TO_JUDGE = 20
_FILLERS = " \t\r\n[],;"
"""All that an empty row of a table holds."""


@dataclass
class Coverage:
    """Of all the files together."""

    requests: int = 0
    hosts: Counter[str] = field(default_factory=Counter)
    """Before any is left out."""
    other_hosts: int = 0
    other_days: int = 0
    our_own: int = 0
    repeats: int = 0
    _files: list["FileCoverage | Problem"] = field(default_factory=list)
    """In their order. One that could not be read has only its problem."""

    @property
    def has_agents(self) -> bool:
        return any(isinstance(file, FileCoverage) and file.with_agent for file in self._files)

    def add(self, file: "FileCoverage | Problem") -> None:
        """The later spans of a file join its first."""
        last = self._files[-1] if self._files else None
        if isinstance(file, FileCoverage) and isinstance(last, FileCoverage) and file.follows(last):
            last.extend(file)
        else:
            self._files.append(file)

    def merge(self, other: "Coverage") -> None:
        self.requests += other.requests
        self.hosts.update(other.hosts)
        self.other_hosts += other.other_hosts
        self.other_days += other.other_days
        self.our_own += other.our_own
        self.repeats += other.repeats
        for file in other._files:
            self.add(file)

    def all_problems(self, label: str, options: LogOptions, if_blind: Level) -> list[Problem]:
        """Raises InputError if a period was asked of logs that have no times."""
        files = [file for file in self._files if isinstance(file, FileCoverage)]
        timeless = next((file.first_timeless for file in files if file.timeless), "")
        if options.has_period and timeless and all(file.timeless >= file.read for file in files):
            raise InputError(f"--since and --until need times. {timeless}")
        each = (one.problems() if isinstance(one, FileCoverage) else [one] for one in self._files)
        found = [*chain.from_iterable(each), *self._about_hosts(options)]
        blind = [file.label for file in files if file.is_blind]
        if self.repeats:
            message = (
                f"{label}: {count(self.repeats, 'record')} repeated a requestId, and each "
                "request counts once."
            )
            found.append(Problem("note", "rows-skipped", message))
        if self.our_own:
            message = f"Left out {count(self.our_own, 'request')} that maycrawl itself made."
            found.append(Problem("note", "rows-skipped", message))
        if self.requests and (blind or not self.has_agents):
            message = (
                f"{listing(blind or [label], 3)} holds no User-Agents, so no crawler "
                "can be told from people there, and its requests count as visits. Have the server "
                f"log that header, if it does not. {Advice.LOG_FORMAT}"
            )
            gap = Gap("user-agents", "who made the requests")
            found.append(Problem(if_blind, "input-guessed", message, gap))
        if not self.requests and not any(problem.level == "error" for problem in found):
            cause = "no request."
            if self.other_days:
                cause = "no request within --since and --until."
            elif self.other_hosts:
                cause = f"no request for {options.hosts[0]}. {Advice.NAME_SITE}"
            message = f"There is nothing to check: {label} holds {cause}"
            found.append(Problem("error", "nothing-to-check", message))
        return found

    def _about_hosts(self, options: LogOptions) -> Iterator[Problem]:
        others = [(h, n) for h, n in self.hosts.most_common() if h and h not in options.hosts]
        if self.other_hosts:
            message = (
                f"Left out {count(self.other_hosts, 'request')} for "
                f"{listing([host for host, _ in others], 4)}, since each host has its own "
                "robots.txt."
            )
            gap = Gap("other-hosts", "", self.other_hosts, tuple(host for host, _ in others[:5]))
            yield Problem("warning", "other-hosts", message, gap)
        # Scanners send any Host at all.
        busy = [host for host, requests in others if requests > self.hosts.total() / 100]
        if not options.hosts and len(busy) > 1:
            message = (
                f"The requests are for {listing(busy, 4)}, and all were counted as one site. "
                f"{Advice.NAME_SITE}"
            )
            yield Problem("warning", "other-hosts", message)


def _is_odd_status(text: str) -> bool:
    return bool(text) and status_of(text) is None


class FileCoverage:
    def __init__(self, file: LogFile, label: str, options: LogOptions, needs_times: bool) -> None:
        self.file = file
        self.label = label
        self._options = options
        self.read = self.with_agent = self.without_field = 0
        self.timeless = self.without_url = 0
        self.problems_in_reading: Sequence[Problem] = ()
        self._needs_times = needs_times
        self._lines = self._odd_statuses = 0
        self._skipped = SkippedRows()
        self._firsts: dict[str, tuple[int, str]] = {}
        """The line and text of the first odd "time" and "status"."""

    def follows(self, other: "FileCoverage") -> bool:
        return bool(self.file.span) and self.file.path == other.file.path

    def extend(self, later: "FileCoverage") -> None:
        """A span counts its lines from 1."""
        for what, (number, text) in later._firsts.items():
            self._firsts.setdefault(what, (self._lines + number, text))
        self._skipped.extend(later._skipped, self._lines)
        self.read += later.read
        self.with_agent += later.with_agent
        self.without_field += later.without_field
        self.without_url += later.without_url
        self.timeless += later.timeless
        self._lines += later._lines
        self._odd_statuses += later._odd_statuses

    def sound_ones(self, batch: Batch) -> list[Hit]:
        hits = list(filter(None, batch.hits))
        if len(hits) < len(batch.lines):
            self._count_skipped(batch)
        if self._needs_times and not are_times(
            list(map(itemgetter(TIME), hits)), self._options.has_period
        ):
            self._count_timeless(batch)
        if any(map(_is_odd_status, set(map(itemgetter(STATUS), hits)))):
            self._count_odd_statuses(batch)
        agents = list(map(itemgetter(AGENT), hits))
        missing = agents.count("")
        self.without_field += missing
        self.with_agent += len(hits) - missing - agents.count("-")
        self.read += len(hits)
        self._lines += len(batch.lines)
        return hits

    def _count_skipped(self, batch: Batch) -> None:
        for number, line, hit in zip(batch.numbers, batch.lines, batch.hits, strict=True):
            if not hit and (text := line.strip(_FILLERS)) and text[0] != "#":
                self._skipped.add(number, line.strip())

    def _count_odd_statuses(self, batch: Batch) -> None:
        found = [(number, text) for number, text in batch.texts(STATUS) if _is_odd_status(text)]
        self._odd_statuses += len(found)
        self._firsts.setdefault("status", found[0])

    def _count_timeless(self, batch: Batch) -> None:
        timeless = [(number, text) for number, text in batch.texts(TIME) if not moment_of(text)]
        self.timeless += len(timeless)
        self._firsts.setdefault("time", timeless[0])

    @property
    def first_timeless(self) -> str:
        """A sentence on the first time that could not be read."""
        number, text = self._firsts["time"]
        return f"{self.label}, line {number}, " + (
            f'has the time "{shorten(text)}". Write it as 2026-12-31 23:59:59.'
            if text
            else 'has no time. In a table or in JSON, name that field "time".'
        )

    @property
    def is_blind(self) -> bool:
        """A few requests may simply have sent none."""
        is_sure = self.without_field == self.read or self.read >= _FEWEST_TO_JUDGE
        return self.read > 0 and not self.with_agent and is_sure

    def problems(self) -> Iterator[Problem]:
        yield from self.problems_in_reading
        example = shorten(without_passwords_in(shorten(self._skipped.first, 1000)), 100)
        if self._skipped.number and not self.read:
            sort = "that the format given fits" if self._options.format else "in a known format"
            message = (
                f"{self.label} holds no request {sort}. Line {self._skipped.lines[0]} is "
                f'"{example}".'
            )
            message += "" if self._options.format else f" {Advice.LOG_FORMAT}"
            yield Problem("warning" if self.file.is_in_folder else "error", "bad-input", message)
        elif self._skipped.number:
            yield self._skipped.warning(self.label, "request", example)
        if self.with_agent and self.without_field > _USUAL_SHARE_WITHOUT_AGENT * self.read:
            message = (
                f"{self.label}: {self.without_field:,} of {count(self.read, 'request')} have no "
                "User-Agent, so crawlers among them were missed."
            )
            yield Problem("warning", "input-guessed", message)
        if self._odd_statuses:
            number, text = self._firsts["status"]
            message = (
                f"{self.label}: counted {count(self._odd_statuses, 'request')} as served whose "
                f'status is no HTTP status, such as "{shorten(text)}" in line {number}.'
            )
            yield Problem("warning", "input-guessed", message)
        if self.timeless:
            has_period = self._options.has_period
            effect = "were left out" if has_period else "count on no day"
            message = (
                f"Requests whose time cannot be read {effect}: {self.timeless:,} of "
                f"{self.read:,}. {self.first_timeless}"
            )
            yield Problem("error" if has_period else "warning", "rows-skipped", message)
        if self.without_url:
            message = (
                f"{self.label}: left out {count(self.without_url, 'request')} for something that "
                "is no path and no URL."
            )
            yield Problem("note", "rows-skipped", message)
