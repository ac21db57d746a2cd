"""What is wrong with a file, and who gets in? And the repair of what is wrong."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from maycrawl.app.gathering import about_drafts, gather
from maycrawl.app.project import Project, RobotsSource
from maycrawl.app.saving import replace_file
from maycrawl.catalogue.user_agents import USER_AGENTS
from maycrawl.edit.patch import unified_patch
from maycrawl.errors import InputError
from maycrawl.gather.net.refetch import ask_otherwise
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.auditing.access import Access, Preference, preferences, who_gets_in
from maycrawl.judge.auditing.audited_file import FEW_LISTED, AuditedFile
from maycrawl.judge.auditing.causes import Causes, causes_on_site
from maycrawl.judge.auditing.correction import Corrected, corrected
from maycrawl.judge.auditing.findings import Finding, Severity, any_at_least
from maycrawl.judge.auditing.gaps import gaps_of
from maycrawl.judge.auditing.registry import known_ids
from maycrawl.judge.auditing.repair import Repair, repair, with_sound_fixes
from maycrawl.judge.auditing.run import OUT_OF_BUDGET, findings_in, unfinished_checks
from maycrawl.judge.auditing.site_map import SiteMap, site_map
from maycrawl.judge.auditing.uses import UseStanding, use_standings
from maycrawl.judge.expectations.model import meant_blocks
from maycrawl.outcome import Outcome, Problem
from maycrawl.proofs.overlay import WORK_BUDGET
from maycrawl.protocol.crawler import Crawler
from maycrawl.robots import Robots
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.site import Comparisons, Site
from maycrawl.site.typical import Platform
from maycrawl.wording import listing

if TYPE_CHECKING:
    from maycrawl.gather.traffic.tally import LogQuestion


class Fixes(NamedTuple):
    ids: Sequence[str] = ()
    safe: bool = False
    """Also apply each fix that no crawler would notice."""
    write: bool = False
    lines: Sequence[int] = ()
    """If any, only the faults on these lines are mended."""


class AuditOptions(NamedTuple):
    ignore: Sequence[str] = ()
    fail_on: Severity | Literal["never"] = "error"
    variants: bool = False
    as_crawlers: bool = False
    file_only: bool = False
    steps: int = WORK_BUDGET
    for_a_client: bool = False
    """Adds the map of the site and the corrected file."""
    most_listed: int = FEW_LISTED
    """Of the URLs that one line blocks."""
    tries_fixes: bool = True
    """Without it the audit is quicker, and names fixes that may then be refused."""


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
    causes: Causes
    fixed: Fixed | None = None
    map: SiteMap | None = None
    site: str | None = None
    platform: Platform | None = None
    corrected: Corrected | None = None


def audit(
    project: Project,
    source: RobotsSource | None,
    sources: UrlSources,
    options: AuditOptions,
    fixes: Fixes | None = None,
) -> Outcome[Audit]:
    """The default source is the `robots` of maycrawl.toml."""
    ignored = [*known_ids(options.ignore), *project.ignored_checks]
    if not (source := source or project.config.default.robots):
        raise InputError("Nothing to audit. Give a file, - or a site's URL.")
    sources.refuse_second_stdin(source)
    read = _site_of(project, live := project.read_robots(source), sources, options)
    file, site, problems = project.draft_or(live), read.result, list(read.problems)
    audited = audited_file(project, file, site)
    audited.most_listed = options.most_listed
    fixed = _fix(file, audited, fixes, ignored) if fixes else None
    if fixed:
        problems += [Problem("warning", "proof-failed", why) for why in fixed.repair.refusals]
        audited = audited if fixed.is_dry_run else audited.edited(fixed.repair.robots)
        audited.most_listed = options.most_listed
    findings = findings_in(audited, ignored, steps=options.steps)
    if options.tries_fixes:
        findings = with_sound_fixes(audited, findings, ignored)
    causes = causes_on_site(audited, findings)
    access = who_gets_in(audited, options.steps)
    uses = use_standings(audited, access)
    problems += [*gaps_of(audited), *unfinished_checks(findings)]
    if "undecided" in [*(a.access for a in access), *(u.stance for u in uses)]:
        problems.append(OUT_OF_BUDGET)
    is_mappable = options.for_a_client and access[0].access != "undecided"
    mapped = site_map(audited) if is_mappable else None
    return Outcome(
        Audit(
            file,
            audited.robots,
            findings,
            access,
            preferences(audited),
            uses,
            causes,
            fixed,
            mapped,
            site.origin,
            audited.platform,
            corrected(audited, causes, ignored) if options.for_a_client else None,
        ),
        problems,
        is_bad=any_at_least(findings, options.fail_on),
    )


def _site_of(
    project: Project, named: RobotsFile, sources: UrlSources, options: AuditOptions
) -> Outcome[Site]:
    file, sources = project.draft_or(named), project.with_evidence(sources, named)
    sources.refuse_stray_options()
    comparisons, problems, inner = Comparisons(), named.how_served, None
    if named.served and not options.file_only:
        from maycrawl.gather.crawling import look  # a local file needs none of its libraries

        sources = sources._replace(graphs=look.look_at(named, project.fetcher, project.drafts))
        inner = next((look.inner_page(graph, named.robots) for graph in sources.graphs), None)
    if options.variants or options.as_crawlers:
        comparisons = ask_otherwise(
            named, project.fetcher, options.variants, options.as_crawlers, inner
        )
    if options.as_crawlers:
        message = f"Also asked as {listing(list(USER_AGENTS), 12)}."
        problems.append(Problem("note", "side-effect", message))
    question = _log_question(file) if sources.logs else None
    origins = project.origins_of([named], sources.site)
    read = gather(project, sources, [file], origins=origins, question=question)
    site = read.result._replace(comparisons=comparisons)
    return Outcome(site, [*problems, *read.problems, *about_drafts(project, site)])


def _log_question(file: RobotsFile) -> "LogQuestion":
    """No crawler has seen a draft, so none can have ignored it."""
    from maycrawl.gather.traffic.live_files import LiveFiles  # these load the readers of logs
    from maycrawl.gather.traffic.tally import LogQuestion

    is_live = file.served and file.served.body == file.robots.body
    return LogQuestion(files=LiveFiles(file.robots) if is_live else None)


def audited_file(
    project: Project, file: RobotsFile, site: Site, crawlers: Sequence[Crawler] = ()
) -> AuditedFile:
    environment = project.environment_of(file, site.origins)
    meant = meant_blocks(environment.expectations if environment else ())
    # A noindex is the server's, so it is meant if that is, whichever file is being tried on it.
    there = (project.environment_at(graph.origin) for graph in site.graphs)
    excused = [t for one in there if one for t in meant_blocks(one.expectations).noindex]
    meant = meant._replace(noindex=(*meant.noindex, *excused))
    return AuditedFile(file.robots, site, meant, crawlers)


def _fix(file: RobotsFile, audited: AuditedFile, fixes: Fixes, ignored: Sequence[str]) -> Fixed:
    if fixes.write and not file.path:
        raise InputError(f"Cannot write to {file.label}. Use --dry-run to see the patch.")
    if fixes.write:
        file.refuse_if_built()
    repaired = repair(audited, known_ids(fixes.ids), ignored, safe=fixes.safe, lines=fixes.lines)
    if fixes.write and file.path and repaired.applied:
        replace_file(file.path, repaired.robots.body, expected=file.robots.body)
    patch = unified_patch(file.path or "robots.txt", file.robots, repaired.robots)
    return Fixed(repaired, patch, not fixes.write)
