"""Access logs in common and combined format: each path once, with its hits."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter

from maycrawl.analysis.evidence import BATCH_SIZE, Batch
from maycrawl.crawlers.catalogue import entry_for
from maycrawl.crawlers.lookup import token_in
from maycrawl.protocol.urls import request_path
from maycrawl.sources.reading_log import ReadingLog
from maycrawl.sources.streams import Stream, text_lines

_QUOTED = r'[^"\\]*+(?:\\.[^"\\]*+)*+'
_REQUEST = re.compile(
    rf'\] +"[A-Za-z]+ ({_QUOTED})" +\d{{3}} +\S+(?: +"{_QUOTED}" +"({_QUOTED})")?'
).search
_LINES_IN_MEMORY = 100_000


class HitCounter:
    """Counts in a temporary database, since a log may hold more URLs than memory does."""

    def __init__(self, encoding: str | None, log: ReadingLog) -> None:
        self.encoding = encoding
        self.log = log
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE hits (path TEXT, claim TEXT, hits INTEGER)")

    def count(self, stream: Stream) -> int:
        """How many requests the log held."""
        # Servers write ASCII; only a Windows shell's copy is UTF-16. A crash leaves NULs.
        encoding = self.encoding or json.detect_encoding(stream.peek(4).lstrip(b"\0"))
        lines = text_lines(stream, encoding, "replace")
        requests, total = self._requests(stream.label, lines), 0
        while counted := Counter(islice(requests, _LINES_IN_MEMORY)):
            rows = ((path, claim, hits) for (path, claim), hits in counted.items())
            self._database.executemany("INSERT INTO hits VALUES (?, ?, ?)", rows)
            self.log.progress = stream.progress()
            total += counted.total()
        return total

    def _requests(self, label: str, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        for number, line in enumerate(lines, 1):
            found = _REQUEST(line)
            target = found[1].partition(" HTTP/")[0] if found else ""
            if not found or not target.startswith(("/", "http://", "https://")):
                if line.strip():
                    self.log.skip(label, number, line.strip())
                continue
            if "\\" in target:  # servers log odd bytes as \xHH, and quotes as \"
                target = re.sub(r"\\x([0-9A-Fa-f]{2})", r"%\1", target).replace('\\"', '"')
            # A request for a whole URL is a probe for an open proxy; its host is not this site.
            if url := self.log.url(label, number, target):
                yield url if url[0] == "/" else request_path(url), _claim(found[2] or "")

    def batches(self) -> Iterator[Batch]:
        with closing(self._database) as database:
            rows = database.execute("SELECT path, claim, sum(hits) FROM hits GROUP BY 1, 2")
            paths = (
                (path, {claim: hits for _, claim, hits in same})
                for path, same in groupby(rows, key=itemgetter(0))
            )
            while chunk := list(islice(paths, BATCH_SIZE)):
                yield Batch(
                    [path for path, _ in chunk],
                    [float(sum(claims.values())) for _, claims in chunk],
                    [{k: v for k, v in claims.items() if k} for _, claims in chunk],
                )


@lru_cache(maxsize=4096)
def _claim(user_agent: str) -> str:
    """The crawler that a User-Agent claims to be; empty for a browser."""
    token = token_in(user_agent[:1000])
    if entry := entry_for(token):
        return entry.token
    return token if re.fullmatch(r"[\w .-]{0,40}(?i:bot|crawler|spider)[\w.-]{0,20}", token) else ""
