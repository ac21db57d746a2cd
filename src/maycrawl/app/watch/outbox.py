"""Which alerts each target is still owed. A target is known by a hash: its URL is a secret."""

import hashlib
from collections.abc import Collection, Sequence
from datetime import timedelta

from maycrawl.app.watch.records import Event, ago, now
from maycrawl.app.watch.store import Store

_NEWS_FOR = timedelta(days=7)
_OWED = "EXISTS (SELECT 1 FROM deliveries WHERE event = id AND target = ? AND delivered IS NULL)"


class Outbox:
    def __init__(self, store: Store) -> None:
        self.store = store

    def fingerprint(self, secret: str) -> str:
        [(salt,)] = self.store.rows("SELECT value FROM salt")
        return hashlib.pbkdf2_hmac("sha256", secret.encode(errors="replace"), salt, 200_000).hex()

    def hand_over(self, site: str, targets: Collection[str]) -> None:
        """An alert that reached nobody passes to new targets, as when a wrong URL is corrected.

        One that nobody was ever owed does so only while it is news.
        """
        unheard = self.store.rows(
            "SELECT id FROM events LEFT JOIN deliveries ON event = id WHERE site = ? AND alert "
            "GROUP BY id HAVING count(delivered) = 0 AND (count(target) OR time > ?)",
            site,
            ago(_NEWS_FOR),
        )
        if unheard:
            with self.store.transaction():
                for (id,) in unheard:
                    for target in targets:
                        query = "INSERT OR IGNORE INTO deliveries (event, target) VALUES (?, ?)"
                        self.store.rows(query, id, target)

    def owed(self, site: str, target: str) -> list[Event]:
        return self.store.events(site, _OWED, target)

    def attempts(self, event: Event, target: str) -> int:
        query = "SELECT attempts FROM deliveries WHERE event = ? AND target = ?"
        return int(self.store.rows(query, event.id, target)[0][0])

    def note_attempt(self, events: Sequence[Event], target: str, has_arrived: bool) -> None:
        with self.store.transaction():
            for event in events:
                self.store.rows(
                    "UPDATE deliveries SET attempts = attempts + 1, delivered = ? "
                    "WHERE event = ? AND target = ?",
                    now() if has_arrived else None,
                    event.id,
                    target,
                )
