"""What each URL on a way answered, and the way from a URL to its end."""

from collections.abc import Iterable, Mapping
from itertools import pairwise, zip_longest
from typing import NamedTuple

from maycrawl.protocol.page_rules import PageRule
from maycrawl.protocol.urls import origin_of
from maycrawl.site.graph import CANONICAL, Form, Page, SiteGraph
from maycrawl.site.served import Kind, kind_of
from maycrawl.site.urls import path_of

MOST_HOPS = 10
"""Googlebot follows so many redirects of a page."""


class Step(NamedTuple):
    status: int | None = None
    kind: Kind = "silent"
    target: str | None = None
    """Where it redirects to."""
    rules: tuple[PageRule, ...] = ()
    canonical: str | None = None
    """If that is another URL."""
    is_html: bool = False
    unseen: str = ""
    """Why there is no answer, in a sentence that holds for all such URLs."""


NOT_ASKED = Step(unseen="It was not fetched.")
ACTS = Step(unseen="Fetching it may do something, such as log out or fill a cart, so it was not.")
Steps = Mapping[str, Step]
Way = list[tuple[str, Step]]
"""If the last step still has a target, the redirects never end."""


def way_from(url: str, steps: Steps) -> Way:
    way = {url: (step := steps.get(url, NOT_ASKED))}
    while step.target and step.target not in way and len(way) <= MOST_HOPS:
        url = step.target
        way[url] = step = steps.get(url, NOT_ASKED)
    return list(way.items())


def canonical_among(named: Iterable[str], own_url: str) -> str | None:
    """None if it is the page's own URL, or if several disagree and so are all ignored."""

    def spelt(url: str) -> tuple[str | None, str]:
        return origin_of(url), path_of(url)

    distinct = {spelt(url): url for url in named}
    return (
        next(iter(distinct.values()))
        if len(distinct) == 1 and spelt(own_url) not in distinct
        else None
    )


def add_way(graph: SiteGraph, way: Way) -> None:
    (url, *redirects), last = (url for url, _ in way), way[-1][1]
    statuses = [step.status or 0 for _, step in way[:-1]]
    if last.target:
        redirects, statuses = [*redirects, last.target], [*statuses, last.status or 0]
    form: Form = (
        "unread" if last.kind != "file" or last.target else "html" if last.is_html else "other"
    )
    is_challenged = last.kind == "challenged"
    page = Page(url, redirects or (), last.status, form, last.rules, statuses or (), is_challenged)
    graph.add(page, [(last.canonical, CANONICAL)] if last.canonical else ())


def steps_in(graph: SiteGraph) -> dict[str, Step]:
    steps, canonicals = dict[str, Step](), graph.named_by_page(CANONICAL)
    for number, page in enumerate(graph.pages):
        hops = list(pairwise([page.url, *page.redirects]))
        for (url, target), status in zip_longest(hops, page.statuses[: len(hops)]):
            steps[url] = Step(status, "absent", target)
        was_not_followed = page.redirects and 300 <= (page.status or 0) < 400
        was_not_read = page.form == "unread" and kind_of(page.status or 0) == "file"
        if page.is_challenged:
            steps[page.final_url] = Step(page.status, "challenged")
        elif page.status and not (was_not_followed or was_not_read):
            canonical = canonical_among(canonicals.get(number, ()), page.final_url)
            steps[page.final_url] = Step(
                page.status, kind_of(page.status), None, tuple(page.rules), canonical, page.is_html
            )
    return steps
