"""Follows URLs through their redirects. Each is asked for once, at its own host's pace."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from contextvars import copy_context
from functools import partial
from threading import Event
from typing import NamedTuple

from maycrawl.errors import FetchError, InputError
from maycrawl.gather.crawling.actions import acts
from maycrawl.gather.crawling.documents import may_be_html, read_step
from maycrawl.gather.crawling.pace import DEFAULT_RATE, Pace
from maycrawl.gather.crawling.requester import GaveUpError, Requester
from maycrawl.gather.net.background import as_finished, in_thread
from maycrawl.gather.net.fetcher import Answer
from maycrawl.gather.net.messages import Request
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.gather.net.robots_file import robots_request
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.site.served import READ_BY_GOOGLE, Reach
from maycrawl.site.steps import ACTS, MOST_HOPS, Step
from maycrawl.wording import shorten

_HOSTS_AT_ONCE = 8


class Manners(NamedTuple):
    rate: float = DEFAULT_RATE
    is_patient: bool = True
    """It keeps to a Crawl-delay, and tries a failed request again."""
    limit: int = READ_BY_GOOGLE
    on_progress: Callable[[int, int], None] = lambda done, known: None
    on_note: Callable[[str], None] = lambda message: None


class _Ask(NamedTuple):
    request: Request
    hops: int = 0


class Follower:
    def __init__(self, live: OriginFiles, manners: Manners) -> None:
        """It adds the robots.txt of each host on the way to `live`."""
        self.live = live
        self.manners = manners
        self.steps: defaultdict[str, dict[str, Step]] = defaultdict(dict)
        """By the crawler whose name was borrowed, or "" for our own."""
        self.interrupted = Event()
        self._paces: dict[str, Pace] = {}
        self._alike: dict[Step, Step] = {}
        self._done = self._known = 0

    def follow(
        self,
        starts: Mapping[str, Reach],
        token: str = "",
        may_ask: Callable[[str], bool] = lambda url: True,
    ) -> None:
        """After Ctrl-C, it keeps what it has."""
        due = {url: (reach, 0) for url, reach in starts.items()}
        try:
            while due and not self.interrupted.is_set():
                by_origin: defaultdict[str, dict[str, tuple[Reach, int]]] = defaultdict(dict)
                for url, how in due.items():
                    by_origin[origin_of(url) or ""][url] = how
                self.live.fetch({o: max(same.values())[0] for o, same in by_origin.items()})
                self._known += len(due)
                work = partial(self._follow_on, token=token, may_ask=may_ask)
                started = (
                    (origin, in_thread(partial(copy_context().run, work, origin, same)))
                    for origin, same in by_origin.items()
                )
                due = {}
                for _, elsewhere in as_finished(started, _HOSTS_AT_ONCE):
                    due |= elsewhere.result()
        except KeyboardInterrupt:
            self.interrupted.set()

    def _follow_on(
        self,
        origin: str,
        starts: Mapping[str, tuple[Reach, int]],
        token: str,
        may_ask: Callable[[str], bool],
    ) -> dict[str, tuple[Reach, int]]:
        """Returns the redirects that lead to other hosts."""
        steps, line, elsewhere = self.steps[token], deque(starts.items()), {}
        under_way: set[str] = set()

        def next_ask() -> _Ask | None:
            while line and not self.interrupted.is_set():
                url, (reach, hops) = line.popleft()
                if url in steps or url in under_way or not may_ask(url):
                    self._known -= 1
                elif acts(request_path(url)):
                    self._keep(steps, url, ACTS)
                else:
                    under_way.add(url)
                    request = Request(
                        url,
                        self.manners.limit,
                        reach,
                        follows_redirects=False,
                        wanted_type=may_be_html,
                    )
                    return _Ask(request.sent_as(token), hops)
            return None

        try:
            for ask, answer in self._requester(origin, max(starts.values())[0]).answers(next_ask):
                if self.interrupted.is_set():
                    break
                under_way.remove(url := ask.request.url)
                self._keep(steps, url, step := _step_of(url, answer))
                if step.target and ask.hops < MOST_HOPS and not isinstance(answer, FetchError):
                    if origin_of(step.target) == origin:
                        line.appendleft((step.target, (answer.reach, ask.hops + 1)))
                        self._known += 1
                    else:
                        elsewhere[step.target] = answer.reach, ask.hops + 1
        except GaveUpError as cause:
            given_up = Step(unseen=f"It was not fetched, since {cause}.")
            for url in (*under_way, *(url for url, _ in line)):
                steps.setdefault(url, given_up)
        return elsewhere

    def _requester(self, origin: str, reach: Reach) -> Requester[_Ask]:
        if origin in self.live.failures:
            raise GaveUpError(f"its host gave no robots.txt. {self.live.failures[origin]}"[:-1])
        fetcher, manners = self.live.fetcher, self.manners
        if origin not in self._paces:
            asked = self.live.files[origin].robots.crawl_delay(fetcher.settings.user_agent)
            self._paces[origin] = pace = Pace(manners.rate, asked or 0 if manners.is_patient else 0)
            if pace.slow_words:
                manners.on_note(f"{origin} {pace.slow_words}")
            pace.take_turn()  # robots.txt had the first
        requester = Requester[_Ask](fetcher, self._paces[origin], manners.is_patient)
        requester.pulse = robots_request(origin + ROBOTS_PATH, reach)
        return requester

    def _keep(self, steps: dict[str, Step], url: str, step: Step) -> None:
        """Most answers are alike, and can share their memory."""
        is_common = not (step.target or step.canonical)
        steps[url] = self._alike.setdefault(step, step) if is_common else step
        self._done += 1
        self.manners.on_progress(self._done, self._known)


def _step_of(url: str, answer: Answer) -> Step:
    if isinstance(answer, FetchError):
        return Step(unseen=str(answer).replace(shorten(url), "it"))
    try:
        return read_step(answer)
    except InputError as error:
        return Step(answer.status, unseen=str(error).replace(url, "The page"))
