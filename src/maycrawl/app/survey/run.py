"""How do many sites stand towards each crawler?"""

import shutil
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import count as counter
from pathlib import Path
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.project import Project
from maycrawl.app.saving import beside
from maycrawl.app.survey import storage
from maycrawl.app.survey.conclusion import Plan, Writer, conclude
from maycrawl.app.survey.judge import SurveyQuestion
from maycrawl.app.survey.parts import Job, digest_of, do_live_part, do_part
from maycrawl.app.survey.rows import SiteRow, Totals
from maycrawl.app.survey.sources import Part, file_parts, warc_parts
from maycrawl.app.survey.work_folder import files_in, remove, work_folder
from maycrawl.catalogue.entries import Catalogue
from maycrawl.errors import InputError
from maycrawl.gather.host import Host
from maycrawl.gather.readers.files import MEGABYTE, label_of
from maycrawl.gather.workers import Lost, cores, results_of
from maycrawl.outcome import Gap, Outcome, Problem, messages
from maycrawl.site.served import Reach
from maycrawl.wording import count, first_few, listing

_SITES_A_PART = 2000
_WORTH_SHARING, _WORTH_SHARING_AN_AUDIT = 8 * MEGABYTE, MEGABYTE // 2


class SurveySources(NamedTuple):
    named: Sequence[str] = ()
    site_lists: Sequence[str] = ()
    folders: Sequence[str] = ()
    warcs: Sequence[str] = ()


class SurveyOptions(NamedTuple):
    agents: Sequence[str] = ()
    audit: bool = False
    allow_private: bool = False
    column: str | None = None
    output: str | None = None
    write: Writer | None = None
    """Puts the rows into the output."""
    most_rows: int = 100_000
    """How many to bring back. With an output there are none."""
    needs_all_rows: bool = True
    on_progress: Callable[[float], None] = lambda done: None


class Survey(NamedTuple):
    totals: Totals
    rows: list[SiteRow]
    """The worst first."""
    is_narrowed: bool
    output: str | None
    parts: int
    resumed_parts: int
    lost_parts: int
    catalogue: Catalogue


def survey(project: Project, sources: SurveySources, options: SurveyOptions) -> Outcome[Survey]:
    _refuse_to_overwrite(options.output, sources.site_lists)
    catalogue, fetcher = project.catalogue, project.fetcher
    named = project.crawlers_named(options.agents)
    every = (entry.crawler for entry in catalogue)
    crawlers = named.result or sorted(every, key=lambda one: catalogue.importance(one.token))
    ignored = tuple(project.ignored_checks) if options.audit else ()
    question = SurveyQuestion(catalogue, tuple(crawlers), options.audit, ignored)
    live = _live_parts(project, sources, options)
    saved = file_parts(sources.folders)
    parts = [*live.result, *saved.result, *warc_parts(sources.warcs, fetcher)]
    if not parts:
        raise InputError(
            "Nothing to survey. Name sites, give --sites, --files or --warc, or list sites in "
            "maycrawl.toml."
        )
    problems = [*named.problems, *live.problems, *saved.problems]
    name = digest_of(question, sources, fetcher.settings.user_agent, Path.cwd())
    with work_folder(options.output, name) as folder:
        job = Job(question, folder, fetcher.settings, fetcher.credentials.only_for(sources.warcs))
        finished = files_in(folder)
        due = [part for part in parts if job.file_of(part) not in finished]
        lost = dict(_run(job, due, options, project.host))
        plan = Plan(
            [crawler.token for crawler in crawlers],
            [job.file_of(part) for part in parts if part not in lost],
            _about_lost(lost, len(parts)),
            options.write,
            storage.absolute(beside(options.output or "")),
            0 if options.output else options.most_rows,
        )
        [(_, conclusion)] = results_of(conclude, [plan], 1, project.host.scheduler)
        if isinstance(conclusion, Lost):
            raise InputError(f"The parts could not be put together. {conclusion.cause}")
        # What was live then is no answer for the next run.
        remove(map(job.file_of, live.result) if lost else [folder])
    totals, rows, errors = conclusion
    if resumed := len(parts) - len(due):
        message = f"Took {resumed:,} of {count(len(parts), 'part')} from an earlier run."
        problems.append(Problem("note", "side-effect", message))
    problems += [Problem("error", "bad-input", error) for error in errors]
    problems += _about_totals(totals, options, sources.warcs)
    problems.append(
        Gap("site", "the sites' pages, and the files that they load").told(Advice.CRAWL)
    )
    output = None
    if options.output and totals.states:
        placed = _put_in_place(options.output, is_complete=not messages(problems, "error"))
        output, problems = placed.result, [*problems, *placed.problems]
    result = Survey(
        totals, rows, bool(options.agents), output, len(parts), resumed, len(lost), catalogue
    )
    return Outcome(result, problems)


def _put_in_place(output: str, is_complete: bool) -> Outcome[str]:
    """The rows were written beside the output, since only their end shows if they are whole."""
    with storage.using(output) as (store, path):
        if is_complete or not store.exists(path):
            if storage.is_local(output) and store.exists(path):
                shutil.copymode(path, beside(path))
            store.mv(beside(path), path)
            return Outcome(output)
    message = f"This survey is incomplete, so it is in {beside(output)}, and {output} is as it was."
    return Outcome(beside(output), [Problem("warning", "side-effect", message)])


def _refuse_to_overwrite(output: str | None, lists: Sequence[str]) -> None:
    if output and Path(output).resolve() in [Path(name).resolve() for name in lists]:
        raise InputError(f"--output would replace your list {output}. Choose another name.")


def _live_parts(
    project: Project, sources: SurveySources, options: SurveyOptions
) -> Outcome[list[Part]]:
    reaches: dict[str, Reach] = {}
    problems: list[Problem] = []
    for site_list in sources.site_lists:
        from maycrawl.app.site_lists import listed_sites  # saved files need none of its libraries

        listed = listed_sites(project, site_list, options.column)
        reach = Reach.PRIVATE if options.allow_private else Reach.PUBLIC
        reaches |= {project.origin_named(url): reach for url in listed.result}
        problems += listed.problems
    configured = project.config.every_site
    for site in sources.named if any(sources) else configured:
        reaches[project.origin_named(site)] = Reach.ANY
    items = [(site, reach.name) for site, reach in reaches.items()]
    today = str(datetime.now(UTC).date())
    parts = [
        Part("live", "live sites", tuple(items[start : start + _SITES_A_PART]), stamp=today)
        for start in range(0, len(items), _SITES_A_PART)
    ]
    return Outcome(parts, problems)


def _run(
    job: Job, parts: Sequence[Part], options: SurveyOptions, host: Host
) -> Iterator[tuple[Part, str]]:
    """Yields each part that is lost, with the cause."""
    live, saved = [p for p in parts if p.kind == "live"], [p for p in parts if p.kind != "live"]
    steps, done = sum(len(part.items) for part in live) + len(saved), counter(1)
    for part in live:
        do_live_part(job, part, host.fetcher, lambda: options.on_progress(next(done) / steps))
    enough = _WORTH_SHARING_AN_AUDIT if options.audit else _WORTH_SHARING
    processes = cores() if sum(part.size for part in saved) > enough else 1
    for number, result in results_of(partial(do_part, job), saved, processes, host.scheduler):
        options.on_progress(next(done) / steps)
        if isinstance(result, Lost):
            yield saved[number], result.cause


def _about_lost(lost: dict[Part, str], parts: int) -> list[str]:
    if not lost:
        return []
    files = count(sum(len(part.items) for part in lost), "file")
    summary = (
        f"{len(lost):,} of {count(parts, 'part')}, with {files}, could not be read. "
        "The same command tries only those again."
    )
    causes = [cause if p.label in cause else f"{p.label}: {cause}" for p, cause in lost.items()]
    return [summary, *first_few(causes, 10)]


def _about_totals(
    totals: Totals, options: SurveyOptions, warcs: Sequence[str]
) -> Iterator[Problem]:
    sites, silent = totals.states.total(), totals.states["no response"]
    if not totals.states["answered"]:
        names = listing(list(map(label_of, warcs)), 3)
        cause = "no site's answer is known" if sites else f"no /robots.txt was read from {names}"
        yield Problem("error", "nothing-to-check", f"Nothing was judged: {cause}.")
    elif silent:
        yield Problem("warning", "fetch-failed", f"{count(silent, 'site')} gave no response.")
    if totals.undecided:
        message = f"For {count(totals.undecided, 'site')}, a proof ran out of its work budget."
        yield Problem("error", "undecided", message)
    if totals.failed:
        message = (
            f"For {listing(totals.failed, 4)}, an internal error left the row incomplete. "
            "`maycrawl audit` on that site says more."
        )
        yield Problem("error", "internal-error", message)
    if options.needs_all_rows and not options.output and sites > options.most_rows:
        message = (
            f"Only the worst {options.most_rows:,} of {sites:,} rows are listed. Give --output "
            "for all. The totals are complete."
        )
        yield Problem("error", "limit-reached", message)
