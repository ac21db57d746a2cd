"""Groups that only a line such as Crawl-delay parts, and that Google's parser reads as one."""

from collections.abc import Iterator
from itertools import pairwise

from maycrawl.proofs.records import EXTENSION_FIELDS
from maycrawl.protocol.dialects import GOOGLE, readable
from maycrawl.protocol.groups import is_star
from maycrawl.protocol.lines import Line
from maycrawl.protocol.patterns import Rule
from maycrawl.robots import Robots, token_of


def joins_in(robots: Robots) -> Iterator[tuple[list[str], Line, int]]:
    """Tokens, the record below them, and the User-agent line that joins their group."""
    for group in robots.reading(GOOGLE).groups:
        tokens: list[str] = []
        for (number, value), (following, _) in pairwise(group.agents):
            tokens.append("*" if is_star(value) else token_of(readable(value)))
            between = robots.lines[number : following - 1]
            if records := [ln for ln in between if ln.field[0] in (*EXTENSION_FIELDS, "noindex")]:
                yield list(filter(None, tokens)), records[-1], following
                tokens = []


def joining_record(robots: Robots, token: str, rule: Rule) -> Line | None:
    """The line below which this crawler's group seems to end, above the rule that blocks it."""
    policy, name, _ = robots.selection(token)
    for tokens, record, _ in joins_in(robots):
        is_same_group = any(
            group.first_line < record.number < (rule.line or 0) <= group.last_line
            for group in policy.groups
        )
        if is_same_group and str(name).lower() in map(str.lower, tokens):
            return record
    return None


def is_assumed(robots: Robots, token: str, rule: Rule) -> bool:
    """Only Google has published how its crawlers read groups that are joined so."""
    is_google = robots.crawler(token).dialect == GOOGLE.name
    return not is_google and joining_record(robots, token, rule) is not None
