"""What every use case starts from: the configuration, and whose file is being judged."""

import os.path
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from maycrawl.catalogue.entries import Catalogue, catalogue_of
from maycrawl.catalogue.lookup import (
    expand,
    is_user_agent_string,
    refuse_near_misses,
    split_names,
    token_in,
)
from maycrawl.errors import InputError
from maycrawl.gather.host import Host
from maycrawl.gather.net.robots_file import load_robots
from maycrawl.gather.readers.files import MEGABYTE, as_url, read_bytes
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.expectations import DEFAULT_NAME
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.urls import origin_of, with_scheme, without_password
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach
from maycrawl.site.site import Site
from maycrawl.wording import shorten

if TYPE_CHECKING:
    from maycrawl.judge.expectations.model import Config, Environment

RobotsSource = str | RobotsFile
"""A SOURCE as the user names it, or a file that is at hand."""


class Project:
    def __init__(
        self,
        host: Host,
        config: "Config | str | None" = None,
        env: str | None = None,
        drafts: Sequence[str] = (),
    ) -> None:
        """`config` is its path, or by default ./maycrawl.toml. Each draft is ORIGIN=FILE."""
        self.host = host
        self.fetcher = host.fetcher
        self.env = env
        self.given_config = config
        self._drafts = drafts
        self.gathered: dict[str, Outcome[Site]] | None = None
        """An editor sets it, so that the same sources are read once and not on each key press."""

    @classmethod
    def of_file(cls, host: Host, path: str, env: str | None = None) -> "Project":
        """With the maycrawl.toml nearest to a file or folder, and the environment that names it."""
        from maycrawl.gather.readers.config import config_above
        from maycrawl.judge.expectations.model import Config

        project = cls(host, config_above(path) or Config(), env)
        environments = {"": project.config.default, **project.config.environments}
        naming = (name for name, one in environments.items() if _names(one, path))
        best = max(naming, key=lambda name: bool(environments[name].expectations), default="")
        project.env = env or best or None
        return project

    @cached_property
    def config(self) -> "Config":
        from maycrawl.gather.readers.config import load_config  # `check` starts sooner without it

        given = self.given_config
        config = load_config(given) if given is None or isinstance(given, str) else given
        self.fetcher.credentials.name_sites(config.addresses)
        for url in config.addresses:
            self.fetcher.credentials.keep_login(url)
        return config

    def _may_set(self, key: bytes) -> bool:
        """A quick look, so that a faulty file stops no command that needs nothing from it."""
        if self.given_config is None:
            with suppress(InputError, OSError):
                text = read_bytes(DEFAULT_NAME, 16 * MEGABYTE)
                return bool(re.search(rb"(?m)^[^\w#\n]*+%s\b" % key, text))
        return self.given_config is not None

    @cached_property
    def catalogue(self) -> Catalogue:
        return catalogue_of(self.config.crawlers) if self._may_set(b"crawler") else catalogue_of()

    @property
    def ignored_checks(self) -> list[str]:
        from maycrawl.judge.auditing.registry import known_ids  # the checks take a while to load

        ids = self.config.ignore if self._may_set(b"ignore") else ()
        return known_ids(ids, f"{self.config.path}, ignore: ") if ids else []

    @cached_property
    def drafts(self) -> dict[str, RobotsFile]:
        """By origin: what stands in for its robots.txt."""
        found: dict[str, RobotsFile] = {}
        for site, _, source in (pair.partition("=") for pair in self._drafts):
            if not site or not source:
                raise InputError("Write --draft as ORIGIN=FILE, such as cdn.example.com=cdn.txt.")
            if (origin := self.origin_named(site)) in found:
                raise InputError(f"--draft gives two files for {origin}.")
            found[origin] = load_robots(source, self.fetcher, self.catalogue)
        return found

    @contextmanager
    def within(self, private: bool) -> Iterator["Project"]:
        """The same project, but one that fetches only public addresses unless `private`."""
        settings = self.fetcher.settings
        reach = settings.reach if private else Reach.PUBLIC
        with self.fetcher.limited(settings._replace(reach=reach)) as fetcher:
            yield Project(self.host._replace(fetcher=fetcher), self.config)

    def read_robots(self, source: RobotsSource) -> RobotsFile:
        if isinstance(source, RobotsFile):
            return source
        return load_robots(source, self.fetcher, self.catalogue)

    def last_commit_of(self, path: str) -> RobotsFile | None:
        from maycrawl.gather.readers.commits import last_committed

        if (body := last_committed(path)) is None:
            return None
        robots = Robots(body, 200, self.catalogue)
        return RobotsFile(f"the last commit of {path}", robots, path, is_local=True)

    def draft_or(self, file: RobotsFile) -> RobotsFile:
        return next((self.drafts[one] for one in file.origins if one in self.drafts), file)

    def crawlers_named(self, names: Sequence[str]) -> Outcome[list[Crawler]]:
        """Refuses a name that is probably a slip, which would be judged as an unknown crawler."""
        refuse_near_misses(self.catalogue, names)
        strings = filter(is_user_agent_string, split_names(self.catalogue, names))
        tokens = (token_in(self.catalogue, string) for string in strings)
        notes = [f"Took the token {token} from that User-Agent string." for token in tokens]
        problems = [Problem("note", "crawler-name", note) for note in notes]
        return Outcome(expand(self.catalogue, names), problems)

    def origin_named(self, site: str) -> str:
        url = with_scheme(site)
        if not url or not (origin := origin_of(self.fetcher.credentials.keep_login(url))):
            shown = shorten(without_password(site))
            raise InputError(f'"{shown}" is not a site. Write it as https://example.com.')
        return origin

    def origins_of(self, files: Sequence[RobotsFile], site: str | None = None) -> list[str]:
        """Whose files these are, the main origin first. Empty if that is not known.

        The user's word counts first, then where they are served, and then the configuration.
        """
        if not site and files and all(file.is_local for file in files) and self._may_set(b"site"):
            site = (self.environment_of(files[-1]) or self.config.default).site
        named = [self.origin_named(site)] if site else []
        return list(dict.fromkeys([*named, *(one for file in files for one in file.origins)]))

    def environment_of(self, file: RobotsFile, origins: Sequence[str] = ()) -> "Environment | None":
        """The one that names this very file or its site. Its expectations speak for no other.

        `origins` are where the file is to be served, if that is known.
        """
        if self.env:
            return self.config.environment(self.env)
        for environment in self.config.every_environment:
            robots = environment.robots or ""
            sites = [origin_of(url) for url in (environment.site, robots and as_url(robots)) if url]
            if file.origin in sites:
                return environment
            is_elsewhere = origins and sites and set(origins).isdisjoint(sites)
            if file.path and not is_elsewhere and _names(environment, file.path):
                return environment
        return None

    def environment_at(self, origin: str) -> "Environment | None":
        environments = self.config.every_environment
        return next((one for one in environments if origin_of(one.site or "/") == origin), None)

    def with_evidence(self, sources: UrlSources, file: RobotsFile | None) -> UrlSources:
        """[evidence] stands in where no source is given, and only for the site that it is of."""
        if not self._may_set(b"evidence") or not any(self.config.evidence):
            return sources
        origins = self.origins_of([file] if file else [], sources.site)
        environment = file and self.environment_of(file, origins)
        if environment and environment.is_closed_to_search:
            return sources
        if main := self.config.default.site:
            is_another_site = bool(origins) and origin_of(main) not in origins
        else:
            is_another_site = bool(file and file.origin and not environment)
        if sources.has_any or is_another_site:
            why = "which is of another site" if is_another_site else "as other sources were given"
            gap = Gap("evidence", f"the [evidence] of {self.config.path}, {why}")
            return sources._replace(left_aside=[gap.told()])
        urls, logs, sitemaps, crawls = self.config.evidence
        return sources._replace(lists=urls, logs=logs, sitemaps=sitemaps, crawls=crawls)


def _names(environment: "Environment", path: str) -> bool:
    """Is that its `robots`, or the file in that folder?"""
    robots = environment.robots
    named = (robots, os.path.join(robots, "robots.txt")) if robots else ()  # noqa: PTH118
    return os.path.realpath(path) in map(os.path.realpath, named)
