"""What does a change do, for every crawler and every URL?"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from maycrawl.app.inputs import (
    RobotsSource,
    crawlers_named,
    read_config,
    read_own_crawlers,
    read_robots,
)
from maycrawl.app.real_urls import real_urls
from maycrawl.app.url_sources import UrlSources, site_of_drafts
from maycrawl.errors import InputError
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.robots_file import RobotsFile
from maycrawl.outcome import Outcome, Problem
from maycrawl.proofs.diff import Diff, diff
from maycrawl.proofs.overlay import WORK_BUDGET, Budget
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.formats import what_else_it_is
from maycrawl.protocol.templates import template_words

if TYPE_CHECKING:
    from maycrawl.auditing.edit_review import Review

FailOn = Literal["blocked", "opened", "access", "any"]


class Comparison(NamedTuple):
    old_label: str
    new_label: str
    diff: Diff
    review: "Review | None" = None


def compare(
    old: RobotsSource,
    new: RobotsSource,
    sources: UrlSources,
    fetcher: Fetcher,
    *,
    agents: Sequence[str] = (),
    fail_on: FailOn = "any",
    steps: int = WORK_BUDGET,
    in_depth: bool = False,
    ignore: Sequence[str] = (),
) -> Outcome[Comparison]:
    """`in_depth` adds each rule's reach, and what the audit makes of the edit."""
    sources.refuse_misuse(old, new)
    named = crawlers_named(agents)
    before, after = read_robots(old, fetcher), read_robots(new, fetcher)
    problems = [*named.problems, *before.problems(), *after.problems()]
    if fail_on == "blocked" and GOOGLE.is_server_error(before.robots.status):
        message = f"{before.label} is down, so what the new file would newly block is not known."
        problems.append(Problem("error", "fetch-failed", message))
    problems += _unread(after)
    urls = None
    if sources.has_any:
        site = sources.site or site_of_drafts([before, after], fetcher)
        read = real_urls(sources, fetcher, [before, after], site)
        problems += read.problems
        urls = read.result if read.result.counts else None
    result = diff(
        before.robots, after.robots, named.result or None, real_urls=urls, budget=Budget(steps)
    )
    is_bad = any(fail_on in ("any", "access", change.direction) for change in result.changes)
    is_bad |= fail_on == "any" and bool(result.instruction_changes)
    comparison = Comparison(before.label, after.label, result)
    if in_depth:
        comparison = looked_into(comparison, before.origin or after.origin, ignore)
    if comparison.review:  # the comparison itself is whole
        problems += [fault._replace(level="warning") for fault in comparison.review.faults]
    if comparison.review and not comparison.review.is_complete:
        message = (
            "The file is too long or costly to look for new faults here. Run `maycrawl audit`."
        )
        problems.append(Problem("note", "limit-reached", message))
    return Outcome(comparison, problems, is_bad=is_bad)


def _unread(new: RobotsFile) -> Iterator[Problem]:
    """Such a file blocks nothing as it stands, and so would pass as a harmless change."""
    other = what_else_it_is(new.robots.body) or template_words(new.robots, only_logic=True)
    if new.is_local and other:
        message = f"{new.label} is {other}. Compare the robots.txt that the build writes."
        yield Problem("error", "bad-input", message)
    elif new.robots.status in (401, 403):
        message = f"{new.label} answered HTTP {new.robots.status}, so its rules were not seen."
        yield Problem("error", "fetch-failed", message)


def looked_into(comparison: Comparison, site: str | None, ignore: Sequence[str] = ()) -> Comparison:
    from maycrawl.auditing.audited_file import AuditedFile
    from maycrawl.auditing.edit_review import review
    from maycrawl.auditing.registry import known_ids
    from maycrawl.proofs.reach import with_more_examples

    result = comparison.diff
    old, new = (AuditedFile(robots, site=site) for robots in result.files)
    found = review(old, new, known_ids(ignore))
    if chosen := set(result.narrowed_to or ()):
        concerned = [one for one in found.findings if not one.agents or chosen & set(one.agents)]
        found = found._replace(findings=concerned)
    return comparison._replace(diff=with_more_examples(result), review=found)


def compare_sources(
    old: str,
    new: str | None,
    sources: UrlSources,
    fetcher: Fetcher,
    *,
    agents: Sequence[str],
    fail_on: FailOn,
    config_path: str | None,
    env: str | None,
) -> Outcome[Comparison]:
    """Without `new`, it is the `robots` of maycrawl.toml."""
    ignore: Sequence[str] = ()
    if new is None or env:
        config = read_config(config_path, fetcher)
        new, ignore = new or config.environment(env).robots, config.ignore
    else:
        read_own_crawlers(config_path)
    if not new:
        raise InputError("Give the NEW file, or set robots in maycrawl.toml.")
    return compare(
        old, new, sources, fetcher, agents=agents, fail_on=fail_on, in_depth=True, ignore=ignore
    )
