"""Lets a server drop work that nobody waits for any more."""

from contextvars import ContextVar
from threading import Event

abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)
"""The server gives each request's work an event, and sets it when the client has gone."""


class AbandonedError(BaseException):
    """Like KeyboardInterrupt, it passes the handlers that contain a fault."""


def stop_if_abandoned() -> None:
    if (event := abandoned.get()) and event.is_set():
        raise AbandonedError
