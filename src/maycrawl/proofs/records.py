"""Changes to lines that decide no verdict: Sitemap, Crawl-delay, Content-Signal and the like."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from maycrawl.proofs.instructions import InstructionChange
from maycrawl.protocol.dialects import readable
from maycrawl.protocol.formats import is_html
from maycrawl.protocol.lines import RULE_KINDS
from maycrawl.robots import Robots, every_crawler
from maycrawl.wording import listing

FILE_WIDE_FIELDS = frozenset({"sitemap", "site-map", "host", "clean-param", "schemamap"})
EXTENSION_FIELDS = FILE_WIDE_FIELDS | {
    "crawl-delay",
    "request-rate",
    "visit-time",
    "content-signal",
    "content-usage",
    "license",
}


class RecordChange(NamedTuple):
    change: Literal["added", "removed"]
    text: str
    line: int
    """In the new file if added, else in the old."""
    group: str | None
    """Whom the line is written for, unless it is for everyone."""
    agents: Sequence[str] = ()
    """Whom the change tells something else than before. Empty if it has no such effect."""


def record_changes(
    old: Robots, new: Robots, instructions: Sequence[InstructionChange]
) -> list[RecordChange]:
    """The lines that differ, and those that stay but have gained or lost a reader."""
    removed, added = [], []
    if old.exists and new.exists:
        before, after = _records(old), _records(new)
        removed, added = _missing("removed", before, after), _missing("added", after, before)
    return [
        *_with_agents("removed", removed, old, [(c.old_line, c.agents) for c in instructions]),
        *_with_agents("added", added, new, [(c.new_line, c.agents) for c in instructions]),
    ]


def _with_agents(
    change: Literal["added", "removed"],
    records: list[RecordChange],
    robots: Robots,
    effects: list[tuple[int | None, Sequence[str]]],
) -> list[RecordChange]:
    agents: dict[int, dict[str, None]] = {}
    for line, tokens in effects:
        if line:
            agents.setdefault(line, {}).update(dict.fromkeys(tokens))
    by_line = {record.line: record for record in records}
    for line, who in agents.items():
        unchanged = RecordChange(change, robots.lines[line - 1].code, line, None)
        by_line[line] = by_line.get(line, unchanged)._replace(agents=list(who))
    return [by_line[line] for line in sorted(by_line)]


def same_instructions(old: Robots, new: Robots) -> bool:
    """Is each crawler told the same, in the same order, by the lines that decide no verdict?"""
    if list(_file_wide(old)) != list(_file_wide(new)):
        return False
    switches = old.catalogue.preference_tokens
    if any(old.selection(token).group != new.selection(token).group for token in switches):
        return False
    names = EXTENSION_FIELDS - FILE_WIDE_FIELDS
    used = {line.field[0] for robots in (old, new) for line in robots.lines if not line.google}
    crawlers = {(old.selection(c), new.selection(c)): c for c in every_crawler(old, new)}
    return all(
        [value for _, value in old.group_records(name, crawler)]
        == [value for _, value in new.group_records(name, crawler)]
        for name in names & used
        for crawler in crawlers.values()
    )


def _file_wide(robots: Robots) -> Iterator[tuple[str, str]]:
    records = (record for name in FILE_WIDE_FIELDS for record in robots.records(name))
    for number, value in sorted(records):
        yield robots.lines[number - 1].field[0].replace("site-map", "sitemap"), value


_Records = dict[tuple[str, str, str], tuple[str, int]]
"""(field, value, one agent or "") to (the line's text, its number)."""
_MOST_AGENTS_A_RECORD = 100


def _records(robots: Robots) -> _Records:
    records: _Records = {}
    if is_html(robots.body):
        return records
    agents: list[str] = []
    group_closed = False
    for line in robots.lines:
        if not line.is_read:
            break
        if directive := line.rfc9309 or line.google:
            is_rule = directive.kind in RULE_KINDS
            if not is_rule:
                agents = [] if group_closed else agents
                agents.append(readable(directive.value).lower())
            group_closed = is_rule
            continue
        name, value = line.field
        if re.fullmatch(r"[a-z][a-z_-]{2,30}", name) and not value.startswith("//"):
            owners = [] if name in FILE_WIDE_FIELDS else agents[:_MOST_AGENTS_A_RECORD]
            place = (line.code, line.number)
            for agent in owners or [""]:
                records.setdefault((name, value, agent), place)
    return records


def _missing(
    change: Literal["added", "removed"], these: _Records, those: _Records
) -> list[RecordChange]:
    agents: dict[tuple[str, int], list[str]] = {}
    for key, place in these.items():
        if key not in those:
            agents.setdefault(place, []).append(key[2])
    return [RecordChange(change, *place, listing(who) or None) for place, who in agents.items()]
