"""Each real URL whose verdict a change turns."""

from collections.abc import Iterator
from typing import NamedTuple

from maycrawl.proofs.diff import Diff
from maycrawl.proofs.differences import Flips
from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.policy import Policy
from maycrawl.robots import every_crawler
from maycrawl.site.impact import hits_by
from maycrawl.site.urls import UrlTable
from maycrawl.site.weights import Weights


class ChangedUrl(NamedTuple):
    """One URL, for the crawlers for which the same lines decide it."""

    url: str
    path: str
    agents: list[str]
    old: Rule
    new: Rule
    weights: Weights


def changed_urls(diff: Diff, urls: UrlTable) -> Iterator[ChangedUrl]:
    old, new = diff.files
    crawlers = {crawler.token: crawler for crawler in every_crawler(old, new)}
    readers: dict[tuple[Policy, Policy], list[str]] = {}
    for token in dict.fromkeys(agent for change in diff.changes for agent in change.agents):
        crawler = crawlers.get(token, token)
        readers.setdefault((old.policy(crawler), new.policy(crawler)), []).append(token)
    flips = {pair: Flips(*pair) for pair in readers}
    for batch in urls.batches() if readers else ():
        found: dict[tuple[int, int | None, int | None], tuple[list[str], Rule, Rule]] = {}
        for (before, after), tokens in readers.items():
            for position in flips[before, after].among(batch.paths):
                lost, won = (side.winner(batch.paths[position]) for side in (before, after))
                found.setdefault((position, lost.line, won.line), ([], lost, won))[0].extend(tokens)
        for (position, _, _), (agents, lost, won) in sorted(found.items(), key=lambda i: i[0][0]):
            url, path = batch.url_at(position), batch.paths[position]
            weights = batch.weights(position, urls.scale, hits_by(agents, old, new))
            yield ChangedUrl(url, path, agents, lost, won, weights)
