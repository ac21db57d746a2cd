"""Where do crawlers spend their visits, do they obey, and are they who they claim?"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from maycrawl.app.inputs import RobotsSource, crawlers_named
from maycrawl.app.judging_files import JudgingFiles, judging_files
from maycrawl.app.real_urls import real_urls
from maycrawl.app.url_reading import options_of
from maycrawl.app.url_sources import UrlSources
from maycrawl.auditing.findings import Finding, Severity, at_least, grouped
from maycrawl.crawlers.addresses import sharing_a_list_with
from maycrawl.crawlers.catalogue import importance
from maycrawl.crawlers.lookup import expand, refuse_near_misses
from maycrawl.errors import InputError
from maycrawl.net.fetcher import Fetcher
from maycrawl.outcome import Outcome, Problem
from maycrawl.readers.address_ranges import LIST_LIMIT, Ranges, read_ranges
from maycrawl.readers.files import label_of, read_bytes
from maycrawl.readers.logs.cores import ignore_progress, on_all_cores
from maycrawl.readers.logs.sources import log_files
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.weights import Measure, Scale, Weights
from maycrawl.traffic.findings import diagnose
from maycrawl.traffic.tally import LogTally, Question, tally_of
from maycrawl.traffic.verification import Verified, verify
from maycrawl.wording import listing


class Worth:
    """What the sections and parameters of a site earn, by an export."""

    def __init__(self, scale: Scale) -> None:
        self.scale = scale
        self.sections: defaultdict[Measure, Counter[str]] = defaultdict(Counter)
        self.parameters: defaultdict[Measure, Counter[str]] = defaultdict(Counter)

    def of_section(self, prefix: str) -> Weights:
        return Weights(**{m: self.sections[m][prefix] for m in self.scale.measures})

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


class LogsOptions(NamedTuple):
    robots: RobotsSource | None = None
    agents: Sequence[str] = ()
    database: str | None = None
    verify: bool = False
    ranges: Sequence[str] = ()
    """Each is NAME=FILE."""
    fail_on: Severity | Literal["never"] = "error"
    scheduler: str | None = None
    uses_history: bool = True


def logs(sources: UrlSources, options: LogsOptions, fetcher: Fetcher) -> Outcome[Traffic]:
    sources.refuse_misuse(options.robots, *(pair.partition("=")[2] for pair in options.ranges))
    named, saved = crawlers_named(options.agents), _saved_ranges(options.ranges)
    judging = judging_files(
        options.robots, sources.site, options.database, fetcher, options.uses_history
    )
    origins, files, _ = judging.result
    question = Question(
        options_of(sources, origins),
        {crawler.token.lower() for crawler in named.result},
        files,
        wants_addresses=options.verify or bool(saved),
    )
    worth, tally = _worth(sources, origins, fetcher), LogTally()
    work, progress = partial(tally_of, question), sources.on_progress or ignore_progress
    for part in on_all_cores(work, log_files(sources.logs), progress, options.scheduler):
        tally.merge(part)
    label = listing([label_of(log) for log in sources.logs], 3)
    problems = [*named.problems, *judging.problems, *worth.problems]
    problems += tally.coverage.all_problems(label, question.options, if_blind="error")
    problems += _about_the_tally(tally, options.agents)
    verified = None
    if question.wants_addresses:
        checked = verify(tally, saved, fetcher if options.verify else None)
        verified, problems = checked.result, [*problems, *checked.problems]
    findings = grouped(
        found
        for agent in sorted(tally.crawlers, key=lambda agent: (importance(agent), agent))
        for found in diagnose(agent, tally.crawlers[agent], (verified or {}).get(agent))
    )
    agents = sorted(tally.crawlers, key=lambda agent: (-tally.crawlers[agent].hits, agent))
    return Outcome(
        Traffic(label, tally, agents, judging.result, verified, worth.result, findings),
        problems,
        is_bad=any(finding.severity in at_least(options.fail_on) for finding in findings),
    )


def _saved_ranges(pairs: Sequence[str]) -> dict[str, list[Ranges]]:
    """By lower-case token."""
    saved = defaultdict(list)
    for name, _, path in (pair.partition("=") for pair in pairs):
        if not name or not path:
            raise InputError("Write --ranges as NAME=FILE, such as Googlebot=common-crawlers.json.")
        refuse_near_misses([name])
        ranges = read_ranges(read_bytes(path, LIST_LIMIT), label_of(path))
        for crawler in expand([name]):
            for token in sharing_a_list_with(crawler.token):
                saved[token.lower()].append(ranges)
    return saved


def _worth(sources: UrlSources, origins: Sequence[str], fetcher: Fetcher) -> Outcome[Worth]:
    if not sources.lists:
        return Outcome(Worth(Scale()))
    only_lists = sources._replace(logs=(), on_progress=None)
    read = real_urls(only_lists, fetcher, [], next(iter(origins), None))
    worth, problems = Worth(read.result.scale), list(read.problems)
    for batch in read.result.batches():
        for measure, numbers in batch.numbers.items():
            for path, number in zip(batch.paths, map(round, numbers), strict=True):
                worth.sections[measure][section_of(path)] += number
                worth.parameters[measure].update(dict.fromkeys(parameters_of(path), number))
    if read.result.counts and not worth.scale.measures:
        message = "--urls has no column of clicks or visits to show. Name one with --weight."
        problems.append(Problem("warning", "input-guessed", message))
    return Outcome(worth, problems)


def _about_the_tally(tally: LogTally, names: Sequence[str]) -> Iterator[Problem]:
    if tally.coverage.has_agents and tally.coverage.requests and not tally.crawlers:
        message = f"No request claims to be {listing(names) if names else 'a crawler'}."
        yield Problem("warning", "crawler-name", message)
    if tally.sections.is_cut or tally.parameters.is_cut or tally.days.is_cut:
        message = (
            "There are more sections or parameters than can be kept, so the counts of rare ones "
            "may be too low. Each crawler's totals are exact."
        )
        yield Problem("warning", "limit-reached", message)
