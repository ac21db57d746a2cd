"""Where a run's evidence comes from."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import STDIN
from maycrawl.outcome import Problem

if TYPE_CHECKING:
    from maycrawl.site.graph import SiteGraph


class Upload(NamedTuple):
    """A file from someone who may not name files on this machine."""

    name: str
    content: bytes
    unpacked_limit: int


class Pasted(NamedTuple):
    """URLs that are already in memory."""

    rows: Sequence[str]
    weights: Mapping[str, Sequence[float]] = {}
    """By what they count."""
    matters: Sequence[int] = ()
    """The positions of those that matter although their weight is 0."""
    errors: Sequence[str] = ()
    """What went wrong when they were first read."""
    name: str = "the list"


class UrlSources(NamedTuple):
    lists: Sequence[str | Upload | Pasted] = ()
    logs: Sequence[str] = ()
    sitemaps: Sequence[str] = ()
    declared_sitemaps: bool = False
    crawls: Sequence[str] = ()
    graphs: Sequence["SiteGraph"] = ()
    """Those that are at hand: from the quick look, or from a crawl that has just ended."""
    only_wanted: bool = False
    """Of a crawl, take only what the site wants in search; of a log, only what was served."""
    with_extras: bool = False
    """Of a sitemap, also take the images and the versions in other languages."""
    log_format: str | None = None
    since: str | None = None
    until: str | None = None
    column: str | None = None
    weight: str | None = None
    is_weighed: bool = True
    encoding: str | None = None
    site: str | None = None
    """Whose file this is, as the user says."""
    left_aside: Sequence[Problem] = ()
    """What tells of sources that the configuration names and this run does not read."""
    most_urls: int | None = None
    most_sites: int | None = None
    """Set for a list of sites, which may span more origins than a list of URLs."""
    on_progress: Callable[[float], None] | None = None

    @property
    def names(self) -> list[str]:
        return [
            *(name for name in self.lists if isinstance(name, str)),
            *self.logs,
            *self.sitemaps,
            *self.crawls,
        ]

    @property
    def has_any(self) -> bool:
        named = self.lists or self.logs or self.sitemaps or self.declared_sitemaps or self.crawls
        return bool(named) or any(graph.breadth != "look" for graph in self.graphs)

    def refuse_second_stdin(self, *other_inputs: object) -> None:
        if [*other_inputs, *self.names].count(STDIN) > 1:
            raise InputError("Standard input (-) can be read only once.")

    def refuse_stray_options(self) -> None:
        if not self.lists and (self.column or self.weight):
            raise InputError("--column and --weight describe the file given with --urls.")
        if not self.logs and (self.log_format or self.since or self.until):
            raise InputError(
                "--log-format, --since and --until are for the files given with --log."
            )
