"""What is wrong with a file, and who gets in? And the repair of what is wrong."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from maycrawl.app.inputs import RobotsSource, read_config, read_robots
from maycrawl.app.real_urls import real_urls
from maycrawl.app.saving import replace_file
from maycrawl.app.url_sources import UrlSources, own_origins
from maycrawl.auditing.access import Access, Preference, preferences, who_gets_in
from maycrawl.auditing.audited_file import AuditedFile
from maycrawl.auditing.findings import Finding, Severity, at_least
from maycrawl.auditing.registry import known_ids
from maycrawl.auditing.repair import Repair, repair
from maycrawl.auditing.run import OUT_OF_BUDGET, findings_in, unfinished_checks
from maycrawl.auditing.site_map import SiteMap, site_map
from maycrawl.auditing.uses import UseStanding, use_standings
from maycrawl.edit.patch import unified_patch
from maycrawl.errors import InputError
from maycrawl.expectations.model import Config, Environment, meant_blocks
from maycrawl.net.fetcher import Fetcher
from maycrawl.net.refetch import CRAWLER_USER_AGENTS, live_facts
from maycrawl.net.robots_file import RobotsFile
from maycrawl.outcome import Outcome, Problem
from maycrawl.proofs.overlay import WORK_BUDGET
from maycrawl.protocol.urls import origin_of
from maycrawl.readers.files import as_url
from maycrawl.robots import Robots
from maycrawl.site.sample import SiteSample
from maycrawl.wording import listing


class Fixes(NamedTuple):
    ids: Sequence[str] = ()
    safe: bool = False
    """Also apply each fix that no crawler would notice."""
    write: bool = False


class AuditOptions(NamedTuple):
    ignore: Sequence[str] = ()
    fail_on: Severity | Literal["never"] = "error"
    variants: bool = False
    as_crawlers: bool = False
    file_only: bool = False
    sample: SiteSample | None = None
    """From an earlier look at the site, which is then not asked again."""
    steps: int = WORK_BUDGET
    with_map: bool = False


class Fixed(NamedTuple):
    repair: Repair
    patch: bytes
    is_dry_run: bool


class Audit(NamedTuple):
    file: RobotsFile
    robots: Robots
    """The file as it stands after any fix that was written."""
    findings: list[Finding]
    access: list[Access]
    preferences: list[Preference]
    uses: list[UseStanding]
    fixed: Fixed | None = None
    map: SiteMap | None = None
    site: str | None = None


def audit_source(
    source: str | None,
    sources: UrlSources,
    fetcher: Fetcher,
    options: AuditOptions,
    fixes: Fixes | None = None,
    config_path: str | None = None,
) -> Outcome[Audit]:
    """With the settings of maycrawl.toml, whose `robots` is the default source."""
    config = read_config(config_path, fetcher)
    ignored = [*options.ignore, *known_ids(config.ignore, f"{config.path}, ignore: ")]
    if not (source := source or config.default.robots):
        raise InputError("Nothing to audit. Give a file, - or a site's URL.")
    sources.refuse_misuse(source)
    return audit(source, sources, fetcher, options._replace(ignore=ignored), fixes, config)


def audit(
    source: RobotsSource,
    sources: UrlSources,
    fetcher: Fetcher,
    options: AuditOptions,
    fixes: Fixes | None = None,
    config: Config | None = None,
) -> Outcome[Audit]:
    ignored, config = known_ids(options.ignore), config or Config()
    file = read_robots(source, fetcher)
    environment = _environment_of(file, config)
    site = sources.site or (environment.site if file.is_local else None)
    origin = next(iter(own_origins([file], site, fetcher)), None)
    live = live_facts(file, fetcher, options.variants, options.as_crawlers)
    problems: list[Problem] = []
    if options.as_crawlers:
        message = f"Also asked as {listing(list(CRAWLER_USER_AGENTS), 7)}."
        problems.append(Problem("note", "side-effect", message))
    urls, sample = None, options.sample
    if sources.has_any:
        draft_site = config.default.site if file.is_local else None
        read = real_urls(sources, fetcher, [file], site or draft_site)
        urls, problems = read.result, [*problems, *read.problems]
    if file.response and sample is None and not options.file_only:
        seen = look_at_site(file, fetcher)
        sample, problems = seen.result, [*problems, *seen.problems]
    meant = meant_blocks(environment.expectations)
    audited = AuditedFile(file.robots, live, origin, urls, meant, sample)
    fixed = _fix(file, audited, fixes, ignored) if fixes else None
    if fixed:
        problems += [Problem("warning", "proof-failed", why) for why in fixed.repair.refusals]
        audited = audited if fixed.is_dry_run else audited.edited(fixed.repair.robots)
    findings = findings_in(audited, ignored, steps=options.steps)
    access = who_gets_in(audited, options.steps)
    uses = use_standings(audited, access)
    problems += unfinished_checks(findings)
    if "undecided" in [*(a.access for a in access), *(u.stance for u in uses)]:
        problems.append(OUT_OF_BUDGET)
    is_mappable = options.with_map and access[0].access != "undecided"
    mapped = site_map(audited) if is_mappable else None
    failing = at_least(options.fail_on)
    return Outcome(
        Audit(
            file,
            audited.robots,
            findings,
            access,
            preferences(audited),
            uses,
            fixed,
            mapped,
            origin,
        ),
        problems,
        is_bad=any(finding.severity in failing for finding in findings),
    )


def look_at_site(file: RobotsFile, fetcher: Fetcher) -> Outcome[SiteSample]:
    from maycrawl.net.site_sample import sample_site  # a local file needs none of its libraries

    return sample_site(file, fetcher)


def _fix(file: RobotsFile, audited: AuditedFile, fixes: Fixes, ignored: Sequence[str]) -> Fixed:
    if fixes.write and not file.path:
        raise InputError(f"Cannot write to {file.label}. Use --dry-run to see the patch.")
    repaired = repair(audited, known_ids(fixes.ids), ignored, safe=fixes.safe)
    if fixes.write and file.path and repaired.applied:
        replace_file(file.path, repaired.robots.body, expected=file.robots.body)
    patch = unified_patch(file.path or "robots.txt", file.robots, repaired.robots)
    return Fixed(repaired, patch, not fixes.write)


def _environment_of(file: RobotsFile, config: Config) -> Environment:
    """The one that names this very file or its site. Its expectations speak for no other."""
    for environment in (config.default, *config.environments.values()):
        robots, site = environment.robots, environment.site
        if file.origin:
            if file.origin in [origin_of(url) for url in (site, robots and as_url(robots)) if url]:
                return environment
        elif file.path and robots:
            named = (robots, os.path.join(robots, "robots.txt"))  # noqa: PTH118
            if os.path.realpath(file.path) in map(os.path.realpath, named):
                return environment
    return Environment()
