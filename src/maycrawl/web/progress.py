"""How far a request's work has come. A client that accepts JSON lines is told as it goes."""

import secrets
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from weakref import WeakValueDictionary

from maycrawl.abandonment import stop_if_abandoned


@dataclass(eq=False)
class JobProgress:
    on_report: Callable[[str, float | None], None] = lambda words, fraction: None
    words: str = ""
    fraction: float | None = None
    job: str | None = None
    """Set once the work can be stopped and keep its results. Only its client learns it."""
    must_stop: bool = False


_stoppable: WeakValueDictionary[str, JobProgress] = WeakValueDictionary()
current: ContextVar[JobProgress] = ContextVar("progress")


def report(words: str, fraction: float | None = None) -> None:
    stop_if_abandoned()
    if progress := current.get(None):
        progress.words, progress.fraction = words, fraction
        progress.on_report(words, fraction)


def reporter(words: str) -> Callable[[float], None]:
    return lambda fraction: report(words, fraction)


def ask_to_stop(job: str) -> None:
    if progress := _stoppable.get(job):
        progress.must_stop = True


class Counting:
    """For work on URLs, which takes an interruption as the wish for the results so far."""

    def __init__(self, words: str) -> None:
        """The words have places for how many are done, and how many there are."""
        self._sentences = [words]
        self._progress = current.get(JobProgress())
        self._progress.job = secrets.token_urlsafe()
        _stoppable[self._progress.job] = self._progress

    def note(self, words: str) -> None:
        self._sentences.append(words)

    def count(self, done: int, known: int) -> None:
        first, *notes = self._sentences
        known = max(known, done, 1)
        report(" ".join([first.format(f"{done:,}", f"{known:,}"), *notes]), done / known)
        if self._progress.must_stop:
            self._progress.must_stop = False
            raise KeyboardInterrupt
