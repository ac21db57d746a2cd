"""The routes, and the page's own files."""

import mimetypes
from collections.abc import Collection

from anyio import CapacityLimiter
from starlette.applications import Starlette
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from maycrawl.web.answering import COMPUTING, FETCHING, FUNCTIONS, LONG, handler_of
from maycrawl.web.endpoint import Endpoint
from maycrawl.web.guard import Guard, Name
from maycrawl.web.settings import Settings

ROUTES = {route: handler_of(route) for route in FUNCTIONS}


def make_app(settings: Settings, own_host: str = "", names: Collection[Name] = ()) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    routes = []
    for names_of_routes, threads in ((COMPUTING, 16), (FETCHING, 32), (LONG, 4)):
        limiter = CapacityLimiter(threads)
        for name in names_of_routes:
            endpoint = Endpoint(name, settings, limiter)
            routes.append(Route(f"/api/{name}", endpoint.respond, methods=["POST"]))
    page = Mount("/", StaticFiles(packages=[("maycrawl.web", "static")], html=True))
    return Guard(Starlette(routes=[*routes, page]), own_host, names, settings.is_shared)
