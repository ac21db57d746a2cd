"""What an API route gets and gives."""

import base64
import binascii
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from maycrawl.analysis.overlay import Budget
from maycrawl.crawlers.catalogue import DEFAULT_TOKENS
from maycrawl.crawlers.lookup import expand
from maycrawl.edit.retype import editor_text, retyped
from maycrawl.errors import InputError
from maycrawl.protocol.crawler import Crawler
from maycrawl.robots import Robots
from maycrawl.sources.files import MEGABYTE, too_large
from maycrawl.sources.network import Network
from maycrawl.sources.robots_file import RobotsFile

ROBOTS_LIMIT = 2 * MEGABYTE
MOST_URLS = 250_000
MOST_AGENTS = 120
WORK_STEPS = 5_000_000

_parsing = threading.Lock()

T = TypeVar("T")
Fields = dict[str, Any]

_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Settings(NamedTuple):
    network: Callable[[], Network]
    start: RobotsFile | None = None
    database: Path | None = None


class Download(NamedTuple):
    name: str
    content: bytes


class Call:
    """A request's JSON, with each field checked as it is read."""

    def __init__(self, data: object, settings: Settings) -> None:
        if not isinstance(data, dict):
            raise InputError("The request must be a JSON object.")
        self._data = data
        self.settings = settings

    def get(self, name: str, default: T) -> T:
        value = self._data.get(name)
        if value is None:
            return default
        if not isinstance(value, type(default)):
            raise InputError(f'"{name}" must be {_KINDS[type(default)]}.')
        return value

    def text(self, name: str) -> str:
        if not (value := self.get(name, "").strip()):
            raise InputError(f'"{name}" is missing.')
        return value

    def texts(self, name: str, most: int) -> list[str]:
        values: list[Any] = self.get(name, [])
        if not all(isinstance(value, str) for value in values):
            raise InputError(f'"{name}" must be a list of texts.')
        if len(values) > most:
            raise InputError(f'"{name}" holds more than the limit of {most:,}.')
        return values

    def part(self, name: str) -> "Call":
        return Call(self.get(name, {}), self.settings)

    def binary(self, name: str) -> bytes:
        return _decoded(self.get(name, ""))

    def robots(self, name: str = "robots") -> Robots:
        if name not in self._data:
            raise InputError(f'"{name}" is missing.')
        part = self.part(name)
        text = part.get("text", "") if part._data.get("text") is not None else None
        if max(len(text or ""), len(part.get("base64", "")) * 3 // 4) > ROBOTS_LIMIT:
            raise too_large("The robots.txt", ROBOTS_LIMIT)
        with _parsing:  # or the routes, which run at once, would each miss the cache
            return _robots(part.get("base64", ""), text, part.get("status", 200))

    def crawlers(self) -> list[Crawler]:
        crawlers = expand(self.texts("agents", MOST_AGENTS) or DEFAULT_TOKENS)
        if len(crawlers) > MOST_AGENTS:
            raise InputError(f"That is more than the limit of {MOST_AGENTS} crawlers.")
        return crawlers


def budget() -> Budget:
    return Budget(WORK_STEPS)


def _decoded(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded, validate=True)
    except (binascii.Error, ValueError):
        raise InputError("The file is not valid base64.") from None


@lru_cache(maxsize=4)
def _robots(encoded: str, text: str | None, status: int) -> Robots:
    """Cached, since each edit is sent to several routes."""
    if text is None:
        return Robots(_decoded(encoded), status)
    return retyped(_robots(encoded, None, 200), text)


def document_fields(robots: Robots) -> Fields:
    """The exact bytes, and the text for an editor."""
    encoded = base64.b64encode(robots.body).decode()
    return {"base64": encoded, "text": editor_text(robots), "status": robots.status}
