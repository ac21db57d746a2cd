"""Connections that are kept for reuse, and made only to addresses that passed the guard."""

import asyncio
import ssl
import time
import urllib.request
from collections.abc import Iterable
from functools import cache
from typing import Any

import httpcore2
import httpx2

from maycrawl.errors import FetchError, PrivateAddressError
from maycrawl.gather.net.background import in_thread
from maycrawl.gather.net.messages import FetchSettings
from maycrawl.site.served import Reach

_LOOK_UP_LIFE = 60.0
_MOST_LOOK_UPS_KEPT = 1000
_IDLE_LIFE = 15.0
_MOST_IDLE = 12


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
        return await asyncio.shield(self._look_ups[key][1])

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


class _GuardedBackend(httpcore2.AsyncNetworkBackend):
    """Connects to a checked address, not to the name, so a second look-up cannot differ."""

    def __init__(self, guard: AddressGuard, reach: Reach) -> None:
        self.guard = guard
        self.reach = reach

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        addresses = await self.guard.permitted(host, port, self.reach)
        for address in addresses:
            is_last = address == addresses[-1]
            patience = None if is_last else self.guard.settings.timeout / 3
            try:
                return await httpcore2.AnyIOBackend().connect_tcp(
                    address.partition("%")[0], port, patience
                )
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                if is_last:
                    raise
        raise FetchError(f"{host} has no address")


class Pool:
    def __init__(self, settings: FetchSettings) -> None:
        self.settings = settings
        self.guard = AddressGuard(settings)
        self._tls = tls_context()
        self._pools: dict[Reach | str, httpcore2.AsyncConnectionPool] = {}
        """By proxy or by reach, so that no request inherits a connection that it may not make."""

    async def send(
        self, request: httpcore2.Request, reach: Reach
    ) -> tuple[httpcore2.Response, Reach]:
        """The reply, and the reach that its server's address needs."""
        if proxy := await self._proxy_for(request.url.origin, reach):
            return await _send(self._pool(proxy), request), Reach.PUBLIC
        reply = await _send(self._pool(reach), request)
        # If the server has hung up already, the narrowest reach is the safe guess.
        peer = reply.extensions["network_stream"].get_extra_info("server_addr")
        return reply, self.settings.classify(peer[0]) if peer else Reach.PUBLIC

    async def close(self) -> None:
        for pool in list(self._pools.values()):
            await pool.aclose()

    def _pool(self, route: Reach | str) -> httpcore2.AsyncConnectionPool:
        if route not in self._pools:
            self._pools[route] = httpcore2.AsyncConnectionPool(
                ssl_context=self._tls,
                max_connections=None,
                max_keepalive_connections=_MOST_IDLE,
                keepalive_expiry=_IDLE_LIFE,
                proxy=_parsed_proxy(route) if isinstance(route, str) else None,
                network_backend=None
                if isinstance(route, str)
                else _GuardedBackend(self.guard, route),
            )
        return self._pools[route]

    async def _proxy_for(self, origin: httpcore2.Origin, reach: Reach) -> str | None:
        """The environment's proxy is for public hosts."""
        host, proxies = origin.host.decode(), urllib.request.getproxies()
        proxy = proxies.get(origin.scheme.decode()) or proxies.get("all")
        if not proxy or not self.settings.uses_proxy or urllib.request.proxy_bypass(host):
            return None
        try:
            addresses = await self.guard.permitted(host, origin.port, reach)
        except FetchError:
            if reach is not Reach.ANY:
                raise
            addresses = []  # only the proxy may know the name
        if any(self.settings.classify(address) is not Reach.PUBLIC for address in addresses):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _parsed_proxy(url: str) -> httpcore2.Proxy:
    if not url.lower().startswith(("http://", "https://")):
        raise FetchError("the proxy in the environment is not an HTTP proxy")
    proxy = httpx2.Proxy(url)
    return httpcore2.Proxy(str(proxy.url), auth=proxy.raw_auth)


async def _send(
    pool: httpcore2.AsyncConnectionPool, request: httpcore2.Request
) -> httpcore2.Response:
    """A server may close an idle connection just as we use it. That is no fault, so ask again."""
    is_reused = True

    async def notice(event: str, details: object) -> None:
        nonlocal is_reused
        if event == "connection.connect_tcp.started":
            is_reused = False

    request.extensions = {"trace": notice}
    while True:
        try:
            return await pool.handle_async_request(request)
        except (httpcore2.RemoteProtocolError, httpcore2.ReadError, httpcore2.WriteError):
            if not is_reused:
                raise


@cache
def tls_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
