"""The output of `watch` and `history`."""

from collections.abc import Sequence

from maycrawl.reports.terminal import Text
from maycrawl.watch.records import Event
from maycrawl.watch.store import Store
from maycrawl.wording import count


def event_fields(events: Sequence[Event]) -> list[dict[str, object]]:
    return [event._asdict() for event in events]


def timeline_fields(store: Store, site: str) -> dict[str, object]:
    return {
        "site": site,
        "versions": [version._asdict() for version in store.versions(site)],
        "events": event_fields(store.events(site)),
    }


def _add_event(text: Text, event: Event) -> None:
    style = "good" if event.kind == "recovered" else "bad" if event.alert else "note"
    text.labelled((f"{event.kind}:", style), event.message, 2)
    for detail in event.details:
        text.labelled(("-", None), detail, 4)


def events_text(events: Sequence[Event]) -> str:
    text, heading = Text(), None
    for event in events:
        if heading != (event.time, event.site):
            heading = (event.time, event.site)
            text.add(" ".join(heading), style="title")
        _add_event(text, event)
    return str(text)


def timeline_text(store: Store, site: str) -> str:
    text = Text()
    text.add(site, style="title")
    by_version: dict[int, list[Event]] = {}
    for event in store.events(site):
        by_version.setdefault(event.version, []).append(event)
    for version in store.versions(site):
        answer = f"HTTP {version.status}, {count(version.size, 'byte')}"
        answer = answer if version.status else "no connection"
        seen = " to ".join(dict.fromkeys([version.first_seen, version.last_seen]))
        text.gap()
        text.labelled((f"Version {version.version}", "title"), f"{seen}; {answer}")
        for event in by_version.get(version.version, ()):
            _add_event(text, event)
    return str(text)
