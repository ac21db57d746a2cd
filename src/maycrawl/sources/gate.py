"""Gathers what `test` needs, the files and the lists, and runs its checks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from maycrawl.analysis.diff import diff
from maycrawl.analysis.evidence import Batch
from maycrawl.analysis.expectations import (
    Check,
    Expectation,
    equivalence_check,
    run_checks,
    status_check,
)
from maycrawl.sources.config import Environment
from maycrawl.sources.network import Network
from maycrawl.sources.robots_file import RobotsFile


class GateResult(NamedTuple):
    file: RobotsFile
    checks: Sequence[Check]
    warnings: Sequence[str] = ()
    errors: Sequence[str] = ()
    """What could not be checked."""

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.failures]

    @property
    def passed(self) -> bool:
        return not self.failed and not self.errors


def check_file(
    file: RobotsFile, environment: Environment, network: Network, extra: Sequence[Expectation] = ()
) -> GateResult:
    warnings, errors = file.warnings(), []

    def read(kind: str, source: str) -> Iterator[Batch]:
        from maycrawl.sources.evidence import Evidence

        evidence = Evidence(network)
        if kind == "declared":
            evidence.add_declared_sitemaps(file, environment.site)
        else:
            (evidence.add_sitemap if kind == "sitemap" else evidence.add_list)(source)
        yield from evidence.governed_by(file)
        warnings.extend(evidence.log.warnings())
        errors.extend(evidence.log.errors)

    checks = run_checks(file.robots, [*environment.expectations(read), *extra])
    return GateResult(file, checks, warnings, errors)


def with_deploy_checks(live: GateResult, repository: RobotsFile | None) -> GateResult:
    checks = [status_check(live.file.label, live.file.robots), *live.checks]
    if repository and live.file.robots.exists:
        changes = diff(repository.robots, live.file.robots).changes
        checks.append(equivalence_check(repository.label, changes))
    return live._replace(checks=checks)
