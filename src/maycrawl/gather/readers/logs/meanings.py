"""What the texts of a hit mean. Logs repeat themselves, so each is worked out once."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from urllib.parse import unquote

from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.lookup import token_in
from maycrawl.errors import InvalidURLError
from maycrawl.protocol.urls import plain_paths, request_path
from maycrawl.site.served import CHALLENGED, kind_of

_LONGEST_AGENT = 1000
_PHONES_MODEL = re.compile(r"Android [\d.]+;(?: [a-z]{2}-\w\w;)? [^;()/]*")  # one is CUBOT
_CRAWLERS_NAME = r"[\w .-]{0,40}(?i:bot|crawler|spider)[\w.-]{0,20}"


def claim_of(catalogue: Catalogue, user_agent: str) -> str:
    """The crawler that a User-Agent claims to be; empty for a browser."""
    text = _PHONES_MODEL.sub("", _with_spaces(user_agent[:_LONGEST_AGENT]))
    token = token_in(catalogue, text)
    if entry := catalogue.entry(token):
        return entry.token
    if re.fullmatch(_CRAWLERS_NAME, token):
        return token
    of_several_words = re.search(rf"compatible; *+({_CRAWLERS_NAME})", text)
    return of_several_words[1] if of_several_words else ""


def _with_spaces(user_agent: str) -> str:
    """IIS writes a space as +, CloudFront as %20 or %2520, and Akamai as + or %20."""
    return user_agent if " " in user_agent else unquote(unquote(user_agent.replace("+", " ")))


class Claims(dict[str, str]):
    """By User-Agent."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue

    def __missing__(self, user_agent: str) -> str:
        if len(self) > 50_000:
            self.clear()
        claim = claim_of(self.catalogue, user_agent)
        if len(user_agent) <= _LONGEST_AGENT:
            self[user_agent] = claim
        return claim


@lru_cache(maxsize=1)
def claims_by(catalogue: Catalogue) -> Claims:
    """A worker keeps them from one share of the logs to the next."""
    return Claims(catalogue)


def path_of(target: str) -> str | None:
    target = target.partition(" HTTP/")[0]
    if "\\" in target:  # servers log odd bytes as \xHH
        target = re.sub(r"\\x([0-9A-Fa-f]{2})", r"%\1", target)
    try:
        return request_path(target)
    except InvalidURLError:
        return None


def paths_of(targets: Iterable[str]) -> list[str]:
    """`path_of` for many at once, with an empty text for None."""
    bare = list(map(itemgetter(0), map(str.partition, targets, repeat(" HTTP/"))))
    paths, odd, _ = plain_paths(bare)
    for position in odd:
        paths[position] = path_of(bare[position]) or ""
    return paths


@lru_cache(maxsize=1024)
def status_of(text: str) -> int | None:
    """0 if no answer was sent, and None if the log does not say."""
    if re.fullmatch(r"-1?|0+", text):
        return 0
    return int(text[:3]) if re.fullmatch(r"[1-9][0-9][0-9]\b.*", text) else None


@lru_cache(maxsize=1024)
def is_refusal(status: int | None) -> bool:
    """The server turned the request away, or was not able to take it."""
    return status in (CHALLENGED, 429, 503) or (
        status is not None and kind_of(status) in ("refused", "silent")
    )


def is_success(status: int | None) -> bool:
    return status is None or (200 <= status < 300 and status != CHALLENGED) or status == 304


def host_of(text: str) -> str:
    """Without its port, from a Host or a whole URL. Empty if the text names none."""
    found = re.match(r"(?:https?://)?(?:[^/@]*@)?(\[[^\]]*\]|[^/: ?]*)", text.lower())
    host = found[1].rstrip(".")[:260] if found else ""
    return "" if host in ("-", "_") else host
