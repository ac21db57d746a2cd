"""What the names in a URL suggest, read from words.toml."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from urllib.parse import unquote

from maycrawl.site.typical import CAMPAIGN_PARAMETER, PAGE_PARAMETER

_PAGING = re.compile(r".*(?:page|pagina|paging|pagen|seite|offset|cursor).*|after|before|from|skip")
_FAMILY = re.compile(r"[A-Za-z]+(?:\[|%5B)|(?i:filters?|facets?|query_type)[_.-]").match
_PAID_MEDIUM = re.compile(r"(?i).*cp[acmv].*|ppc|paid.*|display|banner|retargeting|ads?|sea|sem")
_NO_LETTER = re.compile("[^a-z]+")
has_a_digit = re.compile(r"\d").search
_APACHE_INDEX_ORDER = re.compile(r"[NMSD](?:;O=[AD])?").fullmatch


@cache
def _words(table: str) -> dict[str, list[str]]:
    data = tomllib.loads(files("maycrawl.site").joinpath("words.toml").read_text("utf-8"))
    return {kind: words.split() for kind, words in data[table].items()}


@cache
def _kinds(table: str) -> dict[str, str]:
    """Of two kinds that hold a word, the later one counts."""
    return {word: kind for kind, words in _words(table).items() for word in words}


def _letters(name: str) -> str:
    return _NO_LETTER.sub("", unquote(name).lower())


def stem_of(name: str) -> str:
    """What a rule looks for: `sort=`, or `filter[` for all of `filter[size]` and its kin."""
    family = _FAMILY(name)
    return family[0] if family else f"{name}="


@lru_cache(maxsize=4096)
def _kind_named(name: str) -> str:
    letters, known = _letters(name), _kinds("parameters")
    if CAMPAIGN_PARAMETER.match(name.lower()) or letters in _kinds("ads"):
        return "tracking"
    if name.startswith("attribute_"):  # WooCommerce's variants, which shopping feeds link to
        return "identity"
    if letters in known:
        return known[letters]
    if PAGE_PARAMETER.fullmatch(name) or _PAGING.fullmatch(letters):
        return "paging"
    return known.get(_letters(stem_of(name)), "")


def parameter_kind(name: str, value: str) -> str:
    """Empty if the name is not known."""
    if name == "C" and _APACHE_INDEX_ORDER(value):
        return "sort"
    if name.lower() == "sid" and value.isdigit() and len(value) < 10:  # a story or a section
        return "identity"
    return _kind_named(name) or ("sort" if value.lower() in ("asc", "desc") else "")


def is_ad_click(name: str, value: str) -> bool:
    if name.lower() == "utm_medium":
        return _PAID_MEDIUM.fullmatch(value) is not None
    return _letters(name) in _kinds("ads")


@lru_cache(maxsize=4096)
def folder_kind(name: str) -> str:
    return (
        ""
        if re.search(r"\d", name)
        else _kinds("folders").get(_letters(name.partition(".")[0]), "")
    )


@cache
def view_words() -> dict[str, frozenset[str]]:
    """Each with the lists under [views] that hold it."""
    lists = _words("views")
    every = {word for words in lists.values() for word in words}
    return {word: frozenset(kind for kind in lists if word in lists[kind]) for word in every}


@lru_cache(maxsize=4096)
def view_kinds(name: str) -> frozenset[str]:
    if len(name) > 30 or has_a_digit(unquote(name)):
        return frozenset()
    return view_words().get(_letters(name), frozenset())


def is_default_sort(value: str) -> bool:
    return not value or _letters(value) in _kinds("values")
