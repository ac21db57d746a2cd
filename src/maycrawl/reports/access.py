"""Who gets in, as rows for any format."""

from collections.abc import Iterator, Sequence

from maycrawl.app.audit import Audit
from maycrawl.catalogue.entries import CONTROL, KINDS, PURPOSES, TRAFFIC_PURPOSES, Catalogue
from maycrawl.catalogue.naming import name_each
from maycrawl.catalogue.operators import WHO_HONOURS
from maycrawl.judge.auditing.access import Access, Level
from maycrawl.judge.auditing.uses import UseStanding
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.protocol.statements import USES
from maycrawl.reports import json_types
from maycrawl.reports.blocks import Block, Card, Heading, Paragraph, facts, paragraphs
from maycrawl.wording import first_few, line_list, listing, shorten

SHOWN_PURPOSES = (*TRAFFIC_PURPOSES, "ai-training", CONTROL, "social", "ads")


_PREDICATES = {
    "blocked": ("is blocked", "are blocked"),
    "little": ("may fetch only some parts of the site",) * 2,
    "undecided": ("is undecided", "are undecided"),
    "most": ("may fetch all but some paths",) * 2,
    "open": ("may fetch everything",) * 2,
}
_STANCES = {
    "refused": "is refused to",
    "partly refused": "is refused, for some URLs, to",
    "permitted": "is permitted to",
    "told nothing": "is not stated for",
    "undecided": "is undecided for",
}
_USE_NAMES = {"search": "Search", "ai-input": "Use in AI answers", "ai-train": "AI training"}
_MOST_PREFERENCES = 10


def extent_of(row: Access) -> str:
    """A key of the predicates."""
    if row.access == "partly blocked":
        return "little" if row.is_nearly_closed else "most"
    return row.access


def who_gets_in(report: Audit) -> Iterator[Block]:
    """Kinds of crawler that fare alike share a line."""
    catalogue, alike = report.robots.catalogue, dict[object, list[str]]()
    switches = catalogue.preference_tokens
    skippers = [
        row
        for row in report.access
        if row.purpose in SHOWN_PURPOSES and not row.group and row.token not in switches
        if report.robots.crawler(row.token).skips_star
    ]
    crawlers = [row for row in report.access if row.token not in switches and row not in skippers]
    for kind, purposes in KINDS.items():
        extents = {extent_of(row) for row in crawlers if row.purpose in purposes}
        alike.setdefault(extents.pop() if len(extents) == 1 else kind, []).append(kind)
    lines = []
    for kinds in sorted(alike.values(), key=len):
        rows = [row for row in crawlers if any(row.purpose in KINDS[kind] for kind in kinds)]
        is_the_rest = len(kinds) > 2 and len(kinds) == max(map(len, alike.values()))
        is_the_rest &= sum(len(same) > 2 for same in alike.values()) == 1
        lines.append(
            ("Other kinds" if is_the_rest else listing(kinds), _standing_words(catalogue, rows))
        )
    yield Heading("Who gets in")
    yield from facts(*lines) if lines[1:] else [Paragraph(lines[0][1])]
    yield from paragraphs([" ".join(_stances(report))])
    caveats = _caveats(report)
    if skippers and any(row.access != "open" and row.group == "*" for row in crawlers):
        who = name_each(catalogue, [row.token for row in skippers], 3)
        caveats.insert(0, f"{who} skip the rules for all crawlers, and may fetch everything.")
    yield from paragraphs([" ".join(caveats)], "quiet")
    stated = [f"Line {one.line}: {shorten(one.text)}" for one in report.preferences]
    yield from facts(("states", tuple(first_few(stated, _MOST_PREFERENCES))))


def _standing_words(catalogue: Catalogue, rows: Sequence[Access]) -> str:
    """`Applebot is blocked. The other 24, such as Googlebot, may fetch all but some paths.`"""
    groups = {key: [row.token for row in rows if extent_of(row) == key] for key in _PREDICATES}
    usual = max(groups, key=lambda key: len(groups[key]))
    sentences = [
        f"{name_each(catalogue, same, 8)} {_PREDICATES[key][len(same) > 1]}."
        for key, same in groups.items()
        if same and key != usual
    ]
    rest = f"{'The other' if sentences else 'All'} {len(groups[usual]):,}"
    entries = filter(None, map(catalogue.entry, groups[usual]))
    main = [entry for entry in entries if not (entry.is_minor or entry.replaced_by)]
    trainers = [entry for entry in main if entry.purpose == "ai-training"]
    known = list(dict.fromkeys(entry.token for entry in (*main[:2], *trainers[:1])))
    among = f", such as {listing(known)}," if known else ""
    return " ".join([*sentences, f"{rest}{among} {_PREDICATES[usual][1]}."])


def _stances(report: Audit) -> Iterator[str]:
    told: dict[tuple[str, str], list[str]] = {}
    for one in report.uses:
        told.setdefault((one.use, one.stance), []).extend(one.agents)
    for (use, stance), agents in told.items():
        is_all = sum(its_use == use for its_use, _ in told) == 1
        if not (is_all and stance == "told nothing"):
            who = "those that get in" if is_all else name_each(report.robots.catalogue, agents, 4)
            yield f"{_USE_NAMES[use]} {_STANCES[stance]} {who}."


def each_by_name(report: Audit) -> Iterator[Card]:
    for purpose in SHOWN_PURPOSES:
        rows = list(_standing_rows([row for row in report.access if row.purpose == purpose]))
        for one in report.uses:
            if one.purpose == purpose:
                who = name_each(report.robots.catalogue, one.agents, 3)
                rows.append((one.stance, (f"{who} ({_about(one)})",)))
        yield Card(PURPOSES[purpose], facts(*rows))


def _about(standing: UseStanding) -> str:
    parts: list[str] = [standing.use]
    if standing.example not in (None, "/"):
        parts.append(f"as at {shorten(standing.example or '', 40)}")
    if standing.lines:
        parts.append(line_list(standing.lines))
    return ", ".join(parts)


def _standing_rows(access: Sequence[Access]) -> Iterator[tuple[str, tuple[str, ...]]]:
    rows: dict[tuple[Level, str | None], list[Access]] = {}
    for row in access:
        key = (row.access, "own" if row.group == row.token else row.group)
        rows.setdefault(key, []).append(row)
    for (level, group), same in rows.items():
        where = f"{group} group" if group else "no group"
        if starts := [row.group_line for row in same if row.group_line]:
            where += f", {line_list(starts)}"
        costs = [f"{r.token}: {r.cost}" for r in same if level == "blocked" and not r.is_minor]
        yield level, (f"{', '.join(row.token for row in same)} ({where})", *costs[:3])


def _caveats(report: Audit) -> list[str]:
    tokens = [
        row.token
        for row in report.access
        if row.may_ignore and row.purpose in SHOWN_PURPOSES and row.access != "open"
    ]
    who = name_each(report.robots.catalogue, tokens, 4)
    caveats = [f"{who} may ignore the file."] if tokens else []
    managed = cdn_lines(report.robots)
    by_cdn = [
        row.token for row in report.access if row.access == "blocked" and row.group_line in managed
    ]
    if by_cdn:
        caveats.append(
            f"Cloudflare wrote the blocks of {name_each(report.robots.catalogue, by_cdn, 4)} "
            f"({line_list(managed)}). Change them in its settings, not in your file."
        )
    return [*caveats, WHO_HONOURS] if report.robots.states_preferences else caveats


def access_json(row: Access) -> json_types.AccessJson:
    return {
        "token": row.token,
        "purpose": row.purpose,
        "access": row.access,
        "group": row.group,
        "group_line": row.group_line,
        "example": row.example,
        "cost": row.cost,
        "may_ignore": row.may_ignore,
        "uses": {use: row.uses.get(use) for use in USES},
    }


def use_json(catalogue: Catalogue, standing: UseStanding) -> json_types.UseStandingJson:
    return {
        "purpose": standing.purpose,
        "use": standing.use,
        "stance": standing.stance,
        "agents": standing.agents,
        "lines": standing.lines,
        "message": f"{name_each(catalogue, standing.agents, 3)} ({_about(standing)})",
    }
