"""The output of `generate`."""

from maycrawl.app.generate import Generated
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.data import document
from maycrawl.reports.diff_data import effect_json


def generate_json(outcome: Outcome[Generated]) -> json_types.GenerateJson:
    return {
        **document(outcome.problems),
        "robots": outcome.result.robots.body.decode("utf-8", "replace"),
        "followers": outcome.result.followers,
        **effect_json(outcome.result.effect),
    }
