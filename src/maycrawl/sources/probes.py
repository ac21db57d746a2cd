"""A live file as the audit sees it: how it was served, and how it answers when asked otherwise."""

import copy
import re

from maycrawl.auditing.subject import Live, Probe
from maycrawl.errors import FetchError, InputError
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.sources.network import Network
from maycrawl.sources.robots_file import RobotsFile, fetch_robots

_BROWSER = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; {})"
CRAWLER_USER_AGENTS = {
    "Googlebot": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "Bingbot": "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)",
    **{
        token: _BROWSER.format(f"{token}/1.0")
        for token in ("GPTBot", "OAI-SearchBot", "ClaudeBot", "Claude-SearchBot", "PerplexityBot")
    },
}


def live_facts(
    file: RobotsFile, network: Network, variants: bool = False, as_crawlers: bool = False
) -> Live | None:
    response = file.response
    if response is None:
        if variants or as_crawlers:
            raise InputError("--variants and --as-crawlers need a site, not a file.")
        return None
    siblings = {
        origin: (network, origin + ROBOTS_PATH) for origin in sibling_origins(file.origin or "")
    }
    impostors = {
        token: (_sending(network, user_agent), response.url)
        for token, user_agent in CRAWLER_USER_AGENTS.items()
    }
    return Live(
        response.url,
        response.redirects,
        response.header("content-type"),
        response.max_age,
        file.is_below_root,
        response.truncated,
        _probe(siblings, file) if variants else (),
        _probe(impostors, file) if as_crawlers else (),
    )


def sibling_origins(origin: str) -> list[str]:
    scheme, _, authority = origin.partition("://")
    host, port = re.sub(r":\d+$", "", authority), re.search(r":\d+$|$", authority)
    hosts = [host]
    if "." in host and not re.fullmatch(r"[\d.]+|\[.*\]", host):
        hosts.append(host.removeprefix("www.") if host.startswith("www.") else f"www.{host}")
    suffix = port[0] if port else ""
    schemes = [scheme] if suffix else ["https", "http"]  # one port speaks one scheme
    return [other for s in schemes for h in hosts if (other := f"{s}://{h}{suffix}") != origin]


def _sending(network: Network, user_agent: str) -> Network:
    other = copy.copy(network)
    other.user_agent = user_agent
    return other


def _probe(requests: dict[str, tuple[Network, str]], first: RobotsFile) -> list[Probe]:
    from maycrawl.sources import http

    files = http.fetch_each(lambda job: fetch_robots(*job, first.reach), requests.values(), 2)
    return [
        Probe(label, None, str(file)) if isinstance(file, FetchError) else Probe(label, file.robots)
        for label, file in zip(requests, files, strict=True)
    ]
