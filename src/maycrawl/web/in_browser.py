"""The routes inside a browser's worker, where there is no server and no network."""

from collections.abc import Callable, Sequence
from contextvars import Context

from maycrawl.gather.net.messages import FetchSettings
from maycrawl.web import progress
from maycrawl.web.answering import EncodedReply, answer
from maycrawl.web.attachments import Attachments
from maycrawl.web.settings import Settings

_SETTINGS = Settings(FetchSettings(has_network=False), may_crawl=False, is_in_browser=True)


def respond(
    route: str,
    body: str,
    folder: str,
    files: Sequence[tuple[str, str]],
    on_progress: Callable[[str, float | None], None],
) -> EncodedReply:
    """Each file is a form field and a path, which is in a numbered part of the folder."""
    paths: dict[str, list[str]] = {}
    for field, path in files:
        paths.setdefault(field, []).append(path)

    def run() -> EncodedReply:
        progress.current.set(progress.JobProgress(on_progress))
        return answer(route, body.encode(), Attachments(paths, folder), _SETTINGS)

    return Context().run(run)
