"""The grid of URLs and crawlers."""

from typing import Any

from maycrawl.analysis.evidence import Batch
from maycrawl.analysis.tally import Tally
from maycrawl.crawlers.lookup import near_miss_words
from maycrawl.crawlers.naming import name_crawlers
from maycrawl.errors import InputError
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.protocol.patterns import matched_spans
from maycrawl.protocol.urls import origin_of
from maycrawl.reports import verdicts as words
from maycrawl.reports.summary import MOST_ROWS, summary_fields
from maycrawl.sources.reading_log import ReadingLog
from maycrawl.web.calls import MOST_URLS, Call, Fields
from maycrawl.wording import listing

PAGE_SIZE = 25


def urls_of(call: Call, log: ReadingLog) -> Batch:
    texts = call.texts("urls", MOST_URLS)
    weights: list[Any] = call.get("weights", [])
    is_number = (isinstance(weight, int | float) and 0 <= weight < 1e18 for weight in weights)
    if weights and (len(weights) != len(texts) or not all(is_number)):
        raise InputError('"weights" must hold one number for each URL.')
    urls = [text.strip() and log.url("URLs", n, text.strip()) for n, text in enumerate(texts, 1)]
    return Batch([url or "" for url in urls], weights or None).pick(
        [position for position, url in enumerate(urls) if url]
    )


def other_origins(call: Call, urls: list[str]) -> list[str]:
    site = call.get("site", "")
    others = sorted(filter(None, set(map(origin_of, urls)) - {site}))
    if len(others) <= (0 if site else 1):
        return []
    return [f"Judged by this draft, although each has its own robots.txt: {listing(others)}."]


def check(call: Call) -> Fields:
    robots, crawlers, log = call.robots(), call.crawlers(), ReadingLog()
    everything, tally = urls_of(call, log), Tally(robots, crawlers)
    for batch in everything.in_parts():
        tally.add(batch)
    urls = everything.urls
    if call.get("only_blocked", False):
        allowed = (policy.allows_many(urls) for policy in set(map(robots.policy, crawlers)))
        urls = [url for url, *answers in zip(urls, *allowed, strict=True) if not all(answers)]
    pages = max(-(-len(urls) // PAGE_SIZE), 1)
    page = min(max(call.get("page", 1), 1), pages)
    shown = urls[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    summary: Fields = summary_fields("", tally)
    summary["rules"] = [
        r | {"who": name_crawlers(r["agents"], 4)} for r in summary["rules"][:MOST_ROWS]
    ]
    hints = [hint for crawler in crawlers if (hint := near_miss_words(crawler.token))]
    return {
        "agents": [crawler.token for crawler in crawlers],
        "results": [
            words.verdict_fields(v) for url in shown for v in robots.explain_each(url, crawlers)
        ],
        "page": page,
        "pages": pages,
        "summary": summary,
        "warnings": log.warnings() + hints + other_origins(call, everything.urls),
    }


def explain(call: Call) -> Fields:
    robots, crawler, url = call.robots(), call.crawlers()[0], call.text("url")
    verdict, policy = robots.explain(url, crawler), robots.policy(crawler)
    path, winner = policy.path_of(url), policy.winner(url)
    read = {group.first_line for group in policy.groups}
    return {
        **words.verdict_fields(verdict),
        **words.explanation(robots, url, crawler),
        "why": words.reason_words(verdict, robots),
        "group_why": words.group_words(verdict, crawler),
        "dispute": words.dispute_words(verdict) if verdict.disputed_line else None,
        "path": path,
        "spans": matched_spans(winner.glob, path) if winner.line else [],
        "groups": [
            {
                "first": group.first_line,
                "last": group.last_directive_line(policy.dialect),
                "read": group.first_line in read,
            }
            for group in robots.reading(DIALECTS[crawler.dialect]).groups
        ],
    }
