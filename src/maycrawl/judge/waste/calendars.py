"""Calendars whose "next" link never ends. An archive of past posts is not one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import chain

from maycrawl.judge.waste.candidate import Candidate, is_safe_text
from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.site.vocabulary import folder_kind

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?=$|[-/]\d|[01]\d(?:[0-3]\d)?$)")
_DATED = re.compile(
    r"(/[^?]*?)((?<=/)[12]\d{3})([-/])(?:0?[1-9]|1[0-2])(?:[-/][0-3]?\d)?(?:/|\.html)?(?:\?|$)"
).match
_MOST_FOLDERS, _MOST_YEARS = 20, 20


def _is_far(year: str) -> bool:
    return int(year) > date.today().year + 2


def has_far_year(value: str) -> bool:
    return any(map(_is_far, _YEAR.findall(value)))


def calendar_candidates(known: Knowledge) -> Iterator[Candidate]:
    years: defaultdict[str, set[str]] = defaultdict(set)
    for found in filter(None, map(_DATED, known.fetched)):
        years[found[1]].add(found[2] + found[3])
    for folder in sorted(years, key=lambda folder: -len(years[folder]))[:_MOST_FOLDERS]:
        if not is_safe_text(folder):
            continue
        far = sorted(year for year in years[folder] if _is_far(year[:4]))
        is_calendar = far or "calendar" in map(folder_kind, folder.split("/"))
        inside = (p for p in chain(known.fetched, known.plain_pages) if p.startswith(folder))
        has_only_dates = is_calendar and all(
            path.partition("?")[0] == folder or ((dated := _DATED(path)) and dated[1] == folder)
            for path in inside
        )
        wider = []
        if has_only_dates and folder != "/":
            if all(year.endswith("/") for year in years[folder]):
                whole = Candidate("calendar", (f"{folder}*/",))
            else:
                whole = Candidate("calendar", (folder,), spares=(folder,))
            wider = [whole.patterns]
            yield whole
        if far:
            patterns = tuple(folder + year for year in far[:_MOST_YEARS])
            yield Candidate("calendar", patterns, instead_of=tuple(wider))
