"""Expectations that hold today and are worth keeping true."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress, zip_longest
from typing import NamedTuple

from maycrawl.catalogue.entries import DEFAULT_TOKENS, GUARDED_TOKENS
from maycrawl.catalogue.lookup import expand
from maycrawl.judge.expectations.stated_today import stated_today
from maycrawl.masking import without_secret_parameters
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.preferences import Scope
from maycrawl.proofs.prover import Prover
from maycrawl.proofs.site_block import site_blocks
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import EVERY_PATH, is_catch_all
from maycrawl.protocol.policy import refuse_too_many_rules
from maycrawl.protocol.urls import request_path
from maycrawl.robots import Robots
from maycrawl.site.impact import Impact, hits_by
from maycrawl.site.urls import Origin, UrlTable

MOST_RULES = 25
MOST_CRITICAL_URLS = 25
_MOST_SECTIONS = 2000
_IS_IT_MEANT = "Blocked on purpose? If not, fix robots.txt first."

Claims = dict[str, list[str] | bool]


class DraftExpectation(NamedTuple):
    """An [[expect]] table, with the comment above it."""

    comment: str
    crawlers: list[str]
    claims: Claims


def expectations_for(robots: Robots, critical_urls: Sequence[str] = ()) -> list[DraftExpectation]:
    drafter = _Drafter(robots)
    search = [*drafter.tokens("@search"), "*"]
    ai = drafter.tokens("@ai")
    ai += (token for token in robots.catalogue.preference_tokens if robots.selection(token).group)
    main_search = _open_to_search(robots)
    limited_ai = [t for t in ai if robots.selection(t).reason == "named" and drafter.is_open(t)]
    sharing_ai = [t for t in ai if t not in limited_ai and drafter.is_open(t)]
    critical: Claims = {"allow": list(critical_urls)}
    todays = "Today's blocks. block-all is proved for every URL that matches."
    return _not_empty(
        drafter.home_page(search, "The home page stays open to search."),
        *drafter.site_blocks(),
        DraftExpectation("Critical URLs, picked from your evidence.", main_search, critical),
        *drafter.blocks(main_search + sharing_ai, todays),
        *drafter.shut_out([t for t in ai if not drafter.is_open(t)], "AI policy: kept out."),
        *drafter.blocks(limited_ai, "AI policy: kept out of some pages."),
        drafter.home_page([t for t in ai if drafter.is_open(t)], "AI policy: let in."),
        *drafter.preferences(),
    )


def _not_empty(*drafts: DraftExpectation) -> list[DraftExpectation]:
    return [draft for draft in drafts if draft.crawlers and any(draft.claims.values())]


def expectations_of_grid(
    robots: Robots, crawlers: Sequence[Crawler], urls: Sequence[str]
) -> list[DraftExpectation]:
    """Today's verdict on each of these URLs, for each of these crawlers."""
    paths = _plain_urls(map(request_path, urls))
    alike: defaultdict[tuple[bool, ...], list[str]] = defaultdict(list)
    for crawler in crawlers:
        alike[tuple(robots.policy(crawler).allows_many(paths))].append(crawler.token)
    drafts = []
    for verdicts, tokens in alike.items():
        allowed = list(compress(paths, verdicts))
        blocked = list(compress(paths, (not is_allowed for is_allowed in verdicts)))
        if "/" in blocked:  # `block = ["/"]` would switch the guard off
            blocked.remove("/")
            drafts.append(DraftExpectation("As tested.", tokens, {"block-all": ["/$"]}))
        drafts.append(DraftExpectation("As tested.", tokens, {"allow": allowed, "block": blocked}))
    return _not_empty(*drafts)


class _Drafter:
    def __init__(self, robots: Robots) -> None:
        refuse_too_many_rules(map(robots.policy, expand(robots.catalogue, ["@all"])))
        self.robots = robots
        self.budget = Budget()

    def prover(self, token: str) -> Prover:
        return Prover(self.robots.policy(token), self.budget)

    def is_open(self, token: str) -> bool:
        return self.prover(token).open_content() is not None

    def tokens(self, set_name: str) -> list[str]:
        crawlers = expand(self.robots.catalogue, [set_name], star_readers_only=True)
        return [crawler.token for crawler in crawlers]

    def shortest(self, tokens: list[str], main_only: bool = False) -> list[str]:
        names, left = [], list(tokens)
        for set_name in ("@search", "@ai", "@ai-search", "@ai-user", "@ai-training"):
            if set(held := self.tokens(set_name)) <= set(left):
                names.append(set_name)
                left = [token for token in left if token not in held]
        if main_only:
            return names + [token for token in left if token in (*DEFAULT_TOKENS, "*")]
        # A minor crawler that the file does not name fares as * does.
        is_named = {t for t in left if self.robots.selection(t).reason == "named"}
        return names + [
            t for t in left if t == "*" or t in is_named or self.robots.catalogue.notable(t)
        ]

    def home_page(self, tokens: list[str], comment: str) -> DraftExpectation:
        let_in = [token for token in tokens if self.robots.allows("/", token)]
        return DraftExpectation(comment, self.shortest(let_in, main_only=True), {"allow": ["/"]})

    def site_blocks(self) -> list[DraftExpectation]:
        """Whatever the guard would fail on, and no more than that."""
        blocks = site_blocks(self.robots, self.budget)
        closed = [token for block in blocks if block.extent != "home" for token in block.tokens]
        closed.sort(key=GUARDED_TOKENS.index)
        no_home = [token for block in blocks if block.extent == "home" for token in block.tokens]
        return [
            *self.shut_out(closed, _IS_IT_MEANT),
            *self._openings(closed),
            DraftExpectation(_IS_IT_MEANT, no_home, {"block-all": ["/$"]}),
        ]

    def _openings(self, closed: list[str]) -> list[DraftExpectation]:
        """The guard is off for these, so nothing else would notice if their Allow lines went."""
        alike: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        for token in closed:
            prover = self.prover(token)
            allows = [rule for rule in prover.policy.rules if rule.allow][:MOST_RULES]
            examples = filter(None, (prover.wins_within(rule, EVERY_PATH) for rule in allows))
            alike[tuple(sorted(_plain_urls(examples)))].append(token)
        comment = "What the Allow lines open stays open."
        return [DraftExpectation(comment, same, {"allow": [*urls]}) for urls, same in alike.items()]

    def shut_out(self, closed: list[str], comment: str) -> list[DraftExpectation]:
        wholly = [token for token in closed if not self.prover(token).witness(EVERY_PATH, True)]
        nearly = [token for token in closed if token not in wholly]
        return [
            DraftExpectation(comment, self.shortest(wholly), {"block-all": ["/"]}),
            DraftExpectation(comment, self.shortest(nearly), {"closed": True}),
        ]

    def blocks(self, tokens: list[str], comment: str) -> list[DraftExpectation]:
        readers: defaultdict[tuple[tuple[str, ...], ...], list[str]] = defaultdict(list)
        for policy, same in self.robots.readers(map(self.robots.crawler, tokens)).items():
            readers[self._blocks_of(Prover(policy, self.budget))] += (c.token for c in same)
        return [
            DraftExpectation(
                comment,
                self.shortest(same),
                {"block-all": list(whole), "block": list(partly), "allow": list(exceptions)},
            )
            for (whole, partly, exceptions), same in readers.items()
        ]

    def preferences(self) -> list[DraftExpectation]:
        alike: dict[tuple[tuple[str, ...], Scope], dict[str, list[str]]] = {}
        for (key, use, scope), tokens in stated_today(self.robots, self.budget).items():
            claims = alike.setdefault((tuple(self.shortest(tokens)), scope), {})
            claims.setdefault(key, []).append(use)
        return [
            DraftExpectation(
                "AI policy: what they are told of the URLs that they may fetch.",
                list(names),
                {**claims, "within": list(scope.within), "except": list(scope.outside)},
            )
            for (names, scope), claims in alike.items()
        ]

    def _blocks_of(self, prover: Prover) -> tuple[tuple[str, ...], ...]:
        whole: list[str] = []
        partly: list[str] = []
        exceptions: list[str] = []
        in_file = {rule.line or 0: rule for rule in prover.policy.rules if not rule.allow}
        for _, rule in sorted(in_file.items()):
            if len(whole) + len(partly) == MOST_RULES:
                break
            # A wider rule's example is not "/": `block = ["/"]` would switch the guard off.
            home = [] if rule.glob == ("/",) else [("/",)]
            example = prover.wins_within(rule, EVERY_PATH, outside=home)
            if not example or "\ufffd" in rule.pattern:
                continue
            exception = prover.witness_of(rule.pattern, allowed=True)
            if exception is None and not is_catch_all(rule.glob):
                whole.append(rule.pattern)
            elif exception:
                partly.append(example)
                exceptions.append(exception.path)
        return tuple(whole), _plain_urls(partly), _plain_urls(exceptions)


def _is_plain_url(url: str) -> bool:
    """The configuration refuses a URL that looks like a pattern."""
    return "*" not in url and not url.endswith("$")


def _plain_urls(urls: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(_is_plain_url, dict.fromkeys(urls)))


def _open_to_search(robots: Robots) -> list[str]:
    closed = [block.tokens for block in site_blocks(robots, Budget()) if block.extent != "home"]
    return [token for token in GUARDED_TOKENS if not any(token in tokens for tokens in closed)]


def _may_be_pinned(path: str) -> bool:
    """The file gets committed, so it must hold nobody's token."""
    return path != "/" and _is_plain_url(path) and without_secret_parameters(path) == path


def critical_urls(robots: Robots, urls: UrlTable, origin: Origin) -> list[str]:
    """The weightiest URLs of each section in turn, so that all of the site is covered."""
    tokens = _open_to_search(robots)
    counts, policies = hits_by(tokens, robots), {robots.policy(token) for token in tokens}
    overall = Impact(urls.scale, counts, MOST_CRITICAL_URLS // 2)
    sections: dict[str, Impact] = {}
    for batch in urls.batches():
        verdicts = (policy.allows_many(batch.paths) for policy in policies)
        by_section: defaultdict[str, list[int]] = defaultdict(list)
        for position, (path, *allowed) in enumerate(zip(batch.paths, *verdicts, strict=True)):
            is_own = batch.origins[position] in (origin, None)
            if is_own and all(allowed) and _may_be_pinned(path):
                folder, slash, _ = path[1:].partition("?")[0].partition("/")
                has_room = folder in sections or len(sections) < _MOST_SECTIONS
                by_section[folder if slash and has_room else ""].append(position)
        for section, positions in by_section.items():
            if section not in sections:
                sections[section] = Impact(urls.scale, counts, MOST_CRITICAL_URLS)
            sections[section].add(batch, positions)
        if urls.scale.measures:
            overall.add(batch, sorted(chain.from_iterable(by_section.values())))
    biggest = sorted(sections.values(), key=lambda impact: impact.rank)
    in_turn = chain.from_iterable(zip_longest(*(impact.examples for impact in biggest)))
    paths = map(request_path, filter(None, chain(overall.examples, in_turn)))
    return list(dict.fromkeys(paths))[:MOST_CRITICAL_URLS]
