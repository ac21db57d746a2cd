"""Blocked files that pages need, and blocked pages that they name."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from maycrawl.edit.carve_out import allow_edit, names_the_file, removal
from maycrawl.edit.patch import Edit
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.blocked_words import SHUT_OUT, and_more, blocked, name_of, referrers
from maycrawl.judge.auditing.findings import Diagnostic, Severity, at_least, check
from maycrawl.judge.auditing.judged_graph import (
    IMAGE_SEARCH,
    PREVIEWERS,
    VIDEO_SEARCH,
    Judged,
    JudgedGraph,
)
from maycrawl.judge.auditing.wanted import looks_unwanted
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.robots import Verdict
from maycrawl.site.graph import (
    CANONICAL,
    HREFLANG,
    LINK,
    PAGE_KINDS,
    SHAPE_THE_PAGE,
    Page,
    kind_noun,
    union,
)
from maycrawl.site.typical import is_ad_or_tracker
from maycrawl.site.url_templates import is_a_view
from maycrawl.wording import listing

_LARGE_SHARE, _FEWEST_FOR_A_SHARE = 0.2, 10


class _Cause(NamedTuple):
    """What one line blocks for one crawler."""

    blocked: list[Judged]
    verdict: Verdict
    """Of the first."""
    pages: Sequence[int]

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(one.reference.url for one in self.blocked))


def _causes(
    seen: JudgedGraph, kinds: Collection[str], apart: Callable[[Judged], Hashable] = lambda one: 0
) -> list[_Cause]:
    """Those that affect the most pages first."""
    found: dict[object, tuple[list[Judged], Verdict]] = {}
    for one, verdict in seen.blocked:
        if one.reference.kind in kinds:
            who = "previews" if one.agent in PREVIEWERS else one.agent
            key = who, origin_of(verdict.url), verdict.line, apart(one)
            found.setdefault(key, ([], verdict))[0].append(one)
    causes = [
        _Cause(same, verdict, union([one.reference.pages for one in same]))
        for same, verdict in found.values()
    ]
    return sorted(causes, key=lambda cause: -len(cause.pages))


def _once(
    audited: AuditedFile,
    find: Callable[[JudgedGraph], Iterator[Diagnostic]],
    usual: Severity = "error",
) -> Iterator[Diagnostic]:
    """A crawl has seen the home page too, so the quick look adds only what the crawl lacks."""
    told: set[tuple[object, Severity]] = set()
    for seen in sorted(audited.graphs, key=lambda seen: seen.graph.breadth == "look"):
        for one in find(seen):
            place, severity = (
                (seen.graph.origin, one.line or origin_of(one.example or "/")),
                one.severity or usual,
            )
            if seen.graph.breadth != "look":
                told.add((place, severity))
            elif any((place, as_bad) in told for as_bad in at_least(severity)):
                continue
            yield one


def _matters(seen: JudgedGraph, cause: _Cause) -> bool:
    """Not if only pages that are blocked themselves, or say noindex, refer to it."""
    agent, pages = cause.verdict.agent, seen.graph.pages
    reader = seen.robots.crawler("Googlebot" if agent in (IMAGE_SEARCH, VIDEO_SEARCH) else agent)

    def is_for_search(page: Page) -> bool:
        is_shared = agent in PREVIEWERS  # a link to a page with a noindex still gets a preview
        is_out = not is_shared and seen.graph.is_kept_out(page.final_url, page.rules, reader)
        return page.form == "sitemap" or not (is_out or seen.blocking(page.final_url, reader))

    return len(pages) == 1 or any(is_for_search(pages[number]) for number in cause.pages)


@check(
    "resource-blocked",
    "error",
    why="A page needs a file that is blocked, such as a stylesheet, script, font, image, icon, "
    "preview image, frame, video or data. So search engines index or show a broken page. Another "
    "site's image, frame, video or data is a warning, and so is an image that only image search "
    "may not fetch. It is info if only blocked pages or those with a noindex need it, or if it is "
    "an ad or counts visits.",
    remedy="Remove or narrow the rule, or allow the files, in the robots.txt of the host that "
    "serves them. If that is someone else's, serve the files yourself.",
    fix="Open those files",
    fix_may="opened",
    about="pages",
    gives_way_to=SHUT_OUT,
)
def resource_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    return _once(audited, _blocked_files)


def _blocked_files(seen: JudgedGraph) -> Iterator[Diagnostic]:
    graph, kinds = seen.graph, {one.reference.kind for one, _ in seen.blocked} - PAGE_KINDS
    for cause in _causes(seen, kinds, lambda one: _cost_of(seen, one)):
        first, verdict = cause.blocked[0], cause.verdict
        url, total = first.reference.url, len({one.reference.url for one in cause.blocked})
        what = f"The {kind_noun(first.reference.kind)} {and_more(graph, url, total)}"
        then = f" It redirects to {name_of(graph, verdict.url)}." if verdict.url != url else ""
        then += referrers(graph, cause.pages, ("loads", "load"), total > 1)
        agents = [one.agent for one in cause.blocked if one.reference == first.reference]
        severity = _cost_of(seen, first) if _matters(seen, cause) else "info"
        then += _proposal(cause.blocked) if severity != "info" else ""
        found = blocked(seen, verdict, what, then, agents)
        fix = list(_edits(seen, cause.blocked)) if found.line and severity != "info" else []
        yield found._replace(severity=severity, fix=fix, urls=cause.urls)


def _edits(seen: JudgedGraph, judged: list[Judged]) -> Iterator[Edit]:
    for _, agent, verdict, allow in judged:
        policy = seen.robots.policy(agent)
        if verdict and allow:
            yield allow_edit(policy, verdict.url, allow.pattern)
        elif verdict and names_the_file(
            rule := policy.winner(verdict.url), request_path(verdict.url)
        ):
            yield removal(seen.robots, policy, rule)


def _cost_of(seen: JudgedGraph, one: Judged) -> Severity:
    url, kind, _ = one.reference
    if kind == "image" and one.agent == IMAGE_SEARCH:
        return "warning"  # the page still shows it
    if seen.graph.is_own(url):
        return "error"
    return "info" if is_ad_or_tracker(url) else "error" if kind in SHAPE_THE_PAGE else "warning"


def _proposal(judged: list[Judged]) -> str:
    allows = [one.allow for one in judged if one.allow]
    if not (lines := list(dict.fromkeys(f'"Allow: {allow.pattern}"' for allow in allows))):
        return (
            " Remove or narrow that line." if judged[0].verdict and judged[0].verdict.line else ""
        )
    also = list(dict.fromkeys(allow.also_opens for allow in allows if allow.also_opens))
    effect = f"also opens URLs such as {listing(also[:2])}" if also else "opens nothing else"
    rest = " For the rest, remove or narrow that line." if len(allows) < len(judged) else ""
    return f" To unblock, add {listing(lines, 12)} below that line. That {effect}.{rest}"


def blocked_targets(audited: AuditedFile, kind: str) -> Iterator[Diagnostic]:
    return _once(audited, partial(_blocked_targets, kind))


def _blocked_targets(kind: str, seen: JudgedGraph) -> Iterator[Diagnostic]:
    for cause in _causes(seen, [kind]):
        total = len(cause.blocked)
        what = f"The {kind_noun(kind)} {and_more(seen.graph, cause.verdict.url, total)}"
        then = referrers(seen.graph, cause.pages, ("names", "name"), total > 1)
        found = blocked(seen, cause.verdict, what, then)._replace(urls=cause.urls)
        yield found if _matters(seen, cause) else found._replace(severity="info")


@check(
    "canonical-blocked",
    "error",
    why="A page names a blocked URL as the one to index in its place.",
    remedy="Allow the canonical URL, or name another.",
    about="pages",
    gives_way_to=SHUT_OUT,
)
def canonical_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    return blocked_targets(audited, CANONICAL)


@check(
    "hreflang-blocked",
    "error",
    why="A page or sitemap names a blocked URL as its version in another language. Search "
    "engines cannot confirm the pair, and ignore it.",
    remedy="Allow that version, or drop it from the hreflang entries.",
    about="pages",
    gives_way_to=SHUT_OUT,
)
def hreflang_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    return blocked_targets(audited, HREFLANG)


@check(
    "link-blocked",
    "info",
    why="The site links to pages that are blocked, which is often meant. It is a warning if a "
    "draft newly blocks them, or if they are a fifth of the site. It is an error if a draft newly "
    "blocks that many.",
    remedy="If these pages should be in search, remove or narrow the rule.",
    about="pages",
    gives_way_to=(
        *SHUT_OUT,
        "sitemap-urls-blocked",
        "most-pages-blocked",
        "every-query-blocked",
        "section-blocked",
    ),
)
def link_blocked(audited: AuditedFile) -> Iterator[Diagnostic]:
    return _once(audited, _blocked_links, "info")


def _blocked_links(seen: JudgedGraph) -> Iterator[Diagnostic]:
    def is_new(one: Judged) -> bool:
        before = seen.graph.already_blocked
        url = one.reference.url
        was_open = one.agent == "Googlebot" and before is not None and url not in before
        return was_open and not looks_unwanted(request_path(url))

    linked = sum(reference.kind == LINK for reference in seen.references)
    for same, verdict, pages in _causes(seen, [LINK], is_new):
        paths = (request_path(one.reference.url) for one in same)
        plain = sum("?" not in path and not is_a_view(path) for path in paths)
        is_large = plain >= max(_LARGE_SHARE * linked, _FEWEST_FOR_A_SHARE)
        why = ""
        severity: Severity | None = None
        if is_new(same[0]):
            why = " That is new: the live file had no such block when the site was read."
            severity = "error" if is_large else "warning"
        elif is_large:
            why = f" That is {len(same) / linked:.0%} of the pages that the site links to."
            severity = "warning"
        what = f"The linked page {and_more(seen.graph, verdict.url, len(same))}"
        why += referrers(seen.graph, pages, ("links to", "link to"), len(same) > 1)
        urls = [one.reference.url for one in same]
        yield blocked(seen, verdict, what, why)._replace(severity=severity, urls=urls)
