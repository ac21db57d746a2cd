"""A robots.txt, or the HTTP status that stands in for one, and each crawler's part of it."""

from bisect import bisect_left
from typing import Literal, NamedTuple

from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import DIALECTS, Dialect, read_alike
from maycrawl.protocol.groups import Group, Reading
from maycrawl.protocol.lines import Line, split_lines
from maycrawl.protocol.policy import Policy

_BYTES_A_LINE = 500

GroupReason = Literal["named", "fallback", "star", "none"]

Record = tuple[int, str]
"""The number and value of a line that decides no verdict, such as Sitemap."""


class Selection(NamedTuple):
    """The groups that one crawler obeys."""

    policy: Policy
    group: str | None
    """The token that they name."""
    reason: GroupReason


class Document:
    __slots__ = ("_lines", "_policies", "_readings", "_records", "body", "status")

    def __init__(self, body: bytes, status: int = 200) -> None:
        """The body of any response but a 2xx is dropped unread."""
        self.body = body if 200 <= status < 300 else b""
        self.status = status
        self._readings: dict[Dialect, Reading] = {}
        self._policies: dict[tuple[Dialect, tuple[int, ...]], Policy] = {}
        self._lines: list[Line] | None = None
        self._records: dict[str, list[Record]] = {}

    @property
    def exists(self) -> bool:
        return 200 <= self.status < 300

    @property
    def lines(self) -> list[Line]:
        if self._lines is None:
            self._lines = split_lines(self.body)
        return self._lines

    @property
    def memory(self) -> int:
        """About how many bytes it takes now. It grows as it is asked, to many times its text."""
        size = 1500 + len(self.body)
        if self._lines is not None:
            size += _BYTES_A_LINE * len(self._lines) + 3 * len(self.body)
        for reading in list(self._readings.values()):
            size += len(self.body) + _BYTES_A_LINE * reading.agent_lines
        for policy in list(self._policies.values()):
            size += policy.memory
        return size

    def reading(self, dialect: Dialect) -> Reading:
        reading = self._readings.get(dialect)
        if reading is None:
            others = list(self._readings.values())
            twin = others[0] if others and read_alike(self.body) else None
            reading = self._readings.setdefault(dialect, Reading(self.body, dialect, twin))
        return reading

    def records(self, name: str) -> list[Record]:
        """The lines with this lower-case field name."""
        if name not in self._records:
            # Crawlers hold many files, so do not split one into lines without need.
            lines = self.lines if name.encode() in self.body.lower() else []
            self._records[name] = [
                (line.number, line.field[1])
                for line in lines
                if line.is_read and line.google is None and line.field[0] == name
            ]
        return self._records[name]

    def records_by_group(self, name: str, selection: Selection) -> list[tuple[Group, list[Record]]]:
        """Such a record does not end a group, but speaks only to the User-agent lines above it."""
        if not (selection.group and (records := self.records(name))):
            return []
        found = []
        for named_at, group in self.reading(selection.policy.dialect).first_mentions(
            selection.group
        ):
            start, end = (bisect_left(records, (n + 1,)) for n in (named_at, group.last_line))
            found.append((group, records[start:end]))
        return found

    def select(self, crawler: Crawler) -> Selection:
        """Crawlers that read the same groups in the same dialect get the same Policy object."""
        reading = self.reading(DIALECTS[crawler.dialect])
        if crawler.token != "*" and (indexes := reading.naming(crawler.token)):
            return Selection(self._policy(reading, indexes), crawler.token, "named")
        for token in crawler.fallbacks:
            if indexes := reading.naming(token):
                return Selection(self._policy(reading, indexes), token, "fallback")
        if not crawler.skips_star and (indexes := reading.stars):
            return Selection(self._policy(reading, indexes), "*", "star")
        return Selection(self._policy(reading, ()), None, "none")

    def _policy(self, reading: Reading, indexes: tuple[int, ...]) -> Policy:
        key = (reading.dialect, indexes)
        policy = self._policies.get(key)
        if policy is None:
            groups = [reading.groups[index] for index in indexes]
            unreachable = reading.dialect.is_server_error(self.status)
            twin = self._policy(reading.twin, indexes) if reading.twin and groups else None
            policy = Policy(reading.dialect, groups, unreachable, twin)
            policy = self._policies.setdefault(key, policy)
        return policy
