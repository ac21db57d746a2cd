"""The rules that one crawler ends up with."""

import re
import sys
import threading
from collections.abc import Iterable
from itertools import islice

from maycrawl.errors import UndecidedError
from maycrawl.protocol.dialects import Dialect, match_alike
from maycrawl.protocol.groups import Group
from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.patterns import BLOCK_ALL, Rule
from maycrawl.protocol.positions import positions_of
from maycrawl.protocol.shortlist import Shortlist
from maycrawl.protocol.urls import is_plain_path, plain_origin, request_path

# A policy starts with a shortlist, then builds an index, then compiles: each step once the
# verdicts so far have cost about as much as the step will.
_SCANS = 100
_LOOKUPS_PER_RULE, _LOOKUPS_AT_LEAST = 40, 1000
_BATCH = 4096
_BYTES_A_LINE, _BYTES_A_RULE = 200, 800
MOST_RULES_AT_ONCE = 400_000
_FILLED_LINE = re.compile(r"\n[ \t]*+[^\s#]")
_VERDICTS = {"": True, "/": False, None: None}
_storing_an_index = threading.Lock()


class Policy:
    """Answers for one set of groups. Safe to share between threads, and picklable."""

    # Threads may race to fill a cache; each builds the same value and stores it in one step.
    __slots__ = (
        "_compiled",
        "_index",
        "_scans",
        "_shortlist",
        "_twin",
        "_until_compiled",
        "_usual_origin",
        "dialect",
        "groups",
        "memory",
        "unreachable",
    )

    def __init__(
        self,
        dialect: Dialect,
        groups: list[Group],
        unreachable: bool = False,
        twin: "Policy | None" = None,
    ) -> None:
        """A `twin` has the same lines in another dialect, and may lend its index."""
        self._twin = twin
        self.dialect = dialect
        self.groups = groups
        self.unreachable = unreachable
        self.memory = 500
        """About how many bytes its matchers take now, erring on the high side."""
        self._scans = self._until_compiled = 0
        self._usual_origin = ""
        self._shortlist: Shortlist | None = None
        self._index: RuleIndex | None = None
        self._compiled: re.Pattern[str] | None = None

    def __reduce__(self) -> tuple[object, tuple[Dialect, list[Group], bool]]:
        return Policy, (self.dialect, self.groups, self.unreachable)

    def allows(self, url: str) -> bool:
        """May the crawler fetch this URL or path? Raises InvalidURLError if it is neither."""
        compiled = self._compiled
        if compiled is None:
            shortlist = self._shortlist or self._new_shortlist()
            # `path_of`, spelt out: a crawler spends most of its time here.
            path = url.removeprefix(self._usual_origin)
            if not is_plain_path(path):
                path = self.path_of(url)
                self._usual_origin = plain_origin(url) or self._usual_origin
            if shortlist.blocks_nothing:
                return True
            self._until_compiled -= 1
            if not self._until_compiled:
                self.compile()
            if path.startswith(shortlist.starts):
                return self._looks_closer(shortlist, path)
            for sign, clues in shortlist.clues:
                if sign in path:
                    for clue in clues:
                        if clue in path:
                            return self._looks_closer(shortlist, path)
            return True
        found = compiled.fullmatch(url + "\n")
        if found and (mark := found[1]) is not None and "/." not in url:
            return not mark
        return self.winner(url).allow

    def allows_many(self, urls: Iterable[str]) -> list[bool]:
        """The same as `allows` for each URL, and much faster on a long list."""
        verdicts: list[bool] = []
        remaining = iter(urls)
        while batch := list(islice(remaining, _BATCH)):
            if self._compiled is None and self._is_due_within(len(batch)):
                self.compile()
            verdicts += self._allows_batch(batch)
        return verdicts

    def winner(self, url: str) -> Rule:
        return self.index.winner(self.path_of(url))

    def winners(self, paths: list[str]) -> list[Rule]:
        """For paths that are spelt as browsers send them already."""
        winner, normalise = self.index.winner, self.dialect.normalise
        return [winner(normalise(path) if "%" in path else path) for path in paths]

    def path_of(self, url: str) -> str:
        """The text that rules are compared with."""
        path = request_path(url)
        return self.dialect.normalise(path) if "%" in path else path

    @property
    def rules(self) -> list[Rule]:
        """Best first."""
        return self.index.rules

    @property
    def index(self) -> RuleIndex:
        if self._index is None:
            index = self._new_index()
            with _storing_an_index:  # proofs tell rules apart by identity, so the first one stays
                self._index = self._index or index
            self.memory += 1000 + _BYTES_A_RULE * len(index.rules) + 4 * self._text_size
        return self._index

    def _new_index(self) -> RuleIndex:
        if self.unreachable:
            return RuleIndex([BLOCK_ALL])
        if self._twin and all(match_alike(group.text) for group in self.groups):
            return self._twin.index
        return RuleIndex([rule for group in self.groups for rule in group.rules(self.dialect)])

    @property
    def _text_size(self) -> int:
        return sum([len(group.text) for group in self.groups])

    def _new_shortlist(self) -> Shortlist:
        texts = ["\nDisallow: /"] if self.unreachable else [group.text for group in self.groups]
        self._shortlist = shortlist = Shortlist(self.dialect, texts)
        self._until_compiled = _LOOKUPS_AT_LEAST + _LOOKUPS_PER_RULE * shortlist.size
        self.memory += 300 + _BYTES_A_LINE * shortlist.size + 3 * self._text_size
        return shortlist

    def _looks_closer(self, shortlist: Shortlist, path: str) -> bool:
        if self._index is None and self._scans < _SCANS:
            self._scans += 1
            return shortlist.allows(path)
        return self.index.winner(path).allow

    def _is_due_within(self, verdicts: int) -> bool:
        if self._shortlist is None:
            self._new_shortlist()
        return 0 < self._until_compiled <= 2 * verdicts  # compiling saves twice as much in a batch

    def compile(self) -> None:
        """Build the fastest matcher now, instead of once the policy has proved busy."""
        from maycrawl.protocol.compiled import compile_policy

        if self._compiled is not None:
            return
        self._until_compiled = 0
        try:
            self._compiled = compiled = compile_policy(self.index)
            self.memory += sys.getsizeof(compiled) + len(compiled.pattern)
        except RecursionError:  # hundreds of nested prefixes: the index still answers
            self._compiled = None

    def _allows_batch(self, urls: list[str]) -> list[bool]:
        if self._compiled is not None:
            text = ("\n".join(urls) + "\n").replace("/.", "/\0")
            marks = self._compiled.split(text)[1::2]
            if len(marks) == len(urls):  # else a URL holds a newline
                verdicts = list(map(_VERDICTS.__getitem__, marks))
                for position in positions_of(None, verdicts):
                    verdicts[position] = self.winner(urls[position]).allow
                return verdicts  # type: ignore[return-value]
        return list(map(self.allows, urls))


def refuse_too_many_rules(policies: Iterable[Policy]) -> None:
    """Call before working on many policies, since each builds an index of its own.

    A thousand crawlers that share one long group, and each have another, would need gigabytes.
    """
    groups = [group for policy in set(policies) for group in policy.groups]
    sizes = {text: len(_FILLED_LINE.findall(text)) for text in {group.text for group in groups}}
    if sum(sizes[group.text] for group in groups) > MOST_RULES_AT_ONCE:
        longest = max(groups, key=lambda group: len(group.text))
        raise UndecidedError(
            f"Undecided: the crawlers' different sets of rules come to over "
            f"{MOST_RULES_AT_ONCE:,} rules in all. Many share the group on line "
            f"{longest.first_line} and also have one of their own."
        )
