"""URLs from an uploaded export or a sitemap."""

from maycrawl.app.gathering import gather
from maycrawl.app.project import Project
from maycrawl.errors import InputError
from maycrawl.gather.sources import Upload, UrlSources
from maycrawl.reports.data import document
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.urls import GIVEN, Mark
from maycrawl.site.weights import Measure
from maycrawl.web import replies, requests
from maycrawl.web.settings import MOST_URLS, UNPACKED_LIMIT


def upload(request: requests.UploadRequest, project: Project) -> replies.UrlsReply:
    file = Upload(request.name, requests.decoded(request.base64), UNPACKED_LIMIT)
    sources = UrlSources(
        [file],
        column=request.column or None,
        weight=request.weight or None,
        encoding=request.encoding or None,
    )
    return _urls_in(project, sources)


def sitemap(request: requests.SitemapRequest, project: Project) -> replies.UrlsReply:
    if request.url:
        url = requests.full_url(request.url, request.site)
        return _urls_in(project, UrlSources(sitemaps=[url]))
    # The draft may hold a public site's Sitemap lines, and those must not lead inward.
    sources = request.sources()._replace(declared_sitemaps=True)
    with project.within(request.private) as limited:
        return _urls_in(limited, sources, request.file(project))


def join(request: requests.JoinRequest, project: Project) -> replies.UrlsReply:
    lists = [one for read in request.lists for one in read.sources().lists]
    return _urls_in(project, UrlSources(lists))


def _urls_in(project: Project, sources: UrlSources, *files: RobotsFile) -> replies.UrlsReply:
    outcome = gather(project, sources._replace(with_extras=True, most_urls=MOST_URLS), files)
    table, scale = outcome.result.urls, outcome.result.urls.scale
    urls, needed, matters = list[str](), list[str](), list[int]()
    columns: dict[Measure, list[float]] = {measure: [] for measure in scale.measures}
    for whole in table.batches():
        needed += (
            u for u, marks in zip(whole.urls(), whole.marks, strict=True) if not marks & GIVEN
        )
        batch = whole.having(GIVEN)
        for measure, column in columns.items():
            column += batch.column(measure, range(batch.size), lambda claim: True)
        for place, marks in enumerate(batch.marks, len(urls)):
            if columns and marks & Mark.EARNS and not any(c[place] for c in columns.values()):
                matters.append(place)
        urls += batch.urls()
    if len(urls) > MOST_URLS:
        raise InputError(
            f"That is more than the {MOST_URLS:,} URLs that this page takes. "
            "On the command line, `maycrawl check` has no such limit."
        )
    if not urls:
        raise InputError(" ".join(outcome.errors[:3]))
    return {
        **document(outcome.problems),
        "urls": urls,
        "weights": next(iter(columns.values()), None),
        "unit": scale.unit,
        "more_weights": {scale.name(measure): columns[measure] for measure in scale.measures[1:]},
        "matters": matters,
        "needed": needed,
        "indexed_though_blocked": any(
            batch.having(Mark.INDEXED_THOUGH_BLOCKED).size for batch in table.batches()
        ),
    }
