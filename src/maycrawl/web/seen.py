"""The quick look as the page keeps it: a saved crawl, as text."""

import io
from typing import NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.gather.readers.links import resolved
from maycrawl.gather.readers.saved_crawl import read_crawl, write_crawl
from maycrawl.masking import Mask
from maycrawl.site.graph import LINK, SITEMAP_ENTRY, Page, ReadSitemap, SiteGraph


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
