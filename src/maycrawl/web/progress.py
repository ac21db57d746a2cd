"""How far a request's work has come. A client that accepts JSON lines is told as it goes."""

from collections.abc import Callable
from contextvars import ContextVar

from maycrawl.abandonment import stop_if_abandoned


class JobProgress:
    words = ""
    fraction: float | None = None


current: ContextVar[JobProgress] = ContextVar("progress")


def report(words: str, fraction: float | None = None) -> None:
    stop_if_abandoned()
    if progress := current.get(None):
        progress.words, progress.fraction = words, fraction


def reporter(words: str) -> Callable[[float], None]:
    return lambda fraction: report(words, fraction)
