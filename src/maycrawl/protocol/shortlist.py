"""The matcher for a crawler's first few hundred URLs on a site. It is quick to build.

Nearly all real links are allowed, so a policy first asks whether any Disallow could match at all.
Most are a plain prefix. Each of the others has a *clue*: a text that every matching path holds.
"""

from collections.abc import Iterable
from functools import lru_cache

from maycrawl.protocol.dialects import Dialect
from maycrawl.protocol.patterns import ROBOTS_PATH, Rule, matches

_MOST_CLUES, _MOST_PREFIXES = 200, 2000
_USUAL = "/-abcdefghijklmnopqrstuvwxyz"
_Pattern = tuple[str, str, str]
"""What a matching path starts with, its clue, and the value as written."""


class Shortlist:
    __slots__ = (
        "_allow_patterns",
        "_allows",
        "_dialect",
        "_patterns",
        "_prefixes",
        "blocks_nothing",
        "clues",
        "size",
        "starts",
    )

    def __init__(self, dialect: Dialect, texts: Iterable[str]) -> None:
        prefixes: list[str] = []
        patterns: list[_Pattern] = []
        allows: list[str] = []
        blank = dialect.blank
        for text in texts:
            is_plain = "%" not in text and "$" not in text and text.isascii()
            for allow, value in dialect.rule_line.findall(text):
                if not (value := value.rstrip(blank)):
                    continue
                if allow:
                    allows.append(value)
                elif "*" in value or (
                    not is_plain and ("$" in value or "%" in value or not value.isascii())
                ):
                    patterns.append(_pattern(value, dialect))
                else:
                    prefixes.append(value)
        self._dialect, self._patterns, self._allows = dialect, patterns, allows
        self._allow_patterns: list[_Pattern] | None = None
        self._prefixes = self.starts = tuple(prefixes)
        self.size = len(prefixes) + len(patterns) + len(allows)
        self.blocks_nothing = not prefixes and not patterns
        self.clues: list[tuple[str, list[str]]] = []
        """By sign. A path with none of these, and with none of the `starts`, is allowed."""
        if len(patterns) > _MOST_CLUES or len(prefixes) > _MOST_PREFIXES:
            self.starts = ("",)  # a list that long is no shortcut
        elif patterns:
            self.starts += tuple([head for head, clue, _ in patterns if not clue])
            self.clues = _by_sign({clue for _, clue, _ in patterns if clue})

    def allows(self, path: str) -> bool:
        """The exact verdict on a normalised path. It makes rules only of lines that come close."""
        longest = 0
        if path.startswith(self._prefixes):
            if not self._allows:
                return path == ROBOTS_PATH
            held = filter(path.__contains__, self._prefixes)  # a quicker test, which few pass
            longest = max([len(prefix) for prefix in held if path.startswith(prefix)])
        for head, clue, value in self._patterns:
            if clue in path and path.startswith(head):
                longest = max(longest, self._length_if_it_matches(False, value, path))
        if not longest or path == ROBOTS_PATH:
            return True
        if self._allow_patterns is None:
            self._allow_patterns = [_pattern(value, self._dialect) for value in self._allows]
        for head, clue, value in self._allow_patterns:
            is_close = (clue in path and path.startswith(head)) or "/index.htm" in value
            if is_close and self._length_if_it_matches(True, value, path) >= longest:
                return True
        return False

    def _length_if_it_matches(self, allow: bool, value: str, path: str) -> int:
        longest = 0
        for rule in _rules_of(self._dialect, allow, value):
            if rule.length > longest and matches(rule.glob, path):
                longest = rule.length
        return longest


def _by_sign(clues: set[str]) -> list[tuple[str, list[str]]]:
    """A clue's sign is a character that most paths lack. One test rules out all that share it."""
    by_sign: dict[str, list[str]] = {}
    for clue in clues:
        sign = "=" if "=" in clue else clue.lstrip(_USUAL)[:1]
        by_sign.setdefault(sign, []).append(clue)
    return list(by_sign.items())


@lru_cache(maxsize=32)  # a site's links come close to the same few lines
def _rules_of(dialect: Dialect, allow: bool, value: str) -> list[Rule]:
    return dialect.rules(allow, value, None)


def _pattern(value: str, dialect: Dialect) -> _Pattern:
    """The clue is the longest run after a wildcard. A lone slash would tell nothing."""
    spelt = value
    if "%" in value or not value.isascii():
        # A path may spell these two either way, so here they stand for any text.
        spelt = dialect.normalise(value).replace("%2A", "*").replace("%24", "*")
    head, _, clue = spelt.removesuffix("$").rstrip("*").partition("*")
    if "*" in clue:
        clue = max(clue.split("*"), key=len)
    return head, "" if clue == "/" else clue, value
