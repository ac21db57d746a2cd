"""The history database's format. Never edit a migration that has been released: add the next."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from maycrawl.errors import InputError
from maycrawl.protocol.urls import without_password

APPLICATION_ID = int.from_bytes(b"mayc")
OLDEST_SQLITE = (3, 26)
_FIRST_WITHOUT_PASSWORDS = 3

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE salt (value BLOB NOT NULL)",
        "INSERT INTO salt VALUES (randomblob(16))",
        "CREATE TABLE bodies (sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL)",
        """CREATE TABLE sites (
            url TEXT PRIMARY KEY,
            failing TEXT NOT NULL DEFAULT '[]'  -- JSON: the expectations that fail now
        )""",
        """CREATE TABLE snapshots (
            site TEXT NOT NULL REFERENCES sites,
            version INTEGER NOT NULL,
            first_seen TEXT NOT NULL,
            last_seen TEXT NOT NULL,
            state TEXT NOT NULL,
            status INTEGER,  -- NULL when we could not connect
            error TEXT,
            final_url TEXT,
            headers TEXT NOT NULL,  -- JSON pairs
            body TEXT NOT NULL REFERENCES bodies,
            PRIMARY KEY (site, version)
        )""",
        """CREATE TABLE events (
            id INTEGER PRIMARY KEY,
            site TEXT NOT NULL,
            version INTEGER NOT NULL,
            time TEXT NOT NULL,
            kind TEXT NOT NULL,
            alert INTEGER NOT NULL,
            message TEXT NOT NULL,
            details TEXT NOT NULL,  -- JSON: lines of text
            changes TEXT NOT NULL,  -- JSON: as in `diff --format json`
            printed INTEGER NOT NULL DEFAULT 0,
            FOREIGN KEY (site, version) REFERENCES snapshots
        )""",
        "CREATE INDEX events_by_site ON events (site, printed)",
        """CREATE TABLE deliveries (
            event INTEGER NOT NULL REFERENCES events,
            target TEXT NOT NULL,  -- a salted, slow hash: the URL itself is a secret
            delivered TEXT,
            PRIMARY KEY (event, target)
        )""",
    ),
    (
        "ALTER TABLE sites ADD COLUMN unchecked TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE sites ADD COLUMN lists_read TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE snapshots ADD COLUMN fetched_in_full TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE snapshots ADD COLUMN is_comment_edit INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX snapshots_by_body ON snapshots (body)",
        "ALTER TABLE events ADD COLUMN checks TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE events ADD COLUMN is_everywhere INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE deliveries ADD COLUMN attempts INTEGER NOT NULL DEFAULT 0",
        """CREATE TABLE subscriptions (  -- who is owed a site's alerts, whichever run sees them
            site TEXT NOT NULL REFERENCES sites,
            target TEXT NOT NULL,
            PRIMARY KEY (site, target)
        )""",
        "INSERT INTO subscriptions "
        "SELECT DISTINCT site, target FROM events JOIN deliveries ON event = id",
    ),
    (  # format 1 kept the password of an expectation's URL
        "UPDATE sites SET failing = without_passwords(failing)",
        "UPDATE events SET details = without_passwords(details)",
    ),
)


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def connect(path: Path, to_read: bool = False) -> sqlite3.Connection:
    """Brings an older database up to date. Anything else is refused before it is written to."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise InputError(
            f"The history needs SQLite {needed} or later, and this Python has "
            f"{sqlite3.sqlite_version}."
        )
    database = None
    try:
        database = _open(path)
        version = _checked_version(database, path)
        if (report := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(report)
        if version < len(MIGRATIONS) and to_read and not _is_writable(path):
            with closing(database) as original:  # such as a backup: upgrade a temporary copy
                original.backup(database := _open(""))
        database.execute("PRAGMA foreign_keys = ON")
        if version < len(MIGRATIONS):
            _upgrade(database, path)
    except (sqlite3.Error, InputError) as error:
        if database:
            database.close()
        raise error if isinstance(error, InputError) else unusable(path, error) from None
    return database


def _upgrade(database: sqlite3.Connection, path: Path) -> None:
    database.create_function("without_passwords", 1, _without_passwords)
    database.execute("PRAGMA secure_delete = ON")
    with transaction(database):
        version = _checked_version(database, path)
        for migration in MIGRATIONS[version:]:
            for statement in migration:
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    if 0 < version < _FIRST_WITHOUT_PASSWORDS:
        with suppress(sqlite3.OperationalError):  # a full disk must not lock the history
            database.execute("VACUUM")  # free pages hold rows that were replaced long ago


def _without_passwords(sentences: str) -> str:
    """Of a JSON list. An expectation's URL need not have a scheme."""

    def clean(word: re.Match[str]) -> str:
        return without_password(word[0]) if "@" in word[0] else word[0]

    return json.dumps([re.sub(r"\S+", clean, sentence) for sentence in json.loads(sentences)])


def _open(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(Path(os.path.realpath(path)).parent, os.W_OK)


def unusable(path: Path, error: sqlite3.Error) -> InputError:
    state = "cannot be used" if isinstance(error, sqlite3.OperationalError) else "is damaged"
    return InputError(f"The history in {path} {state} ({error}), and was left as it is.")


def _checked_version(database: sqlite3.Connection, path: Path) -> int:
    owner, version, objects = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if version > len(MIGRATIONS):
        raise InputError(
            f"{path} is from a newer maycrawl (format {version}; this one reads up to "
            f"{len(MIGRATIONS)}), and was left as it is. Upgrade maycrawl."
        )
    if owner != APPLICATION_ID and (objects or owner or version):
        raise InputError(f"{path} is not a maycrawl history, and was left as it is.")
    return int(version)
