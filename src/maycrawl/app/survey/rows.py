"""What a survey finds. It is compact, since there may be millions of rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from maycrawl.protocol.statements import USES, Answer, Use

State = Literal["answered", "no response", "not known"]

LEVELS = {
    "o": "open",
    "p": "partly blocked",
    "b": "blocked",
    "n": "no preference",
    "u": "undecided",
    "r": "no response",
    "k": "not known",
}
CODES = {level: code for code, level in LEVELS.items()}
_ANSWERS: tuple[Answer | None, ...] = (None, "yes", "no")
TOLD: dict[str, dict[Use, Answer]] = {
    chr(ord("@") + number): {
        use: answer for use, answer in zip(USES, answers, strict=True) if answer
    }
    for number, answers in enumerate(product(_ANSWERS, repeat=len(USES)))
}
"""A character for each mix of answers."""
_MOST_KINDS_WAITING = 20_000


class SiteVerdict(NamedTuple):
    """Of one file. Each text has a character for each crawler."""

    levels: str
    told: str = ""
    """For the home page, with one more for any other crawler. Empty if nothing is stated."""
    findings: tuple[tuple[str, str], ...] = ()
    """The id and severity of each."""
    note: str = ""
    has_failed: bool = False
    shut_out: str = ""
    """The crawlers that a warning of `crawler-blocked` is about, by name."""

    @property
    def preferences(self) -> dict[Use, str]:
        """Over the crawlers that are told something: yes, no or mixed."""
        found: dict[Use, str] = {}
        for use in USES:
            if answers := {TOLD[code][use] for code in set(self.told) if use in TOLD[code]}:
                found[use] = answers.pop() if len(answers) == 1 else "mixed"
        return found


class SiteRow(NamedTuple):
    site: str
    state: State
    status: int | None
    verdict: SiteVerdict


def unanswered(site: str, state: State, cause: str, crawlers: int) -> SiteRow:
    return SiteRow(site, state, None, SiteVerdict(CODES[state] * crawlers, note=cause))


class Totals:
    """Many sites stand alike, so rows are counted by kind, and spelt out only now and then."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = tokens
        self.states: Counter[str] = Counter()
        self.statuses: Counter[int] = Counter()
        self.preferences: Counter[tuple[Use, str]] = Counter()
        self.findings: Counter[str] = Counter()
        self.undecided = 0
        self.failed: list[str] = []
        """The sites whose verdict or audit met a fault of ours."""
        self._by_crawler = [Counter[str]() for _ in tokens]
        self._waiting: Counter[str] = Counter()

    def add(self, row: SiteRow) -> None:
        verdict = row.verdict
        self.states[row.state] += 1
        self._waiting[verdict.levels] += 1
        if row.status:
            self.statuses[row.status] += 1
        if verdict.told:
            self.preferences.update(verdict.preferences.items())
        if verdict.findings:
            self.findings.update({id for id, _ in verdict.findings})
        if verdict.has_failed or ("check-failed", "warning") in verdict.findings:
            self.failed.append(row.site)
        elif "u" in verdict.levels or ("undecided", "warning") in verdict.findings:
            self.undecided += 1
        if len(self._waiting) > _MOST_KINDS_WAITING:
            self.settle()

    def settle(self) -> None:
        for levels, rows in self._waiting.items():
            for counter, code in zip(self._by_crawler, levels, strict=True):
                counter[code] += rows
        self._waiting.clear()

    def by_crawler(self) -> Iterator[tuple[str, dict[str, int]]]:
        self.settle()
        for token, counter in zip(self.tokens, self._by_crawler, strict=True):
            yield token, {level: counter[code] for code, level in LEVELS.items() if counter[code]}
