"""A candidate becomes an edit only if that is proved to harm nothing known."""

import re
from collections import Counter
from collections.abc import Sequence

from maycrawl.edit.add_rules import add_rules, roaming_readers
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.run import findings_in, for_serious_faults
from maycrawl.judge.waste.candidate import Candidate, PathFinder
from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.masking import without_secret_parameters
from maycrawl.proofs.diff import diff
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.robots import Robots, every_crawler
from maycrawl.site.matters import RESOURCE, STANDING_FOR_MANY
from maycrawl.site.url_parts import parameters_of
from maycrawl.site.vocabulary import parameter_kind
from maycrawl.wording import shorten

_MOST_EXCEPTIONS, _MANY_PAGES = 10, 20


class UnsafeError(Exception):
    def __init__(self, reason: str, harms_only_resources: bool = False) -> None:
        super().__init__(reason)
        self.harms_only_resources = harms_only_resources


class SafetyGuard:
    def __init__(self, robots: Robots, known: Knowledge) -> None:
        self.known = known
        self._wanted = PathFinder(list(known.wanted))
        self._indexable = PathFinder(sorted(known.indexable))
        self._warnings = _warnings(robots)

    def edit(
        self, robots: Robots, candidate: Candidate, targets: Sequence[str]
    ) -> tuple[Robots, list[str]]:
        """The file with the candidate's rules, and the new lines. Raises UnsafeError."""
        if candidate.kind == "session" and self._is_the_only_way_in(candidate):
            raise UnsafeError("Crawlers reach the site's pages only with a session ID.")
        has_moved = sum(path in self.known.moved for path in targets) > len(targets) / 2
        if has_moved and candidate.kind not in ("session", "action", "endless"):
            raise UnsafeError("Most of its URLs have moved, and crawlers must see their redirects.")
        at_risk = self._at_risk(robots, candidate)
        spared = self._exceptions(candidate, at_risk)
        edited, lines = add_rules(robots, candidate.patterns, targets, spared)
        if len(edited.body) > SIZE_LIMIT:
            raise UnsafeError(f"The file would be over {SIZE_LIMIT:,} bytes.")
        effect = diff(robots, edited)
        if effect.agents("opened") or effect.instruction_changes:
            raise UnsafeError("It cannot be added without changing something else.")
        for crawler in every_crawler(edited):
            for path in at_risk:
                if robots.allows(path, crawler) and not edited.allows(path, crawler):
                    raise UnsafeError(f"It would block {shorten(path)} for {crawler.token}.")
        if raised := _warnings(edited) - self._warnings:
            raise UnsafeError(f"The audit would warn of it, with {next(iter(raised))}.")
        return edited, lines

    def _is_the_only_way_in(self, candidate: Candidate) -> bool:
        """Some sites put one into every link for a visitor without cookies, as a crawler is."""
        paths = self.known.fetched
        pages = {
            re.split("[?;]", path)[0]
            for path in self.known.in_fetched.matching(*candidate.patterns)
        }
        is_whole_site = len(pages) >= _MANY_PAGES and not self.known.reach["sitemap"]
        others = (path for path in paths if path != "/" and "=" not in path)
        return is_whole_site and all(self.known.wanted.get(path) == RESOURCE for path in others)

    def _at_risk(self, robots: Robots, candidate: Candidate) -> list[str]:
        """What matters and matches, unless no crawler may fetch it anyway."""
        lists = [self._wanted, self._indexable] if candidate.may_be_pages else [self._wanted]
        found = {path: None for paths in lists for path in paths.matching(*candidate.patterns)}
        policies = roaming_readers(robots)
        return [path for path in found if any(policy.allows(path) for policy in policies)]

    def _exceptions(self, candidate: Candidate, at_risk: list[str]) -> list[str]:
        """The paths that get an Allow of their own."""
        wanted = self.known.wanted
        own_pages = [path for path in candidate.spares if path in self.known.plain_pages]
        harmed = [path for path in at_risk if path not in own_pages]
        are_few = len(harmed) <= (_MOST_EXCEPTIONS if candidate.allows_exceptions else 0)
        if are_few and all(_fits_a_line(p) and wanted[p] not in STANDING_FOR_MANY for p in harmed):
            return own_pages + harmed
        pages = [path for path in harmed if wanted.get(path) != RESOURCE]
        first = min(pages or harmed, key=len)
        why = wanted.get(first, "a crawl found open to search")
        more = f", and {len(harmed) - 1:,} more that matter" if len(harmed) > 1 else ""
        reason = f"It would block {shorten(first)}, which {why}{more}."
        if wanted.keys().isdisjoint(harmed):
            reason += " If you do not want those found, leave the crawl out of the evidence."
        raise UnsafeError(reason, not pages)


def _warnings(robots: Robots) -> Counter[str]:
    findings = (
        one
        for one in findings_in(AuditedFile(robots), for_serious_faults())
        if one.severity != "info"
    )
    return Counter(finding.id for finding in findings for _ in finding.diagnostics)


def _fits_a_line(path: str) -> bool:
    """As an exact Allow in a public file, which must hold nobody's session or token."""
    kinds = {parameter_kind(*pair) for pair in parameters_of(path).items()}
    may_be_private = not kinds.isdisjoint({"session", "action", ""}) or ";" in path
    may_be_private |= without_secret_parameters(path) != path
    return len(path) <= 200 and "*" not in path and "$" not in path and not may_be_private
