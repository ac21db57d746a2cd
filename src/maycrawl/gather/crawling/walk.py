"""From some pages to everything that they need and, in a crawl, to every page that they lead to."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.errors import FetchError, InputError, LocalFetchError, PrivateAddressError
from maycrawl.gather.crawling.actions import acts
from maycrawl.gather.crawling.documents import (
    SITEMAP_LIMIT,
    Contents,
    may_be_html,
    read_document,
    read_sitemap,
)
from maycrawl.gather.crawling.folder import PAGE_LIMIT
from maycrawl.gather.crawling.frontier import Due, Frontier, is_no_page, shape_of
from maycrawl.gather.crawling.pace import Pace
from maycrawl.gather.crawling.requester import GaveUpError, Requester, Server
from maycrawl.gather.crawling.troubles import Troubles
from maycrawl.gather.net.fetcher import Answer
from maycrawl.gather.net.messages import Request
from maycrawl.gather.readers.css import read_css
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.gather.readers.logs.meanings import host_of
from maycrawl.outcome import Gap, Level
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.formats import is_html
from maycrawl.protocol.page_rules import says_nofollow
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.site.graph import (
    LINK,
    PAGE_KINDS,
    SHAPE_THE_PAGE,
    SITEMAP,
    STYLESHEET,
    Link,
    Page,
    ReadSitemap,
    SiteGraph,
    shown,
)
from maycrawl.site.served import MOST_REDIRECTS, Reach, Served
from maycrawl.wording import count, shorten

MOST_REFERENCES = 2_000_000
MOST_FILES = 1000
"""Of stylesheets, of sitemaps, and of other files. A larger crawl may fetch one for each page."""

PAGE, PROBE = "page", "probe"
"""The tasks besides SITEMAP and STYLESHEET. A probe only asks whether a file redirects."""


def _any_url(url: str) -> bool:
    return True


_GOOGLEBOT = Crawler("Googlebot")


class Itinerary(NamedTuple):
    follows_links: bool = False
    most_pages: int = 1
    most_files: Mapping[str, int] = {}
    """By task, where it is not the usual number."""
    page_limit: int = PAGE_LIMIT
    sitemap_limit: int = SITEMAP_LIMIT
    most_entries: int | None = None
    """Of one sitemap."""
    seconds: float = math.inf
    may_fetch: Callable[[str], bool] = _any_url
    """Whether the live file lets us."""
    fetches_blocked: bool = False
    is_open: Callable[[str], bool] = _any_url
    """To the crawlers that are judged. A page that is closed to them and to us leads no further."""
    render: Callable[[Served, Contents], Contents] | None = None
    on_progress: Callable[[int, int], None] = lambda done, known: None


class _Errand(NamedTuple):
    task: str
    url: str
    request: Request
    redirects: Sequence[str] = ()
    due: Due | None = None
    statuses: Sequence[int] = ()


class Walk:
    """Use once."""

    def __init__(self, graph: SiteGraph, server: Server, plan: Itinerary, pace: Pace) -> None:
        self.graph = graph
        self.plan = plan
        self.reach_of: dict[str, Reach] = {}
        """By other origin: how far the document that named it may lead."""
        self.was_interrupted = False
        self._stays_on_origin = graph.breadth != "page"
        self._troubles = Troubles()
        self._requester = Requester[_Errand](server, pace, is_patient=plan.follows_links)
        self._requester.deadline = time.monotonic() + plan.seconds
        self._frontier = Frontier()
        self._reach = Reach.PUBLIC
        self._urgent: deque[_Errand] = deque()
        self._probes: deque[tuple[str, Reach]] = deque()
        self._asked: set[str] = set()
        self._offered: set[str] = set()
        self._unfollowed: dict[str, None] = {}
        self._counts: Counter[str] = Counter()
        self._pages_done = 0

    def run(self, starts: Sequence[str], reach: Reach, sitemaps: Mapping[str, bool]) -> None:
        """The first start is read alone, since it may redirect to another origin.

        `sitemaps` says of each whether it is declared, or only a guess.
        """
        self._reach = reach
        try:
            self._start(starts[0])
            self._drain(self._next_of_the_first_page)
            if self.graph.is_own(self.graph.pages[0].final_url):
                for url, is_declared in sitemaps.items():
                    self._queue_sitemap(url, url if is_declared else "", self._reach)
                for url in starts[1:]:
                    self._start(url)
                self._drain(self._next_errand)
        except GaveUpError as cause:
            self._troubles.stopped("fetch-failed", f"Stopped early, since {cause}.")
        except KeyboardInterrupt:
            self.was_interrupted = True
            self._troubles.stopped("limit-reached", "Interrupted: these are the results so far.")
        self._tell_what_is_left()

    def _tell_what_is_left(self) -> None:
        troubles, frontier, origin = self._troubles, self._frontier, self.graph.origin
        if self._counts[PAGE] >= self.plan.most_pages and frontier.take():
            message = (
                f"Stopped at the limit of {count(self.plan.most_pages, 'page')}, with at least "
                f"{len(frontier) + 1:,} more to read. {Advice.MORE_PAGES}"
            )
            troubles.stopped("limit-reached", message, len(frontier) + 1)
        troubles.add_all("warning", "traps", [origin + path for path in frontier.traps])
        troubles.add_all("gap", "copies", [origin + path for path in frontier.copies])
        unread = [url for url in self._unfollowed if url not in self._offered]
        troubles.add_all("gap", "nofollow", [u for u in unread if request_path(u) not in frontier])
        if self.graph.has_pages and not self.plan.render:
            self.graph.problems.append(Gap("scripts", "what scripts load").told(Advice.RENDER))
        self.graph.problems += troubles.finish(sum(page.is_html for page in self.graph.pages))

    def _start(self, url: str) -> None:
        self._frontier.claim(request_path(url))
        self._counts[PAGE] += 1
        if self._is_permitted(url, PAGE):
            self._urgent.append(self._errand(PAGE, url, self._reach, Due(request_path(url))))
        else:
            self.graph.add(Page(url))

    def _drain(self, next_errand: Callable[[], _Errand | None]) -> None:
        for errand, answer in self._requester.answers(next_errand):
            self._receive(errand, answer)
            if self.graph.size > MOST_REFERENCES:
                raise GaveUpError(f"the site refers to over the limit of {MOST_REFERENCES:,} URLs")

    def _next_of_the_first_page(self) -> _Errand | None:
        return self._urgent.popleft() if self._urgent and not self.graph.pages else None

    def _next_errand(self) -> _Errand | None:
        if self._urgent:
            return self._urgent.popleft()
        if self._counts[PAGE] < self.plan.most_pages and (due := self._frontier.take()):
            self._counts[PAGE] += 1
            return self._errand(PAGE, self.graph.origin + due.path, self._reach, due)
        while self._probes:
            url, reach = self._probes.popleft()
            if self._has_room(PROBE, url):
                return self._errand(PROBE, url, reach)
        return None

    def _has_room(self, task: str, url: str) -> bool:
        self._counts[task] += 1
        most = self.plan.most_files.get(task, max(MOST_FILES, self.plan.most_pages))
        if self._counts[task] > most:
            self._troubles.add("warning" if task == PROBE else "error", "too-many", url)
        return self._counts[task] <= most

    def _errand(self, task: str, url: str, reach: Reach, due: Due | None = None) -> _Errand:
        limit = {SITEMAP: self.plan.sitemap_limit, PROBE: 0}.get(task, self.plan.page_limit)
        is_crawled_page = task == PAGE and self.plan.follows_links
        wanted = _no_type if task == PROBE else may_be_html if is_crawled_page else None
        request = Request(url, limit, reach, follows_redirects=False, wanted_type=wanted)
        return _Errand(task, url, request, (), due)

    def _is_permitted(self, url: str, task: str) -> bool:
        """A sitemap may lie on any host. All else stays on the site."""
        if self._stays_on_origin and not self.graph.is_own(url):
            if task == STYLESHEET and not self.plan.render:
                self._troubles.add("gap", "other-hosts", url)
            return task == SITEMAP
        if self.plan.fetches_blocked or self.plan.may_fetch(url):
            return True
        if task != PROBE and not (task == PAGE and is_no_page(url)):
            self.graph.withheld[url] = task
        return False

    def _queue(self, task: str, url: str, reach: Reach, is_urgent: bool = True) -> None:
        if url in self._asked or acts(request_path(url)) or not self._is_permitted(url, task):
            return
        self._asked.add(url)
        if not is_urgent:
            self._probes.append((url, reach))
        elif self._has_room(task, url):
            self._urgent.append(self._errand(task, url, reach))

    def _queue_sitemap(self, url: str, declared: str, reach: Reach) -> None:
        self.graph.sitemaps.setdefault(url, ReadSitemap(declared))
        self._queue(SITEMAP, url, reach)

    def _receive(self, errand: _Errand, answer: Answer) -> None:
        if isinstance(answer, Served) and answer.location:
            errand = errand._replace(
                redirects=[*errand.redirects, answer.location],
                statuses=[*errand.statuses, answer.status],
            )
            self._note_origin(answer.location, answer.reach)
            if self._follows(errand, answer.location):
                request = errand.request._replace(url=answer.location, reach=answer.reach)
                self._urgent.appendleft(errand._replace(request=request))
                return
        if errand.task in (STYLESHEET, PROBE) and errand.redirects:
            self.graph.redirects[errand.url] = errand.redirects
        if errand.task == SITEMAP:
            contents = self._read_sitemap(errand, answer)
        else:
            contents = self._read(errand, answer)
        if errand.task == PAGE or contents.form == "sitemap":
            self._add_page(errand, answer, contents)

    def _follows(self, errand: _Errand, target: str) -> bool:
        if target in (errand.url, *errand.redirects[:-1]) or len(errand.redirects) > MOST_REDIRECTS:
            is_fatal = not self.plan.follows_links and errand.task == PAGE
            message = f"{shorten(errand.url)} redirects in a loop, or more than five times."
            self._troubles.add(
                "error" if is_fatal else "warning", "redirect-loops", errand.url, message
            )
            return False
        path = request_path(target)
        if (self._stays_on_origin and acts(path)) or not self._is_permitted(target, errand.task):
            return False
        return errand.task != PAGE or not self.plan.follows_links or self._frontier.claim(path)

    def _read(self, errand: _Errand, answer: Answer) -> Contents:
        if isinstance(answer, FetchError) or not answer.ok:
            self._tell_unread(errand, answer)
            return Contents("unread")
        if not self.graph.pages and not self._stays_on_origin:
            self.graph.origin = origin_of(answer.url) or self.graph.origin
        if answer.truncated:
            message = _too_large(answer.url, errand.request.limit)
            self._troubles.add(
                "warning" if self.plan.follows_links else "error", "cut-off", answer.url, message
            )
        try:
            if errand.task == PAGE:
                return read_document(answer)
            if errand.task == STYLESHEET:
                links = read_css(answer.body, answer.url, shown(answer.url), answer.charset)
                self.graph.add_stylesheet(errand.url, links)
                self._visit(links, answer.reach)
        except InputError as error:
            self._tell_unread(errand, error)
        return Contents("unread")

    def _tell_unread(self, errand: _Errand, answer: Answer | InputError) -> None:
        """A page that is simply not there hides nothing, and a broken one may."""
        url, is_first = shown(errand.request.url), not self.graph.pages
        sort = "unread-pages" if errand.task == PAGE else "unread-files"
        worth_telling = ("failing", "absent") if self.graph.breadth == "page" else ("failing",)
        if not isinstance(answer, Served):
            self._troubles.add(
                "warning" if errand.task == PROBE else "error", sort, url, str(answer)
            )
        elif answer.location or (errand.task == PROBE and answer.kind not in worth_telling):
            return
        elif answer.is_turned_away and not is_first:
            self._troubles.refused(answer)
        elif errand.task != PAGE:
            is_serious = errand.task == STYLESHEET and answer.kind == "failing"
            message = f"The file {url} {answer.words}, so it was not read."
            self._troubles.add("error" if is_serious else "warning", sort, url, message)
        elif is_first or answer.kind == "failing":
            advice = f" {Advice.PASSWORD}" if answer.is_turned_away else ""
            self._troubles.add("error", sort, url, f"{url} {answer.words}: no page.{advice}")

    def _read_sitemap(self, errand: _Errand, answer: Answer) -> Contents:
        """A fault that crawlers meet too makes it dead. One that may hide URLs is a gap."""
        contents, url = Contents("unread"), errand.url
        if isinstance(answer, FetchError):
            # From a site on this machine's own network, we cannot tell that we are online.
            is_sure = self._reach is Reach.PUBLIC or host_of(url) == host_of(self.graph.origin)
            is_ours = isinstance(answer, LocalFetchError | PrivateAddressError)
            fault, is_dead, is_gap = str(answer), is_sure and not is_ours, True
        elif not answer.ok:
            fault = "" if answer.location else f"The sitemap {shown(url)} {answer.words}."
            is_dead = not answer.is_turned_away and answer.status != 429
            is_gap = answer.kind != "absent"
        elif answer.truncated:
            contents = read_sitemap(answer, self.plan.most_entries)
            fault, is_dead, is_gap = _too_large(url, errand.request.limit), False, True
        else:
            contents = read_sitemap(answer, self.plan.most_entries)
            fault = contents.fault or ("" if contents.links else f"The sitemap {url} lists no URL.")
            is_dead, is_gap = True, bool(contents.fault) and not is_html(answer.body)
        declared = self.graph.sitemaps[url].declared
        if fault and is_dead:
            self.graph.sitemaps[url] = ReadSitemap(declared, fault)
        if fault and is_gap:
            level: Level = "error" if declared else "gap"
            if isinstance(answer, Served) and answer.is_turned_away:
                fault += " That may apply only to maycrawl, which therefore could not see it."
                self._troubles.add(level, "refused-sitemaps", url, fault)
            else:
                self._troubles.add(level, "unread-sitemaps", url, fault)
        return contents if contents.links else Contents("unread")

    def _add_page(self, errand: _Errand, answer: Answer, contents: Contents) -> None:
        served = answer if isinstance(answer, Served) else None
        leads_on = served is not None and served.ok and self._leads_on(served.url, errand.task)
        if served and leads_on:
            if not self.graph.pages:
                self._reach, self._requester.pulse = served.reach, errand.request
            if self.plan.render and contents.form in ("html", "shell"):
                contents = self.plan.render(served, contents)
        status = served.status if served else None
        is_challenged = served is not None and served.kind == "challenged"
        page = Page(
            errand.url,
            errand.redirects,
            status,
            contents.form,
            contents.rules,
            errand.statuses,
            is_challenged,
        )
        if served and leads_on:
            self._add_links(page, errand, contents, served.reach)
        else:
            self.graph.add(page, filter(self._is_a_way_out, contents.links))
        self._pages_done += errand.task == PAGE
        found = min(self._counts[PAGE] + len(self._frontier), self.plan.most_pages)
        self.plan.on_progress(self._pages_done, found)

    def _is_a_way_out(self, link: Link) -> bool:
        """From a blocked page to an open one. It is noted, and not followed."""
        url, kind = link
        return kind == LINK and self.graph.is_own(url) and self.plan.is_open(url)

    def _leads_on(self, url: str, task: str) -> bool:
        if task == SITEMAP or self.plan.may_fetch(url) or self.plan.is_open(url):
            return True
        if not is_no_page(url):
            self.graph.withheld[url] = PAGE
        return False

    def _add_links(self, page: Page, errand: _Errand, contents: Contents, reach: Reach) -> None:
        own, kept = f"{self.graph.origin}/", []
        for link in contents.links:
            url, kind = link
            if kind == SITEMAP:
                index = self.graph.sitemaps.get(errand.url, ReadSitemap(errand.url))
                self._queue_sitemap(url, index.declared or errand.url, reach)
            elif kind != LINK or (self._stays_on_origin and url.startswith(own)):
                kept.append(link)
        fresh = self.graph.add(page, kept)
        self._visit(fresh, reach, probes=contents.form != "sitemap")
        if self.plan.follows_links:
            path = request_path(page.final_url)
            if contents.form == "html":
                self._frontier.note_page(path, contents.words, kept)
            if self._is_a_dead_end(page):
                contents = contents._replace(unfollowed={url for url, kind in kept if kind == LINK})
            self._offer(kept, contents, errand.due and Due(path, shape_of(path), errand.due.steps))

    def _is_a_dead_end(self, page: Page) -> bool:
        """It says noindex and nofollow, as a wiki's old versions do, which never end."""
        return says_nofollow(_GOOGLEBOT, page.rules) and self.graph.is_kept_out(
            page.final_url, page.rules, _GOOGLEBOT
        )

    def _offer(self, links: Iterable[Link], contents: Contents, found_on: Due | None) -> None:
        start, own = len(self.graph.origin), f"{self.graph.origin}/"
        for url, kind in links:
            if url in self._offered or kind not in PAGE_KINDS or not url.startswith(own):
                continue
            path = url[start:]
            if acts(path):
                self._troubles.add("note", "actions", url)
            elif url in contents.unfollowed:
                self._unfollowed[url] = None
                continue
            elif self._is_worth_reading(url) and not self._frontier.offer(path, found_on):
                continue
            self._offered.add(url)

    def _is_worth_reading(self, url: str) -> bool:
        """Of a blocked PDF or other file, the headers may hold a noindex."""
        return self._is_permitted(url, PAGE) and not (is_no_page(url) and self.plan.is_open(url))

    def _note_origin(self, url: str, reach: Reach) -> None:
        if not self.graph.is_own(url):
            origin = origin_of(url) or ""
            self.reach_of[origin] = max(reach, self.reach_of.get(origin, Reach.PUBLIC))

    def _visit(self, links: Iterable[Link], reach: Reach, probes: bool = True) -> None:
        for url, kind in links:
            self._note_origin(url, reach)
            if kind == STYLESHEET:
                self._queue(STYLESHEET, url, reach)
            elif self.plan.render and kind in ("data", "frame"):
                continue  # the browser has asked, or it was a POST and must not become a GET
            elif probes and kind not in PAGE_KINDS and self.plan.most_files.get(PROBE) != 0:
                self._queue(PROBE, url, reach, is_urgent=kind in SHAPE_THE_PAGE)


def _no_type(content_type: str) -> bool:
    return False


def _too_large(url: str, limit: int) -> str:
    size = f"{limit / MEGABYTE:g} MiB"
    return f"{shown(url)} is larger than the limit of {size}, so only its start was read."
