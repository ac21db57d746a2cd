"""Which software a site runs on, by its URLs or its robots.txt."""

from itertools import islice

from maycrawl.advice import Advice
from maycrawl.robots import Robots
from maycrawl.site.typical import Platform, model
from maycrawl.site.urls import Mark, UrlTable

_MOST_BATCHES = 5
_LINKED = Mark.CRAWL | Mark.LOOK
_ONE_IN = 200
"""Scanners ask every site for every platform's files, and some sites answer 200 to anything."""


def platform_of(text: str, urls: UrlTable) -> Platform | None:
    """`text` is the robots.txt in lower case. Real URLs outrank it, since files get copied."""
    may_tell = urls.sources & (_LINKED | Mark.LOG)
    parts = list(islice(urls.batches(), _MOST_BATCHES)) if may_tell else []
    linked = "\n".join(path for part in parts for path in part.having(_LINKED).paths)
    logged = [path for part in parts for path in part.having(Mark.SERVED).paths]
    everything = "\n".join(logged)
    for one in model().known:
        in_log = sum(map(everything.count, one.in_urls))
        if any(sign in linked for sign in one.in_urls) or in_log * _ONE_IN > len(logged):
            return one._replace(is_seen=True)
    return next((one for one in model().known if any(sign in text for sign in one.in_file)), None)


def preset_offer(platform: Platform | None, robots: Robots) -> str:
    """Empty unless the site has no file, and a preset fits it."""
    if not platform or robots.body.strip() or not (robots.exists or robots.status in (404, 410)):
        return ""
    how = str(Advice.PRESET).format(platform.preset)
    return f"The site runs on {platform.name}, and has no rules. {how}"
