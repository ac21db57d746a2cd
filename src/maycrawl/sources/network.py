"""How to fetch and what came back. Importing this loads no HTTP library."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from maycrawl.errors import InputError
from maycrawl.protocol.urls import origin_of, with_scheme
from maycrawl.version import __version__

USER_AGENT = f"maycrawl/{__version__} (robots.txt tester)"
TIMEOUT = 20.0
MOST_REDIRECTS = 5

_HEADER_NAME = r"[!#$%&'*+.^_`|~0-9A-Za-z-]+"


class Reach(IntEnum):
    """Which addresses a fetch may connect to. Each includes those before it."""

    PUBLIC = 0
    PRIVATE = 1
    """Loopback and private networks, but not link-local, where cloud metadata lives."""
    ANY = 2
    """For a host that the user named."""


def reach_needed(address: str) -> Reach:
    import ipaddress

    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # Mapped, 6to4 and NAT64 addresses lead to the IPv4 address inside them.
        carries_ipv4 = int(ip) >> 32 in (0, 0x64FF9B << 64) and int(ip) > 1
        inner = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if carries_ipv4 else None
        ip = ip.ipv4_mapped or ip.sixtofour or inner or ip
    if ip.is_link_local or ip.is_multicast:
        return Reach.ANY
    is_site_local = isinstance(ip, ipaddress.IPv6Address) and ip.is_site_local
    return Reach.PUBLIC if ip.is_global and not is_site_local else Reach.PRIVATE


def system_resolver(host: str, port: int) -> list[str]:
    import socket

    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


class Network:
    """The settings of one run's fetches."""

    def __init__(
        self,
        timeout: float = TIMEOUT,
        user_agent: str = USER_AGENT,
        headers: Iterable[str] = (),
        reach: Reach = Reach.ANY,
        resolver: Callable[[str, int], list[str]] = system_resolver,
        classify: Callable[[str], Reach] = reach_needed,
    ) -> None:
        self.timeout = timeout
        self.user_agent = user_agent.strip()
        if not re.fullmatch("[ -~]+", self.user_agent):
            raise InputError("The User-Agent must be printable ASCII.")
        self.reach = reach
        self.resolver = resolver
        self.classify = classify
        self._headers = dict(_header(header) for header in headers)
        self._named_origins: set[str] = set()
        self._logins: dict[str, str] = {}

    def name_site(self, url: str) -> None:
        """The user named this URL, so its origin, and no other, gets the extra headers."""
        absolute = with_scheme(url)
        if not absolute or not (origin := origin_of(absolute)):
            return
        self._named_origins.add(origin)
        if login := re.match(r"\w+://([^/?#]*)@", absolute):
            from base64 import b64encode
            from urllib.parse import unquote_to_bytes

            pair = login[1] if ":" in login[1] else login[1] + ":"
            self._logins[origin] = "Basic " + b64encode(unquote_to_bytes(pair)).decode()

    @property
    def has_named_site(self) -> bool:
        return bool(self._named_origins)

    def headers_for(self, origin: str | None) -> dict[str, str]:
        if origin not in self._named_origins:
            return {}
        login = {"authorization": self._logins[origin]} if origin in self._logins else {}
        return self._headers | login

    @property
    def secrets(self) -> list[str]:
        return [*self._headers.values(), *self._logins.values()]


def _header(text: str) -> tuple[str, str]:
    found = re.fullmatch(rf"\s*({_HEADER_NAME}) *:[ \t]*([!-~][ -~]*)", text)
    if not found:  # the text is not repeated: it may be a password
        raise InputError('--header needs a header like "Name: value", in printable ASCII.')
    return found[1].lower(), found[2].strip()


class Response(NamedTuple):
    url: str
    """As asked for, without a password."""
    status: int
    """Still a 3xx when the redirects led nowhere."""
    headers: list[tuple[str, str]]
    """With lower-case names."""
    body: bytes
    """Empty unless the status is 2xx."""
    redirects: list[str]
    """Each URL that was redirected to."""
    truncated: bool
    reach: Reach
    """How far links in this response may lead."""

    @property
    def final_url(self) -> str:
        return self.redirects[-1] if self.redirects else self.url

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def header(self, name: str) -> str:
        return ", ".join(value for key, value in self.headers if key == name)

    @property
    def max_age(self) -> int | None:
        found = re.search(r'(?<![\w-])max-age="?(\d{1,15})', self.header("cache-control").lower())
        return int(found[1]) if found else None
