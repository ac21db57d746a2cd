"""Every line that blocks a URL. Removing only the winner may leave it blocked by the next."""

from maycrawl.judge.auditing.findings import Diagnostic
from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.policy import Policy
from maycrawl.wording import line_list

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


def with_other_blockers(diagnostic: Diagnostic, policy: Policy) -> Diagnostic:
    """For a diagnostic whose example is blocked."""
    lines = [rule.line for rule in blockers(policy, diagnostic.example or "/") if rule.line]
    if not (others := [line for line in lines if line not in diagnostic.lines]):
        return diagnostic
    message = f"{diagnostic.message} It is also blocked by {line_list(others)}."
    return diagnostic._replace(message=message, related=[*diagnostic.related, *others])
