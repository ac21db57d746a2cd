"""What is wrong in what the crawlers got and did."""

from collections import Counter
from collections.abc import Iterator

from maycrawl.auditing.checks import logs as checks
from maycrawl.auditing.findings import AuditCheck, Diagnostic, Severity
from maycrawl.crawlers.catalogue import GUARDED_TOKENS, entry_for, notable_entry
from maycrawl.crawlers.lookup import crawler_named
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.readers.logs.meanings import is_failure
from maycrawl.traffic.tally import CrawlerTally
from maycrawl.traffic.verification import Verified
from maycrawl.wording import count, listing, shorten

_Found = Iterator[tuple[AuditCheck, Diagnostic]]
_FEWEST_FAILURES = 10
_ALL_STRANGERS = " All came from unverified addresses."
_NOT_CLEARED = f"{_ALL_STRANGERS} But the log shows no verified request that got the file."


def diagnose(agent: str, crawler: CrawlerTally, verified: Verified | None) -> _Found:
    yield from _about_the_file(agent, crawler, verified)
    yield from _about_failures(agent, crawler, verified)
    yield from _about_obedience(agent, crawler, verified)
    if verified and verified.unverified:
        message = (
            f"Of {count(crawler.hits, 'hit')} that claim to be {agent}, {verified.unverified:,} "
            "came from addresses that its operator does not vouch for today, such as "
            f"{listing([address for address, _ in verified.strangers[:2]])}."
        )
        yield checks.CRAWLER_UNVERIFIED, Diagnostic(None, message, agents=[agent])


def _about_the_file(agent: str, crawler: CrawlerTally, verified: Verified | None) -> _Found:
    withheld = Counter({s or 0: n for s, n in crawler.robots_txt.items() if is_failure(s)})
    dialect = DIALECTS[crawler_named(agent).dialect]
    # nginx logs 444 when it closes the connection without an answer.
    failed = Counter(
        {s: n for s, n in withheld.items() if s in (0, 444) or dialect.is_server_error(s)}
    )
    all_strangers = verified is not None and verified.unserved_unverified == withheld.total()
    # Lists age and proxies hide, so only the real crawler's own success clears it.
    is_cleared = all_strangers and verified is not None and verified.served_verified > 0
    if_failed: Severity = "error" if agent in GUARDED_TOKENS else "warning"
    if_refused: Severity = "warning" if notable_entry(agent) else "info"
    for check, statuses, severity, effect in (
        (checks.ROBOTS_TXT_FAILED, failed, if_failed, "stop crawling"),
        (checks.ROBOTS_TXT_REFUSED, withheld - failed, if_refused, "go by no rules"),
    ):
        if statuses:
            got = listing([f"HTTP {status}" if status else "no answer" for status in statuses])
            message = (
                f"{agent} got {got} for {statuses.total():,} of its "
                f"{count(crawler.robots_txt.total(), 'request')} for robots.txt."
            )
            if is_cleared:
                message += f"{_ALL_STRANGERS} Its verified requests got the file."
            else:
                message += f" That tells it to {effect}."
                message += _NOT_CLEARED if all_strangers else ""
            severity = "info" if is_cleared else severity
            yield check, Diagnostic(None, message, agents=[agent], severity=severity)


def _about_failures(agent: str, crawler: CrawlerTally, verified: Verified | None) -> _Found:
    """Any failure may have been a stranger's, so that many are not counted."""
    statuses = (crawler.statuses - crawler.robots_txt).items()
    failures = sum(hits for status, hits in statuses if is_failure(status)) - crawler.turned_away
    strangers = verified.unverified if verified and verified.verified else 0
    enough = max(_FEWEST_FAILURES, (crawler.hits - strangers) / 5)
    if agent in GUARDED_TOKENS and failures - strangers >= enough:
        message = (
            f"{agent} was refused, or got a server error, for {failures:,} of its "
            f"{count(crawler.hits, 'request')}."
        )
        yield checks.CRAWLER_FAILING, Diagnostic(None, message, agents=[agent])


def _about_obedience(agent: str, crawler: CrawlerTally, verified: Verified | None) -> _Found:
    if not (total := crawler.blocked.total()):
        return
    block, hits = crawler.blocked.most_common(1)[0]
    version = f" of version {block.version}" if block.version else ""
    most = "most often against" if hits < total else "against"
    message = (
        f"{agent} made {count(total, 'forbidden request')}, {most} line {block.line}{version}, "
        f'"{shorten(block.rule)}".'
    )
    strangers, entry = verified.blocked_unverified if verified else 0, entry_for(agent)
    if strangers == total:
        message += _ALL_STRANGERS
    elif strangers:
        message += f" Of those, {strangers:,} came from unverified addresses."
    elif entry and entry.may_ignore:
        message += f" It {entry.caveat}."
    is_cleared = strangers == total and verified is not None and verified.verified > 0
    is_expected = is_cleared or (entry is not None and entry.may_ignore)
    yield (
        checks.RULES_IGNORED,
        Diagnostic(
            None if block.version else block.line,
            message,
            example=crawler.examples[block],
            agents=[agent],
            severity="info" if is_expected else None,
        ),
    )
