"""Changes that crawlers act on, other than access: preferences, delays, sitemaps and licences."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import permutations
from typing import Literal, NamedTuple

from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.errors import InvalidURLError
from maycrawl.proofs.layers import Wanted, find_where
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.preferences import ANSWERS, told_apart_at
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.document import Record
from maycrawl.protocol.policy import Policy, refuse_too_many_rules
from maycrawl.protocol.statements import USES, Use
from maycrawl.protocol.terms import TRAINING_TOKEN, Layer, Terms, path_rules
from maycrawl.protocol.urls import resolve_url, without_password
from maycrawl.robots import Robots
from maycrawl.wording import listing, shorten

Subject = Literal["search", "ai-input", "ai-train", "use", "Crawl-delay", "License", "Sitemap"]
_WORST_FIRST = ("ai-train", "search", "ai-input", "Sitemap", "Crawl-delay", "License", "use")


class InstructionChange(NamedTuple):
    subject: Subject
    before: str | None
    after: str | None
    """None where nothing is stated."""
    old_line: int | None
    new_line: int | None
    example: str | None = None
    """For a preference, a path at which it changes."""
    agents: Sequence[str] = ()
    is_masked: bool = False
    """The __usage_ai-training group still refuses, to those crawlers that know it."""
    who: str = ""
    """The agents in words."""

    @property
    def summary(self) -> str:
        who = "" if self.subject == "Sitemap" else f" for {self.who}"
        before, after = (shorten(value or "", 100) for value in (self.before, self.after))
        if self.subject in ("Sitemap", "License"):
            return f"{self.subject} {before} is {f'now {after}' if after else 'gone'}{who}"
        return f"{self.subject} goes from {before or 'not stated'} to {after or 'not stated'}{who}"

    def words(self, old: str = "old", new: str = "new") -> str:
        """With what the two files are called."""
        places = [f"at {shorten(self.example)}"] if self.example else []
        sides = ((old, self.old_line), (new, self.new_line))
        places += [f"{name} line {line}" for name, line in sides if line]
        rest = f" Only the {TRAINING_TOKEN} group still refuses it." if self.is_masked else ""
        return f"{self.summary} ({'; '.join(places)}).{rest}"


def instruction_changes(
    old: Robots, new: Robots, crawlers: Sequence[Crawler], budget: Budget
) -> list[InstructionChange]:
    """Worst first. A Sitemap or License that is only added takes nothing away, and is left out."""
    if GOOGLE.is_server_error(old.status) or GOOGLE.is_server_error(new.status):
        return []
    agents: dict[InstructionChange, list[str]] = {}
    for changes, same in _by_crawlers(old, new, crawlers, budget):
        for change in changes:
            agents.setdefault(change, []).extend(crawler.token for crawler in same)
    found = [
        change._replace(agents=sorted(who, key=old.catalogue.importance))
        for change, who in agents.items()
    ]
    found = [change._replace(who=_who(old.catalogue, change)) for change in found]
    return sorted(found, key=lambda change: _badness(old.catalogue, change))


def _who(catalogue: Catalogue, change: InstructionChange) -> str:
    if change.subject != "Crawl-delay" or "*" not in change.agents:
        names = name_crawlers(catalogue, change.agents, 3)
        # The others may be shut out, or be told the same by another line.
        is_most = names.startswith("all crawlers except") and change.subject in USES
        return f"most crawlers, such as {listing(change.agents[:2])}" if is_most else names
    ignorers = [entry.token for entry in catalogue if entry.ignores_delay]
    names = name_crawlers(catalogue, [*change.agents, *ignorers], 3)
    return names.replace("all crawlers", "all crawlers that obey it")


def _badness(catalogue: Catalogue, change: InstructionChange) -> tuple[object, ...]:
    """A refusal of search costs visitors, and a lost refusal of AI cannot be taken back."""
    is_costly = (change.after if change.subject == "search" else change.before) == "no"
    return not is_costly, _WORST_FIRST.index(change.subject), catalogue.importance(change.agents[0])


def _by_crawlers(
    old: Robots, new: Robots, crawlers: Sequence[Crawler], budget: Budget
) -> Iterator[tuple[Sequence[InstructionChange], Sequence[Crawler]]]:
    yield _lost("Sitemap", old.sitemap_lines(), new.sitemap_lines()), crawlers

    @cache
    def visits_both(*policies: Policy) -> bool:
        """Whoever is shut out on one side has a change of access, or acts on nothing."""
        allowed = [Wanted(Layer.of(policy), ["yes"]) for policy in policies]
        return find_where(policies[0].dialect, allowed, budget) is not None

    def alike(told: Callable[[Robots, Crawler], object]) -> list[list[Crawler]]:
        """The crawlers that are told something else than before, by the policies that they have."""
        found: dict[tuple[Policy, Policy, object, object], list[Crawler]] = {}
        for c in crawlers:
            if (before := told(old, c)) != (after := told(new, c)):
                found.setdefault((old.policy(c), new.policy(c), before, after), []).append(c)
        refuse_too_many_rules(policy for key in found for policy in key[:2])
        return [same for key, same in found.items() if visits_both(*key[:2])]

    if old.records("crawl-delay") or new.records("crawl-delay"):
        for same in alike(_obeyed_delay):
            old_line, old_delay = old.delay_record(same[0]) or (None, None)
            new_line, new_delay = new.delay_record(same[0]) or (None, None)
            yield [InstructionChange("Crawl-delay", old_delay, new_delay, old_line, new_line)], same
    if old.records("license"):
        refuse_too_many_rules(side.policy(c) for side in (old, new) for c in crawlers)
        for same in alike(lambda robots, c: tuple(url for _, url in _licences(robots, c))):
            yield _lost("License", _licences(old, same[0]), _licences(new, same[0])), same
    if old.states_preferences or new.states_preferences:
        refuse_too_many_rules(side.policy(c) for side in (old, new) for c in crawlers)
        readers: dict[tuple[Terms, Terms], list[Crawler]] = {}
        for crawler in crawlers:
            readers.setdefault((old.terms(crawler), new.terms(crawler)), []).append(crawler)
        for (before, after), same in readers.items():
            extents = list(_extent_changes(before, after))
            if extents and visits_both(before.access, after.access):
                yield extents, same
            changes = [c for use in USES for c in _answer_changes(before, after, use, budget)]
            yield changes + _masked_losses(before, after, changes, budget), same


def _obeyed_delay(robots: Robots, crawler: Crawler) -> float:
    entry = robots.catalogue.entry(crawler.token)
    return 0 if entry and entry.ignores_delay else robots.crawl_delay(crawler) or 0


def _licences(robots: Robots, crawler: Crawler) -> list[Record]:
    """Ad checks and the like, which skip the * group, have no use for one."""
    return [] if crawler.skips_star else robots.file_terms.licences(robots.selection(crawler))


def _lost(subject: Subject, old: list[Record], new: list[Record]) -> list[InstructionChange]:
    """If one goes and one comes, that is a replacement."""
    before, after = ({_plain(url): (line, url) for line, url in side if url} for side in (old, new))
    gone = [record for url, record in before.items() if url not in after]
    come = [record for url, record in after.items() if url not in before]
    new_line, new_url = come[0] if len(gone) == len(come) == 1 else (None, None)
    return [
        InstructionChange(
            subject, without_password(url), new_url and without_password(new_url), line, new_line
        )
        for line, url in gone
    ]


def _plain(url: str) -> str:
    """The letter case of a host, or a default port, is mere spelling."""
    with suppress(InvalidURLError):
        return resolve_url(url) if "://" in url else url
    return url


def _answer_changes(
    old: Terms, new: Terms, use: Use, budget: Budget
) -> Iterator[InstructionChange]:
    if _gist(old, use) == _gist(new, use):
        return
    for before, after in permutations(ANSWERS, 2):
        if path := told_apart_at(use, (old, before), (new, after), budget):
            was, now = (terms.at(path).get(use) for terms in (old, new))
            yield InstructionChange(use, before, after, was and was.line, now and now.line, path)


def _masked_losses(
    old: Terms, new: Terms, seen: list[InstructionChange], budget: Budget
) -> list[InstructionChange]:
    """Few crawlers know the training token, so its refusal does not make up for a lost line."""
    if not new.training or any(c.subject == "ai-train" and c.before == "no" for c in seen):
        return []
    changes = _answer_changes(old.lines_alone, new.lines_alone, "ai-train", budget)
    return [change._replace(is_masked=True) for change in changes if change.before == "no"]


def _gist(terms: Terms, use: Use) -> list[set[object]]:
    """Equal for terms that differ only in order and spelling, which spares their proof."""
    return [
        {(rule.length, rule.glob, layer.answer(rule)) for rule in layer.rules.rules}
        | {layer.default_line is None}
        for layer in terms.layers(use)
    ]


def _extent_changes(old: Terms, new: Terms) -> Iterator[InstructionChange]:
    """Content-Signal's `use` key is compared path by path, as written."""
    before, after = (
        {path_rules(s, terms.access.dialect)[0].glob: s for s in terms.statements if s.extent}
        for terms in (old, new)
    )
    for glob in before | after:
        was, now = before.get(glob), after.get(glob)
        old_extent, old_line = (was.extent, was.line) if was else (None, None)
        new_extent, new_line = (now.extent, now.line) if now else (None, None)
        if old_extent != new_extent:
            yield InstructionChange("use", old_extent, new_extent, old_line, new_line)
