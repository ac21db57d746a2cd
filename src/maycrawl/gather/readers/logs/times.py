"""The ways in which logs write a time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from operator import itemgetter

from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import starts_of

_MONTHS = {
    name: f"{n:02}"
    for n, name in enumerate("jan feb mar apr may jun jul aug sep oct nov dec".split(), 1)
}
_APACHES = re.compile(r"(\d\d)/(\w{3})/(\d{4}):([\d:.]+) ?([+-][\d:]+|)").fullmatch
_SINCE_1970 = re.compile(r"([0-9]{10})(?:[0-9]{3}){0,3}(?:\.[0-9]*)?").fullmatch
_DAY = len("31/Dec/2026")
_START = itemgetter(slice(_DAY))
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_IS_UNAMBIGUOUS = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d"
    rf"|(?=.*\b{_MONTH})(?=.*\b\d{{4}}\b)|\d\d?[- ]{_MONTH}[- ]\d\d\b",
    re.IGNORECASE,
).match


@lru_cache(maxsize=4096)
def moment_of(text: str) -> datetime | None:
    """By the log's own clock. A time with no zone is taken as UTC."""
    try:
        time = _parsed(text.strip("[] "))
    except (ValueError, ArithmeticError):
        return None
    return time.replace(tzinfo=UTC) if time and not time.tzinfo else time


@lru_cache(maxsize=4096)
def local_time_of(text: str) -> str:
    """As 2026-12-30T09:12:01. Empty if the text is no time."""
    moment = moment_of(text)
    return moment.isoformat()[:19] if moment else ""


def are_times(texts: Sequence[str], needs_clocks: bool) -> bool:
    if not needs_clocks and all(map(_day_at_start, starts_of(texts, _DAY))):
        return True
    return all(map(moment_of, set(texts)))


def days_of(texts: Sequence[str]) -> list[str]:
    """Empty for what is no time. Most logs start a time with its day, which is then read once."""
    days = list(map(_day_at_start, map(_START, texts)))
    return days if all(days) else [local_time_of(text)[:10] for text in texts]


@lru_cache(maxsize=4096)
def _day_at_start(start: str) -> str:
    if re.fullmatch(r"\d\d/\w{3}/\d{4}", start):
        return local_time_of(f"{start}:00:00:00")[:10]
    return local_time_of(start[:10])[:10] if re.fullmatch(r"\d{4}-\d\d-\d\d[T ]", start) else ""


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
    """The start of the local times that a --since or --until names."""
    if not text:
        return ""
    if not (local := local_time_of(text)):
        raise InputError(f'{option} "{text}" is no date that is certain. Write it as 2026-12-31.')
    return local if ":" in text or _SINCE_1970(text) else local[:10]
