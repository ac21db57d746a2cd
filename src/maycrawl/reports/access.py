"""Who gets in, as rows for any format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.app.audit import Audit
from maycrawl.catalogue.entries import CONTROL, PURPOSES, TRAFFIC_PURPOSES, Catalogue
from maycrawl.catalogue.naming import name_each
from maycrawl.catalogue.operators import WHO_HONOURS
from maycrawl.judge.auditing.access import Access, Level
from maycrawl.judge.auditing.uses import UseStanding
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.protocol.statements import USES
from maycrawl.reports import json_types
from maycrawl.wording import line_list, shorten

SHOWN_PURPOSES = (*TRAFFIC_PURPOSES, "ai-training", CONTROL, "social", "ads")


class AccessRow(NamedTuple):
    """Crawlers of one purpose with the same standing, or told the same."""

    purpose: str
    level: str
    who: str
    group: str
    costs: list[str]


def access_rows(report: Audit) -> Iterator[AccessRow]:
    catalogue = report.robots.catalogue
    for purpose in SHOWN_PURPOSES:
        yield from _standing_rows(catalogue, [r for r in report.access if r.purpose == purpose])
        for one in report.uses:
            if one.purpose == purpose:
                who = name_each(catalogue, one.agents, 3)
                yield AccessRow(PURPOSES[purpose], one.stance, who, _about(one), [])


def _about(standing: UseStanding) -> str:
    parts: list[str] = [standing.use]
    if standing.example not in (None, "/"):
        parts.append(f"as at {shorten(standing.example or '', 40)}")
    if standing.lines:
        parts.append(line_list(standing.lines))
    return ", ".join(parts)


def _standing_rows(catalogue: Catalogue, access: Sequence[Access]) -> Iterator[AccessRow]:
    """Minor crawlers are counted in a row of their level, if there is one."""
    rows: dict[tuple[Level, str | None], list[Access]] = {}
    for row in access:
        key = (row.access, "own" if row.group == row.token else row.group)
        if row.is_minor and key not in rows:
            key = next((other for other in rows if other[0] == row.access), key)
        rows.setdefault(key, []).append(row)
    for (level, group), same in rows.items():
        notable = [row for row in same if not row.is_minor]
        where = f"{group} group" if group else "no group"
        if starts := [row.group_line for row in notable or same[:1] if row.group_line]:
            where += f", {line_list(starts)}"
        costs = [f"{row.token}: {row.cost}" for row in notable if level == "blocked"][:3]
        who = name_each(catalogue, [row.token for row in same], 4 if len(same) <= 4 else 3)
        yield AccessRow(PURPOSES[same[0].purpose], level, who, where, costs)


def access_caveats(report: Audit) -> list[str]:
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
