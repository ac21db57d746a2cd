"""What `watch` has recorded."""

from pathlib import Path
from typing import NamedTuple

from maycrawl.app.diff import Comparison, looked_into
from maycrawl.app.watch.events import reference_for
from maycrawl.app.watch.overview import SiteOverview, overview
from maycrawl.app.watch.records import Event, Snapshot
from maycrawl.app.watch.store import Version, open_store
from maycrawl.errors import InputError
from maycrawl.outcome import Outcome
from maycrawl.proofs.diff import diff
from maycrawl.protocol.urls import origin_of


class Timeline(NamedTuple):
    site: str
    versions: list[Version]
    events: list[Event]


def watched_sites(database: Path) -> Outcome[list[str]]:
    with open_store(database) as store:
        return Outcome(store.sites())


def site_overviews(database: Path) -> Outcome[list[SiteOverview]]:
    with open_store(database) as store:
        return Outcome(overview(store))


def timeline(database: Path, site: str) -> Outcome[Timeline]:
    with open_store(database) as store:
        url = store.site_named(site)
        return Outcome(Timeline(url, store.versions(url), store.events(url)))


def stored_version(
    database: Path, site: str, version: int, must_be_file: bool = False
) -> Outcome[Snapshot]:
    with open_store(database) as store:
        snapshot = store.snapshot(url := store.site_named(site), version)
    if must_be_file and not snapshot.robots.exists:
        raise InputError(f"Version {version} of {url} is an HTTP {snapshot.status}, not a file.")
    return Outcome(snapshot)


def compare_versions(database: Path, site: str, old: int, new: int) -> Outcome[Comparison]:
    with open_store(database) as store:
        url = store.site_named(site)
        result = diff(store.snapshot(url, old).robots, store.snapshot(url, new).robots)
    comparison = looked_into(Comparison(f"version {old}", f"version {new}", result), origin_of(url))
    return Outcome(comparison, is_bad=not result.changes_nothing)


def compared_with(database: Path, site: str, version: int) -> int:
    """The version that its events speak of, which after an outage is the last file before it."""
    with open_store(database) as store:
        url = store.site_named(site)
        if not (earlier := reference_for(store, url, store.snapshot(url, version))):
            raise InputError(
                f"Before version {version}, the site never gave a file to compare with."
            )
        return earlier.version
