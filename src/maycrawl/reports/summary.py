"""A long list of URLs, summed up by host and rule."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from maycrawl.app.check import HostTotals
from maycrawl.catalogue.naming import name_crawlers
from maycrawl.reports.data import weights_json, whole
from maycrawl.reports.terminal import Text
from maycrawl.site.impact import Impact
from maycrawl.site.tally import Tally
from maycrawl.site.urls import UrlTable
from maycrawl.wording import count, shorten

if TYPE_CHECKING:
    from maycrawl.reports import json_types

MOST_ROWS = 30
MOST_HOSTS = 10
UNVERIFIED = "Crawlers are known by their User-Agent claim, which is unverified."


def add_summaries(text: Text, tallies: Sequence[Tally], urls: UrlTable) -> None:
    """The hosts that one file judges. Those with a blocked URL come first."""
    ordered = sorted(tallies, key=lambda tally: not tally.blocked.urls)
    for tally in ordered[:MOST_HOSTS]:
        where = urls.on_site(tally.origin) if len(tallies) > 1 else ""
        _add_summary(text, tally, count(tally.total.urls, urls.noun) + where, urls)
    if rest := ordered[MOST_HOSTS:]:
        blocked = count(sum(tally.blocked.urls for tally in rest), "blocked URL")
        text.add(f"And {count(len(rest), 'more host')}, with {blocked}; --format json has each.")


def _add_summary(text: Text, tally: Tally, total: str, urls: UrlTable) -> None:
    text.gap()
    if not tally.blocked.urls:
        text.add(f"Allowed: all {total}{tally.total.in_brackets}.", style="good")
    else:
        blocked = f"Blocked for at least one crawler: {tally.blocked.urls:,} of {total}"
        worth = tally.scale.words(tally.blocked.weights, tally.total.weights)
        text.add(f"{blocked} ({worth})." if worth else f"{blocked}.", style="bad")
    rows = tally.by_rule()
    for rule, agents, impact in rows[:MOST_ROWS]:
        cause = f"line {rule.line}" if rule.line else f"HTTP {tally.robots.status}"
        text.gap()
        text.add(
            f"{cause} blocks {impact.urls:,} of {total}{impact.in_brackets} "
            f"for {name_crawlers(tally.robots.catalogue, agents)}"
        )
        if rule.line:
            text.fact("rule", shorten(str(rule), 200), pad=13)
        text.fact("for example", *map(urls.with_role, impact.examples), pad=13)
    text.gap()
    if len(rows) > MOST_ROWS:
        text.add(f"And {count(len(rows) - MOST_ROWS, 'more rule')}; --format csv has every row.")
    if tally.disputed.urls:
        text.add(
            f"The dialects disagree on {count(tally.disputed.urls, 'URL')}, such as "
            f"{tally.disputed.examples[0]}. `maycrawl audit` names the lines not to rely on.",
            style="warn",
        )


def add_blocked_fetches(text: Text, tallies: Sequence[Tally]) -> None:
    rows = [row for tally in tallies for row in tally.blocked_fetches()]
    text.gap()
    if not any(tally.has_crawlers_hits for tally in tallies):
        text.add("The log shows no crawler, so nothing is known of what they fetch.", style="warn")
        return
    title = "Fetched although" if rows else "No crawler in the log was served a URL that"
    text.add(f"{title} this file blocks {'them:' if rows else 'for it.'}", style="title")
    for agent, impact in rows[:MOST_ROWS]:
        hits, urls = count(impact.weights.of("hits"), "hit"), count(impact.urls, "URL")
        text.add(f"{agent}: {hits} on {urls}, for example {impact.examples[0]}", 2)
    if len(rows) > MOST_ROWS:
        text.add(f"and {len(rows) - MOST_ROWS:,} more", 2)
    text.add(UNVERIFIED, style="note")


def _amount_json(impact: Impact) -> json_types.AmountJson:
    weight = whole(impact.scale.leading(impact.weights) or 0)
    return {"urls": impact.urls, "weight": weight, "weights": weights_json(impact.weights)}


def _impact_json(impact: Impact) -> json_types.ImpactJson:
    return {**_amount_json(impact), "examples": impact.examples}


def summary_json(totals: HostTotals) -> json_types.SummaryJson:
    tally = totals.tally
    return {
        "source": totals.file.label,
        "site": tally.origin,
        "status": tally.robots.status,
        **_amount_json(tally.total),
        "blocked": tally.blocked.urls,
        "blocked_weights": weights_json(tally.blocked.weights),
        "rules": [
            {"line": rule.line, "rule": rule.text, "agents": agents, **_impact_json(impact)}
            for rule, agents, impact in tally.by_rule()
        ],
        "blocked_fetches": [
            {"agent": agent, "verified": False, **_impact_json(impact)}
            for agent, impact in tally.blocked_fetches()
        ],
    }
