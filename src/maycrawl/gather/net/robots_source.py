"""Where a crawler gets the robots.txt of a URL, and under which login."""

from typing import NamedTuple

from maycrawl.gather.net.credentials import Credentials
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import login_in, origin_of, resolve_url


class RobotsLogin(NamedTuple):
    """A site may answer each login differently, so each source has a file of its own."""

    origin: str
    login: str | None

    @property
    def url(self) -> str:
        return self.origin + ROBOTS_PATH

    def credentials(self) -> Credentials:
        credentials = Credentials()
        if self.login:
            credentials.keep_login(self.url.replace("//", f"//{self.login}@", 1))
        return credentials

    def headers_for(self, url: str) -> dict[str, str]:
        """For each URL on the way. One on another origin gets no password."""
        return self.credentials().headers_for(origin_of(url))


def source_of(url: str) -> RobotsLogin:
    """The origin is empty for a bare path."""
    origin = origin_of(url) or ""
    return RobotsLogin(origin, login_in(resolve_url(url)) if origin and "@" in url else None)
