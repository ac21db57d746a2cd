"""What one alert says. Of a backlog, what is still wrong comes first."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from maycrawl.app.watch.events import MOST_DETAILS, compared, if_blocked, reference_for
from maycrawl.app.watch.records import Event, Snapshot, Standing
from maycrawl.app.watch.sites import WatchedSite
from maycrawl.app.watch.store import Store
from maycrawl.judge.expectations.live import HOME_GUARD
from maycrawl.wording import count, first_few, listing

_OUTAGES = {
    "server-error": "failing",
    "unreachable": "unreachable",
    "vanished": "missing",
    "html": "html",
}
"""Each with the state that it lasts for."""
_WORST_FIRST = (
    "site-blocked",
    "home-page-lost",
    "server-error",
    "unreachable",
    "access-changed",
    "vanished",
    "html",
    "instructions-changed",
    "expectations-failed",
    "undecided",
)
_CHANGES = ("access-changed", "instructions-changed")


class Digest(NamedTuple):
    subject: str
    current: list[Event]
    """What still holds, worst first."""
    over: list[Event]

    @property
    def kinds(self) -> list[str]:
        events = self.current or self.over[-1:]
        return list(dict.fromkeys(event.kind for event in events))

    @property
    def over_in_words(self) -> list[str]:
        """The latest recovery in full, and the rest counted."""
        is_out_again = any(event.kind in _OUTAGES for event in self.current)
        last = [event for event in self.over if event.kind == "recovered"][-1:]
        lines = [f"{event.time} recovered: {event.message}" for event in last if not is_out_again]
        if ended := [event for event in self.over if event.kind != "recovered"]:
            kinds = Counter(event.kind for event in ended)
            counted = [count(number, f"{kind} event") for kind, number in kinds.items()]
            lines.append(f"Over now: {listing(counted, 9)}, the first at {ended[0].time}.")
        return lines


def site_digest(site: WatchedSite, owed: Sequence[Event], store: Store) -> Digest:
    latest, standing = store.latest(site.url), store.standing(site.url)
    served = store.latest(site.url, "ok", "html")
    is_gone = latest is not None and latest.state == "missing"  # and its rules with it
    last_outage = [event for event in owed if event.kind in _OUTAGES][-1:]
    changes = [event for event in owed if event.kind in _CHANGES]

    def still_holds(event: Event) -> bool:
        if event.kind in _OUTAGES:
            return event in last_outage and bool(latest and latest.state == _OUTAGES[event.kind])
        if event.checks:
            return not {*standing.failing, *standing.unchecked}.isdisjoint(event.checks)
        if event.kind == "site-blocked" and is_gone:
            return False
        if event.kind == "site-blocked" and served and served.version != event.version:
            return bool(if_blocked(served, site.expectations, ""))
        return event.kind != "recovered"

    others = [event for event in owed if event.kind not in _CHANGES]
    net_change = [] if is_gone else _net_change(site, changes, store)
    last_of_each = {(e.kind, tuple(e.checks)): e for e in others if still_holds(e)}
    over = [event for event in others if not still_holds(event)]
    if not net_change:
        over = sorted([*over, *changes], key=lambda event: event.id)
    current = sorted([*last_of_each.values(), *net_change], key=_badness)
    if latest and served and not latest.is_down and not is_gone:
        current += _reminders(site, served, standing, current)
    return Digest(site.url, current, over)


def _reminders(
    site: WatchedSite, served: Snapshot, standing: Standing, current: list[Event]
) -> list[Event]:
    """What was told earlier and is still wrong, so that no message reads as an all-clear."""
    found = []
    if not any(event.kind in ("site-blocked", "access-changed") for event in current):
        found += if_blocked(served, site.expectations, "The site is still blocked.")
    told = {name for event in current for name in event.checks}
    # Lists are read after this message has left, so their standing may be an older file's.
    stale = {
        name for name, read in standing.lists_read.items() if read.gist not in ("", served.gist)
    }
    failing = set(standing.failing) - told - stale
    own = [HOME_GUARD, *(check.name for check in (*site.checks(served), *site.page_checks(served)))]
    if names := [name for name in own if name in failing]:
        message = f"Still failing: {count(len(names), 'expectation')}."
        found.append(Event("expectations-failed", True, message, first_few(names, MOST_DETAILS)))
    return [event._replace(time=served.last_seen) for event in found]


def _net_change(site: WatchedSite, changes: list[Event], store: Store) -> list[Event]:
    """Several changes as one, from before the first to after the last. Empty if they are undone."""
    if len(changes) < 2:
        return changes
    first, last = (store.snapshot(site.url, changes[n].version) for n in (0, -1))
    net = compared(reference_for(store, site.url, first) or first, last)
    if net.kind == "undecided":
        return changes[::-1]
    if not net.changes and net.kind != "instructions-changed":
        # If it ends in a block, that may be one that was lifted for a while and is back.
        ends_in_a_block = changes[-1].changes and changes[-1].changes[0]["direction"] == "blocked"
        return changes[-1:] if ends_in_a_block else []
    message = f"{net.message} This sums up {len(changes):,} changes since {changes[0].time}."
    return [net._replace(message=message, time=changes[-1].time)]


def _badness(event: Event) -> tuple[bool, int]:
    only_opens = event.kind == "access-changed" and event.changes[0]["direction"] == "opened"
    return only_opens, _WORST_FIRST.index(event.kind)


def general_digest(owed: dict[str, list[Event]]) -> Digest:
    """One message, and not one for each site, when all went down or came back together."""
    latest = [events[-1] for events in owed.values()]
    down = [event for event in latest if event.kind == "unreachable"]
    back = [event for event in latest if event.kind == "recovered"]
    current = [down[0]._replace(details=[event.site for event in down])] if down else []
    names = listing([event.site.split("/")[2] for event in back])
    words = f"{count(len(back), 'site')} can be reached again, after none could: {names}."
    over = [back[0]._replace(message=words)] if back else []
    return Digest(count(len(owed), "site"), current, over)
