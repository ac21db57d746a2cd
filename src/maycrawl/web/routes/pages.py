"""One live page, or the whole site, under the draft."""

import base64
import io
import tempfile
from pathlib import Path

from maycrawl.app import crawl as app_crawl
from maycrawl.app import inspect as app_inspect
from maycrawl.app.page import check_live_page
from maycrawl.app.project import Project
from maycrawl.app.saved_crawls import save_crawl
from maycrawl.app.walking import Look, SiteReport
from maycrawl.errors import InputError
from maycrawl.gather.crawling.following import Manners
from maycrawl.outcome import Outcome, Problem
from maycrawl.reports.crawl import all_clear_words, crawl_json, rule_rows, summary_words
from maycrawl.reports.inspect import inspect_csv, result_rows, summary_of
from maycrawl.reports.page import page_json
from maycrawl.site.graph import Rendering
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
    return RobotsFile(_DRAFT, request.robots.parsed(project.catalogue)) if request.robots else None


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
        pictures = [_pictures(one) for one in renderings if one.screenshots]
    reply = page_json(outcome)
    for rendering in reply["renderings"]:
        rendering["screenshots"] = []  # the files are gone
    return {**reply, "own_origins": _own_origins(outcome.result), "pictures": pictures}


def _pictures(rendering: Rendering) -> replies.PicturesJson:
    visitor, crawler = (
        "data:image/png;base64," + base64.b64encode(Path(path).read_bytes()).decode()
        for path in rendering.screenshots[:2]
    )
    words = f"In a browser, {rendering.agent} loses {rendering.loss_words}."
    return {"agent": rendering.agent, "words": words, "visitor": visitor, "crawler": crawler}


def _own_origins(report: SiteReport) -> list[str]:
    own = report.file.robots if report.file else None
    return [origin for origin, robots in report.seen.files.items() if robots is own]


def crawl(
    request: requests.CrawlRequest, project: Project, settings: Settings
) -> replies.CrawlReply:
    _require_permission(settings)
    notes: list[str] = []

    def on_progress(done: int, known: int) -> None:
        words = f"Read {done:,} of the {max(known, done):,} pages found so far."
        progress.report(" ".join([words, *notes]), done / max(known, done, 1))

    outcome = app_crawl.crawl_live_site(
        project,
        requests.full_url(request.url, request.site),
        _draft(request, project),
        Look(requests.within_limit(project, request.agents), request.render),
        app_crawl.CrawlOptions(request.max_pages, on_progress=on_progress, on_note=notes.append),
    )
    save_crawl(outcome.result.seen.graph, saved := io.BytesIO(), project.fetcher, packed=True)
    return _crawl_reply(outcome, base64.b64encode(saved.getvalue()).decode() or None)


def judge_crawl(
    request: requests.SavedCrawlRequest, project: Project, settings: Settings, files: Attachments
) -> replies.CrawlReply:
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
    seen = outcome.result.seen
    return {
        **crawl_json(outcome),
        "own_origins": _own_origins(outcome.result),
        "summary": summary_words(outcome.result),
        "all_clear": all_clear_words(seen),
        "rules": rule_rows(seen),
        "saved": saved,
    }


def inspect(
    request: requests.InspectRequest, project: Project, settings: Settings
) -> replies.InspectReply:
    _require_permission(settings)
    notes: list[str] = []

    def on_progress(done: int, known: int) -> None:
        words = f"Asked for {done:,} of {max(known, done):,} URLs."
        progress.report(" ".join([words, *notes]), done / max(known, done, 1))

    options = app_inspect.InspectOptions(
        requests.within_limit(project, request.agents),
        request.as_crawlers,
        request.want,
        Manners(on_progress=on_progress, on_note=notes.append),
    )
    # A draft that is nobody's yet would judge a site that it was never meant for.
    draft = request.file(project)._replace(label=_DRAFT) if request.site else None
    sources = request.sources()._replace(most_urls=MOST_PAGES)
    with project.within(request.private) as limited:
        outcome = app_inspect.inspect(limited, [], sources, draft, options)
    rows = list(result_rows(outcome.result))
    return {**summary_of(outcome), "results": rows, "csv": "".join(inspect_csv(outcome))}
