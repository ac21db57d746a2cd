"""Loads a page as a visitor and as a crawler, and measures what the crawler loses."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from maycrawl.advice import Advice
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.crawling.actions import acts
from maycrawl.gather.crawling.browser import Asked, Browser, Shown
from maycrawl.gather.crawling.documents import Contents
from maycrawl.gather.crawling.pace import Pace
from maycrawl.gather.crawling.requester import Server
from maycrawl.gather.net.credentials import Credentials
from maycrawl.gather.net.messages import Request
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.html import read_html
from maycrawl.gather.readers.links import absolute
from maycrawl.masking import Mask
from maycrawl.outcome import Gap, Level, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.robots import Robots
from maycrawl.site.graph import LINK, STYLESHEET, Link, Rendering, SiteGraph, shown
from maycrawl.site.served import READ_BY_GOOGLE, Reach, Served
from maycrawl.wording import count, shorten

MOST_REQUESTS = 1000
_FILE_LIMIT, _CACHE_LIMIT = 16 * MEGABYTE, 64 * MEGABYTE
_KINDS = {
    "Stylesheet": STYLESHEET,
    "Script": "script",
    "Font": "font",
    "Image": "image",
    "Media": "media",
    "Document": "frame",
}
_NOT_CONTENT = ("Ping", "CSPViolationReport", "Manifest", "Prefetch")
_OURS_TO_SET = re.compile(
    r"host|user-agent|accept-encoding|connection|content-length|if-.*|proxy-.*"
).fullmatch
_PREFLIGHT_ANSWERS = {
    "origin": "access-control-allow-origin",
    "access-control-request-method": "access-control-allow-methods",
    "access-control-request-headers": "access-control-allow-headers",
}
_DATA_OF_A_PAGE = re.compile(r"/(?:_payload|__data)\.json$")  # of Nuxt and SvelteKit
# Scripts that write no spaces count by the character.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|\w+")


class Renderer:
    """`may_send` says whether the live file of a request's origin lets us send it at all."""

    def __init__(
        self,
        browser: Browser,
        server: Server,
        credentials: Credentials,
        graph: SiteGraph,
        robots_at: Callable[[str, Reach], Robots | None],
        crawlers: Sequence[Crawler],
        *,
        pace: Pace | None = None,
        may_send: Callable[[str, Reach], bool] = lambda url, reach: True,
        screenshots: Path | None = None,
    ) -> None:
        self.browser = browser
        self.server = server
        self.credentials = credentials
        self.graph = graph
        self.robots_at = robots_at
        self.crawlers = crawlers
        self.pace = pace
        self.may_send = may_send
        self.screenshots = screenshots
        self._problems: dict[str, Problem] = {}
        self._unsent: dict[str, None] = {}
        self._withheld: dict[str, None] = {}
        self._cache: dict[tuple[str, str], Served] = {}
        self._cached_bytes = 0

    @property
    def problems(self) -> list[Problem]:
        found = list(self._problems.values())
        for requests, why in (
            (self._unsent, "since only GET and HEAD are sent, and none that act."),
            (self._withheld, f"since the live file forbids them. {Advice.FETCH_BLOCKED}"),
        ):
            if requests:
                message = (
                    f"The browser went without {count(len(requests), 'request')}, such as "
                    f"{shorten(next(iter(requests)))}, {why} Visitors may see more."
                )
                gap = Gap.of("unsent-requests", "", requests)
                found.append(Problem("warning", "resource-missing", message, gap))
        return found

    def __call__(self, page: Served, document: Contents) -> Contents:
        """The document, with what its scripts added."""
        visit = _Load(page)
        seen = self._load(visit)
        if seen is None:
            return document
        views, measured = [seen], len(self.graph.renderings)
        for crawler in self.crawlers:
            as_crawler = _Load(page, crawler)
            is_same = not any(self._forbids(crawler, url, page.reach) for url in visit.sent)
            is_same &= not (visit.oversized and crawler.dialect == "google")
            if theirs := seen if is_same else self._load(as_crawler):
                pictures = self._save(page.url, crawler.token, seen, theirs)
                self.graph.renderings.append(
                    _measured(page.url, crawler.token, seen, theirs, pictures)
                )
                views += [] if is_same else [theirs]
            visit.needed |= as_crawler.needed
            visit.prefetched |= as_crawler.prefetched
            visit.unsent |= as_crawler.unsent
            visit.withheld |= as_crawler.withheld
        links, rules = [*document.links, *visit.needed], list(document.rules)
        unfollowed = set(document.unfollowed)
        for view in views:  # an app may add a noindex only when its data is refused
            with suppress(InputError):
                late = read_html(view.html.encode("utf-8", "replace"), page.url, page.url, "utf-8")
                links += late.links
                rules += late.rules
                unfollowed.update(late.unfollowed)
        links = _one_kind_each(document.links, links)
        if not any(one.lost_share for one in self.graph.renderings[measured:]):
            links = _without_prefetches(links, visit.prefetched)
        if not all(self.graph.is_kept_out(page.url, rules, crawler) for crawler in self.crawlers):
            needed = {url for url, _ in links}
            self._unsent |= visit.unsent
            self._withheld |= {url: None for url in visit.withheld if url in needed}
        return Contents("html", list(dict.fromkeys(rules)), links, unfollowed, hash(seen.text))

    def _load(self, load: "_Load") -> Shown | None:
        seen = self.browser.load(load.page.url, partial(self._answer, load), bool(self.screenshots))
        if seen is None:
            self._tell("error", "hung", f"The browser hung or crashed on {shown(load.page.url)}.")
        return seen

    def _tell(self, level: Level, sort: str, message: str) -> None:
        """One message of each sort."""
        self._problems.setdefault(sort, Problem(level, "fetch-failed", message))

    def _forbids(self, crawler: Crawler, url: str, reach: Reach) -> bool:
        robots = self.robots_at(origin_of(url) or "", reach)
        return robots is not None and not robots.allows(url, crawler)

    async def _answer(self, load: "_Load", asked: Asked) -> Served | None:
        page, url = load.page, absolute(asked.url, load.page.url)
        load.requests += 1
        if url == page.url and asked.method == "GET" and asked.resource_type == "Document":
            return self._as_read(load, page)
        if load.requests > MOST_REQUESTS:
            self._tell(
                "error",
                "many",
                f"{shown(page.url)} makes over the limit of {MOST_REQUESTS:,} requests.",
            )
            return None
        is_favicon = asked.resource_type == "Other" and "image/" in asked.headers.get("Accept", "")
        if not url or is_favicon or asked.resource_type in _NOT_CONTENT:
            return None
        headers = {name.lower(): value for name, value in asked.headers.items()}
        if asked.method == "OPTIONS" and "access-control-request-method" in headers:
            return _preflight(url, headers)
        load.needed[url, _KINDS.get(asked.resource_type, "data")] = None
        if _says_prefetch(headers):
            load.prefetched.add(url)
        if asked.method not in ("GET", "HEAD") or acts(request_path(url)):
            load.unsent[f"{asked.method} {shown(url)}"] = None
            return None
        # A public file must not lead inward by a redirect, even on a private page.
        reach = min(page.reach, load.redirected.get(url, page.reach))
        if not await asyncio.to_thread(self.may_send, url, reach):
            load.withheld[url] = None
            return None
        if load.crawler is not None and (
            await asyncio.to_thread(self._forbids, load.crawler, url, reach)
        ):
            return None
        load.sent[url] = None
        response = await self._fetch(url, asked.method == "HEAD", headers, reach)
        if response and response.location:
            load.redirected[response.location] = response.reach
        is_code_or_text = asked.resource_type not in ("Image", "Media", "Font")
        return self._as_read(load, response) if response and is_code_or_text else response

    def _as_read(self, load: "_Load", response: Served) -> Served:
        """Google reads only the start of a large file."""
        if len(response.body) <= READ_BY_GOOGLE:
            return response
        load.oversized = True
        if not (load.crawler and load.crawler.dialect == "google"):
            return response
        message = f"{shorten(shown(response.url))} is over 2 MB, and Google reads only that much."
        self._tell("warning", "oversized", message)
        return response._replace(body=response.body[:READ_BY_GOOGLE])

    async def _fetch(
        self, url: str, is_head: bool, headers: dict[str, str], reach: Reach
    ) -> Served | None:
        key = (url, f"{is_head} {headers.get('accept')} {headers.get('range')}")
        if key in self._cache:
            return self._cache[key]
        given = self.credentials.headers_for(origin_of(url))
        passed_on = {
            n: v
            for n, v in headers.items()
            if not _OURS_TO_SET(n) and n not in given and v.isascii()
        }
        request = Request(
            url,
            _FILE_LIMIT,
            reach,
            lambda _: passed_on,
            follows_redirects=False,
            method="HEAD" if is_head else "GET",
        )
        pace = self.pace if self.graph.is_own(url) else None
        await asyncio.sleep(pace.take_turn() if pace else 0)
        try:
            response = await asyncio.wrap_future(
                await asyncio.to_thread(self.server.submit, request)
            )
        except FetchError as error:
            self._tell("warning", type(error).__name__, str(error))
            return None
        if pace:
            pace.note(response)
        self._remember(key, response)
        return response

    def _remember(self, key: tuple[str, str], response: Served) -> None:
        self._cache[key] = response
        self._cached_bytes += len(response.body) + 2000
        while self._cached_bytes > _CACHE_LIMIT and self._cache:
            self._cached_bytes -= len(self._cache.pop(next(iter(self._cache))).body) + 2000

    def _save(self, url: str, token: str, visitors: Shown, crawlers: Shown) -> list[str]:
        if not (self.screenshots and visitors.picture and crawlers.picture):
            return []
        both = self.browser.side_by_side({"A visitor": visitors.picture, token: crawlers.picture})
        stem, who = (
            re.sub(r"[^\w-]+", "-", text, flags=re.ASCII).strip("-")[:80]
            for text in (Mask(self.credentials.secrets)(request_path(url)), token)
        )
        pictures = {
            "visitor": visitors.picture,
            who or "other": crawlers.picture,
            f"visitor-and-{who or 'other'}": both,
        }
        paths = {
            self.screenshots / f"{stem or 'home'}-{name}.png": data
            for name, data in pictures.items()
        }
        for path, data in paths.items():
            path.write_bytes(data)
        return list(map(str, paths))


class _Load:
    """One load of a page: as a crawler, or without one as a visitor."""

    def __init__(self, page: Served, crawler: Crawler | None = None) -> None:
        self.page = page
        self.crawler = crawler
        self.requests = 0
        self.prefetched: set[str] = set()
        self.oversized = False
        self.needed: dict[Link, None] = {}
        self.sent: dict[str, None] = {}
        self.unsent: dict[str, None] = {}
        self.withheld: dict[str, None] = {}
        self.redirected: dict[str, Reach] = {}


def _preflight(url: str, headers: dict[str, str]) -> Served:
    """It is answered here, since it is neither GET nor HEAD. The real answer still has to agree."""
    agreed = [
        (answer, headers[name]) for name, answer in _PREFLIGHT_ANSWERS.items() if name in headers
    ]
    agreed.append(("access-control-allow-credentials", "true"))
    return Served(url, 204, agreed, b"", [], False, Reach.PUBLIC)


def _says_prefetch(headers: dict[str, str]) -> bool:
    purposes = (headers.get(name, "") for name in ("purpose", "sec-purpose"))
    return any("prefetch" in text for text in (*headers, *purposes))


def _without_prefetches(links: Sequence[Link], declared: Collection[str]) -> list[Link]:
    """An app asks early for the pages that it links to. The page at hand does without them."""

    def page_of(url: str) -> str:
        return _DATA_OF_A_PAGE.sub("", url.partition("?")[0]).rstrip("/")

    linked = {page_of(url) for url, kind in links if kind == LINK}
    return [
        (url, kind)
        for url, kind in links
        if kind != "data" or not (url in declared or "_rsc=" in url or page_of(url) in linked)
    ]


def _one_kind_each(in_markup: Sequence[Link], links: Sequence[Link]) -> list[Link]:
    """The browser calls a preloaded or prefetched file data, where the markup knows better."""
    known = {url for url, kind in in_markup if kind in _KINDS.values()}
    return [(url, kind) for url, kind in links if kind != "data" or url not in known]


def _measured(
    url: str, token: str, visitors: Shown, crawlers: Shown, pictures: list[str]
) -> Rendering:
    words, theirs = (Counter(_WORD.findall(seen.text.lower())) for seen in (visitors, crawlers))
    links = set(visitors.links)
    lost_links = len(links - set(crawlers.links))
    return Rendering(
        url, token, words.total(), (words - theirs).total(), len(links), lost_links, pictures
    )
