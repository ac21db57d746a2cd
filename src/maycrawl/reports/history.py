"""The output of `watch` and `history`."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import cast

from maycrawl.app.history import Timeline
from maycrawl.app.watch.overview import SiteOverview
from maycrawl.app.watch.records import Event, Snapshot
from maycrawl.app.watch.store import Version
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.data import document
from maycrawl.reports.terminal import Text
from maycrawl.wording import count

_STATES = {
    "ok": "a file",
    "html": "an HTML page",
    "missing": "no file",
    "failing": "a server error",
}


def _event_json(event: Event) -> json_types.EventJson:
    return {
        "id": event.id,
        "site": event.site,
        "version": event.version,
        "time": event.time,
        "kind": event.kind,
        "alert": event.alert,
        "message": event.message,
        "details": list(event.details),
        "changes": cast("list[json_types.ChangeJson]", event.changes),  # stored in this form
    }


def _answer_json(answer: Snapshot | Version) -> json_types.AnswerJson:
    return {
        "version": answer.version,
        "first_seen": answer.first_seen,
        "last_seen": answer.last_seen,
        "state": answer.state,
        "status": answer.status,
    }


def watch_json(outcome: Outcome[list[Event]]) -> json_types.WatchJson:
    return {**document(outcome.problems), "events": list(map(_event_json, outcome.result))}


def overview_json(outcome: Outcome[list[SiteOverview]]) -> json_types.WatchedSitesJson:
    return {
        **document(outcome.problems),
        "sites": sorted(one.site for one in outcome.result),
        "overview": [
            {
                "site": one.site,
                "state": one.latest.state,
                "status": one.latest.status,
                "last_seen": one.latest.last_seen,
                "is_stale": one.is_stale,
                "last_change": _event_json(one.last_change) if one.last_change else None,
                "open_problems": one.problems,
            }
            for one in outcome.result
        ],
    }


def timeline_json(outcome: Outcome[Timeline]) -> json_types.TimelineJson:
    site, versions, events = outcome.result
    return {
        **document(outcome.problems),
        "site": site,
        "versions": [{**_answer_json(v), "size": v.size, "sha256": v.sha256} for v in versions],
        "events": list(map(_event_json, events)),
    }


def stored_version_json(outcome: Outcome[Snapshot]) -> json_types.StoredVersionJson:
    snapshot = outcome.result
    return {
        **document(outcome.problems),
        **_answer_json(snapshot),
        "error": snapshot.error,
        "final_url": snapshot.final_url,
        "headers": snapshot.headers,
        "body": snapshot.body.decode("utf-8", "replace"),
    }


def _add_event(text: Text, event: Event) -> None:
    style = "good" if event.kind == "recovered" else "bad" if event.alert else "note"
    text.labelled((f"{event.kind}:", style), event.message, 2)
    for detail in event.details:
        text.bullet(detail, 4)


def events_text(events: Sequence[Event]) -> str:
    text, heading = Text(), None
    for event in events:
        if heading != (event.time, event.site):
            heading = (event.time, event.site)
            text.add(" ".join(heading), style="title")
        _add_event(text, event)
    return str(text)


def timeline_text(outcome: Outcome[Timeline]) -> str:
    timeline, text = outcome.result, Text()
    text.add(timeline.site, style="title")
    by_version: dict[int, list[Event]] = {}
    for event in timeline.events:
        by_version.setdefault(event.version, []).append(event)
    for version in timeline.versions:
        answer = f"HTTP {version.status}, {count(version.size, 'byte')}"
        answer = answer if version.status else "no connection"
        seen = " to ".join(dict.fromkeys([version.first_seen, version.last_seen]))
        text.gap()
        text.labelled((f"Version {version.version}", "title"), f"{seen}; {answer}")
        for event in by_version.get(version.version, ()):
            _add_event(text, event)
    return str(text)


def overview_text(outcome: Outcome[list[SiteOverview]]) -> str:
    sites, text = outcome.result, Text()
    troubled, stale = sum(bool(one.problems) for one in sites), sum(one.is_stale for one in sites)
    text.add(f"{count(len(sites), 'site')}, {troubled:,} with open problems.", style="title")
    if stale:
        words = f"{count(stale, 'site')} went unchecked for over a day."
        text.add(f"{words} Is `maycrawl watch` running?", style="bad")
    for site, latest, is_stale, change, problems in sites:
        text.heading(site)
        seen = f"{_answer_words(latest)}, last checked {_since(latest.last_seen)}"
        text.labelled(("stale", "bad") if is_stale else ("state", "note"), seen, 2, pad=9)
        if change:
            text.fact("changed", f"{_since(change.time)}: {change.message}")
        for problem in problems:
            text.labelled(("problem", "bad"), problem, 2, pad=9)
    return str(text)


def _answer_words(latest: Snapshot) -> str:
    if not latest.status:
        return "no response"
    return f"{'refused' if latest.is_refused else _STATES[latest.state]} (HTTP {latest.status})"


def _since(time: str) -> str:
    minutes = (datetime.now(UTC) - datetime.fromisoformat(time)) // timedelta(minutes=1)
    for unit, length in (("day", 1440), ("hour", 60), ("minute", 1)):
        if minutes >= 2 * length:
            return f"{count(minutes // length, unit)} ago"
    return "just now"
