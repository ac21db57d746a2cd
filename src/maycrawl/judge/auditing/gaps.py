"""What a site's evidence leaves open. Some of that depends on the file that is judged."""

import re
from collections.abc import Iterator

from maycrawl.advice import Advice
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.judged_graph import JudgedGraph
from maycrawl.outcome import FIREWALL, Gap, Level, Problem
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.urls import origin_of
from maycrawl.site.graph import LINK, STYLESHEET
from maycrawl.site.urls import Mark
from maycrawl.wording import count


def gaps_of(audited: AuditedFile) -> list[Problem]:
    graphs = audited.site.graphs
    if not graphs:
        what = "the site's pages, and the files that they load"
        return [Gap("site", what).told(Advice.LOOK_AT_SITE)]
    found = [problem for seen in audited.graphs for problem in _of_graph(seen)]
    if all(graph.breadth == "look" for graph in graphs):
        linked = {one.url for one in audited.graphs[0].references if one.kind == LINK}
        what = "pages other than the home page"
        if Mark.SITEMAP not in audited.site.urls.sources:
            what += ", and the sitemaps past their start"
        found.append(Gap.of("other-pages", what, sorted(linked)).told(Advice.CRAWL))
    is_live = any(graph.is_from_a_server for graph in graphs)
    if is_live and not audited.site.comparisons.home_pages:
        is_audit = any(graph.breadth == "look" for graph in graphs)
        found.append(FIREWALL.told(Advice.AS_CRAWLERS if is_audit else Advice.INSPECT_AS_CRAWLERS))
    return found


def _of_graph(seen: JudgedGraph) -> Iterator[Problem]:
    yield from seen.graph.problems
    yield from _withheld(seen)
    yield from _masked(seen)
    origins = {origin_of(url) or "" for url in seen.graph.urls() if not seen.graph.is_own(url)}
    if unknown := sorted(origins - seen.files.keys()):
        gap = Gap.of(
            "other-files", f"the robots.txt of {count(len(unknown), 'other host')}", unknown
        )
        yield gap.told(Advice.DRAFT)


def _withheld(seen: JudgedGraph) -> Iterator[Problem]:
    """What is closed to us and open to the crawlers is part of the site that they see."""
    by_level: dict[Level, list[str]] = {}
    read, read_in_part = {page.final_url for page in seen.graph.pages if page.status}, []
    for url, kind in seen.graph.withheld.items():
        level: Level = "warning" if kind == STYLESHEET else "error"
        is_open = any(not seen.blocking(url, crawler) for crawler in seen.crawlers)
        if url in read and not is_open:
            read_in_part.append(url)
        else:
            by_level.setdefault(level if is_open else "gap", []).append(url)
    if read_in_part:
        what = f"what {count(len(read_in_part), 'blocked page')} would lead to"
        yield Gap.of("blocked", what, read_in_part).told()
    for level, urls in by_level.items():
        what = f"whether {count(len(urls), 'blocked URL')} would show a noindex or more links"
        if level != "gap":
            what = (
                f"{count(len(urls), 'URL')} that crawlers may fetch, but the live file forbids us"
            )
        yield Gap.of("blocked", what, urls).told(Advice.FETCH_BLOCKED, level)


def _masked(seen: JudgedGraph) -> Iterator[Problem]:
    """A saved crawl has lost its secrets, and with them any verdict that depends on one."""
    if not (mask := seen.graph.mask):
        return
    hidden = re.compile(r"\*{3}" if mask != "-" else r"(?<==)-(?![^&;])")
    by_level: dict[Level, list[str]] = {}
    for url in dict.fromkeys(filter(hidden.search, seen.graph.urls())):
        robots = seen.file_for(url)
        policies = robots.readers(seen.crawlers) if robots else {}
        levels = {level for policy in policies for level in _doubts(policy, url, hidden)}
        if levels:
            by_level.setdefault("error" if "error" in levels else "gap", []).append(url)
    for level, urls in by_level.items():
        what = f"{count(len(urls), 'URL')} whose verdict may depend on a secret that was not saved"
        yield Gap.of("masked", what, urls).told(Advice.CRAWL_DRAFT, level)


def _doubts(policy: Policy, url: str, hidden: re.Pattern[str]) -> Iterator[Level]:
    """Puts each piece of each rule in the secret's place, to see whether the verdict turns.

    A rule that spells out the text just before the secret is aimed at it. Any other could match
    it only by chance.
    """
    verdict, leads = policy.allows(url), [part[-3:] for part in hidden.split(url)[:-1]]
    for rule in policy.rules:
        text = "".join(rule.glob)
        for piece in set(re.split(r"[/?&;=]", text)) - {""} if rule.allow != verdict else ():
            if policy.allows(hidden.sub(piece.replace("\\", ""), url)) != verdict:
                yield "error" if any(lead + piece in text for lead in leads) else "gap"
