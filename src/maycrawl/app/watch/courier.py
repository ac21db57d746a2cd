"""Takes one poll's alerts to one target, in its own thread, so that it holds up no other."""

import sqlite3
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue

from maycrawl.app.watch.digest import Digest, general_digest, site_digest
from maycrawl.app.watch.outbox import Outbox
from maycrawl.app.watch.records import Event
from maycrawl.app.watch.sites import WatchedSite
from maycrawl.app.watch.targets import Target
from maycrawl.gather.net.background import in_thread

_TIME_OUTS_A_POLL = 3
"""A service that is down would otherwise cost a time-out for every site."""


class Courier:
    def __init__(self, outbox: Outbox, target: Target, fingerprint: str, seconds: float) -> None:
        self.outbox = outbox
        self.target = target
        self.fingerprint = fingerprint
        self.last_trouble = ""
        self._seconds = seconds
        self._patience = _TIME_OUTS_A_POLL * seconds
        self._later: dict[str, tuple[int, WatchedSite]] = {}
        self._together: dict[str, list[Event]] = {}
        self._undelivered: set[str] = set()
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._working = in_thread(self._work)

    def offer(self, site: WatchedSite) -> None:
        """News leaves at once. What has failed before waits, so that it starves no other site."""
        if not (owed := self._owed(site)):
            return
        self._together.pop(site.url, None)
        has_more_to_tell = (
            owed[-1].kind == "recovered" and self.outbox.store.standing(site.url).failing
        )
        if all(event.is_everywhere for event in owed) and not has_more_to_tell:
            self._together[site.url] = owed
        elif attempts := self.outbox.attempts(owed[-1], self.fingerprint):
            self._later[site.url] = attempts, site
        else:
            self._jobs.put(partial(self._deliver, site))

    def close(self) -> None:
        """Nothing more will be offered."""
        if self._together:
            events = [event for owed in self._together.values() for event in owed]
            self._jobs.put(partial(self._send, events, partial(general_digest, self._together)))
        for _, site in sorted(self._later.values(), key=lambda later: later[0]):
            self._jobs.put(partial(self._deliver, site))
        self._jobs.put(None)

    def wait(self) -> int:
        """How many sites' alerts are still owed."""
        self._working.result()
        return len(self._undelivered)

    def _work(self) -> None:
        for job in iter(self._jobs.get, None):
            job()

    def _owed(self, site: WatchedSite) -> list[Event]:
        """Without those about expectations that only another configuration has."""
        owed = self.outbox.owed(site.url, self.fingerprint)
        if any(event.checks for event in owed) and (latest := self.outbox.store.latest(site.url)):
            own = {check.name for check in site.checks(latest)}
            return [event for event in owed if not event.checks or own.intersection(event.checks)]
        return owed

    def _deliver(self, site: WatchedSite) -> None:
        if owed := self._owed(site):
            self._send(owed, partial(site_digest, site, owed, self.outbox.store))

    def _send(self, events: list[Event], digest: Callable[[], Digest]) -> None:
        sites = {event.site for event in events}
        self._undelivered |= sites
        if self._patience <= 0:
            return
        start = time.monotonic()
        try:
            trouble = self.target.send(digest(), self._seconds)
        except sqlite3.Error:
            raise
        except Exception as error:  # it stays owed, and the other sites go on
            trouble = type(error).__name__
        self.outbox.note_attempt(events, self.fingerprint, has_arrived=not trouble)
        if not trouble:
            self._undelivered -= sites
        else:
            self.last_trouble = trouble
            self._patience -= time.monotonic() - start
