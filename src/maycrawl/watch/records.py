"""What the monitor remembers."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.formats import is_html
from maycrawl.robots import Robots

State = Literal["ok", "html", "missing", "failing", "unreachable"]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def state_of(status: int | None, body: bytes) -> State:
    if status is None:
        return "unreachable"
    if GOOGLE.is_server_error(status):
        return "failing"
    if status >= 300:
        return "missing"
    return "html" if is_html(body) else "ok"


class Snapshot(NamedTuple):
    """One answer from a site, for as long as it stayed the same."""

    version: int
    first_seen: str
    last_seen: str
    state: State
    status: int | None
    error: str | None
    final_url: str | None
    headers: list[tuple[str, str]]
    body: bytes

    @property
    def robots(self) -> Robots:
        """Not meaningful when the site was unreachable."""
        return Robots(self.body, self.status or 503)


class Event(NamedTuple):
    kind: str
    alert: bool
    message: str
    details: Sequence[str] = ()
    changes: Sequence[dict[str, Any]] = ()
    site: str = ""
    """This and what follows are filled in when it is stored."""
    version: int = 0
    time: str = ""
    id: int = 0
