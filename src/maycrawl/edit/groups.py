"""Edits that take crawlers out of their groups, and that add groups."""

import re
from collections.abc import Iterable, Sequence

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import SETS, Catalogue
from maycrawl.edit.patch import (
    Edit,
    code_of,
    delete,
    delete_blank_above,
    insert_after,
    insert_before,
)
from maycrawl.errors import InputError
from maycrawl.proofs.records import FILE_WIDE_FIELDS
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import DIALECTS, GOOGLE, SIZE_LIMIT
from maycrawl.protocol.groups import Group
from maycrawl.protocol.lines import USER_AGENT, Line
from maycrawl.robots import Robots

BLOCK_RULES = ("Disallow: /",)
OPEN_RULES = ("Allow: /",)


def _is_group_record(line: Line) -> bool:
    name = line.field[0]
    return not line.google and name not in FILE_WIDE_FIELDS and bool(re.fullmatch(r"[a-z-]+", name))


def _lines_of(robots: Robots, group: Group) -> list[Line]:
    """Without comments, and without lines such as Sitemap."""
    lines = robots.lines[group.first_line - 1 : group.last_line]
    return [line for line in lines if line.google or _is_group_record(line)]


def records_of(robots: Robots, crawler: Crawler) -> list[str]:
    """Crawl-delay and the like, which move with the crawler that they were written for."""
    groups = robots.policy(crawler).groups
    names = {ln.field[0] for g in groups for ln in _lines_of(robots, g) if not ln.google}
    numbers = sorted(n for name in names for n, _ in robots.group_records(name, crawler))
    return list(dict.fromkeys(code_of(robots.lines[number - 1]) for number in numbers))


def removals(robots: Robots, crawlers: Sequence[Crawler]) -> Iterable[Edit]:
    """Their User-agent lines, and each line that is then left with nobody above it."""
    names: set[int] = set()
    touched: list[Group] = []
    for crawler in crawlers:
        reading = robots.reading(DIALECTS[crawler.dialect])
        for group in (reading.groups[index] for index in reading.naming(crawler.token)):
            names.update(n for n, value in group.agents if reading.names(value, crawler.token))
            touched.append(group)
    for line in (robots.lines[number - 1] for number in sorted(names)):
        if any(robots.catalogue.entry(name.strip()) for name in line.code.split(",")[1:]):
            raise InputError(
                f"Line {line.number} lists several crawlers, and only the first counts. "
                f"{Advice.FIX}"
            )
    for group in touched:
        is_orphaned = True
        for line in robots.lines[group.first_line - 1 : group.last_line]:
            is_agent = line.google is not None and line.google.kind == USER_AGENT
            is_orphaned &= not is_agent or line.number in names
            if line.number in names or (is_orphaned and (line.google or _is_group_record(line))):
                yield delete(line)
        if is_orphaned:
            yield from delete_blank_above(robots, robots.lines[group.first_line - 1])


def additions(robots: Robots, groups: dict[tuple[str, ...], list[str]]) -> Iterable[Edit]:
    texts: list[str] = []
    for rules, tokens in groups.items():
        agents = [f"User-agent: {token}" for token in tokens]
        is_ai_block = rules == BLOCK_RULES and all(_is_ai(robots.catalogue, t) for t in tokens)
        if is_ai_block and (host := _ai_block_group(robots)):
            yield insert_after(host.agents[-1][0], *agents)
        else:
            texts += ["", *agents, *rules]
    if not texts:
        return
    if len(robots.body) > SIZE_LIMIT:  # crawlers never reach the end of this file
        first = next(iter(robots.reading(GOOGLE).groups), None)
        yield insert_before(first.first_line if first else 1, *texts[1:], "")
        return
    for last in [group for d in DIALECTS.values() for group in robots.reading(d).groups[-1:]]:
        if not last.closed:  # or the new User-agent lines would join it
            yield insert_after(_lines_of(robots, last)[-1].number, "Disallow:")
    has_gap = not robots.lines or not robots.lines[-1].content.strip()
    yield insert_after(len(robots.lines), *(texts[1:] if has_gap else texts))


def _is_ai(catalogue: Catalogue, token: str) -> bool:
    entry = catalogue.entry(token)
    return entry is not None and entry.purpose in SETS["@ai"]


def _ai_block_group(robots: Robots) -> Group | None:
    """A plain list of blocked AI crawlers, which another can join."""
    managed, groups = cdn_lines(robots), robots.reading(GOOGLE).groups
    for group in (group for group in reversed(groups) if group.first_line not in managed):
        lines = _lines_of(robots, group)
        rules = tuple(line.code for line in lines[len(group.agents) :])
        agents = [line.rfc9309 for line in lines[: len(group.agents)]]
        are_ai = (agent and _is_ai(robots.catalogue, agent.value) for agent in agents)
        if rules == BLOCK_RULES and all(are_ai):
            return group
    return None


def insert_for(robots: Robots, crawler: Crawler, *texts: str) -> Edit:
    """Lines such as Content-Signal, where this crawler reads them. It must have a group."""
    above = max((one.line for one in robots.terms(crawler).statements), default=None)
    return insert_after(above or robots.policy(crawler).groups[0].agents[-1][0], *texts)
