"""What the user's real URLs add to an audit, gathered in one pass."""

from collections import defaultdict
from collections.abc import Iterable

from maycrawl.analysis.evidence import Batch, Impact
from maycrawl.analysis.tally import Tally
from maycrawl.crawlers.lookup import expand
from maycrawl.protocol.patterns import Rule
from maycrawl.robots import Robots


def is_bare_prefix(rule: Rule) -> bool:
    """A Disallow such as `/blog`, which reads like a folder and matches like a prefix."""
    name = rule.glob[0].rpartition("/")[2]
    is_plain = rule.glob[1:] == ("",) and not rule.pattern.endswith("*")
    return not rule.allow and is_plain and "?" not in rule.glob[0] and _is_word(name)


def _is_word(name: str) -> bool:
    return name[-1:].isalnum() and not set(name) & set(".=:;&")


class Usage:
    def __init__(self, robots: Robots, batches: Iterable[Batch]) -> None:
        crawlers = expand(["Googlebot", "Bingbot"])
        self.sitemap = Tally(robots, crawlers)
        self.other = Tally(robots, crawlers)
        self.overreach: defaultdict[int | None, Impact] = defaultdict(Impact)
        """By line: URLs that a bare prefix blocks although they only start like it."""
        self.unit: str | None = None
        policies = list(dict.fromkeys(robots.policy(crawler) for crawler in crawlers))
        policies = [policy for policy in policies if any(map(is_bare_prefix, policy.rules))]
        for batch in batches:
            (self.sitemap if batch.from_sitemap else self.other).add(batch)
            caught: dict[int, int | None] = {}
            for policy in policies:
                for position, allowed in enumerate(policy.allows_many(batch.urls)):
                    if not allowed and position not in caught:
                        path = policy.path_of(batch.urls[position])
                        rule = policy.index.winner(path)
                        follower = path[len(rule.glob[0]) :][:1]
                        if follower not in "/?;" and is_bare_prefix(rule):
                            caught[position] = rule.line
            for position, line in caught.items():
                weight = batch.weights[position] if batch.weights else 0.0
                self.overreach[line].add(batch.urls[position], weight)
