"""The sites in a list, table or workbook."""

import re

from maycrawl.app.project import Project
from maycrawl.errors import InputError
from maycrawl.gather.collector import SiteCollector
from maycrawl.gather.sources import UrlSources
from maycrawl.outcome import Outcome, messages

MOST_SITES = 1_000_000


def listed_sites(project: Project, source: str, column: str | None = None) -> Outcome[list[str]]:
    sources = UrlSources(lists=[source], column=column, is_weighed=False, most_sites=MOST_SITES)
    collector = SiteCollector(sources, project.host, project.catalogue)
    collector.read_named()
    if errors := messages(collector.problems, "error"):
        raise InputError(errors[0])
    read = collector.finish(None)
    cells = (url for batch in read.result.urls.batches() for url in batch.urls())
    sites = [site for cell in cells for site in re.split(r"[,;]?\s+(?=https?://)", cell)]
    return Outcome(sites, read.problems)
