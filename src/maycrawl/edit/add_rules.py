"""Adds Disallow lines to each group that needs them."""

from collections.abc import Sequence

from maycrawl.catalogue.entries import CONTROL, Catalogue
from maycrawl.edit.groups import additions
from maycrawl.edit.patch import Edit, apply, insert_after
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import to_glob
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots, every_crawler

_MOST_ALLOWS_OUTRANKED = 5


def roams(catalogue: Catalogue, token: str) -> bool:
    """It follows links and obeys. An ad check or a link preview needs the URL that it is sent."""
    entry = catalogue.entry(token)
    return entry is None or (
        entry.purpose not in ("ads", "social", CONTROL) and entry.obeys_robots != "no"
    )


def roaming_readers(robots: Robots) -> dict[Policy, list[Crawler]]:
    return robots.readers(c for c in every_crawler(robots) if roams(robots.catalogue, c.token))


def add_rules(
    robots: Robots, patterns: Sequence[str], targets: Sequence[str], spared: Sequence[str]
) -> tuple[Robots, list[str]]:
    """The file, and the distinct new lines. A group needs them if it allows any of `targets`.

    Each path in `spared` that the group allows gets an Allow for that very path.
    """
    managed = cdn_lines(robots)
    into: dict[int | str, dict[str, None]] = {}
    for policy, crawlers in roaming_readers(robots).items():
        if open_targets := [path for path in targets if policy.allows(path)]:
            longer = _longer(policy, patterns, open_targets)
            lines = [f"Disallow: {pattern}" for pattern in (*patterns, *longer)]
            lines += [f"Allow: {path}$" for path in spared if policy.allows(path)]
            present = set(map(str, policy.rules))
            missing = dict.fromkeys(line for line in lines if line not in present)
            for place in _places(robots, policy, crawlers, managed):
                into.setdefault(place, {}).update(missing)
    edits: list[Edit] = []
    groups: dict[tuple[str, ...], list[str]] = {}
    for place, new in into.items():
        if isinstance(place, int):
            edits.append(insert_after(place, *new))
        elif new:
            groups.setdefault(tuple(new), []).append(place)
    edited = apply(robots, edits)
    edited = apply(edited, additions(edited, groups))
    return edited, list(dict.fromkeys(line for new in into.values() for line in new))


def _places(
    robots: Robots, policy: Policy, crawlers: list[Crawler], managed: range
) -> list[int | str]:
    """The line to write after, or else the names that need a group of the site's own."""
    own = [group for group in policy.groups if group.first_line not in managed]
    if own:  # one that others do not share, if there is one
        group = min(reversed(own), key=lambda group: len(group.agents))
        last = group.last_directive_line(policy.dialect)
        # Not after a misspelt rule, or each dialect would get its own copy of the new lines.
        lines = robots.lines[group.agents[-1][0] - 1 : last]
        return [max((ln.number for ln in lines if ln.google and ln.rfc9309), default=last)]
    return list({robots.selection(c).group or "*": None for c in crawlers if not c.skips_star})


def _longer(policy: Policy, patterns: Sequence[str], targets: list[str]) -> list[str]:
    """`Allow: /products/` outranks `Disallow: /*?sort=`, but not `Disallow: /products/*?sort=`."""
    winners = {rule.pattern: rule.length for rule in map(policy.winner, targets) if rule.line}
    folders = {pattern.rstrip("*"): n for pattern, n in winners.items() if pattern.isascii()}
    plain = [f for f in folders if f[:1] == "/" and to_glob(f) == (f, "") and "?" not in f]
    return [
        folder + pattern[1:]
        for folder in plain[:_MOST_ALLOWS_OUTRANKED]
        for pattern in patterns
        if pattern.startswith("/*") and len(pattern) <= folders[folder]
    ]
