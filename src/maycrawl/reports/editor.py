"""What an editor shows: marks, notes beside changed lines, and the text under the pointer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.app.editing import Faults
from maycrawl.app.test import GateResult
from maycrawl.catalogue.entries import PURPOSES, Entry
from maycrawl.catalogue.naming import name_crawlers, name_each
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.causes import heading_for
from maycrawl.judge.auditing.findings import Finding, Found, Severity, columns_of, grouped
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.repair import Repair
from maycrawl.judge.auditing.rule_reach import RuleReach
from maycrawl.judge.expectations.run import Failure
from maycrawl.outcome import Outcome, messages, not_checked_words
from maycrawl.proofs.changed_lines import EditedLine
from maycrawl.proofs.changes import Change
from maycrawl.proofs.diff import Diff
from maycrawl.proofs.diff_summary import reach_words, site_words, who_words
from maycrawl.reports.blocks import Block, Code, Paragraph, facts, paragraphs
from maycrawl.reports.causes import BASIS_WORDS
from maycrawl.reports.diff import real_reach
from maycrawl.reports.findings import tally_words
from maycrawl.robots import Robots
from maycrawl.wording import count, first_few, shorten

NOT_CHECKED = "not-checked"
MOST_MARKS = 1000
_MOST_FAILURES_A_LINE, _MOST_RELATED = 3, 10


class Remark(NamedTuple):
    """One mark in the text."""

    line: int
    columns: tuple[int, int] | None
    severity: Severity
    code: str
    sentences: Sequence[str]
    """The first is shown beside the line, and the rest explain it."""
    related: Sequence[int] = ()


def remarks(robots: Robots, outcome: Outcome[Faults]) -> list[Remark]:
    findings, gate = outcome.result
    found = [*_trouble(outcome), *(_failures(robots, gate) if gate else ())]
    found += (remark for finding in findings for remark in _of_finding(robots, finding))
    if more := len(found[MOST_MARKS:]):
        words = f"Not shown: {count(more, 'more mark')}. `maycrawl audit` lists them all."
        found[MOST_MARKS:] = [Remark(1, None, "warning", NOT_CHECKED, [words])]
    return found


def _trouble(outcome: Outcome[Faults]) -> Iterator[Remark]:
    """What the project asks for and was not done. What is wrong with the file has its finding."""
    for problem in outcome.problems:
        is_unfinished = problem.level == "note" and problem.gap
        if is_unfinished or (
            problem.level in ("warning", "error") and problem.code != "robots-file"
        ):
            is_expected = is_unfinished or problem.code == "fetch-failed"
            yield Remark(
                1, None, "info" if is_expected else "warning", NOT_CHECKED, [problem.message]
            )


def _of_finding(robots: Robots, finding: Finding) -> Iterator[Remark]:
    """One mark for each place, however many crawlers the fault concerns."""
    by_place: defaultdict[object, list[Found]] = defaultdict(list)
    for one in finding.diagnostics:
        if not one.is_meant:
            by_place[one.line, one.columns].append((CHECKS[finding.id], one))
    cost = heading_for(finding).cost if finding.severity != "info" else ""
    for same in by_place.values():
        (here,), (_, first) = grouped(robots.catalogue, same), same[0]
        sentences = [here.message, cost, BASIS_WORDS.get(here.basis, ""), finding.remedy]
        related = [line for line in here.lines if line != first.line][:_MOST_RELATED]
        yield Remark(
            first.line or 1, first.columns, finding.severity, finding.id, sentences, related
        )


def explanation_blocks(findings: Sequence[Finding], line: int) -> Iterator[Block]:
    """What `maycrawl explain` says of each fault on the line."""
    for finding in findings:
        if finding.severity != "info" and any(one.line == line for one in finding.diagnostics):
            yield Paragraph([Code(finding.id), f": {CHECKS[finding.id].why}"])


def _failures(robots: Robots, gate: GateResult) -> Iterator[Remark]:
    by_line: defaultdict[int, list[str]] = defaultdict(list)
    for check in gate.failed:
        for failure in check.failures:
            words = f'Expected "{check.name}", but: {failure.message} {failure.hint}'
            by_line[_line_of(robots, failure)].append(words.strip())
    for number, said in by_line.items():
        line = robots.lines[number - 1] if robots.lines else None
        sentences = [*first_few(said, _MOST_FAILURES_A_LINE), "`maycrawl test` will not pass."]
        yield Remark(
            number, line and columns_of(line, line.code), "error", "expectation", sentences
        )


def _line_of(robots: Robots, failure: Failure) -> int:
    """Where no rule decides, one is missing from the group that the crawler reads."""
    groups = robots.policy(failure.agents[0]).groups if failure.agents else ()
    return failure.line or next((group.first_line for group in groups), 1)


def summary_words(outcome: Outcome[Faults]) -> str:
    findings, gate = outcome.result
    words = f"The audit: {tally_words(findings)}."
    if gate and (gate.failed or not outcome.errors):
        checks = count(len(gate.checks), "check")
        tested = f"{len(gate.failed):,} of {checks} failed" if gate.failed else f"{checks} passed"
        words = f"{tested}. {words}"
    incomplete = "This is incomplete." if outcome.errors else ""
    return " ".join(filter(None, [words, incomplete, not_checked_words(outcome.problems)]))


def notes_by_line(diff: Diff, edited: Sequence[EditedLine]) -> dict[int, list[str]]:
    """What each changed line does. The worst comes first."""
    notes: defaultdict[int, list[str]] = defaultdict(list)
    for line in sorted(edited, key=_badness):
        gone = f'deleting "{shorten(line.old.code, 60)}" ' if line.old and not line.new else ""
        notes[line.place] += (gone + words for words in _effects(diff, line))
    return notes


def _badness(line: EditedLine) -> tuple[bool, bool]:
    blocks = any(change.direction == "blocked" for change in line.changes)
    return not blocks, not (line.changes or line.told)


def _effects(diff: Diff, line: EditedLine) -> list[str]:
    swept = {(one.direction, agent) for one in line.changes if one.sweeping for agent in one.agents}
    effects = [
        _change_words(diff, one)
        for one in line.changes
        if one.sweeping or not swept.issuperset((one.direction, agent) for agent in one.agents)
    ]
    effects += (f"means that {told.summary}" for told in line.told)
    if line.keeps and not effects:
        path, rule = line.keeps
        effects = [f"keeps {shorten(path)} {'open' if rule.allow else 'blocked'}, as it was"]
    return list(dict.fromkeys(effects)) or ["changes no verdict"]


def _change_words(diff: Diff, change: Change) -> str:
    verb = "blocks" if change.direction == "blocked" else "opens"
    who = who_words(diff, change.direction, change.agents, change.example)
    what = site_words(diff, change) if change.sweeping else reach_words(change.at_fault)
    return f"{verb} {what} for {who}" + (f" ({real_reach(change, diff)})" if change.urls else "")


def rule_blocks(outcome: Outcome[AuditedFile], reach: RuleReach) -> list[Block]:
    audited, rule, verb = outcome.result, reach.rule, "allows" if reach.rule.allow else "blocks"
    yours, real_examples, urls = "", list[str](), audited.site.urls
    others = (e.token for e in audited.catalogue if e.skips_star and not e.is_switch)
    skipping = [token for token in others if "*" in reach.agents and token not in reach.agents]
    if reach.real:
        total = count(sum(urls.counts.values()), "URL")
        yours = f"it {verb} {reach.real.urls:,} of {total}{reach.real.in_brackets}"
        real_examples = reach.real.examples
    return [
        Paragraph(f"{verb.capitalize()} {reach_words(rule)}", "lead"),
        *facts(
            ("for", name_crawlers(audited.catalogue, reach.agents)),
            (
                "not for",
                f"{name_each(audited.catalogue, skipping, 3)}, which skip the * group"
                if skipping
                else "",
            ),
            ("such as", _codes(reach.examples) or "none, since other rules always win"),
            (
                "of your evidence",
                [yours, *([": ", *_codes(real_examples)] if real_examples else [])]
                if yours
                else "",
            ),
        ),
        *paragraphs(messages(outcome.problems, "error")),
    ]


def _codes(urls: Sequence[str]) -> list[str]:
    return [part for url in urls for part in (", ", Code(shorten(url, 200)))][1:]


def crawler_blocks(entry: Entry) -> list[Block]:
    caveat = entry.caveat and f"It {entry.caveat}."
    return [
        Paragraph(f"{entry.token}: {crawler_words(entry)}", "lead"),
        *facts(
            ("if blocked", entry.cost),
            ("falls back to", entry.falls_back_to),
            ("replaced by", entry.replaced_by),
            ("note", f"{caveat or ''} {entry.note}".strip()),
        ),
    ]


def crawler_words(entry: Entry) -> str:
    return f"{PURPOSES[entry.purpose]}, run by {entry.operator}"


def repair_title(made: Repair, finding: Finding | None) -> str:
    """What it does to the text, and what that was proved to do."""
    what = finding.fix if finding and finding.fix else "tidy the file"
    raised = "".join(f" It brings in: {heading_for(one).title}." for one in made.raised[:1])
    return f"{what[0].upper()}{what[1:]}. {made.diff.headline}{raised}"
