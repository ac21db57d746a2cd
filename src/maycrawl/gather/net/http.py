"""One HTTP GET or HEAD, with its redirects, under one deadline."""

import asyncio
import encodings.idna  # noqa: F401 (a look-up would load it, and may find no file to spare)
import errno
import io
import socket
import ssl
import string
from collections import deque
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import IO
from urllib.parse import quote_from_bytes

import aiohttp
from aiohttp.http import HttpProcessingError

from maycrawl.errors import FetchError, InvalidURLError, LocalFetchError
from maycrawl.gather.net.credentials import Credentials
from maycrawl.gather.net.messages import REDIRECT_STATUSES, FetchSettings, Request
from maycrawl.gather.net.pool import Pool, Reply
from maycrawl.gather.readers.content_codings import BodyDecoder, DecodingError, compressions_in
from maycrawl.protocol.urls import as_sent, parts_of, resolve_url, without_password
from maycrawl.site.served import MOST_REDIRECTS, Reach, Served
from maycrawl.wording import shorten

_UNKNOWN_ISSUER = (18, 19, 20, 21)  # OpenSSL's codes
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_PAUSES_FOR_RESOURCES = (0.1, 0.3, 1.0)
_BROKEN = (aiohttp.ClientError, HttpProcessingError, OSError, ValueError)
_MOST_BYTES_DRAINED = 65_536
_DRAIN_SECONDS, _ERROR_BODY_SECONDS = 0.1, 0.5


class Client:
    """A fetcher's part that runs on the background loop."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, settings: FetchSettings, credentials: Credentials
    ) -> None:
        self._loop = loop
        self._settings = settings
        self._credentials = credentials
        self._pool = Pool(settings)
        self._submitted: deque[tuple[Request, Future[Served]]] = deque()
        self._running: set[asyncio.Task[None]] = set()
        self._is_woken = False
        self._slots = asyncio.Semaphore(settings.at_once)

    def submit(self, request: Request) -> Future[Served]:
        request = request._replace(url=as_sent(request.url))
        self._submitted.append((request, future := Future[Served]()))
        if not self._is_woken:  # waking the loop for each request costs as much as the request
            self._is_woken = True
            self._loop.call_soon_threadsafe(self._start_submitted)
        return future

    def _start_submitted(self) -> None:
        self._is_woken = False
        while self._submitted:
            request, future = self._submitted.popleft()
            self._running.add(task := self._loop.create_task(self._answer(request, future)))
            task.add_done_callback(self._running.discard)
            future.add_done_callback(partial(self._stop_if_cancelled, task))

    def _stop_if_cancelled(self, task: asyncio.Task[None], future: Future[Served]) -> None:
        if future.cancelled():
            self._loop.call_soon_threadsafe(task.cancel)

    async def _answer(self, request: Request, future: Future[Served]) -> None:
        with suppress(InvalidStateError):  # it was cancelled meanwhile
            try:
                future.set_result(await self._get(request))
            except Exception as error:
                future.set_exception(error)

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
        except TimeoutError:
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
            answer = await self._ask(request, url, reach)
            is_last = not request.follows_redirects or len(redirects) == MOST_REDIRECTS
            if is_last or not answer.location:
                return answer._replace(url=request.url, redirects=redirects)
            redirects.append(url := answer.location)
            reach = answer.reach

    async def _ask(self, request: Request, url: str, reach: Reach) -> Served:
        origin, path = parts_of(url)
        if not origin.startswith("http"):
            raise FetchError("only http and https can be fetched")
        sent = {
            "user-agent": self._settings.user_agent.strip(),
            "accept": "*/*",
            "accept-encoding": "gzip",
            **self._credentials.headers_for(origin),
            **(request.headers(url) if request.headers else {}),
        }
        body, truncated, error_body = io.BytesIO(), False, b""
        async with self._pool.send(request.method, origin, path, sent, reach) as (reply, needed):
            status, kind = reply.status, reply.headers.get("content-type", "")
            if 200 <= status < 300 and (not request.wanted_type or request.wanted_type(kind)):
                truncated = await _read(reply, request.limit, request.into or body)
            elif 400 <= status < 500 and request.keeps_error_body:
                error_body = await _start_of(reply, self._settings.timeout)
            else:
                await _drain(reply)
        headers = [
            (name.decode("latin-1").lower(), value.decode("utf-8", "replace").strip(" \t"))
            for name, value in reply.raw_headers
        ]
        return Served(
            url,
            status,
            headers,
            body.getvalue(),
            truncated=truncated,
            # Once a public server has had a say, nothing private can follow.
            reach=min(reach, needed, Reach.PRIVATE),
            location=_redirect_target(reply, url),
            error_body=error_body,
        )


async def _drain(reply: Reply) -> None:
    """A connection can be used again only once its reply has been read to the end."""
    if reply.content.is_eof():
        return
    room = _MOST_BYTES_DRAINED
    with suppress(*_BROKEN):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while room > 0 and (chunk := await reply.content.readany()):
                room -= len(chunk)


async def _start_of(reply: Reply, timeout: float) -> bytes:
    """The status is the answer, so a slow or broken body must not undo it."""
    body = io.BytesIO()
    with suppress(DecodingError, *_BROKEN):
        async with asyncio.timeout(min(_ERROR_BODY_SECONDS, timeout / 4)):
            await _read(reply, _MOST_BYTES_DRAINED, body)
    return body.getvalue()


def _redirect_target(reply: Reply, url: str) -> str | None:
    if reply.status not in REDIRECT_STATUSES:
        return None
    for name, value in reply.raw_headers:
        if name.lower() == b"location":
            with suppress(InvalidURLError):  # as in browsers, bytes beyond ASCII are escaped
                target = quote_from_bytes(value.strip(), safe=string.punctuation)
                return without_password(resolve_url(target, base=url))
            break
    return None


async def _read(reply: Reply, limit: int, sink: IO[bytes]) -> bool:
    """True if the body went on past the limit."""
    encodings = ",".join(reply.headers.getall("content-encoding", ()))
    decoder = BodyDecoder(compressions_in(encodings), limit, sink)
    while chunk := await reply.content.readany():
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
    for cause in reversed(causes):  # the innermost knows why
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, wanting):
            why = getattr(cause, "verify_message", None) or cause.reason or cause
            is_untrusted = getattr(cause, "verify_code", None) in _UNKNOWN_ISSUER
            return f"TLS failed ({why}{'; SSL_CERT_FILE can name a CA of your own' * is_untrusted})"
    if isinstance(error, aiohttp.ClientConnectorError):
        refused = any(isinstance(cause, ConnectionRefusedError) for cause in causes)
        return f"no connection ({'refused' if refused else error.strerror})"
    # The whole text of such an error names the proxy, with its password.
    words = error.message if isinstance(error, aiohttp.ClientResponseError) else str(error)
    if isinstance(error, aiohttp.InvalidURL | aiohttp.ServerDisconnectedError):
        words = ""
    return f"the connection broke ({' '.join(words.split()) or type(error).__name__})"
