"""The whole way of a URL, as one crawler meets it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from maycrawl.judge.inspection import Ending, Hidden
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.page_rules import noindex_for
from maycrawl.protocol.urls import origin_of, request_path
from maycrawl.robots import Verdict
from maycrawl.site.robots_file import RobotsFile
from maycrawl.site.steps import MOST_HOPS, Step, Way
from maycrawl.wording import shorten

_HIDDEN: dict[Ending, Hidden] = {
    "noindex": "noindex",
    "gone": "gone",
    "canonical-elsewhere": "canonical",
}
_HIDDEN_WORDS: dict[Hidden, str] = {
    "noindex": "a noindex",
    "redirect": "a redirect",
    "gone": "that the page is gone",
    "canonical": "a canonical URL",
}
_TEMPORARY = (302, 303, 307)
_SPELLING = re.compile(r"^https?://(?:www\.)?|(?:/index)?\.html?(?=\?|$)|/(?=\?|$)")
_IS_A_SHORT_LINK = re.compile(r"/(?:index\.php)?\?(?:p|page_id|curid)=\d+$").search
_IS_HOME = re.compile(r"/(?:\?utm_.*)?").fullmatch
_WAS_HOME = re.compile(r"(?i)/(?:(?:index|default|home)(?:\.\w+|/)?)?(?:\?.*)?").fullmatch
BORROWED_NAME = "A firewall may refuse only the borrowed name, and let the real crawler in."


class Hop(NamedTuple):
    url: str
    step: Step
    verdict: Verdict | None
    """None if its host's robots.txt is not known."""


class Inspection(NamedTuple):
    crawler: Crawler
    hops: list[Hop]
    outcome: Ending
    cause: str
    """In sentences that name no URL, so that they are the same for all that fare alike."""
    unblocked: Ending
    """The outcome if robots.txt were open."""
    unblocked_cause: str = ""
    block: Hop | None = None
    """The first that the crawler may not fetch."""
    hidden: Hidden | None = None
    is_doubtful: bool = False
    """It ends in a refusal that may be only for maycrawl, or only for the borrowed name."""

    @property
    def end(self) -> Hop:
        return self.hops[-1]

    @property
    def without_block(self) -> "Inspection":
        cause = self.unblocked_cause if self.block else self.cause
        return Inspection(self.crawler, self.hops, self.unblocked, cause, self.unblocked)

    @property
    def as_proof_of_leaving(self) -> "Inspection":
        """A refusal that the real crawler may never meet takes nothing out of search."""
        if not self.is_doubtful:
            return self
        return self._replace(outcome="blocked" if self.block else "unknown", unblocked="unknown")

    @property
    def is_redirected(self) -> bool:
        return self.hops[0].step.target is not None

    @property
    def has_moved_for_good(self) -> bool:
        return self.is_redirected and self.hops[0].step.status not in _TEMPORARY

    @property
    def leads_home(self) -> bool:
        return _leads_home(self.hops)

    @property
    def leads_to_itself(self) -> bool:
        """To another spelling of its address, or from a short link to the full one."""
        first, last = (_SPELLING.sub("", hop.url.lower()) for hop in (self.hops[0], self.end))
        return self.is_redirected and (first == last or bool(_IS_A_SHORT_LINK(self.hops[0].url)))

    @property
    def has_broken_redirect(self) -> bool:
        return _is_broken_redirect(self.end.step)


def inspection_of(
    way: Way, crawler: Crawler, files: Mapping[str, RobotsFile], ours: Way | None = None
) -> Inspection:
    """If the way was asked for under the crawler's name, `ours` is what our own name got."""
    hops, block, is_known = [], None, True
    for url, step in way:
        file = files.get(origin_of(url) or "")
        hops.append(hop := Hop(url, step, file and file.robots.explain(url, crawler)))
        is_known &= hop.verdict is not None
        if is_known and not block and hop.verdict and not hop.verdict.allowed:
            block = hop
    ending, cause = _at_the_end(way[-1][1], crawler, ours[-1][1] if ours else None)
    is_doubtful = ending == "refused" and way[-1][1].status != 401
    is_doubtful &= not (ours and ours[-1][1].kind == way[-1][1].kind == "refused")
    if block:
        hidden = "redirect" if block.step.target else _HIDDEN.get(ending)
        words = _block_words(block, files[origin_of(block.url) or ""], hidden)
        lead = "It redirects to a blocked URL. " if block is not hops[0] else ""
        return Inspection(
            crawler, hops, "blocked", lead + words, ending, cause, block, hidden, is_doubtful
        )
    if not is_known and ending != "unknown":
        ending, cause = "unknown", "The robots.txt of a host on its way is not known."
    cause = f"{_redirect_words(hops)}{cause}".strip()
    return Inspection(crawler, hops, ending, cause, ending, is_doubtful=is_doubtful)


def _at_the_end(step: Step, crawler: Crawler, ours: Step | None) -> tuple[Ending, str]:
    answer = f"The server answers HTTP {step.status}"
    if step.unseen:
        return "unknown", step.unseen
    if step.kind == "challenged" and (ours is None or ours.kind == "challenged"):
        return "unknown", (
            f"{answer} with a firewall's challenge, so maycrawl could not see the page. "
            "Crawlers may be let in."
        )
    if step.status == 429 and (ours is None or ours.status == 429):
        return "unknown", f"{answer}, a rate limit, so maycrawl could not see the page."
    if step.kind in ("refused", "challenged") or step.status == 429:
        return "refused", _refusal_words(step, crawler, ours)
    if _is_broken_redirect(step):
        never = f"The redirects loop, or there are more than {MOST_HOPS}."
        return "failing", never if step.target else f"{answer}, and names no target."
    if step.kind != "file":
        return "gone" if step.kind == "absent" else "failing", f"{answer}."
    if noindex := noindex_for(crawler, step.rules):
        return "noindex", f'The page says "{noindex.rule}" in its {noindex.source}.'
    if step.canonical:
        return "canonical-elsewhere", "The page names another URL as its canonical."
    return "indexable", ""


def _is_broken_redirect(last: Step) -> bool:
    return last.target is not None or 300 <= (last.status or 0) < 400


def _refusal_words(step: Step, crawler: Crawler, ours: Step | None) -> str:
    how = "a firewall's challenge" if step.kind == "challenged" else f"HTTP {step.status}"
    if ours and ours.kind != step.kind:
        return f"Asked as {crawler.token}, the server answers with {how}. {BORROWED_NAME}"
    if step.status == 401:
        return "The server asks for a password (HTTP 401)."
    if ours:
        return f"The server refuses it with {how}, to maycrawl and to the name of {crawler.token}."
    return f"The server refuses it with {how}. A firewall may do that only to maycrawl."


def _block_words(block: Hop, file: RobotsFile, hidden: Hidden | None) -> str:
    if block.verdict and block.verdict.line:
        rule = shorten(block.verdict.rule or "", 70)
        words = f'"{rule}" on line {block.verdict.line} of {file.label} blocks it'
    else:
        words = f"{file.label} answers HTTP {file.robots.status}, which blocks every URL"
    if not hidden and block.step.kind in ("silent", "challenged"):
        return f"{words}. What lies behind the block was not seen."
    return f"{words}, and so hides {_HIDDEN_WORDS[hidden]}." if hidden else f"{words}."


def _leads_home(hops: list[Hop]) -> bool:
    reaches_home = any(_IS_HOME(request_path(hop.url)) for hop in hops[1:])
    return reaches_home and not _WAS_HOME(request_path(hops[0].url))


def _redirect_words(hops: list[Hop]) -> str:
    if len(hops) == 1 or hops[-1].step.target:
        return ""
    how = " for the time being" if hops[0].step.status in _TEMPORARY else ""
    if _leads_home(hops):
        return f"It redirects{how} to a home page, which search engines may take for a 404. "
    return f"It redirects{how}. "
