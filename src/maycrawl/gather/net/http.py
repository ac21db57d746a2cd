"""One HTTP GET or HEAD, with its redirects, under one deadline."""

import asyncio
import errno
import io
import socket
import ssl
from concurrent.futures import Future
from contextlib import aclosing, suppress
from typing import IO

import httpcore2
import httpx2

from maycrawl.errors import FetchError, InvalidURLError, LocalFetchError
from maycrawl.gather.net.credentials import Credentials
from maycrawl.gather.net.messages import REDIRECT_STATUSES, FetchSettings, Request
from maycrawl.gather.net.pool import Pool
from maycrawl.gather.readers.content_codings import BodyDecoder, DecodingError, compressions_in
from maycrawl.protocol.urls import resolve_url, split_url, without_password
from maycrawl.site.served import MOST_REDIRECTS, Reach, Served
from maycrawl.wording import shorten

_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_PAUSES_FOR_RESOURCES = (0.1, 0.3, 1.0)
_BROKEN = (
    httpcore2.NetworkError,
    httpcore2.ProtocolError,
    httpcore2.ProxyError,
    httpx2.InvalidURL,
    OSError,
    UnicodeError,
)
_MOST_BYTES_DRAINED = 65_536
_DRAIN_SECONDS, _ERROR_BODY_SECONDS = 0.1, 0.5
_UNREAD = httpx2.AsyncByteStream()  # without a stream, httpx2 would decode an empty body at once


class Client:
    """A fetcher's part that runs on the background loop."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, settings: FetchSettings, credentials: Credentials
    ) -> None:
        self._loop = loop
        self._settings = settings
        self._credentials = credentials
        self._pool = Pool(settings)
        self._slots = asyncio.Semaphore(settings.at_once)

    def submit(self, request: Request) -> Future[Served]:
        request = request._replace(url=without_password(resolve_url(request.url)))
        return asyncio.run_coroutine_threadsafe(self._get(request), self._loop)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._pool.close(), self._loop)

    async def _get(self, request: Request) -> Served:
        async with self._slots:
            for pause in _PAUSES_FOR_RESOURCES:
                with suppress(LocalFetchError):
                    return await self._get_once(request)
                await asyncio.sleep(pause)
            return await self._get_once(request)

    async def _get_once(self, request: Request) -> Served:
        kind = FetchError
        try:
            async with asyncio.timeout(self._settings.timeout):
                return await self._follow(request)
        except (TimeoutError, httpcore2.TimeoutException):
            cause = f"timed out after {self._settings.timeout:g} seconds"
        except DecodingError as error:
            cause = f"the body would not decode ({error})"
        except (FetchError, *_BROKEN) as error:
            if shortage := _shortage_behind(error):
                kind, cause = LocalFetchError, f"this machine could not ask ({shortage})"
            elif isinstance(error, FetchError):
                kind, cause = type(error), str(error)
            else:
                cause = _describe(error)
        cause = self._credentials.redact(cause)  # a malformed reply may echo the request
        raise kind(f"Could not fetch {shorten(request.url)}: {shorten(cause, 300)}.")

    async def _follow(self, request: Request) -> Served:
        url, reach = request.url, min(request.reach, self._settings.reach)
        redirects: list[str] = []
        while True:
            raw, needed = await self._pool.send(self._wire_request(request, url), reach)
            # Once a public server has had a say, nothing private can follow.
            reach = min(reach, needed, Reach.PRIVATE)
            body, truncated, error_body = io.BytesIO(), False, b""
            async with aclosing(raw):
                reply = httpx2.Response(raw.status, headers=raw.headers, stream=_UNREAD)
                kind = reply.headers.get("content-type", "")
                encoding = reply.headers.get("content-encoding", "")
                if reply.is_success and (not request.wanted_type or request.wanted_type(kind)):
                    truncated = await _read(raw, encoding, request.limit, request.into or body)
                elif reply.is_client_error and request.keeps_error_body:
                    error_body = await _start_of(raw, encoding, self._settings.timeout)
                else:
                    await _drain(raw)
            target = _redirect_target(reply, url)
            if not target or not request.follows_redirects or len(redirects) == MOST_REDIRECTS:
                break
            redirects.append(url := target)
        headers = [(name.lower(), value) for name, value in reply.headers.multi_items()]
        return Served(
            request.url,
            reply.status_code,
            headers,
            body.getvalue(),
            redirects,
            truncated,
            reach,
            target,
            error_body=error_body,
        )

    def _wire_request(self, request: Request, url: str) -> httpcore2.Request:
        origin, path = split_url(url)
        server = httpx2.URL(origin or "")
        if server.scheme not in ("http", "https"):
            raise FetchError("only http and https can be fetched")
        headers = {
            "host": server.netloc.decode(),
            "user-agent": self._settings.user_agent.strip(),
            "accept": "*/*",
            "accept-encoding": "gzip",
            **self._credentials.headers_for(origin),
            **(request.headers(url) if request.headers else {}),
        }
        target = httpcore2.URL(
            scheme=server.raw_scheme, host=server.raw_host, port=server.port, target=path
        )
        return httpcore2.Request(request.method, target, headers=list(headers.items()))


async def _drain(raw: httpcore2.Response) -> None:
    """A connection can be used again only once its reply has been read to the end."""
    room = _MOST_BYTES_DRAINED
    with suppress(*_BROKEN):
        async with asyncio.timeout(_DRAIN_SECONDS):
            async for chunk in raw.aiter_stream():
                if (room := room - len(chunk)) < 0:
                    break


async def _start_of(raw: httpcore2.Response, content_encoding: str, timeout: float) -> bytes:
    """The status is the answer, so a slow or broken body must not undo it."""
    body = io.BytesIO()
    with suppress(DecodingError, *_BROKEN):
        async with asyncio.timeout(min(_ERROR_BODY_SECONDS, timeout / 4)):
            await _read(raw, content_encoding, _MOST_BYTES_DRAINED, body)
    return body.getvalue()


def _redirect_target(reply: httpx2.Response, url: str) -> str | None:
    if reply.status_code not in REDIRECT_STATUSES or "location" not in reply.headers:
        return None
    try:
        return without_password(resolve_url(reply.headers.get_list("location")[0], base=url))
    except InvalidURLError:
        return None


async def _read(
    raw: httpcore2.Response, content_encoding: str, limit: int, sink: IO[bytes]
) -> bool:
    """True if the body went on past the limit."""
    decoder = BodyDecoder(compressions_in(content_encoding), limit, sink)
    async for chunk in raw.aiter_stream():
        decoder.feed(chunk)
        if decoder.is_past_limit:
            return True
    decoder.finish()
    return False


def _causes(error: BaseException | None) -> list[BaseException]:
    if error is None:
        return []
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    earlier = (*members, error.__cause__ or error.__context__)
    return [error, *(cause for one in earlier for cause in _causes(one))]


def _shortage_behind(error: Exception) -> str | None:
    causes = _causes(error)
    if any(isinstance(cause, socket.gaierror) for cause in causes):
        try:  # a resolver that cannot open its files reports an unknown name
            socket.socket().close()
        except OSError as refusal:
            causes.append(refusal)
    return next(
        (c.strerror for c in causes if isinstance(c, OSError) and c.errno in _SHORTAGES), None
    )


def _describe(error: Exception) -> str:
    causes, wanting = _causes(error), (ssl.SSLWantReadError, ssl.SSLWantWriteError)
    for cause in causes:
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, wanting):
            return f"TLS failed ({getattr(cause, 'verify_message', None) or cause.reason or cause})"
    if isinstance(error, httpcore2.ConnectError):
        refused = any(isinstance(cause, ConnectionRefusedError) for cause in causes)
        return f"no connection ({'refused' if refused else error})"
    return f"the connection broke ({str(error) or type(error).__name__})"
