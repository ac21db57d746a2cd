"""One round of fetches. Each site is recorded as soon as it is in, whatever the others do."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from threading import Lock, Semaphore

from maycrawl.app.watch.events import (
    cause_of,
    events_for,
    reference_for,
    unreachable,
    unreachable_everywhere,
)
from maycrawl.app.watch.fetching import fetch_snapshot
from maycrawl.app.watch.records import Event, Snapshot, Standing
from maycrawl.app.watch.sites import WatchedSite
from maycrawl.app.watch.standing import due_lists, guard_home, run_checks
from maycrawl.app.watch.store import Store
from maycrawl.errors import MaycrawlError
from maycrawl.gather.net.background import as_finished, in_thread
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.outcome import Problem

_AT_ONCE = 40
_LISTS_AT_ONCE = 4


@dataclass
class _Seen:
    site: WatchedSite
    snapshot: Snapshot
    standing: Standing
    events: list[Event]


class Poll:
    """Use once."""

    def __init__(
        self,
        sites: Collection[WatchedSite],
        store: Store,
        fetcher: Fetcher,
        targets: Collection[str],
    ) -> None:
        self.sites = sites
        self.store = store
        self.fetcher = fetcher
        self.targets = targets
        self.problems: list[Problem] = []
        self._unchecked: list[WatchedSite] = []
        self._with_lists: dict[str, Snapshot] = {}
        self._host_locks: dict[str, Lock] = {}
        # Two, so that one heavy file holds up no other. More would eat the fetches' deadlines.
        self._proving = Semaphore(2)

    def run(self) -> Iterator[WatchedSite]:
        """Yields each site when there may be news of it. Lists come last: they can take long."""
        waiting: list[_Seen] = []
        has_answer = False
        for seen in self._each(self._look_at, self.sites, _AT_ONCE):
            has_answer |= seen.snapshot.state != "unreachable"
            waiting.append(seen)
            while has_answer and waiting:
                first = waiting.pop(0)
                # A site that stays down when the others are back has a fault of its own.
                if not first.events and self._is_in_general_outage(first.site, first.snapshot):
                    first.events = [unreachable(first.snapshot)]
                yield self._record(first)
        # Sites that have long been down, each by itself, are no sign of a common cause.
        new = sum(bool(s.events) or self._is_in_general_outage(s.site, s.snapshot) for s in waiting)
        is_everywhere = len(waiting) == len(self.sites) and new > max(len(waiting) // 2, 1)
        for seen in waiting:
            if is_everywhere and seen.events:
                seen.events = [unreachable_everywhere(seen.snapshot, len(self.sites))]
            yield self._record(seen)
        with_lists = [site for site in self.sites if site.url in self._with_lists]
        yield from map(self._record, self._each(self._read_lists, with_lists, _LISTS_AT_ONCE))
        yield from self._unchecked  # earlier alerts may still be owed

    def _each(
        self,
        work: Callable[[WatchedSite], _Seen | None],
        sites: Iterable[WatchedSite],
        at_once: int,
    ) -> Iterator[_Seen]:
        started = ((site, in_thread(partial(work, site))) for site in sites)
        for site, future in as_finished(started, at_once):
            try:
                if seen := future.result():
                    yield seen
            except sqlite3.Error:
                raise
            except Exception as error:
                code = error.code if isinstance(error, MaycrawlError) else "internal-error"
                message = f"{site.url} was not checked: {cause_of(error)}"
                self.problems.append(Problem("error", code, message))
                self._unchecked.append(site)

    def _look_at(self, site: WatchedSite) -> _Seen:
        previous, standing = self.store.latest(site.url), self.store.standing(site.url)
        with self._host_locks.setdefault(site.url.split("/")[2], Lock()):
            current = fetch_snapshot(site.url, previous, self.fetcher)
        current = current._replace(catalogue=self.store.catalogue)
        with self._proving:
            current, events = self._compare(site, previous, current)
            if not current.is_down:
                planned = [check for check in site.checks(current) if not check.reads_a_list]
                standing, more = run_checks(planned, current, standing)
                events += more
        if site.asking and not current.is_down:
            standing, more = run_checks(site.page_checks(current), current, standing)
            events += more
            standing, more = guard_home(guard := site.home_guard(current), standing)
            events += more
            self.problems += [one.at_most("gap") for one in guard.problems] if guard else []
        return _Seen(site, current, standing, events)

    def _compare(
        self, site: WatchedSite, previous: Snapshot | None, current: Snapshot
    ) -> tuple[Snapshot, list[Event]]:
        """The snapshot with the version that it is kept as, and what is new in it."""
        if previous and (previous.status, previous.body) == (current.status, current.body):
            same = current._replace(version=previous.version, first_seen=previous.first_seen)
            return same._replace(is_comment_edit=previous.is_comment_edit), []
        if previous and previous.gist == current.gist:
            if previous.is_comment_edit and not self.store.events_of(site.url, previous.version):
                current = current._replace(version=previous.version)
            return current._replace(is_comment_edit=True), []
        reference = reference_for(self.store, site.url, current)
        events = events_for(previous, reference, current, site.expectations)
        if previous and self._is_in_general_outage(site, previous):
            events = [event._replace(is_everywhere=event.kind == "recovered") for event in events]
        return current, events

    def _is_in_general_outage(self, site: WatchedSite, snapshot: Snapshot) -> bool:
        if snapshot.state != "unreachable":
            return False
        told = self.store.events_of(site.url, snapshot.version)
        return bool(told) and told[-1].is_everywhere

    def _read_lists(self, site: WatchedSite) -> _Seen | None:
        current, standing = self._with_lists[site.url], self.store.standing(site.url)
        if due := due_lists(site.checks(current), current, standing):
            return _Seen(site, current, *run_checks(due, current, standing))
        return None

    def _record(self, seen: _Seen) -> WatchedSite:
        self.store.record(seen.site.url, seen.snapshot, seen.standing, seen.events, self.targets)
        if any(expectation.allow_lists for expectation in seen.site.expectations):
            self._with_lists[seen.site.url] = seen.snapshot
        return seen.site
