"""The few paths that stand for every path matching two patterns.

Take any path that both match. Keep only the characters that either matched literally, and put
a filler wherever both were at a wildcard. No rule can match the filler literally, so whatever
matches the result also matches the original: if the two patterns won there, they still do.
"""

from collections.abc import Iterator

from maycrawl.abandonment import AbandonedError, abandoned
from maycrawl.errors import UndecidedError
from maycrawl.protocol.patterns import Glob
from maycrawl.wording import line_list

FILLER = "\uffff"
"""Normalised patterns are ASCII, so none holds this."""

WORK_BUDGET = 20_000_000
"""Steps for one question. Each kind of work is charged so that a step takes about the same time."""

_STAR = "\n"  # not `*`, which a run may hold literally
_OVERLAY_STEP = 6


class Budget:
    """Counts work, so that the same files always give the same answer."""

    def __init__(self, steps: int = WORK_BUDGET) -> None:
        self.steps = steps
        self._abandoned = abandoned.get()
        self.lines: tuple[int | None, ...] = ()
        """The lines being worked on."""

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self._abandoned and self._abandoned.is_set():
            raise AbandonedError
        if self.steps < 0:
            raise self.undecided("the work budget ran out")

    def undecided(self, cause: str) -> UndecidedError:
        numbers = [line for line in self.lines if line]
        place = f" at {line_list(numbers)}" if numbers else ""
        return UndecidedError(
            f"Undecided: {cause}{place}. Patterns with fewer * are easier to prove."
        )


def overlays(first: Glob, second: Glob, budget: Budget) -> Iterator[str]:
    """Each way to lay one glob over the other, those with the least overlap first."""
    if not _could_meet(first, second):
        return
    if first[1:] == second[1:] == ("",) and first[0][:1] == second[0][:1] == "/":
        budget.spend(2 * _OVERLAY_STEP)  # two plain prefixes, as most rules are
        yield max(first[0], second[0], key=len) + FILLER
        return
    p, q = _STAR.join(first), _STAR.join(second)
    seen: set[str] = set()
    # Every path starts with a slash, whoever matches it.
    stack = [(i, j, "/") for i in _after(p, 0, "/") for j in _after(q, 0, "/")]
    while stack:
        i, j, text = stack.pop()
        a, b = p[i : i + 1], q[j : j + 1]
        budget.spend(_OVERLAY_STEP + len(text) // 256)
        if not a and not b:
            if text not in seen:
                seen.add(text)
                yield text
        elif a == _STAR and b == _STAR:
            stack += [(i, j + 1, _filled(text)), (i + 1, j, _filled(text))]
        elif a == _STAR:
            stack += _past_wildcard(p, i, q, j, text)
        elif b == _STAR:
            stack += [(x, y, t) for y, x, t in _past_wildcard(q, j, p, i, text)]
        elif a and b:
            size = min(_run_end(p, i) - i, _run_end(q, j) - j)
            if p[i : i + size] == q[j : j + size]:
                stack.append((i + size, j + size, text + p[i : i + size]))


def _could_meet(first: Glob, second: Glob) -> bool:
    starts = first[0].startswith(second[0]) or second[0].startswith(first[0])
    return starts and (first[-1].endswith(second[-1]) or second[-1].endswith(first[-1]))


def _after(pattern: str, position: int, character: str) -> list[int]:
    """Where the pattern can be once it has matched one character."""
    if pattern[position : position + 1] == _STAR:
        return [*_after(pattern, position + 1, character), position]
    return [position + 1] if pattern[position : position + 1] == character else []


def _run_end(pattern: str, position: int) -> int:
    end = pattern.find(_STAR, position)
    return len(pattern) if end < 0 else end


def _filled(text: str) -> str:
    return text if text[-1] == FILLER else text + FILLER


def _past_wildcard(wild: str, i: int, other: str, j: int, text: str) -> list[tuple[int, int, str]]:
    """The wildcard at `i` ends within the other's current run, or swallows the whole of it."""
    end, following = _run_end(other, j), wild[i + 1 : i + 2]
    if j == end:  # the other pattern is used up
        return [] if following else [(i + 1, j, text)]
    steps = [(i + 1, k, text + other[j:k]) for k in range(j, end) if other[k] == following]
    return [*steps, (i, end, text + other[j:end])]
