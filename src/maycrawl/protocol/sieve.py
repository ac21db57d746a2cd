"""Picks the few paths of a long list that need a closer look."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from maycrawl.protocol.patterns import ROBOTS_PATH, Rule, is_catch_all
from maycrawl.protocol.positions import lines_found

_PATHS_PER_RULE, _PATHS_AT_LEAST = 20, 500


class Sieve:
    """The paths that it lets pass match the same of its rules, in both dialects: the catch-alls."""

    def __init__(self, rules: Iterable[Rule], is_busy: bool = False) -> None:
        """One that `is_busy` is compiled at once."""
        self._globs = {(ROBOTS_PATH,), *(r.glob for r in rules if not is_catch_all(r.glob))}
        self._until_compiled = (
            1 if is_busy else _PATHS_AT_LEAST + _PATHS_PER_RULE * len(self._globs)
        )
        self._compiled: list[re.Pattern[str]] | None = None

    def caught(self, paths: list[str]) -> Sequence[int]:
        """Positions among paths as browsers send them. Until compiling pays, it is all of them."""
        if 0 < self._until_compiled <= len(paths):
            from maycrawl.protocol.compiled import compile_sieve

            with suppress(RecursionError):  # hundreds of nested prefixes
                self._compiled = compile_sieve(self._globs)
        self._until_compiled -= len(paths)
        if self._compiled is None or not paths:
            return range(len(paths))
        return lines_found(self._compiled, "\n" + "\n".join(paths))

    def caught_paths(self, paths: list[str]) -> list[str]:
        return list(map(paths.__getitem__, self.caught(paths)))
