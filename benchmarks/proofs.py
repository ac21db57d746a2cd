"""The exact diff and the audit, on every corpus file."""

import random
import resource
import statistics
from functools import partial

from common import megabytes, robots_files, seconds

import maycrawl
from maycrawl.judge.auditing.access import who_gets_in
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.run import findings_in
from maycrawl.proofs.overlay import WORK_BUDGET, Budget


def without_one_rule(body: bytes, dice: random.Random) -> bytes | None:
    lines = maycrawl.parse(body).lines
    rules = [ln for ln in lines if ln.google and ln.google.kind != "user-agent" and ln.google.value]
    removed = dice.choice(rules) if rules else None
    return b"".join(line.raw for line in lines if line is not removed) if removed else None


def report(work: str, times: list[float]) -> None:
    ordered = sorted(times)
    print(
        f"{work}, {len(times):,} files: median {statistics.median(times) * 1e3:.1f} ms, 99th "
        f"percentile {ordered[int(len(times) * 0.99)] * 1e3:.0f} ms, slowest {ordered[-1]:.2f} s"
    )


def compare(old: bytes, new: bytes, budget: Budget) -> None:
    maycrawl.diff(maycrawl.parse(old), maycrawl.parse(new), budget=budget)


def audit(body: bytes, counts: list[tuple[int, int]]) -> None:
    audited = AuditedFile(maycrawl.parse(body))
    findings = findings_in(audited)
    who_gets_in(audited)
    counts.append((sum(finding.severity != "info" for finding in findings), len(findings)))


def main() -> None:
    bodies, dice = list(robots_files().values()), random.Random(9309)
    pairs = [(body, less, Budget()) for body in bodies if (less := without_one_rule(body, dice))]
    report("Diff, one rule removed", [seconds(partial(compare, *pair)) for pair in pairs])
    used = 1 - min(budget.steps for _, _, budget in pairs) / WORK_BUDGET
    peak = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    print(f"  at most {used:.2%} of the work budget; peak {peak:.0f} MB, with all files loaded")
    counts: list[tuple[int, int]] = []
    report("Audit", [seconds(partial(audit, body, counts)) for body in bodies])
    serious = statistics.median(above_info for above_info, _ in counts)
    print(f"  findings: median {serious:g} above info; at most {max(n for _, n in counts)} in all")


if __name__ == "__main__":
    main()
