"""Keeps a crawl in a file, and never loses a better one for it."""

from typing import IO

from maycrawl.app.project import Project
from maycrawl.app.saving import beside, require_writable, whole_file
from maycrawl.errors import InputError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.readers.files import label_of, open_binary
from maycrawl.gather.readers.saved_crawl import extent_of, is_saved_crawl, read_crawl, write_crawl
from maycrawl.masking import Mask
from maycrawl.outcome import Problem
from maycrawl.site.graph import SiteGraph


def open_crawl(project: Project, path: str) -> SiteGraph:
    with open_binary(path) as file:
        return read_crawl(label_of(path), file, project.catalogue)


def require_room(path: str) -> None:
    if not is_saved_crawl(path, or_absent=True):
        raise InputError(f"{path} exists and is no saved crawl, so it is left as it is.")
    require_writable(path)


def save(graph: SiteGraph, path: str, fetcher: Fetcher, most_pages: int) -> list[Problem]:
    """The report is worth having even if the file cannot be written."""
    problems = []
    if not _is_worth_keeping(graph):
        return [Problem("note", "side-effect", f"No page was read, so {path} was not written.")]
    if _would_lose(path, graph, most_pages):
        message = f"This crawl is incomplete, so it is in {beside(path)}, and {path} is as it was."
        path, problems = beside(path), [Problem("warning", "side-effect", message)]
    try:
        require_room(path)
        with whole_file(path) as file:
            save_crawl(graph, file, fetcher, packed=path.endswith(".gz"))
    except InputError as error:
        return [Problem("error", error.code, f"The crawl was not saved. {error}")]
    return problems


def save_crawl(graph: SiteGraph, file: IO[bytes], fetcher: Fetcher, packed: bool) -> None:
    if _is_worth_keeping(graph):
        write_crawl(file, graph, Mask(fetcher.credentials.secrets), packed)


def _is_worth_keeping(graph: SiteGraph) -> bool:
    """Of a list, a 404 or a PDF is an answer too."""
    return graph.has_pages or (graph.breadth == "list" and any(one.status for one in graph.pages))


def _would_lose(path: str, graph: SiteGraph, most_pages: int) -> bool:
    """An incomplete crawl replaces only another such, and not one that got further."""
    if graph.is_complete or not (earlier := extent_of(path)):
        return False
    was_complete, its_pages = earlier
    return was_complete or len(graph.pages) < min(its_pages, most_pages)
