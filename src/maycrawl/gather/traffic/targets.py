"""The parts by which a logged request is counted."""

from functools import lru_cache

from maycrawl.gather.readers.logs.meanings import path_of
from maycrawl.gather.traffic.counts import OTHER
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.url_templates import template_of

LONGEST_KEPT = 500
Parts = tuple[str, str, str, tuple[str, ...]]
"""The path, section, template and parameters."""


def parts_of_target(target: str) -> Parts:
    return _parts(target) if len(target) > LONGEST_KEPT else _cached_parts(target)


def _parts(target: str) -> Parts:
    if not (path := path_of(target)):
        return "", OTHER, OTHER, ()
    return path, section_of(path), template_of(path), tuple(parameters_of(path))


_cached_parts = lru_cache(maxsize=20_000)(_parts)
