"""Lets a server drop work that nobody waits for any more."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

Made = TypeVar("Made")

abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)
"""The server gives each request's work an event, and sets it when the client has gone."""


class AbandonedError(BaseException):
    """Like KeyboardInterrupt, it passes the handlers that contain a fault."""


def stop_if_abandoned() -> None:
    if (event := abandoned.get()) and event.is_set():
        raise AbandonedError


def unabandoned(work: Callable[[], Made]) -> Made:
    """For work whose result is kept, and which the next request would only start again."""
    token = abandoned.set(None)
    try:
        return work()
    finally:
        abandoned.reset(token)
