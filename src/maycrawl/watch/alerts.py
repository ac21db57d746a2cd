"""Sends what is owed, through Apprise. A notification URL is never shown or stored."""

import re
from collections.abc import Iterable, Sequence

from maycrawl.errors import InputError
from maycrawl.watch.records import Event
from maycrawl.watch.store import Store
from maycrawl.wording import count

_GIVE_UP_AFTER = 5
_MOST_EVENTS_A_MESSAGE = 10
# Chat services read these as mentions, links or emphasis, and share no way to escape them.
_LOOK_ALIKES = str.maketrans(
    "<>@[]*`~|&", "\u2039\u203a\uff20\uff3b\uff3d\u2217\u02cb\u223c\u00a6\uff06"
)


def inert(text: str) -> str:
    text = "".join(c if c.isprintable() else "\ufffd" for c in text).translate(_LOOK_ALIKES)
    text = re.sub(r"(?<![^\W_])_|_(?![^\W_])", "\uff3f", text)
    return re.sub(r":(?=//)|(?<=\bwww)\.", lambda mark: mark[0] + "\u2060", text)


def message_for(events: Sequence[Event]) -> tuple[str, str]:
    """A title and a body. The site's URL is the user's own, so it stays a link."""
    lines = []
    for event in events[-_MOST_EVENTS_A_MESSAGE:]:
        lines.append(f"{event.time} {event.kind}: {inert(event.message)}")
        lines += [f"- {inert(detail)}" for detail in event.details]
    if earlier := len(events[:-_MOST_EVENTS_A_MESSAGE]):
        lines.append(f"And {count(earlier, 'earlier event')}; see maycrawl history.")
    kinds = ", ".join(dict.fromkeys(event.kind for event in events))
    return f"{events[0].site}: {kinds}", "\n".join([events[0].site, *lines])


class Target:
    def __init__(self, url: str, number: int) -> None:
        import apprise

        self.name = f"notification URL {number}"
        self._url = url
        self._sender = apprise.Apprise()
        if not self._sender.add(url):
            raise InputError(
                f"Apprise does not understand {self.name}. A plain webhook is json://HOST/PATH, "
                "or jsons:// for HTTPS."
            )

    def fingerprint(self, store: Store) -> str:
        return store.fingerprint(self._url)

    def send(self, events: Sequence[Event]) -> bool:
        title, body = message_for(events)
        kind = "success" if events[-1].kind == "recovered" else "warning"
        return bool(
            self._sender.notify(body=body, title=title, notify_type=kind, body_format="text")
        )


def deliver(store: Store, sites: Iterable[str], targets: dict[str, Target]) -> list[str]:
    """One message for each site and target. Returns a warning for each target that failed."""
    failures = dict.fromkeys(targets, 0)
    in_a_row = dict.fromkeys(targets, 0)
    for site in sites if targets else ():
        store.hand_over(site, targets)
        for fingerprint, target in targets.items():
            if not (events := store.undelivered(site, fingerprint)):
                continue
            # A service that is down would otherwise cost a time-out for every site.
            if in_a_row[fingerprint] < _GIVE_UP_AFTER and target.send(events):
                store.mark_delivered(events, fingerprint)
                in_a_row[fingerprint] = 0
            else:
                failures[fingerprint] += 1
                in_a_row[fingerprint] += 1
    return [
        f"Could not deliver {count(number, 'alert')} to {targets[fingerprint].name}; "
        "kept for the next poll."
        for fingerprint, number in failures.items()
        if number
    ]
