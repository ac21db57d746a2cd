"""What a file tells one crawler that it may do with what it fetches."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.dialects import Dialect, as_octets
from maycrawl.protocol.document import Document, Record, Selection
from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.patterns import EVERY_PATH, Rule
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.statements import FIELDS, USES, Answer, Statement, Use, read_statement

TRAINING_TOKEN = "__usage_ai-training"
"""Its group is no crawler's: what it disallows, it asks every crawler not to train on."""

_OUTRANK_THE_TOKEN = ("claudebot", "google-extended")  # their operators put such a group first
_REFUSALS_FIRST = {"no": 0, "yes": 1, None: 2}


class Layer(NamedTuple):
    """Rules that compete for each URL, and the answer that each gives where it wins."""

    rules: RuleIndex
    answer: Callable[[Rule], Answer | None]
    default_line: int | None = None
    """The line that speaks where no rule matches."""

    @classmethod
    def of(cls, policy: Policy) -> "Layer":
        first_line = policy.groups[0].first_line if policy.groups else None
        return cls(policy.index, lambda rule: "yes" if rule.allow else "no", first_line)


class Told(NamedTuple):
    answer: Answer
    line: int


class Terms:
    """Within a field the longest path wins, with all its keys. Between fields a refusal wins."""

    def __init__(
        self, access: Policy, statements: Sequence[Statement], training: Policy | None
    ) -> None:
        self.access = access
        self.statements = statements
        self.training = training
        self._layers: dict[Use, list[Layer]] = {}

    @property
    def is_empty(self) -> bool:
        return not self.statements and self.training is None

    def under(self, access: Policy) -> "Terms":
        """The same statements, for a crawler with other rules in the same dialect."""
        other = Terms(access, self.statements, self.training)
        other._layers = self._layers
        return other

    @property
    def lines_alone(self) -> "Terms":
        """As read by a crawler that does not know the training token."""
        return Terms(self.access, self.statements, None) if self.training else self

    def at(self, url: str) -> dict[Use, Told]:
        """Nothing is said of a URL that the crawler may not fetch."""
        path, told = self.access.path_of(url), dict[Use, Told]()
        if self.is_empty or not self.access.index.winner(path).allow:
            return told
        for use in USES:
            for layer in self.layers(use):
                rule = layer.rules.winner(path)
                answer = layer.answer(rule)
                if answer and (use not in told or (told[use].answer, answer) == ("yes", "no")):
                    told[use] = Told(answer, rule.line or layer.default_line or 0)
        return told

    def layers(self, use: Use) -> list[Layer]:
        """One for each way in which the file speaks of this use."""
        if use not in self._layers:
            layers = []
            for field in FIELDS:
                statements = [one for one in self.statements if one.field == field]
                if any(use in one.answers for one in statements):
                    layers.append(_layer(statements, use, self.access.dialect))
            if use == "ai-train" and self.training:
                layers.append(Layer.of(self.training))
            self._layers[use] = layers
        return self._layers[use]


def _layer(statements: list[Statement], use: Use, dialect: Dialect) -> Layer:
    answers: dict[int | None, Answer | None] = {s.line: s.answers.get(use) for s in statements}
    # Of equally long rules the first wins.
    ordered = sorted(statements, key=lambda statement: _REFUSALS_FIRST[answers[statement.line]])
    rules = (rule for statement in ordered for rule in path_rules(statement, dialect))
    return Layer(RuleIndex(rules), lambda rule: answers.get(rule.line))


def path_rules(statement: Statement, dialect: Dialect) -> list[Rule]:
    if statement.pattern:
        return dialect.rules(False, as_octets(statement.pattern), statement.line)
    return [Rule(False, "", statement.line, 0, EVERY_PATH)]


class FileTerms:
    """A file's statements and licences, and whom each is for."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.statements = {
            number: read_statement(number, field, value)
            for field in FIELDS
            for number, value in document.records(field)
        }
        self._by_selection: dict[Selection, Terms] = {}
        self._distinct: dict[tuple[object, ...], Terms] = {}

    def of(self, selection: Selection) -> Terms:
        """Crawlers that read the same rules and statements get the same object."""
        if selection not in self._by_selection:
            access, dialect = selection.policy, selection.policy.dialect
            is_exempt = (selection.group or "").lower() in _OUTRANK_THE_TOKEN
            training = None if is_exempt else self.training(dialect)
            runs = [run for field in FIELDS for run in self._own(field, selection)]
            if (selection.group or "").lower() == TRAINING_TOKEN:
                access, runs = Policy(dialect, []), []
            key = access, training, tuple((run[0][0], run[-1][0]) for run in runs)
            if key not in self._distinct:
                statements = [self.statements[number] for run in runs for number, _ in run]
                self._distinct[key] = Terms(access, statements, training)
            self._by_selection[selection] = self._distinct[key]
        return self._by_selection[selection]

    def training(self, dialect: Dialect) -> Policy | None:
        token = self.document.select(Crawler(TRAINING_TOKEN, dialect.name, skips_star=True))
        return token.policy if token.group else None

    def licences(self, selection: Selection) -> list[Record]:
        """A group's own replace those above every group."""
        groups = self.document.reading(selection.policy.dialect).groups
        records = self.document.records("license")
        above = records[: bisect_left(records, (groups[0].first_line,))] if groups else records
        return [record for run in self._own("license", selection) for record in run] or above

    def _own(self, field: str, selection: Selection) -> Iterator[list[Record]]:
        """A User-agent line below a statement starts a new list, as it does below a rule."""
        for group, records in self.document.records_by_group(field, selection):
            if records:
                later = bisect_left(group.agents, (records[0][0],))
                end = group.agents[later][0] if later < len(group.agents) else inf
                yield records[: bisect_left(records, (end,))]
