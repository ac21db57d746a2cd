"""An audit as Markdown, for a client or a ticket."""

from collections.abc import Iterator, Sequence

from maycrawl.app.audit import Audit
from maycrawl.catalogue.entries import KINDS
from maycrawl.judge.auditing.site_map import MapRow, SiteMap
from maycrawl.outcome import Outcome
from maycrawl.reports import audit_summary as summary
from maycrawl.reports.access import access_caveats
from maycrawl.reports.escaping import markdown_code, markdown_table, markdown_text
from maycrawl.reports.findings import context, example_words
from maycrawl.reports.trouble import trouble_markdown
from maycrawl.wording import line_list, listing, shorten

_ROWS_IN_SIGHT, _CASES_IN_SIGHT, _MOST_CASES = 15, 3, 100


def audit_markdown(outcome: Outcome[Audit]) -> str:
    report = outcome.result
    told = summary.told_findings(report.robots.catalogue, report.findings)
    lines = ["### robots.txt audit", "", markdown_text(summary.source_words(report)), ""]
    lines += trouble_markdown(summary.without_folder(outcome.problems, report))
    for words in summary.opening(report):
        lines += [markdown_text(words), ""]
    lines += ["#### What to fix first", ""]
    first = summary.first_to_fix(told)
    for n, one in enumerate(first, 1):
        lines.append(
            f"{n}. **{one.title}.** {one.cost} {markdown_text(shorten(one.cases[0], 300))}"
        )
    if not first:
        lines.append(markdown_text(summary.no_fault_words(outcome.problems)))
    if report.map:
        lines += _map(report.map)
    lines += ["", "#### Who gets in", ""]
    for kind in KINDS:
        lines.append(f"- **{kind}:** {markdown_text(summary.kind_words(report, kind))}")
    lines += ["", markdown_text(" ".join(access_caveats(report))), ""]
    lines += _folded("Each crawler by name", list(_each_crawler(report)))
    infos: list[str] = []
    for one in told:
        if one.finding.severity == "info":
            infos += _finding(report, one)
        else:
            lines += _finding(report, one)
    if infos:
        lines += _folded("For information", infos)
    return "\n".join(lines).rstrip()


def _folded(title: str, lines: Sequence[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", "", *lines, "", "</details>", ""]


def _each_crawler(report: Audit) -> Iterator[str]:
    for kind in KINDS:
        for same in summary.by_standing(report, kind).values():
            names = markdown_text(", ".join(row.token for row in same))
            yield f"- {kind}, {same[0].access}: {names}"


def _map(site: SiteMap) -> Iterator[str]:
    names = [f"{kind} ({listing(tokens, 12)})" for kind, tokens in site.columns]

    def table(rows: Sequence[MapRow]) -> list[str]:
        sizes = ["URLs"] if rows[0].urls else []
        if sizes and site.unit:
            sizes.append(site.unit.capitalize())
        cells = [["Part of the site", *sizes, *names]]
        for row in rows:
            numbers = [f"{number:,.0f}" for number in (row.urls, row.worth)][: len(sizes)]
            cells.append([shorten(row.name), *numbers, *(cell.words for cell in row.cells)])
        return [*markdown_table([list(map(markdown_text, row)) for row in cells]), ""]

    yield from ["", "#### What the file does", "", markdown_text(summary.HOW_TO_READ), ""]
    for rows in filter(None, (site.by_urls, site.by_rules)):
        yield from table(rows[:_ROWS_IN_SIGHT])
        if rest := rows[_ROWS_IN_SIGHT:]:
            yield from _folded(f"{len(rest):,} more rows", table(rest))
    if site.rows_left_out:
        yield f"The file names {site.rows_left_out:,} further paths."


def _finding(report: Audit, told: summary.ToldFinding) -> list[str]:
    finding = told.finding
    lines = [f"#### {summary.SEVERITY_WORDS[finding.severity]}: {told.title}", ""]
    cases = [f"- {markdown_text(case)}" for case in told.cases[:_MOST_CASES]]
    if more := len(told.cases) - len(cases):
        cases.append(f"- The HTML report lists the other {more:,}.")
    lines += [*cases[:_CASES_IN_SIGHT], ""]
    if rest := cases[_CASES_IN_SIGHT:]:
        lines += _folded("The other cases", rest)
    for line in context(report.robots, finding):
        lines.append(f"- Line {line.number}: {markdown_code(shorten(line.text))}")
    if finding.example:
        lines.append(f"- Example: {markdown_text(example_words(report.robots.catalogue, finding))}")
    if told.remedy:
        lines.append(f"- What to do: {markdown_text(told.remedy)}")
    place = f" It concerns {line_list(finding.lines)}." if finding.lines else ""
    return [*lines, "", f"<sub>{markdown_text(told.for_developers)}{place}</sub>", ""]
