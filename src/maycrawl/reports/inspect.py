"""The output of `inspect`."""

from collections import defaultdict
from collections.abc import Iterator

from maycrawl.app.inspect import Inspections
from maycrawl.judge.inspection import Ending
from maycrawl.judge.inspection.ending import Hop, Inspection
from maycrawl.outcome import Outcome
from maycrawl.protocol.page_rules import rules_for
from maycrawl.protocol.page_terms import page_terms
from maycrawl.reports import json_types
from maycrawl.reports.data import csv_lines, document, json_in_pieces, to_json, weights_json
from maycrawl.reports.html import html_page
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.site.impact import Impact
from maycrawl.site.weights import Weights
from maycrawl.wording import count, first_few, listing, share, shorten

_MOST_CAUSES, _MOST_EXAMPLES, _MOST_FILES = 15, 3, 4
_CSV_COLUMNS = (
    "url agent outcome action hidden status final_url redirects line rule canonical".split()
)


def summary_of(outcome: Outcome[Inspections]) -> json_types.InspectSummaryJson:
    result = outcome.result
    crawlers = {crawler.token: crawler for crawler in result.crawlers}
    return {
        **document(outcome.problems),
        "headline": _headline(result),
        "judged_by": {origin: file.label for origin, file in result.files.items()},
        "totals": [
            _total_json(result, agent, ending, impact)
            for agent in crawlers
            for ending, impact in result.totals.outcomes(agent)
        ],
        "causes": [
            {
                **_total_json(result, fate.agent, fate.outcome, impact),
                "cause": fate.cause,
                "hidden": fate.hidden,
                "action": fate.step.action,
                "advice": fate.step.advice,
                "examples": [
                    (url, _leads_to(result.of(url, crawlers[fate.agent])))
                    for url in impact.examples
                ],
            }
            for fate, impact in result.totals.fates
        ],
        "page_preferences": [
            f"{one.words} of {count(len(urls), 'page')}" for one, urls in result.usage.pages.items()
        ],
    }


def _headline(result: Inspections) -> str:
    """It speaks of the crawler that fares worst."""
    total, by_agent = result.totals.all, defaultdict[str, list[Impact]](list)
    for fate, impact in result.totals.fates:
        if fate.step.action != "none":
            by_agent[fate.agent].append(impact)
    is_unknown = any(fate.outcome == "unknown" for fate, _ in result.totals.fates)
    goal = "to leave search" if result.options.want == "gone" else "to be found"
    if all(fate.outcome == "unknown" for fate, _ in result.totals.fates):
        return (
            f"Of {count(total.urls, 'URL')}{total.in_brackets}, none could be followed to its end."
        )
    if not by_agent:
        seen = " among those that could be seen" if is_unknown else ""
        return (
            f"Of {count(total.urls, 'URL')}{total.in_brackets}, none{seen} needs an action {goal}."
        )
    agent, impacts = max(by_agent.items(), key=lambda pair: sum(one.urls for one in pair[1]))
    urls, scale = sum(one.urls for one in impacts), total.scale
    weights = Weights(**{m: sum(one.weights.of(m) for one in impacts) for m in scale.measures})
    part = share(scale.leading(weights) or 0, scale.leading(total.weights) or 0)
    worth = f", with {scale.words(weights, total.weights)} ({part})," if scale.measures else ""
    verb = "needs" if urls == 1 else "need"
    others = [other for other in by_agent if other != agent]
    too = f" An action is also needed for {listing(others, 8)}." if others else ""
    return (
        f"For {agent}, {urls:,} of {count(total.urls, 'URL')}{worth} {verb} an action {goal}.{too}"
    )


def _total_json(
    result: Inspections, agent: str, ending: Ending, impact: Impact
) -> json_types.OutcomeTotalJson:
    amount, scale = count(impact.urls, "URL"), impact.scale
    if scale.measures:
        whole = scale.leading(result.totals.all.weights) or 0
        amount += (
            f", {scale.words(impact.weights)} ({share(scale.leading(impact.weights) or 0, whole)})"
        )
    weights = weights_json(impact.weights)
    return {
        "agent": agent,
        "outcome": ending,
        "urls": impact.urls,
        "weights": weights,
        "amount": amount,
    }


def _leads_to(one: Inspection) -> str:
    if one.outcome == "canonical-elsewhere":
        return f"canonical {one.end.step.canonical}"
    target = one.block if one.block and one.block is not one.hops[0] else one.end
    return f"to {target.url}" if target is not one.hops[0] else ""


def result_rows(result: Inspections) -> Iterator[json_types.InspectionJson]:
    for batch, inspected in result.batches():
        for position, one, step in inspected:
            last = one.end.step
            yield {
                "url": batch.urls[position],
                "agent": one.crawler.token,
                "weights": weights_json(
                    batch.weights(position, result.urls.scale, lambda _: False)
                ),
                "hops": list(map(_hop_json, one.hops)),
                "outcome": one.outcome,
                "cause": one.cause,
                "final_url": one.end.url,
                "canonical": last.canonical,
                "directives": [rule.rule for rule in rules_for(one.crawler, last.rules)],
                "preferences": {
                    use: answer for use, (answer, _) in page_terms(one.crawler, last.rules).items()
                },
                "hidden": one.hidden,
                "action": step.action,
                "advice": step.advice,
            }


def _hop_json(hop: Hop) -> json_types.HopJson:
    url, step, verdict = hop
    return {
        "url": url,
        "status": step.status,
        "allowed": verdict.allowed if verdict else None,
        "line": verdict.line if verdict else None,
        "rule": verdict.rule if verdict else None,
    }


def inspect_json(outcome: Outcome[Inspections]) -> Iterator[str]:
    fields: json_types.InspectJson = {**summary_of(outcome), "results": []}
    rows = (to_json(row, one_line=True) for row in result_rows(outcome.result))
    return json_in_pieces(fields, rows)


def inspect_csv(outcome: Outcome[Inspections]) -> Iterator[str]:
    scale = outcome.result.urls.scale

    def cells(row: json_types.InspectionJson) -> list[object]:
        hops = row["hops"]
        block = next((hop for hop in hops if hop["allowed"] is False), {"line": None, "rule": None})
        more = {"status": hops[-1]["status"], "redirects": len(hops) - 1}
        flat = {**block, **row, **more}
        told = " ".join(f"{use}={answer}" for use, answer in row["preferences"].items())
        weights = map(row["weights"].get, scale.measures)
        return [*map(flat.get, _CSV_COLUMNS), *weights, told, row["cause"], row["advice"]]

    header = [*_CSV_COLUMNS, *map(scale.name, scale.measures), "preferences", "cause", "advice"]
    return csv_lines(header, map(cells, result_rows(outcome.result)), outcome.errors)


def inspect_text(outcome: Outcome[Inspections], verbose: bool) -> str:
    summary, result, text = summary_of(outcome), outcome.result, Text()
    has_one_agent, is_one_url = len(result.crawlers) == 1, result.totals.all.urls == 1
    text.add(summary["headline"], style="title")
    text.gap()
    for total in summary["totals"] if not is_one_url else ():
        who = "" if has_one_agent else f", for {total['agent']}"
        text.labelled((total["outcome"], None), total["amount"] + who, 2, pad=21)
    causes = [
        one for one in summary["causes"] if one["cause"] or one["action"] != "none" or is_one_url
    ]
    for cause in causes[: None if verbose else _MOST_CAUSES]:
        _add_cause(text, cause, has_one_agent, verbose, result if is_one_url else None)
    if not verbose and len(causes) > _MOST_CAUSES:
        text.gap()
        text.add(f"And {count(len(causes) - _MOST_CAUSES, 'more cause')}; --verbose shows them.")
    if preferences := summary["page_preferences"]:
        text.heading("Usage preferences that the pages state")
        for words in first_few(preferences, _MOST_CAUSES):
            text.add(words, 2)
    text.gap()
    text.add(_judged_by_words(summary))
    add_trouble(text, outcome.problems)
    return str(text)


def _add_cause(
    text: Text,
    cause: json_types.CauseJson,
    has_one_agent: bool,
    verbose: bool,
    only: Inspections | None,
) -> None:
    """If there is `only` one URL, its whole way is shown."""
    style = (
        "bad" if cause["action"] != "none" else "warn" if cause["outcome"] == "unknown" else "good"
    )
    who = "" if has_one_agent else f", for {cause['agent']}"
    text.heading(f"{cause['outcome']}: {cause['amount']}{who}", style)
    if cause["cause"]:
        text.fact("cause", cause["cause"])
    if only:
        crawler = next(one for one in only.crawlers if one.token == cause["agent"])
        text.fact("way", *map(_hop_words, only.of(cause["examples"][0][0], crawler).hops))
    else:
        examples = cause["examples"][: None if verbose else _MOST_EXAMPLES]
        text.fact("such as", *(f"{shorten(url, 200)} {to}".strip() for url, to in examples))
    text.fact("next", cause["advice"])


def _hop_words(hop: Hop) -> str:
    facts = [f"HTTP {hop.step.status}" if hop.step.status else "not seen"]
    if verdict := hop.verdict:
        line = f" by line {verdict.line}" if verdict.line else ""
        facts.append(("allowed" if verdict.allowed else "blocked") + line)
    if hop.step.canonical:
        facts.append(f"canonical {shorten(hop.step.canonical, 200)}")
    return f"{shorten(hop.url, 200)} ({', '.join(facts)})"


def _judged_by_words(summary: json_types.InspectSummaryJson) -> str:
    files = [
        label if origin in label else f"{label} for {origin}"
        for origin, label in summary["judged_by"].items()
    ]
    return f"Judged by {listing(files, _MOST_FILES) or 'no robots.txt'}."


def inspect_html(outcome: Outcome[Inspections]) -> str:
    summary = summary_of(outcome)
    return html_page(
        "inspect.html", outcome.problems, summary=summary, judged_by=_judged_by_words(summary)
    )
