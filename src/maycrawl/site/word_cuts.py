"""Rules that match part of a word: `/c` in /contact, or `/*test` in /latest."""

import re
from functools import lru_cache
from typing import NamedTuple

from maycrawl.protocol.patterns import Glob, Rule
from maycrawl.site.typical import model, without_language

_INFLECTION = re.compile(r"s|es|e?n|e|\w?ing")
_SHALLOW_HEAD = re.compile(r"(?:/[\w-]+)?/?\??").fullmatch
_ONE_WORD = re.compile(r"([/?&]?)([a-z]+)([/=?]|\.[a-z]{3,4}|)").fullmatch
_ENDS_IN_A_WORD = re.compile(r"(.*[/?&])([a-z]+)()").fullmatch


_SHORT = 3


def is_bare_prefix(rule: Rule) -> bool:
    """A Disallow such as `/blog`, which reads like a folder and matches like a prefix."""
    name = rule.glob[0].rpartition("/")[2]
    is_plain = rule.glob[1:] == ("",) and not rule.pattern.endswith("*")
    is_word = name[-1:].isalnum() and not set(name) & set(".=:;&")
    return not rule.allow and is_plain and is_word and "?" not in rule.glob[0]


def cuts_a_word(rule: Rule, path: str) -> bool:
    """Of a path that the rule matches: would it not, if the rule matched only whole words?"""
    head, *runs = rule.glob
    if is_bare_prefix(rule):
        return path[len(head) :][:1] not in "/?;."
    if not runs:
        return False
    if _is_within_word(path, position := len(head)):
        return True
    for run in runs[:-1]:
        start = path.find(run, position)
        while start >= 0 and (
            _is_within_word(path, start) or _is_within_word(path, start + len(run))
        ):
            start = path.find(run, start + 1)
        if start < 0:
            return True
        position = start + len(run)
    return _is_within_word(path, len(path) - len(runs[-1]))


def _is_within_word(path: str, position: int) -> bool:
    """Not at the capital in `productId`, after the letter in `%2F`, or within a file's ending."""
    before, after = path[:position], path[position : position + 1]
    is_between_letters = before[-1:].isalpha() and after.islower()
    return is_between_letters and not re.search(r"%\w\w?$|\.[a-z]{2,4}$", before[-5:])


class Casualty(NamedTuple):
    """A path made of a real word, which the rule matches only by cutting through it."""

    path: str
    is_likely: bool
    """Many sites would have such a URL."""


def casualties(rule: Rule) -> list[Casualty]:
    """The likeliest first. Only a rule that rests on one word has any."""
    glob, found = rule.glob, list[Casualty]()
    runs = [index for index, run in enumerate(glob) if index and run not in ("", "?")]
    if len(runs) > 1 or (runs and not _SHALLOW_HEAD(glob[0])):
        return []
    index = runs[0] if runs else 0
    if not (parts := (_ONE_WORD if index else _ENDS_IN_A_WORD)(glob[index])):
        return []
    before, piece, after = parts.groups()
    left, right = bool(index) and not before, index < len(glob) - 1 and not after
    in_query = _in_query(glob, index)
    for word, is_likely in _words_around(piece, left, right, in_query) if left or right else ():
        if in_query:  # within one folder or page, its owner knows the parameters
            is_likely &= bool(index) and glob[0] in ("", "/")
        else:
            is_likely &= "." not in after and (left or _is_likely_after(index, before, piece, word))
        found.append(Casualty(_path_with(glob, index, before + word + after), is_likely))
    return sorted(found, key=lambda casualty: not casualty.is_likely)


def _in_query(glob: Glob, index: int) -> bool:
    return any(mark in "".join(glob[: index + 1]) for mark in "?&=")


def _is_likely_after(index: int, before: str, piece: str, word: str) -> bool:
    """A section's name is likely at the root, and any word where a wildcard leads to it."""
    if piece in model().words.usual:
        return False
    if index:
        return len(piece) > 2
    return word in model().words.sections and without_language(before) == "/"


@lru_cache(maxsize=2048)
def _words_around(piece: str, left: bool, right: bool, in_query: bool) -> list[tuple[str, bool]]:
    """A few longer words that hold the piece and go on only at the open sides."""
    words = model().words
    if in_query:
        if not left and len(piece) > 2:  # `?cat` for category= is meant
            return []
        tiers = [([parameter.partition("=")[0] for parameter in words.parameters], True)]
    else:
        tiers = [(words.sections, True), (words.inner, True), (words.rare, False)]
        if len(piece) <= _SHORT:  # so few letters are part of many everyday words
            tiers.insert(2, (words.common, True))

    def holds(word: str) -> bool:
        if word == piece or (word.startswith(piece) and _INFLECTION.fullmatch(word[len(piece) :])):
            return False
        if left and right:
            return piece in word
        return word.endswith(piece) if left else word.startswith(piece)

    return [(word, is_likely) for tier, is_likely in tiers for word in tier if holds(word)][:4]


def _path_with(glob: Glob, index: int, run: str) -> str:
    """The barest path that the glob matches, with one run replaced."""
    before, after = "".join(glob[:index]), "".join(glob[index + 1 :])
    if index and _in_query(glob, index):
        if "?" not in before + run:
            before += "shoes?width=wide&" if run[0] == "&" else "shoes?"
        elif run[0] == "?" and before in ("", "/"):
            before += "shoes"
    elif index and run[0] == "/":
        before += "help" if before[-1:] in "/" else ""
    path = "/" + (before + run + after).removeprefix("/").replace("&&", "&")
    name = re.split("[?&]", path)[-1].removesuffix("=")
    if "?" in path and len(glob) > 1 and not glob[-1]:
        known = (p for p in model().words.parameters if p.startswith(f"{name}="))
        return path.removesuffix("=").removesuffix(name) + next(known, name + "=")
    return path
