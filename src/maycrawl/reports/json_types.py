"""The public JSON, from which docs/schemas is made. Keys may be added here, and never removed."""

from typing import Literal, NotRequired, TypedDict

from maycrawl.errors import ProblemCode
from maycrawl.judge.inspection import Action, Ending, Hidden

Severity = Literal["error", "warning", "info"]
Basis = Literal["proved", "seen", "assumed", "typical"]
WatchedState = Literal["ok", "html", "missing", "failing", "unreachable"]


class ProblemJson(TypedDict):
    """An error means that the result is incomplete. A note says how the input was read."""

    level: Literal["note", "warning", "error"]
    code: ProblemCode
    message: str


class GapJson(TypedDict):
    """Something that the answer did not look at."""

    code: str
    count: int | None
    examples: list[str]
    message: str


class DocumentJson(TypedDict):
    schema: Literal[1]
    warnings: list[str]
    errors: list[str]
    problems: list[ProblemJson]
    not_checked: list[GapJson]


class NoAnswerJson(DocumentJson):
    """From a command that could give no result at all."""


class NotPassedJson(NoAnswerJson):
    """The same from `test` and `init`."""

    passed: bool


class WeightsJson(TypedDict, total=False):
    """Only the measures that the sources gave. `chosen` is a column picked with --weight."""

    clicks: float
    visits: float
    hits: float
    inlinks: float
    chosen: float


class AmountJson(TypedDict):
    urls: int
    weight: float | None
    weights: WeightsJson


class ImpactJson(AmountJson):
    """Some real URLs: how many, what they are worth, and the weightiest."""

    examples: list[str]


class MatchingRuleJson(TypedDict):
    line: int
    rule: str
    length: int


class NearMissJson(TypedDict):
    line: int
    rule: str
    cause: Literal["trailing slash", "letter case", "language prefix", "parameter order", "query"]


class VerdictJson(TypedDict):
    url: str
    agent: str
    allowed: bool
    reason: Literal[
        "rule", "no-rule", "no-group", "no-preference", "robots-txt", "no-file", "server-error"
    ]
    group: str | None
    group_reason: Literal["named", "fallback", "star", "none"]
    line: int | None
    rule: str | None
    dialect: str
    disputed_line: int | None
    caveat: str | None
    preferences: dict[str, str]
    crawl_delay: float | None
    weight: float | None
    weights: WeightsJson
    matched: NotRequired[list[MatchingRuleJson]]
    unread: NotRequired[list[MatchingRuleJson]]
    near_misses: NotRequired[list[NearMissJson]]


class BlockingRuleJson(ImpactJson):
    line: int | None
    rule: str | None
    agents: list[str]


class BlockedFetchesJson(ImpactJson):
    agent: str
    verified: bool


class SummaryJson(AmountJson):
    """The totals of one host."""

    source: str
    site: str | None
    status: int
    blocked: int
    blocked_weights: WeightsJson
    rules: list[BlockingRuleJson]
    blocked_fetches: list[BlockedFetchesJson]


class CheckJson(DocumentJson):
    summary: list[SummaryJson]
    unit: str | None
    results: list[VerdictJson]


class HostImpactJson(ImpactJson):
    site: str | None


class ChangeJson(TypedDict):
    """`urls`, `weight`, `weights` and `examples` are those of the host that is affected most."""

    agents: list[str]
    direction: Literal["blocked", "opened"]
    example: str
    old_line: int | None
    new_line: int | None
    old_rule: str | None
    new_rule: str | None
    cause: str
    sweeping: bool
    urls: int | None
    weight: float | None
    examples: list[str]
    weights: NotRequired[WeightsJson]
    hosts: NotRequired[list[HostImpactJson]]
    more_examples: NotRequired[list[str]]


class OtherChangeJson(TypedDict):
    """A line that decides no verdict. `agents` are those whom the change tells something else."""

    change: Literal["added", "removed"]
    text: str
    line: int
    group: str | None
    agents: list[str]


class InstructionChangeJson(TypedDict):
    """Something besides access that crawlers act on. A null side means that nothing is stated."""

    subject: Literal["search", "ai-input", "ai-train", "use", "Crawl-delay", "License", "Sitemap"]
    before: str | None
    after: str | None
    old_line: int | None
    new_line: int | None
    example: str | None
    agents: list[str]
    message: str


class EffectJson(TypedDict):
    """`equivalent` speaks of access alone."""

    equivalent: bool
    changes: list[ChangeJson]
    other_changes: list[OtherChangeJson]
    instruction_changes: list[InstructionChangeJson]
    urls_checked: int | None
    unit: str | None


class IdleRuleJson(TypedDict):
    line: int
    rule: str
    reason: str


class DiffJson(DocumentJson, EffectJson):
    """`findings` are those above info that the new file has and the old did not."""

    old: str
    new: str
    headline: str
    findings: "list[FindingJson]"
    idle_rules: list[IdleRuleJson]


class FailureJson(TypedDict):
    agents: list[str]
    example: str
    line: int | None
    rule: str | None
    message: str
    check: str


class TestJson(DocumentJson):
    source: str
    passed: bool
    checks: int
    failures: list[FailureJson]


class InitJson(DocumentJson):
    config: str | None
    passed: bool
    failures: list[FailureJson]


class DiagnosticJson(TypedDict):
    """One problem in one place. Columns count characters from 1; the end is not included."""

    line: int | None
    column: int | None
    end_column: int | None
    related_lines: list[int]
    message: str
    example: str | None
    agents: list[str]
    fixable: bool
    basis: Basis


class FindingJson(TypedDict):
    id: str
    severity: Severity
    lines: list[int]
    message: str
    remedy: str
    advice: str | None
    """Names the next step that the remedy ends with, if it has one."""
    basis: Basis
    example: str | None
    agents: list[str]
    fix: str | None
    diagnostics: list[DiagnosticJson]


class AccessJson(TypedDict):
    """`uses` holds what it is told of search, ai-input and ai-train for the home page."""

    token: str
    purpose: str
    access: Literal["open", "partly blocked", "blocked", "no preference", "undecided"]
    group: str | None
    group_line: int | None
    example: str | None
    cost: str
    may_ignore: bool
    uses: dict[str, Literal["yes", "no"] | None]


class PreferenceJson(TypedDict):
    line: int
    text: str


class UseStandingJson(TypedDict):
    """The crawlers of one purpose that get in and are told the same of one use, over all URLs."""

    purpose: str
    use: Literal["search", "ai-input", "ai-train"]
    stance: Literal["refused", "partly refused", "permitted", "told nothing", "undecided"]
    agents: list[str]
    lines: list[int]
    message: str


class FixedJson(EffectJson):
    ids: list[str]
    written: bool
    patch: str


class AuditJson(DocumentJson):
    source: str
    status: int
    platform: str | None
    findings: list[FindingJson]
    crawlers: list[AccessJson]
    preferences: list[PreferenceJson]
    uses: list[UseStandingJson]
    who_honours: str


class FixedAuditJson(AuditJson):
    fixed: FixedJson


class GenerateJson(DocumentJson, EffectJson):
    robots: str
    followers: list[str]


class PageVerdictJson(TypedDict):
    url: str
    agent: str
    allowed: bool | None
    line: int | None
    directives: list[str]
    status: int | None


class ResourceJson(TypedDict):
    url: str
    kind: str
    agent: str
    allowed: bool | None
    line: int | None
    rule: str | None
    allow: str | None
    also_opens: str | None
    redirects_to: str | None
    inlinks: int
    found_on: list[str]


class RenderingJson(TypedDict):
    """What a visitor's browser shows, and how much of that the crawler does not get."""

    url: str
    agent: str
    words: int
    words_lost: int
    links: int
    links_lost: int
    screenshots: list[str]


class PageJson(DocumentJson):
    pages: list[PageVerdictJson]
    resources: list[ResourceJson]
    findings: list[FindingJson]
    renderings: list[RenderingJson]


class HopJson(TypedDict):
    url: str
    status: int | None
    allowed: bool | None
    line: int | None
    rule: str | None


class InspectionJson(TypedDict):
    url: str
    agent: str
    weights: WeightsJson
    hops: list[HopJson]
    outcome: Ending
    cause: str
    final_url: str
    canonical: str | None
    directives: list[str]
    preferences: dict[str, str]
    hidden: Hidden | None
    action: Action
    advice: str


class OutcomeTotalJson(TypedDict):
    agent: str
    outcome: Ending
    urls: int
    weights: WeightsJson
    amount: str


class CauseJson(OutcomeTotalJson):
    cause: str
    hidden: Hidden | None
    action: Action
    advice: str
    examples: list[tuple[str, str]]
    """Each URL, and where it leads, in words."""


class InspectSummaryJson(DocumentJson):
    headline: str
    judged_by: dict[str, str]
    totals: list[OutcomeTotalJson]
    causes: list[CauseJson]
    page_preferences: list[str]


class InspectJson(InspectSummaryJson):
    results: list[InspectionJson]


class CrawlJson(PageJson):
    """`resources` holds only what is blocked, links too."""

    site: str | None
    complete: bool


class EventJson(TypedDict):
    id: int
    site: str
    version: int
    time: str
    kind: str
    alert: bool
    message: str
    details: list[str]
    changes: list[ChangeJson]


class WatchJson(DocumentJson):
    events: list[EventJson]


class AnswerJson(TypedDict):
    """What a watched site answered, for as long as that stayed the same."""

    version: int
    first_seen: str
    last_seen: str
    state: WatchedState
    status: int | None


class VersionJson(AnswerJson):
    size: int
    sha256: str


class TimelineJson(DocumentJson):
    site: str
    versions: list[VersionJson]
    events: list[EventJson]


class StoredVersionJson(DocumentJson, AnswerJson):
    error: str | None
    final_url: str | None
    headers: list[tuple[str, str]]
    body: str


class WatchedSiteJson(TypedDict):
    """`last_change` is null until the site's answer has changed once."""

    site: str
    state: WatchedState
    status: int | None
    last_seen: str
    is_stale: bool
    last_change: EventJson | None
    open_problems: list[str]


class WatchedSitesJson(DocumentJson):
    sites: list[str]
    overview: list[WatchedSiteJson]


class StrangerJson(TypedDict):
    address: str
    hits: int


class ForbiddenHitsJson(TypedDict):
    """`version` is that of the history, or null for today's file."""

    line: int | None
    rule: str
    version: int | None
    hits: int
    example: str


class LoggedCrawlerJson(TypedDict):
    """Null stands for what was not checked. Status 0 is a request that got no answer."""

    agent: str
    hits: int
    statuses: dict[str, int]
    days: dict[str, int]
    robots_txt: dict[str, int]
    verified: int | None
    unverified: int | None
    unverified_addresses: list[StrangerJson]
    blocked_hits: int | None
    refused_hits: int | None
    blocked_by: list[ForbiddenHitsJson]


class LoggedSectionJson(TypedDict):
    agent: str
    prefix: str
    hits: int
    weights: WeightsJson


class LoggedTemplateJson(TypedDict):
    agent: str
    template: str
    hits: int
    weights: WeightsJson


class LoggedParameterJson(TypedDict):
    agent: str
    name: str
    hits: int
    weights: WeightsJson


class JudgedHitsJson(TypedDict):
    """How many hits were judged by the version of their time, and how many by today's file."""

    history: int
    today: int


class LogsJson(DocumentJson):
    requests: int
    judged_by: JudgedHitsJson
    crawlers: list[LoggedCrawlerJson]
    sections: list[LoggedSectionJson]
    templates: list[LoggedTemplateJson]
    parameters: list[LoggedParameterJson]
    findings: list[FindingJson]


class TemplateJson(TypedDict):
    template: str
    hits: int
    urls: int
    example: str


class SuggestionJson(TypedDict):
    """`hits` and `urls` leave out what an earlier suggestion saves."""

    kind: str
    rules: list[str]
    hits: int
    urls: int
    hits_by_agent: dict[str, int]
    examples: list[str]
    templates: list[TemplateJson]


class LeftOutJson(TypedDict):
    rules: list[str]
    hits: int
    reason: str


class ChoiceJson(TypedDict):
    suggestions: list[SuggestionJson]
    left_out: list[LeftOutJson]
    unexplained: list[TemplateJson]
    hits: int


class SuggestJson(DocumentJson, ChoiceJson):
    knowledge: dict[str, int]
    robots: str
    patch: str
    written: bool


class SurveyedSiteJson(TypedDict):
    """`uses` holds only the crawlers that are told something for the home page."""

    site: str
    state: Literal["answered", "no response", "not known"]
    status: int | None
    note: str
    preferences: dict[str, str]
    uses: dict[str, dict[str, str]]
    findings: list[str]
    access: dict[str, str]


class SurveyPartsJson(TypedDict):
    all: int
    resumed: int
    lost: int


class SurveyJson(DocumentJson):
    totals: dict[str, dict[str, int]]
    states: dict[str, int]
    statuses: dict[str, int]
    preferences: dict[str, dict[str, int]]
    findings: dict[str, int]
    parts: SurveyPartsJson
    sites: list[SurveyedSiteJson]


class CrawlerJson(TypedDict):
    token: str
    operator: str
    purpose: str
    dialect: str
    falls_back_to: str
    obeys_star: str
    obeys_robots: str
    crawl_delay: str
    replaced_by: str
    cost: str
    source_url: str
    source_kind: str
    note: str
    kind: Literal["crawler", "switch"]
    since: int


class CrawlersJson(DocumentJson):
    crawlers: list[CrawlerJson]


class AuditCheckJson(TypedDict):
    id: str
    severity: Severity
    why: str
    remedy: str
    fix: str | None


class ExplainJson(DocumentJson):
    checks: list[AuditCheckJson]
