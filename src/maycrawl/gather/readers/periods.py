"""Which of two compared periods is the current one, judged by their labels."""

import re
from collections.abc import Sequence
from datetime import datetime

is_earlier = re.compile(
    r"(?<![a-z])(?:prev(?:ious)?|preceding|prior|same period|year ago|compared?|vorherig\w*|"
    r"vorjahr\w*|précédent\w*|anterior\w*|precedent[ei]|vorige|date_range_1)(?![a-z])",
    re.IGNORECASE,
).search
is_change = re.compile(
    r"%|\b(?:change|difference|delta|änderung|veränderung|variation|cambio)\b", re.IGNORECASE
).search
"""Of a row that holds the difference between the periods."""
dates_in = re.compile(
    r"(?<!\d)(?:20\d\d-?[01]\d-?[0-3]\d|20\d\d[./]\d\d?[./]\d\d?|\d\d?[./]\d\d?[./](?:20)?\d\d"
    r"|(?:\d\d?\.? )?[^\W\d]{3,9}\.? (?:\d\d?, )?20\d\d)(?!\d)"
).findall


def names_a_period(label: str) -> bool:
    return bool(is_earlier(label) or dates_in(label))


def current_period(labels: Sequence[str]) -> str:
    """The one that is not called earlier, else the latest. Exports put the current one first."""
    candidates = [label for label in labels if not is_earlier(label)] or labels
    latest = {_latest(candidates, day_first) for day_first in (False, True)} - {None}
    return (latest.pop() if len(latest) == 1 else None) or candidates[0]


def _latest(labels: Sequence[str], day_first: bool) -> str | None:
    from dateutil.parser import parse

    def end_of(label: str) -> datetime:
        date = dates_in(label)[-1]
        return parse(
            date, default=datetime(2000, 1, 1), dayfirst=day_first and not date[:4].isdigit()
        )

    try:
        return max(labels, key=end_of)
    except (ValueError, IndexError, OverflowError):
        return None
