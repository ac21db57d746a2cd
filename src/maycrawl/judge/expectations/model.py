"""What maycrawl.toml says."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from maycrawl.catalogue.entries import Entry
from maycrawl.errors import InputError
from maycrawl.judge.expectations import DEFAULT_NAME
from maycrawl.proofs.preferences import WHOLE_SITE, Scope
from maycrawl.proofs.site_block import MeantBlocks
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import is_catch_all, matches, to_glob
from maycrawl.protocol.statements import Use
from maycrawl.protocol.urls import request_path
from maycrawl.wording import listing, suggestion


class UrlList(NamedTuple):
    """Named here, and read only when it is checked."""

    kind: Literal["urls", "sitemap", "declared-sitemaps", "command-line"]
    name: str


@dataclass(frozen=True)
class Expectation:
    crawlers: Sequence[Crawler]
    allow: Sequence[str] = ()
    block: Sequence[str] = ()
    allow_all: Sequence[str] = ()
    block_all: Sequence[str] = ()
    allow_lists: Sequence[UrlList] = ()
    closed: bool = False
    """Nothing but the home page may be fetched."""
    refuse: Sequence[Use] = ()
    permit: Sequence[Use] = ()
    scope: Scope = WHOLE_SITE
    """The URLs that `refuse` and `permit` speak of."""
    indexable: Sequence[str] = ()
    not_indexable: Sequence[str] = ()
    reachable: Sequence[str] = ()
    """These three need the live site."""
    newcomers: Sequence[Crawler] = ()
    """What a later catalogue adds to `crawlers`, or knows better. They can fail no check."""
    skipping_star: Sequence[Crawler] = ()
    """The members of its sets that skip the * group, and so are not among `crawlers`."""
    label: str = ""


def meant_blocks(expectations: Iterable[Expectation]) -> MeantBlocks:
    whole_site: list[str] = []
    home_page: list[str] = []
    noindex: list[str] = []
    for expectation in expectations:
        globs = [to_glob(pattern) for pattern in expectation.block_all]
        urls = map(request_path, expectation.block)
        if expectation.closed or any(map(is_catch_all, globs)) or "/" in urls:
            whole_site += (crawler.token for crawler in expectation.crawlers)
        elif any(matches(glob, "/") for glob in globs):
            home_page += (crawler.token for crawler in expectation.crawlers)
        if "/" in map(request_path, expectation.not_indexable):
            noindex += (crawler.token for crawler in expectation.crawlers)
    kept_out = [*whole_site, *home_page, *noindex]
    # A noindex is for all search engines, so whoever excuses it for Google means that.
    kept_out += ["*"] * ("Googlebot" in kept_out)
    return MeantBlocks(tuple(whole_site), tuple(home_page), tuple(kept_out))


@dataclass(frozen=True)
class Environment:
    robots: str | None = None
    site: str | None = None
    expectations: Sequence[Expectation] = ()
    has_no_file: bool = False
    """The site is meant to answer 404 for its robots.txt."""

    @property
    def is_home_unindexable(self) -> bool:
        return any("/" in map(request_path, one.not_indexable) for one in self.expectations)

    @property
    def is_closed_to_search(self) -> bool:
        return not {"*", "Googlebot"}.isdisjoint(meant_blocks(self.expectations).whole_site)


class Evidence(NamedTuple):
    """The sources that stand in when a command is given none."""

    urls: Sequence[str] = ()
    logs: Sequence[str] = ()
    sitemaps: Sequence[str] = ()
    crawl: Sequence[str] = ()


@dataclass(frozen=True)
class Config:
    path: str = DEFAULT_NAME
    default: Environment = field(default_factory=Environment)
    environments: dict[str, Environment] = field(default_factory=dict)
    sites: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list, repr=False)
    """Each URL that it names, as written. Everywhere else it stands without its password."""
    crawlers: tuple[Entry, ...] = ()
    edition: int = 1
    """Of the catalogue. Crawlers that came later fail no check."""
    evidence: Evidence = field(default_factory=Evidence)

    @property
    def every_environment(self) -> list[Environment]:
        return [self.default, *self.environments.values()]

    @property
    def every_site(self) -> list[str]:
        return [*self.sites, *(one.site for one in self.every_environment if one.site)]

    @property
    def has_claims(self) -> bool:
        """`test` has more to check than what it checks of any file."""
        return any(self.evidence) or any(one.expectations for one in self.every_environment)

    @property
    def list_names(self) -> list[str]:
        """The file or address of each source of URLs."""
        expectations = (one for env in self.every_environment for one in env.expectations)
        named = (wanted.name for one in expectations for wanted in one.allow_lists)
        return [*named, *(name for names in self.evidence for name in names)]

    def without_lists(self) -> "Config":
        def bare(env: Environment) -> Environment:
            return replace(env, expectations=[replace(e, allow_lists=()) for e in env.expectations])

        environments = {name: bare(one) for name, one in self.environments.items()}
        return replace(
            self, default=bare(self.default), environments=environments, evidence=Evidence()
        )

    def environment(self, name: str | None) -> Environment:
        names = listing(list(self.environments)) or "none"
        if name is None:
            others = self.environments.values()
            if not self.default.expectations and any(env.expectations for env in others):
                raise InputError(f"{self.path} sets expectations for {names}. Choose with --env.")
            return self.default
        if name not in self.environments:
            hint = suggestion(name, self.environments)
            raise InputError(f'{self.path} has no environment "{name}".{hint} It has: {names}.')
        return self.environments[name]
