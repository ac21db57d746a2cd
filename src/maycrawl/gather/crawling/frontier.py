"""The pages that are still to be fetched, in an order that no trap can take over."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from maycrawl.site.graph import Link
from maycrawl.site.url_parts import parameters_of, without_parameters
from maycrawl.site.vocabulary import parameter_kind

_LONGEST_PATH, _MOST_SEGMENTS, _MOST_REPEATS = 2000, 20, 3
_MOST_DATE_STEPS, _MOST_QUERY_STEPS, _MOST_FILTERS = 12, 50, 30
_ALIKE_PAGES_THAT_PROVE_NOISE = 3
_NUMBER = re.compile(r"\d+")
_DATED = re.compile(
    r"(?<!\d)(?:19|2[01])\d\d[-/_.]\d\d?(?!\d)|calendar|kalender|agenda"
    r"|[?&][\w-]*(?:date|month|year|week|day)[\w-]*=",
    re.IGNORECASE,
).search
is_no_page = re.compile(
    r"[^?]*\.(?:7z|avi|avif|bz2|css|csv|deb|dmg|docx?|epub|exe|gif|gz|ico|ics|iso|jpe?g|js|json|mov"
    r"|mp[34]|msi|ogg|pdf|png|pptx?|rar|rpm|svg|tar|tgz|tiff?|txt|wav|webm|webp|whl|woff2?|xlsx?|xml"
    r"|xz|zip)(?:\?|$)",
    re.IGNORECASE,
).match


class Due(NamedTuple):
    path: str
    shape: str = ""
    """The path without its numbers and its parameters' values."""
    steps: int = 0
    """How many pages of the same shape led here, one after another."""


def shape_of(path: str) -> str:
    folder, _, query = path.partition("?")
    names = sorted({pair.partition("=")[0] for pair in query.split("&")}) if query else []
    return "?".join([_NUMBER.sub("0", folder), *names])


def _may_be_noise(name: str, value: str) -> bool:
    return parameter_kind(name, value) in ("session", "tracking")


@lru_cache(maxsize=4096)
def _suspects_in(url: str) -> frozenset[tuple[str, str]]:
    """The parameters that by their names make no new page."""
    pairs = re.findall(r"[?&;]([^=?&;]+)=([^?&;]*)", url)
    return frozenset(pair for pair in pairs if _may_be_noise(*pair))


class _Noise:
    """A parameter is noise only once pages that differ in nothing else have proved to be alike."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._alike: Counter[str] = Counter()
        self._telling: set[str] = set()
        self._first: dict[str, tuple[str, int]] = {}

    def compare(self, path: str, gist: int) -> None:
        bare = without_parameters(path, _may_be_noise) if "=" in path else path
        first, its_gist = self._first.setdefault(bare, (path, gist))
        if first == path:
            return
        differing = {name for name, _ in _suspects_in(path) ^ _suspects_in(first)}
        if gist == its_gist:
            self._alike.update(differing)
        elif len(differing) == 1:
            self._telling |= differing
        proved = {name for name, n in self._alike.items() if n >= _ALIKE_PAGES_THAT_PROVE_NOISE}
        self.names = proved - self._telling

    def key_of(self, path: str) -> str:
        if not self.names or "=" not in path:
            return path
        return without_parameters(path, lambda name, value: name in self.names)


class Frontier:
    """Shapes take turns, so a thousand pages of one shape wait for the first of each other."""

    def __init__(self) -> None:
        self.copies: dict[str, None] = {}
        """Paths that differ from a page that was read only in noise."""
        self._trapped: dict[str, None] = {}
        self._heap: list[tuple[int, int, Due]] = []
        self._seen: set[str] = set()
        self._taken: set[str] = set()
        self._by_shape: Counter[str] = Counter()
        self._noise = _Noise()
        self._filters: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._combinations: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._heap)

    def __contains__(self, path: str) -> bool:
        return path in self._seen

    def claim(self, path: str) -> bool:
        """True if the caller is the one to fetch it."""
        is_new = path not in self._seen
        self._seen.add(path)
        return is_new and self._is_first_of_its_kind(path)

    def note_page(self, path: str, words: int, links: Iterable[Link]) -> None:
        """`words` is a hash of its text. A link with a session is new each time, so is left out."""
        lasting = frozenset(url for url, _ in links if "=" not in url or not _suspects_in(url))
        self._noise.compare(path, hash((words, lasting)))

    def offer(self, path: str, found_on: Due | None) -> bool:
        """Returns False if the URL looks like a trap. A URL from a sitemap is never a trap."""
        if path in self._seen:
            return True
        shape = shape_of(path)
        due = Due(path, shape, found_on.steps + 1 if found_on and found_on.shape == shape else 0)
        if found_on and self._is_trap(due, found_on):
            self._trapped[path] = None
            return False
        self._seen.add(path)
        self._by_shape[shape] += 1
        heappush(self._heap, (self._by_shape[shape], len(self._seen), due))
        return True

    @property
    def traps(self) -> list[str]:
        return [path for path in self._trapped if path not in self._seen]

    def take(self) -> Due | None:
        while self._heap:
            if self._is_first_of_its_kind((due := heappop(self._heap)[2]).path):
                return due
        return None

    def _is_first_of_its_kind(self, path: str) -> bool:
        key = self._noise.key_of(path)
        if key in self._taken:
            self.copies[path] = None
            return False
        self._taken.add(key)
        return True

    def _is_trap(self, due: Due, found_on: Due) -> bool:
        folder, _, query = due.path.partition("?")
        segments = list(filter(None, folder.split("/")))
        if len(due.path) > _LONGEST_PATH or len(segments) > _MOST_SEGMENTS:
            return True
        if len(segments) > _MOST_REPEATS and max(Counter(segments).values()) > _MOST_REPEATS:
            return True
        if len(pairs := re.findall("[^&]+", query)) > len(set(pairs)):
            return True
        if due.steps > _MOST_DATE_STEPS and _DATED(due.path):
            return True
        return bool(query) and folder == found_on.path.partition("?")[0] and self._is_endless(due)

    def _is_endless(self, due: Due) -> bool:
        """A new value may be a new page. Only new mixes of known values, and long runs, are cut."""
        page = without_parameters(due.path, lambda *pair: parameter_kind(*pair) != "identity")
        filters = parameters_of(due.path).items() - parameters_of(page).items()
        if not filters:
            return False
        if due.steps > _MOST_QUERY_STEPS:
            return True
        if not filters <= self._filters[page]:
            self._filters[page] |= filters
            return False
        self._combinations[page] += 1
        return self._combinations[page] > _MOST_FILTERS
