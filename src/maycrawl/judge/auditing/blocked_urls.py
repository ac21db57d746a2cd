"""What the site's real URLs add to an audit, gathered in one pass."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from maycrawl.judge.auditing.blockers import blockers
from maycrawl.judge.auditing.wanted import BlockedByLine
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.patterns import NO_RULE, Rule
from maycrawl.protocol.policy import Policy
from maycrawl.protocol.positions import empty_among
from maycrawl.protocol.sieve import Sieve
from maycrawl.robots import Robots
from maycrawl.site.impact import Impact, hits_by
from maycrawl.site.tally import Tallies
from maycrawl.site.typical import role_of
from maycrawl.site.urls import IN_A_SITEMAP, Mark, Origin, UrlBatch, UrlTable
from maycrawl.site.word_cuts import cuts_a_word

LARGE_LIST = 500
_MOST_EXAMPLES = 20_000
_WORTH_A_NEW_SIEVE = 30


class BlockedUrls:
    def __init__(
        self, robots: Robots, urls: UrlTable, crawlers: Sequence[Crawler], most_listed: int
    ) -> None:
        self.urls = urls
        self.by_line = BlockedByLine(urls, most_listed)
        self.agents: dict[Policy, list[str]] = {}
        """By each distinct set of rules."""
        self.in_sitemaps = Tallies(robots, crawlers, urls.scale)
        self.in_lists = Tallies(robots, crawlers, urls.scale)
        self.in_reports = Tallies(robots, crawlers, urls.scale)
        self.word_cuts: dict[tuple[int | None, Origin], Impact] = {}
        """By line and host: URLs that a rule blocks only by cutting through a word."""
        self.examples: dict[tuple[int | None, str], str] = {}
        """A blocked path for each line and role."""
        self.listed = 0
        self.matching_lines: set[int | None] = set()
        """The Disallows that match a URL of a list or log."""
        self._sieve: Sieve | None = None
        self._caught = 0
        self._counts = hits_by((crawler.token for crawler in crawlers), robots)
        distinct: dict[tuple[Rule, ...], Policy] = {}
        for policy, same in robots.readers(crawlers).items():
            first = distinct.setdefault(tuple(policy.rules), policy)
            self.agents.setdefault(first, []).extend(crawler.token for crawler in same)
        policies = distinct.values()
        rules = (rule for policy in policies for rule in policy.rules if not rule.allow)
        blocks = RuleIndex(rules if urls.counts else ())
        for batch in urls.batches():
            listed = batch.having(Mark.LIST | Mark.LOG)
            self.in_sitemaps.add(batch.having(IN_A_SITEMAP))
            self.in_lists.add(listed)
            self.in_reports.add(listed.having(Mark.IN_INDEXING_REPORT))
            self._note_matches(blocks, listed)
            for origin, part in batch.by_origin().items():
                self._add_blocked(policies, origin, part)

    def _note_matches(self, blocks: RuleIndex, batch: UrlBatch) -> None:
        self.listed += len(batch.paths)
        # A new sieve leaves out the rules that have matched, which may catch most paths.
        if self._sieve is None or self._caught > _WORTH_A_NEW_SIEVE * len(blocks.rules):
            left = [rule for rule in blocks.rules if rule.line not in self.matching_lines]
            self._sieve, self._caught = Sieve(left, is_busy=self._sieve is not None), 0
        caught = self._sieve.caught(batch.paths)
        self._caught += len(caught)
        for path in [
            *batch.paths[:2],
            *map(batch.paths.__getitem__, caught),
        ]:  # any finds a catch-all
            while (rule := blocks.winner(path, self.matching_lines)) is not NO_RULE:
                self.matching_lines.add(rule.line)

    def _add_blocked(self, policies: Iterable[Policy], origin: Origin, batch: UrlBatch) -> None:
        caught: defaultdict[int | None, set[int]] = defaultdict(set)
        blocked: defaultdict[tuple[Policy, int | None], list[int]] = defaultdict(list)
        for policy in policies:
            for position in empty_among(policy.allows_many(batch.paths)):
                path = policy.path_of(batch.paths[position])
                rule = policy.index.winner(path)
                blocked[policy, rule.line].append(position)
                if len(self.examples) < _MOST_EXAMPLES:
                    self.examples.setdefault((rule.line, role_of(path)), path)
                if cuts_a_word(rule, path) and all(
                    cuts_a_word(r, path) for r in blockers(policy, path)
                ):
                    caught[rule.line].add(position)
        self.by_line.add(origin, batch, blocked)
        for line, positions in caught.items():
            impact = self.word_cuts.setdefault(
                (line, origin), Impact(self.urls.scale, self._counts)
            )
            impact.add(batch, sorted(positions))
