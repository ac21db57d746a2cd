"""A digest as text that fits a service's limit and means nothing to its markup."""

import re
from collections.abc import Callable
from itertools import zip_longest

from maycrawl.app.watch.digest import Digest
from maycrawl.wording import shorten

_MORE = "More: maycrawl history"
_MOST_LINES = 60
# Chat services read these as mentions, links or emphasis, and share no way to escape them.
_LOOK_ALIKES = str.maketrans(
    "<>@[]*`~|&", "\u2039\u203a\uff20\uff3b\uff3d\u2217\u02cb\u223c\u00a6\uff06"
)


def inert(text: str) -> str:
    text = "".join(c if c.isprintable() else "\ufffd" for c in text).translate(_LOOK_ALIKES)
    text = re.sub(r"(?<![^\W_])_|_(?![^\W_])", "\uff3f", text)
    return re.sub(r":(?=//)|(?<=\bwww)\.", lambda mark: mark[0] + "\u2060", text)


def body_of(digest: Digest, fits: Callable[[str], bool], has_title: bool) -> str:
    """Every headline gets room before any detail does. The site's own URL stays a link."""
    headlines = [f"{event.time} {event.kind}: {inert(event.message)}" for event in digest.current]
    headlines += map(inert, digest.over_in_words)
    details = [
        [((block, 1 + number), f"- {inert(detail)}") for number, detail in enumerate(event.details)]
        for block, event in enumerate(digest.current)
    ]
    # Each line with its place in the message, in the order in which they get room.
    wanted = [((block, 0), line) for block, line in enumerate(headlines)]
    wanted += [line for turn in zip_longest(*details) for line in turn if line]
    heading = [digest.subject] if has_title else []

    def joined(lines: list[tuple[tuple[int, int], str]], *ending: str) -> str:
        return "\n".join([*heading, *(line for _, line in sorted(lines)), *ending])

    if len(wanted) <= _MOST_LINES and fits(whole := joined(wanted)):
        return whole
    for size in range(min(len(wanted) - 1, _MOST_LINES), 0, -1):
        if fits(body := joined(wanted[:size], _MORE)):
            return body
    worst = inert((digest.current or digest.over)[0].message)
    shorter = (shorten(worst, size) for size in range(len(worst), 3, -1))
    return next(filter(fits, shorter), digest.kinds[0])
