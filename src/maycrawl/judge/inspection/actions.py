"""The next thing to do for a URL that should be in search, or should leave it."""

from typing import NamedTuple

from maycrawl.advice import Advice
from maycrawl.judge.inspection import Action, Ending, Want
from maycrawl.judge.inspection.ending import Inspection
from maycrawl.site.steps import ACTS


class NextStep(NamedTuple):
    action: Action
    advice: str


_BLOCK_AGAIN = "It is safe to block it again only once Search Console shows that it has left."
_NOINDEX = "a noindex, as a meta tag or an X-Robots-Tag header"
_UNKNOWN = NextStep("none", "Inspect it again once maycrawl can see it.")
_BY_HAND = NextStep(
    "none", "Try it with URL Inspection in Search Console, and take it off the list."
)
_IN_DOUBT = NextStep(
    "none",
    "It leaves search only if the real crawler is refused too. A noindex, a 404 or a password is "
    f"sure to work. {Advice.INSPECT_AS_CRAWLERS}",
)
_NOT_TO_HOME = NextStep(
    "fix-redirect", "Redirect it to the page that takes its place, or let it answer 404 or 410."
)
_FIX_REDIRECT = NextStep("fix-redirect", "Redirect it straight to a page that exists.")
_FIX_FILE = NextStep("fix-server", "Make robots.txt answer 200, or 404 if you want no rules.")
_TO_BE_FOUND: dict[Ending, NextStep] = {
    "indexable": NextStep("none", "Nothing: it can be indexed."),
    "refused": NextStep("let-through", "Let the crawler through the firewall or the password."),
    "noindex": NextStep("remove-noindex", "Remove the noindex."),
    "canonical-elsewhere": NextStep(
        "fix-canonical", "Make the page its own canonical, unless it is meant to be a copy."
    ),
    "gone": NextStep("restore", "Restore the page, or redirect it to its successor."),
    "failing": NextStep("fix-server", "Look for the cause in the server's error log."),
    "unknown": _UNKNOWN,
}


def next_step(one: Inspection, want: Want) -> NextStep:
    if one.block and one.block.verdict and not one.block.verdict.line:
        return _FIX_FILE
    if want != "either":
        return _to_be_found(one) if want == "found" else _to_be_gone(one)
    found, gone = _to_be_found(one), _to_be_gone(one)
    advice = f"If it should be in search: {found.advice} If it should leave: {gone.advice}"
    return found if found == gone else found._replace(advice=advice)


def _unknown(one: Inspection) -> NextStep:
    return _BY_HAND if one.end.step == ACTS else _IN_DOUBT if one.is_doubtful else _UNKNOWN


def _at_the_end(one: Inspection) -> NextStep:
    step = _unknown(one) if one.unblocked == "unknown" else _TO_BE_FOUND[one.unblocked]
    if one.has_broken_redirect or (one.unblocked == "gone" and one.is_redirected):
        return _FIX_REDIRECT
    if not one.is_redirected:
        return step
    if one.unblocked == "indexable" and one.leads_home:
        return _NOT_TO_HOME
    if one.unblocked == "indexable" and not one.has_moved_for_good:
        return step._replace(advice=f"{step.advice} If it has moved for good, answer 301 or 308.")
    if step.action == "none" or one.leads_to_itself:
        return step
    advice = f"If it leads to the wrong page, change the redirect. If not: {step.advice}"
    return step._replace(advice=advice)


def _to_be_found(one: Inspection) -> NextStep:
    at_the_end = _at_the_end(one)
    if not one.block:
        return at_the_end
    advice = "Remove or narrow the rule"
    if one.block is not one.hops[0]:
        advice += ", or redirect to a URL that is open"
    elif one.hidden == "redirect":
        advice += ", so that the crawler can follow the redirect"
    then = f" That is not all. {at_the_end.advice}" if at_the_end.action != "none" else ""
    return NextStep("unblock", f"{advice}.{then}")


def _to_be_gone(one: Inspection) -> NextStep:
    one = one.as_proof_of_leaving
    ends_it = one.unblocked in ("noindex", "gone", "refused")
    has_moved = one.is_redirected and not one.leads_to_itself
    if one.block:
        stays = "A blocked URL can stay listed."
        if ends_it or (one.hidden == "redirect" and has_moved):
            advice = "Only unblock it, so that the crawler sees what is already there."
            return NextStep("unblock", f"{stays} {advice} {_stays_words(one)}{_BLOCK_AGAIN}")
        advice = f"First add {_NOINDEX}, and then unblock it."
        return NextStep("add-noindex-then-unblock", f"{stays} {advice} {_BLOCK_AGAIN}")
    if one.outcome == "unknown":
        return _unknown(one)
    if one.has_broken_redirect:
        return _FIX_REDIRECT
    if ends_it or (has_moved and one.has_moved_for_good):
        leaves = "Nothing: it leaves search when it is next crawled."
        return NextStep("none", f"{leaves} {_stays_words(one)}{_BLOCK_AGAIN}")
    if one.outcome == "failing":
        return NextStep("fix-server", "Answer 404 or 410, since an error only makes crawlers wait.")
    if has_moved:
        return NextStep("fix-redirect", "Make the redirect permanent, with HTTP 301 or 308.")
    same = "It only leads to another address of the same page. " * one.is_redirected
    return NextStep("add-noindex", f"{same}Add {_NOINDEX}, and keep it unblocked. {_BLOCK_AGAIN}")


def _stays_words(one: Inspection) -> str:
    stays = one.is_redirected and one.unblocked in ("indexable", "canonical-elsewhere")
    return "The page that it leads to can stay in search, unless it gets a noindex. " * stays
