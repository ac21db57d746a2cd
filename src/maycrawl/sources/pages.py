"""Reads a live page, an HTML file or a build folder, with its stylesheets and robots.txt files."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, unquote

from maycrawl.auditing.pages import UNKNOWN_ORIGIN, Page, Site, shown
from maycrawl.errors import FetchError, InputError
from maycrawl.protocol.page_rules import from_header
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.sources import http
from maycrawl.sources.files import MEGABYTE, read_bytes, too_large
from maycrawl.sources.markup import STYLESHEET, Link, absolute, read_css, read_html
from maycrawl.sources.network import Network, Reach, Response
from maycrawl.sources.origins import OriginFiles
from maycrawl.sources.robots_file import RobotsFile

PAGE_LIMIT = 32 * MEGABYTE
MOST_STYLESHEETS = 1000
MOST_LOCAL_PAGES = 200_000
_MOST_LEVELS_UP = 6


class PageReader:
    """Use once. A draft stands in for the page's own origin only."""

    def __init__(self, network: Network, draft: RobotsFile | None) -> None:
        self.network = network
        self.draft = draft
        self.warnings: list[str] = []
        self.errors: list[str] = []
        self.own_file: RobotsFile | None = draft
        self._resources: dict[str, str] = {}
        self._reach: dict[str, Reach] = {}
        """By URL: how far the document that named it may lead."""
        self._root: Path | None = None
        self._own_origin = ""

    def live(self, url: str) -> Site:
        self.network.name_site(url)
        response = http.run(http.get(self.network, url, limit=PAGE_LIMIT))
        if response.truncated:
            raise too_large(response.url, PAGE_LIMIT)
        if not response.ok:
            self.errors.append(f"{response.final_url} answered HTTP {response.status}: no page.")
        self._own_origin = origin_of(response.url) or ""
        is_html = re.search("html|^$|text/plain", response.header("content-type"), re.IGNORECASE)
        markup = read_html(response.body if is_html else b"", response.final_url)
        tags = [value for name, value in response.headers if name == "x-robots-tag"]
        rules = [*markup.rules, *(rule for tag in tags for rule in from_header(tag))]
        linked = re.search(r'<([^<>]*)>[^,<]*rel="?canonical', response.header("link"))
        canonical = markup.canonical or (linked and absolute(linked[1], response.final_url))
        page = Page(response.url, response.redirects, canonical, rules, markup.refresh)
        self._reach[response.url] = Reach.ANY if response.redirects else response.reach
        self._add(markup.links, response.reach)
        return self._site([page], response.reach)

    def local(self, path: Path, site: str | None) -> Site:
        path = Path(os.path.normpath(path.absolute()))
        if self.draft is None:
            raise InputError(f"{path} is local, so name its robots.txt with --robots.")
        files = (
            sorted(p for p in path.rglob("*.htm*") if p.suffix in (".html", ".htm"))
            if path.is_dir()
            else [path]
        )
        if not files:
            raise InputError(f"{path} holds no HTML file.")
        if len(files) > MOST_LOCAL_PAGES:
            raise InputError(f"{path} holds more than the limit of {MOST_LOCAL_PAGES:,} pages.")
        if not any(file.stat().st_size for file in files):
            raise InputError(f"{path} is empty, so there is nothing to check.")
        self._root = _site_root(path)
        front = min(files, key=lambda file: (len(file.parts), file.stem != "index"))
        self._own_origin = self._local_origin(front, site, self.draft)
        pages = []
        for file in files:
            relative = file.absolute().relative_to(self._root).as_posix()
            address = re.sub(r"(?<![^/])index\.html?$", "", relative)
            url = f"{self._own_origin}/{quote(address, safe='/!$&()*+,;=:@', errors='replace')}"
            markup = read_html(read_bytes(str(file), PAGE_LIMIT), url)
            self._add(markup.links, Reach.PRIVATE)
            pages.append(Page(url, (), markup.canonical, markup.rules, markup.refresh))
        return self._site(pages, Reach.PRIVATE)

    def _local_origin(self, front: Path, site: str | None, draft: RobotsFile) -> str:
        """So that the page's absolute links to its own site are judged by the draft."""
        canonical = read_html(read_bytes(str(front), PAGE_LIMIT), UNKNOWN_ORIGIN).canonical
        sitemaps = (absolute(url, UNKNOWN_ORIGIN) for url in draft.robots.sitemaps)
        origins = (origin_of(url) for url in (site, draft.origin, canonical, *sitemaps) if url)
        return next((o for o in origins if o and o != UNKNOWN_ORIGIN), UNKNOWN_ORIGIN)

    def _add(self, links: Iterable[Link], reach: Reach) -> None:
        for url, kind in links:
            if url not in self._resources or kind == STYLESHEET:
                self._resources[url] = kind
                self._reach.setdefault(url, reach)

    def _site(self, pages: list[Page], reach: Reach) -> Site:
        self._read_stylesheets()
        urls = [
            url
            for page in pages
            for url in (page.url, *page.redirects, page.canonical, page.refresh)
            if url
        ]
        origins = OriginFiles(self.network)
        if self.draft:
            origins.fetched[self._own_origin] = self.draft
            if (landed := origin_of(pages[0].final_url) or "") != self._own_origin:
                origins.fetched[landed] = self.draft
                self.warnings.append(
                    f"The page is on {landed}; {self.draft.label} was used there too."
                )
        for limit in sorted(Reach, reverse=True):
            reachable = (u for u in (*urls, *self._resources) if self._reach.get(u, reach) is limit)
            origins.fetch(filter(None, map(origin_of, reachable)), limit)
        self.errors += origins.errors
        files = {o: file for o, file in origins.fetched.items() if isinstance(file, RobotsFile)}
        self.own_file = files.get(origin_of(pages[0].final_url) or "")
        self.warnings += self.own_file.warnings() if self.own_file else []
        return Site(pages, self._resources, {origin: file.robots for origin, file in files.items()})

    def _read_stylesheets(self) -> None:
        """Blocked ones too: what they load matters as soon as they are allowed."""
        done: set[str] = set()
        fetched = 0
        while due := [
            u for u, kind in self._resources.items() if kind == STYLESHEET and u not in done
        ]:
            done.update(due)
            remote = [url for url in due if not self._read_local_stylesheet(url)]
            fetched += len(remote)
            if fetched > MOST_STYLESHEETS:
                raise InputError(
                    f"The page loads over the limit of {MOST_STYLESHEETS:,} stylesheets."
                )
            for result in http.fetch_each(self._fetch_stylesheet, remote):
                if isinstance(result, FetchError):
                    self.errors.append(str(result))
                    continue
                response, links = result
                done.update(response.redirects)
                self._add(
                    [*((url, STYLESHEET) for url in response.redirects), *links], response.reach
                )
                if not response.ok:
                    self.warnings.append(
                        f"The stylesheet {response.url} answered HTTP {response.status}."
                    )

    async def _fetch_stylesheet(self, url: str) -> tuple[Response, list[Link]]:
        response = await http.get(self.network, url, limit=PAGE_LIMIT, reach=self._reach[url])
        if response.truncated:
            raise FetchError(str(too_large(url, PAGE_LIMIT)))
        return response._replace(body=b""), read_css(response.body, response.final_url)

    def _read_local_stylesheet(self, url: str) -> bool:
        if self._root is None or origin_of(url) != self._own_origin:
            return False
        name = unquote(request_path(url).partition("?")[0]).lstrip("/").replace("\0", "")
        file = (self._root / name).resolve()
        if file.is_relative_to(self._root.resolve()) and file.is_file():
            self._add(read_css(read_bytes(str(file), PAGE_LIMIT), url), Reach.PRIVATE)
        else:
            self.warnings.append(
                f"The stylesheet {shown(url)} is not in the folder; it was not read."
            )
        return True


def _site_root(path: Path) -> Path:
    """The folder that is served as `/`: for a lone page, the topmost with an index.html."""
    if path.is_dir():
        return path.absolute()
    root = path.absolute().parent
    for folder in list(path.absolute().parents)[:_MOST_LEVELS_UP]:
        if (folder / "index.html").is_file():
            root = folder
            if (folder / "robots.txt").is_file():
                break
    return root
