"""Writes the JSON Schemas of the commands and the web API. Usage: make_schemas.py FOLDER"""

import json
import sys
from pathlib import Path
from typing import get_type_hints

import msgspec

from maycrawl.reports import json_types as types
from maycrawl.web.app import ROUTES
from maycrawl.web.replies import Download, RefusalReply

COMMANDS = {
    "check": [types.CheckJson],
    "diff": [types.DiffJson],
    "test": [types.TestJson],
    "init": [types.InitJson],
    "audit": [types.AuditJson, types.FixedAuditJson],
    "explain": [types.ExplainJson],
    "generate": [types.GenerateJson],
    "inspect": [types.InspectJson],
    "page": [types.PageJson],
    "crawl": [types.CrawlJson],
    "logs": [types.LogsJson],
    "suggest": [types.SuggestJson],
    "survey": [types.SurveyJson],
    "watch": [types.WatchJson],
    "history": [
        types.WatchedSitesJson,
        types.TimelineJson,
        types.StoredVersionJson,
        types.DiffJson,
    ],
    "crawlers": [types.CrawlersJson],
}
DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def command_schema(name: str) -> dict[str, object]:
    no_answer = types.NotPassedJson if name in ("test", "init") else types.NoAnswerJson
    choices, parts = msgspec.json.schema_components([*COMMANDS[name], no_answer])
    parts[no_answer.__name__]["properties"]["errors"]["minItems"] = 1
    return {**DIALECT, "title": f"maycrawl {name}", "anyOf": choices, "$defs": parts}


def api_schema(title: str, kinds: dict[str, type]) -> dict[str, object]:
    """One definition for each route, under the route's name."""
    references, parts = msgspec.json.schema_components(kinds.values())
    routes = {f"route:{n.replace('/', '-')}": r for n, r in zip(kinds, references, strict=True)}
    return {**DIALECT, "title": title, "$defs": routes | parts}


def main(folder: Path) -> None:
    hints = {name: get_type_hints(handler) for name, handler in ROUTES.items()}
    replies = {name: h["return"] for name, h in hints.items() if h["return"] is not Download}
    requests = {name: hint["request"] for name, hint in hints.items()}
    schemas = {name: command_schema(name) for name in COMMANDS}
    schemas["api-requests"] = api_schema("maycrawl API requests", requests)
    schemas["api-replies"] = api_schema("maycrawl API replies", replies | {"error": RefusalReply})
    folder.mkdir(exist_ok=True)
    for name, schema in schemas.items():
        text = json.dumps(schema, indent=1).replace('Json"', '"')  # only our code needs the suffix
        (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
