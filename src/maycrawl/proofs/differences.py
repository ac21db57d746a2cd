"""Every way in which two policies of one dialect disagree."""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import ne
from typing import NamedTuple

from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover
from maycrawl.protocol.patterns import NO_RULE, Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.sieve import Sieve


class Difference(NamedTuple):
    """A path whose verdict differs, with its winner on each side."""

    path: str
    old: Rule
    new: Rule


class PolicyPair:
    """Rules that both policies hold rank the same in both, so a changed rule is always at fault."""

    def __init__(self, old: Policy, new: Policy, budget: Budget) -> None:
        self.old, self.new = Prover(old, budget), Prover(new, budget)
        self._in_old = {rule.effect for rule in old.rules} | {NO_RULE.effect}
        self._in_new = {rule.effect for rule in new.rules} | {NO_RULE.effect}

    def is_removed(self, rule: Rule) -> bool:
        return rule.effect not in self._in_new

    def is_added(self, rule: Rule) -> bool:
        return rule.effect not in self._in_old

    def differences(self) -> Iterator[Difference]:
        """At least one for each changed line that decides any; none if all URLs fare the same."""
        shown_old: set[int | None] = set()
        shown_new: set[int | None] = set()
        for rule in _in_file_order(list(filter(self.is_added, self.new.policy.rules))):
            if rule.line not in shown_new:
                rivals = self.old.near(rule.glob, not rule.allow)
                pairs = ((r, rule) for r in rivals if r.rank < rule.rank or self.is_removed(r))
                if difference := self._first(pairs):
                    shown_new.add(rule.line)
                    yield difference
        for rule in _in_file_order(list(filter(self.is_removed, self.old.policy.rules))):
            if rule.line not in shown_old:
                rivals = self.new.near(rule.glob, not rule.allow)
                pairs = ((rule, r) for r in rivals if r.rank < rule.rank or self.is_added(r))
                if difference := self._first(pairs):
                    shown_old.add(rule.line)
                    yield difference

    def _first(self, pairs: Iterator[tuple[Rule, Rule]]) -> Difference | None:
        for old, new in pairs:
            if path := self.old.both_win(old, self.new, new):
                return Difference(path, old, new)
        return None


def _in_file_order(rules: list[Rule]) -> list[Rule]:
    """Leaves out repeats, which never win."""
    firsts = {rule.effect: rule for rule in reversed(rules)}
    return sorted(firsts.values(), key=lambda rule: (rule.line or 0, -rule.length))


def same_rules(old: Policy, new: Policy) -> bool:
    """A quick test that spares building the rules of groups that were not touched."""
    texts = [[group.text for group in policy.groups] for policy in (old, new)]
    return old.unreachable == new.unreachable and texts[0] == texts[1]


class Flips:
    """Finds the real paths whose verdict differs. A rule that came or went matches each one."""

    def __init__(self, old: Policy, new: Policy) -> None:
        self.old, self.new = old, new
        before, after = ({rule.effect: rule for rule in side.rules} for side in (old, new))
        changed = [r for e, r in (before | after).items() if (e in before) != (e in after)]
        self.globs = frozenset(rule.glob for rule in changed)
        self._sieve = None if any(map(is_catch_all, self.globs)) else Sieve(changed)

    def suspects(self, paths: list[str]) -> Sequence[int]:
        """The same for all whose `globs` are."""
        return self._sieve.caught(paths) if self._sieve else range(len(paths))

    def among(self, paths: list[str], suspects: Sequence[int] | None = None) -> list[int]:
        """Their positions."""
        places = self.suspects(paths) if suspects is None else suspects
        few = [paths[place] for place in places]
        return list(compress(places, map(ne, self.old.allows_many(few), self.new.allows_many(few))))
