"""A file's groups as one dialect sees them.

Rules stay as text until a crawler needs them: most crawlers read one group of many.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from maycrawl.protocol.dialects import Dialect, as_octets
from maycrawl.protocol.patterns import Rule

_Name = tuple[int, int, str]
"""A User-agent line: the index of its group, its number and its value."""


class Group(NamedTuple):
    agents: list[tuple[int, str]]
    """The number and value of each User-agent line."""
    text: str
    """Everything after the last User-agent value, up to the next group."""
    closed: bool
    """False while it has no rule: a User-agent line that followed would join it."""

    @property
    def first_line(self) -> int:
        return self.agents[0][0]

    @property
    def last_line(self) -> int:
        return self.agents[-1][0] + self.text.count("\n")

    def rule_lines(self, dialect: Dialect) -> Iterator[tuple[int, bool, str]]:
        """(line, is Allow, value) for each rule, empty ones too."""
        line, position = self.agents[-1][0], 0
        for found in dialect.rule_line.finditer(self.text):
            line += self.text.count("\n", position, found.end())
            position = found.end()
            yield line, bool(found[1]), found[2].rstrip(dialect.blank)

    def last_directive_line(self, dialect: Dialect) -> int:
        """That of the last rule or, with none, of the last User-agent."""
        return max((line for line, _, _ in self.rule_lines(dialect)), default=self.agents[-1][0])

    def rules(self, dialect: Dialect) -> Iterator[Rule]:
        for line, allow, value in self.rule_lines(dialect):
            if value:
                yield from dialect.rules(allow, value, line)


def is_star(value: str) -> bool:
    return value[:1] == "*" and value[1:2] in " \t\v\f"


@lru_cache(maxsize=2048)
def _spelling(dialect: Dialect, token: str) -> tuple[str, str]:
    """In lower-case octets, and its leading word."""
    lowered = as_octets(token).lower()
    return lowered, dialect.word_of(lowered)


class Reading:
    """The groups of a file, and who they name."""

    __slots__ = ("_by_word", "_stars", "_values", "agent_lines", "dialect", "groups", "twin")

    def __init__(self, body: bytes, dialect: Dialect, twin: "Reading | None" = None) -> None:
        """A `twin` is another dialect's reading, if that found the same lines."""
        self.dialect, self.twin = dialect, twin
        self._by_word: dict[str, list[_Name]] | None = None
        self._stars: tuple[int, ...] | None = None
        if twin:
            self.groups: list[Group] = twin.groups
            self.agent_lines: int = twin.agent_lines
            self._values: str = twin._values
            return
        self.groups = []
        split = dialect.agent_line.split(dialect.text_of(body))
        self.agent_lines, pieces = len(split) // 2, iter(split)
        self._values = "\n".join(split[1::2]).lower()
        line = next(pieces).count("\n")
        agents: list[tuple[int, str]] = []
        has_rule, blank, text = dialect.rule_line.search, dialect.blank, ""
        for value in pieces:
            text = next(pieces)
            line += 1
            agents.append((line, value.rstrip(blank)))
            if text:
                line += text.count("\n")
                if has_rule(text):
                    self.groups.append(Group(agents, text, True))
                    agents = []
        if agents:
            self.groups.append(Group(agents, text, False))

    def naming(self, token: str) -> tuple[int, ...]:
        """The indexes of the groups that name a token, or `*`."""
        if not (named := self._naming(token)):
            return ()
        return (named[0][0],) if len(named) == 1 else tuple({index: 0 for index, _, _ in named})

    @property
    def stars(self) -> tuple[int, ...]:
        if self._stars is None:
            self._stars = self.naming("*")
        return self._stars

    def first_mentions(self, token: str) -> list[tuple[int, Group]]:
        """Each group that names the token, after the first line on which it does."""
        first: dict[int, int] = {}
        for index, line, _ in self._naming(token):
            first.setdefault(index, line)
        return [(line, self.groups[index]) for index, line in first.items()]

    def names(self, value: str, token: str) -> bool:
        """Does this User-agent value, which is in octets, name this token, which is text?"""
        if token == "*":
            return is_star(value)
        lowered, word = _spelling(self.dialect, token)
        value = value.lower()
        return self.dialect.word_of(value) == word and self.dialect.names(value, lowered)

    def _naming(self, token: str) -> list[_Name]:
        lowered, word = _spelling(self.dialect, token)
        if self._by_word is not None:
            near = self._by_word.get(word, [])
        elif lowered in self._values:
            near = [
                (index, line, value)
                for index, group in enumerate(self.groups)
                for line, value in group.agents
                if value.lower().startswith(lowered)
            ]
        else:
            return []  # as for most crawlers on most sites
        return near and [name for name in near if self.names(name[2], token)]

    def leading_words(self) -> Collection[str]:
        """A token can be named only if its own leading word is among these."""
        self.index_names()
        return self._by_word or ()

    def index_names(self) -> None:
        """Call before asking about many tokens; a crawler that asks about one saves the memory."""
        if self._by_word is None:
            by_word: dict[str, list[_Name]] = {}
            word_of = self.dialect.word_of
            for index, group in enumerate(self.groups):
                for line, value in group.agents:
                    by_word.setdefault(word_of(value.lower()), []).append((index, line, value))
            self._by_word = by_word
