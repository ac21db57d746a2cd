"""The crawls that the page keeps and sends back: the quick look as text, and a whole one."""

import io
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.gather.readers.links import resolved
from maycrawl.gather.readers.saved_crawl import read_crawl, write_crawl
from maycrawl.gather.sources import UrlSources
from maycrawl.masking import Mask
from maycrawl.site.graph import LINK, SITEMAP_ENTRY, Page, ReadSitemap, SiteGraph
from maycrawl.web.attachments import Attachments


class EarlierLook(NamedTuple):
    """As workspaces of format 1 may hold it."""

    needed: tuple[tuple[str, str], ...] = ()
    linked: tuple[str, ...] = ()
    in_sitemaps: tuple[str, ...] = ()
    dead_sitemaps: tuple[tuple[str, str, bool], ...] = ()
    home_redirects: tuple[str, ...] = ()
    indexed_sitemaps: tuple[tuple[str, str], ...] = ()


def text_of(graph: SiteGraph, mask: Mask) -> str:
    write_crawl(file := io.BytesIO(), graph, mask, packed=False)
    return file.getvalue().decode()


def graph_of(seen: str | EarlierLook, origin: str, catalogue: Catalogue) -> SiteGraph:
    if isinstance(seen, str):
        return read_crawl('"seen"', io.BytesIO(seen.encode("utf-8", "replace")), catalogue)
    graph, home = SiteGraph(origin, "look"), f"{origin}/"
    links = resolved([*seen.needed, *((path, LINK) for path in seen.linked)], home)
    graph.add(Page(home, [origin + path for path in seen.home_redirects], 200, "html"), links)
    entries = resolved([(path, SITEMAP_ENTRY) for path in seen.in_sitemaps], home)
    graph.add(Page(f"{origin}/sitemap.xml", (), 200, "sitemap"), entries)
    graph.sitemaps = {origin + path: ReadSitemap(index) for index, path in seen.indexed_sitemaps}
    for url, fault, is_certain in seen.dead_sitemaps:
        graph.sitemaps[url] = ReadSitemap(url, fault if is_certain else "")
    return graph


def with_kept_crawl(sources: UrlSources, files: Attachments, catalogue: Catalogue) -> UrlSources:
    kept = [_crawl_in(Path(path).read_bytes(), catalogue) for path in files.of("crawl")]
    return sources._replace(graphs=[*sources.graphs, *kept])


@lru_cache(maxsize=2)
def _crawl_in(saved: bytes, catalogue: Catalogue) -> SiteGraph:
    """Cached, since it comes with each key press."""
    return read_crawl("The kept crawl", io.BytesIO(saved), catalogue)
