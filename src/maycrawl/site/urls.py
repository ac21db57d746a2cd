"""Real URLs, in batches, so that a list of any length fits in the same memory."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import IntFlag, auto
from itertools import groupby
from typing import Any, NamedTuple

from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.urls import PlainPaths, origin_of, plain_paths, request_path
from maycrawl.site.weights import Measure, Scale, Weights

BATCH_SIZE = 4096

Origin = str | None
"""None for a bare path whose site is not known."""
ClaimFilter = Callable[[str], bool]
"""Do the hits of the crawler that a User-Agent claimed to be count here?"""


class Mark(IntFlag):
    """What is known of a URL. Marks of the same URL add up, so more evidence removes none."""

    TYPED = auto()
    LIST = auto()
    LOG = auto()
    SITEMAP = auto()
    CRAWL = auto()
    LOOK = auto()
    """From the audit's quick look. These first six are the sources."""
    EARNS = auto()
    """A list gives it clicks or another worth, or has no numbers at all."""
    SERVED = auto()
    REDIRECTED = auto()
    MOVED = auto()
    REFERRED = auto()
    """Someone came to it from another site. These four are from logs."""
    IN_CRAWLED_SITEMAP = auto()
    NEEDED = auto()
    """Pages load it, or pages or sitemaps name it as canonical, an alternate or an image."""
    WANTED = auto()
    """A crawl found that the site wants search engines to have it."""
    IN_INDEXING_REPORT = auto()
    """Search Console lists it under one of the reasons of its page indexing report."""
    INDEXED_THOUGH_BLOCKED = auto()
    REPEAT = auto()
    """Typed a second time: it gets its own result, and adds nothing to any total."""


GIVEN = Mark.TYPED | Mark.LIST | Mark.LOG | Mark.SITEMAP | Mark.CRAWL
IN_A_SITEMAP = Mark.SITEMAP | Mark.IN_CRAWLED_SITEMAP
EXISTS = Mark.SERVED | Mark.REDIRECTED
MUST_BE_OPEN = Mark.TYPED | Mark.LIST | IN_A_SITEMAP | Mark.SERVED | Mark.WANTED
"""What the gate requires. A log and a crawl also hold dead links, carts and log-outs."""


def path_of(url: str) -> str:
    """As a browser would send it, with its escapes in upper case."""
    return GOOGLE.normalise(request_path(url))


class UrlBatch(NamedTuple):
    """Columns, each with one value for each URL."""

    written: list[str]
    """As given, without any password. Most are just the origin and the path, and are left empty."""
    origins: list[Origin]
    paths: list[str]
    """As a browser would send them."""
    marks: list[int]
    numbers: dict[Measure, list[float]]
    claims: list[dict[str, int]] | None = None
    """From a log: the hits by each crawler that a User-Agent claimed to be."""
    refused: list[dict[str, int]] | None = None
    """Those of them that the server turned away."""

    @classmethod
    def of(
        cls,
        urls: list[str],
        source: Mark,
        plain: PlainPaths | None = None,
        cleaned: Mapping[str, str] = {},
    ) -> "UrlBatch":
        """Raises InvalidURLError. The caller may have the `plain_paths`, and some `path_of`."""
        paths, odd, start = plain or plain_paths(urls)
        if start is None:
            origins, written = list(map(origin_of, urls)), urls
        else:
            origins = [origin := origin_of(f"{start}/")] * len(urls)
            written = [""] * len(urls) if origin == start else urls
        for position in odd:
            written[position] = url = urls[position]
            origins[position], paths[position] = origin_of(url), cleaned.get(url) or path_of(url)
        return cls(written, origins, paths, [int(source)] * len(urls), {})

    @property
    def size(self) -> int:
        return len(self.paths)

    def url_at(self, position: int) -> str:
        return self.written[position] or f"{self.origins[position]}{self.paths[position]}"

    def urls(self) -> list[str]:
        rows = zip(self.written, self.origins, self.paths, strict=True)
        return [written or f"{origin}{path}" for written, origin, path in rows]

    def pick(self, positions: Sequence[int]) -> "UrlBatch":
        if len(positions) == self.size:
            return self
        return self._with_each_column(lambda column: [column[at] for at in positions])

    def without(self, positions: Sequence[int]) -> "UrlBatch":
        """They are in order. For a few, this is much quicker than to pick all others."""

        def rest_of(column: list[Any]) -> list[Any]:
            rest = column.copy()
            for position in reversed(positions):
                del rest[position]
            return rest

        return self._with_each_column(rest_of)

    def _with_each_column(self, of: Callable[[list[Any]], list[Any]]) -> "UrlBatch":
        return UrlBatch(
            of(self.written),
            of(self.origins),
            of(self.paths),
            of(self.marks),
            {name: of(column) for name, column in self.numbers.items()},
            self.claims and of(self.claims),
            self.refused and of(self.refused),
        )

    def marked(self, mark: Mark, where: Iterable[bool]) -> "UrlBatch":
        more = int(mark)
        pairs = zip(self.marks, where, strict=True)
        return self._replace(marks=[marks | more if it_is else marks for marks, it_is in pairs])

    def having(self, any_of: Mark) -> "UrlBatch":
        wanted, kinds = int(any_of), set(self.marks)
        if len(kinds) == 1:
            return self if kinds.pop() & wanted else self.pick([])
        return self.pick([n for n, flags in enumerate(self.marks) if flags & wanted])

    @property
    def has_one_origin(self) -> bool:
        return bool(self.origins) and self.origins.count(self.origins[0]) == len(self.origins)

    @property
    def origin_counts(self) -> Counter[Origin]:
        return Counter({self.origins[0]: self.size} if self.has_one_origin else self.origins)

    def by_origin(self) -> dict[Origin, "UrlBatch"]:
        if self.has_one_origin:
            return {self.origins[0]: self}
        positions: dict[Origin, list[int]] = {}
        for position, origin in enumerate(self.origins):
            positions.setdefault(origin, []).append(position)
        return {origin: self.pick(same) for origin, same in positions.items()}

    def runs_by_origin(self) -> Iterator[tuple[Origin, "UrlBatch"]]:
        """Like `by_origin`, but in the order of the list."""
        if self.has_one_origin:
            yield self.origins[0], self
            return
        for origin, positions in groupby(range(self.size), self.origins.__getitem__):
            yield origin, self.pick(list(positions))

    def column(
        self, measure: Measure, positions: Sequence[int], counts: ClaimFilter
    ) -> list[float]:
        if measure == "hits" and self.claims:
            claimed = (self.claims[position].items() for position in positions)
            return [sum(hits for token, hits in each if counts(token)) for each in claimed]
        if measure in self.numbers:
            return list(map(self.numbers[measure].__getitem__, positions))
        return [0.0] * len(positions)

    def weights(self, position: int, scale: Scale, counts: ClaimFilter) -> Weights:
        return Weights(**{m: self.column(m, [position], counts)[0] for m in scale.measures})


class UrlTable(NamedTuple):
    """A site's URLs, each once, with its weights added up. They can be read again and again."""

    with_repeats: Callable[[], Iterable[UrlBatch]] = list
    counts: Mapping[Origin, int] = {}
    scale: Scale = Scale()
    sources: Mark = Mark(0)
    roles: Mapping[str, str] = {}
    """By path: what a crawl saw a file to be, in words."""

    def only(self, any_of: Mark) -> "UrlTable":
        """Its counts stay those of the whole table."""

        def batches() -> Iterator[UrlBatch]:
            parts = (batch.having(any_of) for batch in self.with_repeats())
            return (part for part in parts if part.size)

        return self._replace(with_repeats=batches)

    def on(self, origins: Collection[Origin]) -> "UrlTable":
        def batches() -> Iterator[UrlBatch]:
            for batch in self.with_repeats():
                yield from (part for origin, part in batch.by_origin().items() if origin in origins)

        counts = {origin: n for origin, n in self.counts.items() if origin in origins}
        return self if counts == self.counts else self._replace(with_repeats=batches, counts=counts)

    def with_role(self, url: str) -> str:
        role = self.roles.get(request_path(url)) if self.roles else None
        return f"{url}, {role}" if role else url

    def batches(self) -> Iterator[UrlBatch]:
        for batch in self.with_repeats():
            if Mark.TYPED not in self.sources:
                yield batch
            elif kept := [n for n, flags in enumerate(batch.marks) if flags < Mark.REPEAT]:
                yield batch.pick(kept)

    @property
    def noun(self) -> str:
        return "sitemap URL" if self.sources & GIVEN == Mark.SITEMAP else "URL"

    def on_site(self, origin: Origin) -> str:
        """Words that name the host of a total, where there are several."""
        return where_on(origin) if len(self.counts) > 1 else ""


def where_on(origin: Origin) -> str:
    return f" on {origin}" if origin else " without a host"
