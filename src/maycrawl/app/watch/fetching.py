"""A watched site's present answer."""

from datetime import timedelta
from time import sleep

from maycrawl.app.watch.records import Snapshot, State, ago, now
from maycrawl.errors import FetchError, LocalFetchError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.robots_file import robots_request
from maycrawl.protocol.formats import is_html
from maycrawl.site.served import Served, kind_of

_RETRY_PAUSE = 0.3
_ETAG_TRUSTED_FOR = timedelta(hours=1)
_PRIVATE_HEADERS = ("set-cookie", "set-cookie2", "authorization", "cookie")


def fetch_snapshot(site: str, previous: Snapshot | None, fetcher: Fetcher) -> Snapshot:
    """A fetch that newly fails is tried again before it counts."""
    current = _fetch(site, previous, fetcher)
    is_new = previous is None or previous.state != current.state
    if is_new and (current.is_down or current.state == "missing"):
        sleep(_RETRY_PAUSE)
        return _fetch(site, previous, fetcher)
    return current


def _trusted_etag(previous: Snapshot | None) -> str | None:
    """Dates are never trusted: a restored file is older than the one that it replaces."""
    if previous is None or previous.state not in ("ok", "html"):
        return None
    # Many servers make the ETag from the date and size, so it can miss a change too.
    if not ago(_ETAG_TRUSTED_FOR) < previous.fetched_in_full <= now():
        return None
    etag = dict(previous.headers).get("etag", "")
    return etag if etag and etag.isascii() else None


def _fetch(site: str, previous: Snapshot | None, fetcher: Fetcher) -> Snapshot:
    version = previous.version + 1 if previous else 1
    time, etag = now(), _trusted_etag(previous)

    def condition(url: str) -> dict[str, str]:
        return {"if-none-match": etag} if etag and previous and url == previous.final_url else {}

    try:
        response = fetcher.get(robots_request(site)._replace(headers=condition))
    except LocalFetchError:
        raise
    except FetchError as error:
        return Snapshot(version, time, time, "unreachable", None, str(error), None, [], b"")
    if previous and response.status == 304 and condition(response.final_url):
        return previous._replace(last_seen=time, reach=response.reach)
    redact = fetcher.credentials.redact
    return Snapshot(
        version,
        first_seen=time,
        last_seen=time,
        state=_state_of(response),
        status=response.status,
        error=None,
        final_url=redact(response.final_url),
        headers=[
            (n, v) for n, v in response.headers if n not in _PRIVATE_HEADERS and redact(v) == v
        ],
        body=response.body,
        fetched_in_full=time,
        reach=response.reach,
    )


def _state_of(response: Served) -> State:
    if kind_of(response.status) == "failing":
        return "failing"
    if response.status >= 300:
        return "missing"
    return "html" if is_html(response.body) else "ok"
