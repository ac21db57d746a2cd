"""Fields that may hold their format's separator: servers leave a | , or ; in a URL as it is.

Such a field takes as few further pieces as let the rest of the line fit.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from maycrawl.gather.readers.logs.hit import START_OF_A_USER_AGENT, field_named

_IN_NO_PATH = ("", " ", "\t", '"', "?")
_START_OF_A_TARGET = "/|https?://|[A-Z]++ "
_FEW = "{0,50}?"
"""Were all fields without a bound, a visitor could write lines that take long to try."""


class _Field(NamedTuple):
    name: str
    separator: str
    is_last: bool
    touches: bool
    """A path and its query may touch, as in %U%q. Then the ? divides them."""

    @property
    def stops(self) -> str:
        return rf"{self.separator}\r\n{'?' if self.touches and self.name == 'target' else ''}"


def shapes_with_separators(literals: list[str], names: list[str]) -> dict[int, str]:
    """Expressions by the variable's position. `literals` stand before, between and after those."""
    return {number: shape for number, one in _fields(literals, names) if (shape := _shape(one))}


def plain_shapes(literals: list[str], names: list[str]) -> dict[int, str]:
    """For the same variables. Only a space after it shows that a separator is part of a text."""
    return {
        number: rf"[^{one.stops}]*+(?:{one.separator}(?= )[^{one.stops}]*+){_FEW}"
        for number, one in _fields(literals, names)
        if _shape(one)
    }


def _fields(literals: list[str], names: list[str]) -> Iterator[tuple[int, _Field]]:
    for number, name in enumerate(names):
        after = "".join(literals[number + 1 :])
        separator = after[:1] or literals[number][-1:]
        if separator not in _IN_NO_PATH and name != "$rest":
            field, _ = field_named(name) or ("", 0)
            between = number + 1 if field == "target" else number
            touches = 0 < between < len(names) and not literals[between]
            yield number, _Field(field, re.escape(separator), not after, touches)


def _shape(one: _Field) -> str | None:
    (field, separator, is_last, touches), stops = one, one.stops
    text, further_word = f"[^{stops}]*+", rf"(?:{separator}[^{stops}\s]*+)"
    if field == "target":
        return f"(?={_START_OF_A_TARGET}){text}{further_word}*?"
    if field == "query":
        words = f"{text}{further_word}{_FEW}"
        if touches:
            return rf"(?:(?:(?=\?)|(?<=\?)){words})?"
        return f"(?:(?=[^{stops}=]*+=){words}|{text})"  # else it may be the end of the path
    if field == "referrer":
        return rf"(?:[\w-]++://{text}{further_word}{_FEW}(?<!{separator}-)|[\w-]++\.[a-z]{text}|-?)"
    if field == "agent":
        # Its first word tells it from a piece of the URL before it.
        remarks = rf"(?=[ (])(?>\([^()]*+\)|[^{stops}])*+(?:{separator}{text}){_FEW}"
        return rf"(?:(?={START_OF_A_USER_AGENT})[^{stops} (]*+(?:{remarks})?|-?)"
    return text if is_last and field != "status" else None
