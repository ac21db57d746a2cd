"""Which sites to watch, and what is expected of each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from maycrawl.app.watch.records import Snapshot
from maycrawl.errors import InputError
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.judge.expectations.model import Config, Expectation
from maycrawl.judge.expectations.run import ListReader, PlannedCheck, planned_checks
from maycrawl.protocol.urls import with_scheme, without_password
from maycrawl.site.robots_file import RobotsFile
from maycrawl.wording import shorten


class WatchedSite(NamedTuple):
    url: str
    """Of its robots.txt."""
    expectations: Sequence[Expectation]
    list_reader: Callable[[RobotsFile], ListReader]

    def checks(self, snapshot: Snapshot) -> list[PlannedCheck]:
        if not self.expectations:
            return []
        final_url = snapshot.final_url or self.url
        redirects = [] if final_url == self.url else [final_url]
        served = snapshot.served._replace(url=self.url, redirects=redirects)
        file = RobotsFile(self.url, snapshot.robots, served=served)
        return planned_checks(file.robots, self.expectations, self.list_reader(file))


def sites_to_watch(
    named: Sequence[str], config: Config, is_chosen: bool, fetcher: Fetcher
) -> dict[str, Sequence[Expectation]]:
    """Expectations go with their `site`. Without one, they go with all, if `is_chosen`."""
    environments = [config.default, *config.environments.values()]
    expected: dict[str, Sequence[Expectation]] = {}
    for environment in environments:
        if environment.site and not expected.get(url := robots_url(environment.site)):
            expected[url] = environment.expectations
    applies_to_all = not config.default.site and (is_chosen or not named)
    otherwise = config.default.expectations if applies_to_all else []
    sites = {}
    for site in named or [*config.sites, *(env.site for env in environments if env.site)]:
        if "://" in site and not site.lower().startswith(("http://", "https://")):
            # It is not repeated: it is probably a second notification URL, and so a secret.
            raise InputError(
                "A site must be http or https. Give each notification URL its own --notify."
            )
        if not with_scheme(site):
            raise InputError(
                f'"{shorten(without_password(site))}" is not a site. Write it as '
                "https://example.com."
            )
        url = robots_url(fetcher.credentials.keep_login(site))
        sites[url] = expected.get(url, otherwise)
    if not sites:
        raise InputError(
            "Nothing to watch. Name a site, give --sites, or set site in maycrawl.toml."
        )
    return sites
