"""Getting a robots.txt into the page."""

from importlib.resources import files

from maycrawl.crawlers.catalogue import PURPOSES
from maycrawl.edit.fresh import PRESETS
from maycrawl.errors import InputError
from maycrawl.protocol.urls import origin_of, request_path, resolve_url
from maycrawl.reports.history import timeline_fields
from maycrawl.robots import parse
from maycrawl.sources.network import Reach
from maycrawl.sources.probes import live_facts
from maycrawl.sources.robots_file import load_robots
from maycrawl.watch.store import open_store
from maycrawl.web.calls import Call, Fields, document_fields

_EXAMPLE_URLS = ["/", "/products/red-mug", "/shoes?sort=price", "/checkout/pay", "/account/signup"]


def start(call: Call) -> Fields:
    example = parse(files("maycrawl.web").joinpath("example-robots.txt").read_bytes())
    file = call.settings.start
    return {
        "file": file
        and {"label": file.label, "site": file.origin, "robots": document_fields(file.robots)},
        "example": {
            "label": "Example shop",
            "robots": document_fields(example),
            "urls": _EXAMPLE_URLS,
        },
        "purposes": PURPOSES,
        "presets": list(PRESETS),
    }


def load(call: Call) -> Fields:
    network, typed = call.settings.network(), call.text("url")
    url = resolve_url(typed)  # always a URL, so that no request can name a local file
    file = load_robots(url, network)
    live, path = live_facts(file, network), request_path(url)
    return {
        "label": file.label,
        "site": file.origin,
        "private": file.reach is not Reach.PUBLIC,
        "live": live and live._asdict(),
        "robots": document_fields(file.robots),
        "urls": ["/" if url == file.label else path],
        "warnings": file.warnings(),
    }


def open_bytes(call: Call) -> Fields:
    return {"robots": document_fields(call.robots())}


def history(call: Call) -> Fields:
    path, site = call.settings.database, call.get("site", "")
    if path is None or not path.exists():
        return {"sites": []}
    with open_store(path) as store:
        sites = store.sites()
        site = site if site in sites else next(iter(sites), "")
        return {"sites": sites, **(timeline_fields(store, site) if site else {})}


def history_version(call: Call) -> Fields:
    if call.settings.database is None:
        raise InputError("This server shows no history.")
    site, version = call.text("site"), call.get("version", 0)
    with open_store(call.settings.database) as store:
        snapshot = store.snapshot(site, version)
    return {
        "label": f"{site}, version {version}",
        "site": origin_of(site),
        "robots": document_fields(snapshot.robots),
    }
