"""The file under audit, with the analysis that several checks share."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from maycrawl.catalogue.lookup import expand
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.edit.signals import readers_of_groups
from maycrawl.judge.auditing.blocked_urls import BlockedUrls
from maycrawl.judge.auditing.judged_graph import JudgedGraph
from maycrawl.judge.auditing.losses import Loss, losses_of
from maycrawl.judge.auditing.real_misses import RealMisses
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Closure, Prover
from maycrawl.proofs.site_block import NOTHING_MEANT, MeantBlocks, SiteBlock, site_blocks
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.lines import RULE_KINDS, USER_AGENT, Line
from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.terms import Terms
from maycrawl.robots import Robots, every_crawler
from maycrawl.site.platform import platform_of
from maycrawl.site.site import Site
from maycrawl.site.typical import Platform, typical_urls
from maycrawl.wording import shorten

FEW_LISTED, MANY_LISTED = 20, 10_000


class AuditedFile:
    def __init__(
        self,
        robots: Robots,
        site: Site | None = None,
        meant: MeantBlocks = NOTHING_MEANT,
        crawlers: Sequence[Crawler] = (),
    ) -> None:
        """`crawlers` are those for which the site's pages are judged, if not Googlebot."""
        self.most_listed = FEW_LISTED
        """How many of the URLs that each line blocks are kept."""
        self.robots = robots
        self.catalogue = robots.catalogue
        self.site = site or Site()
        self.meant = meant
        self.crawlers = crawlers
        self.budget = Budget()
        self._provers: dict[Policy, Prover] = {}

    def edited(self, robots: Robots) -> "AuditedFile":
        """Another file for the same site."""
        return AuditedFile(robots, self.site, self.meant, self.crawlers)

    def without_evidence(self) -> "AuditedFile":
        if not (self.site.urls.counts or self.site.graphs):
            return self
        site = Site(self.site.origins, self.site.served)
        return AuditedFile(self.robots, site, self.meant, self.crawlers)

    @cached_property
    def text(self) -> str:
        """In lower case, to look for the signs of platforms. One that was seen adds its own."""
        seen = (
            self.platform.in_urls + self.platform.in_file
            if self.platform and self.platform.is_seen
            else []
        )
        return "\n".join([self.robots.body.lower().decode("latin-1"), *seen])

    @cached_property
    def platform(self) -> Platform | None:
        return platform_of(self.robots.body.lower().decode("latin-1"), self.site.urls)

    @cached_property
    def real_misses(self) -> RealMisses:
        return RealMisses(self.robots, self.site.urls)

    @cached_property
    def blocked_urls(self) -> BlockedUrls:
        crawlers = self.crawlers or expand(self.catalogue, ["Googlebot", "Bingbot"])
        return BlockedUrls(self.robots, self.site.urls, crawlers, self.most_listed)

    @cached_property
    def graphs(self) -> list[JudgedGraph]:
        crawlers = self.crawlers or [self.robots.crawler("Googlebot")]
        return [JudgedGraph(one, self.site, self.robots, crawlers) for one in self.site.graphs]

    def real_example(self, rule: Rule, roles: Iterable[str]) -> str | None:
        paths = (self.blocked_urls.examples.get((rule.line, role)) for role in roles)
        real = (path for path in paths if path)
        return next(
            (p for p in real if not (self.platform and self.platform.is_short_link(p))), None
        )

    @cached_property
    def search_policies(self) -> dict[Policy, list[str]]:
        """Those of Googlebot and Bingbot, once if they read the same lines, unless shut out."""
        by_lines: dict[frozenset[int | None], tuple[Policy, list[str]]] = {}
        for token in ("Googlebot", "Bingbot"):
            policy = self.robots.policy(token)
            if not self.prover(policy).closure(pages_only=True):
                lines = frozenset(rule.line for rule in policy.rules)
                by_lines.setdefault(lines, (policy, []))[1].append(token)
        return dict(by_lines.values())

    @cached_property
    def losses(self) -> list[Loss]:
        by_line: dict[int | None, Loss] = {}
        for policy, tokens in self.search_policies.items():
            for loss in losses_of(
                policy, tokens, typical_urls(self.text, policy.rules, self.platform)
            ):
                by_line.setdefault(loss.rule.line, loss)
        return list(by_line.values())

    @cached_property
    def wide_lines(self) -> frozenset[int | None]:
        return frozenset(loss.rule.line for loss in self.losses if loss.is_wide)

    @cached_property
    def cdn_lines(self) -> range:
        return cdn_lines(self.robots)

    @cached_property
    def lines(self) -> list[Line]:
        """Those that crawlers read and that hold more than a comment."""
        return [line for line in self.robots.lines if line.is_read and line.code]

    @cached_property
    def rule_lines(self) -> list[tuple[Line, str]]:
        """Each non-empty rule within a group, with its value in octets."""
        first = self.agent_lines[0].number if self.agent_lines else len(self.robots.lines)
        return [
            (line, line.google.value)
            for line in self.lines
            if line.google and line.google.kind in RULE_KINDS and line.google.value
            if line.number > first
        ]

    @cached_property
    def agent_lines(self) -> list[Line]:
        return [line for line in self.lines if line.google and line.google.kind == USER_AGENT]

    @cached_property
    def readers(self) -> dict[Policy, list[Crawler]]:
        """Every distinct policy with its crawlers, the most important first."""
        return self.robots.readers(sorted(every_crawler(self.robots), key=self._importance))

    @cached_property
    def told_alike(self) -> dict[Terms, list[Crawler]]:
        """The crawlers that read some group and get in, by the terms that they share."""
        return {
            terms: sorted(same, key=self._importance)
            for terms, same in readers_of_groups(self.robots).items()
            if not self.closure(terms.access)
        }

    def _importance(self, crawler: Crawler) -> tuple[int, int]:
        return self.catalogue.importance(crawler.token)

    @cached_property
    def site_blocks(self) -> list[tuple[SiteBlock, bool]]:
        """Each with whether the owner has said that it is meant."""
        unmeant = site_blocks(self.robots, self.budget, self.meant)
        found = [(block, False) for block in unmeant]
        if self.meant.whole_site or self.meant.home_page:
            told = {token for block in unmeant for token in block.tokens}
            for block in site_blocks(self.robots, self.budget):
                if tokens := [token for token in block.tokens if token not in told]:
                    found.append((block._replace(tokens=tokens), True))
        return found

    @cached_property
    def distinct_policies(self) -> list[Policy]:
        """Without those that only repeat another's rules in the other dialect."""
        distinct: dict[tuple[Rule, ...], Policy] = {}
        for policy in self.readers:
            distinct.setdefault(tuple(policy.rules), policy)
        return list(distinct.values())

    @cached_property
    def rules_by_line(self) -> dict[int, list[tuple[Policy, Rule]]]:
        """Each reading of each line, that of the most important crawler first."""
        by_line: dict[int, list[tuple[Policy, Rule]]] = {}
        for policy in self.distinct_policies:
            for rule in policy.rules:
                by_line.setdefault(rule.line or 0, []).append((policy, rule))
        return by_line

    def rules_in_force(self, allow: bool) -> list[tuple[Policy, Rule]]:
        """Each rule once, with the policy of the most important crawler that reads it."""
        firsts = (readings[0] for readings in self.rules_by_line.values())
        return [(policy, rule) for policy, rule in firsts if rule.allow == allow]

    def rules_read_with(self, line: int) -> list[set[tuple[bool, str]]]:
        """For each policy that holds this line, whether each of its rules allows, and what."""
        return [written for lines, written in self._written if line in lines]

    @cached_property
    def _written(self) -> list[tuple[set[int | None], set[tuple[bool, str]]]]:
        return [
            ({r.line for r in policy.rules}, {(r.allow, r.pattern) for r in policy.rules})
            for policy in self.distinct_policies
        ]

    def tokens(self, policy: Policy) -> list[str]:
        return [crawler.token for crawler in self.readers[policy]]

    def names(self, tokens: Iterable[str], most: int = 6) -> str:
        return name_crawlers(self.catalogue, tokens, most)

    def is_named(self, token: str) -> bool:
        return self.robots.selection(token).reason == "named"

    def is_shut_out(self, token: str) -> bool:
        return self.closure(self.robots.policy(token)) is not None

    def prover(self, policy: Policy) -> Prover:
        if policy not in self._provers:
            self._provers[policy] = Prover(policy, self.budget)
        return self._provers[policy]

    def closure(self, policy: Policy) -> Closure | None:
        return self.prover(policy).closure()

    def line(self, number: int | None) -> Line:
        return self.robots.lines[(number or 1) - 1]


def quoted(item: Rule | Line | str) -> str:
    return f'"{shorten(item.code if isinstance(item, Line) else str(item), 70)}"'
