"""One event loop in a thread of its own, so that connections outlive any single call."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
Key = TypeVar("Key")

_loops: dict[int, asyncio.AbstractEventLoop] = {}
"""By process id, since a forked child does not inherit the thread."""


def event_loop() -> asyncio.AbstractEventLoop:
    if os.getpid() not in _loops:
        fresh = asyncio.new_event_loop()
        fresh.set_exception_handler(_report)
        if _loops.setdefault(os.getpid(), fresh) is fresh:
            threading.Thread(target=fresh.run_forever, name="maycrawl-net", daemon=True).start()
        else:
            fresh.close()
    return _loops[os.getpid()]


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Users of the library need not close a cache: its connections end with it."""
    if not context["message"].startswith("Unclosed "):
        loop.default_exception_handler(context)


def in_thread(work: Callable[[], T]) -> Future[T]:
    """A daemon thread: a pool's would keep the process waiting on work that is stuck."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work_and_report() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work_and_report, daemon=True).start()
    return future


def as_finished(
    started: Iterator[tuple[Key, Future[T]]], at_once: int
) -> Iterator[tuple[Key, Future[T]]]:
    """Draws from `started` only while fewer than `at_once` are under way."""
    running: dict[Future[T], Key] = {}
    try:
        while True:
            for key, future in islice(started, at_once - len(running)):
                running[future] = key
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future
    finally:
        for future in running:
            future.cancel()
