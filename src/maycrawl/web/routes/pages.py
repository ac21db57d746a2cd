"""One live page, or the whole site, under the draft."""

import base64
import io
import tempfile

from maycrawl.app import crawl as app_crawl
from maycrawl.app import inspect as app_inspect
from maycrawl.app.page import check_live_page
from maycrawl.app.project import Project
from maycrawl.app.saved_crawls import save_crawl
from maycrawl.app.walking import Look, SiteReport
from maycrawl.errors import InputError
from maycrawl.gather.crawling.following import Manners
from maycrawl.gather.readers.pictures import picture_url
from maycrawl.outcome import Outcome, Problem
from maycrawl.reports.crawl import crawl_csv, crawl_json, crawl_report
from maycrawl.reports.data import document
from maycrawl.reports.inspect import inspect_csv, inspect_report, result_rows, summary_of
from maycrawl.reports.json_types import DocumentJson
from maycrawl.reports.page import page_json, page_report
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach
from maycrawl.web import progress, replies, requests
from maycrawl.web.attachments import Attachments
from maycrawl.web.settings import MOST_PAGES, Settings

_DRAFT = "the draft"


def _require_permission(settings: Settings) -> None:
    if not settings.may_crawl:
        raise InputError(
            "This server is shared, so it does not crawl sites or run their scripts, unless "
            "whoever starts it gives --allow-crawl."
        )


def _draft(request: requests.PageRequest, project: Project) -> RobotsFile | None:
    """An error that the site once answered is nobody's draft, so its live file judges then."""
    robots = request.robots and request.robots.parsed(project.catalogue)
    return RobotsFile(_DRAFT, robots) if robots and robots.exists else None


def page(request: requests.PageRequest, project: Project, settings: Settings) -> replies.PageReply:
    if request.render:
        _require_permission(settings)
    url = requests.full_url(request.url, request.site)
    agents = requests.within_limit(project, request.agents)
    with tempfile.TemporaryDirectory(prefix="maycrawl-") as folder:
        look = Look(agents, screenshots=folder if request.render else None)
        outcome = check_live_page(
            project, url, _draft(request, project), look, draft_site=request.site
        )
        renderings = outcome.result.seen.graph.renderings
        pictures = {path: picture_url(path) for one in renderings for path in one.screenshots[:2]}
    reply = page_json(outcome)
    for rendering in reply["renderings"]:
        rendering["screenshots"] = []  # the files are gone
    return {
        **reply,
        **replies.laid_out(page_report(outcome, pictures).blocks),
        "own_origins": _own_origins(outcome.result),
    }


def _own_origins(report: SiteReport) -> list[str]:
    own = report.file.robots if report.file else None
    return [origin for origin, robots in report.seen.files.items() if robots is own]


def crawl(
    request: requests.CrawlRequest, project: Project, settings: Settings
) -> replies.CrawlReply:
    _require_permission(settings)
    if request.fetch_blocked and settings.is_shared:
        raise InputError("This server is shared, so it reads no page that a site's file blocks.")
    told = progress.Counting("Read {} of the {} pages found so far.")
    outcome = app_crawl.crawl_live_site(
        project,
        requests.full_url(request.url, request.site),
        _draft(request, project),
        Look(requests.within_limit(project, request.agents), request.render),
        app_crawl.CrawlOptions(
            request.max_pages,
            fetch_blocked=request.fetch_blocked,
            on_progress=told.count,
            on_note=told.note,
        ),
    )
    save_crawl(outcome.result.seen.graph, saved := io.BytesIO(), project.fetcher, packed=True)
    return _crawl_reply(outcome, base64.b64encode(saved.getvalue()).decode() or None)


def judge_crawl(
    request: requests.SavedCrawlRequest, project: Project, settings: Settings, files: Attachments
) -> replies.CrawlReply:
    if not settings.is_in_browser:
        _require_permission(settings)
    if len(paths := files.of("crawl")) != 1:
        raise InputError('Send one saved crawl as the file "crawl".')
    outcome = app_crawl.judge_saved_crawl(
        project,
        paths[0],
        RobotsFile(_DRAFT, request.robots.parsed(project.catalogue)),
        Look(requests.within_limit(project, request.agents)),
        Reach.PRIVATE if request.private else Reach.PUBLIC,
    )
    unsaid = (message for message in request.incomplete if message not in outcome.errors)
    earlier = [Problem("error", "limit-reached", message) for message in unsaid]
    return _crawl_reply(Outcome(outcome.result, [*earlier, *outcome.problems]), None)


def _crawl_reply(outcome: Outcome[SiteReport], saved: str | None) -> replies.CrawlReply:
    return {
        **crawl_json(outcome),
        **replies.laid_out(crawl_report(outcome).blocks),
        "own_origins": _own_origins(outcome.result),
        "saved": saved,
        "csv": "".join(crawl_csv(outcome)),
    }


def stop(request: requests.StopRequest) -> DocumentJson:
    """A crawl or an inspection then ends as on Ctrl-C, with its results so far."""
    progress.ask_to_stop(request.job)
    return document([])


def inspect(
    request: requests.InspectRequest, project: Project, settings: Settings
) -> replies.InspectReply:
    _require_permission(settings)
    told = progress.Counting("Asked for {} of {} URLs.")
    options = app_inspect.InspectOptions(
        requests.within_limit(project, request.agents),
        request.as_crawlers,
        request.want,
        Manners(on_progress=told.count, on_note=told.note),
    )
    # A draft that is nobody's yet would judge a site that it was never meant for.
    file = request.file(project)
    draft = file._replace(label=_DRAFT) if request.site and file.robots.exists else None
    sources = request.sources()._replace(most_urls=MOST_PAGES)
    with project.within(request.private) as limited:
        outcome = app_inspect.inspect(limited, [], sources, draft, options)
    return {
        **summary_of(outcome),
        **replies.laid_out(inspect_report(outcome).blocks),
        "results": list(result_rows(outcome.result)),
        "csv": "".join(inspect_csv(outcome)),
    }
