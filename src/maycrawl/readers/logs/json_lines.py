"""A JSON object for each request: Caddy, Traefik, nginx, Cloudflare, and others with usual keys."""

from functools import lru_cache
from typing import Any

import msgspec

from maycrawl.readers.logs.hit import Hit, field_named, hit_of

_HOLDS_FIELDS = "request req headers http httprequest response res client proxy".split()
_ELASTICS_OBJECTS = ("url", "user_agent", "source")
_MOST_DEPTH = 3
DOCKER = '{"log":'
_DECODE = msgspec.json.Decoder(dict[str, Any]).decode


def parse(line: str) -> Hit | None:
    try:
        record = _DECODE(line[line.index("{") : line.rindex("}") + 1])
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None
    fields: dict[str, str] = {}
    _gather(record, fields, {}, _MOST_DEPTH)
    # An application's own messages may name a path too.
    return hit_of(fields) if "status" in fields or "agent" in fields else None


def _gather(
    record: dict[str, Any], fields: dict[str, str], ranks: dict[str, int], depth: int
) -> None:
    known, holders = _plan(tuple(record))
    for key, field, rank in known:
        value = record[key]
        if type(value) is list:
            value = value[0] if value else ""
        if (
            value not in ("", "-")
            and type(value) in (str, int, float)
            and rank < ranks.get(field, 99)
        ):
            fields[field], ranks[field] = str(value), rank
    for key in holders if depth else ():
        if type(inner := record[key]) is dict:
            _gather(inner, fields, ranks, depth - 1)
    for key in _ELASTICS_OBJECTS if depth and "@timestamp" in record else ():
        if type(inner := record.get(key)) is dict:
            _gather({f"{key}.{name}": value for name, value in inner.items()}, fields, ranks, 0)


@lru_cache(maxsize=1024)
def _plan(keys: tuple[str, ...]) -> tuple[list[tuple[str, str, int]], list[str]]:
    named = ((key, field_named(key) or field_named(key.rpartition(".")[2])) for key in keys)
    known = [(key, *field) for key, field in named if field]
    return known, [key for key in keys if key.lower() in _HOLDS_FIELDS]


def unwrapped(line: str) -> str:
    """Docker stores each line that a server writes inside a JSON object."""
    try:
        return str(_DECODE(line)["log"]) if line.startswith(DOCKER) else line
    except (msgspec.DecodeError, RecursionError):
        return line
