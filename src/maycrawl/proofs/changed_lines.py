"""Which edited line is behind each of a diff's changes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from maycrawl.proofs.changes import Change, Changes
from maycrawl.proofs.instructions import InstructionChange
from maycrawl.protocol.dialects import readable
from maycrawl.protocol.lines import USER_AGENT, Line
from maycrawl.robots import Robots, token_of


@dataclass
class EditedLine:
    """A line that came, went or was rewritten. Comments and empty lines do not count."""

    place: int
    """Its number in the new file. For one that went, that of the line before."""
    old: Line | None
    new: Line | None
    changes: list[Change] = field(default_factory=list)
    told: list[InstructionChange] = field(default_factory=list)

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

    # On a User-agent line, what no other line tells of comes first.
    for change in sorted(diff.changes, key=lambda one: one.new_line in by_new):
        for line in behind(change):
            line.changes.append(change)
    for told in diff.instruction_changes:
        for line in behind(told):
            line.told.append(told)
    return edited


def _edited(old: Robots, new: Robots) -> Iterator[EditedLine]:
    before, after = ([line for line in side.lines if line.code] for side in (old, new))
    texts = [[line.code for line in side] for side in (before, after)]
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, texts[0], texts[1]
    ).get_opcodes():
        if tag == "equal":
            continue
        gone, come = before[start:end], after[new_start:new_end]
        if len(gone) == len(come):
            yield from (EditedLine(b.number, a, b) for a, b in zip(gone, come, strict=True))
            continue
        yield from (EditedLine(line.number, None, line) for line in come)
        place = after[new_end - 1].number if new_end else 1
        yield from (EditedLine(place, line, None) for line in gone)
