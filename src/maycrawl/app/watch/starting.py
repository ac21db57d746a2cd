"""Has a live robots.txt changed what crawlers may do?"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from maycrawl.app.project import Project
from maycrawl.app.site_lists import listed_sites
from maycrawl.app.test import list_reader
from maycrawl.app.watch.sites import WatchedSite, sites_to_watch
from maycrawl.app.watch.store import open_store
from maycrawl.app.watch.targets import Target
from maycrawl.app.watch.watcher import Watcher
from maycrawl.outcome import Outcome


@contextmanager
def watcher_of(
    project: Project,
    named: Sequence[str],
    database: Path,
    *,
    site_list: str | None = None,
    column: str | None = None,
    notify: Sequence[str] = (),
) -> Iterator[Watcher]:
    """Without `named` or `site_list`, it watches the sites of maycrawl.toml."""
    listed = listed_sites(project, site_list, column) if site_list else Outcome[list[str]]([])
    fetcher, is_named = project.fetcher, bool(project.given_config)
    expected = sites_to_watch([*named, *listed.result], project.config, is_named, fetcher)
    reader = partial(list_reader, project)
    sites = [WatchedSite(url, expectations, reader) for url, expectations in expected.items()]
    targets = [Target(url, number) for number, url in enumerate(notify, 1)]
    with open_store(database, True, project.catalogue) as store:
        yield Watcher(store, sites, fetcher, targets, listed.problems)
