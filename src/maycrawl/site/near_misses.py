"""Rules that look as if they should match a URL, and the one small reason why they do not."""

import re
from collections.abc import Iterator
from itertools import islice, permutations
from typing import Literal, NamedTuple
from urllib.parse import unquote

from maycrawl.protocol.patterns import ROBOTS_PATH, Glob, Rule, is_catch_all, matches
from maycrawl.protocol.policy import Policy
from maycrawl.site.typical import without_language

Cause = Literal["trailing slash", "letter case", "language prefix", "parameter order", "query"]
_MOST_ORDERS = 24


class NearMiss(NamedTuple):
    rule: Rule
    cause: Cause


def near_misses(policy: Policy, url: str) -> list[NearMiss]:
    """In the order of the file."""
    path = policy.path_of(url)
    if path == ROBOTS_PATH:
        return []
    variants = [variant for variant in _variants(path) if variant[1] != path]
    matching = {rule.line for rule in policy.rules if matches(rule.glob, path)}
    found: dict[int, NearMiss] = {}
    for rule in policy.rules:
        if rule.line and rule.line not in matching and (cause := _cause(rule.glob, path, variants)):
            found.setdefault(rule.line, NearMiss(rule, cause))
    return [found[line] for line in sorted(found)]


def _variants(path: str) -> Iterator[tuple[Cause, str]]:
    file, mark, query = path.partition("?")
    if file != "/":
        yield "trailing slash", (file[:-1] if file.endswith("/") else file + "/") + mark + query
    yield "language prefix", without_language(path)
    if mark:
        yield "parameter order", f"{file}?\0&{query}"  # as if another came first
    parameters = query.split("&")[:50]
    rotations = (parameters[n:] + parameters[:n] for n in range(len(parameters)))
    for order in (*rotations, *islice(permutations(parameters), _MOST_ORDERS)):
        yield "parameter order", file + mark + "&".join(order)
    yield "query", file


def _folded(text: str) -> str:
    """Only letters are decoded, since %2F is no slash."""
    if "%" not in text:
        return text.lower()
    return re.sub(r"(?i)(?:%[89a-f][\da-f])+", lambda found: unquote(found[0]), text).lower()


def _cause(glob: Glob, path: str, variants: list[tuple[Cause, str]]) -> Cause | None:
    for cause, variant in variants:
        if matches(glob, variant):
            return cause
    if matches(tuple(map(_folded, glob)), _folded(path)):
        return "letter case"
    if glob[0] in ("", "/") and any(run.strip("/") for run in glob) and matches(glob, "/\0" + path):
        return "language prefix"  # /*/cart against /cart
    unprefixed = (without_language(glob[0]), *glob[1:])
    if unprefixed == glob or is_catch_all(unprefixed):
        return None
    return "language prefix" if matches(unprefixed, without_language(path)) else None
