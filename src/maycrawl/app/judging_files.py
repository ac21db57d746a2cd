"""The files by which past requests are judged: today's, and the history that `watch` keeps."""

from pathlib import Path
from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.app.project import Project
from maycrawl.app.watch.store import default_path, open_store
from maycrawl.errors import FetchError, InputError
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.gather.traffic.live_files import LiveFiles, LiveVersion
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.urls import origin_of
from maycrawl.site.robots_file import RobotsFile, status_meaning


class JudgingFiles(NamedTuple):
    origins: list[str]
    files: LiveFiles | None = None
    label: str = ""
    """Of today's file."""


def judging_files(
    project: Project,
    given: RobotsFile | None,
    site: str | None,
    database: str | None,
    uses_history: bool = True,
) -> Outcome[JudgingFiles]:
    origins = project.origins_of([given] if given else [], site)
    history, problems = list[LiveVersion](), list[Problem]()
    if uses_history:
        origins, history, problems = _history(project, database, origins)
    today = given or project.drafts.get(next(iter(origins), ""))
    try:
        today = today or (project.read_robots(origins[0]) if site else None)
        if today and GOOGLE.is_server_error(today.robots.status):
            raise FetchError(f"{today.label} {status_meaning(today.robots.status)}.")
    except FetchError as error:
        today = None
        problems.append(
            Problem("error" if given and not history else "warning", error.code, str(error))
        )
    if not today and history:
        today = RobotsFile(f"version {history[-1].version}", history[-1].robots)
    elif today:
        problems += today.problems()
    files = LiveFiles(today.robots, history) if today else None
    return Outcome(JudgingFiles(origins, files, today.label if today else ""), problems)


def _history(
    project: Project, database: str | None, origins: list[str]
) -> tuple[list[str], list[LiveVersion], list[Problem]]:
    """A history that was named, and holds one site, also says which site is meant."""
    path = Path(database) if database else default_path()
    if not database and not (origins and path.exists()):
        return origins, [], []
    try:
        with open_store(path, catalogue=project.catalogue) as store:
            sites = store.sites()
            if not origins and len(sites) != 1:
                raise InputError(f"{path} holds {len(sites):,} sites. {Advice.NAME_SITE}")
            origins = origins or [origin_of(sites[0]) or ""]
            url = next((url for url in map(robots_url, origins) if url in sites), None)
            if url is None:
                message = f"{path} has no history of {origins[0]}."
                return origins, [], [Problem("warning", "robots-file", message)] if database else []
            # Through an outage, crawlers go by their last good copy.
            up = [v for v in store.versions(url) if v.state not in ("failing", "unreachable")]
            seen = [
                LiveVersion(
                    v.version, v.first_seen, v.last_seen, store.snapshot(url, v.version).robots
                )
                for v in up
            ]
            return origins, seen, []
    except InputError as error:
        return origins, [], [Problem("warning", error.code, f"No history was used. {error}")]
