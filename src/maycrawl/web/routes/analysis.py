"""The audit and the diff."""

from collections.abc import Sequence
from typing import Literal

from maycrawl.app import audit as app_audit
from maycrawl.app.diff import Comparison, compare
from maycrawl.app.project import Project
from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.judge.auditing.audited_file import MANY_LISTED
from maycrawl.judge.auditing.findings import Finding
from maycrawl.outcome import Outcome
from maycrawl.proofs.diff import Diff
from maycrawl.reports.audit import audit_json
from maycrawl.reports.blocks import Paragraph
from maycrawl.reports.causes import every_card, loss_words
from maycrawl.reports.data import document
from maycrawl.reports.diff import Room, effect_blocks
from maycrawl.reports.diff_data import effect_json
from maycrawl.robots import Robots
from maycrawl.web import replies, requests
from maycrawl.web.attachments import Attachments
from maycrawl.web.evidence import graph_of
from maycrawl.web.settings import WORK_STEPS

_IN_THE_PAGE = Room(sections=30, points=50, in_full=50, others=50, lines=60, is_brief=False)
_LISTED_IN_THE_PAGE = 1000


def audit_of(
    request: requests.DraftAndUrlsRequest,
    project: Project,
    files: Attachments,
    fixes: app_audit.Fixes | None = None,
    for_a_client: bool = False,
    tries_fixes: bool = True,
) -> Outcome[app_audit.Audit]:
    """It runs on each key press, so it uses what the page has kept, and fetches nothing."""
    file, sources = request.file(project), request.evidence(project, files)
    if request.live and request.live.seen and file.origin:
        look = graph_of(request.live.seen, file.origin, project.catalogue)
        sources = sources._replace(graphs=[look, *sources.graphs])
    options = app_audit.AuditOptions(
        file_only=True,
        steps=WORK_STEPS,
        for_a_client=for_a_client,
        tries_fixes=tries_fixes,
        most_listed=MANY_LISTED if for_a_client else _LISTED_IN_THE_PAGE,
    )
    return app_audit.audit(project, file, sources, options, fixes)


def audit(
    request: requests.AuditRequest, project: Project, files: Attachments
) -> replies.AuditReply:
    outcome = audit_of(request, project, files, tries_fixes=request.tries_fixes)
    robots, causes = outcome.result.robots, outcome.result.causes
    loss = [Paragraph(words, "lead")] if (words := loss_words(causes)) else []
    return {**audit_json(outcome), **replies.laid_out([*loss, *every_card(robots, causes, True)])}


def comparison_of(
    request: requests.DraftAndUrlsRequest,
    project: Project,
    files: Attachments,
    old: Robots,
    new: Robots,
    in_depth: bool = False,
) -> Outcome[Comparison]:
    file, sources = request.file(project), request.evidence(project, files)
    before = file._replace(label=request.label, robots=old)
    after = file._replace(label="the draft", robots=new)
    return compare(project, before, after, sources, steps=WORK_STEPS, in_depth=in_depth)


def sides_of(request: requests.DiffRequest, project: Project) -> tuple[Robots, Robots]:
    return request.old.parsed(project.catalogue), request.robots.parsed(project.catalogue)


def effect_in_words(result: Diff, faults: Sequence[Finding] = ()) -> replies.EffectReply:
    return {
        **effect_json(result),
        **replies.laid_out(effect_blocks(result, faults, _IN_THE_PAGE)[1:]),
        "headline": result.headline,
        "search_loses": _search_loses(result),
        "points": sum(len(one.points) for one in result.sections) + len(result.instruction_changes),
    }


def _search_loses(result: Diff) -> Literal["the site", "your URLs", "some URLs", "nothing"]:
    blocks = (change for change in result.changes if change.direction == "blocked")
    losses = [change for change in blocks if not set(GUARDED_TOKENS).isdisjoint(change.agents)]
    if any(change.sweeping for change in losses):
        return "the site"
    if any(change.urls for change in losses):
        return "your URLs"
    return "some URLs" if losses else "nothing"


def diff(request: requests.DiffRequest, project: Project, files: Attachments) -> replies.DiffReply:
    outcome = comparison_of(request, project, files, *sides_of(request, project))
    return {**document(outcome.problems), **effect_in_words(outcome.result.diff)}
