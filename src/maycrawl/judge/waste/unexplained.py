"""Where many hits are left that no rule stops and no evidence explains. A person can judge them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from maycrawl.judge.waste.knowledge import Knowledge
from maycrawl.site.url_parts import section_of

_MOST, _FEWEST_URLS, _SMALLEST_SHARE = 5, 10, 0.05


class Unexplained(NamedTuple):
    """The URLs of one section, or of one page at the top, with a query or without."""

    hits: int
    urls: int
    example: str


def unexplained(known: Knowledge, open_hits: Sequence[int]) -> list[Unexplained]:
    hits, urls, examples = Counter[str](), Counter[str](), dict[str, str]()
    for path, number in zip(known.fetched, open_hits, strict=True):
        if number and path not in known.wanted and path not in known.indexable:
            file, mark, _ = path.partition("?")
            start = section if (section := section_of(file)) != "/" or not mark else file
            hits[start + mark] += number
            urls[start + mark] += 1
            examples.setdefault(start + mark, path)
    least = _SMALLEST_SHARE * known.hits.total()
    found = (Unexplained(n, urls[key], examples[key]) for key, n in hits.most_common(_MOST))
    return [one for one in found if one.hits >= least and one.urls >= _FEWEST_URLS]
