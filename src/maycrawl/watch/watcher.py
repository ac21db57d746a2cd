"""A whole poll: fetch, record, print, alert. Each step leaves the rest owed if we are killed."""

from collections.abc import Callable, Sequence

from filelock import FileLock

from maycrawl.sources.network import Network
from maycrawl.watch.alerts import Target, deliver
from maycrawl.watch.poll import Sites, poll
from maycrawl.watch.records import Event
from maycrawl.watch.store import Store


class Watcher:
    def __init__(
        self, store: Store, sites: Sites, network: Network, targets: Sequence[Target]
    ) -> None:
        self.store = store
        self.sites = sites
        self.network = network
        self.targets = {target.fingerprint(store): target for target in targets}

    def poll(self, show: Callable[[list[Event]], None]) -> tuple[list[Event], list[str]]:
        """The new events, and warnings about delivery."""
        # Watchers take turns, so none compares with a stale snapshot or repeats an alert.
        with FileLock(f"{self.store.path.resolve()}.lock"):
            poll(self.sites, self.store, self.network, self.targets)
            warnings = deliver(self.store, self.sites, self.targets)
            events = [event for site in self.sites for event in self.store.unprinted(site)]
            show(events)
            self.store.mark_printed(events)
        return events, warnings
