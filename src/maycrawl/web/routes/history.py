"""What `watch` has recorded."""

from pathlib import Path

from maycrawl.app import history
from maycrawl.edit.patch import unified_patch
from maycrawl.errors import InputError
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.outcome import Outcome, Problem
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.urls import origin_of, with_scheme, without_password
from maycrawl.reports import json_types
from maycrawl.reports.data import document
from maycrawl.reports.history import overview_json, timeline_json
from maycrawl.site.robots_file import RobotsFile
from maycrawl.web import replies, requests
from maycrawl.web.replies import file_json
from maycrawl.web.routes.analysis import effect_in_words
from maycrawl.web.routes.documents import notices
from maycrawl.web.settings import Settings


def _database(settings: Settings) -> Path:
    if settings.database is None:
        raise InputError("This server shows no history.")
    return settings.database


def watched_sites(settings: Settings) -> list[str]:
    path = settings.database
    return history.watched_sites(path).result if path and path.exists() else []


def versions(request: requests.HistoryRequest, settings: Settings) -> replies.HistoryReply:
    """A site that is not watched has no versions. With none named, the first is taken."""
    sites = watched_sites(settings)
    site = robots_url(request.site) if with_scheme(request.site) else next(iter(sites), None)
    if site is None or site not in sites:
        return {**document([]), "sites": sites, "site": None, "versions": [], "events": []}
    return {**timeline_json(history.timeline(_database(settings), site)), "sites": sites}


def version(
    request: requests.HistoryVersionRequest, settings: Settings
) -> replies.StoredSourceReply:
    stored = history.stored_version(_database(settings), request.site, request.version)
    robots = stored.result.robots
    label = f"{without_password(request.site)}, version {request.version}"
    problems = notices(RobotsFile(label, robots))
    if len(robots.body) > SIZE_LIMIT:
        message = f"Only the part of version {request.version} that crawlers read was stored."
        problems.append(Problem("error", "limit-reached", message))
    return {
        **document(problems),
        "label": label,
        "site": origin_of(request.site),
        "robots": file_json(robots),
    }


def diff(request: requests.HistoryDiffRequest, settings: Settings) -> replies.VersionDiffReply:
    database = _database(settings)
    old = request.old or history.compared_with(database, request.site, request.new)
    outcome = history.compare_versions(database, request.site, old, request.new)
    result = outcome.result.diff
    return {
        **document(outcome.problems),
        **effect_in_words(result),
        "old": old,
        "patch": unified_patch("robots.txt", *result.files).decode("utf-8", "replace"),
    }


def watched(request: requests.EmptyRequest, settings: Settings) -> json_types.WatchedSitesJson:
    found = history.site_overviews(_database(settings)) if watched_sites(settings) else Outcome([])
    return overview_json(found)
