"""A saved crawl: JSON lines, gzipped or not. This is stored data, so never change a version."""

import gzip
import os
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from itertools import groupby
from typing import IO, Annotated, TypeVar

import msgspec

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import InputError, ProblemCode
from maycrawl.gather.readers.files import MEGABYTE, open_binary
from maycrawl.gather.readers.streams import Stream, open_stream
from maycrawl.masking import MASK, Mask
from maycrawl.outcome import Gap, Level, Problem
from maycrawl.protocol.page_rules import PageRule
from maycrawl.protocol.urls import origin_of
from maycrawl.robots import Robots
from maycrawl.site.graph import Breadth, Form, Page, ReadSitemap, Reference, SiteGraph

FORMAT, VERSION = "maycrawl crawl", 2
_LINE_LIMIT, _FILE_LIMIT = 16 * MEGABYTE, 4096 * MEGABYTE
_MOST_LINKS = 250_000_000
_Url = Annotated[str, msgspec.Meta(pattern=r"^https?://[^/\s]+/\S*$")]
_Number = Annotated[int, msgspec.Meta(ge=0)]


Row = TypeVar("Row", bound=msgspec.Struct)


class _Version(msgspec.Struct):
    format: str
    version: int


class _Header(_Version):
    site: str
    time: str
    complete: bool
    knows_live_file: bool
    pages: _Number
    references: _Number
    notes: _Number = 0
    """This and the next came with version 2."""
    breadth: Breadth = "crawl"


class _Page(msgspec.Struct, omit_defaults=True):
    page: _Url
    status: int | None
    form: Form
    redirects: list[_Url] = []
    rules: list[tuple[str, str, str]] = []
    statuses: list[int] = []
    challenged: bool = False


class _Reference(msgspec.Struct, omit_defaults=True):
    url: _Url
    kind: str
    pages: Annotated[list[tuple[_Number, _Number]], msgspec.Meta(min_length=1)]
    """The first and last number of each run of pages, which count from 0."""
    redirects: list[_Url] = []
    was_blocked: bool = False


class _Note(msgspec.Struct, omit_defaults=True):
    """One of these for each line."""

    problem: tuple[Level, ProblemCode, str, Gap | None] | None = None
    withheld: tuple[_Url, str] | None = None
    sitemap: tuple[_Url, str, str] | None = None
    robots: tuple[str, int, bytes] | None = None
    robots_from: tuple[str, list[str]] | None = None


def write_crawl(file: IO[bytes], graph: SiteGraph, clean: Mask, packed: bool) -> None:
    """It holds no header, cookie or content, and no value of a parameter that looks secret."""
    references, blocked = list(graph.references()), graph.already_blocked
    notes = list(_notes(graph, clean))
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    with gzip.GzipFile("", "wb", 6, file) if packed else nullcontext(file) as sink:

        def write(row: msgspec.Struct) -> None:
            sink.write(msgspec.json.encode(row) + b"\n")

        write(
            _Header(
                FORMAT,
                VERSION,
                graph.origin,
                now,
                graph.is_complete,
                blocked is not None,
                len(graph.pages),
                len(references),
                len(notes),
                graph.breadth,
            )
        )
        for page in graph.pages:
            rules = [(rule.agent, clean(rule.rule), rule.source) for rule in page.rules]
            url, *redirects = map(clean, (page.url, *page.redirects))
            statuses, is_challenged = list(page.statuses), page.is_challenged
            write(_Page(url, page.status, page.form, redirects, rules, statuses, is_challenged))
        for url, kind, pages in references:
            targets = list(map(clean, graph.redirects.get(url, ())))
            write(_Reference(clean(url), kind, list(_runs(pages)), targets, url in (blocked or ())))
        for note in notes:
            write(note)


def _notes(graph: SiteGraph, clean: Mask) -> Iterator[_Note]:
    for level, code, message, gap in graph.problems:
        gap = gap and gap._replace(examples=tuple(map(clean, gap.examples)))
        yield _Note(problem=(level, code, clean(message), gap))
    for url, task in graph.withheld.items():
        yield _Note(withheld=(clean(url), task))
    for url, (declared, fault) in graph.sitemaps.items():
        yield _Note(sitemap=(clean(url), clean(declared), clean(fault)))
    for origin, robots in graph.files.items():
        yield _Note(robots=(origin, robots.status, robots.body))
    for origin, others in graph.files_from.items():
        yield _Note(robots_from=(origin, list(others)))


def _runs(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        same = [number for _, number in run]
        yield same[0], same[-1]


def is_saved_crawl(path: str, or_absent: bool = False) -> bool:
    if not os.path.lexists(path) or (os.path.isfile(path) and not os.path.getsize(path)):  # noqa: PTH113, PTH202
        return or_absent
    with (
        suppress(InputError, OSError),
        open_binary(path) as file,
        open_stream(path, file) as stream,
    ):
        return FORMAT.encode() in stream.peek(200)
    return False


def extent_of(path: str) -> tuple[bool, int] | None:
    """Whether it is complete, and its pages. One of a later format is taken to be complete."""
    if not is_saved_crawl(path):
        return None
    with suppress(InputError), open_binary(path) as file, open_stream(path, file) as stream:
        header = _Rows(stream).header()
        return header.complete, header.pages
    return True, 0


def read_crawl(label: str, file: IO[bytes], catalogue: Catalogue) -> SiteGraph:
    with open_stream(label, file, _FILE_LIMIT) as stream:
        rows = _Rows(stream)
        header = rows.header()
        graph, links, blocked = SiteGraph(header.site, header.breadth), 0, set[str]()
        graph.mask = MASK
        for _ in range(header.pages):
            page = rows.take(_Page)
            rules = [PageRule(*rule) for rule in page.rules]
            graph.add(
                Page(
                    page.page,
                    page.redirects,
                    page.status,
                    page.form,
                    rules,
                    page.statuses,
                    page.challenged,
                )
            )
        for _ in range(header.references):
            row = rows.take(_Reference)
            links += sum(last - first + 1 for first, last in row.pages)
            if links > _MOST_LINKS or not all(a <= b < header.pages for a, b in row.pages):
                raise rows.damaged("it names pages that the crawl does not hold")
            pages = [number for a, b in row.pages for number in range(a, b + 1)]
            graph.restore(Reference(row.url, row.kind, pages))
            if row.redirects:
                graph.redirects[row.url] = row.redirects
            if row.was_blocked:
                blocked.add(row.url)
        graph.already_blocked = blocked if header.knows_live_file else None
        for _ in range(header.notes):
            _restore(graph, rows.take(_Note), catalogue)
        if header.version == 1:
            _add_gaps_of_version_1(graph, header)
        return graph


def _restore(graph: SiteGraph, note: _Note, catalogue: Catalogue) -> None:
    if note.problem:
        graph.problems.append(Problem(*note.problem))
    if note.robots_from:
        graph.files_from[note.robots_from[0]] = note.robots_from[1]
    if note.withheld:
        graph.withheld[note.withheld[0]] = note.withheld[1]
    if note.sitemap:
        graph.sitemaps[note.sitemap[0]] = ReadSitemap(*note.sitemap[1:])
    if note.robots:
        origin, status, body = note.robots
        graph.files[origin] = Robots(body, status, catalogue)


def _add_gaps_of_version_1(graph: SiteGraph, header: _Header) -> None:
    graph.mask = "-"
    graph.problems.append(Gap("old-crawl", "whatever that crawl left out").told(Advice.CRAWL))
    if not header.complete:
        message = "It stopped early, so the site has more URLs than these."
        gap = Gap("stopped-early", "the rest of the site")
        graph.problems.append(Problem("error", "limit-reached", message, gap))


class _Rows:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.number = 0

    def header(self) -> _Header:
        line = self._line().removeprefix(b"\xef\xbb\xbf")
        try:
            found = msgspec.json.decode(line, type=_Version)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            found = None
        if found is None or found.format != FORMAT:
            raise InputError(
                f"{self.stream.label} is no saved crawl. `maycrawl crawl SITE --save FILE` writes "
                "one."
            )
        if found.version > VERSION:
            raise InputError(
                f"{self.stream.label} has format {found.version}, which needs a later maycrawl."
            )
        header = self._decoded(line, _Header)
        lacks_pages = header.breadth != "look" and not header.pages
        if lacks_pages or origin_of(f"{header.site}/") != header.site:
            raise self.damaged("it names no site, or no page")
        return header

    def take(self, kind: type[Row]) -> Row:
        if not (line := self._line()):
            raise self.damaged("the file ends too soon")
        return self._decoded(line, kind)

    def damaged(self, cause: object) -> InputError:
        return InputError(
            f"{self.stream.label}, line {self.number}: the saved crawl is damaged ({cause})."
        )

    def _decoded(self, line: bytes, kind: type[Row]) -> Row:
        try:
            return msgspec.json.decode(line, type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise self.damaged(error) from None

    def _line(self) -> bytes:
        """The next that is not blank."""
        while line := self.stream.data.readline(_LINE_LIMIT):
            self.number += 1
            self.stream.progress()
            if line.strip():
                break
        return line
