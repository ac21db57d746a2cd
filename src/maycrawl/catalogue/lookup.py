"""From a typed name, set or User-Agent string to crawlers."""

import re
from collections.abc import Iterable
from functools import lru_cache

from maycrawl.catalogue.entries import EDITION, KINDS, SETS, Catalogue, catalogue_of
from maycrawl.errors import InputError
from maycrawl.protocol.crawler import ANY_OTHER, Crawler
from maycrawl.wording import suggestion

_BROWSER_WORDS = frozenset(
    "mozilla applewebkit khtml gecko like chrome chromium safari firefox version mobile edg edge "
    "opr opera trident msie compatible windows nt win64 wow64 x64 x11 linux android macintosh "
    "intel mac os x iphone ipad cpu build rv u x86_64 crios".split()
)
# What people write when they mean a company's crawler.
_COMPANY_NAMES = {
    "google": "Googlebot",
    "bing": "Bingbot",
    "openai": "GPTBot",
    "openaibot": "GPTBot",
    "chatgpt": "ChatGPT-User",
    "chatgptbot": "GPTBot",
    "claude": "ClaudeBot",
    "anthropic": "ClaudeBot",
    "perplexity": "PerplexityBot",
    "perplexityai": "PerplexityBot",
    "duckduckgo": "DuckDuckBot",
    "duckduckgobot": "DuckDuckBot",
    "baidu": "Baiduspider",
    "commoncrawl": "CCBot",
}
# Names that a crawler of the catalogue sends besides its token.
_SENT_NAMES = {"baiduspider-render": "Baiduspider"}
_YANDEX_FAMILY_SINCE = 2


def is_token(name: str) -> bool:
    """Can it stand in a User-agent line?"""
    return re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_. -]*", name) is not None


def is_user_agent_string(name: str) -> bool:
    return any(mark in name for mark in "/(;")


def token_in(catalogue: Catalogue, name: str) -> str:
    """The crawler's own name within a User-Agent string; a bare name is returned as it is."""
    name = name.strip()
    if not is_user_agent_string(name):
        first, _, rest = name.partition(" ")
        return first if catalogue.entry(first) and re.match(r"v?\d", rest) else name
    lead = re.split(r"[/(;]", name)[0].strip()
    if catalogue.entry(lead):
        return lead
    text = re.sub(r"https?://[^\s;)]*|(?<![^\s;(])[^\s;(@]*+@[^\s;)]*", " ", name)
    words_in = _word_pattern(catalogue).findall
    words = [word for word in words_in(text) if word.lower() not in _BROWSER_WORDS]
    declared = re.findall(r"compatible;\s*(\w[\w.-]*)", text, re.IGNORECASE)
    full_names = re.findall(r"compatible;([^;)]*)", text, re.IGNORECASE)  # as in Yahoo! Slurp
    candidates: list[str] = [
        *(word for word in words_in(lead)[:1] if word in words),
        *(word for name in full_names for word in words_in(name) if catalogue.entry(word)),
        *(word for word in declared if word in words),
        *filter(catalogue.notable, words),
        *filter(catalogue.entry, words),
        *(word for word in words if re.search("bot|crawl|spider", word, re.IGNORECASE)),
        *(word for word in words_in(re.sub(r"\([^()]*\)", " ", text)) if word in words),
    ]
    token = candidates[0] if candidates else lead or name
    return token if catalogue.entry(token) else _SENT_NAMES.get(token.lower(), token)


@lru_cache(maxsize=8)
def _word_pattern(known: Catalogue) -> re.Pattern[str]:
    """A token such as `Kangaroo Bot` or `360Spider` is one word, and a version is none."""
    odd = sorted((t for t in known.entries if " " in t or t[0].isdigit()), key=len, reverse=True)
    tokens = "".join(rf"{re.escape(token)}(?![\w-])|" for token in odd)
    return re.compile(rf"(?<![\w./-])(?i:{tokens}(?:[a-z_]|\d+(?:bot|spider|crawl))[\w.-]*)")


@lru_cache(maxsize=1024)
def crawler_named(catalogue: Catalogue, name: str) -> Crawler:
    """The catalogue's crawler, or an RFC 9309 one for a name that it does not hold."""
    token = token_in(catalogue, name)
    if token.startswith("@"):
        raise InputError(f"{token} is a set, and one crawler is needed here.")
    entry = catalogue.entry(token)
    return entry.crawler if entry else unknown_crawler(token, catalogue.edition)


def unknown_crawler(name: str, edition: int = EDITION) -> Crawler:
    """`MyBot 1.0` also answers to `MyBot`, and `YandexBlogs` to `Yandex`."""
    if " " in name:
        return Crawler(name, fallbacks=tuple(name.split()[:1]))
    is_of_yandex = edition >= _YANDEX_FAMILY_SINCE and name.lower().startswith("yandex")
    return Crawler(name, fallbacks=("Yandex",) if is_of_yandex else ())


def expand(
    catalogue: Catalogue, names: Iterable[str], *, star_readers_only: bool = False
) -> list[Crawler]:
    """Each crawler once. Names may be sets, and several may stand in one text."""
    found: dict[str, Crawler] = {}
    for name in split_names(catalogue, names):
        if not name.startswith("@"):
            crawlers = [crawler_named(catalogue, name)]
        elif name.lower() in SETS:
            crawlers = [entry.crawler for entry in catalogue.members(name.lower())]
            crawlers = [c for c in crawlers if not (star_readers_only and c.skips_star)]
            if star_readers_only and name.lower() == "@all":
                crawlers.append(ANY_OTHER)
        else:
            hint = suggestion(name, SETS)
            raise InputError(f"There is no set {name}.{hint} The sets are {', '.join(SETS)}.")
        for crawler in crawlers:
            found.setdefault(crawler.token.lower(), crawler)
    return list(found.values())


_SETS_BY_TITLE = {
    title.lower(): name
    for name, purposes in SETS.items()
    for title in (name[1:], *(kind for kind, its in KINDS.items() if its == purposes))
    if title not in ("all", "archive")
}
"""`AI search`, as reports call it, means `@ai-search`."""


def split_names(catalogue: Catalogue, names: Iterable[str]) -> list[str]:
    parts = [part.strip() for name in names for part in _names_in(catalogue, name)]
    if not all(parts):
        raise InputError("A crawler's name is empty.")
    return parts


def _names_in(catalogue: Catalogue, text: str) -> list[str]:
    """Commas always part names. Semicolons and spaces also occur within one crawler's."""
    if any(mark in text for mark in "/("):
        return [text]
    parts = text.split(",") if ";" not in text else re.split("[,;]", text.strip("; "))
    if ";" in text and not all(map(_is_token_or_set, parts)):
        return [text]
    return [name for part in parts for name in _words_that_are_names(catalogue, part.strip())]


def _is_token_or_set(name: str) -> bool:
    name = name.strip()
    return is_token(name.removeprefix("@")) and name.lower() not in _BROWSER_WORDS


def _words_that_are_names(catalogue: Catalogue, part: str) -> list[str]:
    """`GPTBot Googlebot` is two crawlers, and `Linguee Bot` or `MyBot 1.0` is one."""
    if a_set := _SETS_BY_TITLE.get(part.lower().removesuffix(" crawlers").removesuffix(" bots")):
        return [a_set]
    words = part.split()
    are_names = all(
        word[0] == "@"
        or catalogue.notable(word)
        or re.fullmatch(r"(?i).+(bot|spider|crawler)", word)
        for word in words
    )
    return words if words and are_names and not catalogue.entry(part) else [part]


@lru_cache(maxsize=4096)
def near_miss(catalogue: Catalogue, token: str) -> str | None:
    """The catalogue token that this unknown one is probably a slip for.

    Never a minor or a user's own crawler: a name that was accepted must stay so.
    """
    if catalogue.entry(token) or len(token) > 60:
        return None
    squashed = _squash(token)
    known = _squashed_tokens()
    if squashed in known or squashed in _COMPANY_NAMES:
        return known.get(squashed) or _COMPANY_NAMES[squashed]
    return next((name for key, name in known.items() if _one_slip_apart(squashed, key)), None)


def refuse_near_misses(catalogue: Catalogue, names: Iterable[str]) -> None:
    """Where a slip would silently check or block the wrong crawler, it is an error."""
    for name in split_names(catalogue, names):
        name = re.sub(r"/v?\d[\d.]*$", "", name)
        if name.startswith("@") or is_user_agent_string(name) or catalogue.entry(name):
            continue
        family = catalogue.notable(re.split("[-_ ]", name)[0])  # as in Googlebot-Smartphone
        if meant := meant_by(catalogue, name) or (family and family.token):
            raise InputError(
                f'"{name}" is not a known crawler. Did you mean "{meant}"? If the name is right, '
                f'write it as "{name}/".'
            )


def meant_by(catalogue: Catalogue, name: str) -> str | None:
    """A token or a set for a name that is neither."""
    as_set = f"@{name.lower()}"
    return as_set if as_set in SETS else near_miss(catalogue, name)


def _squash(token: str) -> str:
    return re.sub(r"[^a-z0-9]", "", token.lower())


@lru_cache(maxsize=1)
def _squashed_tokens() -> dict[str, str]:
    return {_squash(entry.token): entry.token for entry in catalogue_of() if not entry.is_minor}


def _one_slip_apart(typed: str, known: str) -> bool:
    if abs(len(typed) - len(known)) > 1 or typed[:1] != known[:1]:
        return False
    same = 0
    while same < len(typed) and typed[same] == known[same : same + 1]:
        same += 1
    a, b = typed[same:], known[same:]
    if a[:2] == b[1::-1] and a[2:] == b[2:]:
        return True
    if a[1:] == b or a == b[1:]:
        return len(known) >= 6 and not b[:1].isdigit()
    # Short names that differ in one letter are usually different crawlers: CCBot and cbBot.
    return a[1:] == b[1:] and len(known) >= 9
