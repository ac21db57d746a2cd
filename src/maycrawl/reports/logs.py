"""The output of `logs`."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from typing import TypedDict

from maycrawl.app.logs import Traffic
from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.gather.traffic.counts import OTHER, Counts
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.data import document, weights_json
from maycrawl.reports.findings import add_finding, finding_json, tally_words
from maycrawl.reports.html import html_page
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.site.url_templates import joined_names
from maycrawl.site.weights import Weights
from maycrawl.wording import count, listing, share, shorten

_MOST_IN_JSON = 1000
_MOST_CRAWLERS, _MOST_IN_DETAIL, _MOST_ROWS = 12, 3, 5
_MORE_TEMPLATES = 3
_MOST_EMPTY_DAYS = 800


class BarJson(TypedDict):
    name: str
    hits: int
    share: str
    earns: str


class CrawlerChartsJson(TypedDict):
    agent: str
    hits: int
    days: dict[str, int]
    robots_txt: str
    statuses: list[BarJson]
    templates: list[BarJson]
    parameters: list[BarJson]


def _bar(name: str, hits: int, total: int, earns: str = "") -> BarJson:
    return {"name": name, "hits": hits, "share": share(hits, total), "earns": earns}


def details(traffic: Traffic, most: int, rows: int) -> list[CrawlerChartsJson]:
    """The busiest, and always the main search engines."""
    tally, worth = traffic.tally, traffic.worth

    def top(counts: Counts, agent: str, earned: Callable[[str], Weights]) -> list[BarJson]:
        total = tally.crawlers[agent].hits
        return [
            _bar(name, n, total, "" if name == OTHER else worth.scale.words(earned(name)))
            for name, n in counts.top(agent, rows).items()
        ]

    chosen = sorted(traffic.agents, key=lambda agent: agent not in GUARDED_TOKENS)[:most]
    days = _every_day(traffic)
    return [
        {
            "agent": agent,
            "hits": tally.crawlers[agent].hits,
            "days": {day: tally.days.of(agent)[day] for day in days},
            "robots_txt": _in_words(_status_rows(tally.crawlers[agent].robots_txt))
            or "never asked for",
            "statuses": _status_rows(tally.crawlers[agent].statuses),
            "templates": [
                _bar(
                    name,
                    hits,
                    tally.crawlers[agent].hits,
                    worth.scale.words(earned) if name != OTHER else "",
                )
                for name, hits, earned in _templates(traffic, agent, rows + _MORE_TEMPLATES)
            ],
            "parameters": top(tally.parameters, agent, worth.of_parameter),
        }
        for agent in chosen
    ]


def _templates(traffic: Traffic, agent: str, most: int) -> list[tuple[str, int, Weights]]:
    """The busiest, and then the rest as one."""
    hits, members = traffic.tally.templates.of(agent), defaultdict[str, list[str]](list)
    earning = {one for counts in traffic.worth.templates.values() for one in counts}
    for template, name in joined_names(hits.keys() | earning).items():
        members[name].append(template)
    totals = {name: sum(hits[one] for one in same) for name, same in members.items()}
    names = sorted(totals.keys() - {OTHER}, key=lambda name: (-totals[name], name))[:most]
    rows = [(n, totals[n], traffic.worth.of_templates(members[n])) for n in names if totals[n]]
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


def _status_rows(statuses: Counter[int | None]) -> list[BarJson]:
    def name(status: int | None) -> str:
        return "no status" if status is None else f"HTTP {status}" if status else "no answer"

    total = statuses.total()
    return [_bar(name(status), n, total) for status, n in statuses.most_common()]


def _in_words(rows: list[BarJson]) -> str:
    return ", ".join(f"{row['name']} ({row['hits']:,})" for row in rows)


def summary_words(traffic: Traffic) -> str:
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


def method_words(traffic: Traffic) -> list[str]:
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


def overview(traffic: Traffic, agents: list[str]) -> list[list[str]]:
    """A table with its header. It has columns only for what was checked."""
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
    return table


def logs_text(outcome: Outcome[Traffic], verbose: bool) -> str:
    traffic, text = outcome.result, Text()
    text.add(summary_words(traffic), style="title")
    for words in method_words(traffic):
        text.add(words)
    if shown := traffic.agents[: None if verbose else _MOST_CRAWLERS]:
        text.gap()
        text.table(overview(traffic, shown), has_header=True)
    if more := len(traffic.agents) - len(shown):
        text.add(f"And {more:,} more; --verbose shows them.")
    most, rows = (len(shown), 25) if verbose else (_MOST_IN_DETAIL, _MOST_ROWS)
    for detail in details(traffic, most, rows):
        _add_detail(text, detail, verbose)
    robots = traffic.judged_by.files.today if traffic.judged_by.files else None
    for finding in traffic.findings:
        add_finding(text, traffic.catalogue, robots, finding, verbose, by_case=True)
    if traffic.agents or traffic.findings:
        text.heading(f"{tally_words(traffic.findings)}.")
    add_trouble(text, outcome.problems)
    return str(text)


def _add_detail(text: Text, detail: CrawlerChartsJson, verbose: bool) -> None:
    text.heading(f"{detail['agent']}, {count(detail['hits'], 'hit')}")
    if days := list(detail["days"].items()):
        latest = days if verbose else days[-7:]
        words = ", ".join(f"{hits:,} on {day}" for day, hits in latest)
        if len(latest) < len(days):
            day, most = max(days, key=lambda pair: pair[1])
            words = f"at most {most:,}, on {day}; lately {words}"
        text.fact("days", words, pad=12)
    text.fact("statuses", _in_words(detail["statuses"]), pad=12)
    text.fact("robots.txt", detail["robots_txt"], pad=12)
    for title, rows in (("templates", detail["templates"]), ("parameters", detail["parameters"])):
        if rows:
            text.add(title, 2, style="note")
            cells = [
                [shorten(r["name"], 46), f"{r['hits']:,}", r["share"], r["earns"]] for r in rows
            ]
            text.table(cells, 4)


def logs_html(outcome: Outcome[Traffic]) -> str:
    traffic = outcome.result
    return html_page(
        "logs.html",
        outcome.problems,
        summary=summary_words(traffic),
        method=method_words(traffic),
        overview=overview(traffic, traffic.agents[:100]),
        more=len(traffic.agents[100:]),
        details=details(traffic, 12, 12),
        all_findings=traffic.findings,
        catalogue=traffic.catalogue,
        robots=traffic.judged_by.files.today if traffic.judged_by.files else None,
    )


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
