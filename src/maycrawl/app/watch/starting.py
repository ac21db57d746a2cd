"""Has a live robots.txt changed what crawlers may do?"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from maycrawl.app.inspector import asking
from maycrawl.app.project import Project
from maycrawl.app.site_lists import listed_sites
from maycrawl.app.test import list_reader
from maycrawl.app.watch.sites import WatchedSite
from maycrawl.app.watch.store import open_store
from maycrawl.app.watch.targets import Target
from maycrawl.app.watch.watcher import Watcher
from maycrawl.errors import InputError
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.judge.expectations.live import unchecked_live
from maycrawl.judge.expectations.model import Expectation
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
    file_only: bool = False,
) -> Iterator[Watcher]:
    """Without `named` or `site_list`, it watches the sites of maycrawl.toml."""
    listed = listed_sites(project, site_list, column) if site_list else Outcome[list[str]]([])
    sites = _sites_to_watch(project, [*named, *listed.result])
    problems = list(listed.problems)
    if file_only:
        problems += unchecked_live(one for site in sites for one in site.expectations)
    else:
        sites = [site._replace(asking=partial(asking, project.fetcher)) for site in sites]
    targets = [Target(url, number) for number, url in enumerate(notify, 1)]
    with open_store(database, True, project.catalogue) as store:
        yield Watcher(store, sites, project.fetcher, targets, problems)


def _sites_to_watch(project: Project, named: Sequence[str]) -> list[WatchedSite]:
    """Expectations go with their `site`. Without one, they go with all, if the file was chosen."""
    config, reader = project.config, partial(list_reader, project)
    expected: dict[str, Sequence[Expectation]] = {}
    for environment in config.every_environment:
        if environment.site and not expected.get(url := robots_url(environment.site)):
            expected[url] = environment.expectations
    applies_to_all = not config.default.site and (project.given_config or not named)
    otherwise = config.default.expectations if applies_to_all else []
    sites = {}
    for site in named or config.every_site:
        if "://" in site and not site.lower().startswith(("http://", "https://")):
            # It is not repeated: it is probably a second notification URL, and so a secret.
            raise InputError(
                "A site must be http or https. Give each notification URL its own --notify."
            )
        project.origin_named(site)  # refuses what is no site
        url = robots_url(project.fetcher.credentials.keep_login(site))
        sites[url] = WatchedSite(url, expected.get(url, otherwise), reader)
    if not sites:
        raise InputError(
            "Nothing to watch. Name a site, give --sites, or set site in maycrawl.toml."
        )
    return list(sites.values())
