"""The text of the page's box for URLs, which may really be a table."""

import re
from collections.abc import Sequence
from http import HTTPStatus
from itertools import takewhile

from maycrawl.gather.readers.tables import is_full_url_or_path, is_url_header
from maycrawl.gather.readers.weights import parse_weight
from maycrawl.gather.sources import Pasted, Upload
from maycrawl.web.settings import UNPACKED_LIMIT

_STATUSES = frozenset(HTTPStatus)


def read_pasted(rows: Sequence[str]) -> Pasted | Upload:
    filled = [row.strip() for row in rows if row.strip()]
    if not filled or filled[0].startswith("<"):  # as a file, a sitemap would be followed
        return Pasted(rows)
    if any("\t" in row for row in filled):
        return _with_bare_numbers(rows) or _as_file([r if "\t" in r else f"{r}\t" for r in rows])
    above_the_urls = takewhile(lambda row: not is_full_url_or_path(row), filled)
    has_header = any(is_url_header(row) or re.search("[,;]", row) for row in above_the_urls)
    has_numbers = all(re.search(r'[,;] ?"?\d[\d.,]*"?$', row) for row in filled)
    return _as_file(rows) if len(filled) > 1 and (has_header or has_numbers) else Pasted(rows)


def _as_file(rows: Sequence[str]) -> Upload:
    return Upload("The list", "\n".join(rows).encode("utf-8", "replace"), UNPACKED_LIMIT)


def _with_bare_numbers(rows: Sequence[str]) -> Pasted | None:
    """There is no header, and a number follows the URL, as in rows copied from Search Console."""
    urls, weights = [], []
    for row in rows:
        url, number, *_ = [*row.strip().split("\t"), "0"]  # a row may lack its number
        weight = parse_weight(number)
        if weight is None or (url and not is_full_url_or_path(url)):
            return None
        urls.append(url)
        weights.append(weight)
    are_statuses = 200 in weights and all(w in _STATUSES for w in weights if w)
    return Pasted(urls) if are_statuses else Pasted(urls, {"in column 2": weights})
