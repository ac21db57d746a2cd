"""Which column weighs a URL, and numbers as spreadsheets write them."""

import re
from collections.abc import Sequence

_CLICKS = re.compile(
    r"\b(?:clicks|klicks?|clics?|cliques|klik(?:ken|k|kaukset|nięcia|nutí)?|клики|кліки|"
    r"tıklamalar|prokliky|kattintások|κλικ)\b|クリック数|点击次数|點擊次數|클릭수|النقرات",  # noqa: RUF001
    re.IGNORECASE,
)
_RATE = re.compile(r"\b(?:ctr|rate|taux|tasa|taxa|per|change|difference)\b|%", re.IGNORECASE)
_SPACERS = re.compile(r"[\s'\u2019_]")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,](\d+))?")
_DECIMAL = re.compile(r"\d*[.,]?\d+(?:[eE]\+?\d{1,2})?")


def clicks_column(header: Sequence[str], url_column: int) -> int | None:
    for column, name in enumerate(header):
        if _CLICKS.search(name.replace("_", " ")) and not _RATE.search(name):
            return column
    # Search Console in any language: page, clicks, impressions, CTR, position.
    is_search_console = len(header) == 5 and url_column == 0 and header[3].upper() == "CTR"
    return 1 if is_search_console else None


def parse_weight(text: str) -> float | None:
    """`1,234` and `1.234` are both 1234. An empty cell is 0; None means not a number."""
    if len(text) > 30:
        return None
    if text.isascii() and text.isdigit():
        return float(text)
    text = _SPACERS.sub("", text)
    if text.lower() in ("", "-", "\u2013", "n/a", "#n/a"):
        return 0.0
    if grouped := _GROUPED.fullmatch(text):
        whole = text[: grouped.start(2) - 1] if grouped[2] else text
        return float(f"{whole.replace(grouped[1], '')}.{grouped[2] or 0}")
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None
