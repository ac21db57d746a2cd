"""The next thing to do for a URL that should be in search, or should leave it."""

from typing import NamedTuple

from maycrawl.judge.inspection import Action, Ending, Want
from maycrawl.judge.inspection.ending import Inspection


class NextStep(NamedTuple):
    action: Action
    advice: str


_BLOCK_AGAIN = "It is safe to block it again only once Search Console shows that it has left."
_NOINDEX = "a noindex, as a meta tag or an X-Robots-Tag header"
_UNKNOWN = NextStep("none", "Inspect it again once maycrawl can see it.")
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


def _to_be_found(one: Inspection) -> NextStep:
    at_the_end = _TO_BE_FOUND[one.unblocked]
    if one.has_broken_redirect or (one.unblocked == "gone" and one.is_redirected):
        at_the_end = _FIX_REDIRECT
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
    if one.block:
        stays = "A blocked URL can stay listed."
        if one.hidden in ("noindex", "gone", "redirect") or one.unblocked == "refused":
            advice = "Only unblock it, so that the crawler sees what is already there."
            return NextStep("unblock", f"{stays} {advice} {_BLOCK_AGAIN}")
        advice = f"First add {_NOINDEX}, and then unblock it."
        return NextStep("add-noindex-then-unblock", f"{stays} {advice} {_BLOCK_AGAIN}")
    if one.outcome == "unknown":
        return _UNKNOWN
    if one.has_broken_redirect:
        return _FIX_REDIRECT
    if one.outcome in ("noindex", "gone", "refused") or one.has_moved_for_good:
        return NextStep(
            "none", f"Nothing: it leaves search when it is next crawled. {_BLOCK_AGAIN}"
        )
    if one.outcome == "failing":
        return NextStep("fix-server", "Answer 404 or 410, since an error only makes crawlers wait.")
    if one.is_redirected:
        return NextStep("fix-redirect", "Make the redirect permanent, with HTTP 301 or 308.")
    return NextStep("add-noindex", f"Add {_NOINDEX}, and keep it unblocked. {_BLOCK_AGAIN}")
