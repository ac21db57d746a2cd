"""Which column weighs a URL, and numbers as spreadsheets write them."""

import re
from collections.abc import Iterable, Sequence

from maycrawl.site.weights import Measure

# For each measure, the words of its column, the best first.
_WORDS: dict[Measure, list[str]] = {
    "clicks": [
        r"\b(?:clicks|klicks?|clics?|cliques|klik(?:ken|k|y|kaukset|nięcia|nutí)?|[кk]лики|кліки|"
        r"tıklamalar|prokliky|kattintások|κλικ)\b|クリック数|点击次数|點擊次數|클릭수|النقرات"  # noqa: RUF001
    ],
    "visits": [
        r"\b(?:sessions|sitzungen|sesiones|sessioni|sessões|sessies|sesje|сеансы)\b|セッション",
        r"\b(?:visits|entrances|besuche|einstiege|visites|visitas|visite|bezoeken|визиты)\b",
        r"\b(?:users|visitors|nutzer|benutzer|besucher|utilisateurs|visiteurs|usuarios|usuários|"
        r"utenti|gebruikers|użytkownicy|пользователи)\b|ユーザー",
        r"\b(?:(?:page)?views|(?:seiten)?aufrufe|vues|vistas|visualizzazioni|weergaven)\b",
    ],
    "inlinks": [r"\binlinks\b"],
}
_NO_COUNT = re.compile(
    r"\b(?:ctr|rate|taux|tasa|taxa|per|pro|par|por|avg|average|change|difference|differenz|"
    r"différence|diferencia)\b|%| / (?:session|user|visit)"
)
_A_PART = re.compile(r"\b(?:new|returning|engaged|neue|interaktionen|nouveaux|nuevos)\b")
_SPACERS = re.compile(r"[\s'\u2019_$€£¥₹]|(?<![a-z])(?:usd|eur|gbp|chf)(?![a-z])")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,](\d+))?")
_DECIMAL = re.compile(r"\d*[.,]?\d+(?:e\+?\d{1,2})?")
_SURELY_DECIMAL = re.compile(r"-?[\d.,]*\d([.,])(?:\d\d?|\d{4,})").fullmatch
_MULTIPLES = {"k": 1e3, "tsd": 1e3, "m": 1e6, "mio": 1e6}
_ROUNDED = re.compile(rf"(\d{{1,3}}(?:[.,]\d{{1,2}})?)({'|'.join(_MULTIPLES)})\.?")
_NEGATIVE = re.compile(r"[-\u2212\u2013](.+)|\((.+)\)")


def _words_of(header: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_:]", " ", header).lower()


def measure_named(header: str) -> Measure:
    return next(iter(weight_columns([header], None)), "chosen")


def weight_columns(header: Sequence[str], url_column: int | None) -> dict[Measure, list[int]]:
    """Each measure's columns. An export that compares periods has one for each."""
    names = {
        column: words
        for column, words in enumerate(map(_words_of, header))
        if column != url_column and not _NO_COUNT.search(words)
    }
    found: dict[Measure, list[int]] = {}
    for measure, choices in _WORDS.items():
        for choice in choices:
            if columns := [column for column in names if re.search(choice, names[column])]:
                whole = [column for column in columns if not _A_PART.search(names[column])]
                found[measure] = whole or columns
                break
    # Search Console in any language: page, clicks, impressions, CTR, position.
    if len(header) == 5 and url_column == 0 and header[3].upper() == "CTR":
        return {"clicks": found.get("clicks", [1])}
    return found


def decimal_mark_in(texts: Iterable[str]) -> str:
    """The one that a column shows by numbers such as `0.5` or `1,234.50`, if it shows just one."""
    found = (_SURELY_DECIMAL(_SPACERS.sub("", text.lower())) for text in texts)
    marks = {one[1] for one in found if one}
    return marks.pop() if len(marks) == 1 else ""


def parse_weight(text: str, decimal_mark: str = "") -> float | None:
    """Empty is 0, and None no number. Without a mark, `1,234` and `1.234` are both 1234."""
    if len(text) > 30:
        return None
    if text.isascii() and text.isdigit():
        return float(text)
    text = _SPACERS.sub("", text.lower())
    if text in ("", "-", "\u2013", "n/a", "#n/a"):
        return 0.0
    if rounded := _ROUNDED.fullmatch(text):
        return float(rounded[1].replace(",", ".")) * _MULTIPLES[rounded[2]]
    if negative := _NEGATIVE.fullmatch(text):
        size = _unsigned(negative[1] or negative[2], decimal_mark)
        return size and -size
    return _unsigned(text, decimal_mark)


def _unsigned(text: str, decimal_mark: str) -> float | None:
    is_decimal = decimal_mark and text.count(decimal_mark) == 1 and _DECIMAL.fullmatch(text)
    if not is_decimal and (grouped := _GROUPED.fullmatch(text)):
        whole = text[: grouped.start(2) - 1] if grouped[2] else text
        return float(f"{whole.replace(grouped[1], '')}.{grouped[2] or 0}")
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None
