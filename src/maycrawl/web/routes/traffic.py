"""Access logs: what crawlers did, and the rules that would save their visits."""

from maycrawl.app import logs as app_logs
from maycrawl.app import suggest as app_suggest
from maycrawl.app.project import Project
from maycrawl.errors import InputError
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.gather.sources import Pasted, UrlSources
from maycrawl.judge.waste.candidate import TITLES
from maycrawl.reports import logs as words
from maycrawl.reports.suggest import cautions, choice_json, headline
from maycrawl.web import progress, replies, requests
from maycrawl.web.attachments import Attachments
from maycrawl.web.routes.edits import previewed
from maycrawl.web.routes.history import watched_sites
from maycrawl.web.settings import Settings


def _sources(request: requests.LogsRequest, files: Attachments) -> UrlSources:
    if not files.of("log"):
        raise InputError('Send each access log as a file named "log".')
    return request.sources_if_any()._replace(
        logs=files.of("log"),
        log_format=request.log_format or None,
        on_progress=progress.reporter("Reading the logs."),
    )


def logs(
    request: requests.LogsRequest, project: Project, settings: Settings, files: Attachments
) -> replies.LogsReply:
    is_watched = bool(request.site) and robots_url(request.site) in watched_sites(settings)
    options = app_logs.LogsOptions(
        request.file(project), database=str(settings.database), uses_history=is_watched
    )
    outcome = app_logs.logs(project, _sources(request, files), options)
    return {**words.logs_json(outcome), **replies.laid_out(words.logs_report(outcome).blocks)}


def suggest(
    request: requests.SuggestRequest, project: Project, files: Attachments
) -> replies.SuggestReply:
    file, sources = request.file(project), _sources(request, files)
    needed = [Pasted(request.needed)] if request.needed else []
    sources = sources._replace(lists=[*sources.lists, *needed], crawls=files.of("crawl"))
    outcome = app_suggest.suggest(project, file, sources, only=request.only)
    robots = outcome.result.choice.robots
    return {
        **previewed(request, project, files, robots, outcome.problems),
        **choice_json(outcome.result),
        "titles": TITLES,
        "headline": headline(outcome.result),
        "cautions": cautions(outcome.result),
    }
