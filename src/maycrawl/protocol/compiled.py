"""A whole policy as one regular expression, which also checks that the URL is plain.

Rules are sorted into layers, Allow and Disallow in turn, so that each lies below every rule
that can overrule it. The first layer that matches then has the winner's verdict, and each
layer can be a trie. Only a pattern's last wildcard may backtrack, so time stays linear.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from os.path import commonprefix
from typing import TypeVar

from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.patterns import ROBOTS_PATH, Glob
from maycrawl.protocol.urls import ODD_ESCAPE, PLAIN_ORIGIN, plain_path_until

Entry = TypeVar("Entry", bound=tuple[str, ...])

_LARGE = 5000
_OF_A_QUERY = re.compile("[?&=]").search
_END = r"(?!.)"  # the end of the text, or of one line of a batch


def compile_policy(index: RuleIndex) -> re.Pattern[str]:
    """Matches one line. Group 1 is "/" if it is blocked, "" if allowed, and None if not plain."""
    blocked = "(?!)"
    layers = _layers(index)
    for depth in reversed(range(0, len(layers) - 1, 2)):
        deeper = "" if blocked == "(?!)" else f"|{blocked}"
        blocked = f"(?!{_any_glob(layers[depth])})(?:{_any_glob(layers[depth + 1])}{deeper})"
    plain = plain_path_until(r"\n")
    compiled = re.compile(rf"(?:{PLAIN_ORIGIN}|)(?=/)(?>((?={blocked})/|)){plain}|.*\n")
    if len(blocked) > _LARGE:
        re.purge()  # or its cache would keep this alive long after the policy has gone
    return compiled


def compile_sieve(globs: Iterable[Glob]) -> list[re.Pattern[str]]:
    """For `lines_found`: at least each path that a glob matches, or that a dialect respells.

    No glob may be a catch-all, which has no text to search for.
    """
    rooted, clues = [], set()
    for glob in globs:
        if len(glob) == 1 or glob[0] not in ("", "/"):
            rooted.append(glob)
        else:
            runs = [*((run, "") for run in glob[1:-1]), (glob[-1], _END)]
            clues.add(max(runs, key=lambda run: (len(run[0]), run[1])))
    possible = [glob for glob in rooted if glob[0].startswith("/")]
    searches = [rf"\n{_any_glob(possible)}"] if possible else []
    searches += [*map(_trie, _by_first_character(clues)), ODD_ESCAPE]
    return [re.compile(f"{search}.*") for search in searches]


def _by_first_character(entries: Iterable[Entry]) -> list[list[Entry]]:
    return [list(same) for _, same in groupby(sorted(entries), key=lambda entry: entry[0][:1])]


def _layers(index: RuleIndex) -> list[set[Glob]]:
    """Even layers allow; odd ones block."""
    layers: defaultdict[int, set[Glob]] = defaultdict(set, {0: {(ROBOTS_PATH,)}})
    # The deepest layer so far of each verdict: with exactly this head, and with it or a longer one.
    at: dict[tuple[str, bool], int] = {}
    below: dict[tuple[str, bool], int] = {}
    for rule in index.rules:
        head, opposite = rule.glob[0], not rule.allow
        heads = [bucket.head for bucket in index.starting(head)]
        floor = -1 if rule.allow else 0
        depth = 1 + max(
            below.get((head, opposite), floor), *(at.get((h, opposite), floor) for h in heads)
        )
        layers[depth].add(rule.glob)
        at[head, rule.allow] = max(depth, at.get((head, rule.allow), 0))
        for shorter in heads:
            below[shorter, rule.allow] = max(depth, below.get((shorter, rule.allow), 0))
    return [layers[depth] for depth in range(max(layers) + 1)]


def _any_glob(globs: Iterable[Glob]) -> str:
    by_head = groupby(sorted(globs), key=lambda glob: glob[0])
    return _trie([(head, _any_tail([glob[1:] for glob in same])) for head, same in by_head])


def _any_tail(tails: list[Glob]) -> str:
    """What may follow a head. A tail is the runs after it, with a wildcard before each."""
    if ("",) in tails:
        return ""
    choices = [_END] if () in tails else []
    # Most paths have no query, and one scan then rules out every tail that needs one.
    of_queries = [tail for tail in tails if _OF_A_QUERY("".join(tail))]
    if len(scans := _scans(of_queries)) > 1:
        scans = [rf"(?=[^?&=\n]*+[?&=]){_either(scans)}"]
    others = [tail for tail in tails if tail and not _OF_A_QUERY("".join(tail))]
    return _either([*choices, *_scans(others), *scans])


def _scans(tails: list[Glob]) -> list[str]:
    one_run = [(tail[0], _END) for tail in tails if len(tail) == 1]
    one_run += [(tail[0], "") for tail in tails if len(tail) == 2 and not tail[1]]
    several = [tail for tail in tails if len(tail) > 2 or (len(tail) == 2 and tail[1])]
    by_run = {run: list(same) for run, same in groupby(sorted(several, key=_longest), key=_longest)}
    exact = [
        f"(?=.*{re.escape(run)}){_either(list(map(_in_order, same)))}"
        for run, same in by_run.items()
    ]
    if 2 * len(any_run := _anywhere([(run, "") for run in by_run])) < len(exact):
        exact = [f"(?={_either(any_run)}){_either(exact)}"]
    return [*_anywhere(one_run), *exact]


def _longest(tail: Glob) -> str:
    return max(tail, key=len)


def _anywhere(runs: list[tuple[str, str]]) -> list[str]:
    # `re` skips quickly to the literal after `.*`, so give each first character its own scan.
    return [".*" + _trie(same) for same in _by_first_character(runs)]


def _in_order(tail: Glob) -> str:
    leftmost = "".join(f"(?>.*?{re.escape(run)})" for run in tail[:-1])
    return leftmost + (f".*{re.escape(tail[-1])}{_END}" if tail[-1] else "")


def _trie(entries: list[tuple[str, str]]) -> str:
    """Sorted (literal, expression that follows it) pairs, with shared starts written once."""
    shared = commonprefix([entries[0][0], entries[-1][0]])  # noqa: RUF071 (by character)
    rest = [(literal[len(shared) :], then) for literal, then in entries]
    here = [then for literal, then in rest if not literal]
    if "" in here:
        return re.escape(shared)
    branches = groupby(rest[len(here) :], key=lambda entry: entry[0][0])
    return re.escape(shared) + _either([_trie(list(same)) for _, same in branches] + here)


def _either(choices: list[str]) -> str:
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"
