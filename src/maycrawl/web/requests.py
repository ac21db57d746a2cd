"""What the API's routes take. msgspec checks each request against these types."""

import base64
import hashlib
import json
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from maycrawl.app.project import Project
from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.lookup import expand
from maycrawl.edit.retype import retyped
from maycrawl.errors import InputError
from maycrawl.gather.readers.files import too_large
from maycrawl.gather.sources import Pasted, Upload, UrlSources
from maycrawl.judge.inspection import Want
from maycrawl.outcome import Outcome
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.protocol.urls import is_path, resolve_url, without_password
from maycrawl.robots import Robots
from maycrawl.site import served
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach
from maycrawl.web.attachments import Attachments
from maycrawl.web.evidence import EarlierLook, with_kept_crawl
from maycrawl.web.pasted_rows import read_pasted
from maycrawl.web.settings import MOST_AGENTS, MOST_PAGES, MOST_URLS, ROBOTS_LIMIT
from maycrawl.wording import shorten

Names = Annotated[tuple[str, ...], Meta(max_length=MOST_AGENTS)]
Lines = Annotated[tuple[str, ...], Meta(max_length=1000)]
Filled = Annotated[str, Meta(min_length=1)]
Weight = Annotated[float, Meta(gt=-1e18, lt=1e18)]
Version = Annotated[int, Meta(ge=1)]
RuleLine = Annotated[str, Meta(pattern=r"^(?:Allow|Disallow): [\x00-\x09\x0b\x0c\x0e-\xff]*\Z")]
AnyRequest = TypeVar("AnyRequest")

_parsing = threading.Lock()


def parse_request(body: bytes, kind: type[AnyRequest]) -> AnyRequest:
    """A null counts as a key that was left out."""
    try:
        # msgspec's own parser refuses half of a surrogate pair, which an editor can hold.
        data = json.loads(body, object_hook=lambda o: {k: v for k, v in o.items() if v is not None})
    except (ValueError, RecursionError):
        raise InputError("The request is not valid JSON.") from None
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"The request is not valid: {error}.") from None


def decoded(encoded: str) -> bytes:
    try:
        return base64.b64decode(encoded, validate=True)
    except ValueError:
        raise InputError("The file is not valid base64.") from None


@lru_cache(maxsize=4)
def _robots(
    catalogue: Catalogue, encoded: str, text: str | None, status: int, places: tuple[int, ...] = ()
) -> Robots:
    """Cached, since each edit is sent to several routes."""
    if text is None:
        return Robots(decoded(encoded), status, catalogue)
    robots = retyped(_robots(catalogue, encoded, None, 200), text, places)
    for dialect in DIALECTS:  # each of those routes would build these at the same time
        _ = robots.policy(Crawler("*", dialect)).index
    return robots


def within_limit(project: Project, agents: Sequence[str]) -> Sequence[str]:
    if len(expand(project.catalogue, agents)) > MOST_AGENTS:
        raise InputError(f"That is more than the limit of {MOST_AGENTS} crawlers.")
    return agents


class FileGiven(Struct):
    """A robots.txt. With both, `text` is an edit of `base64`."""

    base64: str = ""
    text: str | None = None
    status: Annotated[int, Meta(ge=100, le=999)] = 200
    places: tuple[int, ...] = ()

    def parsed(self, catalogue: Catalogue) -> Robots:
        if max(len(self.text or ""), len(self.base64.rstrip("=")) * 3 // 4) > ROBOTS_LIMIT:
            raise too_large("The robots.txt", ROBOTS_LIMIT)
        with _parsing:  # or the routes, which run at once, would each miss the cache
            return _robots(catalogue, self.base64, self.text, self.status, self.places)


class ServedFacts(Struct):
    """How the file was served, as `load` told it."""

    url: str = ""
    redirects: Annotated[tuple[str, ...], Meta(max_length=10)] = ()
    content_type: str = ""
    max_age: int = 0
    truncated: bool = False
    seen: str | EarlierLook | None = None
    sha256: str = ""
    fetched_at: Annotated[float, Meta(ge=0, lt=1e10)] = 0

    def response(self, robots: Robots) -> served.Served:
        """Its body is the draft's only while that is the file which was served."""
        url, *redirects = (without_password(resolve_url(u)) for u in (self.url, *self.redirects))
        headers = [
            ("content-type", self.content_type),
            ("cache-control", f"max-age={self.max_age}"),
        ]
        body = robots.body if hashlib.sha256(robots.body).hexdigest() == self.sha256 else b"draft"
        return served.Served(
            url, robots.status, headers, body, redirects, self.truncated, Reach.PRIVATE
        )


class EmptyRequest(Struct):
    pass


class AddressRequest(Struct):
    url: Filled
    login: str = ""
    """A URL with a name and password, which go to its origin alone."""


class GivenRequest(Struct):
    """A site's file that the browser has read itself, or that the user has pasted."""

    url: Filled
    robots: FileGiven
    is_pasted: bool = False
    final_url: str = ""
    content_type: str = ""


class DraftRequest(Struct, kw_only=True):
    robots: FileGiven
    label: str = "robots.txt"
    site: str = ""
    live: ServedFacts | None = None

    def file(self, project: Project) -> RobotsFile:
        robots, live = self.robots.parsed(project.catalogue), self.live
        if not (live and live.url):
            return RobotsFile(self.label, robots)
        response = live.response(robots)
        label = self.label if response.body == robots.body else f"A draft of {self.label}"
        return RobotsFile(label, robots, served=response, fetched_at=live.fetched_at)

    def sources(self) -> UrlSources:
        return UrlSources(site=self.site or None)


class DraftAndUrlsRequest(DraftRequest, kw_only=True):
    """`incomplete` holds the errors that `upload` or `sitemap` gave with these URLs."""

    urls: Annotated[tuple[str, ...], Meta(max_length=MOST_URLS)] = ()
    weights: tuple[Weight, ...] = ()
    unit: str = ""
    more_weights: dict[str, tuple[Weight, ...]] = {}
    matters: tuple[int, ...] = ()
    incomplete: Lines = ()
    typed: Annotated[tuple[str, ...], Meta(max_length=MOST_URLS)] = ()
    """The lines of a text, which count beside `urls`."""
    pasted: bool = False
    """The `urls` are the lines of a text, and may be the rows of a table."""

    def sources(self) -> UrlSources:
        measures = {self.unit: self.weights, **self.more_weights} if self.weights else {}
        if any(len(weights) != len(self.urls) for weights in measures.values()):
            raise InputError('"weights" must hold one number for each URL.')
        read: list[Outcome[Pasted | Upload]] = []
        if self.urls or not self.typed:
            listed = Pasted(self.urls, measures, self.matters, self.incomplete)
            read.append(read_pasted(self.urls) if self.pasted else Outcome(listed))
        if self.typed:
            typed = read_pasted(self.typed)
            read.append(Outcome(typed.result._replace(name="the typed list"), typed.problems))
        doubts = [problem for one in read for problem in one.problems]
        return super().sources()._replace(lists=[one.result for one in read], left_aside=doubts)

    def sources_if_any(self) -> UrlSources:
        return self.sources() if self.urls or self.typed else super().sources()

    def evidence(self, project: Project, files: Attachments) -> UrlSources:
        """The URLs, and the file `crawl` if that comes with them."""
        return with_kept_crawl(self.sources_if_any(), files, project.catalogue)


class CheckRequest(DraftAndUrlsRequest, kw_only=True):
    agents: Names = ()
    page: int = 1
    only_blocked: bool = False


class ExplainRequest(DraftRequest, kw_only=True):
    url: Filled
    agents: Names = ()


class DiffRequest(DraftAndUrlsRequest, kw_only=True):
    old: FileGiven


class AuditRequest(DraftAndUrlsRequest, kw_only=True):
    tries_fixes: bool = True


class FixRequest(DraftAndUrlsRequest, kw_only=True):
    ids: Lines = ()
    lines: tuple[int, ...] = ()


class GenerateRequest(DraftAndUrlsRequest, kw_only=True):
    """With `afresh`, a new file takes the place of `robots`.

    Without `consents`, to allow a token such as __usage_ai-training only removes its refusal.
    """

    block: Names = ()
    allow: Names = ()
    signals: Names = ()
    preset: str = ""
    disallow: Lines = ()
    sitemaps: Lines = ()
    afresh: bool = False
    consents: bool = True
    former_rules: dict[str, tuple[RuleLine, ...]] = {}


class Proposed(Struct):
    allow: Annotated[str, Meta(pattern=r"^Allow: [^\r\n]+\Z")]
    url: Filled
    agent: Filled


class AllowRequest(DraftAndUrlsRequest, kw_only=True):
    proposals: Annotated[tuple[Proposed, ...], Meta(min_length=1, max_length=1000)]


class PageRequest(AddressRequest):
    """With `site`, `url` may be a bare path."""

    robots: FileGiven | None = None
    agents: Names = ()
    site: str = ""
    render: bool = False


class CrawlRequest(PageRequest):
    max_pages: Annotated[int, Meta(ge=1, le=MOST_PAGES)] | None = None
    fetch_blocked: bool = False


class StopRequest(Struct):
    job: Filled


class SavedCrawlRequest(DraftRequest, kw_only=True):
    """The file `crawl` comes with it. `incomplete` holds the errors that the crawl gave."""

    agents: Names = ()
    incomplete: Lines = ()
    private: bool = False


class InspectRequest(DraftAndUrlsRequest, kw_only=True):
    agents: Names = ()
    want: Want | None = None
    private: bool = False
    """Without it only public addresses are asked, since a site's sitemap may have listed them."""
    as_crawlers: bool = False
    login: str = ""


class LogsRequest(DraftAndUrlsRequest, kw_only=True):
    """The files `log` come with it, and for `suggest` perhaps a `crawl`."""

    log_format: str = ""


class SuggestRequest(LogsRequest, kw_only=True):
    only: Lines | None = None
    needed: tuple[str, ...] = ()


class SurveyRequest(Struct):
    sites: tuple[str, ...]
    agents: Names = ()


class UploadRequest(Struct):
    base64: str = ""
    name: str = "The file"
    column: str = ""
    weight: str = ""
    encoding: str = ""


class ReadList(DraftAndUrlsRequest, kw_only=True):
    """A reply of `upload` or `sitemap`."""

    robots: FileGiven = msgspec.field(default_factory=FileGiven)


class JoinRequest(Struct):
    lists: Annotated[tuple[ReadList, ...], Meta(min_length=1)]


class SitemapRequest(DraftRequest, kw_only=True):
    """One `url`, or else the sitemaps that `robots` declares."""

    robots: FileGiven = msgspec.field(default_factory=FileGiven)
    url: str = ""
    private: bool = False
    login: str = ""


class HistoryRequest(Struct):
    site: str = ""


class HistoryVersionRequest(Struct):
    site: Filled
    version: Version


class HistoryDiffRequest(Struct):
    """Without `old`, it is the version that `watch` compared `new` with."""

    site: Filled
    new: Version
    old: Version | None = None


def full_url(text: str, site: str) -> str:
    """Always a URL, so that no request can name a local file."""
    if not is_path(text):
        return resolve_url(text)
    if not site:
        raise InputError(
            f'"{shorten(text)}" is only a path, and the draft belongs to no site yet. '
            "Give the full address."
        )
    return resolve_url(text.strip(), resolve_url(site))
