"""An audit in whole sentences, for a reader who does not know robots.txt."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from maycrawl.app.audit import Audit
from maycrawl.catalogue.entries import KINDS, Catalogue
from maycrawl.catalogue.naming import name_each
from maycrawl.judge.auditing.access import Access
from maycrawl.judge.auditing.findings import SEVERITIES, Finding
from maycrawl.judge.auditing.headings import ALLOW_LIST, Heading, heading_of
from maycrawl.outcome import Problem, messages, not_checked_words
from maycrawl.reports.findings import BASIS_WORDS, with_its_line
from maycrawl.wording import count, listing, share

SEVERITY_WORDS = {"error": "Urgent", "warning": "Worth fixing", "info": "For information"}
HOW_TO_READ = "A * stands for any characters. Where two rows cover a URL, the longer rule decides."
_PREDICATES = {
    "blocked": ("is blocked", "are blocked"),
    "little": ("may fetch only some parts of the site",) * 2,
    "undecided": ("is undecided", "are undecided"),
    "most": ("may fetch all but some paths",) * 2,
    "open": ("may fetch everything",) * 2,
}
_STANCES = {
    "refused": "is refused to",
    "partly refused": "is refused, for some URLs, to",
    "permitted": "is permitted to",
    "told nothing": "is not stated for",
    "undecided": "is undecided for",
}
_SEARCH_TROUBLE = {  # the worst first
    "blocked": "The site is closed to {}, and can drop out of search there. Bare links to its "
    "pages can stay listed.",
    "little": "{} may fetch only some parts of the site.",
    "undecided": "It could not be proved that the site is open to {}.",
}
_AI_WORK = {"AI training": "gather pages for AI training", "AI search": "serve AI search"}
_USE_NAMES = {"search": "Search", "ai-input": "Use in AI answers", "ai-train": "AI training"}
_PROVED_BY_REAL_URLS = ("listed-urls-blocked", "sitemap-urls-blocked")
_UNREAD = (
    "html-page",
    "not-robots-txt",
    "utf-16",
    "access-denied",
    "not-at-root",
    "rules-not-served",
)


def _main(catalogue: Catalogue, rows: Sequence[Access]) -> list[str]:
    entries = (catalogue.entry(row.token) for row in rows if not row.is_minor)
    return [entry.token for entry in entries if entry and not entry.replaced_by]


def _extent_of(row: Access) -> str:
    """A key of the predicates."""
    if row.access == "partly blocked":
        return "little" if row.is_nearly_closed else "most"
    return row.access


def by_standing(report: Audit, kind: str) -> dict[str, list[Access]]:
    switches = report.robots.catalogue.preference_tokens
    rows = [r for r in report.access if r.purpose in KINDS[kind] and r.token not in switches]
    found = {key: [row for row in rows if _extent_of(row) == key] for key in _PREDICATES}
    return {key: same for key, same in found.items() if same}


def kind_words(report: Audit, kind: str) -> str:
    """`Applebot is blocked. The other 24 may fetch all but some paths.`"""
    groups = by_standing(report, kind)
    usual = max(groups, key=lambda key: len(groups[key]))
    catalogue = report.robots.catalogue
    sentences = []
    for key, same in groups.items():
        if key != usual:
            singular, plural = _PREDICATES[key]
            who = name_each(catalogue, [row.token for row in same], 4)
            sentences.append(f"{who} {plural if len(same) > 1 else singular}.")
    rest = f"{'The other' if sentences else 'All'} {len(groups[usual]):,}"
    known = _main(catalogue, groups[usual])[:2]
    among = f", such as {listing(known)}," if known and kind in ("Search", "AI training") else ""
    sentences.append(f"{rest}{among} {_PREDICATES[usual][1]}.")
    return " ".join([*sentences, *_stances(report, kind)])


def _stances(report: Audit, kind: str) -> Iterator[str]:
    told: dict[tuple[str, str], list[str]] = {}
    for one in report.uses:
        if one.purpose in KINDS[kind]:
            told.setdefault((one.use, one.stance), []).extend(one.agents)
    for (use, stance), agents in told.items():
        is_all = sum(its_use == use for its_use, _ in told) == 1
        if not (is_all and stance == "told nothing"):
            who = "those that get in" if is_all else name_each(report.robots.catalogue, agents, 3)
            yield f"{_USE_NAMES[use]} {_STANCES[stance]} {who}."


def source_words(report: Audit) -> str:
    """No folder of this machine is named."""
    file, now = report.file, datetime.now(UTC)
    if file.served and file.served.body == report.robots.body:
        then = datetime.fromtimestamp(file.fetched_at, UTC) if file.fetched_at else now
        return f"This covers the live file {file.label}, as it was on {_moment(then)}."
    name = f", {PurePath(file.path).name}" if file.path else ""
    return f"This covers a draft or saved copy{name}, on {_moment(now)}. The live file may differ."


def _moment(time: datetime) -> str:
    return f"{time.day} {time:%B %Y at %H:%M} UTC"


def without_folder(problems: Sequence[Problem], report: Audit) -> list[Problem]:
    path = report.file.path or ""
    return [
        one._replace(message=one.message.replace(path, PurePath(path).name)) for one in problems
    ]


def no_fault_words(problems: Sequence[Problem]) -> str:
    if messages(problems, "error"):
        return "Nothing was found so far."
    return (
        "No fault was found in what was checked. Please see that each block below is meant. "
        + not_checked_words(problems)
    )


def opening(report: Audit) -> list[str]:
    return [_search_words(report), _ai_words(report)]


def _search_words(report: Audit) -> str:
    rows = {row.token: row for row in report.access}
    engines = {"Google": _extent_of(rows["Googlebot"]), "Bing": _extent_of(rows["Bingbot"])}
    serious = {finding.id for finding in report.findings if finding.severity != "info"}
    is_all_open = set(engines.values()) == {"open"}
    if is_all_open and (unread := next((id for id in _UNREAD if id in serious), None)):
        title = heading_of(unread).title
        return f"{title}, so no rules were found, and every crawler may fetch every page."
    for extent, words in _SEARCH_TROUBLE.items():
        if names := [name for name, its in engines.items() if its == extent]:
            others = [name for name, its in engines.items() if its in ("most", "open")]
            return words.format(listing(names)) + "".join(f" It is open to {n}." for n in others)
    if "home-page-noindex" in serious:
        return "robots.txt lets Google and Bing in, but the home page tells them not to index it."
    if "most-pages-blocked" in serious:
        return f"Google and Bing are let in, but a rule blocks many pages.{_real_loss(report)}"
    if "home-page-blocked" in serious:
        return "The home page is blocked for search, though other pages are open."
    apart = "" if is_all_open else ", apart from the paths that the file names"
    return f"The site is open to Google and Bing{apart}.{_real_loss(report)}"


def _real_loss(report: Audit) -> str:
    site = report.map
    if not site or site.is_sample or not (rows := site.by_urls):
        return ""
    losses: dict[str, list[str]] = {}
    for engine, token in (("Google", "Googlebot"), ("Bing", "Bingbot")):
        at = next(number for number, (_, tokens) in enumerate(site.columns) if token in tokens)
        if blocked := sum(row.cells[at].blocked for row in rows):
            words = f"{blocked:,} of your {count(sum(row.urls for row in rows), 'URL')}"
            part = share(sum(r.cells[at].blocked_worth for r in rows), sum(r.worth for r in rows))
            words += f", with {part} of the {site.unit}" if site.unit else ""
            losses.setdefault(words, []).append(engine)
    return "".join(
        f" {listing(engines)} {'is' if len(engines) == 1 else 'are'} blocked from {words}."
        for words, engines in losses.items()
    )


def _ai_words(report: Audit) -> str:
    sentences = []
    for kind, noun in _AI_WORK.items():
        groups = by_standing(report, kind)
        main = {key: _main(report.robots.catalogue, same) for key, same in groups.items()}
        done = {
            "keeps out": main.get("blocked", []),
            "opens only some parts of the site to": main.get("little", []),
            "lets in": main.get("most", []) + main.get("open", []),
        }
        done = {verb: tokens for verb, tokens in done.items() if tokens}
        if len(done) == 1:
            sentences.append(f"The file {next(iter(done))} all of the main crawlers that {noun}.")
        elif done:
            parts = "; it ".join(f"{verb} {listing(tokens, 3)}" for verb, tokens in done.items())
            sentences.append(f"Of the main crawlers that {noun}, the file {parts}.")
    stances = {
        one.stance for one in report.uses if one.use == "ai-train" and one.purpose != "search"
    }
    if stances & {"refused", "partly refused"}:
        whom = "those" if stances == {"refused"} else "some of those"
        sentences.append(f"The file asks {whom} that it lets in not to train on its pages.")
    return " ".join(sentences)


class ToldFinding(NamedTuple):
    """A finding for that reader."""

    finding: Finding
    title: str
    cost: str
    cases: list[str]
    remedy: str
    for_developers: str


def told_findings(catalogue: Catalogue, findings: Sequence[Finding]) -> list[ToldFinding]:
    """The most costly first."""
    return list(map(_told, sorted(findings, key=partial(_urgency, catalogue))))


def _heading(finding: Finding) -> Heading:
    spares_search = {"Googlebot", "Bingbot"}.isdisjoint(finding.agents)
    is_allow_list = finding.id == "site-blocked" and spares_search
    return ALLOW_LIST if is_allow_list else heading_of(finding.id)


def _urgency(catalogue: Catalogue, finding: Finding) -> tuple[int, ...]:
    """What concerns a main search engine comes before any fault that concerns a niche crawler."""
    entries = [catalogue.entry(agent) for agent in finding.agents]
    is_for_search = not entries or not {"Googlebot", "Bingbot"}.isdisjoint(finding.agents)
    is_for_major = any(entry and entry.weight == "major" for entry in entries)
    return (
        finding.severity == "info",
        0 if is_for_search else 1 if is_for_major or "*" in finding.agents else 2,
        _heading(finding).rank > 0
        and finding.id != "home-page-noindex",  # that is the loss of the site
        finding.id not in _PROVED_BY_REAL_URLS,
        SEVERITIES.index(finding.severity),
        _heading(finding).rank,
    )


def _told(finding: Finding) -> ToldFinding:
    title, cost, _ = _heading(finding)
    cases = list(dict.fromkeys(map(with_its_line, finding.diagnostics)))
    if len(cases) == 1:
        cases = [finding.message]
    elif not finding.message.startswith(finding.diagnostics[0].message):  # it sums them up
        cases.insert(0, finding.message)
    return ToldFinding(
        finding,
        title,
        cost if finding.severity != "info" else "",
        cases,
        finding.plain_remedy,
        f"Check: {finding.id}{BASIS_WORDS.get(finding.basis, '')}. {finding.advice or ''}".strip(),
    )


def first_to_fix(told: Sequence[ToldFinding]) -> list[ToldFinding]:
    """Two findings about the same lines are one thing to fix."""
    first: dict[object, ToldFinding] = {}
    for one in told:
        if one.finding.severity != "info":
            first.setdefault(tuple(one.finding.lines) or one.title, one)
    return list(first.values())[:3]
