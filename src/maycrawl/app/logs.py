"""Where do crawlers spend their visits, do they obey, and are they who they claim?"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.gathering import about_drafts, gather
from maycrawl.app.judging_files import JudgingFiles, judging_files
from maycrawl.app.project import Project, RobotsSource
from maycrawl.catalogue.addresses import sharing_a_list_with
from maycrawl.catalogue.entries import Catalogue
from maycrawl.catalogue.lookup import expand, refuse_near_misses
from maycrawl.errors import InputError
from maycrawl.gather.readers.address_ranges import LIST_LIMIT, Ranges, read_ranges
from maycrawl.gather.readers.files import label_of, read_bytes
from maycrawl.gather.readers.logs.cores import ignore_progress
from maycrawl.gather.sources import UrlSources
from maycrawl.gather.traffic.counting import LogJob, count_logs, options_of
from maycrawl.gather.traffic.tally import LogQuestion, LogTally
from maycrawl.gather.traffic.verification import verify
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import Finding, Severity, any_at_least
from maycrawl.judge.auditing.run import findings_in, unfinished_checks
from maycrawl.outcome import Gap, Outcome, Problem
from maycrawl.robots import Robots
from maycrawl.site.site import Site
from maycrawl.site.traffic import Verified
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.url_templates import template_of
from maycrawl.site.weights import Measure, Scale, Weights
from maycrawl.wording import listing


class Worth:
    """What the sections and parameters of a site earn, by an export."""

    def __init__(self, scale: Scale) -> None:
        self.scale = scale
        self.sections: defaultdict[Measure, Counter[str]] = defaultdict(Counter)
        self.templates: defaultdict[Measure, Counter[str]] = defaultdict(Counter)
        self.parameters: defaultdict[Measure, Counter[str]] = defaultdict(Counter)

    def of_section(self, prefix: str) -> Weights:
        return Weights(**{m: self.sections[m][prefix] for m in self.scale.measures})

    def of_templates(self, templates: Collection[str]) -> Weights:
        sums = {m: sum(self.templates[m][one] for one in templates) for m in self.scale.measures}
        return Weights(**sums)

    def of_parameter(self, name: str) -> Weights:
        return Weights(**{m: self.parameters[m][name] for m in self.scale.measures})


class Traffic(NamedTuple):
    label: str
    tally: LogTally
    agents: list[str]
    """The most hits first."""
    judged_by: JudgingFiles
    verified: dict[str, Verified] | None
    """None if that was not asked."""
    worth: Worth
    findings: list[Finding]
    catalogue: Catalogue


class LogsOptions(NamedTuple):
    robots: RobotsSource | None = None
    agents: Sequence[str] = ()
    database: str | None = None
    verify: bool = False
    ranges: Sequence[str] = ()
    """Each is NAME=FILE."""
    fail_on: Severity | Literal["never"] = "error"
    uses_history: bool = True


def logs(project: Project, sources: UrlSources, options: LogsOptions) -> Outcome[Traffic]:
    sources.refuse_second_stdin(
        options.robots, *(pair.partition("=")[2] for pair in options.ranges)
    )
    named, saved = project.crawlers_named(options.agents), _saved_ranges(project, options.ranges)
    given = project.draft_or(project.read_robots(options.robots)) if options.robots else None
    sources = project.with_evidence(sources, given)._replace(sitemaps=(), crawls=())
    if not sources.logs:
        raise InputError("Give the access logs, or name them under [evidence] in maycrawl.toml.")
    sources.refuse_stray_options()
    judging = judging_files(project, given, sources.site, options.database, options.uses_history)
    origins, files, _ = judging.result
    tokens = {crawler.token.lower() for crawler in named.result}
    question = LogQuestion(tokens, files, options.verify or bool(saved), wants_parts=True)
    job = LogJob(options_of(sources, origins), project.catalogue, question, wants_urls=False)
    worth, tally = _worth(project, sources, origins), LogTally()
    progress = sources.on_progress or ignore_progress
    list(count_logs(sources.logs, job, tally, project.host.scheduler, progress))
    label = listing([label_of(log) for log in sources.logs], 3)
    problems = [*named.problems, *judging.problems, *worth.problems]
    problems += tally.coverage.all_problems(label, job.options, if_blind="error")
    problems += _about_the_tally(tally, options.agents)
    verified = None
    if question.wants_addresses:
        problems += verify(tally, saved, project.fetcher if options.verify else None)
        verified = {agent: one.verified for agent, one in tally.crawlers.items() if one.verified}
    else:
        problems.append(
            Gap("impostors", "whether the crawlers are who they claim").told(Advice.VERIFY)
        )
    if not files:
        problems.append(Gap("rules", "whether they obey robots.txt").told(Advice.NAME_SITE))
    site = Site(origins, traffic=tally.crawlers, flood=tally.flood)
    audited = AuditedFile(files.today if files else Robots(b"", 200, project.catalogue), site)
    findings = findings_in(audited, project.ignored_checks, only="logs")
    agents = sorted(tally.crawlers, key=lambda agent: (-tally.crawlers[agent].hits, agent))
    return Outcome(
        Traffic(
            label,
            tally,
            agents,
            judging.result,
            verified,
            worth.result,
            findings,
            project.catalogue,
        ),
        [*problems, *about_drafts(project, site), *unfinished_checks(findings)],
        is_bad=any_at_least(findings, options.fail_on),
    )


def _saved_ranges(project: Project, pairs: Sequence[str]) -> dict[str, list[Ranges]]:
    """By lower-case token."""
    saved = defaultdict(list)
    for name, _, path in (pair.partition("=") for pair in pairs):
        if not name or not path:
            raise InputError("Write --ranges as NAME=FILE, such as Googlebot=common-crawlers.json.")
        refuse_near_misses(project.catalogue, [name])
        ranges = read_ranges(read_bytes(path, LIST_LIMIT), label_of(path))
        for crawler in expand(project.catalogue, [name]):
            for token in sharing_a_list_with(crawler.token):
                saved[token.lower()].append(ranges)
    return saved


def _worth(project: Project, sources: UrlSources, origins: Sequence[str]) -> Outcome[Worth]:
    if not sources.lists:
        return Outcome(Worth(Scale()))
    only_lists = sources._replace(logs=(), on_progress=None)
    read = gather(project, only_lists, origins=origins[:1])
    worth, problems = Worth(read.result.urls.scale), list(read.problems)
    for batch in read.result.urls.batches():
        for measure, numbers in batch.numbers.items():
            for path, number in zip(batch.paths, map(round, numbers), strict=True):
                worth.sections[measure][section_of(path)] += number
                worth.templates[measure][template_of(path)] += number
                worth.parameters[measure].update(dict.fromkeys(parameters_of(path), number))
    if read.result.urls.counts and not worth.scale.measures:
        message = f"The list has no column of clicks or visits to show. {Advice.WEIGHT_COLUMN}"
        problems.append(Problem("warning", "input-guessed", message))
    return Outcome(worth, problems)


def _about_the_tally(tally: LogTally, names: Sequence[str]) -> Iterator[Problem]:
    if tally.coverage.has_agents and tally.coverage.requests and not tally.crawlers:
        message = f"No request claims to be {listing(names) if names else 'a crawler'}."
        yield Problem("warning", "crawler-name", message)
    if any(one.is_cut for one in (tally.sections, tally.templates, tally.parameters, tally.days)):
        message = (
            "There are more sections or parameters than can be kept, so the counts of rare ones "
            "may be too low. Each crawler's totals are exact."
        )
        yield Problem("warning", "limit-reached", message)
