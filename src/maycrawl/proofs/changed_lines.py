"""Which edited line is behind each of a diff's changes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from os.path import commonprefix

from maycrawl.proofs.changes import Change, Changes
from maycrawl.proofs.instructions import InstructionChange
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover, Witness
from maycrawl.protocol.dialects import readable
from maycrawl.protocol.lines import USER_AGENT, Line
from maycrawl.robots import Robots, every_crawler, token_of


@dataclass
class EditedLine:
    """A line that came, went or was rewritten. Comments and empty lines do not count."""

    place: int
    """Its number in the new file. For one that went, that of the line before."""
    old: Line | None
    new: Line | None
    changes: list[Change] = field(default_factory=list)
    told: list[InstructionChange] = field(default_factory=list)
    keeps: Witness | None = None
    """For a rule that changes nothing only because it undoes another edit: a path that needs it."""

    @property
    def names(self) -> set[str]:
        """In lower case, if it is a User-agent line."""
        directives = (line.google for line in (self.old, self.new) if line and line.google)
        values = (one.value for one in directives if one.kind == USER_AGENT)
        return {token_of(readable(value)).lower() or "*" for value in values}


def edited_lines(diff: Changes) -> list[EditedLine]:
    """Each change is given to at least one line, so that none seems harmless by mistake."""
    old, new = diff.files
    edited = list(_edited(old, new))
    by_old = {one.old.number: one for one in edited if one.old}
    by_new = {one.new.number: one for one in edited if one.new}
    naming = [one for one in edited if one.names]

    def behind(change: Change | InstructionChange) -> list[EditedLine]:
        sides = (by_old.get(change.old_line or 0), by_new.get(change.new_line or 0))
        found = [one for one in sides if one]
        if naming:
            groups = {
                (s.selection(a).group or "").lower() for a in change.agents for s in (old, new)
            }
            found += [one for one in naming if one.names & groups]
        near = change.new_line or change.old_line or 0
        # A rule that leaves may join two groups, and so change lines that stand as they were.
        found = found or sorted(edited, key=lambda one: abs(one.place - near))[:1]
        return list({id(one): one for one in found}.values())

    for change in diff.changes:
        for line in behind(change):
            line.changes.append(change)
    for line in naming:  # what no other line tells of comes first
        line.changes.sort(key=lambda change: change.new_line in by_new)
    for told in diff.instruction_changes:
        for line in behind(told):
            line.told.append(told)
    _find_kept(diff, [one for one in edited if one.new and not one.changes])
    return edited


def _find_kept(diff: Changes, idle: list[EditedLine]) -> None:
    new, budget = diff.files[1], Budget()
    waiting = {line.place: line for line in idle}
    for policy in new.readers(every_crawler(new)) if waiting else ():
        prover = Prover(policy, budget)
        for rule in policy.rules:
            if rule.line in waiting and (path := prover.needed(rule, ())):
                waiting.pop(rule.line).keeps = Witness(path, rule)


def _edited(old: Robots, new: Robots) -> Iterator[EditedLine]:
    before, after = ([line for line in side.lines if line.code] for side in (old, new))
    texts = [[line.code for line in side] for side in (before, after)]
    # Of two copies of some lines, the matcher might take the earlier for the new one.
    same = len(commonprefix(texts))  # noqa: RUF071 (by item)
    matcher = SequenceMatcher(None, texts[0][same:], texts[1][same:])
    for tag, *places in matcher.get_opcodes():
        start, end, new_start, new_end = (same + place for place in places)
        if tag == "equal":
            continue
        gone, come = before[start:end], after[new_start:new_end]
        if len(gone) == len(come):
            yield from (EditedLine(b.number, a, b) for a, b in zip(gone, come, strict=True))
            continue
        yield from (EditedLine(line.number, None, line) for line in come)
        place = after[new_end - 1].number if new_end else 1
        yield from (EditedLine(place, line, None) for line in gone)
