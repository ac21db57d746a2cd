"""A `refuse` that holds only because a refusal wins, though another line permits."""

from collections.abc import Iterable
from contextlib import suppress

from maycrawl.errors import UndecidedError
from maycrawl.judge.expectations.model import Expectation
from maycrawl.outcome import Problem
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.preferences import contradictions, told_alike
from maycrawl.robots import Robots


def mixed_message_warnings(robots: Robots, expectations: Iterable[Expectation]) -> list[Problem]:
    budget, found = Budget(), dict[tuple[str, int, int], None]()
    with suppress(UndecidedError):  # the checks themselves say so, if it matters
        for expectation in (one for one in expectations if one.refuse):
            for terms in told_alike(robots, expectation.crawlers):
                for use in expectation.refuse:
                    pairs = contradictions(terms, use, budget)
                    found |= {(use, yes, no): None for _, yes, no in pairs}
    return [
        Problem(
            "warning",
            "robots-file",
            f"Line {yes} permits {use}, and line {no} refuses it. That counts as refused, but a "
            f"crawler that knows only line {yes} will go ahead.",
        )
        for use, yes, no in found
    ]
