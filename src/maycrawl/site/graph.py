"""Pages, and what each refers to. One page, a build folder and a crawl all come to this."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from maycrawl.outcome import Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import PageRule, noindex_for
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile, redirected_files
from maycrawl.wording import count

UNKNOWN_ORIGIN = "https://site.invalid"
"""Where a local page is taken to be when nothing says. It is never shown or fetched."""

STYLESHEET, LINK, CANONICAL, HREFLANG, REFRESH = (
    "stylesheet",
    "link",
    "canonical",
    "hreflang",
    "redirect",
)
SITEMAP, SITEMAP_ENTRY = "sitemap", "sitemap-entry"
LISTED_IMAGE = "listed-image"
"""One that a sitemap or structured data offers to image search."""
PAGE_KINDS = frozenset({LINK, CANONICAL, HREFLANG, REFRESH, SITEMAP_ENTRY})
"""These lead to another page. Every other kind is a file that the page needs."""

SHAPE_THE_PAGE = (STYLESHEET, "script", "font", "preload")

_NOUNS = {
    LINK: "linked page",
    CANONICAL: "canonical URL",
    HREFLANG: "hreflang alternate",
    REFRESH: "redirect target",
    SITEMAP_ENTRY: "sitemap entry",
    LISTED_IMAGE: "image",
    "preview-image": "preview image",
    "data": "data file",
    "media": "media file",
    "preload": "preloaded file",
}

Link = tuple[str, str]
"""A URL and its kind."""
Form = Literal["html", "shell", "sitemap", "other", "unread"]
"""A shell is HTML that shows nothing until its scripts have run, which they have not."""


class Page(NamedTuple):
    url: str
    redirects: Sequence[str] = ()
    status: int | None = None
    """Of the last request. None if it was not sent, or got no answer."""
    form: Form = "unread"
    rules: Sequence[PageRule] = ()
    statuses: Sequence[int] = ()
    """One for each redirect."""
    is_challenged: bool = False

    @property
    def final_url(self) -> str:
        return self.redirects[-1] if self.redirects else self.url

    @property
    def is_html(self) -> bool:
        return self.form in ("html", "shell")


class Reference(NamedTuple):
    url: str
    kind: str
    pages: Sequence[int]
    """The numbers of the pages that refer to it so, each once."""


class Rendering(NamedTuple):
    """What a browser shows a visitor, and how much of that one crawler does not get."""

    url: str
    agent: str
    words: int
    words_lost: int
    links: int
    links_lost: int
    screenshots: Sequence[str] = ()

    @property
    def lost_share(self) -> float:
        return max(self.words_lost / max(self.words, 1), self.links_lost / max(self.links, 1))

    @property
    def loss_words(self) -> str:
        words = f"{self.words_lost:,} of {count(self.words, 'word')}"
        links = f"{self.links_lost:,} of {count(self.links, 'link')}"
        return f"{words} ({self.words_lost / max(self.words, 1):.0%}) and {links}"


class ReadSitemap(NamedTuple):
    declared: str
    """The URL that robots.txt names: its own, or that of its index."""
    fault: str = ""
    """Why it is of no use to crawlers, in a sentence."""


Breadth = Literal["page", "list", "look", "crawl"]
"""Pages that the user named, with their files; a list of URLs, without; the home page and the
start of the sitemaps; or a whole site."""


class SiteGraph:
    def __init__(self, origin: str, breadth: Breadth = "crawl") -> None:
        self.origin = origin
        self.breadth = breadth
        self.is_live = False
        """It was read from a server just now."""
        self.files: dict[str, Robots] = {}
        """The live robots.txt of each origin that it touches, if that gave an answer."""
        self.files_from: dict[str, Sequence[str]] = {}
        """By origin: the others whose robots.txt its own redirects through."""
        self.sitemaps: dict[str, ReadSitemap] = {}
        self.withheld: dict[str, str] = {}
        """By URL, the kind of each that leads further and that the live file kept us from."""
        self.problems: list[Problem] = []
        self.mask = ""
        """In a crawl that was saved: what stands for each secret."""
        self.pages: list[Page] = []
        self.redirects: dict[str, Sequence[str]] = {}
        """Where a file that pages need was seen to lead."""
        self.renderings: list[Rendering] = []
        self.already_blocked: set[str] | None = None
        """The URLs that the live file blocked for Googlebot, if there was a live file."""
        self.size = 0
        """How many references it holds."""
        self._referrers: defaultdict[str, dict[str, array[int]]] = defaultdict(dict)
        self._in_stylesheet: dict[str, list[Link]] = {}

    @property
    def is_complete(self) -> bool:
        return not any(problem.level == "error" for problem in self.problems)

    @property
    def is_from_a_server(self) -> bool:
        return self.is_live or self.origin in self.files

    @property
    def has_origin(self) -> bool:
        return self.origin != UNKNOWN_ORIGIN

    @property
    def has_pages(self) -> bool:
        return any(page.is_html for page in self.pages)

    def keep_files(self, live: Mapping[str, RobotsFile]) -> None:
        self.files |= {origin: file.robots for origin, file in live.items()}
        self.files_from |= redirected_files(live)

    def is_own(self, url: str) -> bool:
        return url.startswith(self.origin) and url[len(self.origin) : len(self.origin) + 1] == "/"

    def is_kept_out(self, url: str, rules: Sequence[PageRule], crawler: Crawler) -> bool:
        """A page, by a noindex of its own. One that the first page has too is a staging site's."""
        from maycrawl.site.typical import is_private  # every list is read without it

        if not noindex_for(crawler, rules):
            return False
        first = self.pages[0].rules if self.pages else rules
        return not noindex_for(crawler, first) or (
            bool(self.pages) and is_private(request_path(url))
        )

    def add(self, page: Page, links: Iterable[Link] = ()) -> list[Link]:
        """Returns the links that no earlier page had."""
        number, fresh, own_url = len(self.pages), [], page.final_url
        self.pages.append(page)
        for link in links:
            url, kind = link
            if url == own_url and kind in PAGE_KINDS:
                continue
            if (pages := self._referrers[kind].get(url)) is None:
                self._referrers[kind][url] = array("I", [number])
                fresh.append(link)
            elif pages[-1] != number:
                pages.append(number)
        self.size += len(fresh)
        return fresh

    def add_stylesheet(self, url: str, links: list[Link]) -> None:
        self._in_stylesheet[url] = links

    def restore(self, reference: Reference) -> None:
        """Two URLs may have become one when their secrets were taken out."""
        by_url, pages = self._referrers[reference.kind], array("I", reference.pages)
        by_url[reference.url] = (
            array("I", union([pages, by_url[reference.url]])) if reference.url in by_url else pages
        )

    def references(self) -> Iterator[Reference]:
        """A page also needs what its stylesheets need."""
        inherited: defaultdict[Link, list[Sequence[int]]] = defaultdict(list)
        for sheet, pages in self._referrers[STYLESHEET].items():
            for link in self._loaded_by(sheet):
                inherited[link].append(pages)
        for kind, by_url in self._referrers.items():
            for url, pages in by_url.items():
                yield Reference(url, kind, union([pages, *inherited.pop((url, kind), ())]))
        for (url, kind), sources in inherited.items():
            yield Reference(url, kind, union(sources))

    def needed_files(self) -> list[Reference]:
        return [one for one in self.references() if one.kind not in PAGE_KINDS]

    def named_by_page(self, kind: str) -> dict[int, list[str]]:
        named: dict[int, list[str]] = {}
        for url, pages in self._referrers.get(kind, {}).items():
            for number in pages:
                named.setdefault(number, []).append(url)
        return named

    def urls(self) -> Iterator[str]:
        """All that it has met, some more than once."""
        yield from (url for by_url in self._referrers.values() for url in by_url)
        yield from (url for links in self._in_stylesheet.values() for url, _ in links)
        yield from (url for page in self.pages for url in (page.url, *page.redirects))
        yield from (url for targets in self.redirects.values() for url in targets)

    def redirect_targets(self) -> list[Reference]:
        """Each URL that a page's redirects lead through or to."""
        sources: defaultdict[str, list[int]] = defaultdict(list)
        for number, page in enumerate(self.pages):
            for url in dict.fromkeys(page.redirects):
                sources[url].append(number)
        named = self._referrers[REFRESH]
        return [
            Reference(url, REFRESH, pages) for url, pages in sources.items() if url not in named
        ]

    def _loaded_by(self, sheet: str) -> list[Link]:
        found, due = {(sheet, STYLESHEET): None}, [sheet]
        for url in due:
            for link in self._in_stylesheet.get(url, ()):
                if link not in found:
                    found[link] = None
                    if link[1] == STYLESHEET:
                        due.append(link[0])
        return list(found)[1:]


def union(page_lists: Sequence[Sequence[int]]) -> Sequence[int]:
    distinct = list({id(pages): pages for pages in page_lists}.values())
    return distinct[0] if len(distinct) == 1 else array("I", sorted(set[int]().union(*distinct)))


def shown(url: str) -> str:
    return url.removeprefix(UNKNOWN_ORIGIN)


def kind_name(kind: str) -> str:
    return "image" if kind == LISTED_IMAGE else kind


def kind_noun(kind: str) -> str:
    return _NOUNS.get(kind, kind)


def count_of(number: int, kind: str) -> str:
    return count(number, kind_noun(kind), "sitemap entries" if kind == SITEMAP_ENTRY else None)


def by_importance(reference: Reference) -> tuple[int, bool, str]:
    """What most pages need comes first. Among equals, people know a stylesheet best."""
    return -len(reference.pages), reference.kind != STYLESHEET, reference.url
