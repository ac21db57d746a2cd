"""The members of a set that fail no check: newer ones, and those that skip the * group."""

from collections.abc import Iterable
from dataclasses import replace

from maycrawl.catalogue.entries import EDITION
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.judge.expectations.model import Expectation
from maycrawl.judge.expectations.run import GateCheck, ListReader, planned_checks
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.robots import Robots
from maycrawl.site.urls import UrlTable
from maycrawl.wording import listing


def newcomer_warnings(
    robots: Robots,
    expectations: Iterable[Expectation],
    read_list: ListReader,
    done: Iterable[GateCheck],
) -> list[Problem]:
    failed_anyway = {check.name for check in done if check.failures}
    later = [replace(one, crawlers=one.newcomers) for one in expectations if one.newcomers]
    planned = (c for c in planned_checks(robots, later, read_list) if c.name not in failed_anyway)
    failed = [result for check in planned if (result := check.run()).failures]
    if not failed:
        return []
    tokens = {token for check in failed for failure in check.failures for token in failure.agents}
    names = listing([f'"{check.name}"' for check in failed], 3)
    message = (
        "Newer than your configuration's catalogue, and so not counted: "
        f"{name_crawlers(robots.catalogue, tokens)} "
        f"would fail {names}. To count them, put catalogue = {EDITION} at the top of it."
    )
    return [Problem("warning", "crawler-name", message)]


def skipping_star(robots: Robots, expectations: Iterable[Expectation]) -> list[Problem]:
    """A block that holds for a set must not seem to hold for those of its members that get in."""
    blocks = [
        Expectation(one.skipping_star, block=one.block, block_all=one.block_all, closed=one.closed)
        for one in expectations
        if one.skipping_star
    ]
    checks = (
        check.run() for check in planned_checks(robots, blocks, lambda _: Outcome(UrlTable()))
    )
    agents = (token for check in checks for failure in check.failures for token in failure.agents)
    if not (tokens := sorted(set(agents) - set(robots.catalogue.preference_tokens))):
        return []
    tokens.sort(key=robots.catalogue.importance)
    what = (
        f"{listing(tokens, 3)}, which a set leaves out for skipping the * group, and which get in"
    )
    return [Gap("skipping-star", what, len(tokens)).told()]
