"""Lines of a file, to show where a fault or a change is."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from maycrawl.reports.blocks import Block, Fold, Paragraph, Source, SourceLine
from maycrawl.robots import Robots
from maycrawl.wording import count, shorten

_LONGEST = 200
_MOST_CHANGED = 2000


def _group_starts(robots: Robots) -> list[int]:
    return [
        line.number for line in robots.lines if line.google and line.google.kind == "user-agent"
    ]


def _agent_above(robots: Robots, starts: list[int], number: int) -> list[int]:
    above = bisect_right(starts, number)
    return [starts[above - 1]] if above and robots.lines[number - 1].google else []


def lines_in_context(robots: Robots, lines: Sequence[int]) -> Source:
    """Each rule below the User-agent line that it belongs to."""
    starts, marked = _group_starts(robots), set(lines)
    shown = marked.union(*(_agent_above(robots, starts, number) for number in lines))
    return Source(
        [
            SourceLine(n, shorten(robots.lines[n - 1].text, _LONGEST), ">" if n in marked else "")
            for n in sorted(shown)
        ]
    )


def changed_lines(
    old: Robots, new: Robots, in_sight: int, folds_the_rest: bool = True
) -> Iterator[Block]:
    """Each run of changes below the User-agent line that it follows."""
    before, after = ([line.text for line in side.lines] for side in (old, new))
    starts, last_shown, lines = _group_starts(new), 0, []
    for start, end, new_start, new_end in _differing(before, after):
        above = bisect_right(starts, new_start)
        if above and last_shown < (agent := starts[above - 1]) and new_start + 1 not in starts:
            lines.append(SourceLine(agent, after[agent - 1]))
        lines += (SourceLine(n + 1, before[n], "-") for n in range(start, end))
        lines += (SourceLine(n + 1, after[n], "+") for n in range(new_start, new_end))
        last_shown = new_end
    kept = [line._replace(text=shorten(line.text, _LONGEST)) for line in lines[:_MOST_CHANGED]]
    if kept[:in_sight]:
        yield Source(kept[:in_sight])
    if rest := kept[in_sight:]:
        more = f"And {count(len(lines) - in_sight, 'more line')}"
        cut = f", of which these are the first {len(rest):,}" * (len(kept) < len(lines))
        yield Fold(more + cut, [Source(rest)], more) if folds_the_rest else Paragraph(f"{more}.")


def _differing(before: list[str], after: list[str]) -> Iterator[tuple[int, ...]]:
    """A file may be long, so only what lies between the equal ends is matched."""

    def equal_run(these: Iterable[str], those: Iterable[str]) -> int:
        return sum(takewhile(bool, map(eq, these, those)))

    head = equal_run(before, after)
    tail = equal_run(reversed(before[head:]), reversed(after[head:]))
    old, new = (side[head : len(side) - tail] for side in (before, after))
    for tag, *places in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield tuple(head + int(place) for place in places)
