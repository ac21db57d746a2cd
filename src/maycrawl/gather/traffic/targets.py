"""The parts by which a logged request is counted."""

from collections.abc import Hashable, Iterable
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

from maycrawl.gather.traffic.counts import LONGEST_KEY, OTHER
from maycrawl.protocol.positions import empty_among
from maycrawl.site.look_alikes import keys_of
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.url_templates import template_of

LONGEST_KEPT = 500
_MOST_KEPT = 100_000
_Parts = tuple[Any, ...]
"""The section, the template, and a tuple of the parameters."""
_known: dict[Hashable, _Parts] = {}
"""By path, and by the key of its look-alikes."""


def parts_of_each(paths: list[str]) -> tuple[Iterable[str], Iterable[str], Iterable[str]]:
    """The sections, templates and parameters."""
    found = list(map(_known.get, paths, repeat(())))
    new = empty_among(found)
    for position, key in zip(new, keys_of([paths[n] for n in new]), strict=True):
        path = paths[position]
        found[position] = parts = _known.get(key) or _parts(path)
        if len(path) <= LONGEST_KEPT:
            _known[key] = _known[path] = parts
    if len(_known) > _MOST_KEPT:
        _known.clear()
    sections, templates, names = (map(itemgetter(part), found) for part in range(3))
    return sections, templates, chain.from_iterable(names)


def _parts(path: str) -> _Parts:
    if not path:
        return OTHER, OTHER, ()
    names = tuple(name[:LONGEST_KEY] for name in parameters_of(path)) if "?" in path else ()
    return section_of(path)[:LONGEST_KEY], template_of(path)[:LONGEST_KEY], names
