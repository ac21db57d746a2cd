"""Which few rules would save the most crawler hits, and block nothing that matters?"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.gathering import gather, verdict_gaps
from maycrawl.app.project import Project, RobotsSource
from maycrawl.app.saving import replace_file
from maycrawl.edit.add_rules import roams
from maycrawl.edit.patch import unified_patch
from maycrawl.errors import InputError
from maycrawl.gather.sources import UrlSources
from maycrawl.judge.waste.choice import Choice, choose
from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.outcome import Outcome, Problem, messages
from maycrawl.site.platform import platform_of, preset_offer
from maycrawl.wording import count, listing

_THIN_KNOWLEDGE = 20


class Suggested(NamedTuple):
    choice: Choice
    hits: Counter[str]
    """By each crawler that follows links and obeys."""
    knowledge: dict[str, int]
    """How many URLs each kind of evidence showed to matter."""
    patch: bytes
    written_to: str | None


def suggest(
    project: Project,
    source: RobotsSource,
    sources: UrlSources,
    *,
    agents: Sequence[str] = (),
    only: Collection[str] | None = None,
    write: bool = False,
) -> Outcome[Suggested]:
    """`only` holds the first rule of each suggestion that is wanted."""
    sources.refuse_second_stdin(source)
    file, named = project.read_robots(source), project.crawlers_named(agents)
    sources = project.with_evidence(sources, file)._replace(with_extras=True)
    if not sources.logs:
        raise InputError(f"There is no access log. {Advice.GIVE_LOG}")
    sources.refuse_stray_options()
    if write and not file.path:
        raise InputError("--write needs a local file.")
    file.require_editable()
    if write:
        file.refuse_if_built()
    read = gather(project, sources, [file])
    problems = [*file.problems(), *named.problems, *read.problems]
    problems += verdict_gaps(read.result, file.robots, vouches=True)
    blind = [one.message for one in problems if one.gap and one.gap.code == "user-agents"]
    if errors := messages(problems, "error") + blind:
        raise InputError(
            f"{errors[0]} Rules are only safe with all the evidence, so none is given."
        )
    chosen = {crawler.token.lower() for crawler in named.result}
    counts = (lambda c: c.lower() in chosen) if chosen else partial(roams, project.catalogue)
    platform = platform_of(file.robots.body.lower().decode("latin-1"), read.result.urls)
    known = Knowledge(read.result.urls, cache(counts), platform)
    if offer := preset_offer(platform, file.robots):
        problems.append(Problem("note", "robots-file", offer))
    _require_enough(known, agents)
    problems += _doubts(known)
    choice, written_to = choose(file.robots, known, only), None
    if write and file.path and choice.suggestions:
        replace_file(written_to := file.path, choice.robots.body, expected=file.robots.body)
    patch = unified_patch(file.path or "robots.txt", file.robots, choice.robots)
    return Outcome(Suggested(choice, known.hits, dict(+known.reach), patch, written_to), problems)


def _require_enough(known: Knowledge, agents: Sequence[str]) -> None:
    if not known.hits:
        who = listing(agents) if agents else "a crawler that follows links"
        raise InputError(f"There is nothing to save: no request in the logs claims to be {who}.")
    if not known.reach.total():
        raise InputError(
            "Nothing says which URLs matter, so no rule is safe: in the logs, nobody came from "
            f"another site. {Advice.GIVE_EVIDENCE}"
        )


def _doubts(known: Knowledge) -> Iterator[Problem]:
    if known.reach.total() < _THIN_KNOWLEDGE:
        message = (
            f"The evidence names only {count(known.reach.total(), 'URL')}. Give more of Search "
            "Console's pages, or a sitemap, before you rely on these rules."
        )
        yield Problem("warning", "input-guessed", message)
    elif not known.named_and_logged and not known.reach["search"]:
        message = "None of the URLs that matter is in the logs. Are both from the same site?"
        yield Problem("warning", "other-hosts", message)
