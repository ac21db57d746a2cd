"""Diagnostics on blocked pages and files. They go by rule, not by page."""

from collections.abc import Sequence

from maycrawl.judge.auditing.audited_file import quoted
from maycrawl.judge.auditing.blockers import blockers
from maycrawl.judge.auditing.findings import Diagnostic
from maycrawl.judge.auditing.judged_graph import JudgedGraph
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.urls import origin_of
from maycrawl.robots import Verdict
from maycrawl.site.graph import SiteGraph, shown
from maycrawl.wording import count, line_list, listing, shorten

SHUT_OUT = ("server-error", "site-blocked")
"""Where one of these is found, every blocked page and file follows from it."""


def blocked(
    seen: JudgedGraph, verdict: Verdict, what: str, then: str = "", agents: Sequence[str] = ()
) -> Diagnostic:
    """Only the lines of the file under judgement go with the finding."""
    is_ours = seen.file_for(verdict.url) is seen.robots
    origin = origin_of(verdict.url)
    file = f" of the draft for {origin}" if origin in seen.drafted else f" of {origin}/robots.txt"
    file = "" if is_ours else file
    cause = f"{quoted(verdict.rule or '')} on line {verdict.line}{file}"
    cause = cause if verdict.line else f"a server error{file or ' of robots.txt'}"
    agents = agents or [verdict.agent]
    message = f"{what} blocked for {listing(agents)} by {cause}.{then}"
    return Diagnostic(verdict.line if is_ours else None, message, (), shown(verdict.url), agents)


def name_of(graph: SiteGraph, url: str) -> str:
    """A path will do for the site's own."""
    return shorten(url.removeprefix(graph.origin) if graph.is_own(url) else url, 200)


def and_more(graph: SiteGraph, url: str, total: int) -> str:
    name = name_of(graph, url)
    return f"{name} and {total - 1:,} more are" if total > 1 else f"{name} is"


def referrers(graph: SiteGraph, pages: Sequence[int], verbs: tuple[str, str], many: bool) -> str:
    """` 3 pages load it, such as /a.` The verbs are for one page and for several."""
    if graph.breadth == "page" and len(graph.pages) == 1:
        return ""
    first, it = graph.pages[pages[0]], "them" if many else "it"
    noun = "sitemap" if first.form == "sitemap" else "page"
    if len(pages) == 1:
        return f" The {noun} {name_of(graph, first.final_url)} {verbs[0]} {it}."
    return f" {count(len(pages), noun)} {verbs[1]} {it}, such as {shorten(shown(first.final_url))}."


def with_other_blockers(diagnostic: Diagnostic, policy: Policy) -> Diagnostic:
    """For a diagnostic whose example is blocked."""
    lines = [rule.line for rule in blockers(policy, diagnostic.example or "/") if rule.line]
    if not (others := [line for line in lines if line not in diagnostic.lines]):
        return diagnostic
    message = f"{diagnostic.message} It is also blocked by {line_list(others)}."
    return diagnostic._replace(message=message, related=[*diagnostic.related, *others])
