"""The parts by which a logged request is counted."""

from collections.abc import Hashable, Iterable
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

from maycrawl.gather.traffic.counts import LONGEST_KEY, OTHER
from maycrawl.protocol.urls import empty_among
from maycrawl.site.look_alikes import keys_of
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.url_templates import template_of

LONGEST_KEPT = 500
_MOST_KEPT = 50_000
_Parts = tuple[Any, ...]
"""The section, the template, and a tuple of the parameters."""
_by_key: dict[Hashable, _Parts] = {}


def parts_of_each(paths: list[str]) -> tuple[Iterable[str], Iterable[str], Iterable[str]]:
    """The sections, templates and parameters."""
    keys = keys_of(paths)
    found = list(map(_by_key.get, keys, repeat(())))
    for position in empty_among(found):
        key, path = keys[position], paths[position]
        found[position] = parts = _by_key.get(key) or _parts(path)
        if len(path) <= LONGEST_KEPT:
            _by_key[key] = parts
    if len(_by_key) > _MOST_KEPT:
        _by_key.clear()
    sections, templates, names = (map(itemgetter(part), found) for part in range(3))
    return sections, templates, chain.from_iterable(names)


def _parts(path: str) -> _Parts:
    if not path:
        return OTHER, OTHER, ()
    names = tuple(name[:LONGEST_KEY] for name in parameters_of(path)) if "?" in path else ()
    return section_of(path)[:LONGEST_KEY], template_of(path)[:LONGEST_KEY], names
