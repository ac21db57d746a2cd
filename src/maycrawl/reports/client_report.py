"""The audit as the one report for a client: what to fix, the corrected file, and an appendix."""

from collections.abc import Collection, Iterator, Sequence

from maycrawl.app.audit import Audit
from maycrawl.judge.auditing.causes import RootCause
from maycrawl.judge.auditing.correction import Corrected
from maycrawl.judge.auditing.site_map import MapCell, MapRow, SiteMap
from maycrawl.outcome import Outcome, Problem, messages
from maycrawl.reports import audit_opening as opening
from maycrawl.reports.access import each_by_name, who_gets_in
from maycrawl.reports.blocks import (
    Block,
    Cell,
    Heading,
    Items,
    Listing,
    Paragraph,
    Report,
    Table,
    Words,
)
from maycrawl.reports.causes import calm_blocks, cause_cards, loss_words
from maycrawl.reports.escaping import printable
from maycrawl.reports.source_lines import changed_lines
from maycrawl.robots import Robots
from maycrawl.wording import count, first_few, listing, shorten

_CAUSES_IN_SIGHT, _CHANGES_IN_SIGHT, _LINES_IN_SIGHT = 5, 5, 14


def client_report(outcome: Outcome[Audit], title: str | None = None) -> Report:
    audit = outcome.result
    usual = "robots.txt audit" + (f" of {audit.site.partition('://')[2]}" if audit.site else "")
    about = (
        f"{opening.source_words(audit)} A site's robots.txt tells search engines and other "
        "crawlers which pages they may fetch."
    )
    blocks = [
        Paragraph(f"A {usual}. {about}" if title else about, "quiet"),
        Paragraph(opening.headline(audit), "lead"),
        *who_gets_in(audit),
        *_what_to_fix(audit, outcome.problems),
        *(_correction(audit, audit.corrected) if audit.corrected else ()),
        *_appendix(audit),
    ]
    return Report(title or usual, blocks, opening.without_folder(outcome.problems, audit))


def _what_to_fix(audit: Audit, problems: Sequence[Problem]) -> Iterator[Block]:
    faults = audit.causes.faults
    yield Heading("What to fix")
    yield from cause_cards(audit.robots, faults[:_CAUSES_IN_SIGHT], first=1)
    if rest := faults[_CAUSES_IN_SIGHT:]:
        yield Paragraph(f"The appendix has {count(len(rest), 'more thing')} to fix.")
    if not faults:
        is_whole = not messages(problems, "error")
        clear = "No fault was found in what was checked. What was not is listed below."
        yield Paragraph(clear if is_whole else "Nothing was found so far.")
    if audit.causes.calm:
        yield Heading("Blocks that look meant")
        yield from calm_blocks(audit.robots, audit.causes)


def _traces(robots: Robots, cause: RootCause) -> set[object]:
    """What shows that it is still there. Line numbers move, so a line is known by its text."""
    faults = {
        robots.lines[one.line - 1].code if one.line and finding.about != "logs" else finding.id
        for finding in cause.findings
        for one in finding.diagnostics
    }
    return {*faults, *(cause.lost.impact.examples if cause.lost else ())}


def _correction(audit: Audit, corrected: Corrected) -> Iterator[Block]:
    repair, after = corrected
    faults = audit.causes.faults
    left = {trace for cause in after.faults for trace in _traces(repair.robots, cause)}
    open_ones = [str(n) for n, cause in enumerate(faults, 1) if left & _traces(audit.robots, cause)]
    outcome = "It mends all of the above."
    if open_ones:
        numbers = f"{'numbers' if open_ones[1:] else 'number'} {listing(open_ones, 20)}"
        outcome = f"It mends all of the above but {numbers}, which only you can decide or mend."
    if any(cause.lost for cause in faults):
        still = loss_words(after)
        outcome += (
            f" With it, {still}"
            if still
            else " With it, the pages that are wanted in search are open."
        )
    yield Heading("The corrected file")
    yield Paragraph(f"{outcome} The whole file is at the end. These lines change:")
    yield from changed_lines(audit.robots, repair.robots, _LINES_IN_SIGHT)
    effects = [
        f"{section.title}: {listing([point.reach for point in section.points], 4)}."
        for section in repair.diff.sections
    ]
    effects += (change.words() for change in repair.diff.instruction_changes)
    yield Items(first_few(effects, _CHANGES_IN_SIGHT) or [repair.diff.headline])
    for finding in repair.raised:
        yield Paragraph(f"It brings in a lesser fault. {finding.message}", "warn")
    options = f"--fix {','.join(repair.applied)}"
    yield Paragraph(f"maycrawl audit makes these edits with {options}.", "aside")


def _appendix(audit: Audit) -> Iterator[Block]:
    robots, causes = audit.robots, audit.causes
    yield Heading("Appendix", starts_a_page=True)
    if rest := causes.faults[_CAUSES_IN_SIGHT:]:
        yield Heading("More to fix")
        yield from cause_cards(robots, rest, first=_CAUSES_IN_SIGHT + 1)
    if causes.notes:
        yield Heading("For information")
        yield from cause_cards(robots, causes.notes)
    if audit.map:
        yield from _map(audit.map, {line for cause in causes.faults for line in cause.own_lines})
    yield Heading("Each crawler by name")
    yield from each_by_name(audit)
    if audit.corrected:
        lines = [line.text for line in audit.corrected.repair.robots.lines]
        yield Heading("The corrected file in full")
        if any(printable(line) != line.replace("\t", " ") or "\ufffd" in line for line in lines):
            words = "Some of its characters cannot be shown, so make the edits in your own copy."
            yield Paragraph(words, "warn")
        yield Listing(lines)


def _map(site: SiteMap, at_fault: Collection[int | None]) -> Iterator[Block]:
    def cell(one: MapCell) -> Cell:
        is_faulty = not one.blocked_by.isdisjoint(at_fault)
        return Cell(one.words, "bad" if is_faulty else "calm" if one.blocked_by else "good")

    def row(one: MapRow, sizes: int) -> list[Words | Cell]:
        numbers = [f"{number:,.0f}" for number in (one.urls, one.worth)][:sizes]
        return [shorten(one.name), *numbers, *map(cell, one.cells)]

    names = [tokens[0] for tokens in site.columns] if site.columns[1:] else ["Main crawlers"]
    alike = [f"{listing(same, 12)} fare alike." for same in site.columns if same[1:]]
    yield Heading("What the file does to each part of the site")
    yield Paragraph(" ".join([*alike, "Red marks the blocks that are to be fixed."]), "quiet")
    if site.by_urls:
        sizes = ["Wanted URLs", *([site.unit.capitalize()] if site.unit else [])]
        yield Table(["Section", *sizes, *names], [row(one, len(sizes)) for one in site.by_urls])
    yield Table(["What the file names", *names], [row(one, 0) for one in site.by_rules])
    further = f"The file names {count(site.rows_left_out, 'further path')}. "
    how = "A * stands for any characters. Where two rows cover a URL, the longer rule decides."
    yield Paragraph(further * bool(site.rows_left_out) + how, "quiet")
