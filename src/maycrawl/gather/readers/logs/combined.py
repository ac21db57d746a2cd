"""Common and combined format with any fields added, and Envoy's, which is much like it.

All have a time in brackets, a quoted request and a status. Which of the other fields is which is
learnt from what some lines hold.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from maycrawl.gather.readers.logs.hit import (
    REQUEST_LINE,
    TIME,
    ExpressionParser,
    Hit,
    Parser,
    is_address,
    is_host,
    is_referrer,
    is_user_agent,
    with_all_fields,
)

_TIME = r"\[(?P<time>\d\d[^\]]{8,40}+)\]"
_STATUS = r' ++"?+(?P<status>\d{1,3}+)\b"?+'
_PARTS = re.compile(
    rf'(?P<head>.{{0,400}}?){_TIME}(?P<middle>[^"]*+(?:"[^" ]*+" ++(?=")|))'
    rf'"{REQUEST_LINE}"{_STATUS}(?P<tail>.*)'
).match
_HAS_A_REQUEST = re.compile(rf'{_TIME}[^"]{{1,300}}+"[A-Z]++ ').search
_NAME_OR_ADDRESS = r'["\w-]*+[.:]'
_START_OF_AN_ADDRESS = r'["\[]*+(?:\d|[\da-f]*+:)'
_MOST_QUOTED, _MOST_TRIED = 40, 5


class _Layout(NamedTuple):
    quotes: int
    place_of_address: int
    has_host_after_address: bool
    has_middle: bool
    """Any field between the time and the request."""
    has_end: bool
    """Any field after the last quote."""


class _WholeLines(ExpressionParser):
    """Where all lines fit, one search through them takes a fifth less time than one for each."""

    def __init__(self, fields: str) -> None:
        super().__init__(fields + '[^"]*+$')
        # The first line that does not fit gives an empty hit, and ends the search.
        line = rf'(?!\n){with_all_fields(fields)}[^"\n]*+\n'
        self._find_all = re.compile(f"{line}|(?s:.+)").findall

    def _hits(self, lines: Sequence[str], text: str) -> list[Hit | None]:
        found = self._find_all(text)
        if self._build:
            found = list(map(self._build, found))
        # There are fewer if a line that was cut off ran on into the next.
        if len(found) == len(lines) > 0 and found[-1][TIME]:
            return found
        return super()._hits(lines, text)


def learn(lines: Sequence[str]) -> Parser | None:
    """For the layout that most of these lines have, of those that can be read.

    It fits no line that has a field where they have none, since that may be the host.
    """
    found = [parts for line in lines if (parts := _PARTS(line.replace('\\"', "'")))]
    # After a crash, the next request follows on the line that was cut off.
    found = [parts for parts in found if not _HAS_A_REQUEST(parts["tail"])]
    by_layout = defaultdict[_Layout, list[re.Match[str]]](list)
    for parts in found:
        by_layout[_layout_of(parts)].append(parts)
    for layout in sorted(by_layout, key=lambda one: -len(by_layout[one]))[:_MOST_TRIED]:
        if (parser := _parser_for(layout, by_layout[layout])) and any(map(parser, lines)):
            return parser
    return None


def _parser_for(layout: _Layout, same: list[re.Match[str]]) -> Parser | None:
    if layout.quotes > _MOST_QUOTED:
        return None
    head = _head([parts["head"].split() for parts in same])
    has_host = "<host>" in head
    is_quoted = any('"' in parts["middle"] for parts in same)
    middle = r' *+(?:"[^" ]*+" ++(?=")|[^"]*+)' if is_quoted else '[^"]*+'
    if not layout.has_middle:
        middle = " *+"
    elif not has_host and _most(is_host, [parts["middle"].strip('" ') for parts in same]):
        middle, has_host = r' *+"?+(?P<host>[^" ]*+)(?:" | )', True
    tail = _tail([parts["tail"].split('"') for parts in same], layout.quotes, has_host)
    end = "" if layout.has_end else r"(?! ++\S)"
    return _WholeLines(f'(?a:{head}{_TIME}{middle}"{REQUEST_LINE}"{_STATUS}{tail}{end})')


def _layout_of(parts: re.Match[str]) -> _Layout:
    words, pieces = parts["head"].split(), parts["tail"].split('"')
    address = next((place for place, word in enumerate(words) if _is_hop(word)), len(words))
    return _Layout(
        len(pieces) // 2,  # a line that was cut off lacks its last quote
        address,
        any(map(is_host, words[address + 1 : address + 2])),
        has_middle=bool(parts["middle"].strip(" ")),
        has_end=len(pieces) % 2 == 1 and bool(pieces[-1].strip()),
    )


def _most(test: Callable[[str], object], values: Sequence[str]) -> bool:
    return 2 * sum(map(bool, map(test, values))) > len(values)


def _head(rows: list[list[str]]) -> str:
    """The address, with any virtual host beside it. A syslog prefix may come first.

    X-Forwarded-For may stand in its place, and is kept whole, since anyone can write its start.
    """
    columns = list(zip(*rows, strict=False))
    if not columns:
        return ""
    addresses = (n for n, column in enumerate(columns) if _most(_is_hop, column))
    at = next(addresses, max(len(columns) - 3, 0))
    if columns[at + 1 :] and _most(is_address, columns[at + 1]) and _most(_has_port, columns[at]):
        at += 1  # the first was the server's own
    address = r'"?+(?P<address>[^ ,"]*+(?>, ?+[^ ,"]++)*+)\S*+'
    following = columns[at + 1] if columns[at + 1 :] else ()
    is_followed = _most(re.compile(_NAME_OR_ADDRESS).match, following)
    is_known = _most(_is_hop, columns[at])
    may_be_the_user = not columns[at + 2 :]  # as john.doe, who stands last
    if (at or is_followed) and is_known:
        address = f"(?={_START_OF_AN_ADDRESS}){address}"
    if not (is_followed or may_be_the_user):
        address += f"(?! {_NAME_OR_ADDRESS})"
    fields = [r"\S++"] * at + [address]
    if at and _most(lambda value: is_host(value) or _has_port(value), columns[at - 1]):
        fields[at - 1] = r"(?P<host>\S++)"
    elif _most(is_host, following) and (is_known or not may_be_the_user):
        fields.append(r"(?P<host>\S++)")
    return " *+" + " ++".join(fields) + r"[^\[]*+"


def _is_hop(value: str) -> object:
    """An address, alone or in a quoted list."""
    return is_address(value.strip('",'))


def _has_port(value: str) -> object:
    return re.fullmatch(r"[\w.-]+:\d+", value)


def _tail(rows: list[list[str]], quotes: int, has_host: bool) -> str:
    """`rows` are what follows the status, split at each quote."""
    values = [[row[2 * number + 1] for row in rows] for number in range(quotes)]
    names = _name_columns([[v for v in column if v not in ("", "-")] for column in values])
    if has_host:
        names = {number: name for number, name in names.items() if name != "host"}
    groups = (f'(?P<{names[n]}>[^"]*+)' if n in names else '[^"]*+' for n in range(quotes))
    quoted = "".join(f'[^"]*+"{group}"?+' for group in groups)
    next_words = [row[-1].strip().removeprefix("host=").partition(" ")[0] for row in rows]
    if not has_host and "host" not in names.values() and _most(is_host, next_words):
        quoted += r' *+(?>host=)?+(?P<host>[^\s"]*+)'
    return quoted


def _name_columns(columns: list[list[str]]) -> dict[int, str]:
    """Where the values do not tell, the places of the combined format hold."""
    names: dict[int, str] = {}

    def fitting(test: Callable[[str], object]) -> list[int]:
        return [n for n, values in enumerate(columns) if n not in names and _most(test, values)]

    agents = fitting(is_user_agent)
    agent = agents[0] if agents and 1 not in agents else 1
    names[agent] = "agent"
    beside = agent - 1 if agent else 1
    is_blank = beside < len(columns) and not columns[beside]
    referrers = [beside] if is_blank or beside in fitting(is_referrer) else fitting(is_referrer)
    names |= dict.fromkeys(referrers[:1], "referrer")
    proxied = fitting(lambda value: is_address(value.split(",")[0]) and not _has_port(value))
    names |= dict.fromkeys(proxied[:1], "forwarded")
    return names | dict.fromkeys(fitting(is_host)[:1], "host")
