"""maycrawl.toml: read strictly, since a misspelt key would be a check that never runs."""

import os
import re
import tomllib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from maycrawl.analysis.evidence import Batch
from maycrawl.analysis.expectations import Expectation, matches_nothing
from maycrawl.crawlers.lookup import expand, refuse_near_misses
from maycrawl.errors import InputError
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import request_path, with_scheme
from maycrawl.sources.files import MEGABYTE, as_url, read_bytes
from maycrawl.wording import listing, suggestion

DEFAULT_NAME = "maycrawl.toml"
CONFIG_LIMIT = 16 * MEGABYTE

_ENV_KEYS = ("robots", "site", "expect")
_TOP_KEYS = (*_ENV_KEYS, "sites", "ignore", "env")
_CLAIMS = ("allow", "block", "allow-all", "block-all", "allow-sitemaps", "allow-urls", "closed")


@dataclass(frozen=True)
class Expect:
    """One [[expect]] table. Its lists are named here, and read only when it is checked."""

    expectation: Expectation
    sitemaps: list[str]
    declared_sitemaps: bool
    url_files: list[str]


@dataclass(frozen=True)
class Environment:
    robots: str | None = None
    site: str | None = None
    expect: list[Expect] = field(default_factory=list)

    def expectations(
        self, read: Callable[[str, str], Iterable[Batch]] | None = None
    ) -> list[Expectation]:
        """`read(kind, source)` gives a list's URLs. Without it, lists are left out."""
        found = []
        for table in self.expect:
            lists = [("sitemap", source) for source in table.sitemaps]
            lists += [("declared", "the declared sitemaps")] * table.declared_sitemaps
            lists += [("urls", source) for source in table.url_files]
            readers = {source: partial(read, kind, source) for kind, source in lists if read}
            found.append(replace(table.expectation, allow_lists=readers))
        return found


@dataclass(frozen=True)
class Config:
    path: str = DEFAULT_NAME
    default: Environment = field(default_factory=Environment)
    environments: dict[str, Environment] = field(default_factory=dict)
    sites: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)

    def environment(self, name: str | None) -> Environment:
        names = listing(list(self.environments)) or "none"
        if name is None:
            if not self.default.expect and any(env.expect for env in self.environments.values()):
                raise InputError(f"{self.path} sets expectations for {names}. Choose with --env.")
            return self.default
        if name not in self.environments:
            hint = suggestion(name, self.environments)
            raise InputError(f'{self.path} has no environment "{name}".{hint} It has: {names}.')
        return self.environments[name]


def load_config(path: str | None) -> Config:
    """Without a path: maycrawl.toml in the working folder, if there is one."""
    if path is None and not Path(DEFAULT_NAME).exists():
        return Config()
    path = path or DEFAULT_NAME
    try:
        text = read_bytes(path, CONFIG_LIMIT).decode("utf-8-sig")
        return _Reader(path, text).config(tomllib.loads(text))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: TOML must be saved as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


class _Reader:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.table_start = 0
        """Index of the line that opens the table being read."""

    def config(self, data: dict[str, Any]) -> Config:
        if not data:
            self._fail("", "the file sets nothing. Fill it in, or remove it.")
        self._only(data, _TOP_KEYS)
        sites = [self._site(site, "sites") for site in self._strings(data, "sites")]
        ignore = self._strings(data, "ignore")
        default = self._environment(data, "", Environment())
        tables = data.get("env", {})
        if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
            self._fail("env", "write each environment as a table, such as [env.staging].")
        environments = {}
        for name, table in tables.items():
            self._enter(f"env.{name}")
            self._only(table, _ENV_KEYS)
            environments[name] = self._environment(table, f"env.{name}.", default)
        return Config(self.path, default, environments, sites, ignore)

    def _environment(self, data: dict[str, Any], prefix: str, base: Environment) -> Environment:
        robots, site = (self._string(data, key) for key in ("robots", "site"))
        site = site and self._site(site, "site")
        tables = data.get("expect", [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            self._fail("expect", f"write [[{prefix}expect]], with double brackets.")
        expect = []
        for number, table in enumerate(tables):
            self._enter(f"{prefix}expect", number)
            expect.append(self._expect(table))
        return Environment(
            self._source(robots) if robots else base.robots,
            site or base.site,
            expect or base.expect,
        )

    def _expect(self, data: dict[str, Any]) -> Expect:
        self._only(data, ("crawlers", *_CLAIMS))
        names = self._strings(data, "crawlers")
        if not names:
            self._fail("crawlers", 'name the crawlers, such as crawlers = ["@search"].')
        try:
            refuse_near_misses(names)
            crawlers = expand(names, star_readers_only=True)
        except InputError as error:
            self._fail("crawlers", str(error))
        if not isinstance(data.get("closed", False), bool):
            self._fail("closed", "closed must be true or false.")
        if not any(data.get(key) for key in _CLAIMS):
            self._fail("", f"this expectation checks nothing. Fill in one of {', '.join(_CLAIMS)}.")
        expectation = Expectation(
            crawlers,
            allow=self._urls(data, "allow"),
            block=self._urls(data, "block"),
            allow_all=self._patterns(data, "allow-all"),
            block_all=self._patterns(data, "block-all"),
            closed=data.get("closed", False),
            label=listing(names, 4),
        )
        declared = data.get("allow-sitemaps")
        sitemaps = [] if isinstance(declared, bool) else self._strings(data, "allow-sitemaps")
        files = self._strings(data, "allow-urls")
        return Expect(
            expectation,
            [self._source(source) for source in sitemaps],
            declared is True,
            [self._source(source) for source in files],
        )

    def _urls(self, data: dict[str, Any], key: str) -> list[str]:
        urls = self._strings(data, key)
        for url in urls:
            if "#" in url:
                self._fail(
                    url.partition("#")[0], f'crawlers drop the # in "{url}", and all after it.'
                )
            if "*" in url or url.endswith("$"):
                self._fail(url, f'"{url}" is a pattern, and {key} takes URLs. Use {key}-all.')
            try:
                request_path(url)
            except InputError as error:
                self._fail(url or key, str(error))
        return urls

    def _patterns(self, data: dict[str, Any], key: str) -> list[str]:
        patterns = self._strings(data, key)
        for pattern in patterns:
            if not pattern or matches_nothing(pattern):
                hint = "Start it with / or *, and write a space as %20."
                hint = "It is always allowed." if pattern.startswith(ROBOTS_PATH) else hint
                self._fail(pattern or key, f'the pattern "{pattern}" checks no URL. {hint}')
        return patterns

    def _site(self, text: str, key: str) -> str:
        return with_scheme(text) or self._fail(
            key, f"{key} needs a URL such as https://example.com."
        )

    def _source(self, text: str) -> str:
        beside = Path(self.path).parent / text
        return text if as_url(text) and not beside.exists() else os.path.normpath(beside)

    def _string(self, data: dict[str, Any], key: str) -> str | None:
        value = data.get(key)
        if value is not None and not isinstance(value, str):
            self._fail(key, f"{key} must be text in quotes.")
        return value

    def _strings(self, data: dict[str, Any], key: str) -> list[str]:
        value = data.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in values):
            self._fail(key, f'{key} must be a list of texts, such as ["a", "b"].')
        return values

    def _only(self, data: dict[str, Any], known: Collection[str]) -> None:
        for key in data:
            if key not in known:
                hint = suggestion(key, known) or f" Keys here: {', '.join(known)}."
                if key in _TOP_KEYS:
                    hint = " Move it above the first table."
                self._fail(key, f'unknown key "{key}".{hint}')

    def _enter(self, table: str, number: int = 0) -> None:
        names = (re.sub(r"""[\s"']|#.*""", "", line) for line in self.lines)
        starts = [n for n, name in enumerate(names) if name in (f"[{table}]", f"[[{table}]]")]
        self.table_start = starts[number] if number < len(starts) else 0

    def _fail(self, text: str, problem: str) -> NoReturn:
        """tomllib keeps no positions, so look for the text from the start of its table."""
        word = re.compile(rf"^[^#]*?(?<![\w-]){re.escape(text)}(?![\w-])")
        places = (n for n in range(self.table_start, len(self.lines)) if word.match(self.lines[n]))
        line = next(places, self.table_start) + 1
        raise InputError(f"{self.path}, line {line}: {problem}")
