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
from maycrawl.reports.blocks import (
    Block,
    Card,
    Code,
    Fold,
    Items,
    Paragraph,
    Report,
    Table,
    Tone,
    Words,
    facts,
)
from maycrawl.reports.data import csv_lines, document, json_in_pieces, to_json, weights_json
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
                "url": batch.url_at(position),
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


def inspect_report(outcome: Outcome[Inspections]) -> Report:
    summary, result = summary_of(outcome), outcome.result
    only = result if result.totals.all.urls == 1 else None
    is_fine = not (outcome.errors or outcome.is_bad)
    blocks: list[Block] = [Paragraph(summary["headline"], "good" if is_fine else "lead")]
    if not only:
        totals = [[one["outcome"], one["agent"], one["amount"]] for one in summary["totals"]]
        blocks.append(Table(["Outcome", "For", "How many"], totals))
    causes = [one for one in summary["causes"] if one["cause"] or one["action"] != "none" or only]
    cards = [_cause_card(cause, len(result.crawlers) == 1, only) for cause in causes]
    blocks += cards[:_MOST_CAUSES]
    if rest := cards[_MOST_CAUSES:]:
        blocks.append(Fold(more := f"And {count(len(rest), 'more cause')}", rest, more))
    if stated := summary["page_preferences"]:
        title = "Usage preferences that the pages state"
        blocks.append(Card(title, [Items(first_few(stated, _MOST_CAUSES))]))
    blocks.append(Paragraph(_judged_by_words(summary), "quiet"))
    return Report("Where each URL ends", blocks, outcome.problems)


def _cause_card(cause: json_types.CauseJson, has_one_agent: bool, only: Inspections | None) -> Card:
    """If there is `only` one URL, its whole way is shown."""
    examples: list[Words] = [
        [Code(shorten(url, 200)), to and f" {to}"] for url, to in cause["examples"]
    ]
    way: tuple[Words, ...] = ()
    if only:
        crawler = next(one for one in only.crawlers if one.token == cause["agent"])
        way, examples = tuple(map(_hop_words, only.of(cause["examples"][0][0], crawler).hops)), []
    blocks: list[Block] = [
        *facts(
            ("cause", cause["cause"]),
            ("way", way),
            ("such as", tuple(examples[:_MOST_EXAMPLES])),
            ("next", cause["advice"]),
        )
    ]
    if rest := examples[_MOST_EXAMPLES:]:
        summary = f"{len(rest):,} more of the {cause['urls']:,} URLs"
        summary += "; the CSV has them all" * (len(examples) < cause["urls"])
        blocks.append(Fold(summary, [Items(rest)]))
    is_unknown = cause["outcome"] == "unknown"
    who = "" if has_one_agent else f", for {cause['agent']}"
    tone: Tone = "bad" if cause["action"] != "none" else "warn" if is_unknown else "good"
    return Card(f"{cause['outcome']}: {cause['amount']}{who}", blocks, tone)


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
