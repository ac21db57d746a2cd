"""Expectations that hold today and are worth keeping true."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress, zip_longest
from operator import not_
from typing import NamedTuple

from maycrawl.analysis.evidence import Batch, Impact
from maycrawl.analysis.expectations import globs_of
from maycrawl.analysis.overlay import Budget
from maycrawl.analysis.prover import Prover
from maycrawl.crawlers.catalogue import DEFAULT_TOKENS, GUARDED_TOKENS, USAGE_TOKEN
from maycrawl.crawlers.lookup import crawler_named, expand
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import EVERY_PATH, is_catch_all
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots

MOST_PINNED_RULES = 25
MOST_CRITICAL_URLS = 25
_MOST_SECTIONS = 2000
_IS_IT_MEANT = "Blocked on purpose? If not, fix robots.txt first."


class Pin(NamedTuple):
    """An [[expect]] table, with the comment above it."""

    comment: str
    crawlers: list[str]
    claims: dict[str, list[str] | bool]


def pins_for(robots: Robots, evidence: Iterable[Batch] = ()) -> list[Pin]:
    pinner = _Pinner(robots)
    search = [*pinner.tokens("@search"), "*"]
    ai = [*pinner.tokens("@ai"), *([USAGE_TOKEN] if robots.selection(USAGE_TOKEN).group else [])]
    main_search = [token for token in GUARDED_TOKENS if pinner.is_open(token)]
    limited_ai = [t for t in ai if robots.selection(t).reason == "named" and pinner.is_open(t)]
    pins = [
        Pin(
            "The home page stays open to search.",
            pinner.shortest(
                [token for token in search if robots.allows("/", token)], main_only=True
            ),
            {"allow": ["/"]},
        ),
        *pinner.shut_out(GUARDED_TOKENS, _IS_IT_MEANT),
        Pin(
            "Critical URLs, picked from your evidence.",
            main_search,
            {"allow": _critical_urls(robots, main_search, evidence)},
        ),
        *pinner.blocks(
            main_search, "Today's blocks. block-all is proved for every URL that matches."
        ),
        *pinner.shut_out(ai, "AI policy: kept out."),
        *pinner.blocks(limited_ai, "AI policy: kept out of some pages."),
        Pin(
            "AI policy: let in.",
            pinner.shortest(
                [t for t in ai if pinner.is_open(t) and robots.allows("/", t)], main_only=True
            ),
            {"allow": ["/"]},
        ),
    ]
    return [pin for pin in pins if pin.crawlers and any(pin.claims.values())]


def pins_of_grid(robots: Robots, crawlers: Sequence[Crawler], urls: Sequence[str]) -> list[Pin]:
    """Today's verdict on each of these URLs, for each of these crawlers."""
    paths = list(filter(is_pinnable, dict.fromkeys(map(request_path, urls))))
    alike: defaultdict[tuple[bool, ...], list[str]] = defaultdict(list)
    for crawler in crawlers:
        alike[tuple(robots.policy(crawler).allows_many(paths))].append(crawler.token)
    pins = _Pinner(robots).shut_out(GUARDED_TOKENS, _IS_IT_MEANT)
    for verdicts, tokens in alike.items():
        allowed = list(compress(paths, verdicts))
        blocked = list(compress(paths, map(not_, verdicts)))
        pins.append(Pin("As tested.", tokens, {"allow": allowed, "block": blocked}))
    return [pin for pin in pins if pin.crawlers and any(pin.claims.values())]


class _Pinner:
    def __init__(self, robots: Robots) -> None:
        self.robots = robots
        self.budget = Budget()

    def prover(self, token: str) -> Prover:
        return Prover(self.robots.policy(crawler_named(token)), self.budget)

    def is_open(self, token: str) -> bool:
        return self.prover(token).open_page() is not None

    def tokens(self, set_name: str) -> list[str]:
        return [crawler.token for crawler in expand([set_name], star_readers_only=True)]

    def shortest(self, tokens: list[str], main_only: bool = False) -> list[str]:
        names, left = [], list(tokens)
        for set_name in ("@search", "@ai", "@ai-search", "@ai-user", "@ai-training"):
            if set(held := self.tokens(set_name)) <= set(left):
                names.append(set_name)
                left = [token for token in left if token not in held]
        return names + [t for t in left if not main_only or t in (*DEFAULT_TOKENS, "*")]

    def shut_out(self, tokens: Iterable[str], comment: str) -> list[Pin]:
        closed = [token for token in tokens if not self.is_open(token)]
        wholly = [token for token in closed if not self.prover(token).witness(EVERY_PATH, True)]
        nearly = [token for token in closed if token not in wholly]
        return [
            Pin(comment, self.shortest(wholly), {"block-all": ["/"]}),
            Pin(comment, self.shortest(nearly), {"closed": True}),
        ]

    def blocks(self, tokens: list[str], comment: str) -> list[Pin]:
        readers: defaultdict[tuple[tuple[str, ...], ...], list[str]] = defaultdict(list)
        for token in tokens:
            readers[self._blocks_of(self.prover(token))].append(token)
        return [
            Pin(
                comment,
                same,
                {"block-all": list(whole), "block": list(partly), "allow": list(exceptions)},
            )
            for (whole, partly, exceptions), same in readers.items()
        ]

    def _blocks_of(self, prover: Prover) -> tuple[tuple[str, ...], ...]:
        whole: list[str] = []
        partly: list[str] = []
        exceptions: list[str] = []
        in_file = {rule.line or 0: rule for rule in prover.policy.rules if not rule.allow}
        for _, rule in sorted(in_file.items()):
            if len(whole) + len(partly) == MOST_PINNED_RULES:
                break
            # A wider rule's example is not "/": `block = ["/"]` would switch the guard off.
            home = [] if rule.glob == ("/",) else [("/",)]
            example = prover.wins_within(rule, EVERY_PATH, outside=home)
            if not example or "\ufffd" in rule.pattern:
                continue
            globs = globs_of(rule.pattern, prover.policy.dialect)
            exception = next(filter(None, (prover.witness(glob, True) for glob in globs)), None)
            if exception is None and not is_catch_all(rule.glob):
                whole.append(rule.pattern)
            elif exception:
                partly.append(example)
                exceptions.append(exception.path)
        return tuple(whole), *(
            tuple(filter(is_pinnable, dict.fromkeys(urls))) for urls in (partly, exceptions)
        )


def is_pinnable(url: str) -> bool:
    """The configuration refuses a URL that looks like a pattern."""
    return "*" not in url and not url.endswith("$")


def _critical_urls(robots: Robots, tokens: list[str], evidence: Iterable[Batch]) -> list[str]:
    """The weightiest URLs of each section in turn, so that all of the site is covered."""
    sections: defaultdict[str, Impact] = defaultdict(lambda: Impact(MOST_CRITICAL_URLS))
    policies = {robots.policy(token) for token in tokens}
    for batch in evidence:
        verdicts = (policy.allows_many(batch.urls) for policy in policies)
        for url, weight, *allowed in zip(batch.urls, batch.each_weight(), *verdicts, strict=True):
            path = request_path(url)
            if all(allowed) and path != "/" and is_pinnable(path):
                folder, slash, _ = path[1:].partition("?")[0].partition("/")
                has_room = folder in sections or len(sections) < _MOST_SECTIONS
                sections[folder if slash and has_room else ""].add(path, weight)
    overall = Impact(MOST_CRITICAL_URLS // 2)
    for impact in sections.values():
        if impact.weight:
            overall.absorb(impact)
    biggest = sorted(sections.values(), key=lambda impact: (-impact.weight, -impact.urls))
    in_turn = chain.from_iterable(zip_longest(*(impact.examples for impact in biggest)))
    return list(dict.fromkeys(filter(None, chain(overall.examples, in_turn))))[:MOST_CRITICAL_URLS]
