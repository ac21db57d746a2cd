"""What an audit covers and what it comes to, for a reader who does not know robots.txt."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePath

from maycrawl.app.audit import Audit
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.outcome import Problem
from maycrawl.reports.access import extent_of
from maycrawl.reports.causes import loss_words
from maycrawl.wording import listing

_SEARCH_TROUBLE = {  # the worst first
    "blocked": "The site is closed to {}, and can drop out of search there. Bare links to its "
    "pages can stay listed.",
    "little": "{} may fetch only some parts of the site.",
    "undecided": "It could not be proved that the site is open to {}.",
}
_UNREAD = (
    "html-page",
    "not-robots-txt",
    "utf-16",
    "access-denied",
    "not-at-root",
    "rules-not-served",
)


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


def headline(report: Audit) -> str:
    return f"{_search_words(report)} {loss_words(report.causes)}".strip()


def _search_words(report: Audit) -> str:
    rows = {row.token: row for row in report.access}
    engines = {"Google": extent_of(rows["Googlebot"]), "Bing": extent_of(rows["Bingbot"])}
    serious = {finding.id for finding in report.findings if finding.severity != "info"}
    is_all_open = set(engines.values()) == {"open"}
    if is_all_open and (unread := next((id for id in _UNREAD if id in serious), None)):
        title = heading_of(unread).title
        return f"{title}, so no rules were found, and every crawler may fetch every page."
    for extent, words in _SEARCH_TROUBLE.items():
        if names := [name for name, its in engines.items() if its == extent]:
            others = [name for name, its in engines.items() if its in ("most", "open")]
            if any(f.id == "site-blocked" and f.basis == "assumed" for f in report.findings):
                words = words.replace(" is closed", " is probably closed")
            return words.format(listing(names)) + "".join(f" It is open to {n}." for n in others)
    if "home-page-noindex" in serious:
        return "robots.txt lets Google and Bing in, but the home page tells them not to index it."
    if "most-pages-blocked" in serious:
        return "Google and Bing are let in, but a rule blocks many pages."
    if "home-page-blocked" in serious:
        return "The home page is blocked for search, though other pages are open."
    if any(one.lost.impact.urls for one in report.causes.losses):
        return ""
    apart = "" if is_all_open else ", apart from the paths that the file names"
    return f"The site is open to Google and Bing{apart}."
