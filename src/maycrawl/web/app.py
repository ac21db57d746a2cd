"""The routes. Each runs in a worker thread, so a slow one holds up no other."""

import json
import mimetypes
from collections.abc import Awaitable, Callable, Collection

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from maycrawl.errors import FetchError, InputError, MaycrawlError
from maycrawl.reports.data import to_json
from maycrawl.sources.files import MEGABYTE, too_large
from maycrawl.web.calls import Call, Download, Fields, Settings
from maycrawl.web.guard import Guard
from maycrawl.web.routes import analysis, documents, downloads, edits, url_lists, verdicts

REQUEST_LIMIT = 48 * MEGABYTE

Handler = Callable[[Call], Fields | Download]

COMPUTING: dict[str, Handler] = {
    "start": documents.start,
    "open": documents.open_bytes,
    "check": verdicts.check,
    "explain": verdicts.explain,
    "audit": analysis.audit,
    "diff": analysis.changes,
    "fix": edits.fix,
    "generate": edits.generate,
    "history": documents.history,
    "history/version": documents.history_version,
    "download/robots": downloads.robots,
    "download/results": downloads.results,
    "download/config": downloads.config,
    "download/audit": downloads.audit_report,
    "download/diff": downloads.diff_report,
}
FETCHING: dict[str, Handler] = {
    "load": documents.load,
    "page": analysis.page,
    "upload": url_lists.upload,
    "sitemap": url_lists.sitemap,
}


def make_app(settings: Settings, names: Collection[str] = (), is_exposed: bool = False) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    routes = []
    for handlers, threads in ((COMPUTING, 16), (FETCHING, 32)):
        limiter = CapacityLimiter(threads)
        routes += [
            Route(f"/api/{name}", _endpoint(handler, settings, limiter), methods=["POST"])
            for name, handler in handlers.items()
        ]
    page = Mount("/", StaticFiles(packages=[("maycrawl.web", "static")], html=True))
    return Guard(Starlette(routes=[*routes, page]), names, is_exposed)


def _endpoint(
    handler: Handler, settings: Settings, limiter: CapacityLimiter
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        # A form on another site cannot send this type without asking first.
        if not request.headers.get("content-type", "").startswith("application/json"):
            return _error(415, "Send application/json.")
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > REQUEST_LIMIT:
                    return _error(413, str(too_large("The request", REQUEST_LIMIT)))
        except ClientDisconnect:
            return Response(status_code=400)
        return await to_thread.run_sync(_answer, handler, settings, body, limiter=limiter)

    return endpoint


def _answer(handler: Handler, settings: Settings, body: bytearray) -> Response:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return _error(400, "The request is not valid JSON.")
    try:
        result = handler(Call(data, settings))
    except MaycrawlError as error:
        status = (
            400 if isinstance(error, InputError) else 502 if isinstance(error, FetchError) else 422
        )
        return _error(status, str(error))
    if isinstance(result, Download):
        attachment = {"content-disposition": f'attachment; filename="{result.name}"'}
        return Response(result.content, headers=attachment, media_type="application/octet-stream")
    return Response(to_json(result, one_line=True), media_type="application/json")


def _error(status: int, message: str) -> Response:
    return Response(
        to_json({"error": message}, one_line=True), status, media_type="application/json"
    )
