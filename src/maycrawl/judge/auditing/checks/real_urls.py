"""What the file does to URLs that the site is known to have."""

from collections.abc import Iterator

from maycrawl.advice import Advice
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.edit.carve_out import allow_edit, exact_allow, removal
from maycrawl.edit.patch import Edit
from maycrawl.judge.auditing.audited_file import FEW_LISTED, AuditedFile, quoted
from maycrawl.judge.auditing.blocked_urls import LARGE_LIST
from maycrawl.judge.auditing.blocked_words import SHUT_OUT, with_other_blockers
from maycrawl.judge.auditing.checks.references import blocked_targets
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.judge.auditing.wanted import STRAY_SHARE
from maycrawl.protocol.patterns import Rule, matches, to_glob
from maycrawl.protocol.urls import request_path
from maycrawl.site.graph import SITEMAP_ENTRY
from maycrawl.site.impact import Impact
from maycrawl.site.near_misses import Cause
from maycrawl.site.tally import Tallies
from maycrawl.site.typical import is_private, without_language
from maycrawl.site.url_templates import is_a_view
from maycrawl.site.urls import Mark, Origin
from maycrawl.wording import count, shorten

_FEW_URLS = 10


def _blocked_urls(
    audited: AuditedFile, tallies: Tallies, noun: str
) -> Iterator[tuple[Diagnostic, Impact]]:
    for tally in tallies.largest_first():
        total = count(tally.total.urls, noun) + audited.site.urls.on_site(tally.origin)
        for rule, agents, impact in tally.by_rule():
            message = (
                f"{quoted(rule)} blocks {impact.urls:,} of {total}{impact.in_brackets} "
                f"for {name_crawlers(audited.catalogue, agents)}, such as {impact.examples[0]}."
            )
            example = request_path(impact.examples[0])
            fix = _opening(audited, tally.origin, rule, agents[0])
            found = Diagnostic(rule.line, message, example=example, agents=agents, fix=fix)
            yield with_other_blockers(found, tally.robots.policy(agents[0])), impact


def _opening(audited: AuditedFile, origin: Origin, rule: Rule, agent: str) -> list[Edit]:
    """A rule that blocks mostly wanted pages goes. From any other, a few are excepted."""
    real = audited.blocked_urls
    policy = next(policy for policy, agents in real.agents.items() if agent in agents)
    if not (rule.line and (blocked := real.by_line.blocked.get((policy, origin, rule.line)))):
        return []
    paths = list(map(request_path, blocked.wanted.examples[:FEW_LISTED]))
    if any(map(is_private, paths)):
        return []
    are_plain = not any("?" in path or is_a_view(path) for path in paths)
    if are_plain and len(paths) > 2 and blocked.wanted.urls > blocked.others.urls:
        return [removal(audited.robots, policy, rule)]
    allows = ((path, exact_allow(policy, path)) for path in paths if len(paths) <= _FEW_URLS)
    return [allow_edit(policy, path, pattern) for path, pattern in allows if pattern]


@check(
    "sitemap-urls-blocked",
    "error",
    why="The sitemap asks search engines to index URLs that robots.txt forbids them to fetch. "
    "A live audit reads the start of the sitemaps; --sitemaps reads them whole.",
    remedy="Remove or narrow the rule. If a URL should stay out of search, take it out of the "
    "sitemap.",
    fix="Open those URLs",
    fix_may="opened",
    about="pages",
    gives_way_to=SHUT_OUT,
)
def sitemap_urls_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    urls, crawls = audited.site.urls, audited.site.graphs
    is_sample = Mark.SITEMAP not in urls.sources and all(one.breadth == "look" for one in crawls)
    noun = "sampled sitemap URL" if is_sample else "sitemap URL"
    for diagnostic, _ in _blocked_urls(audited, audited.blocked_urls.in_sitemaps, noun):
        yield diagnostic
    if audited.robots.exists:  # entries on other hosts, which have their own files
        yield from (one for one in blocked_targets(audited, SITEMAP_ENTRY) if not one.line)


@check(
    "reported-urls-blocked",
    "warning",
    why="URLs from Search Console's page indexing report are blocked. A block does not take a URL "
    "out of the index: it only keeps Google from reading the page.",
    remedy="If they should be in search, lift the block. They leave the index only if the block "
    "is lifted and a noindex, a 404 or a redirect is served.",
    advice=Advice.WANT_GONE,
    basis="seen",
)
def reported_urls_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    for diagnostic, _ in _blocked_urls(audited, audited.blocked_urls.in_reports, "URL"):
        yield diagnostic._replace(fix=())


@check(
    "listed-urls-blocked",
    "warning",
    why="URLs from --urls or --log are blocked for search. It is a warning if they bring clicks, "
    "visits in an analytics export, or whatever --weight names, or if one rule blocks most of a "
    "list. Otherwise it is info, since lists and logs also hold pages that are meant to be "
    "blocked.",
    remedy="If those pages should be in search, remove or narrow the rule.",
    fix="Open those URLs",
    fix_may="opened",
    basis="seen",
)
def listed_urls_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    real, urls = audited.blocked_urls, audited.site.urls
    is_own_list = Mark.LOG not in urls.sources and not any(
        _blocked_urls(audited, real.in_reports, "")
    )
    for diagnostic, impact in _blocked_urls(audited, real.in_lists, "URL"):
        has_worth = any(map(impact.weights.of, urls.scale.at_stake))
        is_most = is_own_list and impact.urls > max(real.listed / 2, _FEW_URLS)
        whole = sum(map(_worth, real.by_line.wanted.values()))
        is_stray = _worth(impact) < STRAY_SHARE * whole
        yield diagnostic._replace(
            severity="warning" if has_worth or is_most else "info",
            fix=diagnostic.fix if (has_worth or is_most) and not is_stray else (),
        )


def _worth(impact: Impact) -> float:
    return sum(map(impact.weights.of, impact.scale.at_stake[:1]))


@check(
    "rule-misses-urls",
    "warning",
    why="Some of your URLs differ from what this rule blocks only by a language folder in front, "
    "a slash at the end or a capital letter, and so they are open. It is info if only a folder's "
    "own page is left open, which is often meant.",
    remedy="If they should be blocked too, add a rule for them as they are spelt.",
    basis="seen",
)
def rule_misses_urls(audited: AuditedFile) -> Iterator[Diagnostic]:
    real = audited.real_misses
    for (rule, cause), paths in real.missed.items():
        example = max(paths, key=lambda path: "?" in path)
        others = " and others of your URLs" if len(paths) > 1 else ""
        message = f"{quoted(rule)} misses {shorten(example)}{others}: only the {cause} differs."
        if pattern := _as_spelt(rule.pattern, cause, example):
            message += f' "Disallow: {shorten(pattern)}" blocks it.'
        is_own_page = (
            cause == "trailing slash" and "?" not in example and rule.line in real.blocking
        )
        severity: Severity | None = "info" if is_own_page else None
        yield Diagnostic(rule.line, message, (), example, ["Googlebot"], severity=severity)


def _as_spelt(pattern: str, cause: Cause, path: str) -> str | None:
    """The rule for this path, where that is simple to say."""
    spelt = {
        "language prefix": path.removesuffix(without_language(path)) + pattern,
        "trailing slash": pattern.removesuffix("/") + ("?" if "?" in path else "$"),
    }.get(cause, path[: len(pattern)])
    is_simple = "*" not in pattern and "?" not in pattern
    return spelt if is_simple and matches(to_glob(spelt), path) else None


@check(
    "rule-matches-nothing-listed",
    "info",
    why=f"No URL of a list or log of at least {LARGE_LIST} matches this rule. It may be out of "
    "date, or miss what it was written for. A list of pages that rank rarely holds blocked ones, "
    "so a log or a crawl says more.",
    remedy="",
    advice=Advice.EXPLAIN,
    basis="seen",
)
def rule_matches_nothing_listed(audited: AuditedFile) -> Iterator[Diagnostic]:
    if (real := audited.blocked_urls).listed >= LARGE_LIST:
        rules = {
            r.line: r for policy in audited.search_policies for r in policy.rules if not r.allow
        }
        for line in sorted(filter(None, rules.keys() - real.matching_lines)):
            yield Diagnostic(
                line, f"{quoted(rules[line])} matches none of your {real.listed:,} URLs."
            )
