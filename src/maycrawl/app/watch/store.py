"""The history of watched sites."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from maycrawl.app.watch.records import Event, ListRead, Snapshot, Standing, State
from maycrawl.app.watch.schema import connect, transaction, unusable
from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import InputError
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.protocol.urls import with_scheme
from maycrawl.wording import suggestion

_SNAPSHOTS = (
    "SELECT version, first_seen, last_seen, state, status, error, final_url, headers, bytes, "
    "fetched_in_full, is_comment_edit FROM snapshots JOIN bodies ON body = sha256 WHERE site = ?"
)
_EVENTS = (
    "SELECT kind, alert, message, details, changes, checks, is_everywhere, site, version, time, id "
    "FROM events WHERE site = ?"
)


class Version(NamedTuple):
    """A snapshot without its body."""

    version: int
    first_seen: str
    last_seen: str
    state: State
    status: int | None
    size: int
    sha256: str


def default_path() -> Path:
    return user_data_path("maycrawl", appauthor=False) / "history.db"


@contextmanager
def open_store(
    path: Path, create: bool = False, catalogue: Catalogue | None = None
) -> Iterator["Store"]:
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
    elif not path.exists() or not path.stat().st_size:
        raise InputError(f"There is no history in {path} yet. Start one with `maycrawl watch`.")
    with closing(Store(connect(path, to_read=not create), path, catalogue)) as store:
        try:
            yield store
        except sqlite3.Error as error:
            raise unusable(path, error) from None


class Store:
    """Sites are known by the URL of their robots.txt. Threads may share a store."""

    def __init__(
        self, database: sqlite3.Connection, path: Path, catalogue: Catalogue | None
    ) -> None:
        self.catalogue = catalogue
        self._database = database
        self._lock = threading.RLock()
        self.path = path

    def close(self) -> None:
        with self._lock:  # after an interrupt, other threads may still be in the middle of a query
            self._database.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, transaction(self._database):
            yield

    def sites(self) -> list[str]:
        return [url for (url,) in self.rows("SELECT url FROM sites ORDER BY url")]

    def site_named(self, name: str) -> str:
        url = robots_url(name) if with_scheme(name) else name
        if url not in (known := self.sites()):
            raise InputError(f"{self.path} has no history of {url}.{suggestion(url, known)}")
        return url

    def latest(self, site: str, *states: State, before: int = 2**62) -> Snapshot | None:
        wanted = f" AND state IN ({', '.join('?' * len(states))})" if states else ""
        query = f"{_SNAPSHOTS} AND version < ?{wanted} ORDER BY version DESC LIMIT 1"
        rows = self.rows(query, site, before, *states)
        return _snapshot(rows[0], self.catalogue) if rows else None

    def snapshot(self, site: str, version: int) -> Snapshot:
        """One that holds an answer."""
        rows = self.rows(f"{_SNAPSHOTS} AND version = ?", site, min(version, 2**62))
        if not rows:
            raise InputError(f"There is no version {version} of {site}.")
        if (found := _snapshot(rows[0], self.catalogue)).status is None:
            raise InputError(f"Version {version} of {site} is a failure to connect, not a file.")
        return found

    def versions(self, site: str) -> list[Version]:
        query = (
            "SELECT version, first_seen, last_seen, state, status, length(bytes), sha256 "
            "FROM snapshots JOIN bodies ON body = sha256 WHERE site = ? ORDER BY version"
        )
        return [Version(*row) for row in self.rows(query, site)]

    def standing(self, site: str) -> Standing:
        rows = self.rows("SELECT failing, unchecked, lists_read FROM sites WHERE url = ?", site)
        failing, unchecked, lists = map(json.loads, rows[0] if rows else ("[]", "[]", "{}"))
        lists_read = {name: ListRead(*read) for name, read in lists.items()}
        return Standing(failing, unchecked, lists_read)

    def record(
        self,
        site: str,
        snapshot: Snapshot,
        standing: Standing,
        events: Sequence[Event],
        targets: Collection[str],
    ) -> None:
        """All or nothing: a snapshot is never stored without its events and their alerts."""
        with self.transaction():
            self.rows(
                "INSERT INTO sites (url, failing, unchecked, lists_read) VALUES (?1, ?2, ?3, ?4) "
                "ON CONFLICT (url) DO UPDATE SET failing = ?2, unchecked = ?3, lists_read = ?4",
                site,
                *map(json.dumps, standing),
            )
            for target in targets:
                self.rows("INSERT OR IGNORE INTO subscriptions VALUES (?, ?)", site, target)
            self._put_snapshot(site, snapshot)
            for event in events:
                self._add_event(site, snapshot, event)

    def _put_snapshot(self, site: str, snapshot: Snapshot) -> None:
        digest = hashlib.sha256(snapshot.body).hexdigest()
        query = "SELECT body FROM snapshots WHERE site = ? AND version = ? AND body != ?"
        replaced = self.rows(query, site, snapshot.version, digest)
        self.rows("INSERT OR IGNORE INTO bodies VALUES (?, ?)", digest, snapshot.body)
        self.rows(
            "INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            site,
            snapshot.version,
            snapshot.first_seen,
            snapshot.last_seen,
            snapshot.state,
            snapshot.status,
            snapshot.error,
            snapshot.final_url,
            json.dumps(snapshot.headers),
            digest,
            snapshot.fetched_in_full,
            snapshot.is_comment_edit,
        )
        for (body,) in replaced:
            unused = "NOT EXISTS (SELECT 1 FROM snapshots WHERE body = sha256)"
            self.rows(f"DELETE FROM bodies WHERE sha256 = ? AND {unused}", body)

    def _add_event(self, site: str, snapshot: Snapshot, event: Event) -> None:
        self.rows(
            "INSERT INTO events "
            "(site, version, time, kind, alert, message, details, changes, checks, is_everywhere) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            site,
            snapshot.version,
            snapshot.last_seen,
            event.kind,
            event.alert,
            event.message,
            json.dumps(event.details),
            json.dumps(event.changes),
            json.dumps(event.checks),
            event.is_everywhere,
        )
        if event.alert:
            [(id,)] = self.rows("SELECT last_insert_rowid()")
            owed = "SELECT ?, target FROM subscriptions WHERE site = ?"
            self.rows(f"INSERT INTO deliveries (event, target) {owed}", id, site)

    def events(self, site: str, condition: str = "1", *values: object) -> list[Event]:
        """Oldest first. The condition is SQL."""
        rows = self.rows(f"{_EVENTS} AND {condition} ORDER BY id", site, *values)
        return list(map(_event, rows))

    def events_of(self, site: str, version: int) -> list[Event]:
        return self.events(site, "version = ?", version)

    def unprinted(self, site: str) -> list[Event]:
        return self.events(site, "printed = 0")

    def mark_printed(self, events: Sequence[Event]) -> None:
        with self.transaction():
            for event in events:
                self.rows("UPDATE events SET printed = 1 WHERE id = ?", event.id)


def _snapshot(row: Any, catalogue: Catalogue | None) -> Snapshot:
    stored = Snapshot(*row)._replace(catalogue=catalogue)
    headers = [(name, value) for name, value in json.loads(str(stored.headers))]
    return stored._replace(headers=headers, is_comment_edit=bool(stored.is_comment_edit))


def _event(row: Any) -> Event:
    kind, alert, message, details, changes, checks, is_everywhere, *place = row
    details, changes, checks = map(json.loads, (details, changes, checks))
    return Event(kind, bool(alert), message, details, changes, checks, bool(is_everywhere), *place)
