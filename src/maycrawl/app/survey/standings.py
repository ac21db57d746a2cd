"""Each crawler's standing as the audit gives it, with as little work as that allows.

Most crawlers are not named in a file, and so share one answer. Most rules show theirs at a glance.
The rest goes to the audit's own proof.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat

from maycrawl.app.survey.rows import CODES, TOLD, SiteVerdict
from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import UndecidedError
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover
from maycrawl.protocol.crawler import ANY_OTHER, Crawler
from maycrawl.protocol.dialects import DIALECTS, Dialect, as_octets, match_alike
from maycrawl.protocol.document import Selection
from maycrawl.protocol.patterns import ROBOTS_PATH, matches, to_glob
from maycrawl.protocol.policy import MOST_RULES_AT_ONCE, Policy, refuse_too_many_rules
from maycrawl.robots import Robots

_TOLD_CODES = {frozenset(told.items()): code for code, told in TOLD.items()}
_IS_PLAIN = re.compile(r"(?!.*/\.)/[A-Za-z0-9_./?&=,;:+-]*").fullmatch
_MOST_EXAMPLES, _SHORT = 20, 300


class Panel:
    """The crawlers that a survey asks about."""

    def __init__(self, catalogue: Catalogue, crawlers: Sequence[Crawler]) -> None:
        self.crawlers = crawlers
        self._switches = {
            n for n, c in enumerate(crawlers) if c.token in catalogue.preference_tokens
        }
        # Crawlers of one kind fare alike in any file that does not name them.
        kinds = [(c.dialect, c.skips_star, n in self._switches) for n, c in enumerate(crawlers)]
        distinct = list(dict.fromkeys(kinds))
        self._unnamed = [
            (Crawler("*", dialect, (), skips), switch) for dialect, skips, switch in distinct
        ]
        self._kinds = "".join(chr(distinct.index(kind)) for kind in kinds)
        """Each crawler's place in `_unnamed`, as a character, so that `translate` looks it up."""
        self._by_word: dict[str, defaultdict[str, set[int]]] = {}
        for number, crawler in enumerate(crawlers):
            by_word = self._by_word.setdefault(crawler.dialect, defaultdict(set))
            for name in (crawler.token, *crawler.fallbacks):
                by_word[DIALECTS[crawler.dialect].word_of(as_octets(name).lower())].add(number)

    def verdict(self, robots: Robots) -> SiteVerdict:
        maybe_named: set[int] = set()
        for name, by_word in self._by_word.items():
            for word in by_word.keys() & robots.reading(DIALECTS[name]).leading_words():
                maybe_named |= by_word[word]
        unnamed = [(robots.select(crawler), is_switch) for crawler, is_switch in self._unnamed]
        named = {n: (robots.select(self.crawlers[n]), n in self._switches) for n in maybe_named}

        def spelt_out(code_of: Callable[[Selection, bool], str]) -> str:
            by_kind = self._kinds.translate([code_of(*one) for one in unnamed])
            codes = bytearray(by_kind, "ascii")
            for number, one in named.items():
                codes[number] = ord(code_of(*one))
            return codes.decode()

        is_affordable = _is_affordable(robots, {s.policy for s, _ in (*unnamed, *named.values())})
        budget = Budget()  # shared by all proofs, as in the audit

        levels_found: dict[Policy, str] = {}
        glances: dict[tuple[int, ...], str | None] = {}

        def level(policy: Policy) -> str:
            if not is_affordable:
                return CODES["undecided"]
            # Dialects that read a file alike share its groups, and one glance serves both.
            if (groups := tuple(map(id, policy.groups))) not in glances:
                glances[groups] = _glance_at(policy)
            if (glance := glances[groups]) and not policy.unreachable:
                return glance
            if policy not in levels_found:
                levels_found[policy] = CODES[Prover(policy, budget).standing()[0]]
            return levels_found[policy]

        levels = spelt_out(lambda s, switch: "n" if switch and not s.group else level(s.policy))
        lowered = robots.body.lower()
        if not is_affordable or not (b"content-" in lowered or b"__usage" in lowered):
            return SiteVerdict(levels)

        def told(selection: Selection) -> str:
            answers = robots.file_terms.of(selection).at("/").items()
            return _TOLD_CODES[frozenset((use, one.answer) for use, one in answers)]

        codes = spelt_out(lambda selection, _: told(selection)) + told(robots.select(ANY_OTHER))
        return SiteVerdict(levels, codes if codes.strip("@") else "")


def _is_affordable(robots: Robots, policies: set[Policy]) -> bool:
    try:
        if len(robots.body) * len(policies) > MOST_RULES_AT_ONCE:
            refuse_too_many_rules(policies)
    except UndecidedError:
        return False
    return True


def _glance_at(policy: Policy) -> str | None:
    texts = tuple([group.text for group in policy.groups])
    look = _at_a_glance if sum(map(len, texts)) > _SHORT else _at_a_glance_again
    return look(policy.dialect, texts)


def _at_a_glance(dialect: Dialect, texts: Sequence[str]) -> str | None:
    """The level's code, if the groups' text proves it for any dialect that finds these rules."""
    rules = dialect.rule_line.findall("\n".join(texts))
    allows = [value for allow, text in rules if allow and (value := text.rstrip(dialect.blank))]
    disallows = [
        value for allow, text in rules if not allow and (value := text.rstrip(dialect.blank))
    ]
    if not disallows:
        return "o"
    if not allows and "/" in disallows:
        return "b"
    # A rule that holds any other character cannot match the page /!, so that is open.
    if not all(map(str.strip, disallows, repeat("/*$!"))):
        return None
    for value in disallows[:_MOST_EXAMPLES]:
        path = "/" + value.rstrip("$").replace("*", "x").removeprefix("/")
        is_example = _IS_PLAIN(path) and path != ROBOTS_PATH and matches(to_glob(value), path)
        if is_example and not any(_opens(allow, path, len(value)) for allow in allows):
            return "p"
    return None


def _opens(allow: str, path: str, rival_length: int) -> bool:
    """Does it win on this plain path, in either dialect?"""
    if match_alike(allow):
        return len(allow) >= rival_length and matches(to_glob(allow), path)
    rules = (rule for dialect in DIALECTS.values() for rule in dialect.rules(True, allow, None))
    return any(rule.length >= rival_length and matches(rule.glob, path) for rule in rules)


_at_a_glance_again = lru_cache(maxsize=1024)(_at_a_glance)
"""Short groups recur in many files."""
