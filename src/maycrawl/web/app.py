"""The routes, and the page's own files."""

import mimetypes
from collections.abc import Collection

from anyio import CapacityLimiter
from starlette.applications import Starlette
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from maycrawl.web.endpoint import Endpoint, Handler
from maycrawl.web.guard import Guard, Name
from maycrawl.web.routes import (
    analysis,
    documents,
    downloads,
    edits,
    history,
    many_sites,
    pages,
    traffic,
    url_lists,
    verdicts,
)
from maycrawl.web.settings import Settings

COMPUTING: dict[str, Handler] = {
    "start": documents.start,
    "open": documents.open_bytes,
    "check": verdicts.check,
    "explain": verdicts.explain,
    "audit": analysis.audit,
    "diff": analysis.diff,
    "fix": edits.fix,
    "generate": edits.generate,
    "allow": edits.allow,
    "history": history.versions,
    "history/version": history.version,
    "history/diff": history.diff,
    "watched": history.watched,
    "download/robots": downloads.robots,
    "download/results": downloads.results,
    "download/config": downloads.config,
    "download/audit": downloads.audit_report,
    "download/diff": downloads.changes_report,
    "stop": pages.stop,
}
FETCHING: dict[str, Handler] = {
    "load": documents.load,
    "page": pages.page,
    "upload": url_lists.upload,
    "sitemap": url_lists.sitemap,
}
LONG: dict[str, Handler] = {
    "crawl": pages.crawl,
    "crawl/judge": pages.judge_crawl,
    "inspect": pages.inspect,
    "logs": traffic.logs,
    "suggest": traffic.suggest,
    "survey": many_sites.survey,
}
ROUTES = COMPUTING | FETCHING | LONG
_QUOTE_LINKS_OR_LOGS = {*LONG, "page", "audit", "download/audit"}
"""The other routes give back the user's own URLs, which the page goes on to use."""


def make_app(settings: Settings, own_host: str = "", names: Collection[Name] = ()) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    routes = []
    for handlers, threads in ((COMPUTING, 16), (FETCHING, 32), (LONG, 4)):
        limiter = CapacityLimiter(threads)
        for name, handler in handlers.items():
            endpoint = Endpoint(handler, settings, limiter, name in _QUOTE_LINKS_OR_LOGS)
            routes.append(Route(f"/api/{name}", endpoint.respond, methods=["POST"]))
    page = Mount("/", StaticFiles(packages=[("maycrawl.web", "static")], html=True))
    return Guard(Starlette(routes=[*routes, page]), own_host, names, settings.is_shared)
