"""The output of `logs`."""

from collections import Counter, defaultdict
from datetime import date, timedelta

from maycrawl.app.logs import Traffic
from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.gather.traffic.counts import OTHER
from maycrawl.judge.auditing.causes import causes_in
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.as_text import as_text
from maycrawl.reports.blocks import (
    Bars,
    Block,
    Card,
    Code,
    Days,
    Fold,
    Paragraph,
    Report,
    Table,
    facts,
    paragraphs,
)
from maycrawl.reports.causes import every_card
from maycrawl.reports.data import document, weights_json
from maycrawl.reports.findings import finding_json, tally_words
from maycrawl.robots import Robots
from maycrawl.site.url_templates import joined_names
from maycrawl.site.weights import Weights
from maycrawl.wording import count, listing, share, shorten

_MOST_IN_JSON = 1000
_CRAWLERS_IN_SIGHT, _DETAILS_IN_SIGHT, _MOST_DETAILS, _MOST_ROWS = 12, 3, 100, 25
_MORE_TEMPLATES = 3
_MOST_EMPTY_DAYS = 800


def _detail_card(traffic: Traffic, agent: str, days: list[str], rows: int) -> Card:
    tally, worth, crawler = traffic.tally, traffic.worth, traffic.tally.crawlers[agent]

    def bars(title: str, counted: list[tuple[str, int, Weights]]) -> list[Bars]:
        header = [title, "Hits", "Share", *(["Earns"] if worth.scale.measures else [])]
        cells = [
            [
                Code(shorten(name, 46)),
                f"{hits:,}",
                share(hits, crawler.hits),
                "" if name == OTHER else worth.scale.words(earned),
            ][: len(header)]
            for name, hits, earned in counted
        ]
        shares = [hits / crawler.hits for _, hits, _ in counted]
        return [Bars(Table(header, cells, "numbers"), shares)] if counted else []

    by_day = [(day, tally.days.hits(agent, day)) for day in days]
    blocks: list[Block] = []
    if by_day:
        busiest, most = max(by_day, key=lambda pair: pair[1])
        period = f", from {days[0]} to {days[-1]}. The most was {most:,}, on {busiest}"
        blocks.append(Days(f"Hits by day{period * (len(days) > 1)}.", by_day))
    parameters = tally.parameters.top(agent, rows).items()
    blocks += facts(
        ("statuses", _status_words(crawler.statuses)),
        ("robots.txt", _status_words(crawler.robots_txt) or "never asked for"),
    )
    blocks += bars("Template", _templates(traffic, agent, rows + _MORE_TEMPLATES))
    blocks += bars("Parameter", [(name, n, worth.of_parameter(name)) for name, n in parameters])
    return Card(f"{agent}, {count(crawler.hits, 'hit')}", blocks)


def _templates(traffic: Traffic, agent: str, most: int) -> list[tuple[str, int, Weights]]:
    """The busiest, and then the rest as one."""
    hits, totals = traffic.tally.templates.of(agent), defaultdict[str, int](int)
    earning = {one for counts in traffic.worth.templates.values() for one in counts}
    name_of, earners = joined_names(hits.keys() | earning), defaultdict[str, list[str]](list)
    for template, number in hits.items():
        totals[name_of[template]] += number
    for template in earning:
        earners[name_of[template]].append(template)
    names = sorted(totals.keys() - {OTHER}, key=lambda name: (-totals[name], name))[:most]
    rows = [(name, totals[name], traffic.worth.of_templates(earners[name])) for name in names]
    rest = hits.total() - sum(row[1] for row in rows)
    return [*rows, (OTHER, rest, Weights())] if rest else rows


def _every_day(traffic: Traffic) -> list[str]:
    """From the first with a hit to the last, since a day with none may be the news."""
    days = sorted({day for a in traffic.agents for day in traffic.tally.days.of(a)} - {OTHER})
    if not days:
        return []
    first, last = date.fromisoformat(days[0]), date.fromisoformat(days[-1])
    if (last - first).days - len(days) > _MOST_EMPTY_DAYS:
        return days
    return [str(first + timedelta(n)) for n in range((last - first).days + 1)]


def _status_words(statuses: Counter[int | None]) -> str:
    def name(status: int | None) -> str:
        return "no status" if status is None else f"HTTP {status}" if status else "no answer"

    return ", ".join(f"{name(status)} ({hits:,})" for status, hits in statuses.most_common())


def _summary_words(traffic: Traffic) -> str:
    days, requests = _every_day(traffic), traffic.tally.coverage.requests
    hits = sum(crawler.hits for crawler in traffic.tally.crawlers.values())
    words = f"Read {count(requests, 'request')} in {traffic.label}."
    if not hits:
        return words
    period = ""
    if days:
        period = f" on {days[0]}" if len(days) == 1 else f" from {days[0]} to {days[-1]}"
    who = traffic.agents[0] if len(traffic.agents) == 1 else f"{len(traffic.agents):,} crawlers"
    return f"{words} {who} made {hits:,} of them ({share(hits, requests)}){period}."


def _judged(traffic: Traffic) -> json_types.JudgedHitsJson:
    crawlers = traffic.tally.crawlers.values() if traffic.judged_by.files else []
    history = sum(crawler.by_history for crawler in crawlers)
    return {"history": history, "today": sum(crawler.hits for crawler in crawlers) - history}


def _method_words(traffic: Traffic) -> list[str]:
    """What the numbers can and cannot say."""
    if not traffic.agents:
        return []
    judged, words = _judged(traffic), []
    today = f"today's file, {traffic.judged_by.label}, even if another was live then"
    past = "the version that was live at the time, with a day for caching"
    if not traffic.judged_by.files:
        words.append("Whether crawlers obey was not checked. Give the file with --robots.")
    elif judged["history"] and judged["today"]:
        words.append(
            f"{count(judged['history'], 'hit')} went by {past}. The history does not reach the "
            f"other {judged['today']:,}, which were judged by {today}."
        )
    else:
        words.append(f"Each hit was judged by {past if judged['history'] else today}.")
    if traffic.verified is None:
        words.append("Crawlers are known by their User-Agent alone; --verify checks addresses.")
    elif unchecked := [agent for agent in traffic.agents if agent not in traffic.verified]:
        words.append(f"The addresses of {listing(unchecked, 4)} were not checked.")
    return words


def _overview(traffic: Traffic, agents: list[str]) -> Table:
    """It has columns only for what was checked."""
    table = [["Crawler", "Hits", "Errors"]]
    table[0] += ["Forbidden", "Turned away"] if traffic.judged_by.files else []
    table[0] += ["Verified", "Unverified"] if traffic.verified is not None else []
    for agent in agents:
        crawler = traffic.tally.crawlers[agent]
        errors = sum(n for code, n in crawler.statuses.items() if code == 0 or (code or 0) >= 400)
        numbers: list[int | None] = [crawler.hits, errors]
        if traffic.judged_by.files:
            numbers += [crawler.blocked.total(), crawler.turned_away]
        if traffic.verified is not None:
            found = traffic.verified.get(agent)
            numbers += [found.verified, found.unverified] if found else [None, None]
        table.append([shorten(agent, 26), *("-" if n is None else f"{n:,}" for n in numbers)])
    return Table(table[0], table[1:], "numbers")


def logs_report(outcome: Outcome[Traffic], rows: int = 12) -> Report:
    """`rows` is how many templates and parameters each crawler's tables have."""
    traffic, agents = outcome.result, outcome.result.agents
    blocks: list[Block] = [Paragraph(_summary_words(traffic), "lead")]
    blocks += paragraphs(_method_words(traffic), "quiet")
    if agents:
        blocks.append(_overview(traffic, agents[:_CRAWLERS_IN_SIGHT]))
    if others := agents[_CRAWLERS_IN_SIGHT:]:
        blocks.append(Fold(more := f"And {len(others):,} more", [_overview(traffic, others)], more))
    files = traffic.judged_by.files
    robots = files.today if files else Robots(b"", 200, traffic.catalogue)
    blocks += every_card(robots, causes_in(robots, traffic.findings))
    days, ranked = _every_day(traffic), sorted(agents, key=lambda one: one not in GUARDED_TOKENS)
    cards = [_detail_card(traffic, agent, days, rows) for agent in ranked[:_MOST_DETAILS]]
    blocks += cards[:_DETAILS_IN_SIGHT]
    blocks += (Fold(card.title, card.blocks) for card in cards[_DETAILS_IN_SIGHT:])
    if agents or traffic.findings:
        blocks.append(Paragraph(f"{tally_words(traffic.findings)}.", "quiet"))
    return Report("What crawlers did on the site", blocks, outcome.problems)


def logs_text(outcome: Outcome[Traffic], verbose: bool) -> str:
    return as_text(logs_report(outcome, _MOST_ROWS if verbose else 5), verbose)


def logs_json(outcome: Outcome[Traffic]) -> json_types.LogsJson:
    traffic = outcome.result
    tally, worth = traffic.tally, traffic.worth
    return {
        **document(outcome.problems),
        "requests": tally.coverage.requests,
        "judged_by": _judged(traffic),
        "crawlers": [_crawler_json(traffic, agent) for agent in traffic.agents],
        "sections": [
            {"agent": a, "prefix": key, "hits": n, "weights": weights_json(worth.of_section(key))}
            for a in traffic.agents
            for key, n in tally.sections.top(a, _MOST_IN_JSON).items()
        ],
        "templates": [
            {"agent": a, "template": name, "hits": hits, "weights": weights_json(earned)}
            for a in traffic.agents
            for name, hits, earned in _templates(traffic, a, _MOST_IN_JSON)
        ],
        "parameters": [
            {"agent": a, "name": key, "hits": n, "weights": weights_json(worth.of_parameter(key))}
            for a in traffic.agents
            for key, n in tally.parameters.top(a, _MOST_IN_JSON).items()
        ],
        "findings": list(map(finding_json, traffic.findings)),
    }


def _crawler_json(traffic: Traffic, agent: str) -> json_types.LoggedCrawlerJson:
    def by_code(statuses: Counter[int | None]) -> dict[str, int]:
        return {str(code): n for code, n in statuses.most_common() if code is not None}

    crawler, found = traffic.tally.crawlers[agent], (traffic.verified or {}).get(agent)
    is_judged = traffic.judged_by.files is not None
    return {
        "agent": agent,
        "hits": crawler.hits,
        "statuses": by_code(crawler.statuses),
        "days": dict(sorted(traffic.tally.days.of(agent).items())),
        "robots_txt": by_code(crawler.robots_txt),
        "verified": found.verified if found else None,
        "unverified": found.unverified if found else None,
        "unverified_addresses": [
            {"address": address, "hits": hits}
            for address, hits in (found.strangers if found else ())
        ],
        "blocked_hits": crawler.blocked.total() if is_judged else None,
        "refused_hits": crawler.turned_away if is_judged else None,
        "blocked_by": [
            {
                "line": block.line,
                "rule": block.rule,
                "version": block.version,
                "hits": hits,
                "example": crawler.examples[block],
            }
            for block, hits in crawler.blocked.most_common(_MOST_IN_JSON)
        ],
    }
