"""What is asked of a site, and how."""

from collections.abc import Callable, Mapping
from typing import IO, Literal, NamedTuple

from maycrawl.catalogue.user_agents import user_agent_of
from maycrawl.gather.net.addresses import reach_needed, system_resolver, system_reverse_resolver
from maycrawl.site.served import Reach
from maycrawl.version import __version__

USER_AGENT = f"maycrawl/{__version__} (robots.txt tester)"
TIMEOUT = 20.0
REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class FetchSettings(NamedTuple):
    timeout: float = TIMEOUT
    user_agent: str = USER_AGENT
    reach: Reach = Reach.ANY
    """No request gets further than this."""
    uses_proxy: bool = True
    has_network: bool = True
    at_once: int = 64
    """More requests wait their turn, and their deadline starts only then."""
    resolver: Callable[[str, int], list[str]] = system_resolver
    reverse_resolver: Callable[[str], str] = system_reverse_resolver
    classify: Callable[[str], Reach] = reach_needed


class Request(NamedTuple):
    url: str
    limit: int
    """At most one decoded byte more than this is kept."""
    reach: Reach = Reach.ANY
    headers: Callable[[str], Mapping[str, str]] | None = None
    """Extra headers for each URL on the way, redirects included."""
    into: IO[bytes] | None = None
    """Takes the body, in place of the response."""
    follows_redirects: bool = True
    wanted_type: Callable[[str], object] | None = None
    """The body of a response whose Content-Type fails this test is not read."""
    method: Literal["GET", "HEAD"] = "GET"
    keeps_error_body: bool = False

    def sent_as(self, token: str) -> "Request":
        """Under that crawler's User-Agent, or for "" under our own."""
        if not token:
            return self
        return self._replace(headers=lambda url: {"user-agent": user_agent_of(token)})
