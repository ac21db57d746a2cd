"""The ways in which logs write a time."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from maycrawl.errors import InputError

_MONTHS = {
    name: f"{n:02}"
    for n, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)
}
_APACHES = re.compile(r"(\d\d)/(\w{3})/(\d{4}):([\d:.]+) ?([+-][\d:]+|)").fullmatch
_SINCE_1970 = re.compile(r"([0-9]{10})(?:[0-9]{3}){0,3}(?:\.[0-9]*)?").fullmatch
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_IS_UNAMBIGUOUS = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d"
    rf"|(?=.*\b{_MONTH})(?=.*\b\d{{4}}\b)|\d\d?[- ]{_MONTH}[- ]\d\d\b",
    re.IGNORECASE,
).match


class Moment(NamedTuple):
    local: str
    """As 2026-12-30T09:12:01, by the log's own clock."""
    seconds: float
    """Since 1970. A time with no zone is taken as UTC."""


@lru_cache(maxsize=4096)
def moment_of(text: str) -> Moment | None:
    try:
        if not (time := _parsed(text.strip("[] "))):
            return None
        in_a_zone = time if time.tzinfo else time.replace(tzinfo=UTC)
        return Moment(time.isoformat()[:19], in_a_zone.timestamp())
    except (ValueError, ArithmeticError):
        return None


def _parsed(text: str) -> datetime | None:
    if found := _APACHES(text):
        day, month, year, clock, zone = found.groups()
        return datetime.fromisoformat(f"{year}-{_MONTHS.get(month.lower())}-{day}T{clock}{zone}")
    if found := _SINCE_1970(text):
        return datetime.fromtimestamp(int(found[1]), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if len(text) > 60 or not _IS_UNAMBIGUOUS(text):
        return None
    from dateutil.parser import parse

    return parse(text.replace(" @ ", " "), ignoretz=True)  # as Kibana writes it


def limit_of(text: str | None, option: str) -> str:
    """The start of the `local` times that a --since or --until names."""
    if not text:
        return ""
    if not (moment := moment_of(text)):
        raise InputError(f'{option} "{text}" is no date that is certain. Write it as 2026-12-31.')
    return moment.local if ":" in text or _SINCE_1970(text) else moment.local[:10]
