"""How a site answers when it is asked in other ways: at its other hosts, and as each crawler."""

import re
from collections.abc import Mapping

from maycrawl.errors import FetchError, InputError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import Request
from maycrawl.gather.net.robots_file import robots_request
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Served
from maycrawl.site.site import Comparisons

_HOME_START = 1024
_BROWSER = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; {})"
CRAWLER_USER_AGENTS = {
    "Googlebot": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "Bingbot": "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
    **{
        token: _BROWSER.format(f"{token}/1.0")
        for token in ("GPTBot", "OAI-SearchBot", "ClaudeBot", "Claude-SearchBot", "PerplexityBot")
    },
}


def ask_otherwise(
    file: RobotsFile, fetcher: Fetcher, variants: bool, as_crawlers: bool
) -> Comparisons:
    if file.served is None:
        raise InputError("--variants and --as-crawlers need a site, not a file.")
    origins = sibling_origins(file.origin or "") if variants else []
    agents = CRAWLER_USER_AGENTS if as_crawlers else {}
    again = robots_request(file.served.url, file.reach)
    home = Request(f"{file.origin}/", _HOME_START, file.reach)
    let_in = {t: _sending(home, agents[t]) for t in agents if file.robots.allows("/", t)}
    return Comparisons(
        _answers({one: robots_request(one + ROBOTS_PATH, file.reach) for one in origins}, fetcher),
        _answers({token: _sending(again, agents[token]) for token in agents}, fetcher),
        _answers({"": home, **let_in} if as_crawlers else {}, fetcher),
    )


def sibling_origins(origin: str) -> list[str]:
    scheme, _, authority = origin.partition("://")
    host = re.sub(r":\d+$", "", authority)
    port = authority.removeprefix(host)
    hosts = [host]
    if "." in host and not re.fullmatch(r"[\d.]+|\[.*\]", host):
        hosts.append(host.removeprefix("www.") if host.startswith("www.") else f"www.{host}")
    schemes = [scheme] if port else ["https", "http"]  # one port speaks one scheme
    origins = [f"{scheme}://{host}{port}" for scheme in schemes for host in hosts]
    return [other for other in origins if other != origin]


def _sending(request: Request, user_agent: str) -> Request:
    return request._replace(headers=lambda url: {"user-agent": user_agent})


def _answers(requests: Mapping[str, Request], fetcher: Fetcher) -> dict[str, Served]:
    return {
        label: Served(requests[label].url, 0, error=str(answer))
        if isinstance(answer, FetchError)
        else answer
        for label, answer in fetcher.get_each(requests, at_once=2).items()
    }
