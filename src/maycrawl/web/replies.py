"""What the API's routes give, beyond the commands' JSON."""

import base64
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypedDict

from maycrawl.edit.retype import editor_text, is_regular
from maycrawl.reports import json_types
from maycrawl.reports.blocks import Block, as_data
from maycrawl.reports.json_types import DocumentJson
from maycrawl.robots import Robots


class Download(NamedTuple):
    name: str
    content: bytes


class RefusalReply(DocumentJson):
    """Comes with a status of 400 or more."""

    error: str


class FileJson(TypedDict):
    """The exact bytes, and the text for an editor."""

    base64: str
    text: str
    status: int
    irregular: bool
    """It has mixed line ends or is no UTF-8, so an edit of it should come with `places`."""


def file_json(robots: Robots) -> FileJson:
    return {
        "base64": base64.b64encode(robots.body).decode(),
        "text": editor_text(robots),
        "status": robots.status,
        "irregular": not is_regular(robots),
    }


class SourceJson(TypedDict):
    label: str
    site: str | None
    robots: FileJson


class ServedJson(TypedDict):
    url: str
    redirects: list[str]
    content_type: str
    max_age: int | None
    truncated: bool
    seen: str | None
    """What the home page and the sitemaps showed. It serves the page, and may change."""
    sha256: str
    fetched_at: float


class LoadedReply(DocumentJson, SourceJson):
    private: bool
    urls: list[str]
    live: ServedJson | None


class AddressReply(DocumentJson):
    url: str
    """Of the robots.txt that governs the address."""


class ExampleJson(SourceJson):
    urls: list[str]


class LimitsJson(TypedDict):
    upload_bytes: int
    sites: int
    pages: int


class StartReply(DocumentJson):
    file: LoadedReply | None
    example: ExampleJson
    purposes: dict[str, str]
    kinds: dict[str, list[str]]
    presets: list[str]
    is_shared: bool
    is_in_browser: bool
    may_crawl: bool
    has_history: bool
    limits: LimitsJson


class StoredSourceReply(DocumentJson, SourceJson):
    pass


class OpenedReply(DocumentJson):
    robots: FileJson


class HistoryReply(DocumentJson):
    sites: list[str]
    site: str | None
    versions: list[json_types.VersionJson]
    events: list[json_types.EventJson]


class RuleWords(TypedDict):
    line: int | None
    rule: str | None
    who: str
    urls: int
    weight: float | None


class HostWords(TypedDict):
    title: str
    rules: list[RuleWords]


class CheckReply(DocumentJson):
    """`summary` is that of the host with the most URLs, and `summaries` has every host's."""

    agents: list[str]
    results: list[json_types.VerdictJson]
    page: int
    pages: int
    summary: json_types.SummaryJson
    summaries: list[json_types.SummaryJson]
    hosts: list[HostWords]
    unit: str | None


class GroupLinesJson(TypedDict):
    first: int
    last: int
    read: bool


class ExplainReply(DocumentJson, json_types.VerdictJson):
    why: str
    group_why: str
    dispute: str | None
    told: str
    path: str
    spans: list[tuple[int, int]]
    groups: list[GroupLinesJson]


class LaidOut(TypedDict):
    report: list[Any]
    """The result in words, as blocks for the page to draw."""


def laid_out(blocks: Sequence[Block]) -> LaidOut:
    return {"report": list(map(as_data, blocks))}


class AuditReply(json_types.AuditJson, LaidOut):
    pass


class EffectReply(json_types.EffectJson, LaidOut):
    headline: str
    search_loses: Literal["the site", "your URLs", "some URLs", "nothing"]
    points: int
    """How many changes the report tells of."""


class DiffReply(DocumentJson, EffectReply):
    pass


class VersionDiffReply(DiffReply):
    old: int
    patch: str


class EditedReply(DocumentJson):
    robots: FileJson
    patch: str
    effect: EffectReply


class GeneratedReply(EditedReply):
    followers: list[str]
    former_rules: dict[str, list[str]]


class PageReply(json_types.PageJson, LaidOut):
    """`own_origins` are those that the draft stood in for."""

    own_origins: list[str]


class CrawlReply(json_types.CrawlJson, LaidOut):
    """`saved` is the crawl as `crawl --save` writes it, gzipped and in base64."""

    own_origins: list[str]
    saved: str | None
    csv: str


class LogsReply(json_types.LogsJson, LaidOut):
    pass


class SuggestReply(EditedReply, json_types.ChoiceJson):
    titles: dict[str, str]
    headline: str
    cautions: list[str]


class SurveyRowJson(TypedDict):
    site: str
    status: int | None
    access: list[str]
    remarks: list[str]


class SurveyReply(DocumentJson):
    """Each row's `access` has a level for each of `agents`."""

    summary: list[str]
    agents: list[str]
    sites: list[SurveyRowJson]
    csv: str
    whole_csv: str | None
    """With every crawler, if `agents` are fewer."""
    html: str


class UrlsReply(DocumentJson):
    """Send `weights`, `unit`, `more_weights` and `matters` with the `urls`.

    `matters` holds the positions of those that count although all their weights are 0. `needed`
    is for `suggest`: a sitemap's images, and its pages in other languages.
    """

    urls: list[str]
    weights: list[float] | None
    unit: str | None
    more_weights: dict[str, list[float]]
    matters: list[int]
    needed: list[str]
    indexed_though_blocked: bool


class InspectReply(json_types.InspectJson, LaidOut):
    csv: str
