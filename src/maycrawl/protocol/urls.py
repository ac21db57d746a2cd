"""From a URL, as typed or linked, to what a browser would send."""

import re
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

from maycrawl.errors import InvalidURLError
from maycrawl.protocol.positions import lines_found
from maycrawl.wording import shorten

# A plain URL needs no clean-up: browsers and both dialects leave these characters and escapes
# alone. Whoever uses these expressions must also rule out "/.", which may be a dot segment.
_ALL_BUT_DOT = r"!$&(-\-/-;=?-Z\[\]_a-z~"
_CHARACTERS = rf"[{_ALL_BUT_DOT}.]*+"
_ESCAPE = r"%(?:[0189A-F][0-9A-F]|2[0-9A-CF]|3[A-F]|40|5[B-E]|60|7[B-DF])"
ODD_ESCAPE = rf"%(?!{_ESCAPE[1:]})"
PLAIN_ORIGIN = r"https?+://[a-z0-9.-]++(?::[1-5][0-9]{4}|:[0-9]{1,4}+|)"


def plain_path_until(end: str) -> str:
    return rf"{_CHARACTERS}(?:{end}|(?>{_ESCAPE}{_CHARACTERS})++{end})"


_SIGNS_OF_ODD_PATHS = (r"\n(?!/).*", r"\0.*", r"\.(?<=/\.).*", f"{ODD_ESCAPE}.*")
_PLAIN_REST = plain_path_until(r"\Z")
plain_url = re.compile(rf"(?:{PLAIN_ORIGIN}|)(/{_PLAIN_REST})").match
# This one rules out "/." itself, which is quicker than a second look at the path.
is_plain_path = re.compile(
    rf"/[{_ALL_BUT_DOT}]*+(?:\Z|(?>(?:\.(?<!/\.)|{_ESCAPE})[{_ALL_BUT_DOT}]*+)++\Z)"
).match
_PLAIN_PREFIX = re.compile(rf"({PLAIN_ORIGIN})/").match
_PLAIN_HOME_PAGE = re.compile(r"(https?://(?>(?!xn--)[a-z0-9-]++\.)++[a-z]++)/?").fullmatch
_SCHEME = re.compile(r"(?:https?|ftp):|[a-z][a-z0-9+.-]*://", re.IGNORECASE).match
_HOST_FIRST = re.compile(
    r"(?:[^\s/?#@]*:[^\s/?#@]*@)?"
    r"(?:(?P<local>localhost|[\w.-]+\.localhost|\d+(?:\.\d+){3}|\[[0-9a-f:.]+\]|[\w-]+(?=:\d))"
    r"|(?:[\w-]+\.)+(?P<ending>[^\W\d_][\w-]+)\.?)(?::\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
).match
# `shoes.html` looks like a host, and would be judged as a home page.
FILE_ENDINGS = frozenset(
    "asp aspx bak cfm cgi css csv doc docx gif gz htm html ico jpeg jpg js json jsp jsx log mjs "
    "old orig pdf php png svg tmp toml ts tsv tsx txt webp xls xlsx xml yaml yml zip".split()
)
_BEFORE_LOGIN = r"[\0-\x20\u00a0\ufeff]*+(?:(?i:https?|ftp):[/\\]*+|\w++://|(?=[^/?#:]*+:))"
_LOGIN = re.compile(rf"^((?>{_BEFORE_LOGIN}))([^/?#]*)@")
_SPOILT_LOGIN = re.compile(rf"^((?>{_BEFORE_LOGIN})[^/?#:@\[]*+:)(?!\d*[/?#])[^/?#@]*+([/?#]).*@")
_ANY_ORIGIN = "http://site.invalid"
_EDGE_SPACE = "".join(map(chr, range(0x21))) + "\u00a0\ufeff"


def is_path(text: str) -> bool:
    return text.lstrip(_EDGE_SPACE)[:1] in ("/", "?")


def with_scheme(text: str) -> str | None:
    """The text as an absolute URL, if it is one or starts with a host name."""
    text = text.strip(_EDGE_SPACE)
    if _SCHEME(text):
        return text
    found = _HOST_FIRST(text)
    if not found or (found["ending"] or "").lower() in FILE_ENDINGS:
        return None
    return ("http://" if found["local"] else "https://") + text


def resolve_url(text: str, base: str | None = None) -> str:
    """An absolute URL in the WHATWG form, without its fragment."""
    import ada_url  # loading it takes longer than a whole check of plain URLs

    absolute = text if base else with_scheme(text)
    if absolute is None:
        raise _invalid(text, "start a path with / and a URL with its host")
    try:
        href = ada_url.join_url(base, text) if base else ada_url.normalize_url(absolute)
    except ValueError:
        raise _invalid(text, "it is malformed") from None
    if not href.startswith(("https://", "http://", "ftp://")):
        raise _invalid(text, "robots.txt covers only http, https and ftp")
    return href.partition("#")[0]


def _invalid(text: str, cause: str) -> InvalidURLError:
    return InvalidURLError(f'"{shorten(without_password(text))}" is not a URL: {cause}.')


def without_password(url: str) -> str:
    if "@" not in url:
        return url
    # An unescaped / ? or # in a password spoils the URL. It stays spoilt, and so is refused.
    url = _SPOILT_LOGIN.sub(r"\1***\2***@", url, count=1)
    return _LOGIN.sub(r"\1", url, count=1)


def without_passwords_in(text: str) -> str:
    """For a sentence that may quote URLs."""
    return re.sub(
        r"(?i)\b(?:(?:https?|ftp):|\w{1,20}://)\S*@", lambda url: without_password(url[0]), text
    )


def login_in(url: str) -> str | None:
    """`name:password`, as written."""
    found = _LOGIN.match(url)
    return found[2] if found else None


def split_url(url: str) -> tuple[str | None, str]:
    """The origin, and the path with its query. A bare path has no origin, even `//a`."""
    if len(url) < 100 and url[:1] != "/" and (site := _site_of_home_page(url)):
        return site, "/"
    bare = is_path(url)
    href = resolve_url(_ANY_ORIGIN + url.strip(_EDGE_SPACE) if bare else url)
    origin, path = parts_of(href)
    return None if bare else without_password(origin), path


@lru_cache(maxsize=8192)
def _site_of_home_page(text: str) -> str | None:
    """Only if it needs no cleaning up. Each row of a list of sites is asked about several times."""
    found = _PLAIN_HOME_PAGE(with_scheme(text) or "")
    return found[1] if found else None


def parts_of(resolved_url: str) -> tuple[str, str]:
    """`split_url` for what `resolve_url` has returned."""
    path_start = resolved_url.index("/", resolved_url.index("//") + 2)
    return resolved_url[:path_start], resolved_url[path_start:]


def request_path(url: str) -> str:
    found = plain_url(url)
    if found and "/." not in url:
        return found[1]
    return split_url(url)[1]


def as_sent(url: str) -> str:
    """An absolute URL as a browser would ask for it, without its password."""
    if url[:1] != "/" and (found := plain_url(url)) and "/." not in url:
        return f"{origin_of(url)}{found[1]}"
    return without_password(resolve_url(url))


def plain_origin(url: str) -> str:
    """Empty unless the URL starts with one that needs no cleaning up, and a path follows."""
    found = _PLAIN_PREFIX(url)
    return found[1] if found else ""


class PlainPaths(NamedTuple):
    paths: list[str]
    odd: list[int]
    """The positions of the URLs that need cleaning up. Their paths are empty."""
    start: str | None
    """What stands before the path in each of the others, if it is the same in all."""


def plain_paths(urls: list[str]) -> PlainPaths:
    """`request_path` for a whole list at once."""
    if "\n" in (joined := "".join(urls)):
        return PlainPaths([""] * len(urls), list(range(len(urls))), None)
    # Most lists are of one site, and a few searches find the lines that need a look of their own.
    start = plain_origin(urls[0]) if urls else ""
    paths = list(map(str.removeprefix, urls, repeat(start)))
    text = "\n".join(["", *paths])
    is_alike = len(joined) - len(start) * len(urls) == len(text) - len(urls)
    marked = text.encode("utf-8", "surrogatepass").translate(_odd_as_nul()).decode()
    odd = []
    for position in lines_found(map(re.compile, _SIGNS_OF_ODD_PATHS), marked):
        if (found := plain_url(url := urls[position])) and "/." not in url:
            paths[position], is_alike = found[1], False
        else:
            paths[position] = ""
            odd.append(position)
    return PlainPaths(paths, odd, start if is_alike else None)


@cache
def _odd_as_nul() -> bytes:
    is_plain = re.compile(rf"{_CHARACTERS}|%|\n").fullmatch
    return bytes(octet if is_plain(chr(octet)) else 0 for octet in range(256))


def origin_of(url: str) -> str | None:
    """Scheme, host and port: the scope of one robots.txt."""
    if url[:1] == "/":
        return None
    found = _PLAIN_PREFIX(url)
    # A port may be the default one, and a host that ends in a digit an oddly spelt address.
    if found and not found[1][-1].isdigit():
        return found[1]
    return _origin_spelt(found[0]) if found else split_url(url)[0]


@lru_cache(maxsize=1024)
def _origin_spelt(home_page: str) -> str | None:
    return split_url(home_page)[0]
