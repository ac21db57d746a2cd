"""Connections that are kept for reuse, and made only to addresses that passed the guard."""

import asyncio
import os
import socket
import ssl
import time
import urllib.request
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache

import aiohttp
import truststore
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.connector import Connection
from yarl import URL

from maycrawl.errors import FetchError, PrivateAddressError
from maycrawl.gather.net.background import in_thread
from maycrawl.gather.net.messages import FetchSettings
from maycrawl.site.served import Reach

_LOOK_UP_LIFE = 60.0
_MOST_LOOK_UPS_KEPT = 1000
_IDLE_LIFE = 15.0
_MOST_IDLE_HOSTS = 12
_LONGEST_HEADER, _MOST_HEADERS = 100_000, 1000


class AddressGuard:
    def __init__(self, settings: FetchSettings) -> None:
        self.settings = settings
        self._look_ups: dict[tuple[str, int], tuple[float, asyncio.Future[list[str]]]] = {}

    async def addresses(self, host: str, port: int) -> list[str]:
        """Requests that are under way together, or soon after, share one look-up."""
        key, now = (host, port), time.monotonic()
        if key not in self._look_ups or self._look_ups[key][0] < now:
            if len(self._look_ups) >= _MOST_LOOK_UPS_KEPT:
                del self._look_ups[next(iter(self._look_ups))]
            started = asyncio.wrap_future(in_thread(lambda: self.settings.resolver(host, port)))
            started.add_done_callback(lambda done: self._forget_failure(key, done))
            self._look_ups[key] = (now + _LOOK_UP_LIFE, started)
        look_up = self._look_ups[key][1]
        return look_up.result() if look_up.done() else await asyncio.shield(look_up)

    def _forget_failure(self, key: tuple[str, int], done: asyncio.Future[list[str]]) -> None:
        if done.exception():
            self._look_ups.pop(key, None)

    async def permitted(self, host: str, port: int, reach: Reach) -> list[str]:
        try:
            addresses = await self.addresses(host, port)
        except OSError as error:
            cause = error.strerror or error
            raise FetchError(f"the name {host} did not resolve ({cause})") from error
        permitted = [address for address in addresses if self.settings.classify(address) <= reach]
        if addresses and not permitted:
            is_public_only = self.settings.reach is Reach.PUBLIC
            why = (
                "and only public ones may be fetched here"
                if is_public_only
                else "which a link or redirect from a site may not reach"
            )
            raise PrivateAddressError(f"refused: {host} is a private address, {why}")
        return permitted


class _GuardedResolver(AbstractResolver):
    """A connection goes to a checked address, so a second look-up cannot differ."""

    def __init__(self, guard: AddressGuard, reach: Reach) -> None:
        self.guard = guard
        self.reach = reach

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address.partition("%")[0],
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self.guard.permitted(host, port, self.reach)
        ]

    async def close(self) -> None:
        """It holds nothing."""


class Reply(aiohttp.ClientResponse):
    peer: str | None = None
    """The server's address, unless it has hung up already."""

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        address = connection.transport and connection.transport.get_extra_info("peername")
        self.peer = address[0] if address else None
        return await super().start(connection)


_Route = tuple[str, Reach | str]
"""An origin with a proxy or a reach, so that no request inherits a connection it may not make."""


class Pool:
    def __init__(self, settings: FetchSettings) -> None:
        self.settings = settings
        self.guard = AddressGuard(settings)
        self._proxies = urllib.request.getproxies() if settings.uses_proxy else {}
        self._sessions: dict[_Route, aiohttp.ClientSession] = {}
        self._users: Counter[_Route] = Counter()
        self._idle: dict[_Route, None] = {}
        """The oldest first. aiohttp would keep a socket for each of thousands of hosts."""

    @asynccontextmanager
    async def send(
        self, method: str, origin: str, path: str, headers: Mapping[str, str], reach: Reach
    ) -> AsyncIterator[tuple[Reply, Reach]]:
        """The reply, and the reach that its server's address needs."""
        scheme, _, authority = origin.partition("://")
        url = URL.build(scheme=scheme, authority=authority, path=path, encoded=True)
        host, port = url.raw_host or "", url.port or 0
        # aiohttp asks no resolver about a host that is an address, so the guard is asked here too.
        proxy = await self._proxy_for(scheme, host, port, reach)
        if not proxy and not await self.guard.permitted(host, port, reach):
            raise FetchError(f"{host} has no address")
        session = self._take(route := (origin, proxy or reach))
        try:
            async with session.request(
                method, url, headers=headers, allow_redirects=False, proxy=proxy
            ) as reply:
                assert isinstance(reply, Reply)
                is_known = reply.peer and not proxy  # else the narrowest reach is the safe guess
                yield reply, self.settings.classify(reply.peer or "") if is_known else Reach.PUBLIC
        finally:
            if unused := self._give_back(route):
                await unused.close()

    async def close(self) -> None:
        for session in list(self._sessions.values()):
            await session.close()

    def _take(self, route: _Route) -> aiohttp.ClientSession:
        origin, way = route
        if route not in self._sessions:
            connector = aiohttp.TCPConnector(
                resolver=None if isinstance(way, str) else _GuardedResolver(self.guard, way),
                use_dns_cache=False,
                ssl=tls_context() if "https:" in f"{origin} {way}" else True,
                limit=0,
                keepalive_timeout=_IDLE_LIFE,
            )
            self._sessions[route] = aiohttp.ClientSession(
                connector=connector,
                response_class=Reply,
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),  # the caller has one deadline for all
                auto_decompress=False,
                max_line_size=_LONGEST_HEADER,
                max_field_size=_LONGEST_HEADER,
                max_headers=_MOST_HEADERS,
            )
        self._idle.pop(route, None)
        self._users[route] += 1
        return self._sessions[route]

    def _give_back(self, route: _Route) -> aiohttp.ClientSession | None:
        """Returns a session that is to be closed, if too many are idle."""
        self._users[route] -= 1
        if not self._users[route]:
            del self._users[route]
            self._idle[route] = None
        if len(self._idle) <= _MOST_IDLE_HOSTS:
            return None
        del self._idle[oldest := next(iter(self._idle))]
        return self._sessions.pop(oldest)

    async def _proxy_for(self, scheme: str, host: str, port: int, reach: Reach) -> str | None:
        """The environment's proxy is for public hosts."""
        proxy = self._proxies.get(scheme) or self._proxies.get("all")
        if not proxy or urllib.request.proxy_bypass(host):
            return None
        try:
            addresses = await self.guard.permitted(host, port, reach)
        except FetchError:
            if reach is not Reach.ANY:
                raise
            addresses = []  # only the proxy may know the name
        if any(self.settings.classify(address) is not Reach.PUBLIC for address in addresses):
            return None
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        if not proxy.lower().startswith(("http://", "https://")):
            raise FetchError("the proxy in the environment is not an HTTP proxy")
        return proxy


@cache
def tls_context() -> ssl.SSLContext:
    """It trusts what the system does, or else what the environment names."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return ssl.create_default_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
