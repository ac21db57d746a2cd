"""One round of fetches, each recorded as soon as it is in."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from maycrawl.analysis.expectations import Expectation
from maycrawl.errors import FetchError
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.sources import http
from maycrawl.sources.network import Network
from maycrawl.watch.events import Past, events_for, expectation_events
from maycrawl.watch.records import Snapshot, now, state_of
from maycrawl.watch.store import Store

AT_ONCE = 40
_RETRY_PAUSE = 0.3
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}
_PRIVATE_HEADERS = ("set-cookie", "set-cookie2", "authorization", "cookie")

Sites = Mapping[str, Sequence[Expectation]]
"""By the URL of each robots.txt."""


def poll(sites: Sites, store: Store, network: Network, targets: Collection[str]) -> None:
    async def poll_all() -> None:
        loop, slots = asyncio.get_running_loop(), asyncio.Semaphore(AT_ONCE)
        hosts: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

        async def poll_one(site: str) -> None:
            async with hosts[site.split("/")[2]], slots:
                previous = await loop.run_in_executor(recorder, store.latest, site)
                current = await _fetch(site, previous, network)
                if current.state in ("failing", "unreachable", "missing") and (
                    previous is None or previous.state != current.state
                ):
                    await asyncio.sleep(_RETRY_PAUSE)
                    current = await _fetch(site, previous, network)
                job = (site, previous, current, sites[site], store, targets)
                await loop.run_in_executor(recorder, _record, *job)

        await asyncio.gather(*map(poll_one, sites))

    # One thread does the proofs and the writes, so a heavy file does not eat fetches' deadlines.
    with ThreadPoolExecutor(1) as recorder:
        http.run(poll_all())


async def _fetch(site: str, previous: Snapshot | None, network: Network) -> Snapshot:
    version, time = previous.version + 1 if previous else 1, now()
    known = previous if previous and previous.state in ("ok", "html") else None

    def conditions(url: str) -> dict[str, str]:
        headers = known.headers if known and url == known.final_url else []
        return {_VALIDATORS[n]: v for n, v in headers if n in _VALIDATORS and v.isascii()}

    try:
        response = await http.get(network, site, limit=SIZE_LIMIT, headers_by_url=conditions)
    except FetchError as error:
        return Snapshot(version, time, time, "unreachable", None, str(error), None, [], b"")
    if known and response.status == 304 and conditions(response.final_url):
        return known._replace(last_seen=time)
    secrets = [part for secret in network.secrets for part in (secret, secret.split()[-1])]
    headers = [
        (name, value)
        for name, value in response.headers
        if name not in _PRIVATE_HEADERS and not any(secret in value for secret in secrets)
    ]
    state = state_of(response.status, response.body)
    return Snapshot(
        version,
        time,
        time,
        state,
        response.status,
        None,
        response.final_url,
        headers,
        response.body,
    )


def _record(
    site: str,
    previous: Snapshot | None,
    current: Snapshot,
    expectations: Sequence[Expectation],
    store: Store,
    targets: Collection[str],
) -> None:
    events = []
    if previous and (previous.status, previous.body) == (current.status, current.body):
        current = current._replace(version=previous.version)
    else:
        past = Past(previous, store.latest(site, "ok", "html", "missing"), store.latest(site, "ok"))
        events = events_for(past, current, expectations)
    failing, began = expectation_events(current, expectations, store.failing(site))
    store.record(site, current, failing, events + began, targets)
