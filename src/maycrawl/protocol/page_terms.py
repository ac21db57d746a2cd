"""What a page's own headers and meta tags tell a crawler that it may do with the page."""

from collections.abc import Iterable, Mapping

from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import TDM, PageRule, rules_for
from maycrawl.protocol.statements import FIELDS, Answer, Use, read_statement

# The use that each rule refuses, and the starts of the names of the crawlers that take it so.
_REFUSALS: dict[str, tuple[Use, tuple[str, ...]]] = {
    "noai": ("ai-train", ("",)),
    f"{TDM}:1": ("ai-train", ("",)),
    "ai-training:disallow": ("ai-train", ("bingbot",)),
    "ai-grounding:disallow": ("ai-input", ("bingbot",)),
    "noarchive": ("ai-train", ("amazonbot",)),
    "nosnippet": ("ai-input", ("googlebot", "applebot")),
    "max-snippet:0": ("ai-input", ("googlebot",)),
}


def page_terms(crawler: Crawler, rules: Iterable[PageRule]) -> dict[Use, tuple[Answer, PageRule]]:
    """Each answer, with the rule that gives it. A refusal wins."""
    told: dict[Use, tuple[Answer, PageRule]] = {}
    for rule in rules_for(crawler, rules):
        for use, answer in _answers(crawler, rule.rule).items():
            if use not in told or (told[use][0], answer) == ("yes", "no"):
                told[use] = answer, rule
    return told


def _answers(crawler: Crawler, rule: str) -> Mapping[Use, Answer]:
    field, _, value = rule.partition(": ")
    if field in FIELDS:
        return read_statement(0, field, value).answers
    if (word := rule.replace(" ", "")) == f"{TDM}:0":
        return {"ai-train": "yes"}
    if word in _REFUSALS and crawler.token.lower().startswith(_REFUSALS[word][1]):
        return {_REFUSALS[word][0]: "no"}
    return {}
