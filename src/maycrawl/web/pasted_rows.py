"""The text of the page's box for URLs, which may really be a table."""

import re
from collections.abc import Sequence
from itertools import takewhile

from maycrawl.gather.readers.tables import is_full_url_or_path, is_url_header
from maycrawl.gather.readers.weights import parse_weight
from maycrawl.gather.sources import Pasted, Upload
from maycrawl.outcome import Outcome, Problem
from maycrawl.web.settings import UNPACKED_LIMIT

_USUAL_STATUSES = {200, 204, 301, 302, 303, 304, 307, 308, 401, 403, 404, 410, 429, 500, 502, 503}
_LAST_NUMBER = re.compile(r'[,;] ?(\d[\d.]*%?|"\d[\d.,]*%?")$').search
_ADD_A_HEADER = "To say what it counts, put a header above it, such as Clicks."


def read_pasted(rows: Sequence[str]) -> Outcome[Pasted | Upload]:
    filled = [row.strip() for row in rows if row.strip()]
    if not filled or filled[0].startswith("<"):  # as a file, a sitemap would be followed
        return Outcome(Pasted(rows))
    if any("\t" in row for row in filled):
        cells = [_url_and_number(row.strip().split("\t")) for row in rows]
        return _with_bare_numbers(cells) or _as_file([r if "\t" in r else f"{r}\t" for r in rows])
    above_the_urls = takewhile(lambda row: not is_full_url_or_path(row), filled)
    if filled[1:] and any(is_url_header(row) or re.search("[,;]", row) for row in above_the_urls):
        return _as_file(rows)
    return _before_commas(filled) or Outcome(Pasted(rows))


def _as_file(rows: Sequence[str]) -> Outcome[Upload]:
    return Outcome(Upload("The list", "\n".join(rows).encode("utf-8", "replace"), UNPACKED_LIMIT))


def _url_and_number(cells: list[str]) -> list[str]:
    """A rank may stand before the URL, and a row may lack its number."""
    start = next((n for n, cell in enumerate(cells) if is_full_url_or_path(cell)), 0)
    return [*cells[start:], "0"][:2]


def _before_commas(rows: Sequence[str]) -> Outcome[Pasted] | None:
    """A comma in a query or between digits is part of the URL, as in /p?ids=1,2 and /map/52,13.

    So numbers are columns only as far as every row ends in one, and only if in some row they can
    be nothing else.
    """
    urls, numbers = list(rows), list[str]()
    while all(ends := list(map(_LAST_NUMBER, urls))):
        numbers = [end[1].strip('"') for end in ends if end]
        urls = [url[: end.start()] for url, end in zip(urls, ends, strict=True) if end]
    is_plain = any(", " in row for row in rows) or any(
        not re.search(r"\?|/[\d.-]*\d$", url) for url in urls
    )
    if not (numbers and is_plain and rows[1:]):
        return None
    read = _with_bare_numbers([[url.strip('"'), n] for url, n in zip(urls, numbers, strict=True)])
    words = f"The numbers at the end of each row were not taken as part of its URL. {_ADD_A_HEADER}"
    return read and Outcome(read.result, read.problems or [Problem("warning", "bad-input", words)])


def _with_bare_numbers(rows: Sequence[Sequence[str]]) -> Outcome[Pasted] | None:
    """There is no header, and a number follows the URL, as in rows copied from Search Console."""
    urls, weights = [], []
    for url, number in rows:
        weight = parse_weight(number)
        if weight is None or (url and not is_full_url_or_path(url)):
            return None
        urls.append(url)
        weights.append(weight)
    if 200 in weights and _USUAL_STATUSES.issuperset(filter(None, weights)):
        words = f"The second column looks like HTTP statuses, and was not counted. {_ADD_A_HEADER}"
        return Outcome(Pasted(urls), [Problem("warning", "bad-input", words)])
    return Outcome(Pasted(urls, {"in column 2": weights}))
