"""Getting a robots.txt into the page."""

import hashlib
import time
from importlib.resources import files

from maycrawl.app.project import Project
from maycrawl.catalogue.entries import KINDS, PURPOSES
from maycrawl.edit.presets import PRESETS
from maycrawl.errors import FetchError, LocalFetchError, PrivateAddressError
from maycrawl.gather.net.robots_file import fetch_robots, from_served, robots_url
from maycrawl.gather.readers.files import MEGABYTE
from maycrawl.masking import Mask
from maycrawl.outcome import Problem
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.formats import is_html
from maycrawl.protocol.urls import origin_of, request_path, resolve_url, without_password
from maycrawl.reports.data import document
from maycrawl.robots import parse
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.served import Reach, Served
from maycrawl.web import replies, requests
from maycrawl.web.evidence import text_of
from maycrawl.web.replies import file_json
from maycrawl.web.settings import MOST_PAGES, ROBOTS_LIMIT, Settings

_EXAMPLE_URLS = ["/", "/products/red-mug", "/shoes?sort=price", "/checkout/pay", "/account/signup"]
_NO_ANSWER = (
    "If crawlers get no answer either, they treat every URL as blocked, or go by an old copy."
)
_PASTED = (
    "This file was pasted, so the status and headers with which the site serves it were not seen."
)


def start(request: requests.EmptyRequest, settings: Settings) -> replies.StartReply:
    example = parse(files("maycrawl.web").joinpath("example-robots.txt").read_bytes())
    return {
        **document([]),
        "file": _loaded(settings.start, "/", None) if settings.start else None,
        "example": {
            "label": "Example shop",
            "site": None,
            "robots": file_json(example),
            "urls": _EXAMPLE_URLS,
        },
        "purposes": PURPOSES,
        "kinds": {title: list(purposes) for title, purposes in KINDS.items()},
        "presets": list(PRESETS),
        "is_in_browser": settings.is_in_browser,
        "is_shared": settings.is_shared,
        "may_crawl": settings.may_crawl,
        "has_history": settings.database is not None,
        "limits": {
            "upload_bytes": settings.files_limit,
            "sites": settings.most_sites,
            "pages": MOST_PAGES,
        },
    }


def fetch_whole(project: Project, url: str) -> RobotsFile:
    return _kept(fetch_robots(url, project.fetcher, project.catalogue, ROBOTS_LIMIT), project)


def _kept(file: RobotsFile, project: Project) -> RobotsFile:
    """Past the page's own limit, only what crawlers read is kept."""
    if file.served and file.served.truncated:
        cut = file.served._replace(body=file.robots.body[: SIZE_LIMIT + 1])
        file = from_served(cut, project.catalogue)
    return file._replace(fetched_at=time.time())


def load(request: requests.AddressRequest, project: Project) -> replies.LoadedReply:
    from maycrawl.gather.crawling.look import look_at  # a browser has no use for its libraries

    url = resolve_url(request.url)  # always a URL, so that no request can name a local file
    try:
        file = fetch_whole(project, url)
    except (PrivateAddressError, LocalFetchError):
        raise
    except FetchError as error:
        raise FetchError(f"{error} {_NO_ANSWER}") from None
    is_shared = project.fetcher.settings.reach is Reach.PUBLIC
    graphs = [] if is_shared else look_at(file, project.fetcher)
    seen = text_of(graphs[0], Mask(project.fetcher.credentials.secrets)) if graphs else None
    return _loaded(file, _page_in(url, file), seen)


def _page_in(url: str, file: RobotsFile) -> str:
    return "/" if without_password(url) == file.label else request_path(url)


def address(request: requests.AddressRequest) -> replies.AddressReply:
    return {**document([]), "url": without_password(robots_url(resolve_url(request.url)))}


def load_given(request: requests.GivenRequest, project: Project) -> replies.LoadedReply:
    url, given = without_password(resolve_url(request.url)), request.robots
    asked, body = robots_url(url), requests.decoded(given.base64)
    landed = without_password(resolve_url(request.final_url or asked))
    served = Served(
        asked,
        given.status,
        [("content-type", request.content_type or "text/plain")],
        body[:ROBOTS_LIMIT],
        [landed] if landed != asked else [],
        len(body) > ROBOTS_LIMIT,
        Reach.PUBLIC,
    )
    file = _kept(from_served(served, project.catalogue), project)
    loaded = _loaded(file, _page_in(url, file), None)
    if not request.is_pasted:
        return loaded
    pasted = Problem("warning", "robots-file", _PASTED)
    return {**loaded, **document([pasted, *notices(file)]), "live": None}


def open_bytes(request: requests.DraftRequest, project: Project) -> replies.OpenedReply:
    file = request.file(project)
    return {**document(notices(file)), "robots": file_json(file.robots)}


def _loaded(file: RobotsFile, path: str, seen: str | None) -> replies.LoadedReply:
    return {
        **document(notices(file)),
        "label": file.label,
        "site": file.origin,
        "robots": file_json(file.robots),
        "private": file.reach is not Reach.PUBLIC,
        "urls": [path],
        "live": _served(file.served, file.fetched_at, seen) if file.served else None,
    }


def _served(response: Served, when: float | None, seen: str | None) -> replies.ServedJson:
    # How an error page is served says nothing of how a new file would be.
    is_file = response.ok and not is_html(response.body)
    return {
        "url": response.url,
        "redirects": list(response.redirects),
        "content_type": response.header("content-type") if is_file else "text/plain",
        "max_age": response.max_age if is_file else None,
        "truncated": response.truncated,
        "seen": seen,
        "sha256": hashlib.sha256(response.body).hexdigest(),
        "fetched_at": when or time.time(),
    }


def notices(file: RobotsFile) -> list[Problem]:
    """What stays on show for as long as this file is the baseline."""
    problems, found, response = file.problems(), [], file.served
    if response and origin_of(response.final_url) != file.origin:
        found.append(
            f"{file.label} redirects to {response.final_url}. That file is shown, since crawlers "
            f"apply it to {file.origin} too."
        )
    if response and response.truncated:
        found.append(
            f"The file is over {ROBOTS_LIMIT // MEGABYTE} MiB. Only the part that crawlers read is "
            "shown, so it cannot be downloaded from here."
        )
    if not problems and file.robots.body.decode("utf-8", "ignore").encode() != file.robots.body:
        found.append(
            f"{file.label} is not UTF-8. Bytes that cannot be read show as \ufffd, and are kept as "
            "they are."
        )
    return [*problems, *(Problem("warning", "robots-file", message) for message in found)]
