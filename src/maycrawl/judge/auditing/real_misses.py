"""The site's real URLs that a Disallow was written for, and does not block."""

import re
from collections import Counter
from itertools import compress, islice

from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.patterns import is_catch_all
from maycrawl.protocol.sieve import Sieve
from maycrawl.robots import Robots
from maycrawl.site.near_misses import Cause, NearMiss, near_misses
from maycrawl.site.typical import without_language
from maycrawl.site.urls import IN_A_SITEMAP, Mark, UrlTable

_MISSED_BY: tuple[Cause, ...] = ("language prefix", "trailing slash", "letter case")
_EXISTS = Mark.LIST | Mark.SERVED | Mark.CRAWL | Mark.LOOK
_MOST_EXPLAINED = 2000


class RealMisses:
    """For Googlebot. A URL in a sitemap is wanted, so no rule misses it."""

    def __init__(self, robots: Robots, urls: UrlTable) -> None:
        self.policy = policy = robots.policy("Googlebot")
        self.missed: dict[NearMiss, list[str]] = {}
        self.defeated: dict[int | None, str] = {}
        """By line, for each Disallow that loses a third or more of its real URLs: one of those."""
        self.blocking: Counter[int | None] = Counter()
        self.coming_later: dict[str, str] = {}
        """For each `name=` that a rule blocks after `?`: a real URL that is open with `&name=`."""
        self._lost: Counter[int | None] = Counter()
        self._room = _MOST_EXPLAINED
        rules = policy.rules if urls.counts else []
        blocks = [rule for rule in rules if not rule.allow and not is_catch_all(rule.glob)]
        self._wildcards = RuleIndex(rule for rule in blocks if any(rule.glob[1:]))
        self._sieve = Sieve(self._wildcards.rules)
        self._has_allows = any(rule.allow and not is_catch_all(rule.glob) for rule in policy.rules)
        self._lower = (
            robots.edited(robots.body.lower()).policy("Googlebot") if urls.counts else policy
        )
        self._has_capitals = any(rule.pattern != rule.pattern.lower() for rule in blocks)
        self._folders = {rule.glob[0][:-1] for rule in blocks if rule.glob[0].endswith("/")}
        self._keys = {key for rule in blocks for key in re.findall(r"\?([^*&]+=)", rule.pattern)}
        for batch in urls.batches() if blocks else ():
            in_sitemap = set(batch.having(IN_A_SITEMAP).paths)
            self._add([path for path in batch.having(_EXISTS).paths if path not in in_sitemap])
        self.defeated = {
            n: path for n, path in self.defeated.items() if 2 * self._lost[n] >= self.blocking[n]
        }

    def _add(self, paths: list[str]) -> None:
        policy = self.policy
        verdicts = policy.allows_many(paths)
        allowed = list(compress(paths, verdicts))
        blocked = compress(paths, (not verdict for verdict in verdicts))
        self.blocking.update(policy.index.winner(path).line for path in blocked)
        for path in (
            self._sieve.caught_paths(allowed) if self._has_allows and self._wildcards.rules else ()
        ):
            if (rule := self._wildcards.winner(path)).line:
                self.defeated.setdefault(rule.line, path)
                self._lost[rule.line] += 1
        for path in (path for path in allowed if "&" in path) if self._keys else ():
            for key in self._keys.intersection(re.findall(r"&([^&=]+=)", path)):
                self.coming_later.setdefault(key, path)
        for path in islice(self._suspects(allowed) if self._room else (), self._room):
            self._room -= 1
            is_on_purpose = not is_catch_all((winner := policy.winner(path)).glob) and winner.line
            for miss in near_misses(policy, path) if not is_on_purpose else ():
                if not miss.rule.allow and miss.cause in _MISSED_BY:
                    self.missed.setdefault(miss, []).append(path)

    def _suspects(self, allowed: list[str]) -> list[str]:
        """A quick sieve, since `near_misses` tries every rule."""
        suspects = [path for path in allowed if path.partition("?")[0] in self._folders]
        cased = allowed if self._has_capitals else [path for path in allowed if not path.islower()]
        prefixed = [path for path in allowed if path[3:4] in ("/", "-", "_")]
        for paths, policy, changed in (
            (cased, self._lower, map(str.lower, cased)),
            (prefixed, self.policy, map(without_language, prefixed)),
        ):
            suspects += compress(paths, (not one for one in policy.allows_many(list(changed))))
        return list(dict.fromkeys(suspects))
