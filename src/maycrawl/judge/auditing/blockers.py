"""Every line that blocks a URL. Removing only the winner may leave it blocked by the next."""

from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.policy import Policy

_MOST_BLOCKERS = 20


def blockers(policy: Policy, url: str) -> list[Rule]:
    """The winner first. Empty if the URL is allowed."""
    path, found = policy.path_of(url), list[Rule]()
    while len(found) < _MOST_BLOCKERS:
        rule = policy.index.winner(path, {earlier.line for earlier in found})
        if rule.allow:
            break
        found.append(rule)
    return found
