"""From an HTTP request to a route's answer. Each runs in a thread, and holds up no other."""

import asyncio
import json
from collections.abc import AsyncIterator
from threading import Event

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from maycrawl.abandonment import abandoned
from maycrawl.errors import InputError
from maycrawl.gather.readers.files import too_large
from maycrawl.web import attachments, progress
from maycrawl.web.answering import answer, refusal, types_of
from maycrawl.web.guard import as_response
from maycrawl.web.replies import Download
from maycrawl.web.settings import MOST_FILES, REQUEST_LIMIT, Settings

_JSON_LINES = "application/x-ndjson"
_SECONDS_BETWEEN_REPORTS = 0.25


class _RefusedError(Exception):
    def __init__(self, status: int, error: InputError) -> None:
        self.response = as_response(refusal(status, error))


class Endpoint:
    def __init__(self, route: str, settings: Settings, limiter: CapacityLimiter) -> None:
        self.route = route
        self.takes = types_of(route)
        self.settings = settings
        self.limiter = limiter

    async def respond(self, request: Request) -> Response:
        try:
            body, parts = await self._received(request)
        except _RefusedError as refused:
            return refused.response
        except ClientDisconnect:
            return Response(status_code=400)
        # The worker thread inherits both.
        abandoned.set(has_gone := Event())
        progress.current.set(so_far := progress.JobProgress())
        listening = asyncio.ensure_future(request.receive())  # all that can follow is a disconnect
        listening.add_done_callback(lambda _: has_gone.set())
        work = asyncio.ensure_future(
            to_thread.run_sync(self._answer, body, parts, limiter=self.limiter)
        )
        work.add_done_callback(lambda _: listening.cancel())
        if request.headers.get("accept") == _JSON_LINES and self.takes["return"] is not Download:
            unbuffered = {"x-accel-buffering": "no"}  # for nginx
            return StreamingResponse(_reports(work, so_far), 200, unbuffered, _JSON_LINES)
        return await work

    async def _received(self, request: Request) -> tuple[bytes, attachments.Parts]:
        kind = request.headers.get("content-type", "")
        if "files" in self.takes and kind.startswith("multipart/form-data"):
            return await self._form(request)
        # A form on another site cannot send this type without asking first.
        if not kind.startswith("application/json"):
            raise _RefusedError(415, InputError("Send application/json."))
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > REQUEST_LIMIT:
                raise _RefusedError(413, too_large("The request", REQUEST_LIMIT))
        return bytes(body), ()

    async def _form(self, request: Request) -> tuple[bytes, attachments.Parts]:
        """Another site's form can send this type, and the guard knows it by its Origin."""
        limit = self.settings.files_limit
        if "transfer-encoding" in request.headers:
            raise _RefusedError(400, InputError("Send the files with a Content-Length."))
        if int(request.headers.get("content-length", 0)) > limit:
            raise _RefusedError(413, too_large("The upload", limit))
        try:
            form = await request.form(
                max_files=MOST_FILES + 1, max_fields=1, max_part_size=REQUEST_LIMIT
            )
        except HTTPException as error:
            raise _RefusedError(400, InputError(f"The upload is refused. {error.detail}")) from None
        parts = [(name, part) for name, part in form.multi_items() if isinstance(part, UploadFile)]
        asked = form.get("request")
        return asked.encode() if isinstance(asked, str) else b"", parts

    def _answer(self, body: bytes, parts: attachments.Parts) -> Response:
        with attachments.saved(parts) as files:
            return as_response(answer(self.route, body, files, self.settings))


async def _reports(
    work: "asyncio.Future[Response]", so_far: progress.JobProgress
) -> AsyncIterator[bytes]:
    """The steady lines also keep a proxy from giving up."""
    while not (await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
        yield (
            json.dumps(
                {"progress": so_far.words, "fraction": so_far.fraction, "job": so_far.job}
            ).encode()
            + b"\n"
        )
    done = work.result()
    yield b'{"status": %d, "reply": %s}\n' % (done.status_code, done.body)
