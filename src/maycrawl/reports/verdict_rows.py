"""Verdicts as rows of data. They are made as they are written, so a list of any length fits."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from json.encoder import encode_basestring_ascii
from typing import TYPE_CHECKING

from maycrawl.app.check import Verdicts
from maycrawl.catalogue.operators import caveat_for
from maycrawl.masking import masked_each
from maycrawl.outcome import Outcome
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.patterns import Rule
from maycrawl.protocol.statements import USES
from maycrawl.reports.data import (
    csv_cells,
    csv_lines,
    document,
    json_in_pieces,
    to_csv,
    weights_json,
    whole,
)
from maycrawl.reports.summary import summary_json
from maycrawl.robots import Robots, Verdict
from maycrawl.site.fates import Fates
from maycrawl.site.impact import hits_by
from maycrawl.site.urls import UrlBatch
from maycrawl.site.weights import Scale, Weights

if TYPE_CHECKING:
    from maycrawl.reports import json_types

_CSV_COLUMNS = (
    "url agent allowed reason group group_reason line rule dialect disputed_line caveat weight"
).split()
_MOST_ROWS_KEPT = 50_000


def verdict_json(
    robots: Robots,
    verdict: Verdict,
    preferences: dict[str, str],
    crawl_delay: float | None,
    weight: float | None = None,
    weights: Weights | None = None,
) -> json_types.VerdictJson:
    return {
        "url": verdict.url,
        "agent": verdict.agent,
        "allowed": verdict.allowed,
        "reason": verdict.reason,
        "group": verdict.group,
        "group_reason": verdict.group_reason,
        "line": verdict.line,
        "rule": verdict.rule,
        "dialect": verdict.dialect,
        "disputed_line": verdict.disputed_line,
        "caveat": caveat_for(robots.catalogue, verdict.agent, verdict.reason == "server-error"),
        "preferences": preferences,
        "crawl_delay": crawl_delay,
        "weight": whole(weight),
        "weights": weights_json(weights) if weights else {},
    }


def explained(
    row: json_types.VerdictJson, robots: Robots, crawler: Crawler
) -> json_types.VerdictJson:
    from maycrawl.site.near_misses import near_misses  # `check` starts sooner without it

    def listed(rules: list[Rule]) -> list[json_types.MatchingRuleJson]:
        return [{"line": r.line, "rule": str(r), "length": r.length} for r in rules if r.line]

    return {
        **row,
        "matched": listed(robots.matching(row["url"], crawler)),
        "unread": listed(robots.unread(row["url"], crawler)),
        "near_misses": [
            {"line": rule.line or 0, "rule": str(rule), "cause": cause}
            for rule, cause in near_misses(robots.policy(crawler), row["url"])
        ],
    }


def rows_of(
    robots: Robots,
    crawlers: Sequence[Crawler],
    batch: UrlBatch,
    scale: Scale,
    explain: bool = False,
) -> Iterator[json_types.VerdictJson]:
    own_hits = [hits_by([crawler.token], robots) for crawler in crawlers]
    terms = list(map(robots.terms, crawlers))
    delays = {crawler.token: whole(robots.crawl_delay(crawler)) for crawler in crawlers}
    # Crawlers with the same terms are told the same, so one of them is asked for all.
    to_ask = {its: c for its, c in zip(terms, crawlers, strict=True) if not its.is_empty}
    for position, url in enumerate(batch.urls()):
        weights = None
        verdicts = robots.explain_each(url, crawlers)
        told = {its: robots.preferences(url, crawler) for its, crawler in to_ask.items()}
        for verdict, crawler, counts, its in zip(verdicts, crawlers, own_hits, terms, strict=True):
            # Only hits differ from one crawler to the next.
            if scale.measures and (weights is None or batch.claims):
                weights = batch.weights(position, scale, counts)
            weight = scale.leading(weights) if weights else None
            row = verdict_json(
                robots, verdict, told.get(its, {}), delays[crawler.token], weight, weights
            )
            yield explained(row, robots, crawler) if explain else row


def _written(
    verdicts: Verdicts,
    spell_urls: Callable[[list[str]], list[str]],
    spell_rows: Callable[[Iterable[json_types.VerdictJson]], list[str]],
    explain: bool = False,
    only_blocked: bool = False,
) -> Iterator[str]:
    """`spell_rows` gives one URL's rows as the pieces between which that URL stands.

    URLs with the same fate and weights share those pieces.
    """
    crawlers, scale = verdicts.crawlers, verdicts.urls.scale
    fates_by = cache(lambda robots: Fates(robots, crawlers))
    pieces_by: defaultdict[Robots, dict[Hashable, list[str]]] = defaultdict(dict)
    for file, batch in verdicts.blocked_runs() if only_blocked else verdicts.runs():
        keys: Sequence[Hashable] = batch.paths if explain else fates_by(file.robots).of(batch.paths)
        if batch.numbers or batch.claims:
            claims = [[tuple(each.items()) for each in batch.claims]] if batch.claims else []
            columns = [batch.numbers.get(m) or [0.0] * len(keys) for m in scale.measures]
            keys = list(zip(keys, *columns, *claims, strict=True))
        if sum(map(len, pieces_by.values())) * len(crawlers) > _MOST_ROWS_KEPT:
            pieces_by.clear()
        pieces = pieces_by[file.robots]
        new = (
            {key: n for n, key in enumerate(keys) if key not in pieces}
            if set(keys) - pieces.keys()
            else {}
        )
        rows = rows_of(file.robots, crawlers, batch.pick(sorted(new.values())), scale, explain)
        for key in sorted(new, key=new.__getitem__):
            pieces[key] = spell_rows(islice(rows, len(crawlers)))
        yield "".join(map(str.join, spell_urls(batch.urls()), map(pieces.__getitem__, keys)))


def _json_urls(urls: list[str]) -> list[str]:
    return list(map(encode_basestring_ascii, masked_each(urls)))


def _json_rows(rows: Iterable[json_types.VerdictJson]) -> list[str]:
    start = '{"url": '
    ends = [json.dumps(row | {"url": ""}).removeprefix(f'{start}""') + ",\n" for row in rows]
    return [start, *(end + start for end in ends[:-1]), ends[-1]]


def check_json(outcome: Outcome[Verdicts], explain: bool) -> Iterator[str]:
    fields: json_types.CheckJson = {
        **document(outcome.problems),
        "summary": list(map(summary_json, outcome.result.totals)),
        "unit": outcome.result.urls.scale.unit,
        "results": [],
    }
    written = _written(outcome.result, _json_urls, _json_rows, explain)
    batches = (text.removesuffix(",\n") for text in written)
    return json_in_pieces(fields, batches, one_line=True)


def check_csv(outcome: Outcome[Verdicts], only_blocked: bool = False) -> Iterator[str]:
    """A batch of rows at a time, since there may be millions."""
    scale = outcome.result.urls.scale
    is_stated = any(file.robots.states_preferences for file in outcome.result.files.values())
    uses = USES if is_stated else ()
    header = [*_CSV_COLUMNS, *map(scale.name, scale.measures), *uses]
    yield from csv_lines(header, (), outcome.errors)
    no_problem = [""] if outcome.errors else []

    def spell_rows(rows: Iterable[json_types.VerdictJson]) -> list[str]:
        cells = (
            [
                "",
                *map(row.get, _CSV_COLUMNS[1:]),
                *map(row["weights"].get, scale.measures),
                *map(row["preferences"].get, uses),
                *no_problem,
            ]
            for row in rows
        )
        return ["", *to_csv(cells).splitlines(keepends=True)]

    yield from _written(outcome.result, csv_cells, spell_rows, only_blocked=only_blocked)
