"""Lists of network addresses: an operator's JSON, a page that holds it, or plain text."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from itertools import accumulate

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.wording import shorten

LIST_LIMIT = 16 * MEGABYTE
Address = IPv4Address | IPv6Address

_RANGE = r"(?:\d{1,3}(?:\.\d{1,3}){3}|[\dA-Fa-f]{0,4}(?::[\dA-Fa-f]{0,4}){2,7})(?:/\d{1,3})?"
_IS_TIME = re.compile(r"\d\d?:\d\d:\d\d").fullmatch
_IPV4_START = 0xFFFF << 32


class Ranges:
    def __init__(self, texts: Iterable[str]) -> None:
        """Raises ValueError."""
        networks = (ip_network(text, strict=False) for text in texts)
        spans = sorted((_number(one[0]), _number(one[-1])) for one in networks)
        self._starts = [start for start, _ in spans]
        self._ends = list(accumulate((end for _, end in spans), max))

    def __contains__(self, address: Address) -> bool:
        before = bisect_right(self._starts, _number(address))
        return before > 0 and _number(address) <= self._ends[before - 1]


def _number(address: Address) -> int:
    return int(address) + (_IPV4_START if address.version == 4 else 0)


def address_in(text: str) -> Address | None:
    """As a log writes one, perhaps with a port."""
    text = text.strip()
    if found := re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", text):
        text = found[1] or found[2]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address


def read_ranges(data: bytes, label: str) -> Ranges:
    text = data.decode(json.detect_encoding(data), "replace")
    if text.lstrip()[:1] in "{[<":
        text = text.replace("\\/", "/").replace("&quot;", '"')
        found = re.findall(rf'"({_RANGE})\\?"', text)
    else:
        found = re.findall(rf"(?<![\w.:/])({_RANGE})(?![\w.:/])", re.sub("#.*", "", text))
    if not (found := [one for one in found if not _IS_TIME(one)]):
        raise InputError(f"{label} holds no address, or range such as 66.249.64.0/27.")
    try:
        return Ranges(found)
    except ValueError as error:
        wrong = str(error).split("'")[1]
        line = text.count("\n", 0, text.find(wrong)) + 1
        raise InputError(f'{label}, line {line}: "{shorten(wrong)}" is no address.') from None
