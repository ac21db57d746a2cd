"""Which of a site's typical URLs each rule blocks for Googlebot and Bingbot."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from maycrawl.judge.auditing.blockers import blockers
from maycrawl.protocol.patterns import Rule, is_catch_all
from maycrawl.protocol.policy import Policy
from maycrawl.site.typical import CONTENT_ROLES, TypicalUrl

_SECTIONS_THAT_MAKE_MOST = 3


@dataclass(eq=False)
class Loss:
    """What one rule blocks. Others may block some of it too."""

    rule: Rule
    policy: Policy
    agents: list[str]
    urls: list[TypicalUrl]

    def of(self, roles: Collection[str]) -> list[TypicalUrl]:
        return [url for role in roles for url in self.urls if url.role == role]

    def sections(self, roles: Collection[str]) -> int:
        """How many it reaches into. A rule that names a section is aimed, however wide."""
        if self.rule.glob[0] not in ("", "/"):
            return 0
        return len({url.path.split("/")[1] for url in self.of(roles)})

    @cached_property
    def blocks_most_pages(self) -> bool:
        return self.sections(CONTENT_ROLES) >= _SECTIONS_THAT_MAKE_MOST

    @cached_property
    def blocks_every_query(self) -> bool:
        return not self.blocks_most_pages and self.sections(["query"]) > 1

    @property
    def is_wide(self) -> bool:
        """All else that it blocks follows from that."""
        return is_catch_all(self.rule.glob) or self.blocks_most_pages or self.blocks_every_query


def losses_of(policy: Policy, agents: list[str], urls: list[TypicalUrl]) -> list[Loss]:
    by_rule: defaultdict[Rule, list[TypicalUrl]] = defaultdict(list)
    for url in urls:
        if not policy.index.winner(url.path).allow:
            for rule in blockers(policy, url.path):
                by_rule[rule].append(url)
    ordered = sorted(by_rule, key=lambda rule: rule.line or 0)
    return [Loss(rule, policy, agents, by_rule[rule]) for rule in ordered]
