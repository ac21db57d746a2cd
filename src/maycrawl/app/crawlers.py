"""Which crawlers are known, and what does blocking each cost?"""

from collections.abc import Sequence

from maycrawl.catalogue.entries import Catalogue, Entry
from maycrawl.catalogue.lookup import expand, meant_by
from maycrawl.errors import InputError
from maycrawl.outcome import Outcome


def catalogue_entries(catalogue: Catalogue, names: Sequence[str]) -> Outcome[list[Entry]]:
    entries = [] if names else list(catalogue)
    for crawler in expand(catalogue, names):
        if not (entry := catalogue.entry(crawler.token)):
            hint = (
                f' Did you mean "{meant}"?' if (meant := meant_by(catalogue, crawler.token)) else ""
            )
            raise InputError(f'"{crawler.token}" is not in the catalogue.{hint}')
        entries.append(entry)
    return Outcome(entries)
