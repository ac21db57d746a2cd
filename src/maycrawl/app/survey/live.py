"""Fetches many sites' files at once, and only a few at once from any one owner."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

from maycrawl.gather.net.fetcher import Answer, Fetcher, answer_of
from maycrawl.gather.net.robots_file import robots_request
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.site.served import Reach, Served

_AT_ONCE, _AT_ONCE_FROM_AN_OWNER = 48, 4


def answers(sites: Sequence[tuple[str, Reach]], fetcher: Fetcher) -> Iterator[tuple[str, Answer]]:
    """As they come."""
    waiting: defaultdict[str, deque[tuple[str, Reach]]] = defaultdict(deque)
    for site in sites:
        waiting[_owner(site[0])].append(site)
    turns = deque(list(waiting) * _AT_ONCE_FROM_AN_OWNER)
    running: dict[Future[Served], str] = {}
    try:
        while turns or running:
            while turns and len(running) < _AT_ONCE:
                if queue := waiting[turns.popleft()]:
                    origin, reach = queue.popleft()
                    running[fetcher.submit(robots_request(origin + ROBOTS_PATH, reach))] = origin
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                origin = running.pop(future)
                turns.append(_owner(origin))
                yield origin, answer_of(future)
    finally:
        for future in running:
            future.cancel()


def _owner(origin: str) -> str:
    """Roughly the registered domain. A wrong guess only makes it slower."""
    labels = origin.partition("//")[2].partition(":")[0].split(".")
    if not labels[-1].isalpha():
        return origin
    is_under_a_country = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
    return ".".join(labels[-3 if is_under_a_country else -2 :])
