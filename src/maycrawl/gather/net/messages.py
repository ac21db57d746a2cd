"""What is asked of a site."""

from collections.abc import Callable, Mapping
from typing import IO, Literal, NamedTuple

from maycrawl.site.served import Reach

REDIRECT_STATUSES = (301, 302, 303, 307, 308)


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
