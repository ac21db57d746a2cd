"""Proved edits. The page decides whether to take them."""

from maycrawl.analysis.diff import Diff
from maycrawl.auditing.registry import known_ids
from maycrawl.auditing.repair import repair
from maycrawl.edit.access import change_access
from maycrawl.edit.fresh import PRESETS, fresh_file
from maycrawl.edit.patch import unified_patch
from maycrawl.errors import InputError
from maycrawl.robots import Robots
from maycrawl.web.calls import MOST_AGENTS, Call, Fields, document_fields
from maycrawl.web.routes.analysis import diff_view, subject_of


def _edit_fields(old: Robots, new: Robots, effect: Diff) -> Fields:
    patch = unified_patch("robots.txt", old, new).decode("utf-8", "replace")
    return {"robots": document_fields(new), "patch": patch, "effect": diff_view(effect)}


def fix(call: Call) -> Fields:
    subject, ids = subject_of(call), known_ids(call.texts("ids", 100))
    repaired = repair(subject, ids, safe=not ids)
    return _edit_fields(subject.robots, repaired.robots, repaired.diff)


def generate(call: Call) -> Fields:
    start = old = call.robots()
    if not start.body.strip():
        if (preset := call.get("preset", "")) and preset not in PRESETS:
            raise InputError(f'There is no preset "{preset}".')
        start = fresh_file(preset, call.texts("disallow", 1000), call.texts("sitemaps", 1000))
    change = change_access(
        start, call.texts("block", MOST_AGENTS), call.texts("allow", MOST_AGENTS)
    )
    return _edit_fields(old, change.robots, change.diff) | {"followers": change.followers}
