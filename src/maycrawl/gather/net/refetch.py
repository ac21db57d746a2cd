"""How a site answers when it is asked in other ways: at its other hosts, and as each crawler."""

import re
from collections.abc import Mapping

from maycrawl.catalogue.user_agents import USER_AGENTS
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import Request
from maycrawl.gather.net.robots_file import robots_request
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Served
from maycrawl.site.site import Comparisons

_PAGE_START = 4096


def ask_otherwise(
    file: RobotsFile, fetcher: Fetcher, variants: bool, as_crawlers: bool, inner: str | None
) -> Comparisons:
    """`inner` is a page other than the home page."""
    if file.served is None:
        raise InputError("--variants and --as-crawlers need a site, not a file.")
    origins = sibling_origins(file.origin or "") if variants else []
    tokens = list(USER_AGENTS) if as_crawlers else []
    again = robots_request(file.served.url, file.reach)

    def page_as_each(url: str | None) -> dict[str, Served]:
        if not (url and tokens):
            return {}
        page = Request(url, _PAGE_START, file.reach)
        let_in = [token for token in tokens if file.robots.allows(url, token)]
        return _answers({token: page.sent_as(token) for token in ("", *let_in)}, fetcher)

    return Comparisons(
        _answers({one: robots_request(one + ROBOTS_PATH, file.reach) for one in origins}, fetcher),
        _answers({token: again.sent_as(token) for token in tokens}, fetcher),
        page_as_each(f"{file.origin}/"),
        page_as_each(inner),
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


def _answers(requests: Mapping[str, Request], fetcher: Fetcher) -> dict[str, Served]:
    return {
        label: Served(requests[label].url, 0, error=str(answer))
        if isinstance(answer, FetchError)
        else answer
        for label, answer in fetcher.get_each(requests, at_once=2).items()
    }
