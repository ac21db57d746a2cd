"""The output of `suggest`."""

from collections import Counter

from maycrawl.app.suggest import Suggested
from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.judge.waste.candidate import TITLES
from maycrawl.judge.waste.choice import TemplateHits
from maycrawl.outcome import Outcome
from maycrawl.reports import json_types
from maycrawl.reports.data import document
from maycrawl.reports.terminal import Text
from maycrawl.reports.trouble import add_trouble
from maycrawl.wording import count, first_few, listing, share, shorten

_EVIDENCE = {
    "clicks": "with clicks",
    "list": "in your list",
    "sitemap": "in a sitemap",
    "crawl": "in a crawl",
    "search": "with visits from search or other sites",
}
_MOST_LEFT_OUT, _MOST_TEMPLATES = 5, 5


def choice_json(result: Suggested) -> json_types.ChoiceJson:
    return {
        "suggestions": [
            {
                "kind": one.kind,
                "rules": one.rules,
                "hits": one.hits.total(),
                "urls": one.urls,
                "hits_by_agent": dict(one.hits.most_common()),
                "examples": one.examples,
                "templates": list(map(_template_json, one.templates)),
            }
            for one in result.choice.suggestions
        ],
        "left_out": [
            {"rules": one.rules, "hits": one.hits, "reason": one.reason}
            for one in result.choice.left_out
        ],
        "unexplained": list(map(_template_json, result.choice.unexplained)),
        "hits": result.hits.total(),
    }


def _template_json(one: TemplateHits) -> json_types.TemplateJson:
    return {"template": one.template, "hits": one.hits, "urls": one.urls, "example": one.example}


def suggest_json(outcome: Outcome[Suggested]) -> json_types.SuggestJson:
    result = outcome.result
    return {
        **document(outcome.problems),
        **choice_json(result),
        "knowledge": result.knowledge,
        "robots": result.choice.robots.body.decode("utf-8", "replace"),
        "patch": result.patch.decode("utf-8", "replace"),
        "written": result.written_to is not None,
    }


def _share_words(saved: Counter[str], hits: Counter[str]) -> str:
    """Of the search engine that it helps, or else of the crawler that it helps most."""
    agent = next((a for a in GUARDED_TOKENS if saved[a]), None) or saved.most_common(1)[0][0]
    return f"{share(saved[agent], hits[agent])} of {agent}'s hits"


def headline(result: Suggested) -> str:
    saved = sum((one.hits for one in result.choice.suggestions), Counter[str]())
    of_all = f"of {count(result.hits.total(), 'crawler hit')}"
    if not saved:
        return f"No safe rule was found that would save much {of_all}."
    return (
        f"These rules would save {saved.total():,} {of_all}, and "
        f"{_share_words(saved, result.hits)}. They block no URL that is known to matter, and are "
        "proved to open nothing."
    )


def cautions(result: Suggested) -> list[str]:
    known = [f"{count(n, 'URL')} {_EVIDENCE[kind]}" for kind, n in result.knowledge.items()]
    words = [
        f"Known to matter: {listing(known)}; and the logs' images, scripts and other files, later "
        "pages of lists, and URLs with only tracking parameters. A page outside these can still "
        "be caught, so read the examples."
    ]
    if result.choice.suggestions:
        words.append(
            "A blocked URL can stay in search results, and crawlers no longer see its noindex or "
            "canonical. To get URLs out of the index, use noindex first and block them later."
        )
    return words


def suggest_text(outcome: Outcome[Suggested]) -> str:
    result = outcome.result
    choice, hits, text = result.choice, result.hits, Text()
    text.add(headline(result), style="title")
    if choice.already_forbidden:
        text.add(f"The file already forbids {choice.already_forbidden:,} of the hits.")
    for number, one in enumerate(choice.suggestions):
        text.heading(TITLES[one.kind])
        for rule in one.rules:
            text.add(rule, 2, style="warn")
        amount = count(one.hits.total(), "more hit" if number else "hit")
        words = f"{amount} on {count(one.urls, 'URL')}, {_share_words(one.hits, hits)}"
        text.fact("saves", words)
        caught = [f"{shorten(t.template, 100)} ({count(t.hits, 'hit')})" for t in one.templates]
        text.fact("catches", *first_few(caught, _MOST_TEMPLATES))
        text.fact("such as", *(shorten(example, 200) for example in one.examples))
    if choice.left_out:
        text.heading("Left out")
    for rules, gain, reason in choice.left_out[:_MOST_LEFT_OUT]:
        text.bullet(f"{rules[0]} would save {count(gain, 'hit')}. {reason}")
    if choice.unexplained:
        text.heading("Not known to matter, nor to be waste")
    for template, gain, urls, example in choice.unexplained:
        amount = f"{count(gain, 'hit')} on {count(urls, 'URL')}"
        text.bullet(f"{shorten(template, 100)}: {amount} such as {shorten(example)}")
    text.gap()
    for words in cautions(result):
        text.add(words)
    add_trouble(text, outcome.problems)
    return str(text)
