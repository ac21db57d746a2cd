"""What sites typically hold, read from typical.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from maycrawl.protocol.patterns import Rule

CONTENT_ROLES = ("article", "product", "category", "page", "language")
ASSET_ROLES = ("stylesheet", "script", "font", "image", "icon", "preview-image", "data")

IMAGE_ENDINGS = ("jpg", "jpeg", "png", "webp", "avif", "gif", "svg")

_ROLE_BY_ENDING = {
    "css": "stylesheet",
    "json": "data",
    "ico": "icon",
    **dict.fromkeys(["js", "mjs"], "script"),
    **dict.fromkeys(["woff2", "woff", "ttf", "otf"], "font"),
    **dict.fromkeys(IMAGE_ENDINGS, "image"),
}
CAMPAIGN_PARAMETER = re.compile(r"utm_|utm\b|(?:gc|fbc|msc)lk?id|srsltid|gad_source|[gw]braid")
PAGE_PARAMETER = re.compile(
    r"p|page[ds]?|page_?(?:no|num|number)|pg|seite|start|offset", re.IGNORECASE
)
_LANGUAGE_FOLDER = re.compile(r"(?i)/([a-z]{2})(?:[-_][a-z]{2,4}|/[a-z]{2})?(?=/)").match
_LATER_PAGE = re.compile(rf"/page/\d|[?&](?:{PAGE_PARAMETER.pattern})=\d")
_UNDER_ANY = re.compile(r"/?\*/[\w-]{3,}\*?").fullmatch  # as in /*/wp-*
_PRIVATE_PREFIX = re.compile(r"/_|admin|/api\b|backend|/cms\b|intern|private|/tmp\b|/test|/old\b")


class Role(NamedTuple):
    noun: str
    cost: str


class TypicalUrl(NamedTuple):
    path: str
    role: str
    platform: str = ""


class _PlatformFiles(NamedTuple):
    signs: list[str]
    folders: list[str]
    urls: list[TypicalUrl]
    lacks: list[str]


class Platform(NamedTuple):
    name: str
    preset: str
    in_urls: list[str]
    in_file: list[str]
    short_link: str = ""
    is_seen: bool = False
    """In the site's own URLs, and not only in its robots.txt."""

    def is_short_link(self, path: str) -> bool:
        return bool(self.short_link and re.search(rf"[?&]{self.short_link}=\d", path))


class Words(NamedTuple):
    sections: list[str]
    inner: list[str]
    common: list[str]
    rare: list[str]
    usual: list[str]
    private: list[str]
    parameters: list[str]
    languages: list[str]
    trackers: list[str]


class Model(NamedTuple):
    roles: dict[str, Role]
    urls: list[TypicalUrl]
    platforms: list[_PlatformFiles]
    known: list[Platform]
    words: Words


@cache
def model() -> Model:
    data = tomllib.loads(files("maycrawl.site").joinpath("typical.toml").read_text("utf-8"))
    return Model(
        {name: Role(**role) for name, role in data["roles"].items()},
        [TypicalUrl(p, role) for role, paths in data["urls"].items() for p in _spelt_out(paths)],
        list(map(_platform, data["platforms"])),
        [Platform(**entry) for entry in data["known"]],
        Words(**{name: text.split() for name, text in data["words"].items()}),
    )


def _platform(entry: dict[str, Any]) -> _PlatformFiles:
    paths = _spelt_out(entry.get("paths", []))
    urls = [TypicalUrl(path, entry.get("role") or role_of(path), entry["name"]) for path in paths]
    return _PlatformFiles(
        entry.get("signs", []), entry.get("folders", []), urls, entry.get("lacks", [])
    )


@cache
def content_paths() -> list[str]:
    """Those of the pages that sites want found."""
    return [url.path for url in model().urls if url.role in CONTENT_ROLES]


def _spelt_out(templates: list[str]) -> Iterator[str]:
    for template in templates:
        pieces = re.split(r"[{}]", template)
        choices = (piece.split(",") if n % 2 else [piece] for n, piece in enumerate(pieces))
        yield from map("".join, product(*choices))


def role_by_ending(path: str) -> str | None:
    """Of the files that pages load."""
    return _ROLE_BY_ENDING.get(path.partition("?")[0].rpartition(".")[2].lower())


def role_of(path: str) -> str:
    """Of a real URL, as far as its spelling shows."""
    if role := role_by_ending(path):
        return role
    query = path.partition("?")[2]
    if CAMPAIGN_PARAMETER.search(query):
        return "campaign"
    if _LATER_PAGE.search(path):
        return "later-page"
    return "query" if query else "page"


def typical_urls(
    text: str, rules: Iterable[Rule], platform: Platform | None = None
) -> list[TypicalUrl]:
    """Those of any site, and those of each platform that the file shows signs of."""
    patterns = [rule.pattern for rule in rules if not rule.allow]
    of_platforms: list[TypicalUrl] = []
    of_any_site = list(model().urls)
    for signs, folders, own, _ in model().platforms:
        if not signs or any(sign in text for sign in signs):
            urls = of_platforms if signs else of_any_site
            urls += own
            for folder in folders:
                within = [url for url in own if url.path.startswith(folder)]
                for prefix in _prefixes(folder, patterns, is_distinctive=bool(signs)):
                    urls += (url._replace(path=prefix + url.path) for url in within)
    absent = absent_prefixes(text)
    of_any_site = [url for url in of_any_site if not url.path.startswith(absent)]
    return [url for url in of_platforms + of_any_site if not platform or _fits(url, platform)]


def _fits(url: TypicalUrl, platform: Platform) -> bool:
    """Where a platform was seen, its pages take their styles and scripts from its own folders."""
    is_anyones_code = not url.platform and url.role in ("stylesheet", "script", "font")
    return not (platform.is_seen and is_anyones_code) and not platform.is_short_link(url.path)


def absent_prefixes(text: str) -> tuple[str, ...]:
    """Where the platforms that the file shows signs of keep nothing that a site wants found."""
    lacking = (p for p in model().platforms if p.lacks and any(sign in text for sign in p.signs))
    return tuple(prefix for platform in lacking for prefix in platform.lacks)


def _prefixes(folder: str, patterns: list[str], is_distinctive: bool) -> list[str]:
    """What the rules put in front of the folder. A common name counts only near the root."""
    name = folder[:-1]
    found = (re.match(rf"(/[^?]+?){name}(?:[/*]|$)", p) for p in patterns if name in p)
    prefixes = {match[1].replace("*", "en") for match in found if match}
    if any(folder.startswith("/" + p.strip("*/")) for p in patterns if _UNDER_ANY(p)):
        prefixes.add("/blog")
    if not is_distinctive:
        prefixes = {p for p in prefixes if p.count("/") == 1 and not _PRIVATE_PREFIX.search(p)}
    return sorted(prefixes)[:20]


def without_language(path: str) -> str:
    """`/de/shop`, `/en-GB/shop` and `/us/en/shop` become `/shop`."""
    found = _LANGUAGE_FOLDER(path)
    return path[found.end() :] if found and found[1].lower() in model().words.languages else path


def is_ad_or_tracker(url: str) -> bool:
    """Its host serves ads or counts visits, and no page needs that to be understood."""
    host = "." + url.split("/")[2]
    return any(host.endswith(f".{domain}") for domain in model().words.trackers)


def is_private(path: str) -> bool:
    """A cart, a log-in and the like, which no site wants found."""
    first = re.split(r"[/?.]", without_language(path)[1:])[0]
    return first.lower() in model().words.private
