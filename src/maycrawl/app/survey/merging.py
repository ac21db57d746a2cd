"""From the entries of all parts to one row for each site.

An archive may hold a site twice, and a redirect's target in another file. So the entries meet in a
temporary database, which keeps memory flat.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec

from maycrawl.app.survey.parts import PartRow
from maycrawl.app.survey.rows import SiteRow, SiteVerdict, State, unanswered
from maycrawl.site.served import MOST_REDIRECTS
from maycrawl.wording import shorten

_MOST_ERRORS_NAMED = 8
_COLUMNS = "site, state, status, verdict, leads_to"
_LATEST = f"SELECT {_COLUMNS} FROM entries WHERE url = ? ORDER BY time DESC, rowid DESC LIMIT 1"
_EACH_SITE = f"""
    SELECT {_COLUMNS} FROM entries AS one WHERE site != '' AND (url IS NULL OR NOT EXISTS (
        SELECT 1 FROM entries WHERE url = one.url AND (time, rowid) > (one.time, one.rowid)
    )) ORDER BY rowid
"""


class Merger:
    def __init__(self, entries: Iterable[PartRow]) -> None:
        self.errors: list[str] = []
        self.more_errors = 0
        self._database = sqlite3.connect("")
        self._database.executescript(
            f"CREATE TABLE entries ({_COLUMNS}, url, time); CREATE TABLE verdicts (verdict);"
        )
        self._number_of = lru_cache(maxsize=20_000)(self._store)
        self._verdict = lru_cache(maxsize=20_000)(self._load)
        insert = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._database.executemany(insert, map(self._values, entries))
        self._database.execute("CREATE INDEX by_url ON entries (url, time)")

    def close(self) -> None:
        self._database.close()

    def rows(self) -> Iterator[SiteRow]:
        for site, *answer in self._database.execute(_EACH_SITE):
            yield self._followed(site, *answer)

    def _followed(
        self, site: str, state: State, status: int | None, verdict: int, leads_to: str
    ) -> SiteRow:
        for _ in range(MOST_REDIRECTS):
            if not leads_to:
                break
            if not (target := self._database.execute(_LATEST, (leads_to,)).fetchone()):
                cause = f"It redirects to {shorten(leads_to)}, which is not in the archive."
                row = unanswered(site, "not known", cause, len(self._verdict(verdict).levels))
                return row._replace(status=status)
            _, state, status, verdict, leads_to = target
        return SiteRow(site, state, status, self._verdict(verdict))

    def _values(self, entry: PartRow) -> tuple[object, ...]:
        (site, state, status, verdict), url, time, leads_to, error = entry
        if error and error not in self.errors:
            if len(self.errors) < _MOST_ERRORS_NAMED:
                self.errors.append(error)
            else:
                self.more_errors += 1
        return site, state, status, self._number_of(verdict), leads_to, url or None, time

    def _store(self, verdict: SiteVerdict) -> int | None:
        data = msgspec.json.encode(verdict)
        return self._database.execute("INSERT INTO verdicts VALUES (?)", (data,)).lastrowid

    def _load(self, number: int) -> SiteVerdict:
        query = "SELECT verdict FROM verdicts WHERE rowid = ?"
        [(data,)] = self._database.execute(query, (number,))
        return msgspec.json.decode(data, type=SiteVerdict)
