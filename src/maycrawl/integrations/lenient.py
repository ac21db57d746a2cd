"""For hosts whose own parser answers whatever it is asked."""

from typing import Self

from maycrawl.errors import InvalidURLError
from maycrawl.robots import Robots, parse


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


class RobotParser:
    """For ROBOTSTXT_PARSER, and for the signal `robots_parsed`. It needs no Scrapy itself."""

    def __init__(self, robotstxt_body: bytes) -> None:
        self.robots = parse(robotstxt_body)

    @classmethod
    def from_crawler(cls, crawler: object, robotstxt_body: bytes) -> Self:
        return cls(robotstxt_body)

    def allowed(self, url: str | bytes, user_agent: str | bytes) -> bool:
        return allows_leniently(self.robots, _text(url), _text(user_agent))

    def crawl_delay(self, user_agent: str | bytes) -> float | None:
        return self.robots.crawl_delay(_text(user_agent))


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode("utf-8", "replace")
