"""The sites in a list, table or workbook."""

import re

from maycrawl.app.project import Project
from maycrawl.errors import InputError
from maycrawl.gather.collector import SiteCollector
from maycrawl.gather.sources import UrlSources
from maycrawl.outcome import Outcome

MOST_SITES = 1_000_000


def listed_sites(project: Project, source: str, column: str | None = None) -> Outcome[list[str]]:
    sources = UrlSources(lists=[source], column=column, is_weighed=False)
    collector = SiteCollector(sources, project.host, project.catalogue)
    collector.read_named()
    read = collector.finish(None, MOST_SITES)
    if read.errors:
        raise InputError(read.errors[0])
    cells = (url for batch in read.result.urls.batches() for url in batch.urls)
    sites = [site for cell in cells for site in re.split(r"[,;]?\s+(?=https?://)", cell)]
    return Outcome(sites, read.problems)
