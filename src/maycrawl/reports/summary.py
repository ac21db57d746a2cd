"""A long list of URLs, summed up by rule."""

from maycrawl.analysis.evidence import Impact
from maycrawl.analysis.tally import Tally
from maycrawl.crawlers.naming import name_crawlers
from maycrawl.reports.data import whole
from maycrawl.reports.terminal import Text
from maycrawl.wording import count, shorten

MOST_ROWS = 30
UNVERIFIED = "Crawlers are known by their User-Agent claim, which is unverified."


def weighed(impact: Impact, unit: str | None) -> str:
    return f" ({impact.weight:,.0f} {unit})" if unit else ""


def add_summary(text: Text, tally: Tally, noun: str, unit: str | None) -> None:
    total = count(tally.total.urls, noun)
    text.gap()
    if not tally.blocked.urls:
        text.add(f"Allowed: all {total}{weighed(tally.total, unit)}.", style="good")
    else:
        weight = (
            f" ({tally.blocked.weight:,.0f} of {tally.total.weight:,.0f} {unit})" if unit else ""
        )
        blocked = f"Blocked for at least one crawler: {tally.blocked.urls:,} of {total}{weight}."
        text.add(blocked, style="bad")
    rows = tally.by_rule()
    for rule, agents, impact in rows[:MOST_ROWS]:
        cause = f"line {rule.line}" if rule.line else f"HTTP {tally.robots.status}"
        text.gap()
        text.add(
            f"{cause} blocks {impact.urls:,} of {total}{weighed(impact, unit)} "
            f"for {name_crawlers(agents)}"
        )
        if rule.line:
            text.labelled(("rule", "note"), shorten(str(rule), 200), 2, pad=13)
        for number, url in enumerate(impact.examples):
            text.labelled(("" if number else "for example", "note"), url, 2, pad=13)
    text.gap()
    if len(rows) > MOST_ROWS:
        text.add(f"And {count(len(rows) - MOST_ROWS, 'more rule')}; --format csv has every row.")
    if tally.disputed.urls:
        text.add(
            f"The dialects disagree on {count(tally.disputed.urls, 'URL')}, such as "
            f"{tally.disputed.examples[0]}. `maycrawl audit` names the lines not to rely on.",
            style="warn",
        )


def add_blocked_fetches(text: Text, tally: Tally) -> None:
    rows = tally.blocked_fetches()
    text.gap()
    title = "Fetched although" if rows else "No crawler in the log fetched a URL that"
    text.add(f"{title} this file blocks {'them:' if rows else 'for it.'}", style="title")
    for agent, impact in rows[:MOST_ROWS]:
        hits, urls = count(impact.weight, "hit"), count(impact.urls, "URL")
        text.add(f"{agent}: {hits} on {urls}, for example {impact.examples[0]}", 2)
    if len(rows) > MOST_ROWS:
        text.add(f"and {len(rows) - MOST_ROWS:,} more", 2)
    text.add(UNVERIFIED, style="note")


def _impact_fields(impact: Impact) -> dict[str, object]:
    return {"urls": impact.urls, "weight": whole(impact.weight), "examples": impact.examples}


def summary_fields(label: str, tally: Tally) -> dict[str, object]:
    return {
        "source": label,
        "status": tally.robots.status,
        "urls": tally.total.urls,
        "weight": whole(tally.total.weight),
        "blocked": tally.blocked.urls,
        "rules": [
            {
                "line": rule.line,
                "rule": rule.text,
                "agents": agents,
                **_impact_fields(impact),
            }
            for rule, agents, impact in tally.by_rule()
        ],
        "blocked_fetches": [
            {"agent": agent, "verified": False, **_impact_fields(impact)}
            for agent, impact in tally.blocked_fetches()
        ],
    }
