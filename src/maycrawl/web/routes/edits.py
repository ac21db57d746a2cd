"""Proved edits. The page decides whether to take them."""

from collections.abc import Sequence

from maycrawl.app import audit as app_audit
from maycrawl.app import generate as app_generate
from maycrawl.app.let_through import Proposal, let_through
from maycrawl.app.project import Project
from maycrawl.edit.patch import unified_patch
from maycrawl.judge.auditing.findings import Finding
from maycrawl.outcome import Problem
from maycrawl.proofs.diff import Diff
from maycrawl.reports.data import document
from maycrawl.robots import Robots
from maycrawl.web import replies, requests
from maycrawl.web.attachments import Attachments
from maycrawl.web.replies import file_json
from maycrawl.web.routes.analysis import audit_of, comparison_of, effect_in_words


def _edited(
    effect: Diff, problems: Sequence[Problem], faults: Sequence[Finding] = ()
) -> replies.EditedReply:
    old, new = effect.files
    return {
        **document(problems),
        "robots": file_json(new),
        "patch": unified_patch("robots.txt", old, new).decode("utf-8", "replace"),
        "effect": effect_in_words(effect, faults),
    }


def previewed(
    request: requests.DraftAndUrlsRequest,
    project: Project,
    files: Attachments,
    new: Robots,
    problems: Sequence[Problem],
) -> replies.EditedReply:
    """With what the edit does to the request's URLs."""
    old = request.robots.parsed(project.catalogue)
    return _edited(comparison_of(request, project, files, old, new).result.diff, problems)


def fix(request: requests.FixRequest, project: Project, files: Attachments) -> replies.EditedReply:
    fixes = app_audit.Fixes(request.ids, safe=not request.ids, lines=request.lines)
    outcome = audit_of(request, project, files, fixes, tries_fixes=False)
    assert outcome.result.fixed is not None
    repair = outcome.result.fixed.repair
    return _edited(repair.diff, outcome.problems, repair.raised)


def generate(
    request: requests.GenerateRequest, project: Project, files: Attachments
) -> replies.GeneratedReply:
    site, file = project.origin_named(request.site) if request.site else None, request.file(project)
    outcome = app_generate.generate(
        project,
        None if request.afresh else file,
        app_generate.NewFile(request.preset, request.disallow, request.sitemaps, site=site),
        block=request.block,
        allow=request.allow,
        signals=request.signals,
        former_rules=request.former_rules,
        consents=request.consents,
    )
    made = outcome.result
    return {
        **previewed(request, project, files, made.robots, outcome.problems),
        "followers": made.followers,
        "former_rules": {token: list(rules) for token, rules in made.former_rules.items()},
    }


def allow(
    request: requests.AllowRequest, project: Project, files: Attachments
) -> replies.EditedReply:
    file = request.file(project)
    outcome = let_through(file, [Proposal(p.allow, p.url, p.agent) for p in request.proposals])
    return previewed(request, project, files, outcome.result[0], outcome.problems)
