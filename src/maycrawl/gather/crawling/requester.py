"""Sends requests at a site's pace, and tries a failed one again."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Generic, Protocol, TypeVar

from maycrawl.abandonment import stop_if_abandoned
from maycrawl.errors import FetchError, PrivateAddressError
from maycrawl.gather.crawling.pace import LONGEST_WAIT, Pace, retry_after
from maycrawl.gather.net.fetcher import Answer, answer_of
from maycrawl.gather.net.messages import Request
from maycrawl.site.served import Served

_MOST_TRIES_AFTER_A_REFUSAL, _MOST_TRIES_AFTER_A_FAULT = 4, 2
_FAILURES_THAT_RAISE_DOUBT = 4
_JOBS_AHEAD, _MOST_BYTES_WAITING = 32, 64_000_000


class Server(Protocol):
    """A Fetcher, or a Folder."""

    def submit(self, request: Request) -> Future[Served]: ...


class HasRequest(Protocol):
    @property
    def request(self) -> Request: ...


Job = TypeVar("Job", bound=HasRequest)


class GaveUpError(Exception):
    """The site is down, or has asked to be left alone. The message says which."""


@dataclass
class _Turn(Generic[Job]):
    job: Job
    tries: int = 0
    answer: Answer | None = None


class Requester(Generic[Job]):
    def __init__(self, server: Server, pace: Pace, is_patient: bool) -> None:
        """Unless it is patient, a failure is final and slows nothing."""
        self.server = server
        self.pace = pace
        self.pulse: Request | None = None
        """A request that is known to have worked."""
        self.is_patient = is_patient
        self.deadline = math.inf
        self._line: deque[_Turn[Job]] = deque()
        self._unsent: deque[_Turn[Job]] = deque()
        self._running: dict[Future[Served], _Turn[Job]] = {}
        self._finished: SimpleQueue[Future[Served]] = SimpleQueue()

    def answers(self, next_job: Callable[[], Job | None]) -> Iterator[tuple[Job, Answer]]:
        """Ends when nothing is under way and there is no next job.

        Answers come in the order of their jobs, and jobs are drawn a fixed number ahead. So what
        a crawl finds does not depend on which answer happened to arrive first.
        """
        try:
            while True:
                while len(self._line) < _JOBS_AHEAD and (job := next_job()):
                    self._line.append(turn := _Turn(job))
                    self._unsent.append(turn)
                if not self._line:
                    return
                self._send_what_is_due()
                while (answer := self._line[0].answer) is None:
                    self._wait()
                    self._send_what_is_due()
                yield self._line.popleft().job, answer
        except (GaveUpError, KeyboardInterrupt):
            yield from ((turn.job, turn.answer) for turn in self._line if turn.answer is not None)
            raise
        finally:
            for future in self._running:
                future.cancel()

    def _may_send(self) -> bool:
        if not self._unsent or len(self._running) >= self.pace.at_once:
            return False
        waiting = (turn.answer.body for turn in self._line if isinstance(turn.answer, Served))
        return not self._running or sum(map(len, waiting)) < _MOST_BYTES_WAITING

    def _send_what_is_due(self) -> None:
        while self._may_send() and not self.pace.seconds_to_wait:
            self.pace.take_turn()
            future = self.server.submit(self._unsent[0].job.request)
            self._running[future] = self._unsent.popleft()
            future.add_done_callback(self._finished.put)

    def _wait(self) -> None:
        stop_if_abandoned()
        if (left := self.deadline - time.monotonic()) < 0:
            raise GaveUpError(f"{self._line[0].job.request.url} did not answer in time")
        pause = self.pace.seconds_to_wait if self._may_send() else 1
        with suppress(Empty):
            future = self._finished.get(timeout=min(pause, left, 1))
            while True:
                self._receive(self._running.pop(future), answer_of(future))
                future = self._finished.get_nowait()

    def _receive(self, turn: _Turn[Job], answer: Answer) -> None:
        response = answer if isinstance(answer, Served) else None
        is_final = not self.is_patient or isinstance(answer, PrivateAddressError)
        if is_final or not self.pace.note(response):
            turn.answer = answer
            return
        if (seconds := retry_after(response)) > LONGEST_WAIT:
            raise GaveUpError(f"the site asked for a pause of {seconds:,.0f} seconds")
        is_refusal = response is not None and response.status in (429, 503)
        turn.tries += 1
        if turn.tries < (_MOST_TRIES_AFTER_A_REFUSAL if is_refusal else _MOST_TRIES_AFTER_A_FAULT):
            self._unsent.appendleft(turn)
        else:
            turn.answer = answer
        if self.pace.failures >= _FAILURES_THAT_RAISE_DOUBT and self.pulse and not self._running:
            self._feel_pulse(self.pulse)

    def _feel_pulse(self, pulse: Request) -> None:
        """Tells a run of broken pages from a site that is down."""
        time.sleep(self.pace.take_turn())
        answer = answer_of(self.server.submit(pulse))
        if isinstance(answer, FetchError):
            raise GaveUpError(f"the site stopped answering. {str(answer).rstrip('.')}")
        if self.pace.note(answer):
            raise GaveUpError(f"the site keeps answering HTTP {answer.status}")
