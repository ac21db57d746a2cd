"""How each watched site stands now."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from maycrawl.app.watch.events import if_blocked
from maycrawl.app.watch.records import Event, Snapshot, ago
from maycrawl.app.watch.store import Store
from maycrawl.judge.expectations.live import HOME_GUARD
from maycrawl.wording import count

STALE_AFTER = timedelta(hours=26)
"""A daily job may be a little late."""
_NO_CHANGE = (
    "baseline",
    "expectations-failed",
    "undecided",
    "home-page-lost",
    "home-page-back",
    "home-page-unseen",
)
_MAY_BLOCK = ("site-blocked", "access-changed", "html", "undecided")


class SiteOverview(NamedTuple):
    site: str
    latest: Snapshot
    is_stale: bool
    last_change: Event | None
    problems: list[str]


def overview(store: Store) -> list[SiteOverview]:
    """Those that need attention first."""
    found = []
    for site in store.sites():
        if latest := store.latest(site):
            events = store.events(site)
            changes = [one for one in events if one.version > 1 and one.kind not in _NO_CHANGE]
            last = changes[-1] if changes else None
            problems = list(_problems(store, site, latest, events))
            is_stale = latest.last_seen < ago(STALE_AFTER)
            found.append(SiteOverview(site, latest, is_stale, last, problems))
    return sorted(found, key=lambda one: (not one.problems, not one.is_stale))


def _problems(store: Store, site: str, latest: Snapshot, events: list[Event]) -> Iterator[str]:
    if latest.is_down:
        what = f"has answered HTTP {latest.status}" if latest.status else "has given no response"
        yield f"The site {what} since {latest.first_seen}."
    elif latest.is_refused:
        yield f"The site refuses the request (HTTP {latest.status}), so its rules are not seen."
    elif latest.state == "html":
        yield "An HTML page is served in place of the file."
    elif latest.state == "missing" and store.latest(site, "ok"):
        yield "The file is gone."
    # A site that was closed from the start, and raised no alert, is meant to be.
    if not latest.is_down and any(event.kind in _MAY_BLOCK for event in events):
        for event in if_blocked(latest, (), "The site is blocked."):
            yield " ".join([event.message, *event.details[:1]])
    standing = store.standing(site)
    for name in standing.failing:
        yield (
            "The home page cannot be indexed."
            if name == HOME_GUARD
            else f"An expectation fails: {name}"
        )
    for name in standing.unchecked:
        yield (
            "The home page cannot be seen."
            if name == HOME_GUARD
            else f"An expectation could not be checked: {name}"
        )
    [(owed,)] = store.rows(
        "SELECT count(DISTINCT id) FROM events JOIN deliveries ON event = id WHERE site = ? "
        "AND id NOT IN (SELECT event FROM deliveries WHERE delivered IS NOT NULL)",
        site,
    )
    if owed:
        yield f"{count(owed, 'alert')} could not be delivered to anyone."
