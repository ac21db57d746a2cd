"""Headers and passwords, each kept to the origins that the user named."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy

from maycrawl.errors import InputError, InvalidURLError
from maycrawl.masking import MASK, is_secret_parameter
from maycrawl.protocol.urls import login_in, origin_of, with_scheme, without_password

_SHORTEST_SECRET, _SHORTEST_COOKIE_SECRET = 4, 8
_HEADER_NAME = r"[!#$%&'*+.^_`|~0-9A-Za-z-]+"
_IS_NO_SECRET = re.compile(
    r"accept(?:-\w+)?|host|origin|referer|user-agent|from|via|cache-control|pragma|sec-[\w-]+"
    r"|x-forwarded-\w+|x-real-ip|x-requested-with|content-\w+"
).fullmatch


class Credentials:
    def __init__(self, headers: Iterable[str] = ()) -> None:
        self._headers = dict(map(_header, headers))
        self._named_origins: set[str] = set()
        self._logins: dict[str, str] = {}
        self._got_headers: set[bool] = set()
        self.secrets = {one for header in self._headers.items() for one in _secrets_in(*header)}

    def name_sites(self, urls: Iterable[str]) -> None:
        """Their origins get the headers.

        Only the command line and the configuration name sites. A list, a link or a redirect
        never does.
        """
        for url in urls:
            with suppress(InvalidURLError):  # whoever uses it gives the error
                self._named_origins.update(filter(None, [_origin(url)]))

    def keep_login(self, url: str) -> str:
        """A password in the URL is sent to that origin, and to no other. Returns the rest."""
        login = login_in(url)
        if login and (origin := _origin(url)):
            from base64 import b64encode
            from urllib.parse import unquote, unquote_to_bytes

            pair = login if ":" in login else login + ":"
            self._logins[origin] = "Basic " + b64encode(unquote_to_bytes(pair)).decode()
            self.secrets.update(_secrets_in("authorization", self._logins[origin]))
            self.secrets.update(_secrets_in("password", unquote(pair.partition(":")[2])))
        return without_password(url)

    def only_for(self, urls: Collection[str]) -> "Credentials":
        """What a worker on another machine needs to fetch these, and no more."""
        origins = {origin_of(url) for url in urls if url.lower().startswith("http")}
        if not origins & self._named_origins:
            return Credentials()
        narrowed = copy(self)
        narrowed._logins, narrowed.secrets = {}, set()
        return narrowed

    @property
    def were_headers_unused(self) -> bool:
        """Requests went out, and none to an origin that was named."""
        return bool(self._headers) and self._got_headers == {False}

    def headers_for(self, origin: str | None) -> dict[str, str]:
        self._got_headers.add(origin in self._named_origins)
        headers = self._headers if origin in self._named_origins else {}
        login = {"authorization": self._logins[origin]} if origin in self._logins else {}
        return headers | login

    def redact(self, text: str) -> str:
        """For text from a server, which may echo the request."""
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, MASK)
        return text


def _secrets_in(name: str, value: str) -> Iterator[str]:
    """A value such as "1" is no secret, and neither is a cookie such as `lang=de`."""
    if name == "cookie":
        for cookie, _, content in (pair.strip().partition("=") for pair in value.split(";")):
            if len(content) >= _SHORTEST_COOKIE_SECRET or is_secret_parameter(cookie, content):
                yield from (content, content.strip('"'))
    elif not _IS_NO_SECRET(name):
        without_scheme = value.rpartition(" ")[2]  # as in `Bearer ...`
        yield from (one for one in (value, without_scheme) if len(one) >= _SHORTEST_SECRET)


def _origin(url: str) -> str | None:
    absolute = with_scheme(url)
    return origin_of(absolute) if absolute else None


def _header(text: str) -> tuple[str, str]:
    found = re.fullmatch(rf"\s*({_HEADER_NAME}) *:[ \t]*([!-~][ -~]*)", text)
    if not found:  # the text is not repeated: it may be a password
        raise InputError('--header needs a header like "Name: value", in printable ASCII.')
    return found[1].lower(), found[2].strip()
