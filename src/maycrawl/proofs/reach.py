"""How far a rule reaches, in examples that its author may not have meant."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from maycrawl.proofs.changes import Change
from maycrawl.proofs.diff import Diff
from maycrawl.proofs.witness import is_sendable
from maycrawl.protocol.patterns import Rule, is_catch_all, matches
from maycrawl.robots import every_crawler
from maycrawl.site.typical import model
from maycrawl.site.word_cuts import casualties

_MOST_CHANGES, _MOST_EXAMPLES = 200, 3


def with_more_examples(diff: Diff) -> Diff:
    """Each is checked to change in the same way, by the same rule, for all of the crawlers."""
    old, new = diff.files
    crawlers = {crawler.token: crawler for crawler in every_crawler(old, new)}

    def extended(change: Change) -> Change:
        readers = (crawlers.get(token, token) for token in change.agents)
        pairs = {(old.policy(crawler), new.policy(crawler)) for crawler in readers}

        def is_reached(path: str) -> bool:
            for before, after in pairs:
                was, now = before.winner(path), after.winner(path)
                decides = (now if change.is_added else was).pattern == change.at_fault.pattern
                is_same_way = now.allow != was.allow and now.allow == (change.direction == "opened")
                if not (decides and is_same_way and is_sendable(after.dialect, path)):
                    return False
            return True

        rule = change.at_fault
        guesses = (path for path in dict.fromkeys(guesses_for(rule)) if path != change.example)
        found = filter(is_reached, (path for path in guesses if matches(rule.glob, path)))
        return replace(change, more_examples=list(islice(found, _MOST_EXAMPLES)))

    first, rest = diff.changes[:_MOST_CHANGES], diff.changes[_MOST_CHANGES:]
    return replace(diff, changes=[*map(extended, first), *rest])


def guesses_for(rule: Rule) -> Iterator[str]:
    """A longer word, a deeper folder, a longer name; then one typical URL of each role."""
    if is_catch_all(rule.glob):
        return
    yield from (casualty.path for casualty in casualties(rule)[:1])
    is_open_ended = len(rule.glob) > 1 and not rule.glob[-1]
    if not re.search(r"[?&=;]", written := "*".join(rule.glob).removesuffix("*")):
        deep = re.sub(r"^\*/|/\*/", "/en/docs/api/", written)
        yield from [deep.replace("*", "")] if deep != written else []
        if is_open_ended and "*" not in deep and re.search(r"/[a-z]{1,12}$", deep):
            yield f"{deep}-guide"
    by_role = {url.role: url.path for url in reversed(model().urls) if matches(rule.glob, url.path)}
    yield from reversed(by_role.values())
