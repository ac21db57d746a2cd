"""A watched site's expectations. Each is an event when it begins to fail, and not again."""

from collections.abc import Sequence
from datetime import timedelta

from maycrawl.app.watch.events import MOST_DETAILS, cause_of
from maycrawl.app.watch.records import Event, ListRead, Snapshot, Standing, ago
from maycrawl.judge.expectations.live import HOME_GUARD
from maycrawl.judge.expectations.run import GateCheck, PlannedCheck
from maycrawl.outcome import messages
from maycrawl.wording import count, first_few

_LISTS_READ_EVERY = timedelta(days=1)
_HOME_UNSEEN = "The home page cannot be seen, so a noindex on it would go unnoticed."
_HOME_LOST = "The home page cannot be indexed: it has a noindex, or redirects into a block."


def due_lists(
    planned: Sequence[PlannedCheck], now: Snapshot, before: Standing
) -> list[PlannedCheck]:
    """Those that have not been read whole since the file changed, or for a day."""
    lists = [check for check in planned if check.reads_a_list]
    if now.is_down or not lists:
        return []
    gist, yesterday = now.gist, ago(_LISTS_READ_EVERY)
    reads = before.lists_read.items()
    fresh = {name for name, read in reads if read.gist == gist and read.time >= yesterday}
    return [check for check in lists if check.name not in fresh]


def run_checks(
    planned: Sequence[PlannedCheck], now: Snapshot, before: Standing
) -> tuple[Standing, list[Event]]:
    """Names that are not among these checks are another configuration's, and stay as they are."""
    failing, unchecked = set(before.failing), set(before.unchecked)
    lists_read = dict(before.lists_read)
    began: dict[str, str] = {}
    lapsed: dict[str, str] = {}
    for check in planned:
        name = check.name
        failure, urls, error = _first_trouble(check)
        # One URL that is known to be blocked must not hide five hundred more.
        urls_told = lists_read[name].urls_told if name in lists_read else urls
        if failure and (name not in failing or urls >= 2 * urls_told):
            began[name] = f"{failure} (before: {urls_told:,})" if name in failing else failure
            urls_told = urls
        elif error and not failure and name not in unchecked:
            lapsed[name] = error
        if failure:
            failing.add(name)
        elif not error:
            failing.discard(name)
        if error:
            unchecked.add(name)
        else:
            unchecked.discard(name)
        if check.reads_a_list:
            lists_read[name] = ListRead("" if error else now.gist, now.last_seen, urls_told)
    events = _told("expectations-failed", "began to fail", began)
    events += _told("undecided", "could not be checked", lapsed)
    return Standing(sorted(failing), sorted(unchecked), lists_read), events


def guard_home(guard: GateCheck | None, before: Standing) -> tuple[Standing, list[Event]]:
    """A home page that was not seen stands as it did."""
    others = [name for name in before.failing if name != HOME_GUARD]
    was_lost = HOME_GUARD in before.failing
    if guard is None:
        return before._replace(failing=others), []
    seen = [name for name in before.unchecked if name != HOME_GUARD]
    if causes := messages(guard.problems, "warning"):
        unseen = Event("home-page-unseen", False, _HOME_UNSEEN, causes)
        is_news = HOME_GUARD not in before.unchecked
        return before._replace(unchecked=sorted([*seen, HOME_GUARD])), [unseen] * is_news
    before = before._replace(unchecked=seen)
    if guard.problems or bool(guard.failures) == was_lost:
        return before, []
    if was_lost:
        back = Event("home-page-back", False, "The home page can be indexed again.")
        return before._replace(failing=others), [back]
    details = [failure.message for failure in guard.failures]
    lost = Event("home-page-lost", True, _HOME_LOST, details, checks=[HOME_GUARD])
    return before._replace(failing=sorted([*others, HOME_GUARD])), [lost]


def _first_trouble(planned: PlannedCheck) -> tuple[str, int, str]:
    """A failure, how many URLs fail, and an error that kept it from checking everything."""
    try:
        check = planned.run()
    except Exception as error:  # one check must not hide what the others find
        return "", 0, cause_of(error)
    failure = check.failures[0].message if check.failures else ""
    urls = sum(one.urls for one in check.failures) if planned.reads_a_list else 1
    return failure, urls, next(iter(messages(check.problems, "error")), "")


def _told(kind: str, words: str, found: dict[str, str]) -> list[Event]:
    """One event for all of these expectations, if there are any."""
    if not found:
        return []
    message = f"{count(len(found), 'expectation')} {words}."
    details = [f"{name}: {why.removeprefix(f'{name}: ')}" for name, why in found.items()]
    return [Event(kind, True, message, first_few(details, MOST_DETAILS), checks=list(found))]
