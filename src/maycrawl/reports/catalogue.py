"""The output of `crawlers`."""

from collections.abc import Sequence

from maycrawl.crawlers.catalogue import CONTROL, PURPOSES, SETS, USAGE_TOKEN, Entry
from maycrawl.reports.terminal import Text

_SURENESS = {"vendor": "the operator's own page", "secondary": "second-hand"}


def entry_fields(entry: Entry) -> dict[str, object]:
    return {**entry._asdict(), "kind": "switch" if entry.is_switch else "crawler"}


def catalogue_text(entries: Sequence[Entry], with_notes: bool) -> str:
    text = Text()
    for purpose, title in PURPOSES.items():
        listed = [entry for entry in entries if entry.purpose == purpose]
        if not listed:
            continue
        sets = [name for name, purposes in SETS.items() if purpose in purposes and name != "@all"]
        remark = ": switches that send no requests" if purpose == CONTROL else ""
        text.gap()
        text.add(f"{title}{remark} ({', '.join(sets or ['@all'])})", style="title")
        for entry in listed:
            text.gap()
            _add_entry(text, entry, with_notes)
    return str(text)


def _add_entry(text: Text, entry: Entry, with_notes: bool) -> None:
    facts = [entry.operator]
    if entry.falls_back_to:
        facts.append(f"falls back to {entry.falls_back_to}")
    if entry.token == USAGE_TOKEN:
        facts.append("no group means no preference")
    elif entry.crawler.skips_star:
        facts.append("skips the * group")
    if entry.may_ignore and entry.caveat:
        facts.append(entry.caveat)
    text.labelled((entry.token, "title"), f"({'; '.join(facts)})", 2)
    text.labelled(("if blocked", "note"), entry.cost, 4, pad=12)
    source = f"{entry.source_url} ({_SURENESS[entry.source_kind]})"
    text.labelled(("source", "note"), source, 4, pad=12)
    if with_notes:
        text.labelled(("note", "note"), entry.note, 4, pad=12)
