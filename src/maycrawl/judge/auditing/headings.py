"""Each check's title and cost, read from headings.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_BLOCKS = ("site", "pages", "crawler", "rendering", "links", "discovery", "files")


class CheckHeading(NamedTuple):
    title: str
    cost: str
    rank: int
    """The lower, the more it costs."""
    is_a_block: bool = False
    """The fault keeps crawlers from something."""


ALLOW_LIST = CheckHeading(
    "Only the crawlers that the file names are let in",
    "If that is not meant, every other search engine and service is kept out by mistake.",
    99,
)
"""For `site-blocked`, where Googlebot and Bingbot are among those."""


@cache
def headings() -> dict[str, CheckHeading]:
    data = tomllib.loads(
        files("maycrawl.judge.auditing").joinpath("headings.toml").read_text("utf-8")
    )
    costs = data["costs"]
    return {
        id: CheckHeading(title, costs[cost], list(costs).index(cost), cost in _BLOCKS)
        for id, (title, cost) in data["checks"].items()
    }


def heading_of(id: str) -> CheckHeading:
    return headings()[id]
