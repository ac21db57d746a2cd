"""A whole poll: fetch, record, print, alert. Each step leaves the rest owed if we are killed."""

from collections.abc import Callable, Sequence

from filelock import FileLock

from maycrawl.app.watch.courier import Courier
from maycrawl.app.watch.outbox import Outbox
from maycrawl.app.watch.poll import Poll
from maycrawl.app.watch.records import Event
from maycrawl.app.watch.sites import WatchedSite
from maycrawl.app.watch.store import Store
from maycrawl.app.watch.targets import Target
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.outcome import Level, Outcome, Problem
from maycrawl.wording import count

_SHORTEST_SEND_DEADLINE = 5


class Watcher:
    def __init__(
        self,
        store: Store,
        sites: Sequence[WatchedSite],
        fetcher: Fetcher,
        targets: Sequence[Target],
        problems: Sequence[Problem] = (),
    ) -> None:
        """`problems` are those of setting up, and are told with the first poll."""
        self.store = store
        self.outbox = Outbox(store)
        self.sites = sites
        self.fetcher = fetcher
        self.targets = {self.outbox.fingerprint(target.url): target for target in targets}
        self._untold = problems

    def poll(self, show: Callable[[Outcome[list[Event]]], None]) -> Outcome[list[Event]]:
        """The new events. They count as printed once `show` has returned."""
        # Watchers take turns, so none compares with a stale snapshot or repeats an alert.
        with FileLock(f"{self.store.path.resolve()}.lock"):
            poll = Poll(self.sites, self.store, self.fetcher, self.targets)
            undelivered = self._deliver_during(poll)
            events = [event for site in self.sites for event in self.store.unprinted(site.url)]
            has_news = any(event.alert for event in events)
            # A new alert keeps its own exit status.
            level: Level = "warning" if has_news else "error"
            problems = [Problem(level, "not-delivered", message) for message in undelivered]
            outcome = Outcome(events, [*self._untold, *poll.problems, *problems], is_bad=has_news)
            show(outcome)
            self.store.mark_printed(events)
        self._untold = ()
        return outcome

    def _deliver_during(self, poll: Poll) -> list[str]:
        """Returns a message for each target that is still owed something."""
        seconds = max(self.fetcher.settings.timeout, _SHORTEST_SEND_DEADLINE)
        couriers = [Courier(self.outbox, t, key, seconds) for key, t in self.targets.items()]
        for site in poll.run():
            if couriers:
                self.outbox.hand_over(site.url, self.targets)
            for courier in couriers:
                courier.offer(site)
        for courier in couriers:
            courier.close()
        return [
            f"Could not deliver {count(owed, 'alert')} to {courier.target.name} "
            f"({courier.last_trouble}); kept for the next poll."
            for courier in couriers
            if (owed := courier.wait())
        ]
