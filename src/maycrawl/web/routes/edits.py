"""Proved edits. The page decides whether to take them."""

from collections.abc import Sequence

from maycrawl.app import audit as app_audit
from maycrawl.app import generate as app_generate
from maycrawl.app.let_through import Proposal, let_through
from maycrawl.app.project import Project
from maycrawl.edit.patch import unified_patch
from maycrawl.outcome import Problem
from maycrawl.proofs.diff import Diff, diff
from maycrawl.reports.data import document
from maycrawl.robots import Robots
from maycrawl.web import replies, requests
from maycrawl.web.replies import file_json
from maycrawl.web.routes.analysis import audit_of, effect_in_words


def edited(
    old: Robots, new: Robots, effect: Diff, problems: Sequence[Problem]
) -> replies.EditedReply:
    return {
        **document(problems),
        "robots": file_json(new),
        "patch": unified_patch("robots.txt", old, new).decode("utf-8", "replace"),
        "effect": effect_in_words(effect),
    }


def fix(request: requests.FixRequest, project: Project) -> replies.EditedReply:
    outcome = audit_of(request, project, app_audit.Fixes(request.ids, safe=not request.ids))
    old, fixed = outcome.result.file.robots, outcome.result.fixed
    assert fixed is not None
    return edited(old, fixed.repair.robots, fixed.repair.diff, outcome.problems)


def generate(request: requests.GenerateRequest, project: Project) -> replies.GeneratedReply:
    site, file = project.origin_named(request.site) if request.site else None, request.file(project)
    outcome = app_generate.generate(
        project,
        None if request.afresh else file,
        app_generate.NewFile(request.preset, request.disallow, request.sitemaps, site=site),
        block=request.block,
        allow=request.allow,
        signals=request.signals,
        former_rules=request.former_rules,
    )
    made = outcome.result
    effect = diff(file.robots, made.robots) if request.afresh else made.effect
    return {
        **edited(file.robots, made.robots, effect, outcome.problems),
        "followers": made.followers,
        "former_rules": {token: list(rules) for token, rules in made.former_rules.items()},
    }


def allow(request: requests.AllowRequest, project: Project) -> replies.EditedReply:
    file = request.file(project)
    outcome = let_through(file, [Proposal(p.allow, p.url, p.agent) for p in request.proposals])
    return edited(file.robots, *outcome.result, outcome.problems)
