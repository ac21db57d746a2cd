"""Why a verdict changed, in words."""

from itertools import pairwise

from maycrawl.catalogue.naming import display_name
from maycrawl.proofs.differences import Difference, PolicyPair
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import readable
from maycrawl.protocol.document import Selection
from maycrawl.protocol.groups import Group
from maycrawl.robots import Robots
from maycrawl.wording import line_list, shorten


def cause_of_all(old: Robots, new: Robots, crawler: Crawler) -> str | None:
    """A new status or group, which explains every change for this crawler."""
    if not new.exists:
        meaning = "blocks" if new.policy(crawler).unreachable else "allows"
        return f"The file now answers HTTP {new.status}, which {meaning} everything."
    if not old.exists:
        return f"The file answered HTTP {old.status} before, and its rules now apply."
    before, after = old.selection(crawler), new.selection(crawler)
    if before.group != after.group and (before.group or after.reason != "star"):
        return _group_change(crawler, before, after, new)
    return None


def joined_groups(old: Robots, new: Robots, crawler: Crawler) -> dict[range, str]:
    """By its lines: each group whose rules the crawler now reads for want of its own."""
    policy, name, _ = new.selection(crawler)
    found = ((one, _joining(old, new, crawler, name, one)) for one in policy.groups if name)
    return {range(one.first_line, one.last_line + 1): words for one, words in found if words}


def _joining(old: Robots, new: Robots, crawler: Crawler, name: str, group: Group) -> str | None:
    """The crawler's name stands apart, above another's."""
    if group.agents[-1][0] - group.first_line < len(group.agents):
        return None  # no line lies between its names
    reading = new.reading(new.policy(crawler).dialect)
    named_at = max(number for number, value in group.agents if reading.names(value, name))
    below = [(number, value) for number, value in group.agents if number >= named_at]
    gaps = (later for earlier, later in pairwise(below) if _parts_groups(new, earlier[0], later[0]))
    if not (other := next(gaps, None)):
        return None
    names = {value for _, value in group.agents}
    if any(names <= {value for _, value in one.agents} for one in old.policy(crawler).groups):
        return None
    return (
        f"The group of {name} on line {named_at} has no Allow or Disallow, so it is joined to that "
        f"of {shorten(readable(other[1]), 40)} on line {other[0]}."
    )


def _parts_groups(robots: Robots, earlier: int, later: int) -> bool:
    """Comments alone also stand inside one list of names."""
    return any(line.code or not line.comment for line in robots.lines[earlier : later - 1])


def cause_of(found: Difference, pair: PolicyPair) -> str:
    removed, added = pair.is_removed(found.old), pair.is_added(found.new)
    if removed and added:
        return f'"{found.old}" is gone, and the new rule "{found.new}" decides.'
    if added:
        if found.old.line:
            how = "ties with, and so beats," if found.old.length == found.new.length else "outranks"
            return f'The new rule "{found.new}" {how} "{found.old}".'
        return f'"{found.new}" is new in the group that applies.'
    return f'"{found.old}" is no longer in the group that applies.'


def _group_change(crawler: Crawler, before: Selection, after: Selection, new: Robots) -> str:
    name = display_name(crawler.token)
    if after.reason == "none":
        return f"No group applies to {name} any more."
    if after.reason == "star":
        return f"The {before.group} group is gone, so {name} now reads the * group."
    has = "has its own group" if after.reason == "named" else f"follows the {after.group} group"
    if before.group is None:
        return f"{name} now {has}."
    left = new.policy(Crawler(before.group, crawler.dialect, skips_star=before.group != "*"))
    read = {rule.line for rule in after.policy.rules}
    lines = [rule.line for rule in left.rules if rule.line and rule.line not in read]
    unread = line_list(lines) if lines else f"the {before.group} group"
    return f"{name} now {has} and no longer reads {unread}."
