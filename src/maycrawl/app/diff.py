"""What does a change do, for every crawler and every URL?"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.gathering import gather, verdict_gaps
from maycrawl.app.project import Project, RobotsSource
from maycrawl.errors import InputError
from maycrawl.gather.sources import UrlSources
from maycrawl.outcome import Outcome, Problem
from maycrawl.proofs.diff import Diff, diff
from maycrawl.proofs.overlay import WORK_BUDGET, Budget
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import kind_of
from maycrawl.site.site import Site

if TYPE_CHECKING:
    from maycrawl.judge.auditing.edit_review import Review

FailOn = Literal["blocked", "opened", "access", "any"]


class Comparison(NamedTuple):
    old_label: str
    new_label: str
    diff: Diff
    review: "Review | None" = None


def compare(
    project: Project,
    old: RobotsSource,
    new: RobotsSource | None,
    sources: UrlSources,
    *,
    agents: Sequence[str] = (),
    fail_on: FailOn = "any",
    steps: int = WORK_BUDGET,
    in_depth: bool = False,
    needs_urls: bool = False,
) -> Outcome[Comparison]:
    """Without `new`, it is the `robots` of maycrawl.toml.

    `in_depth` adds each rule's reach, and what the audit makes of the edit.
    """
    if new is None or project.env:
        new = new or project.config.environment(project.env).robots
    if not new:
        raise InputError("Give the NEW file, or set robots in maycrawl.toml.")
    sources.refuse_second_stdin(old, new)
    named = project.crawlers_named(agents)
    before, after = project.read_robots(old), project.read_robots(new)
    sources = project.with_evidence(sources, before if before.origin else after)
    sources.refuse_stray_options()
    if needs_urls and not sources.has_any:
        raise InputError("--format csv lists your URLs, so give --urls, --log or --sitemap.")
    problems = [*named.problems, *before.problems(), *after.problems()]
    if fail_on == "blocked" and GOOGLE.is_server_error(before.robots.status):
        message = f"{before.label} is down, so what the new file would newly block is not known."
        problems.append(Problem("error", "fetch-failed", message))
    problems += _unread(after)
    read = Outcome(Site(), sources.left_aside)
    if sources.has_any:
        read = gather(project, sources, [before, after])
    problems += [*read.problems, *verdict_gaps(read.result, after.robots, named.result)]
    urls = read.result.urls if read.result.urls.counts else None
    result = diff(
        before.robots, after.robots, named.result or None, real_urls=urls, budget=Budget(steps)
    )
    is_bad = any(fail_on in ("any", "access", change.direction) for change in result.changes)
    is_bad |= fail_on == "any" and bool(result.instruction_changes)
    comparison = Comparison(before.label, after.label, result)
    if in_depth:
        comparison = looked_into(comparison, before.origin or after.origin, project.ignored_checks)
    if comparison.review:  # the comparison itself is whole
        problems += [fault._replace(level="warning") for fault in comparison.review.faults]
    if comparison.review and not comparison.review.is_complete:
        message = f"The file is too long or costly to look for new faults here. {Advice.AUDIT}"
        problems.append(Problem("note", "limit-reached", message))
    return Outcome(comparison, problems, is_bad=is_bad)


def _unread(new: RobotsFile) -> Iterator[Problem]:
    """Such a file blocks nothing as it stands, and so would pass as a harmless change."""
    yield from new.as_a_draft()
    if new.is_withheld or (
        kind_of(new.robots.status) == "absent" and new.robots.status not in (404, 410)
    ):
        message = f"{new.label} answered HTTP {new.robots.status}, so its rules were not seen."
        yield Problem("error", "fetch-failed", message)


def looked_into(comparison: Comparison, site: str | None, ignore: Sequence[str] = ()) -> Comparison:
    from maycrawl.judge.auditing.audited_file import AuditedFile
    from maycrawl.judge.auditing.edit_review import review
    from maycrawl.proofs.reach import with_more_examples

    result = comparison.diff
    old, new = (AuditedFile(robots, Site([site] if site else [])) for robots in result.files)
    found = review(old, new, list(ignore))
    if chosen := set(result.narrowed_to or ()):
        concerned = [one for one in found.findings if not one.agents or chosen & set(one.agents)]
        found = found._replace(findings=concerned)
    return comparison._replace(diff=with_more_examples(result), review=found)
