"""The parts by which a logged request is counted."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from maycrawl.gather.readers.logs.meanings import paths_of
from maycrawl.gather.traffic.counts import LONGEST_KEY, OTHER
from maycrawl.protocol.positions import empty_among
from maycrawl.site.look_alikes import keys_of
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.url_templates import template_of

LONGEST_KEPT = 500
_MOST_KEPT = 100_000
_Parts = tuple[str, str, tuple[str, ...]]
"""The section, the template and the parameters."""
_by_target: dict[str, tuple[str, *_Parts]] = {}
_by_look: dict[Hashable, _Parts] = {}


class Requested(NamedTuple):
    """Each field has an item for each request."""

    paths: Sequence[str] = ()
    sections: Sequence[str] = ()
    templates: Sequence[str] = ()
    parameters: Sequence[tuple[str, ...]] = ()


def requested_by(targets: list[str]) -> Requested:
    found: list[Any] = list(map(_by_target.get, targets))
    if new := empty_among(found):
        paths = paths_of([targets[position] for position in new])
        for position, path, look in zip(new, paths, keys_of(paths), strict=True):
            parts = _by_look.get(look) or _parts(path)
            found[position] = whole = path, *parts
            if len(target := targets[position]) <= LONGEST_KEPT:
                _by_look[look], _by_target[target] = parts, whole
        for known in (_by_target, _by_look):
            if len(known) > _MOST_KEPT:
                known.clear()
    return Requested(*zip(*found, strict=True))


def _parts(path: str) -> _Parts:
    if not path:
        return OTHER, OTHER, ()
    names = tuple(name[:LONGEST_KEY] for name in parameters_of(path)) if "?" in path else ()
    return section_of(path)[:LONGEST_KEY], template_of(path)[:LONGEST_KEY], names
