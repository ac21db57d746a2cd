"""One HTTP GET, with its redirects, under one deadline and the address guard."""

import asyncio
import io
import ssl
import threading
import urllib.request
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from concurrent.futures import Future
from contextlib import aclosing
from functools import cache
from typing import IO, Any, TypeVar

import httpx2

from maycrawl.errors import FetchError, InvalidURLError
from maycrawl.protocol.urls import resolve_url, split_url, without_password
from maycrawl.sources.network import MOST_REDIRECTS, Network, Reach, Response
from maycrawl.wording import shorten

T = TypeVar("T")
Item = TypeVar("Item")

_REDIRECTS = (301, 302, 303, 307, 308)
# Servers do send the last two, and browsers take them to mean no encoding.
_DECODABLE = frozenset({"", "identity", "gzip", "deflate", "none", "utf-8"})


async def get(
    network: Network,
    url: str,
    *,
    limit: int,
    reach: Reach = Reach.ANY,
    headers_by_url: Callable[[str], Mapping[str, str]] | None = None,
    into: IO[bytes] | None = None,
) -> Response:
    """Keeps at most `limit` + 1 decoded bytes, in `into` if given and else in the response."""
    url = without_password(resolve_url(url))
    try:
        async with asyncio.timeout(network.timeout):
            return await _follow(
                network, url, limit, min(reach, network.reach), headers_by_url, into
            )
    except (TimeoutError, httpx2.TimeoutException):
        cause = f"timed out after {network.timeout:g} seconds"
    except httpx2.DecodingError as error:
        cause = f"the body would not decode ({error})"
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        cause = _describe(error)
    except FetchError as error:
        cause = str(error)
    for secret in network.secrets:  # a malformed reply is quoted, and may echo the request
        cause = cause.replace(secret, "***") if len(secret) > 3 else cause
    raise FetchError(f"Could not fetch {shorten(url)}: {shorten(cause, 300)}.")


async def _follow(
    network: Network,
    url: str,
    limit: int,
    reach: Reach,
    headers_by_url: Callable[[str], Mapping[str, str]] | None,
    into: IO[bytes] | None,
) -> Response:
    redirects: list[str] = []
    while True:
        here = redirects[-1] if redirects else url
        reply, needed = await _send(
            network, here, reach, headers_by_url(here) if headers_by_url else {}
        )
        # Once a public server has had a say, nothing private can follow.
        reach = min(reach, needed, Reach.PRIVATE)
        async with aclosing(reply):
            target = _redirect_target(reply, here)
            if target and len(redirects) < MOST_REDIRECTS:
                redirects.append(target)
                continue
            buffer = io.BytesIO()
            truncated = reply.is_success and await _read(reply, limit, into or buffer)
        headers = [(name.lower(), value) for name, value in reply.headers.multi_items()]
        return Response(
            url, reply.status_code, headers, buffer.getvalue(), redirects, truncated, reach
        )


def _redirect_target(reply: httpx2.Response, url: str) -> str | None:
    if reply.status_code not in _REDIRECTS or "location" not in reply.headers:
        return None
    try:
        return without_password(resolve_url(reply.headers.get_list("location")[0], base=url))
    except InvalidURLError:
        return None


async def _read(reply: httpx2.Response, limit: int, sink: IO[bytes]) -> bool:
    """True if the body went on past the limit."""
    for encoding in reply.headers.get("content-encoding", "").lower().split(","):
        if encoding.strip() not in _DECODABLE:
            raise httpx2.DecodingError(f"unknown Content-Encoding {encoding.strip()}")
    room = limit + 1
    async for chunk in reply.aiter_bytes():
        room -= sink.write(chunk[:room])
        if not room:
            return True
    return False


async def _send(
    network: Network, url: str, reach: Reach, extra: Mapping[str, str]
) -> tuple[httpx2.Response, Reach]:
    """Connects to a checked address, not to the name, so a second look-up cannot differ."""
    origin, path = split_url(url)
    target = httpx2.URL(origin or "")
    if target.scheme not in ("http", "https"):
        raise FetchError("only http and https can be fetched")
    host = target.raw_host.decode()
    headers = {
        "host": target.netloc.decode(),
        "user-agent": network.user_agent,
        "accept": "*/*",
        "accept-encoding": "gzip",
        "connection": "close",
        **network.headers_for(origin),
        **extra,
    }
    proxy = _proxy_for(target.scheme, host) if network.reach is Reach.ANY else None
    port = target.port or (443 if target.scheme == "https" else 80)
    addresses = await _permitted_addresses(network, host, port, reach, bool(proxy))
    if proxy and not any(network.classify(address) for address in addresses):
        try:
            transport = httpx2.AsyncHTTPTransport(verify=_tls(), proxy=proxy)
        except (ValueError, ImportError):
            raise FetchError("the proxy in the environment is not an HTTP proxy") from None
        request = httpx2.Request("GET", url, headers=headers)
        return await transport.handle_async_request(request), Reach.PUBLIC
    for address in addresses:
        is_last = address == addresses[-1]
        extensions = {
            "sni_hostname": host,
            "target": path.encode(),
            "timeout": {"connect": None if is_last else network.timeout / 3},
        }
        pinned = target.copy_with(host=address.partition("%")[0])
        request = httpx2.Request("GET", pinned, headers=headers, extensions=extensions)
        try:
            reply = await httpx2.AsyncHTTPTransport(verify=_tls()).handle_async_request(request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            if is_last or _tls_error(error):
                raise
        else:
            return reply, network.classify(address)
    raise FetchError(f"{host} has no address")


async def _permitted_addresses(
    network: Network, host: str, port: int, reach: Reach, has_proxy: bool
) -> list[str]:
    try:
        addresses = await asyncio.wrap_future(in_thread(lambda: network.resolver(host, port)))
    except OSError as error:
        if has_proxy and reach is Reach.ANY:  # behind a proxy, only the proxy may know the name
            return []
        raise FetchError(f"the name {host} did not resolve ({error.strerror or error})") from None
    permitted = [address for address in addresses if network.classify(address) <= reach]
    if addresses and not permitted:
        why = "this server" if network.reach is Reach.PUBLIC else "a link or redirect from a site"
        raise FetchError(f"refused: {host} is a private address, which {why} may not reach")
    return permitted


def _proxy_for(scheme: str, host: str) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _causes(error: BaseException | None) -> list[BaseException]:
    return [error, *_causes(error.__cause__ or error.__context__)] if error else []


def _tls_error(error: BaseException) -> ssl.SSLError | None:
    wanting = (ssl.SSLWantReadError, ssl.SSLWantWriteError)
    failures = (c for c in _causes(error) if isinstance(c, ssl.SSLError))
    return next((failure for failure in failures if not isinstance(failure, wanting)), None)


def _describe(error: Exception) -> str:
    if tls := _tls_error(error):
        return f"TLS failed ({getattr(tls, 'verify_message', None) or tls.reason or tls})"
    if isinstance(error, httpx2.ConnectError):
        refused = any(isinstance(cause, ConnectionRefusedError) for cause in _causes(error))
        return f"no connection ({'refused' if refused else error})"
    return f"the connection broke ({str(error) or type(error).__name__})"


def in_thread(work: Callable[[], T]) -> Future[T]:
    """A daemon thread: a pool's would keep the process waiting on a stuck name look-up."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work_and_report() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work_and_report, daemon=True).start()
    return future


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Wait for a coroutine, also where an event loop already runs, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return in_thread(lambda: asyncio.run(coroutine)).result()
    return asyncio.run(coroutine)


def fetch_each(
    fetch: Callable[[Item], Awaitable[T]], items: Iterable[Item], at_once: int = 6
) -> list[T | FetchError]:
    """A few at a time, in order; one failure does not stop the rest."""

    async def fetch_all() -> list[T | FetchError]:
        slots = asyncio.Semaphore(at_once)

        async def one(item: Item) -> T | FetchError:
            async with slots:
                try:
                    return await fetch(item)
                except FetchError as error:
                    return error

        return await asyncio.gather(*map(one, items))

    return run(fetch_all())
