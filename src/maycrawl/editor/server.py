"""Speaks the Language Server Protocol. Work runs in threads, and stops once it is outdated."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from maycrawl import masking
from maycrawl.abandonment import AbandonedError, abandoned, stop_if_abandoned
from maycrawl.app.editing import OpenFile
from maycrawl.editor.features import TIDY, Features
from maycrawl.editor.positions import Positions
from maycrawl.errors import InternalError, MaycrawlError
from maycrawl.gather.host import Host
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.messages import FetchSettings
from maycrawl.reports.escaping import printable
from maycrawl.version import __version__

Told = TypeVar("Told")

_SECONDS_BETWEEN_LOOKS = 1


class _Document:
    """Each has its own fetcher and project, so that two projects share nothing."""

    def __init__(self, uri: str) -> None:
        fetcher = Fetcher(FetchSettings(has_network=False))
        self.file = OpenFile(Host(fetcher), to_fs_path(uri))
        self.mask = masking.Mask(fetcher.credentials.secrets)
        self.outdated = Event()
        self.features: asyncio.Future[Features] = asyncio.Future()
        self.marking: asyncio.Task[None] | None = None


class EditorServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("maycrawl", __version__, types.TextDocumentSyncKind.Full)
        self._documents: dict[str, _Document] = {}
        self.watching: asyncio.Task[None] | None = None
        # Long evidence must hold up neither the first marks nor what the user asks for.
        self._quick, self._slow = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self.for_the_user = ThreadPoolExecutor(1)

    def judge(self, uri: str) -> None:
        text = self.workspace.get_text_document(uri)
        if "robots" not in f"{text.language_id} {text.filename}".lower():
            return  # some editors can only send every plain text
        if uri not in self._documents:
            self._documents[uri] = _Document(uri)
        document, version, source = self._documents[uri], text.version, text.source
        document.outdated.set()
        document.outdated = Event()

        def read() -> Features:
            typed = document.file.with_text(source)
            return Features(uri, version, typed, Positions(source, text.position_codec))

        document.features = self._in_thread(document, self._quick, read)
        document.marking = asyncio.ensure_future(
            self._mark(uri, version, document.features, document.outdated)
        )

    async def watch_files(self) -> None:
        """Few editors tell of other files, and an all-clear must not outlive what it rests on."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            for uri, document in self._documents.items():
                if document.features.done() and document.file.is_stale:
                    self.judge(uri)

    def _ask_for_new_notes(self) -> None:
        workspace = self.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)
        if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self.workspace_code_lens_refresh(None)

    def forget(self, uri: str) -> None:
        if document := self._documents.pop(uri, None):
            document.outdated.set()
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _mark(
        self, uri: str, version: int | None, reading: asyncio.Future[Features], outdated: Event
    ) -> None:
        def publish(marks: list[types.Diagnostic]) -> None:
            if outdated.is_set():
                raise JsonRpcContentModified
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, marks, version)
            )

        with suppress(JsonRpcContentModified):
            try:
                if (await reading).typed.has_slow_evidence and not outdated.is_set():
                    publish(
                        await self.ask(uri, lambda f: f.marks(f.typed.judged_alone), self._quick)
                        or []
                    )
                if not outdated.is_set():
                    publish(await self.ask(uri, lambda f: f.marks(f.typed.judged)) or [])
                    self._ask_for_new_notes()
            except MaycrawlError as error:
                start = types.Range(types.Position(0, 0), types.Position(1, 0))
                message = printable(f"The file was not checked. {error}")
                publish([types.Diagnostic(start, message, types.DiagnosticSeverity.Error)])

    async def ask(
        self, uri: str, work: Callable[[Features], Told], pool: ThreadPoolExecutor | None = None
    ) -> Told | None:
        """None for a text that is not open."""
        if not (document := self._documents.get(uri)):
            return None
        outdated, features = document.outdated, await asyncio.shield(document.features)
        if outdated.is_set():
            raise JsonRpcContentModified
        return await self._in_thread(document, pool or self._slow, lambda: work(features))

    def _in_thread(
        self, document: _Document, pool: ThreadPoolExecutor, work: Callable[[], Told]
    ) -> asyncio.Future[Told]:
        outdated = document.outdated

        def run() -> Told:
            abandoned.set(outdated)
            masking.in_force.set(document.mask)
            try:
                stop_if_abandoned()
                return work()
            except AbandonedError:
                raise JsonRpcContentModified from None
            except MaycrawlError:
                raise
            except Exception as fault:
                raise InternalError.of(fault) from fault

        return asyncio.get_running_loop().run_in_executor(pool, copy_context().run, run)

    def drop_all_work(self) -> None:
        for document in self._documents.values():
            document.outdated.set()


def make_server() -> EditorServer:
    server = EditorServer()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def touched(
        params: types.DidOpenTextDocumentParams
        | types.DidChangeTextDocumentParams
        | types.DidSaveTextDocumentParams,
    ) -> None:
        server.judge(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.forget(params.text_document.uri)

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        server.watching = asyncio.ensure_future(server.watch_files())

    @server.feature(types.SHUTDOWN)
    def shut_down(params: None) -> None:
        server.drop_all_work()

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        return await server.ask(
            params.text_document.uri, lambda f: f.hover(params.position), server.for_the_user
        )

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([":", " "]))
    async def complete(params: types.CompletionParams) -> list[types.CompletionItem] | None:
        uri = params.text_document.uri
        return await server.ask(uri, lambda f: f.completions(params.position), server.for_the_user)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(["quickfix", TIDY]))
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
        only = [getattr(kind, "value", kind) for kind in params.context.only or ()]
        return await server.ask(
            params.text_document.uri, lambda f: f.actions(params.range, only), server.for_the_user
        )

    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        return await server.ask(params.text_document.uri, lambda f: f.hints(params.range))

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        return await server.ask(params.text_document.uri, Features.lenses)

    return server
