"""The last step, which one worker does: it merges the parts, writes the table, and counts."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import NamedTuple

from maycrawl.app.survey.merging import Merger
from maycrawl.app.survey.parts import entries_in
from maycrawl.app.survey.rows import SiteRow, Totals
from maycrawl.catalogue.entries import DEFAULT_TOKENS, GUARDED_TOKENS
from maycrawl.wording import count

Writer = Callable[[str, Sequence[str], Iterable[SiteRow], Sequence[str]], None]
"""Takes where to write, the tokens, the rows, and the errors that make them incomplete."""


class Plan(NamedTuple):
    tokens: Sequence[str]
    files: Sequence[str]
    errors: Sequence[str]
    write: Writer | None
    location: str
    most_rows: int


class Conclusion(NamedTuple):
    totals: Totals
    rows: list[SiteRow]
    """The worst first, and no more than were asked for."""
    errors: list[str]


def conclude(plan: Plan) -> Conclusion:
    totals, worst = Totals(plan.tokens), list[tuple[tuple[int, ...], int, SiteRow]]()
    badness = _badness_among(plan.tokens)

    def counted(rows: Iterable[SiteRow]) -> Iterator[SiteRow]:
        for number, row in enumerate(rows):
            totals.add(row)
            if plan.most_rows:
                keep = heapq.heappush if len(worst) < plan.most_rows else heapq.heappushpop
                keep(worst, (badness(row), -number, row))
            yield row

    with closing(Merger(chain.from_iterable(map(entries_in, plan.files)))) as merger:
        errors = [*plan.errors, *merger.errors]
        if more := merger.more_errors:
            errors.append(f"{count(more, 'more file or site', 'more files or sites')} failed.")
        rows = counted(merger.rows())
        if plan.write and (first := next(rows, None)):
            plan.write(plan.location, plan.tokens, chain([first], rows), errors)
        for _ in rows:
            pass
    totals.settle()
    return Conclusion(totals, [row for *_, row in sorted(worst, reverse=True)], errors)


def _badness_among(tokens: Sequence[str]) -> Callable[[SiteRow], tuple[int, ...]]:
    """Out of search; then not known to be in it; then by errors, and by what else is blocked."""
    engines = [n for n, token in enumerate(tokens) if token in GUARDED_TOKENS]
    main = [n for n, token in enumerate(tokens) if token in DEFAULT_TOKENS] or range(len(tokens))

    def badness(row: SiteRow) -> tuple[int, ...]:
        levels, severities = row.verdict.levels, [severity for _, severity in row.verdict.findings]
        return (
            sum(levels[n] == "b" for n in engines),
            row.state != "answered" or "u" in levels,
            severities.count("error"),
            sum(levels[n] == "b" for n in main),
            severities.count("warning"),
            bool(row.verdict.note),
        )

    return badness
