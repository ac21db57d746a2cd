"""Runs the same work on many items: here, on this machine's cores, or on a Dask cluster."""

import gc
import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from maycrawl import advice
from maycrawl.errors import FetchError, InputError, InternalError, MaycrawlError
from maycrawl.protocol.urls import without_passwords_in

Item = TypeVar("Item")
Result = TypeVar("Result")

_CONNECT_TIMEOUT = 10
PATIENCE = 60
"""Seconds that a cluster may go without any worker."""


class Lost(NamedTuple):
    """Stands for the result of work that failed. The other items are still done."""

    cause: str


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def results_of(
    work: Callable[[Item], Result], items: Sequence[Item], processes: int, scheduler: str | None
) -> Iterator[tuple[int, Result | Lost]]:
    """Each item's position and result, as they finish. Work, items and results are pickled."""
    guarded = partial(_guarded, advice.wording.get(), work)
    if scheduler:
        return _on_dask(guarded, items, scheduler)
    if min(processes, len(items)) > 1:
        return _on_cores(guarded, items, min(processes, len(items)))
    return enumerate(map(guarded, items))


def _guarded(
    wording: Mapping[advice.Advice, str] | None, work: Callable[[Item], Result], item: Item
) -> Result | Lost:
    advice.wording.set(wording)
    try:
        return work(item)
    except (MaycrawlError, OSError) as error:
        return Lost(without_passwords_in(str(error)))
    except MemoryError:
        return Lost("A worker ran out of memory.")
    except Exception as fault:
        return Lost(f"It met an {InternalError.of(fault)}")


def _finished(
    pool: Executor,
    work: Callable[[Item], Result],
    items: Sequence[Item],
    due: deque[int],
    room: Callable[[], int],
) -> Iterator[tuple[int, Future[Result]]]:
    """Only as many are under way as there is room for. If the pool breaks, the rest stay due."""
    running: dict[Future[Result], int] = {}
    is_broken = False
    while running or (due and not is_broken):
        most = room()
        try:
            while due and not is_broken and len(running) < most:
                future = pool.submit(work, items[due[0]])
                running[future] = due.popleft()
        except BrokenExecutor:
            is_broken = True
        for future in wait(running, 1, FIRST_COMPLETED).done:
            yield running.pop(future), future


def _on_cores(
    work: Callable[[Item], Result | Lost], items: Sequence[Item], processes: int
) -> Iterator[tuple[int, Result | Lost]]:
    """A process that dies takes the pool with it, so what was under way is tried again alone."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    due, suspects = deque(range(len(items))), deque[int]()
    while due or suspects:
        is_alone = bool(suspects)
        size, room = (1, 1) if is_alone else (processes, 2 * processes)
        context = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        pool = ProcessPoolExecutor(size, context, _start_process, gc.get_threshold())
        try:
            for number, future in _finished(pool, work, items, suspects or due, partial(int, room)):
                if not isinstance(future.exception(), BrokenExecutor):
                    yield number, future.result()
                elif is_alone:
                    yield number, Lost("The process that worked on it was killed, twice.")
                else:
                    suspects.append(number)
        finally:
            pool.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """A fork need not load everything again, but would inherit any lock that a thread holds."""
    threads = Path("/proc/self/task")  # unlike `threading`, it also knows those of C libraries
    return threads.is_dir() and len(list(threads.iterdir())) == 1


def _start_process(*thresholds: int) -> None:
    """It ends at Ctrl-C without a traceback, and when the command is killed.

    It looks for cycles as seldom as its parent does.
    """
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _on_dask(
    work: Callable[[Item], Result | Lost], items: Sequence[Item], scheduler: str
) -> Iterator[tuple[int, Result | Lost]]:
    """Dask itself hands a lost worker's items to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "maycrawl[cluster]"') from None
    for name in ("distributed", "tornado.application"):  # they log what is raised below as well
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(scheduler, timeout=_CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FetchError(f"Cannot reach the scheduler {scheduler}: {error}") from None
    last_staffed = time.monotonic()

    def room() -> int:
        nonlocal last_staffed
        if client.status != "running":
            raise FetchError(f"The connection to the scheduler {scheduler} was lost.")
        if threads := sum(client.nthreads().values()):
            last_staffed = time.monotonic()
        elif time.monotonic() - last_staffed > PATIENCE:
            raise FetchError(f"The scheduler {scheduler} has had no worker for {PATIENCE} seconds.")
        return 4 * max(threads, 1)

    with client:
        pool, due = client.get_executor(pure=False), deque(range(len(items)))
        for number, future in _finished(pool, work, items, due, room):
            if future.cancelled() or future.exception():
                cause = "cancelled" if future.cancelled() else repr(future.exception())
                yield number, Lost(f"The cluster could not do it: {cause[:300]}")
            else:
                yield number, future.result()
