"""A diff as JSON and CSV."""

from collections.abc import Iterator

from maycrawl.app.diff import Comparison
from maycrawl.outcome import Outcome
from maycrawl.proofs.changed_urls import changed_urls
from maycrawl.proofs.changes import Change, Direction
from maycrawl.proofs.diff import Diff
from maycrawl.proofs.diff_summary import who_words
from maycrawl.reports import json_types
from maycrawl.reports.data import csv_lines, document, weights_json, whole
from maycrawl.reports.findings import finding_json

_COLUMNS = (
    "url agents direction old_allowed new_allowed old_line old_rule new_line new_rule".split()
)


def _change_json(change: Change) -> json_types.ChangeJson:
    return {
        "agents": change.agents,
        "direction": change.direction,
        "example": change.example,
        "old_line": change.old_line,
        "new_line": change.new_line,
        "old_rule": change.old_rule,
        "new_rule": change.new_rule,
        "more_examples": change.more_examples,
        "cause": change.cause,
        "sweeping": change.sweeping,
        "urls": change.urls,
        "weight": whole(change.weight),
        "weights": weights_json(change.weights),
        "examples": change.examples,
        "hosts": [
            {
                "site": host.site,
                "urls": host.urls,
                "weight": whole(host.weight or 0),
                "weights": weights_json(host.weights),
                "examples": host.examples,
            }
            for host in change.hosts
        ],
    }


def effect_json(diff: Diff) -> json_types.EffectJson:
    urls = diff.real_urls
    return {
        "equivalent": diff.equivalent,
        "changes": list(map(_change_json, diff.changes)),
        "other_changes": [
            {
                "change": other.change,
                "text": other.text,
                "line": other.line,
                "group": other.group,
                "agents": list(other.agents),
            }
            for other in diff.other_changes
        ],
        "instruction_changes": [
            {
                "subject": told.subject,
                "before": told.before,
                "after": told.after,
                "old_line": told.old_line,
                "new_line": told.new_line,
                "example": told.example,
                "agents": list(told.agents),
                "message": told.words(),
            }
            for told in diff.instruction_changes
        ],
        "urls_checked": sum(urls.counts.values()) if urls else None,
        "unit": urls.scale.unit if urls else None,
    }


def diff_json(outcome: Outcome[Comparison]) -> json_types.DiffJson:
    old, new, diff, review = outcome.result
    return {
        **document(outcome.problems),
        "old": old,
        "new": new,
        "headline": diff.headline,
        **effect_json(diff),
        "findings": list(map(finding_json, review.findings if review else ())),
        "idle_rules": [
            {"line": line, "rule": rule, "reason": reason}
            for line, rule, reason in (review.idle_rules if review else ())
        ],
    }


def diff_csv(outcome: Outcome[Comparison]) -> Iterator[str]:
    diff, urls = outcome.result.diff, outcome.result.diff.real_urls
    measures = urls.scale.measures if urls else ()
    names: dict[object, str] = {}

    def rows() -> Iterator[list[object]]:
        for url, path, agents, old, new, weights in changed_urls(diff, urls) if urls else ():
            direction: Direction = "opened" if new.allow else "blocked"
            key = (tuple(agents), old.line, new.line)
            if key not in names:
                names[key] = (
                    who_words(diff, direction, agents, path) if "*" in agents else ", ".join(agents)
                )
            yield [
                *(url, names[key], direction, old.allow, new.allow),
                *(old.line, old.text, new.line, new.text),
                *(whole(weights.of(measure)) for measure in measures),
            ]

    header = [*_COLUMNS, *(urls.scale.name(measure) for measure in measures if urls)]
    return csv_lines(header, rows(), outcome.errors)
