"""What the monitor remembers."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.protocol.lines import read_directive
from maycrawl.robots import Robots
from maycrawl.site.served import Reach, Served

State = Literal["ok", "html", "missing", "failing", "unreachable"]


def now() -> str:
    return ago(timedelta())


def ago(span: timedelta) -> str:
    """Times are kept as text that sorts."""
    return (datetime.now(UTC) - span).strftime("%Y-%m-%dT%H:%M:%SZ")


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
    fetched_in_full: str = ""
    """When the body was last seen, as against being told that it had not changed."""
    is_comment_edit: bool = False
    """It differs from the version before only in comments, so the next such edit replaces it."""
    reach: Reach = Reach.PUBLIC
    """How far its Sitemap lines may lead. This is not stored, and neither is the catalogue."""
    catalogue: Catalogue | None = None

    @property
    def served(self) -> Served:
        return Served(self.final_url or "", self.status or 0, self.headers, reach=self.reach)

    @property
    def is_refused(self) -> bool:
        return self.served.is_turned_away

    @property
    def is_down(self) -> bool:
        return self.state in ("failing", "unreachable")

    @property
    def gist(self) -> str:
        """A digest of all that crawlers read. Of an HTML page, that is the lines that parse."""
        digest = hashlib.sha256(f"{self.state} {self.status}".encode())
        for dialect in DIALECTS.values():
            codes = (line.partition("#")[0] for line in dialect.text_of(self.body).split("\n"))
            lines = [code.rstrip(" \t") for code in codes if code.strip(" \t")]
            if self.state == "html":
                lines = [line for line in lines if read_directive(line, dialect)]
            digest.update("\n".join([*lines, ""]).encode())
        return digest.hexdigest()

    @property
    def robots(self) -> Robots:
        """Not meaningful when the site was unreachable."""
        return Robots(self.body, self.status or 503, self.catalogue)


class Event(NamedTuple):
    kind: str
    alert: bool
    message: str
    details: Sequence[str] = ()
    changes: Sequence[dict[str, Any]] = ()
    checks: Sequence[str] = ()
    """The names of the expectations that it is about."""
    is_everywhere: bool = False
    """Part of an outage of all watched sites at once, or of its end."""
    site: str = ""
    """This and what follows are filled in when it is stored."""
    version: int = 0
    time: str = ""
    id: int = 0


class ListRead(NamedTuple):
    gist: str
    """Of the file that the list was checked against. Empty if it could not be read whole."""
    time: str
    urls_told: int
    """How many were blocked when that was last an alert."""


class Standing(NamedTuple):
    """How a site's expectations stand, by name. Several configurations may share it."""

    failing: list[str]
    unchecked: list[str]
    lists_read: dict[str, ListRead]
