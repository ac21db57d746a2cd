"""A file line by line, with nothing lost: the lines' `raw` bytes, joined, are the file."""

import re
from typing import NamedTuple

from maycrawl.protocol.dialects import (
    BOM,
    GOOGLE,
    RFC9309,
    SIZE_LIMIT,
    Dialect,
    read_alike,
    readable,
)

USER_AGENT, ALLOW, DISALLOW = "user-agent", "allow", "disallow"
RULE_KINDS = (ALLOW, DISALLOW)

_NAME_AND_VALUE = re.compile(r"\s*+([^:#]*+):\s*+([^#]*)", re.ASCII)


class Directive(NamedTuple):
    """What a dialect makes of a line that affects verdicts."""

    kind: str
    value: str
    """In octets."""


class Line(NamedTuple):
    number: int
    raw: bytes
    """With its line end, and on line 1 with the byte order mark."""
    offset: int
    google: Directive | None
    rfc9309: Directive | None

    @property
    def content(self) -> bytes:
        content = self.raw.rstrip(b"\r\n")
        return content.removeprefix(BOM) if self.number == 1 else content

    @property
    def ending(self) -> bytes:
        return self.raw[len(self.raw.rstrip(b"\r\n")) :]

    @property
    def text(self) -> str:
        return self.content.decode("utf-8", "replace")

    @property
    def code(self) -> str:
        """The text without its comment."""
        return self.text.partition("#")[0].strip(" \t")

    @property
    def comment(self) -> str:
        return self.text.partition("#")[2]

    @property
    def is_read(self) -> bool:
        """False past the size limit."""
        return self.offset < SIZE_LIMIT

    @property
    def field(self) -> tuple[str, str]:
        """The lower-case name and the value of any `name: value` line; else two empty strings."""
        found = _NAME_AND_VALUE.match(self.content.decode("latin-1"))
        if not found:
            return "", ""
        return readable(found[1]).rstrip().lower(), readable(found[2].rstrip(" \t\v\f"))


def read_directive(text: str, dialect: Dialect) -> Directive | None:
    """The value is whole only if the text is in octets."""
    text = "\n" + text
    if found := dialect.rule_line.match(text):
        return Directive(ALLOW if found[1] else DISALLOW, found[2].rstrip(dialect.blank))
    if found := dialect.agent_line.match(text):
        return Directive(USER_AGENT, found[1].rstrip(dialect.blank))
    return None


def split_lines(body: bytes) -> list[Line]:
    by_google, by_rfc = (
        iter(dialect.text_of(body).split("\n")[1:]) for dialect in (GOOGLE, RFC9309)
    )
    lines, offset, is_alike = [], 0, read_alike(body)
    for number, raw in enumerate(body.splitlines(keepends=True), 1):
        google = read_directive(next(by_google, ""), GOOGLE)
        rfc9309 = google if is_alike else read_directive(next(by_rfc, ""), RFC9309)
        lines.append(Line(number, raw, offset, google, rfc9309))
        offset += len(raw)
    return lines
