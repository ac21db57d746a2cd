"""What every use case returns: a result, and the trouble that it met on the way."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Generic, Literal, NamedTuple, TypeVar, get_args

from maycrawl.advice import Advice
from maycrawl.errors import MaycrawlError, ProblemCode
from maycrawl.wording import shorten

FINE, BAD, NO_ANSWER = 0, 1, 2

Level = Literal["gap", "note", "warning", "error"]
Result = TypeVar("Result", covariant=True)

_MOST_EXAMPLES = 5
_MEAN_A_GAP = ("rows-skipped", "resource-missing", "limit-reached")


class Gap(NamedTuple):
    """Something that was not looked at."""

    code: str
    what: str
    """A few words that follow "Not checked:". Empty if its message must say it."""
    number: int | None = None
    examples: tuple[str, ...] = ()

    @classmethod
    def of(cls, code: str, what: str, urls: Collection[str]) -> "Gap":
        return cls(code, what, len(urls), tuple(islice(urls, _MOST_EXAMPLES)))

    def told(self, advice: Advice | None = None, level: Level = "gap") -> "Problem":
        example = f", such as {shorten(self.examples[0])}" if self.examples else ""
        message = f"Not checked: {self.what}{example}. {advice or ''}".rstrip()
        return Problem(level, "resource-missing", message, self)


FIREWALL = Gap("firewall", "whether a firewall lets the crawlers in")


class Problem(NamedTuple):
    """An error means that the result is incomplete, and a note says how the input was read.

    At the level "gap" nothing went wrong: it only marks where the answer ends.
    """

    level: Level
    code: ProblemCode
    message: str
    gap: Gap | None = None

    @classmethod
    def of(cls, error: MaycrawlError) -> "Problem":
        return cls("error", error.code, str(error))

    def at_most(self, level: Level) -> "Problem":
        levels = get_args(Level)
        return self._replace(level=min(self.level, level, key=levels.index))


def gaps_in(problems: Iterable[Problem]) -> list[tuple[Gap, str]]:
    """Each with its message. Whatever failed or was skipped is a gap too."""
    return [
        (problem.gap or Gap(problem.code, ""), problem.message)
        for problem in problems
        if problem.gap or problem.level == "error" or problem.code in _MEAN_A_GAP
    ]


def not_checked_words(problems: Iterable[Problem]) -> str:
    """One line. A failure that has no few words is told as an error or warning."""
    what = dict.fromkeys(gap.what for gap, _ in gaps_in(problems) if gap.what)
    return f"Not checked: {'; '.join(what)}." if what else ""


def messages(problems: Iterable[Problem], level: Level) -> list[str]:
    return list(dict.fromkeys(problem.message for problem in problems if problem.level == level))


class Outcome(Generic[Result]):
    def __init__(
        self, result: Result, problems: Iterable[Problem] = (), *, is_bad: bool = False
    ) -> None:
        self.result = result
        self.problems = tuple(dict.fromkeys(problems))
        self.is_bad = is_bad
        """Something is blocked, changed or failed."""

    @property
    def errors(self) -> list[str]:
        return messages(self.problems, "error")

    @property
    def warnings(self) -> list[str]:
        return messages(self.problems, "warning")

    @property
    def exit_status(self) -> int:
        if self.errors:
            return NO_ANSWER
        return BAD if self.is_bad else FINE
