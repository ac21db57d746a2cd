"""The grid of URLs and crawlers."""

import math

from maycrawl.app import check as app_check
from maycrawl.app.project import Project
from maycrawl.catalogue.entries import DEFAULT_TOKENS
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.outcome import Outcome
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.protocol.patterns import matched_spans
from maycrawl.protocol.urls import without_password
from maycrawl.reports import json_types
from maycrawl.reports import verdicts as words
from maycrawl.reports.data import document
from maycrawl.reports.summary import MOST_HOSTS, summary_json
from maycrawl.reports.verdict_rows import explained, rows_of, verdict_json
from maycrawl.site.tally import Tallies, Tally
from maycrawl.web import replies, requests
from maycrawl.web.attachments import Attachments
from maycrawl.wording import count

PAGE_SIZE = 25


def verdicts_of(
    request: requests.CheckRequest, project: Project, files: Attachments
) -> Outcome[app_check.Verdicts]:
    agents = requests.within_limit(project, request.agents)
    file = request.file(project)
    if request.robots.text is not None:  # it is no longer the file that its label names
        file = file._replace(label="the draft")
    sources = request.evidence(project, files) if files.of("crawl") else request.sources()
    return app_check.check(project, [], sources, file, agents=agents)


def urls_shown(verdicts: app_check.Verdicts, only_blocked: bool) -> int:
    tallies = (host.tally for host in verdicts.totals)
    return sum(tally.blocked.urls if only_blocked else tally.total.urls for tally in tallies)


def check(
    request: requests.CheckRequest, project: Project, files: Attachments
) -> replies.CheckReply:
    outcome = verdicts_of(request, project, files)
    verdicts, file = outcome.result, request.file(project)
    pages = max(math.ceil(urls_shown(verdicts, request.only_blocked) / PAGE_SIZE), 1)
    page = min(max(request.page, 1), pages)
    summaries = list(map(summary_json, verdicts.totals))
    nothing = Tallies(file.robots, verdicts.crawlers, verdicts.urls.scale).of(None)
    return {
        **document(outcome.problems),
        "agents": [crawler.token for crawler in verdicts.crawlers],
        "results": _results(verdicts, (page - 1) * PAGE_SIZE, request.only_blocked),
        "page": page,
        "pages": pages,
        "summary": summaries[0] if summaries else summary_json(app_check.HostTotals(file, nothing)),
        "summaries": summaries,
        "hosts": [_host_words(host.tally, verdicts) for host in verdicts.totals[:MOST_HOSTS]],
        "unit": verdicts.urls.scale.unit,
    }


def _results(
    verdicts: app_check.Verdicts, start: int, only_blocked: bool
) -> list[json_types.VerdictJson]:
    rows: list[json_types.VerdictJson] = []
    end = start + PAGE_SIZE
    for file, run in verdicts.blocked_runs() if only_blocked else verdicts.runs():
        wanted = run.pick(range(max(start, 0), min(end, run.size)))
        rows += rows_of(file.robots, verdicts.crawlers, wanted, verdicts.urls.scale)
        start, end = start - run.size, end - run.size
        if end <= 0:
            break
    return rows


def _host_words(tally: Tally, verdicts: app_check.Verdicts) -> replies.HostWords:
    urls = verdicts.urls
    total = count(tally.total.urls, "URL") + urls.on_site(tally.origin)
    return {
        "title": f"{tally.blocked.urls:,} of {total} blocked for some crawler",
        "rules": [
            {
                "line": rule.line,
                "rule": rule.text,
                "who": name_crawlers(verdicts.catalogue, agents, 4),
                "urls": impact.urls,
                "weight": urls.scale.leading(impact.weights),
            }
            for rule, agents, impact in tally.by_rule()
        ],
    }


def explain(request: requests.ExplainRequest, project: Project) -> replies.ExplainReply:
    named = project.crawlers_named(request.agents or DEFAULT_TOKENS)
    robots, crawler = request.robots.parsed(project.catalogue), named.result[0]
    url = without_password(request.url.strip())
    verdict, policy = robots.explain(url, crawler), robots.policy(crawler)
    path, winner = policy.path_of(url), policy.winner(url)
    row = verdict_json(
        robots, verdict, robots.preferences(url, crawler), robots.crawl_delay(crawler)
    )
    read = {group.first_line for group in policy.groups}
    return {
        **document(named.problems),
        **explained(row, robots, crawler),
        "why": words.reason_words(verdict, robots),
        "group_why": words.group_words(verdict, crawler),
        "dispute": words.dispute_words(verdict) if verdict.disputed_line else None,
        "told": words.told_words(robots.terms(crawler).at(url)),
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
