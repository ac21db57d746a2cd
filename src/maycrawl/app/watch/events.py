"""What a new answer from a site means, given the earlier ones."""

from collections.abc import Sequence
from functools import partial

from maycrawl.app.watch.records import Event, Snapshot
from maycrawl.app.watch.store import Store
from maycrawl.errors import MaycrawlError
from maycrawl.judge.expectations.model import Expectation
from maycrawl.judge.expectations.run import site_block_failures
from maycrawl.proofs.changes import Change
from maycrawl.proofs.diff import diff
from maycrawl.proofs.diff_summary import Section
from maycrawl.site.robots_file import status_meaning
from maycrawl.wording import count, first_few, listing, shorten

MOST_DETAILS = 8
_MOST_CHANGES_KEPT = 200


def reference_for(store: Store, site: str, current: Snapshot) -> Snapshot | None:
    """What an answer is compared with: the last proper file, or else the last that did not fail."""
    latest = partial(store.latest, site, before=current.version)
    previous = latest()
    prefers_a_file = current.state == "ok" or (previous is not None and previous.is_down)
    return (latest("ok") if prefers_a_file else None) or latest("ok", "html", "missing")


def unreachable(snapshot: Snapshot) -> Event:
    message = (
        "We could not connect. If crawlers cannot either, they take that as a server error and "
        "stop crawling the site. The fault may also be on our side."
    )
    return Event("unreachable", True, message, [snapshot.error or ""])


def unreachable_everywhere(snapshot: Snapshot, sites: int) -> Event:
    message = (
        f"We could not connect to any of the {sites:,} watched sites, so the fault is probably in "
        "our own network, or in something that they all share."
    )
    return Event("unreachable", True, message, [snapshot.error or ""], is_everywhere=True)


def events_for(
    previous: Snapshot | None,
    reference: Snapshot | None,
    current: Snapshot,
    expectations: Sequence[Expectation],
) -> list[Event]:
    """For an answer that differs from the previous one."""
    was = previous.state if previous else None
    if current.state == "unreachable":
        return [unreachable(current)]
    if current.state == "failing":
        # 503 after 500 is the same outage, but 429 means something else to most crawlers.
        was_limited = previous is not None and previous.status == 429
        is_news = was != "failing" or was_limited != (current.status == 429)
        message = f"The file {status_meaning(current.status or 0)}."
        return [Event("server-error" if is_news else "edited", is_news, message)]

    was_down = was in ("failing", "unreachable")
    recovered = Event("recovered", True, f"The site answers again (HTTP {current.status}).")
    if reference is None:
        baseline = _baseline(current, expectations)
        return [recovered, *baseline] if was_down else baseline
    if current.state == "missing" and reference.state != "missing":
        message = f"The file {status_meaning(current.status or 0)}."
        return [compared(reference, current, "vanished", message)]
    if current.state == "html" and reference.state != "html":
        return [compared(reference, current, "html", "The file has turned into an HTML page.")]
    is_file_again = current.state == "ok" and was != "ok" and reference.state == "ok"
    events = [recovered] if was_down or is_file_again else []
    change = compared(reference, current)
    if change.kind == "undecided":
        return [*events, change, *if_blocked(current, expectations, "The site is blocked.")]
    if change.changes:
        return [*events, change]
    told = [change] if change.kind == "instructions-changed" else []
    if events:
        still = if_blocked(current, expectations, "The site is blocked, as it was before.")
        return [*events, *told, *still]
    return told or [Event("edited", False, "The file changed, but not what crawlers may do.")]


def _baseline(current: Snapshot, expectations: Sequence[Expectation]) -> list[Event]:
    if current.is_refused:
        refused = f"The site answered HTTP {current.status}, so its rules have not been seen."
        hint = "Check the password or --header, or let maycrawl through the firewall."
        return [Event("baseline", False, "First seen."), Event("undecided", True, refused, [hint])]
    what = {"missing": "there is no file", "html": "it is an HTML page"}.get(current.state)
    message = f"First seen: {what or count(len(current.body), 'byte')} (HTTP {current.status})."
    blocked = if_blocked(current, expectations, "The site is already blocked.")
    return [Event("baseline", False, message), *blocked]


def if_blocked(current: Snapshot, expectations: Sequence[Expectation], words: str) -> list[Event]:
    try:
        failures = site_block_failures(current.robots, expectations)
    except Exception as error:  # whatever went wrong, silence would be an all-clear
        message = "It could not be proved that the site is open."
        return [Event("undecided", True, message, [cause_of(error)])]
    details = [failure.message for failure in failures]
    return [Event("site-blocked", True, words, details)] if failures else []


def compared(old: Snapshot, new: Snapshot, kind: str = "access-changed", words: str = "") -> Event:
    try:
        result = diff(old.robots, new.robots)
    except Exception as error:
        if kind == "access-changed":
            kind, words = "undecided", "The file changed, and the effect could not be proved."
        return Event(kind, True, words, [cause_of(error)])
    if kind == "access-changed" and result.equivalent and result.instruction_changes:
        kind = "instructions-changed"
    told = [change.words() for change in result.instruction_changes]
    # Each sort of news keeps some room, however much there is of the other.
    room = MOST_DETAILS - min(len(told), MOST_DETAILS // 2)
    details = first_few([_section_words(section) for section in result.sections], room)
    details += first_few(told, max(MOST_DETAILS - len(details), MOST_DETAILS // 2))
    kept = [_stored_change(change) for change in result.changes[:_MOST_CHANGES_KEPT]]
    return Event(kind, True, words or result.headline, details, kept)


def _section_words(section: Section) -> str:
    examples = [
        shorten(change.example) + (f" (line {change.new_line})" if change.new_line else "")
        for change in section.changes
    ]
    return f"{section.title}: {listing(examples, 5)}. {shorten(section.changes[0].cause, 200)}"


def _stored_change(change: Change) -> dict[str, object]:
    """Part of the database's format."""
    names = "agents direction example old_line new_line old_rule new_rule cause sweeping".split()
    no_real_urls: dict[str, object] = {"urls": None, "weight": None, "examples": []}
    return {name: getattr(change, name) for name in names} | no_real_urls


def cause_of(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "maycrawl ran out of memory."
    return str(error) if isinstance(error, MaycrawlError) else f"internal error: {error!r}"
