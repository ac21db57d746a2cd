"""When the next request to a site may go out."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from maycrawl.site.served import Served

DEFAULT_RATE = 4.0
LONGEST_WAIT = 120.0
"""A site that asks for a longer pause is left alone."""
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0
_SLOWED_AT_LEAST, _SLOWED_AT_MOST, _RECOVERY = 0.25, 10.0, 0.9
_MOST_AT_ONCE = 8
_DELAY_WORTH_A_NOTE = 2


class Pace:
    def __init__(self, rate: float = 0, crawl_delay: float = 0) -> None:
        """A rate of 0 means no limit."""
        self._usual = self._interval = max(1 / rate if rate else 0, crawl_delay)
        at_this_rate = min(round(rate / 2), _MOST_AT_ONCE) if rate else _MOST_AT_ONCE
        self._at_once = 1 if crawl_delay else at_this_rate
        self.slow_words = ""
        """To tell the user why it takes long. They follow the site's name."""
        if crawl_delay >= _DELAY_WORTH_A_NOTE:
            self.slow_words = (
                f"asks for {crawl_delay:g} seconds between requests, so this will be slow."
            )
        self._next = 0.0
        self.failures = 0
        """In a row."""

    @property
    def at_once(self) -> int:
        return 1 if self.failures else max(self._at_once, 1)

    @property
    def seconds_to_wait(self) -> float:
        return max(self._next - time.monotonic(), 0)

    def take_turn(self) -> float:
        """The seconds until the turn that the caller now holds."""
        wait = self.seconds_to_wait
        self._next = time.monotonic() + wait + self._interval
        return wait

    def note(self, response: Served | None) -> bool:
        """True if it is a failure. None stands for no answer."""
        if response and response.status < 500 and response.status != 429:
            self.failures = 0
            self._interval = max(self._usual, self._interval * _RECOVERY)
            return False
        self.failures += 1
        if response and response.status in (429, 503):
            slower = min(max(2 * self._interval, _SLOWED_AT_LEAST), _SLOWED_AT_MOST)
            self._interval = max(slower, self._usual)
        pause = min(_FIRST_PAUSE * 2 ** min(self.failures - 1, 10), _LONGEST_PAUSE)
        self._next = max(self._next, time.monotonic() + max(pause, retry_after(response)))
        return True


def retry_after(response: Served | None) -> float:
    value = response.header("retry-after").strip() if response else ""
    if value.isascii() and value.isdigit():
        return float(value[:12])
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
