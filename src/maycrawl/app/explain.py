"""What does an audit check look for?"""

from collections.abc import Sequence

from maycrawl.judge.auditing.findings import SEVERITIES, AuditCheck
from maycrawl.judge.auditing.registry import CHECKS, known_ids
from maycrawl.outcome import Outcome


def described_checks(ids: Sequence[str]) -> Outcome[list[AuditCheck]]:
    """Without ids: all of them, the most severe first."""
    everything = sorted(CHECKS.values(), key=lambda c: (SEVERITIES.index(c.severity), c.id))
    return Outcome([CHECKS[id] for id in known_ids(ids)] or everything)
