"""For settings.py: ADDONS = {"maycrawl.integrations.scrapy.Addon": 100}"""

from typing import TYPE_CHECKING, Self

from maycrawl.integrations.lenient import allows_leniently
from maycrawl.robots import parse

if TYPE_CHECKING:
    from scrapy.settings import Settings

_STOCK_MIDDLEWARE = "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware"


class Addon:
    """Takes the place of Scrapy's own middleware, which shows a parser no HTTP status."""

    def update_settings(self, settings: "Settings") -> None:
        from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware

        from maycrawl.integrations.scrapy_middleware import RobotsMiddleware

        settings.set("ROBOTSTXT_OBEY", True, "addon")
        settings.set_in_component_priority_dict("DOWNLOADER_MIDDLEWARES", RobotsTxtMiddleware, None)
        # Scrapy 2.14 does not see that the class above and this default are the same.
        settings["DOWNLOADER_MIDDLEWARES_BASE"][_STOCK_MIDDLEWARE] = None
        settings.setdefault_in_component_priority_dict(
            "DOWNLOADER_MIDDLEWARES", RobotsMiddleware, 100
        )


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
