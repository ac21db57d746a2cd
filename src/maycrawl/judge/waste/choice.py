"""Picks the few rules that save the most hits."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from maycrawl.judge.waste.calendars import calendar_candidates
from maycrawl.judge.waste.candidate import Candidate
from maycrawl.judge.waste.folders import folder_candidates
from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.judge.waste.parameters import parameter_candidates
from maycrawl.judge.waste.safety import SafetyGuard, UnsafeError
from maycrawl.judge.waste.views import view_candidates
from maycrawl.protocol.positions import empty_among
from maycrawl.robots import Robots
from maycrawl.site.look_alikes import templates_of
from maycrawl.site.url_templates import joined, joined_names

_MOST_SUGGESTIONS, _MOST_TRIED = 40, 150
_FEWEST_HITS, _SMALLEST_SHARE = 5, 0.005
_SAMPLE, _EXAMPLES, _MOST_TEMPLATES = 2000, 3, 20
_MOST_UNEXPLAINED, _FEWEST_UNEXPLAINED_URLS, _SMALLEST_UNEXPLAINED_SHARE = 8, 5, 0.02


class Suggestion(NamedTuple):
    kind: str
    rules: list[str]
    hits: Counter[str]
    """By crawler. These and the URLs leave out what an earlier suggestion saves."""
    urls: int
    examples: list[str]
    templates: list["TemplateHits"]
    """What it catches, the busiest first."""


class LeftOut(NamedTuple):
    rules: list[str]
    hits: int
    """Those that no suggestion saves."""
    reason: str


class TemplateHits(NamedTuple):
    template: str
    hits: int
    urls: int
    example: str


class Choice(NamedTuple):
    robots: Robots
    suggestions: list[Suggestion]
    left_out: list[LeftOut]
    unexplained: list[TemplateHits]
    already_forbidden: int
    """The hits that the file forbade before."""


def choose(robots: Robots, known: Knowledge, only: Collection[str] | None = None) -> Choice:
    return _Chooser(robots, known, only).run()


class _Chooser:
    def __init__(self, robots: Robots, known: Knowledge, only: Collection[str] | None) -> None:
        self.only = only
        self.robots = robots
        self.known = known
        self.suggestions: list[Suggestion] = []
        self._guard = SafetyGuard(robots, known)
        self._refused: dict[tuple[str, ...], UnsafeError] = {}
        self._least = max(_FEWEST_HITS, _SMALLEST_SHARE * known.hits.total())
        self._open_hits = [sum(map(itemgetter(1), claims)) for claims in known.claims]
        for policy in set(map(robots.policy, known.hits)):
            tokens = {agent for agent in known.hits if robots.policy(agent) is policy}
            for n in empty_among(policy.allows_many(known.fetched)):
                self._open_hits[n] -= sum(
                    hits for agent, hits in known.claims[n] if agent in tokens
                )
        """For each fetched URL, the hits that the file does not stop yet."""

    def run(self) -> Choice:
        already_forbidden = self.known.hits.total() - sum(self._open_hits)
        finders = view_candidates, parameter_candidates, folder_candidates, calendar_candidates
        found = chain.from_iterable(find(self.known) for find in finders)
        candidates = list({one.patterns: one for one in found}.values())
        waiting, due = list(candidates), list[tuple[int, Candidate]]()
        for _ in range(_MOST_TRIED):
            for candidate in list(filter(self._is_due, waiting)):
                waiting.remove(candidate)
                heapq.heappush(due, (-self._gain(candidate), candidate))
            if len(self.suggestions) == _MOST_SUGGESTIONS or not (best := self._best(due)):
                break
            try:
                self._add(best)
            except UnsafeError as unsafe:
                self._refused[best.patterns] = unsafe
        left_out = [
            LeftOut([f"Disallow: {pattern}" for pattern in one.patterns], gain, str(why))
            for one in candidates
            if (why := self._refused.get(one.patterns)) and not one.instead_of
            if (gain := self._gain(one)) >= self._least
        ]
        left_out.sort(key=lambda one: -one.hits)
        rest = _unexplained(self.known, self._open_hits)
        return Choice(self.robots, self.suggestions, left_out, rest, already_forbidden)

    def _is_due(self, candidate: Candidate) -> bool:
        return all(
            unsafe and (unsafe.harms_only_resources or not candidate.only_for_resources)
            for unsafe in map(self._refused.get, candidate.instead_of)
        )

    def _gain(self, candidate: Candidate) -> int:
        return sum(self._open_hits[n] for n in self.known.in_fetched.positions(candidate.patterns))

    def _best(self, due: list[tuple[int, Candidate]]) -> Candidate | None:
        """A gain only shrinks, so only the leader's is worked out again."""
        while due and -due[0][0] >= self._least:
            _, candidate = heapq.heappop(due)
            gain = self._gain(candidate)
            if gain >= self._least and (not due or gain >= -due[0][0]):
                return candidate
            heapq.heappush(due, (-gain, candidate))
        return None

    def _add(self, candidate: Candidate) -> None:
        """What it saves is counted by the engine, on the edited file."""
        paths, claims = self.known.fetched, self.known.claims
        places = [
            n for n in self.known.in_fetched.positions(candidate.patterns) if self._open_hits[n]
        ]
        targets = [paths[n] for n in places[:: len(places) // _SAMPLE + 1]]
        edited, lines = self._guard.edit(self.robots, candidate, targets)
        if self.only is not None and not (lines and lines[0] in self.only):
            return
        by_agent, by_place = Counter[str](), Counter[int]()
        for n in places:
            for agent, hits in claims[n]:
                if self.robots.allows(paths[n], agent) and not edited.allows(paths[n], agent):
                    by_agent[agent] += hits
                    by_place[n] += hits
        if by_agent.total() < self._least:
            raise UnsafeError("Allow lines, for what matters or already there, leave it little.")
        for n, hits in by_place.items():
            self._open_hits[n] -= hits
        busiest = heapq.nsmallest(_EXAMPLES, by_place, lambda n: (-by_place[n], len(paths[n])))
        examples = [paths[n] for n in busiest]
        templates = _by_template((paths[n], hits) for n, hits in by_place.items())[:_MOST_TEMPLATES]
        self.suggestions.append(
            Suggestion(candidate.kind, lines, by_agent, len(by_place), examples, templates)
        )
        self.robots = edited


def _unexplained(known: Knowledge, open_hits: Sequence[int]) -> list[TemplateHits]:
    """Where many hits are left that no rule stops and no evidence explains: a person can judge."""
    left = (
        (path, hits)
        for path, hits in zip(known.fetched, open_hits, strict=True)
        if hits and path not in known.wanted and path not in known.indexable
    )
    least = _SMALLEST_UNEXPLAINED_SHARE * known.hits.total()
    busy = (one for one in _by_template(left) if one.hits >= least)
    return [one for one in busy if one.urls >= _FEWEST_UNEXPLAINED_URLS][:_MOST_UNEXPLAINED]


def _by_template(fetches: Iterable[tuple[str, int]]) -> list[TemplateHits]:
    """The example is of middling length, since the shortest and longest are often odd ones."""
    own: defaultdict[str, list[str]] = defaultdict(list)
    hits = Counter[str]()
    by_path = dict(fetches)
    for (path, number), template in zip(by_path.items(), templates_of(list(by_path)), strict=True):
        own[template].append(path)
        hits[template] += number
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for template, name in joined_names(hits).items():
        alike[name] += own.pop(template)
    totals = joined(hits)
    found = [
        TemplateHits(name, totals[name], len(same), sorted(same, key=len)[len(same) // 2])
        for name, same in alike.items()
    ]
    return sorted(found, key=lambda one: (-one.hits, one.template))
