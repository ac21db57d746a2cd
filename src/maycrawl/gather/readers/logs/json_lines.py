"""A JSON object for each request: from servers, CDNs and any program with usual keys."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from maycrawl.gather.readers.logs import vercel
from maycrawl.gather.readers.logs.hit import Hit, field_named
from maycrawl.gather.readers.logs.vendors import builder_for

_HOLDS_FIELDS = "request req headers http httprequest response res client properties".split()
_ELASTICS_OBJECTS = ("url", "user_agent", "source")
_MOST_DEPTH = 3
DOCKER = '{"log":'
_builder = lru_cache(maxsize=1024)(builder_for)


@cache
def _decoder() -> Callable[[str], dict[str, Any]]:
    import msgspec  # slow to load, and each list is first tried as a log

    return msgspec.json.Decoder(dict[str, Any]).decode


def parse(line: str) -> Hit | None:
    try:
        braced = line[line.index("{") : line.rindex("}") + 1]
        record = _decoder()(braced)
    except (ValueError, RecursionError):
        return None
    if vercel.is_its_record(record):
        request = vercel.request_in(record)
        return vercel.tagged(_hit_in(request), record) if request else None
    if type(properties := record.get("properties")) is dict:
        if properties.get("isReceivedFromClient") in (False, "false", "False"):
            return None  # one of Front Door's caches asked another
        _trust_the_socket(properties)
    return _hit_in(record)


def _trust_the_socket(properties: dict[str, Any]) -> None:
    """Front Door takes its clientIp from X-Forwarded-For, which anyone can send."""
    if socket := properties.get("socketIp") or properties.get("socketIP"):
        claimed = properties.pop("clientIP", None) or properties.get("clientIp")
        properties.update({"clientIp": socket, "x-forwarded-for": claimed})


def _hit_in(record: dict[str, Any]) -> Hit | None:
    fields: dict[str, str] = {}
    _gather(record, fields, {}, _MOST_DEPTH)
    # An application's own messages may name a path too.
    return _builder(tuple(record))(fields) if "status" in fields or "agent" in fields else None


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
    if not depth:
        return
    for key in holders:
        if type(inner := record[key]) is dict:
            _gather(inner, fields, ranks, depth - 1)
    for key in _ELASTICS_OBJECTS if "@timestamp" in record else ():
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
        return str(_decoder()(line)["log"]) if line.startswith(DOCKER) else line
    except (ValueError, RecursionError):
        return line
