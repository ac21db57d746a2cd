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
_ENDS_IN_A_NUMBER = re.compile(r'(.+?)[,;] ?(\d[\d.]*|"\d[\d.,]*")').fullmatch
_ADD_A_HEADER = "To say what it counts, put a header above it, such as Clicks."


def read_pasted(rows: Sequence[str]) -> Outcome[Pasted | Upload]:
    filled = [row.strip() for row in rows if row.strip()]
    if not filled or filled[0].startswith("<"):  # as a file, a sitemap would be followed
        return Outcome(Pasted(rows))
    if any("\t" in row for row in filled):
        cells = [[*row.strip().split("\t"), "0"][:2] for row in rows]  # a row may lack its number
        return _with_bare_numbers(cells) or _as_file([r if "\t" in r else f"{r}\t" for r in rows])
    above_the_urls = takewhile(lambda row: not is_full_url_or_path(row), filled)
    if filled[1:] and any(is_url_header(row) or re.search("[,;]", row) for row in above_the_urls):
        return _as_file(rows)
    return _before_commas(filled) or Outcome(Pasted(rows))


def _as_file(rows: Sequence[str]) -> Outcome[Upload]:
    return Outcome(Upload("The list", "\n".join(rows).encode("utf-8", "replace"), UNPACKED_LIMIT))


def _before_commas(rows: Sequence[str]) -> Outcome[Pasted] | None:
    """A comma in a query or between digits is part of the URL, as in /p?ids=1,2 and /map/52,13.

    So it parts columns only if it ends every row, and in one of them can mean nothing else.
    """
    found = [match for match in map(_ENDS_IN_A_NUMBER, rows) if match]
    is_plain = any(not re.search(r"\?|[\d,]$", match[1]) or ", " in match[0] for match in found)
    if not (is_plain and len(found) == len(rows) > 1):
        return None
    read = _with_bare_numbers([[match[1].strip('"'), match[2].strip('"')] for match in found])
    words = f"The number at the end of each row was not taken as part of its URL. {_ADD_A_HEADER}"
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
