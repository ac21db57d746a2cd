"""Write a Content-Signal into every group that needs it, with proof that all are then told."""

import re
from collections.abc import Iterable, Iterator, Mapping

from maycrawl.advice import Advice
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.edit.groups import OPEN_RULES, additions, insert_for
from maycrawl.edit.patch import Edit, apply, code_of, refuse_to_outgrow_limit, rewrite
from maycrawl.errors import InputError, ProofError
from maycrawl.proofs.diff import diff
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.preferences import ANSWERS, told_alike, told_at
from maycrawl.protocol.crawler import ANY_OTHER, Crawler
from maycrawl.protocol.statements import (
    KEYS,
    SIGNAL,
    USES,
    VALUES,
    Answer,
    Statement,
    Use,
    in_words,
    signal_items,
)
from maycrawl.protocol.terms import Terms
from maycrawl.robots import Robots, every_crawler

Answers = Mapping[Use, Answer]


def read_signals(texts: Iterable[str]) -> Answers:
    """Each is like `ai-train=no`, or several such joined by commas."""
    answers: dict[Use, Answer] = {}
    for text in texts:
        for key, value in signal_items(text.lower()) or [("", "")]:
            use = next((use for use in USES if use == key), None)
            if use is None or value not in VALUES[SIGNAL]:
                raise InputError(
                    f'"{text}" is no signal. Write search, ai-input or ai-train with yes or no, '
                    "as in ai-train=no."
                )
            if answers.setdefault(use, "yes" if value == "yes" else "no") != value:
                raise InputError(f"{use} cannot be both yes and no.")
    return answers


def state(robots: Robots, answers: Answers) -> Robots:
    """A line that says otherwise is changed, also one for a path and a Content-Usage."""
    if not answers:
        return robots
    edited = robots
    if not robots.policy(ANY_OTHER).groups:
        edited = apply(robots, additions(robots, {OPEN_RULES: ["*"]}))
    edited = apply(edited, _edits(edited, answers))
    refuse_to_outgrow_limit(robots, edited)
    _prove(robots, edited, answers)
    return edited


def readers_of_groups(robots: Robots) -> dict[Terms, list[Crawler]]:
    """The crawlers that read some group, and so can be told something in it."""
    crawlers = every_crawler(robots)
    real = (c for c in crawlers if c.token not in robots.catalogue.preference_tokens)
    return told_alike(robots, (c for c in real if robots.policy(c).groups))


def with_answers(robots: Robots, statement: Statement, answers: Answers) -> Edit:
    """The line with these answers, and all else in it as it was."""
    line = robots.lines[statement.line - 1]
    code, is_empty = code_of(line).rstrip(","), not statement.expression
    for use, answer in answers.items():
        key, item = KEYS[statement.field][use], in_words({use: answer}, statement.field)
        old_item = rf"(?i)(?<=[,: \t]){key}[ \t]*=[ \t]*[\w-]*(?=[ \t]*(?:[,;]|$))"
        code, found = re.subn(old_item, item, code)
        if not found:
            code, is_empty = f"{code}{'' if is_empty else ','} {item}", False
    return rewrite(line, code)


def _edits(robots: Robots, answers: Answers) -> Iterator[Edit]:
    budget = Budget()
    for terms, crawlers in readers_of_groups(robots).items():
        signals = [one for one in terms.statements if one.field == SIGNAL]
        by_signal = Terms(terms.access, signals, None)
        if any(_otherwise_at(by_signal, use, answers[use], budget) for use in answers):
            for one in signals:
                if wrong := {u: a for u, a in answers.items() if one.answers.get(u) != a}:
                    yield with_answers(robots, one, wrong)
            if not any(one.pattern in ("", "/", "/*") for one in signals):
                yield insert_for(robots, crawlers[0], f"Content-Signal: {in_words(answers)}")
        for one in (one for one in terms.statements if one.field != SIGNAL):
            if wrong := {u: a for u, a in answers.items() if one.answers.get(u, a) != a}:
                yield with_answers(robots, one, wrong)


def _otherwise_at(terms: Terms, use: Use, answer: Answer, budget: Budget) -> str | None:
    paths = (told_at(terms, use, other, budget) for other in ANSWERS if other != answer)
    return next(filter(None, paths), None)


def _prove(old: Robots, new: Robots, answers: Answers) -> None:
    budget = Budget()
    for terms, crawlers in readers_of_groups(new).items():
        for use, answer in answers.items():
            if path := _otherwise_at(terms, use, answer, budget):
                told = terms.at(path).get(use)
                cause = told and f'"{new.lines[told.line - 1].code}" says otherwise.'
                who = name_crawlers(old.catalogue, [crawler.token for crawler in crawlers])
                raise ProofError(
                    f"Nothing was written, since {who} would not be told {use}={answer} for "
                    f"{path}. {cause or Advice.AUDIT}"
                )
    change = diff(old, new)
    asked = list(answers.items())
    if change.changes or any((c.subject, c.after) not in asked for c in change.instruction_changes):
        raise ProofError(
            f"The edit would do more than was asked, so nothing was written. {change.headline}"
        )
