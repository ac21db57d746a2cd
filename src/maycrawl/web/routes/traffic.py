"""Access logs: what crawlers did, and the rules that would save their visits."""

from collections.abc import Iterable

from maycrawl.app import logs as app_logs
from maycrawl.app import suggest as app_suggest
from maycrawl.app.project import Project
from maycrawl.errors import InputError
from maycrawl.gather.net.robots_file import robots_url
from maycrawl.gather.sources import Pasted, UrlSources
from maycrawl.judge.waste.candidate import TITLES
from maycrawl.proofs.diff import diff
from maycrawl.reports import logs as words
from maycrawl.reports.suggest import cautions, headline, suggest_json
from maycrawl.web import progress, replies, requests
from maycrawl.web.attachments import Attachments
from maycrawl.web.routes.edits import edited
from maycrawl.web.routes.history import watched_sites
from maycrawl.web.settings import Settings

_MOST_CRAWLERS, _MOST_BARS = 100, 12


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
    traffic = outcome.result
    return {
        **words.logs_json(outcome),
        "summary": words.summary_words(traffic),
        "method": words.method_words(traffic),
        "overview": words.overview(traffic, traffic.agents[:_MOST_CRAWLERS]),
        "charts": [
            {
                "agent": one.agent,
                "hits": one.hits,
                "days": one.days,
                "robots_txt": one.robots_txt,
                "statuses": _bars(one.statuses),
                "sections": _bars(one.sections),
                "parameters": _bars(one.parameters),
            }
            for one in words.details(traffic, _MOST_CRAWLERS, _MOST_BARS)
        ],
    }


def _bars(rows: Iterable[words.Bar]) -> list[replies.BarJson]:
    return [{"name": r.name, "hits": r.hits, "share": r.share, "earns": r.earns} for r in rows]


def suggest(
    request: requests.SuggestRequest, project: Project, files: Attachments
) -> replies.SuggestReply:
    file, sources = (
        request.file(project),
        _sources(request, files)._replace(crawls=files.of("crawl")),
    )
    needed = [Pasted(request.needed)] if request.needed else []
    sources = sources._replace(lists=[*sources.lists, *needed])
    outcome = app_suggest.suggest(project, file, sources, only=request.only)
    data, robots = suggest_json(outcome), outcome.result.choice.robots
    return {
        **edited(file.robots, robots, diff(file.robots, robots), outcome.problems),
        "suggestions": data["suggestions"],
        "left_out": data["left_out"],
        "unexplained": data["unexplained"],
        "hits": data["hits"],
        "titles": TITLES,
        "headline": headline(outcome.result),
        "cautions": cautions(outcome.result),
    }
