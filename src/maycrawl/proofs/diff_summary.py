"""A diff as a person would tell it: the total first, and each thing once."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.catalogue.naming import capitalised, display_name, name_changed, name_crawlers
from maycrawl.proofs.changes import Change, Changes, Direction
from maycrawl.protocol.dialects import as_octets
from maycrawl.protocol.patterns import Rule, is_catch_all, matches
from maycrawl.robots import every_crawler
from maycrawl.site.impact import Impact
from maycrawl.site.typical import content_paths
from maycrawl.site.urls import Origin
from maycrawl.wording import count, listing, shorten

_LONGEST_IN_A_HEADLINE = 40
_VERBS = {"blocked": "lose", "opened": "gain"}


class Point(NamedTuple):
    """One rule's effect, in whichever groups it came or went."""

    changes: list[Change]
    """The first speaks for all."""
    reach: str
    fate: str
    """Of the rule at fault: it is new, now applies, or no longer applies."""

    @property
    def lines(self) -> list[int]:
        return sorted({c.at_fault.line for c in self.changes if c.at_fault.line})


class Section:
    def __init__(self, diff: Changes, direction: Direction, agents: Sequence[str]) -> None:
        self.direction, self.agents = direction, agents
        self.points: list[Point] = []
        self._diff = diff

    @property
    def changes(self) -> list[Change]:
        return [point.changes[0] for point in self.points]

    @property
    def title(self) -> str:
        return f"Newly {self.direction} for {self.who}"

    @cached_property
    def who(self) -> str:
        return who_words(self._diff, self.direction, self.agents, self.changes[0].example)

    @property
    def causes(self) -> list[str]:
        """Those that lie in a group or a status, and not in one rule."""
        own = (c.cause for point in self.points for c in point.changes if c.has_own_cause)
        return list(dict.fromkeys(own))


def who_words(diff: Changes, direction: Direction, agents: Sequence[str], path: str) -> str:
    """Only a crawler that keeps the old verdict on the path is named as an exception."""
    if "*" not in agents:
        return name_changed(diff.catalogue, agents, (), 4)
    old, new = diff.files
    others = [
        crawler
        for crawler in every_crawler(old, new)
        if crawler.token not in (*agents, *diff.catalogue.preference_tokens)
        and not crawler.skips_star
    ]
    keeping = {c.token for c in others if new.allows(path, c) == (direction == "blocked")}
    who = name_changed(diff.catalogue, agents, keeping, 4)
    if len(keeping) == len(others):
        return who
    which = "that had access" if direction == "blocked" else "that lacked access"
    return who.replace("all crawlers", f"all crawlers {which}{',' if keeping else ''}")


def sections(diff: Changes) -> list[Section]:
    found: dict[tuple[Direction, tuple[str, ...]], Section] = {}
    for agents, point in _points(diff):
        in_order = sorted(agents, key=lambda agent: (diff.catalogue.importance(agent), agent))
        key = point.changes[0].direction, tuple(in_order)
        if key not in found:
            found[key] = Section(diff, *key)
        found[key].points.append(point)
    titled: dict[object, Section] = {}
    for key, section in found.items():
        same = titled.setdefault(section.title if "*" in section.agents else key, section)
        if same is not section:
            same.points += section.points
    if not diff.real_urls:
        for section in titled.values():
            section.points.sort(key=_typical_pages_spared)
    return list(titled.values())


def _typical_pages_spared(point: Point) -> int:
    glob = point.changes[0].at_fault.glob
    return sum(not matches(glob, path) for path in content_paths())


def _points(diff: Changes) -> Iterator[tuple[set[str], Point]]:
    """For a crawler that loses or gains the site, each further rule to that effect is no news."""
    swept = {(c.direction, agent) for c in diff.changes if c.sweeping for agent in c.agents}
    merged: dict[object, tuple[set[str], list[Change]]] = {}
    for change in diff.changes:
        direction, rule = change.direction, change.at_fault
        if agents := [a for a in change.agents if change.sweeping or (direction, a) not in swept]:
            what = site_words(diff, change) if change.sweeping else (str(rule), change.urls)
            key = direction, what, change.is_added, change.example
            known, changes = merged.setdefault(key, (set(), []))
            known.update(agents)
            changes.append(change)
    lines = diff.files[0].lines if merged else ()
    old_rules = {line.google.value for line in lines if line.google}
    for agents_of_all, changes in merged.values():
        first = changes[0]
        words = site_words(diff, first) if first.sweeping else reach_words(first.at_fault)
        yield agents_of_all, Point(changes, words, _fate(first, old_rules))


def site_words(diff: Changes, change: Change) -> str:
    rules = diff.files[1].policy(change.agents[0]).rules
    is_opened = change.direction == "opened"
    if not any(rule.allow != is_opened and not is_catch_all(rule.glob) for rule in rules):
        return "the whole site"
    return f"the site, apart from what {'Disallow' if is_opened else 'Allow'} lines name"


def _fate(change: Change, old_rules: set[str]) -> str:
    if not change.is_added:
        return "no longer applies"
    stood_before = as_octets(change.at_fault.pattern) in old_rules and not change.sweeping
    return "now applies" if change.has_own_cause or stood_before else "is new"


def total_of(
    diff: Changes, agent: str, direction: Direction
) -> tuple[Origin, Impact, Impact] | None:
    """The host that is affected most, its URLs that flip, and all of its URLs."""
    totals = diff.totals.get(agent, {}).items()
    found = [(o, t.blocked if direction == "blocked" else t.opened, t.all) for o, t in totals]
    return min((one for one in found if one[1].urls), key=lambda one: one[1].rank, default=None)


def headline(diff: Changes, sections: Sequence[Section]) -> str:
    access = _access_headline(diff, sections)
    if not diff.instruction_changes:
        return access
    worst, *others = diff.instruction_changes
    more = f" What crawlers are told changes in {count(len(others), 'more way')}." if others else ""
    told = f"{worst.summary}.{more}"
    return f"Access is the same, but {told}" if diff.equivalent else f"{access} Also, {told}"


def _access_headline(diff: Changes, sections: Sequence[Section]) -> str:
    if diff.equivalent and diff.narrowed_to:
        who = name_crawlers(diff.catalogue, diff.narrowed_to)
        return f"Every URL is treated the same for {who}."
    if diff.equivalent:
        return "Every crawler treats every URL the same."
    sentences: list[str] = []
    subject: Sequence[str] = ()  # of the last sentence, if "They" may stand for it
    for direction in ("blocked", "opened"):
        found = [(s, p) for s in sections if s.direction == direction for p in s.points]
        # Whoever loses or gains the site is never left to "other changes".
        whole_site = [one for one in found if one[1].changes[0].sweeping][:1]
        if total := _total_words(diff, direction):
            agent, words = total
            sentences.append(words)
            told = [one for one in whole_site if one[0].agents[0] != agent]
            closing = []
        else:
            told = found[:1] + [one for one in whole_site if one != found[0]]
            closing = _closing_words(diff, direction, len(found) - len(told)) if found else []
        for section, point in told:
            sentences.append(_rule_words(section, point, is_named=section.agents == subject))
            subject = section.agents
        if closing:
            sentences += closing
            subject = ()
    return " ".join(sentences)


def _closing_words(diff: Changes, direction: Direction, more: int) -> list[str]:
    noun = "other block" if direction == "blocked" else "other opening"
    words = [f"There {'is' if more == 1 else 'are'} {count(more, noun)}."] if more else []
    return [*words, f"None of your URLs is newly {direction}."] if diff.real_urls else words


def _total_words(diff: Changes, direction: Direction) -> tuple[str, str] | None:
    """The total of the most important crawler affected, and of a main engine that fares worse."""
    if not (urls := diff.real_urls):
        return None
    agents = sorted(diff.totals, key=diff.catalogue.importance)
    totals = {agent: total for agent in agents if (total := total_of(diff, agent, direction))}
    if not totals:
        return None

    def words_for(agent: str) -> str:
        origin, flipped, whole = totals[agent]
        verb = "loses" if direction == "blocked" else "gains access to"
        some = f"{flipped.urls:,} of {count(whole.urls, 'URL')}{urls.on_site(origin)}"
        if worth := urls.scale.words(flipped.weights, whole.weights):
            some += f" and {worth}" if direction == "blocked" else f", with {worth}"
        return f"{capitalised(display_name(agent))} {verb} {some}."

    first = next(iter(totals))
    engines = (agent for agent in GUARDED_TOKENS if agent in totals)
    worst = min([first, *engines], key=lambda agent: totals[agent][1].rank)
    words = " ".join(map(words_for, dict.fromkeys([first, worst])))
    changes = (c for c in diff.changes if c.direction == direction and c.urls)
    if any(first in c.agents and set(c.agents) - {first, worst} for c in changes):
        words += f" Other crawlers {_VERBS[direction]} some too."
    return first, words


def _rule_words(section: Section, point: Point, is_named: bool) -> str:
    change, is_one = point.changes[0], len(section.agents) == 1
    who = section.who + ("," if ", except" in section.who else "")
    who = ("It" if is_one else "They") if is_named else capitalised(who)
    words = f"{who} {_VERBS[section.direction]}{'s' if is_one else ''} access to {point.reach}"
    is_short = len(change.at_fault.pattern) <= _LONGEST_IN_A_HEADLINE
    if change.at_fault.line and is_short and not change.sweeping:
        words += f' ("{change.at_fault}" {point.fate})'
    return f"{words}."


def reach_words(rule: Rule) -> str:
    """`URLs that start with /a and contain ?sort=`."""
    start, *rest = (shorten(run, 100) for run in rule.glob)
    if is_catch_all(rule.glob):
        return "the whole site"
    if not rest:
        return "the home page" if start == "/" else f"exactly {start}"
    *inner, end = rest
    if len(inner) > 2 or "/" in inner:
        return f"URLs that match {shorten(rule.pattern)}"
    if not inner and not end and start.endswith("/"):
        return f"everything under {start}"
    parts = [f"start with {start}"] if start not in ("", "/") else []
    parts += [f"contain {' and then '.join(inner)}"] if inner else []
    parts += [f"end in {end}"] if end else []
    if start == "/" and inner and inner[0][0] == "/":
        parts[0] = ", and then ".join([f"contain {inner[0]} below the top level", *inner[1:]])
    return f"URLs that {listing(parts)}"
