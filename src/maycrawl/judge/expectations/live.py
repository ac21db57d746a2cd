"""The guard and the expectations that need the live site's pages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from maycrawl.advice import Advice
from maycrawl.judge.expectations.model import Expectation, meant_blocks
from maycrawl.judge.expectations.run import Failure, GateCheck, PlannedCheck
from maycrawl.judge.inspection import MEND_HOME_NOINDEX, Ending
from maycrawl.judge.inspection.actions import next_step
from maycrawl.judge.inspection.ending import Inspection
from maycrawl.outcome import Gap, Level, Problem
from maycrawl.proofs.site_block import guarded_at_home
from maycrawl.protocol.crawler import Crawler
from maycrawl.robots import Robots
from maycrawl.wording import count, listing, shorten

AskSite = Callable[[str, Crawler, bool], Inspection]
"""Takes a URL or path, a crawler, and whether to ask under that crawler's name."""
HOME_GUARD = "the home page can be indexed"
_MEETS: dict[str, tuple[Ending, ...]] = {
    "indexable": ("indexable",),
    "not-indexable": ("noindex", "gone", "refused"),
    "reachable": ("indexable", "noindex", "canonical-elsewhere"),
}


def home_guard(
    robots: Robots, expectations: Sequence[Expectation], ask: AskSite
) -> GateCheck | None:
    """None if there is nothing to guard. A home page that was not seen fails no gate."""
    tokens = guarded_at_home(robots, meant_blocks(expectations))
    seen = [ask("/", robots.crawler(token), False) for token in tokens]
    if not seen:
        return None
    lost = [one for one in seen if one.outcome in ("noindex", "blocked")]
    hint = f"{MEND_HOME_NOINDEX} {Advice.EXPECT_NOINDEX}"
    if lost and lost[0].block:
        hint = next_step(lost[0], "found").advice
    failures = [one._replace(hint=hint) for one in _failures("The home page", "/", lost)]
    if failures or seen[0].outcome in ("indexable", "canonical-elsewhere"):
        return GateCheck(HOME_GUARD, failures)
    level: Level = "gap" if seen[0].outcome == "gone" else "warning"
    gap = Gap("home-page", "whether the home page can be indexed")
    message = f"The home page {seen[0].hops[0].url} was not seen. {seen[0].cause}"
    return GateCheck(HOME_GUARD, problems=[Problem(level, "fetch-failed", message, gap)])


def _claims(expectations: Iterable[Expectation]) -> Iterator[tuple[Expectation, str, str]]:
    for one in expectations:
        for claim, urls in zip(
            _MEETS, (one.indexable, one.not_indexable, one.reachable), strict=True
        ):
            yield from ((one, claim, url) for url in urls)


def live_checks(expectations: Iterable[Expectation], ask: AskSite) -> list[PlannedCheck]:
    planned = []
    for expectation, claim, url in _claims(expectations):
        name = f"{claim} {url} for {expectation.label}"
        planned.append(
            PlannedCheck(name, partial(_check, name, claim, url, expectation.crawlers, ask))
        )
    return planned


def unchecked_live(expectations: Iterable[Expectation]) -> list[Problem]:
    if not (claims := [f"{claim} {url}" for _, claim, url in _claims(expectations)]):
        return []
    what = f"{count(len(claims), 'expectation')} of the live site ({listing(claims, 3)})"
    return [Gap("live-expectations", what, len(claims)).told(Advice.LIVE)]


def _check(name: str, claim: str, url: str, crawlers: Sequence[Crawler], ask: AskSite) -> GateCheck:
    seen = [ask(url, crawler, claim == "reachable") for crawler in crawlers]
    if claim == "reachable":  # it asks the server alone
        seen = [one.without_block for one in seen]
    elif claim == "not-indexable":
        seen = [ask(url, one.crawler, True) if one.is_doubtful else one for one in seen]
        seen = [one.as_proof_of_leaving for one in seen]
    unknown = [one for one in seen if one.outcome == "unknown"]
    failed = [one for one in seen if one.outcome not in (*_MEETS[claim], "unknown")]
    problems = [Problem("error", "fetch-failed", f"{name}: {one.cause}") for one in unknown[:1]]
    return GateCheck(name, list(_failures(url, url, failed)), problems)


def _failures(subject: str, url: str, failed: Sequence[Inspection]) -> Iterator[Failure]:
    alike: defaultdict[tuple[Ending, str, str], list[str]] = defaultdict(list)
    for one in failed:
        alike[one.outcome, one.cause, (one.block or one.end).url].append(one.crawler.token)
    for (outcome, cause, end), tokens in alike.items():
        where = f" at {shorten(end)}" if end != failed[0].hops[0].url else ""
        message = f'{subject} ends as "{outcome}"{where} for {listing(tokens)}. {cause}'
        yield Failure(tokens, url, None, None, message.strip())
