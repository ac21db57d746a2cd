"""Path patterns, and the plain matcher that every faster one is tested against."""

from collections.abc import Iterable
from typing import NamedTuple

Glob = tuple[str, ...]
"""Literal runs with a wildcard between each two, matched against the whole path.

`/a` is ("/a", ""), `/a$` is ("/a",) and `*.gif$` is ("", ".gif"). No inner run is empty.
"""

EVERY_PATH: Glob = ("/", "")
ROBOTS_PATH = "/robots.txt"


class Rule(NamedTuple):
    """One way that a line can match. A few lines have several, such as `Allow: /index.html`."""

    allow: bool
    pattern: str
    """As written in the file."""
    line: int | None
    """None when the rule stands for an HTTP status, or for "no rule matches"."""
    length: int
    """Octets in the normalised pattern: the longest matching rule wins."""
    glob: Glob

    @property
    def rank(self) -> tuple[int, bool]:
        """Higher wins; Allow wins a tie."""
        return self.length, self.allow

    @property
    def effect(self) -> tuple[bool, int, Glob]:
        """All that verdicts depend on."""
        return self.allow, self.length, self.glob

    @property
    def text(self) -> str | None:
        """None for a rule that stands on no line."""
        return str(self) if self.line else None

    def __str__(self) -> str:
        return f"{'Allow' if self.allow else 'Disallow'}: {self.pattern}"


NO_RULE = Rule(allow=True, pattern="", line=None, length=-1, glob=EVERY_PATH)
"""What wins when nothing else matches."""

BLOCK_ALL = Rule(allow=False, pattern="/", line=None, length=1, glob=EVERY_PATH)
"""What a server error means."""


def to_glob(pattern: str) -> Glob:
    runs = (pattern[:-1] if pattern[-1:] == "$" else pattern + "*").split("*")
    if len(runs) > 2:
        return (runs[0], *filter(None, runs[1:-1]), runs[-1])
    return tuple(runs)


def is_catch_all(glob: Glob) -> bool:
    return glob in (EVERY_PATH, ("", ""), ("", "/", ""))


def barest_path(glob: Glob, filler: str) -> str:
    """A path that the glob matches, with the filler for each wildcard."""
    return "/" + filler.join(glob).removeprefix("/")


def matches(glob: Glob, path: str) -> bool:
    """The leftmost place for each run is always good enough, so nothing is tried twice."""
    if not path.startswith(glob[0]):
        return False
    position = len(glob[0])
    if len(glob) == 1:
        return position == len(path)
    for run in glob[1:-1]:
        position = path.find(run, position)
        if position < 0:
            return False
        position += len(run)
    return path.endswith(glob[-1], position)


def matched_spans(glob: Glob, path: str) -> list[tuple[int, int]]:
    """Where the literal runs of a matching glob lie in the path."""
    spans, position = [], 0
    for run in glob[:-1]:
        start = path.find(run, position)
        position = start + len(run)
        spans.append((start, position))
    spans.append((len(path) - len(glob[-1]), len(path)))
    return [(start, end) for start, end in spans if start < end]


def rank_order(rule: Rule) -> tuple[int, bool]:
    return -rule.length, not rule.allow


def ranked(rules: Iterable[Rule]) -> list[Rule]:
    """Best first, so that the first match wins. Equal rules keep their order."""
    return sorted(rules, key=rank_order)
