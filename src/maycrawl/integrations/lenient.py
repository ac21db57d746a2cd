"""For hosts whose own parser answers whatever it is asked."""

from maycrawl.errors import InvalidURLError
from maycrawl.robots import Robots


def allows_leniently(robots: Robots, url: str, user_agent: str) -> bool:
    """A relative path counts from the root, and `//host/path` is a link, as urllib has it."""
    user_agent = user_agent.lstrip("@ ")  # not one of our sets
    try:
        return robots.allows("https:" + url if url.startswith("//") else url, user_agent)
    except InvalidURLError:
        from urllib.parse import urlsplit

        try:
            parts = urlsplit(url)
            path = parts.path.removeprefix("/") + ("?" + parts.query if parts.query else "")
            return robots.allows("/" + path, user_agent)
        except ValueError:
            return False
