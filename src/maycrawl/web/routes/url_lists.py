"""URLs from an uploaded export or a sitemap."""

import io

from maycrawl.errors import InputError
from maycrawl.protocol.urls import resolve_url
from maycrawl.sources.evidence import Evidence
from maycrawl.sources.files import MEGABYTE
from maycrawl.sources.network import Reach
from maycrawl.sources.robots_file import RobotsFile
from maycrawl.sources.tables import Columns
from maycrawl.web.calls import MOST_URLS, Call, Fields

UNPACKED_LIMIT = 256 * MEGABYTE


def upload(call: Call) -> Fields:
    evidence = Evidence(call.settings.network(), Columns(call.get("column", "") or None))
    evidence.add_upload(
        call.get("name", "The file"), io.BytesIO(call.binary("base64")), UNPACKED_LIMIT
    )
    return _collected(evidence)


def sitemap(call: Call) -> Fields:
    network = call.settings.network()
    # The draft may hold a public site's Sitemap lines, and those must not lead inward.
    if not call.get("private", False) and not call.get("url", ""):
        network.reach = Reach.PUBLIC
    evidence = Evidence(network)
    if url := call.get("url", ""):
        evidence.add_sitemap(resolve_url(url))
    else:
        evidence.add_declared_sitemaps(RobotsFile("The draft", call.robots()), call.get("site", ""))
    return _collected(evidence)


def _collected(evidence: Evidence) -> Fields:
    urls: list[str] = []
    weights: list[float] = []
    for batch in evidence:
        urls += batch.urls
        weights += batch.each_weight()
        if len(urls) > MOST_URLS:
            raise InputError(
                f"That is more than the {MOST_URLS:,} URLs that this page takes. "
                "`maycrawl check` has no such limit."
            )
    if not urls:
        raise InputError(" ".join(evidence.log.errors[:3]))
    return {
        "urls": urls,
        "weights": weights if evidence.unit else None,
        "unit": evidence.unit,
        "warnings": evidence.log.errors[:10] + evidence.log.warnings()[:10],
    }
