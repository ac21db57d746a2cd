"""For settings.py: ROBOTSTXT_PARSER = "maycrawl.integrations.scrapy.RobotParser" """

from typing import Self

from maycrawl.integrations.lenient import allows_leniently
from maycrawl.robots import parse


class RobotParser:
    """Has the interface of `scrapy.robotstxt.RobotParser`, without importing Scrapy."""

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
