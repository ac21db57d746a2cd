"""Keeps other sites' pages from using this server, and our page from running anything foreign."""

import ipaddress
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from maycrawl.errors import InputError
from maycrawl.web.answering import EncodedReply, refusal
from maycrawl.wording import shorten

_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}
_USUAL_PORTS = {"http": 80, "https": 443}


def as_response(reply: EncodedReply) -> Response:
    if reply.filename:
        attachment = {"content-disposition": f'attachment; filename="{reply.filename}"'}
        return Response(reply.content, 200, attachment, "application/octet-stream")
    return Response(reply.content, reply.status, media_type="application/json")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


class Name(NamedTuple):
    host: str
    port: int | None


def name_in(text: str) -> Name | None:
    """Of `host`, `host:port` or a URL."""
    try:
        parts = urlsplit(text if "//" in text else f"//{text}")
        host, port = parts.hostname, parts.port or _USUAL_PORTS.get(parts.scheme)
        return Name(host.encode("idna").decode(), port) if host and "*" not in host else None
    except ValueError:
        return None


class Guard:
    """`names` are those by which browsers reach the server, perhaps through a proxy."""

    def __init__(self, app: ASGIApp, own_host: str, names: Collection[Name], is_shared: bool):
        self.app = app
        self.names = set(names)
        self.hosts = {own_host.lower(), *(name.host for name in names)}
        self.is_shared = is_shared

    def _objection(self, headers: Headers, method: str) -> str | None:
        authority = headers.get("host", "").lower()
        host = name.host if (name := name_in(authority)) else ""
        # A name can be made to point here by its owner; an address cannot.
        if not (is_loopback(host) or host in self.hosts or (self.is_shared and _address(host))):
            return f"This server does not answer to that name. {_how_to_allow(host)}"
        origin = headers.get("origin", f"http://{authority}").lower()
        # A GET gets only the page's own files, which can then explain a refusal.
        if method == "GET" or origin in (f"http://{authority}", f"https://{authority}"):
            return None
        page = name_in(origin) or Name("", None)
        if page in self.names or Name(page.host, None) in self.names:
            return None
        remedy = _how_to_allow(origin.partition("//")[2])
        return f"Pages from other sites may not use this server. If this is your proxy: {remedy}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        is_http = scope["type"] == "http"
        cause = self._objection(Headers(scope=scope), scope["method"]) if is_http else None
        app = as_response(refusal(403, InputError(cause))) if cause else self.app
        await app(scope, receive, send_with_headers)


def _how_to_allow(name: str) -> str:
    return f"Start `maycrawl serve` with --allow-host {shorten(name) or 'NAME'}."
