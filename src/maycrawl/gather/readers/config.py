"""maycrawl.toml: read strictly, since a misspelt key would be a check that never runs."""

import os
import tomllib
from pathlib import Path

from maycrawl.catalogue.entries import EDITION, catalogue_of
from maycrawl.catalogue.lookup import expand, refuse_near_misses
from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE, as_url, may_read, read_bytes
from maycrawl.gather.readers.own_crawlers import own_crawlers
from maycrawl.gather.readers.toml_tables import Table, TableReader
from maycrawl.judge.expectations import DEFAULT_NAME
from maycrawl.judge.expectations.model import Config, Environment, Evidence, Expectation, UrlList
from maycrawl.proofs.preferences import Scope, is_empty
from maycrawl.proofs.witness import matches_nothing
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.statements import USES, Use
from maycrawl.protocol.urls import is_path, origin_of, request_path, with_scheme, without_password
from maycrawl.wording import listing

CONFIG_LIMIT = 16 * MEGABYTE

_MOST_LEVELS = 4
_ENV_KEYS = ("robots", "site", "no-file", "expect")
_TOP_KEYS = (*_ENV_KEYS, "sites", "ignore", "catalogue", "crawler", "evidence", "env")
_CLAIMS = (
    "allow",
    "block",
    "allow-all",
    "block-all",
    "allow-sitemaps",
    "allow-urls",
    "closed",
    "refuse",
    "permit",
    "indexable",
    "not-indexable",
    "reachable",
)
_SCOPE_KEYS = ("within", "except")


def load_config(path: str | None) -> Config:
    """Without a path: maycrawl.toml in the working folder, if there is one."""
    if path is None and not os.path.lexists(DEFAULT_NAME):
        return Config()
    path = path or DEFAULT_NAME
    try:
        text = read_bytes(path, CONFIG_LIMIT).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: TOML must be saved as UTF-8.") from None
    return parse_config(path, text)


def config_above(path: str) -> str | None:
    """The nearest maycrawl.toml in this folder or above it, within the same repository."""
    for folder in (start := Path(os.path.abspath(path)), *start.parents):  # noqa: PTH100 (keeps links)
        if not may_read(str(folder)):
            continue
        if os.path.lexists(found := folder / DEFAULT_NAME):
            return str(found) if os.path.isabs(path) else os.path.relpath(found)  # noqa: PTH117
        if os.path.lexists(folder / ".git"):
            break
    return None


def configs_below(folder: str) -> list[str]:
    """Within a few levels, and outside hidden folders and installed packages."""
    found = []
    for parent, folders, names in os.walk(folder):
        is_deep = len(Path(parent).relative_to(folder).parts) >= _MOST_LEVELS
        folders[:] = [] if is_deep else [n for n in folders if n[0] != "." and n != "node_modules"]
        found += [str(Path(parent, DEFAULT_NAME))] * (DEFAULT_NAME in names)
    return sorted(found)


def parse_config(path: str, text: str) -> Config:
    try:
        return _Reader(path, text).config(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


class _Reader(TableReader):
    def __init__(self, path: str, text: str) -> None:
        super().__init__(path, text, _TOP_KEYS)
        self.addresses: list[str] = []
        self.counted_on = self.latest = catalogue_of()

    def config(self, data: Table) -> Config:
        if not data:
            self.fail("", "the file sets nothing. Fill it in, or remove it.")
        self.only(data, _TOP_KEYS)
        sites = [self._site(site, "sites") for site in self.strings(data, "sites")]
        ignore = self.strings(data, "ignore")
        own, edition = tuple(own_crawlers(data, self)), self._edition(data)
        self.counted_on, self.latest = catalogue_of(own, edition), catalogue_of(own)
        default = self._environment(data, "", Environment())
        evidence = self._evidence(data.get("evidence", {}))
        tables = data.get("env", {})
        if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
            self.fail("env", "write each environment as a table, such as [env.staging].")
        environments = {}
        for name, table in tables.items():
            self.table = (f"env.{name}", 0)
            if "evidence" in table:
                self.fail("evidence", "there is one [evidence], which is of the main site.")
            self.only(table, _ENV_KEYS)
            environments[name] = self._environment(table, f"env.{name}.", default)
        return Config(
            self.path, default, environments, sites, ignore, self.addresses, own, edition, evidence
        )

    def _evidence(self, data: object) -> Evidence:
        if not isinstance(data, dict):
            self.fail("evidence", "write [evidence], with single brackets.")
        self.table = ("evidence", 0)
        self.only(data, Evidence._fields)
        evidence = Evidence(
            *(list(map(self._source, self.strings(data, key))) for key in Evidence._fields)
        )
        self.table = ("", 0)
        return evidence

    def _edition(self, data: Table) -> int:
        edition = data.get("catalogue", 1)
        if type(edition) is not int or edition < 1:
            self.fail("catalogue", f"catalogue takes a number without quotes, such as {EDITION}.")
        if edition > EDITION:
            self.fail(
                "catalogue",
                f"this maycrawl has only catalogue {EDITION}, so it would check too few crawlers. "
                "Upgrade it.",
            )
        return edition

    def _environment(self, data: Table, prefix: str, base: Environment) -> Environment:
        robots, site = (self.string(data, key) for key in ("robots", "site"))
        site = site and self._site(site, "site")
        no_file = self.flag(data, "no-file")
        expect = []
        for number, table in enumerate(self.tables(data, "expect", prefix)):
            self.table = (f"{prefix}expect", number)
            expect.append(self._expect(table))
        return Environment(
            self._source(robots) if robots else base.robots,
            site or base.site,
            expect or base.expectations,
            base.has_no_file if no_file is None else no_file,
        )

    def _expect(self, data: Table) -> Expectation:
        self.only(data, ("crawlers", *_CLAIMS, *_SCOPE_KEYS))
        names = self.strings(data, "crawlers")
        if not names:
            self.fail("crawlers", 'name the crawlers, such as crawlers = ["@search"].')
        try:
            refuse_near_misses(self.latest, names)
            crawlers = expand(self.counted_on, names, star_readers_only=True)
            today = expand(self.latest, names, star_readers_only=True)
        except InputError as error:
            self.fail("crawlers", str(error))
        if not any(data.get(key) for key in _CLAIMS):
            self.fail("", f"this expectation checks nothing. Fill in one of {', '.join(_CLAIMS)}.")
        refuse, permit, held = self._uses(data, "refuse"), self._uses(data, "permit"), set(crawlers)
        for use in set(refuse) & set(permit):
            self.fail("permit", f"{use} cannot be both refused and permitted.")
        for key in _SCOPE_KEYS:
            if key in data and not (refuse or permit):
                self.fail(key, f"{key} narrows refuse and permit, and this table has neither.")
        return Expectation(
            crawlers,
            allow=self._urls(data, "allow"),
            block=self._urls(data, "block"),
            allow_all=self._patterns(data, "allow-all"),
            block_all=self._patterns(data, "block-all"),
            allow_lists=self._lists(data),
            closed=bool(self.flag(data, "closed")),
            refuse=refuse,
            permit=permit,
            scope=self._scope(data),
            indexable=self._urls(data, "indexable"),
            not_indexable=self._urls(data, "not-indexable"),
            reachable=self._urls(data, "reachable"),
            newcomers=[crawler for crawler in today if crawler not in held],
            skipping_star=[c for c in expand(self.latest, names) if c not in today],
            label=listing(names, 4),
        )

    def _uses(self, data: Table, key: str) -> list[Use]:
        named = [self.one_of(text, key, USES) for text in self.strings(data, key)]
        return [use for use in USES if use in named]

    def _scope(self, data: Table) -> Scope:
        scope = Scope(*(self._patterns(data, key) for key in _SCOPE_KEYS))
        if scope.outside and is_empty(scope):
            self.fail("except", "except leaves no URL to check.")
        return scope

    def _lists(self, data: Table) -> list[UrlList]:
        lists = []
        if data.get("allow-sitemaps") is True:
            lists.append(UrlList("declared-sitemaps", "the declared sitemaps"))
        elif data.get("allow-sitemaps") is not False:
            sitemaps = self.strings(data, "allow-sitemaps")
            lists += [UrlList("sitemap", self._source(source)) for source in sitemaps]
        files = self.strings(data, "allow-urls")
        return lists + [UrlList("urls", self._source(source)) for source in files]

    def _urls(self, data: Table, key: str) -> list[str]:
        urls = [self._without_password(url) for url in self.strings(data, key)]
        for url in urls:
            if "#" in url:
                self.fail(
                    url.partition("#")[0], f'crawlers drop the # in "{url}", and all after it.'
                )
            if "*" in url or url.endswith("$"):
                hint = f" Use {key}-all." if key in ("allow", "block") else ""
                self.fail(url, f'"{url}" is a pattern, and {key} takes URLs.{hint}')
            try:
                request_path(url)
            except InputError as error:
                self.fail(url or key, str(error))
        return urls

    def _patterns(self, data: Table, key: str) -> list[str]:
        patterns = self.strings(data, key)
        for pattern in patterns:
            if not pattern or matches_nothing(pattern):
                hint = "Start it with / or *, and write a space as %20."
                hint = "It is always allowed." if pattern.startswith(ROBOTS_PATH) else hint
                self.fail(pattern or key, f'the pattern "{pattern}" checks no URL. {hint}')
        return patterns

    def _site(self, text: str, key: str) -> str:
        if not (url := with_scheme(self._without_password(text))):
            self.fail(key, f"{key} needs a URL such as https://example.com.")
        try:
            origin_of(url)
        except InputError as error:
            self.fail(key, str(error))
        return url

    def _without_password(self, text: str) -> str:
        if not is_path(text):
            self.addresses.append(text)
        return without_password(text)

    def _source(self, text: str) -> str:
        beside = Path(self.path).parent / text
        if as_url(text) and not os.path.lexists(beside):
            return self._without_password(text)
        return os.path.normpath(beside)
