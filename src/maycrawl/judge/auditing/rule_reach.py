"""What one rule does: whom it binds, and for which URLs it decides."""

from typing import NamedTuple

from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.proofs.reach import guesses_for
from maycrawl.proofs.witness import is_sendable
from maycrawl.protocol.patterns import EVERY_PATH, Rule, is_catch_all
from maycrawl.protocol.sieve import Sieve
from maycrawl.site.impact import Impact, hits_by

_MOST_EXAMPLES = 4


class RuleReach(NamedTuple):
    rule: Rule
    agents: list[str]
    examples: list[str]
    """Paths on which it wins. There are none if other rules always do."""
    real: Impact | None
    """The site's URLs on which it wins for any of those crawlers, if any URL is known."""


def rule_reach(audited: AuditedFile, line: int) -> RuleReach | None:
    """None if no crawler reads a rule on that line."""
    if not (readings := audited.rules_by_line.get(line)):
        return None
    rule, examples = readings[0][1], []
    policies = [p for p in audited.readers if any(one.line == line for one in p.rules)]
    agents = [token for policy in policies for token in audited.tokens(policy)]
    for policy, reading in readings:
        if found := audited.prover(policy).wins_within(reading, EVERY_PATH):
            guesses = (path for path in guesses_for(reading) if is_sendable(policy.dialect, path))
            examples = [found, *(path for path in guesses if policy.winner(path).line == line)]
            break
    urls = audited.site.urls
    real = Impact(urls.scale, hits_by(agents, audited.robots))
    sieve = Sieve(one for policy in policies for one in policy.rules if one.line == line)
    for batch in urls.batches():
        places = range(len(batch.paths)) if is_catch_all(rule.glob) else sieve.caught(batch.paths)
        paths = [batch.paths[place] for place in places]
        decided = {
            place
            for policy in policies
            for place, path, allowed in zip(places, paths, policy.allows_many(paths), strict=True)
            if allowed == rule.allow and policy.winner(path).line == line
        }
        real.add(batch, sorted(decided))
    shown = list(dict.fromkeys(examples))[:_MOST_EXAMPLES]
    return RuleReach(rule, agents, shown, real if urls.counts else None)
