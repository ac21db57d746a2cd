"""The tools. Each one's docstring is what an agent is told of it."""

import base64
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from maycrawl.app import audit as app_audit
from maycrawl.app import check as app_check
from maycrawl.app import generate as app_generate
from maycrawl.app import inspect as app_inspect
from maycrawl.app.crawlers import catalogue_entries
from maycrawl.app.diff import compare
from maycrawl.app.project import Project
from maycrawl.app.test import run_gate
from maycrawl.catalogue.entries import DEFAULT_TOKENS
from maycrawl.edit.patch import unified_patch
from maycrawl.errors import InputError
from maycrawl.gather.readers.config import configs_below
from maycrawl.judge.auditing.findings import any_at_least
from maycrawl.mcp_server import replies, requests
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.reports.audit import audit_json
from maycrawl.reports.audit_opening import headline
from maycrawl.reports.catalogue import catalogue_json
from maycrawl.reports.diff_data import diff_json
from maycrawl.reports.gate import gate_json
from maycrawl.reports.inspect import result_rows, summary_of
from maycrawl.reports.json_types import VerdictJson
from maycrawl.reports.summary import summary_json
from maycrawl.reports.verdict_rows import rows_of
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile
from maycrawl.web.requests import within_limit
from maycrawl.wording import listing

Fields = Outcome[Mapping[str, object]]

MOST_INSPECTED = 1000
_ALWAYS_IN_A_VERDICT = replies.BriefVerdict.__required_keys__


def _with(outcome: Outcome[object], fields: Mapping[str, object]) -> Fields:
    return Outcome(fields, outcome.problems, is_bad=outcome.is_bad)


def check(request: requests.CheckCall, project: Project) -> Fields:
    """May these crawlers fetch these URLs, and which line decides? Blocked ones come first. The
    default is the 12 main crawlers. It answers only for the URLs given, so use `diff` to learn
    what an edit does."""
    file, agents = request.named_file(project), within_limit(project, request.agents)
    sources = request.evidence_given()
    if not project.with_evidence(sources, file).has_any:
        raise InputError('Nothing to check. Give "urls" or "url_files".')
    outcome = app_check.check(project, [], sources, file, agents=agents)
    verdicts = outcome.result

    def rows(allowed: bool) -> Iterator[VerdictJson]:
        for file, run in verdicts.runs() if allowed else verdicts.blocked_runs():
            every = rows_of(file.robots, verdicts.crawlers, run, verdicts.urls.scale)
            yield from (row for row in every if row["allowed"] == allowed)

    start = (request.page - 1) * request.limit
    wanted = chain(rows(False), () if request.only_blocked else rows(True))
    shown = list(islice(wanted, start, start + request.limit + 1))
    more = ['Further "results". "summary" counts them all, and a higher "limit" shows more.']
    return _with(
        outcome,
        {
            "summary": list(map(summary_json, verdicts.totals)),
            "results": [
                {key: value for key, value in row.items() if value or key in _ALWAYS_IN_A_VERDICT}
                for row in shown[: request.limit]
            ],
            "left_out": more if start or shown[request.limit :] else [],
        },
    )


def audit(request: requests.ToolRequest, project: Project) -> Fields:
    """What is wrong with a robots.txt, worst first, and which of the main crawlers get in. Start
    here. Give the id of a finding that has a `fix` to the tool `fix`. The status is "bad" if there
    is an error or a warning."""
    options = app_audit.AuditOptions(fail_on="warning")
    outcome = app_audit.audit(project, request.file(project), request.evidence_given(), options)
    report = outcome.result
    access = {row.token: row.access for row in report.access if row.token in DEFAULT_TOKENS}
    others = ["The access of all other crawlers. `check` answers for any of them."]
    more = {"headline": headline(report), "access": access, "left_out": others}
    return _with(outcome, audit_json(outcome) | more)


def diff(request: requests.DiffCall, project: Project) -> Fields:
    """What does an edit do, for every crawler and every URL? The answer is exact, with an example
    of each change and the faults that the edit brings in. Run it on each draft before you save it,
    and make sure that every change is one that the user wants. Then run `test`. The status is
    "bad" if anything changes."""
    new, sources = request.file(project), request.evidence_given()
    old = request.old_file(project, new)
    outcome = compare(project, old, new, sources, agents=request.agents, in_depth=True)
    return _with(outcome, diff_json(outcome))


def fix(request: requests.FixCall, project: Project) -> Fields:
    """Mend the findings with these ids. No file is written: you get a patch for `git apply`, and
    its proved effect. Read the effect, apply the patch, and run `test`."""
    file = request.file(project)
    fixes = app_audit.Fixes(request.ids, safe=not request.ids, lines=request.lines)
    options = app_audit.AuditOptions(tries_fixes=False)
    outcome = app_audit.audit(project, file, request.evidence_given(), options, fixes)
    assert outcome.result.fixed is not None
    problems = list(outcome.problems)
    if not request.ids and (
        ids := [one.id for one in outcome.result.findings if one.fix and one.severity != "info"]
    ):
        message = f'Without "ids", this only tidies. To mend more, give {listing(ids, 12)}.'
        problems.append(Problem("warning", "side-effect", message))
    return _patch(request, project, file, outcome.result.fixed.repair.robots, problems)


def generate(request: requests.GenerateCall, project: Project) -> Fields:
    """Block or allow crawlers, state usage preferences, or start a new file: for that, give
    `robots` as {"text": "", "path": ...}. Prefer this to editing groups by hand, since a crawler
    with a group of its own stops reading the * group. No file is written: you get a patch for
    `git apply`, and its proved effect. Read the effect, apply the patch, and run `test`."""
    file = request.named_file(project) or requests.file_of(project, requests.UnsavedFile(text=""))
    site = next(iter(project.origins_of([file], request.site or None)), None)
    start = app_generate.NewFile(request.preset, request.disallow, request.sitemaps, site=site)
    outcome = app_generate.generate(
        project, file, start, block=request.block, allow=request.allow, signals=request.signals
    )
    return _patch(request, project, file, outcome.result.robots, outcome.problems)


def _patch(
    request: requests.ToolRequest,
    project: Project,
    file: RobotsFile,
    edited: Robots,
    problems: Sequence[Problem],
) -> Fields:
    after = file._replace(label="the patched file", robots=edited)
    effect = compare(project, file, after, request.evidence_given(), in_depth=True)
    # Both `git apply` and `patch -p1` drop the first part of the name.
    name = f"./{os.path.relpath(os.path.realpath(file.path or 'robots.txt'))}"
    patch = unified_patch(name, file.robots, edited)
    fields = {"patch": (text := patch.decode("utf-8", "replace")), "effect": diff_json(effect)}
    if text.encode() != patch:
        fields["patch_base64"] = base64.b64encode(patch).decode()
    if not patch:
        problems = [*problems, Problem("note", "side-effect", "There is nothing to change.")]
    if file.is_built:
        message = f"The next build would undo an edit of {file.label}. Edit its source."
        problems = [*problems, Problem("warning", "side-effect", message)]
    brought_in = effect.result.review.findings if effect.result.review else ()
    return Outcome(fields, [*problems, *effect.problems], is_bad=any_at_least(brought_in, "error"))


def test(request: requests.GateCall, project: Project) -> Fields:
    """The project's CI gate: does the file meet the expectations in maycrawl.toml, leave the given
    URLs open, and not block the whole site? Run it last, and finish only once it has passed. If it
    fails, mend the file. Change maycrawl.toml only if the user wants that."""
    file = request.named_file(project)
    if not (file or request.environment(project).site):
        file = request.file(project)
    outcome = run_gate(project, file, request.evidence_given(), live=request.live)
    if not os.path.lexists(project.config.path):
        problems = [*outcome.problems, _without_expectations(request)]
        outcome = Outcome(outcome.result, problems, is_bad=outcome.is_bad)
    return _with(outcome, gate_json(outcome))


def _without_expectations(request: requests.GateCall) -> Problem:
    """Where a project lies further down, the draft is probably its file, and has not passed."""
    words = "No maycrawl.toml was found for this file, so no expectation was checked."
    gap, others = Gap("expectations", "the project's expectations"), configs_below(os.curdir)
    if not others or Path(request.place).is_file():
        return Problem("warning", "resource-missing", words, gap)
    words += f' If it belongs to {listing(others, 3)}, give the draft\'s "path" there.'
    return Problem("error", "nothing-to-check", words, gap)


def inspect(request: requests.InspectCall, project: Project) -> Fields:
    """Fetch each URL and follow it to its end: do robots.txt, the server, a redirect, a noindex or
    a canonical keep it out of search, and what is to be done? Use it to learn why a page is
    missing, and before you block one to get it out of search. Those that need an action come
    first. The default crawler is Googlebot."""
    draft = requests.file_of(project, request.robots) if request.robots else None
    site = request.site or request.environment(project).site
    sources = request.evidence_given()._replace(site=site, most_urls=MOST_INSPECTED)
    options = app_inspect.InspectOptions(within_limit(project, request.agents), want=request.want)
    outcome = app_inspect.inspect(project, [], sources, draft, options)
    rows = sorted(result_rows(outcome.result), key=lambda row: row["action"] == "none")
    return _with(outcome, {**summary_of(outcome), "results": rows})


def crawlers(request: requests.CrawlersCall, project: Project) -> Fields:
    """The known crawlers, the most important first: the exact name for a User-agent line, who runs
    each, and what blocking it costs. Look a name up before you write it."""
    outcome = catalogue_entries(project.catalogue, request.names)
    outcome.result.sort(key=lambda entry: project.catalogue.importance(entry.token))
    return _with(outcome, catalogue_json(outcome))


class ToolEntry(NamedTuple):
    run: Callable[[Any, Project], Fields]
    answer: type[replies.ToolAnswer]
    may_fetch: bool = True


TOOLS = {
    "audit": ToolEntry(audit, replies.AuditAnswer),
    "check": ToolEntry(check, replies.CheckAnswer),
    "diff": ToolEntry(diff, replies.DiffAnswer),
    "fix": ToolEntry(fix, replies.PatchAnswer),
    "generate": ToolEntry(generate, replies.PatchAnswer),
    "test": ToolEntry(test, replies.GateAnswer),
    "inspect": ToolEntry(inspect, replies.InspectAnswer),
    "crawlers": ToolEntry(crawlers, replies.CrawlersAnswer, may_fetch=False),
}
