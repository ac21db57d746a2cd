"""Vercel's drains, which hold a record for each thing that a request made a program write."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from maycrawl.gather.readers.logs.hit import FIELDS, STATUS, Hit
from maycrawl.gather.readers.logs.meanings import status_of

_SOURCES = ("build", "edge", "lambda", "static", "external", "firewall", "redirect")
_IN_THE_BACKGROUND = -1
_MOST_OPEN = 10_000


def is_its_record(record: dict[str, Any]) -> bool:
    if type(proxy := record.get("proxy")) is dict and "path" in proxy:
        return True
    return record.get("source") in _SOURCES and ("requestId" in record or "deploymentId" in record)


def may_be_a_drain(start: bytes) -> bool:
    return b'"requestId"' in start and (b'"proxy"' in start or b'"deploymentId"' in start)


def request_in(record: dict[str, Any]) -> dict[str, Any] | None:
    """The record's own path is a route, such as /shop/[slug], and its host is a deployment's."""
    if type(proxy := record.get("proxy")) is not dict:
        return None
    request = {key: record.get(key) for key in ("timestamp", "statusCode")} | proxy
    if proxy.get("statusCode") == _IN_THE_BACKGROUND:  # the visitor was served from the cache
        request["statusCode"] = None
    return request


def tagged(hit: Hit | None, record: dict[str, Any]) -> Hit | None:
    """With the request's ID after its fields, until `Requests` takes it off."""
    return (*hit, str(record["requestId"])) if hit and record.get("requestId") else hit


class Requests:
    """Makes one hit of the records that share an ID. It gets the worst of their statuses."""

    def __init__(self) -> None:
        self.repeats = 0
        self._open: OrderedDict[str, Hit] = OrderedDict()

    def each_once(self, hits: list[Hit]) -> list[Hit]:
        """A request waits for more of its records, also from the next files, until `rest`."""
        has_ids = sum(map(len, hits)) > len(FIELDS) * len(hits)
        return list(self._closed_by(hits)) if has_ids else hits

    def rest(self) -> list[Hit]:
        return list(self._open.values())

    def _closed_by(self, hits: list[Hit]) -> Iterator[Hit]:
        for hit in hits:
            if len(hit) == len(FIELDS):
                yield hit
            elif earlier := self._open.get(hit[-1]):
                self._open[hit[-1]] = max(earlier, hit[:-1], key=_gravity)
                self.repeats += 1
            else:
                self._open[hit[-1]] = hit[:-1]
                if len(self._open) > _MOST_OPEN:
                    yield self._open.popitem(last=False)[1]


def _gravity(hit: Hit) -> tuple[bool, int]:
    status = status_of(hit[STATUS])
    return status == 0, status or 0
