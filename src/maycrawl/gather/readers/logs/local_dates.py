"""Dates as spreadsheets write them, such as 01/02/2026, which only the whole file can settle."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache, partial
from itertools import pairwise

from maycrawl.errors import InputError
from maycrawl.outcome import Outcome, Problem
from maycrawl.wording import listing, shorten

Rewrite = Callable[[str], str]
"""Puts the year first, and leaves any other text as it is."""

_DAY_FIRST = "day first"
_ORDERS = {_DAY_FIRST: (2, 1, 0), "month first": (2, 0, 1), "year first": (0, 1, 2)}
"""The places of the year, the month and the day."""
_LOCAL = re.compile(
    r"\[?(?:[^\W\d]{2,10}\.?,? )?(?P<clock>\d\d?:[\d:]{2,5} )?"
    r"(?P<date>\d\d?(?P<mark>[./-]) ?\d\d?(?P=mark) ?(?:\d{4}|\d\d))(?!\d)[ ,:T]*(?P<rest>.*)"
).fullmatch
_SERIAL = re.compile(r"([3-6]\d{4}(?:[.,]\d+)?)(?: (0(?:[.,]\d+)?)| (\d\d?:.*))?").fullmatch
"""Days since the spreadsheets' day 0, perhaps with the time of day from another column."""
_DAY_ZERO = datetime(1899, 12, 30)
_SHORTEST_MONTH = timedelta(28)
_REMEDY = "Save the dates with the year first, as 2026-12-31."


def are_serial(times: Sequence[str]) -> bool:
    return 2 * sum(map(bool, map(_SERIAL, times))) > len(times)


def from_serial(text: str) -> str:
    if not (found := _SERIAL(text)):
        return text
    days = sum(float(number.replace(",", ".")) for number in found.groups("0")[:2])
    time = _DAY_ZERO + timedelta(seconds=round(days * 24 * 3600))
    return f"{time.date()} {found[3] or time.time()}"


def has_an_order(text: str) -> bool:
    return _LOCAL(text) is not None


def settled(times: Iterable[tuple[int, str]], label: str) -> Outcome[Rewrite]:
    """From each time of a file, with its line. Raises InputError unless one order fits best."""
    dates: dict[str, str] = {}  # for each, the words that say where it stands
    orders, deciding = list(_ORDERS), None
    for line, text in times:
        if not (found := _LOCAL(text)) or found["date"] in dates:
            continue
        if not (possible := [order for order in _ORDERS if _day(found["date"], order)]):
            continue
        sighting = dates[found["date"]] = f'line {line} has "{shorten(text)}"'
        if not (left := [order for order in orders if order in possible]):
            raise InputError(
                f"{label}: {deciding}, with the {orders[0]}, but {sighting}, with the "
                f"{possible[0]}. {_REMEDY}"
            )
        if left != orders:
            orders, deciding = left, sighting
    return _chosen(orders, dates, label)


def _chosen(orders: list[str], dates: dict[str, str], label: str) -> Outcome[Rewrite]:
    doubtful = next((text for text in dates if len({_day(text, o) for o in orders}) > 1), None)
    if doubtful is None:
        return Outcome(partial(_rewritten, orders[0]))
    if _DAY_FIRST in orders and "." in doubtful:
        message = f"{label}: took dates with dots, such as {doubtful}, to have the day first."
        return Outcome(partial(_rewritten, _DAY_FIRST), [Problem("note", "input-guessed", message)])
    gapless = [order for order in orders if _longest_gap(dates, order) < _SHORTEST_MONTH]
    if len(gapless) != 1:
        readings = listing(sorted({str(_day(doubtful, order)) for order in orders}))
        raise InputError(
            f"{label}: {dates[doubtful]}, which fits {readings} alike, and no other line settles "
            f"it. {_REMEDY}"
        )
    message = (
        f"{label}: {dates[doubtful]}, which was read as {_day(doubtful, gapless[0])}. In any other "
        "order, the log's days would be a month or more apart."
    )
    return Outcome(partial(_rewritten, gapless[0]), [Problem("warning", "input-guessed", message)])


def _longest_gap(dates: Iterable[str], order: str) -> timedelta:
    days = sorted(filter(None, (_day(text, order) for text in dates)))
    return max((later - earlier for earlier, later in pairwise(days)), default=timedelta())


@lru_cache(maxsize=4096)
def _day(text: str, order: str) -> date | None:
    numbers = re.findall(r"\d+", text)
    year, month, day = (int(numbers[place]) for place in _ORDERS[order])
    try:
        return date(year + 2000 if year < 100 else year, month, day)
    except ValueError:
        return None


def _rewritten(order: str, text: str) -> str:
    if not (found := _LOCAL(text)) or not (day := _day(found["date"], order)):
        return text
    return f"{day} {found['clock'] or ''}{found['rest']}".strip()
