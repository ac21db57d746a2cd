"""From a route's name and a request's bytes to its reply, with or without a server."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import NamedTuple, get_type_hints

from maycrawl import advice, masking
from maycrawl.abandonment import AbandonedError, stop_if_abandoned
from maycrawl.app.project import Project
from maycrawl.errors import FetchError, InputError, InternalError, MaycrawlError
from maycrawl.gather.host import Host
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.judge.expectations.model import Config
from maycrawl.outcome import Problem
from maycrawl.reports.data import document, to_json
from maycrawl.web.advice_words import BROWSER_WORDS, PAGE_WORDS
from maycrawl.web.attachments import Attachments
from maycrawl.web.replies import Download, RefusalReply
from maycrawl.web.requests import parse_request
from maycrawl.web.settings import Settings

Handler = Callable[..., Mapping[str, object] | Download]
"""Takes a `request`, of the type that it names, and any of `project`, `settings` and `files`."""

# Each route's function in routes/. A browser loads only those that it is asked for.
COMPUTING = {
    "start": "documents.start",
    "open": "documents.open_bytes",
    "load/address": "documents.address",
    "load/given": "documents.load_given",
    "check": "verdicts.check",
    "explain": "verdicts.explain",
    "audit": "analysis.audit",
    "diff": "analysis.diff",
    "fix": "edits.fix",
    "generate": "edits.generate",
    "allow": "edits.allow",
    "history": "history.versions",
    "history/version": "history.version",
    "history/diff": "history.diff",
    "watched": "history.watched",
    "download/robots": "downloads.robots",
    "download/results": "downloads.results",
    "download/config": "downloads.config",
    "download/audit": "downloads.audit_report",
    "download/diff": "downloads.changes_report",
    "stop": "pages.stop",
}
FETCHING = {
    "load": "documents.load",
    "page": "pages.page",
    "upload": "url_lists.upload",
    "join": "url_lists.join",
    "sitemap": "url_lists.sitemap",
}
LONG = {
    "crawl": "pages.crawl",
    "crawl/judge": "pages.judge_crawl",
    "inspect": "pages.inspect",
    "logs": "traffic.logs",
    "suggest": "traffic.suggest",
    "survey": "many_sites.survey",
}
FUNCTIONS = COMPUTING | FETCHING | LONG
_QUOTE_LINKS_OR_LOGS = {*LONG, "page", "audit", "download/audit"}
"""The other routes give back the user's own URLs, which the page goes on to use."""


class EncodedReply(NamedTuple):
    status: int
    content: bytes
    filename: str | None = None
    """Of a download. Any other reply is JSON."""


def handler_of(route: str) -> Handler:
    module, name = FUNCTIONS[route].split(".")
    handler: Handler = getattr(import_module(f"maycrawl.web.routes.{module}"), name)
    return handler


@cache
def types_of(route: str) -> dict[str, type]:
    return get_type_hints(handler_of(route))


def refusal(status: int, error: MaycrawlError) -> EncodedReply:
    fields: RefusalReply = {**document([Problem.of(error)]), "error": str(error)}
    return EncodedReply(status, to_json(fields, one_line=True).encode())


def answer(route: str, body: bytes, files: Attachments, settings: Settings) -> EncodedReply:
    # Each request has its own fetcher, so that one user's password serves no other.
    with Fetcher(settings.fetching) as fetcher:
        secrets = fetcher.credentials.secrets
        masking.in_force.set(masking.Mask(secrets, route in _QUOTE_LINKS_OR_LOGS))
        advice.wording.set(BROWSER_WORDS if settings.is_in_browser else PAGE_WORDS)
        project = Project(Host(fetcher, opens_files=False), Config(crawlers=settings.crawlers))
        try:
            reply = _reply(route, body, project=project, settings=settings, files=files)
        except AbandonedError:
            return EncodedReply(400, b"null")
        except MaycrawlError as error:
            reply = refusal(_status_of(error), error)
        except Exception as fault:
            reply = refusal(500, InternalError.of(fault))
    return reply if reply.filename else reply._replace(content=files.without_folder(reply.content))


def _reply(route: str, body: bytes, project: Project, **more: object) -> EncodedReply:
    stop_if_abandoned()
    takes = types_of(route)
    asked: object = parse_request(body, takes["request"])
    if login := getattr(asked, "login", ""):
        project.fetcher.credentials.keep_login(login)
    given = {name: value for name, value in {"project": project, **more}.items() if name in takes}
    result = handler_of(route)(asked, **given)
    if isinstance(result, Download):
        return EncodedReply(200, result.content, result.name)
    return EncodedReply(200, to_json(result, one_line=True).encode())


def _status_of(error: MaycrawlError) -> int:
    return 400 if isinstance(error, InputError) else 502 if isinstance(error, FetchError) else 422
