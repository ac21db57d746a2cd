"""The audit and the diff."""

from typing import Literal

from maycrawl.app import audit as app_audit
from maycrawl.app.diff import Comparison, compare
from maycrawl.app.project import Project
from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.outcome import Outcome
from maycrawl.proofs.diff import Diff
from maycrawl.proofs.diff_summary import Point
from maycrawl.reports import diff as words
from maycrawl.reports import json_types
from maycrawl.reports.audit import audit_json
from maycrawl.reports.data import document
from maycrawl.reports.diff_data import effect_json
from maycrawl.web import replies, requests
from maycrawl.web.seen import graph_of
from maycrawl.web.settings import WORK_STEPS

_MOST_CHANGES = 50


def audit_of(
    request: requests.DraftAndUrlsRequest,
    project: Project,
    fixes: app_audit.Fixes | None = None,
    with_map: bool = False,
) -> Outcome[app_audit.Audit]:
    """It runs on each key press, so it uses what `load` saw of the site and fetches nothing."""
    file, sources = request.file(project), request.sources_if_any()
    if request.live and request.live.seen and file.origin:
        graph = graph_of(request.live.seen, file.origin, project.catalogue)
        sources = sources._replace(graphs=[graph])
    options = app_audit.AuditOptions(file_only=True, steps=WORK_STEPS, with_map=with_map)
    return app_audit.audit(project, file, sources, options, fixes)


def audit(request: requests.DraftAndUrlsRequest, project: Project) -> json_types.AuditJson:
    return audit_json(audit_of(request, project))


def comparison_of(
    request: requests.DiffRequest, project: Project, in_depth: bool = False
) -> Outcome[Comparison]:
    file = request.file(project)
    old = file._replace(label=request.label, robots=request.old.parsed(project.catalogue))
    new = file._replace(label="the draft")
    return compare(project, old, new, request.sources_if_any(), steps=WORK_STEPS, in_depth=in_depth)


def effect_in_words(result: Diff) -> replies.EffectReply:
    return {
        **effect_json(result),
        "headline": result.headline,
        "search_loses": _search_loses(result),
        "sections": [
            {
                "title": section.title,
                "direction": section.direction,
                "cause": words.cause_words(section),
                "count": len(section.points),
                "rows": [_point_words(point, result) for point in section.points[:_MOST_CHANGES]],
            }
            for section in result.sections
        ],
        "records": [words.record_words(one) for one in result.other_changes if not one.agents],
    }


def _point_words(point: Point, result: Diff) -> replies.ChangeWords:
    change = point.changes[0]
    return {
        "what": point.reach,
        "rule": words.rule_words(point),
        "line": change.new_line,
        "examples": words.examples_of(point, result),
        "affects": words.reach(change, result),
    }


def _search_loses(result: Diff) -> Literal["the site", "your URLs", "some URLs", "nothing"]:
    blocks = (change for change in result.changes if change.direction == "blocked")
    losses = [change for change in blocks if not set(GUARDED_TOKENS).isdisjoint(change.agents)]
    if any(change.sweeping for change in losses):
        return "the site"
    if any(change.urls for change in losses):
        return "your URLs"
    return "some URLs" if losses else "nothing"


def diff(request: requests.DiffRequest, project: Project) -> replies.DiffReply:
    outcome = comparison_of(request, project)
    return {**document(outcome.problems), **effect_in_words(outcome.result.diff)}
