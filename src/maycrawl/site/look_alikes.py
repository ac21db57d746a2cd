"""Sorts many paths at once into those that have the same section, template and parameters.

Past its first folder, most of a path is numbers and mere names, and no template shows which. A
key leaves those out, so that the template is worked out for only one path of each key.
"""

import re
import string
from collections.abc import Hashable, Iterator
from itertools import repeat
from operator import itemgetter

from maycrawl.protocol.positions import empty_among
from maycrawl.site.url_templates import template_of
from maycrawl.site.urls import BATCH_SIZE
from maycrawl.site.vocabulary import view_words

_LANGUAGE = r"/[A-Za-z]{2}(?:[-_][A-Za-z]{2,4}|/[A-Za-z]{2})?(?=/)"
_NO_HASH_OR_NUMBER = r"(?![\da-f-]{7,}+[./?\n]|\d++[/?\n])"
_NAME = rf"{_NO_HASH_OR_NUMBER}(?>[\w+,~()-]++|%[289A-D][\dA-F]|%E[3-9A-F])++"
_ENDING = r"\.(?!php|asp|jsp|cgi|cfm|pl)\w++"
_IN_PARTS = re.compile(
    rf"(?:((?>{_LANGUAGE}|)(?>/[^/?;\n]*+(?=/)|)/)"  # a language and the first folder
    r"(?:(?=\d++(/))(?>\d++/)++|)"  # whether numbers follow, such as a date
    rf"({_NAME}(?>/{_NAME})*+(?:/|({_ENDING})|))(?=[?\n])"  # the names, and their ending
    r"|([^?\n]*/)\d++(?=[?\n])"  # or all but a number at the end
    r"|([^?\n]*+))(.*)\n",  # or else the whole file; and then the query
    re.ASCII,
)
_NAMES, _FILE, _QUERY = itemgetter(2), itemgetter(0, 1, 3, 4, 5), itemgetter(6)
_VALUE_WITH_A_DIGIT = re.compile(r"=[A-Za-z_.+-]*+\d[\w.+,-]*+(?=[&\n])", re.ASCII)
_ESCAPE = re.compile("%..")
_ONLY_LETTERS = str.maketrans(
    string.ascii_uppercase, string.ascii_lowercase, string.punctuation.replace("/", "")
)


def templates_of(paths: list[str]) -> Iterator[str]:
    for start in range(0, len(paths), BATCH_SIZE):
        keys = keys_of(some := paths[start : start + BATCH_SIZE])
        by_key = {
            key: template_of(path) for key, path in dict(zip(keys, some, strict=True)).items()
        }
        yield from map(by_key.__getitem__, keys)


def keys_of(paths: list[str]) -> list[Hashable]:
    parts = _IN_PARTS.findall("\n".join([*paths, ""]))
    queries = _VALUE_WITH_A_DIGIT.sub("=0", "\n".join(map(_QUERY, parts)) + "\n").split("\n")
    keys: list[Hashable] = list(zip(map(_FILE, parts), queries, strict=False))
    names = _ESCAPE.sub("", "\n".join(map(_NAMES, parts))).translate(_ONLY_LETTERS).split("\n")
    is_mere = view_words().keys().isdisjoint
    for position in empty_among(map(is_mere, map(str.split, names, repeat("/")))):
        keys[position] = paths[position]
    return keys
