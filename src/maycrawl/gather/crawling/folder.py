"""A build folder that answers requests as a static server would."""

import mimetypes
import os
import re
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import quote, unquote

from maycrawl.errors import FetchError, InputError
from maycrawl.gather.crawling.documents import read_sitemap, starts_a_sitemap
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import Request
from maycrawl.gather.readers.files import MEGABYTE, read_bytes
from maycrawl.gather.readers.html import read_html
from maycrawl.gather.readers.links import absolute
from maycrawl.protocol.formats import is_html
from maycrawl.protocol.urls import origin_of, split_url
from maycrawl.site.graph import CANONICAL, UNKNOWN_ORIGIN
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach, Served

MOST_PAGES = 200_000
PAGE_LIMIT = 32 * MEGABYTE
_MOST_LEVELS_UP = 6
_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")


class Folder:
    """`path` is the folder, or one page in it. Other origins are asked through the fetcher."""

    def __init__(self, path: Path, site: str | None, draft: RobotsFile, fetcher: Fetcher) -> None:
        path = Path(os.path.normpath(path.absolute()))
        self.fetcher = fetcher
        self.root = _site_root(path)
        files = _pages_in(path)
        self.origin = _origin(files[0], site, draft) or _origin_listed(self.root)
        self._files = {self._url_of(file): file for file in files}

    @property
    def urls(self) -> list[str]:
        """The front page first."""
        return list(self._files)

    def _url_of(self, file: Path) -> str:
        address = re.sub(r"(?i)(?<![^/])index\.html?$", "", file.relative_to(self.root).as_posix())
        return f"{self.origin}/{quote(address, safe='/!$&()*+,;=:@', errors='replace')}"

    def submit(self, request: Request) -> Future[Served]:
        origin, path = split_url(request.url)
        if origin != self.origin:
            return self.fetcher.submit(request)
        future: Future[Served] = Future()
        try:
            future.set_result(
                self._answer(request, self._files.get(request.url) or self._file_at(path))
            )
        except OSError as error:
            future.set_exception(FetchError(f"Cannot read {error.filename}: {error.strerror}."))
        return future

    def _file_at(self, path: str) -> Path | None:
        name = unquote(path.partition("?")[0]).lstrip("/").replace("\0", "")
        for candidate in (name, f"{name}/index.html".lstrip("/")):
            file = Path(os.path.normpath(self.root / candidate))
            if file.is_relative_to(self.root) and os.path.isfile(file):  # noqa: PTH113 (never raises)
                return file
        return None

    def _answer(self, request: Request, file: Path | None) -> Served:
        if file is None:
            return Served(request.url, 404, reach=Reach.PRIVATE, error="is not in the folder")
        with file.open("rb") as opened:
            body = opened.read(request.limit + 1)
        kind = mimetypes.guess_type(file.name)[0] or ""
        is_page = request.url in self._files and not re.search("xml$|gzip", kind)
        headers = [("content-type", "text/html" if is_page else kind)]
        return Served(request.url, 200, headers, body, [], len(body) > request.limit, Reach.PRIVATE)


def _pages_in(path: Path) -> list[Path]:
    files = list(_pages_below(path)) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no HTML file.")
    if len(files) > MOST_PAGES:
        raise InputError(f"{path} holds more than the limit of {MOST_PAGES:,} pages.")
    if not any(read_bytes(str(file), PAGE_LIMIT) for file in files):
        raise InputError(f"{path} is empty, so there is nothing to check.")
    if path.is_file() and not _is_page_or_sitemap(path):
        raise InputError(
            f"{path} is neither an HTML page nor an XML sitemap. For a list of URLs, use "
            "`maycrawl check --urls`."
        )
    return sorted(files, key=lambda file: (len(file.parts), file.stem != "index", file))


def _pages_below(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """A server follows links to folders. One that leads back up holds nothing new."""
    if not any(earlier.is_relative_to(folder.resolve()) for earlier in above):
        for path in folder.iterdir():
            if path.is_dir():
                yield from _pages_below(path, (*above, folder.resolve()))
            elif path.suffix.lower() in _PAGE_ENDINGS:
                yield path


def _is_page_or_sitemap(file: Path) -> bool:
    start = read_bytes(str(file), PAGE_LIMIT)[:4096]
    if start.startswith(b"\x1f\x8b"):
        return ".xml" in file.suffixes
    if file.suffix.lower() in _PAGE_ENDINGS:
        return not re.search(rb"\A(?:PK\x03|%PDF)|\0\0\0", start[:64])
    return is_html(start) or starts_a_sitemap(start) is not None


def _origin(front: Path, site: str | None, draft: RobotsFile) -> str | None:
    """So that the page's absolute links to its own site are judged by the draft."""
    links = read_html(read_bytes(str(front), PAGE_LIMIT), f"{UNKNOWN_ORIGIN}/", str(front)).links
    canonicals = (url for url, kind in links if kind == CANONICAL)
    sitemaps = (absolute(url, f"{UNKNOWN_ORIGIN}/") for url in draft.robots.sitemaps)
    origins = (origin_of(url) for url in (site, draft.origin, *canonicals, *sitemaps) if url)
    return next((o for o in origins if o and o != UNKNOWN_ORIGIN), None)


def _origin_listed(root: Path) -> str:
    """That of the first entry in the folder's own sitemap."""
    if not (file := root / "sitemap.xml").is_file():
        return UNKNOWN_ORIGIN
    with file.open("rb") as opened:
        start = Served(f"{UNKNOWN_ORIGIN}/sitemap.xml", 200, body=opened.read(MEGABYTE))
    origins = (origin_of(url) for url, _ in read_sitemap(start, 1).links)
    return next(origins, None) or UNKNOWN_ORIGIN


def _site_root(path: Path) -> Path:
    """The folder that is served as `/`: for a lone page, the topmost with an index.html."""
    if path.is_dir():
        return path
    root = path.parent
    for folder in list(path.parents)[:_MOST_LEVELS_UP]:
        if (folder / "index.html").is_file():
            root = folder
            if (folder / "robots.txt").is_file():
                break
    return root
