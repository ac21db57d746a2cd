"""For settings.py: ADDONS = {"maycrawl.integrations.scrapy.Addon": 100}"""

from typing import TYPE_CHECKING

from maycrawl.integrations.lenient import RobotParser as RobotParser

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
