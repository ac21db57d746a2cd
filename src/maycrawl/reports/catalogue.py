"""The output of `crawlers`."""

from maycrawl.catalogue.entries import CONTROL, PURPOSES, SETS, Entry
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.data import document, to_csv
from maycrawl.reports.terminal import Text

_SURENESS = {"vendor": "the operator's own page", "secondary": "second-hand", "own": "your own"}


def _entry_json(entry: Entry) -> json_types.CrawlerJson:
    return {
        "token": entry.token,
        "operator": entry.operator,
        "purpose": entry.purpose,
        "dialect": entry.dialect,
        "falls_back_to": entry.falls_back_to,
        "obeys_star": entry.obeys_star,
        "obeys_robots": entry.obeys_robots,
        "crawl_delay": entry.crawl_delay,
        "replaced_by": entry.replaced_by,
        "cost": entry.cost,
        "source_url": entry.source_url,
        "source_kind": entry.source_kind,
        "note": entry.note,
        "kind": "switch" if entry.is_switch else "crawler",
        "since": int(entry.since),
    }


def catalogue_json(outcome: Outcome[list[Entry]]) -> json_types.CrawlersJson:
    return {**document(outcome.problems), "crawlers": list(map(_entry_json, outcome.result))}


def catalogue_csv(outcome: Outcome[list[Entry]]) -> str:
    rows = list(map(_entry_json, outcome.result))
    return to_csv([rows[0].keys(), *(row.values() for row in rows)]).removesuffix("\n")


def catalogue_text(outcome: Outcome[list[Entry]], with_notes: bool) -> str:
    text = Text()
    for purpose, title in PURPOSES.items():
        listed = [entry for entry in outcome.result if entry.purpose == purpose]
        if not listed:
            continue
        sets = [name for name, purposes in SETS.items() if purpose in purposes and name != "@all"]
        remark = ": switches that send no requests" if purpose == CONTROL else ""
        text.heading(f"{title}{remark} ({', '.join(sets or ['@all'])})")
        minor = [] if with_notes else [entry.token for entry in listed if entry.is_minor]
        for entry in listed:
            if entry.token not in minor:
                text.gap()
                _add_entry(text, entry, with_notes)
        if minor:
            text.gap()
            text.add(f"Minor ones, shown in full if you name them: {', '.join(minor)}.", 2)
    return str(text)


def _add_entry(text: Text, entry: Entry, with_notes: bool) -> None:
    facts = [entry.operator]
    if entry.falls_back_to:
        facts.append(f"falls back to {entry.falls_back_to}")
    if entry.states_preference:
        facts.append("counts only if a group names it")
    elif entry.skips_star:
        facts.append("skips the * group")
    if entry.may_ignore and entry.caveat:
        facts.append(entry.caveat)
    text.labelled((entry.token, "title"), f"({'; '.join(facts)})", 2)
    text.fact("if blocked", entry.cost, indent=4, pad=12)
    source = f"{entry.source_url} ({_SURENESS[entry.source_kind]})"
    text.fact("source", source, indent=4, pad=12)
    if with_notes and entry.note:
        text.fact("note", entry.note, indent=4, pad=12)
