"""What is wrong in what the crawlers got and did, by the access logs."""

from collections import Counter
from collections.abc import Iterator

from maycrawl.advice import Advice
from maycrawl.catalogue.entries import GUARDED_TOKENS
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.findings import Diagnostic, Severity, check
from maycrawl.protocol.dialects import DIALECTS
from maycrawl.site.served import kind_of
from maycrawl.site.traffic import CrawlerTally, is_failure
from maycrawl.wording import count, listing, share, shorten

_FEWEST_FAILURES = 10
_AI_ANSWERS = ("ai-search", "ai-user")
_ALL_STRANGERS = " All came from unverified addresses."


def _crawlers(audited: AuditedFile) -> list[tuple[str, CrawlerTally]]:
    importance = audited.catalogue.importance
    return sorted(audited.site.traffic.items(), key=lambda pair: (importance(pair[0]), pair[0]))


def _without_the_file(audited: AuditedFile, stops: bool) -> Iterator[Diagnostic]:
    """Requests for robots.txt whose answer stops the crawler, or else leaves it without rules."""
    for agent, crawler in _crawlers(audited):
        withheld = Counter({s or 0: n for s, n in crawler.robots_txt.items() if is_failure(s)})
        dialect, verified = DIALECTS[audited.robots.crawler(agent).dialect], crawler.verified
        statuses = [
            s for s in withheld if stops == (kind_of(s) == "silent" or dialect.is_server_error(s))
        ]
        if not statuses:
            continue
        got = listing([f"HTTP {status}" if status else "no answer" for status in statuses])
        message = (
            f"{agent} got {got} for {sum(withheld[status] for status in statuses):,} of its "
            f"{count(crawler.robots_txt.total(), 'request')} for robots.txt."
        )
        all_strangers = verified is not None and verified.unserved_unverified == withheld.total()
        # Lists age and proxies hide, so only the real crawler's own success clears it.
        if all_strangers and verified and verified.served_verified:
            message += f"{_ALL_STRANGERS} Its verified requests got the file."
            yield Diagnostic(None, message, agents=[agent], severity="info")
            continue
        message += f" That tells it to {'stop crawling' if stops else 'go by no rules'}."
        if all_strangers:
            message += f"{_ALL_STRANGERS} But the log shows no verified request that got the file."
        yield Diagnostic(None, message, agents=[agent])


@check(
    "robots-txt-failed",
    "error",
    why="A crawler asked for robots.txt and got a server error, or no answer. It then treats the "
    "whole site as blocked for a time. Google does the same after HTTP 429. It is a warning for "
    "crawlers other than Googlebot and Bingbot. It is info if only unverified addresses met it, "
    "and a verified one got the file.",
    remedy="Serve robots.txt as a static file that stays up during deployments and maintenance, "
    "and exempt it from rate limits.",
    about="logs",
)
def robots_txt_failed(audited: AuditedFile) -> Iterator[Diagnostic]:
    for found in _without_the_file(audited, stops=True):
        is_for_search = found.agents[0] in GUARDED_TOKENS
        yield found if found.severity or is_for_search else found._replace(severity="warning")


@check(
    "robots-txt-refused",
    "warning",
    why="The server refused a crawler robots.txt, as with HTTP 403. The crawler then takes it "
    "that there are no rules. It is info for a minor crawler.",
    remedy="Let everyone fetch /robots.txt, even crawlers that the firewall keeps from the rest.",
    about="logs",
)
def robots_txt_refused(audited: AuditedFile) -> Iterator[Diagnostic]:
    for found in _without_the_file(audited, stops=False):
        is_notable = audited.catalogue.notable(found.agents[0])
        yield found if is_notable else found._replace(severity="info")


@check(
    "crawler-failing",
    "warning",
    why="A fifth or more of the requests of Googlebot, Bingbot or an AI search crawler got a "
    "server error or were refused, although robots.txt does not forbid them. Search engines then "
    "crawl less, and drop the pages that keep failing.",
    remedy="Look at the server's error log, and at firewall rules and rate limits.",
    advice=Advice.VERIFY,
    about="logs",
)
def crawler_failing(audited: AuditedFile) -> Iterator[Diagnostic]:
    """Any failure may have been a stranger's, so that many are not counted."""
    for agent, crawler in _crawlers(audited):
        statuses, verified = (crawler.statuses - crawler.robots_txt).items(), crawler.verified
        failures = sum(n for status, n in statuses if is_failure(status)) - crawler.turned_away
        strangers = verified.unverified if verified and verified.verified else 0
        enough = max(_FEWEST_FAILURES, (crawler.hits - strangers) / 5)
        entry = audited.catalogue.entry(agent)
        is_invited = entry and entry.purpose in _AI_ANSWERS and not audited.is_shut_out(agent)
        if (agent in GUARDED_TOKENS or is_invited) and failures - strangers >= enough:
            share = f"{failures:,} of its {count(crawler.hits, 'request')}"
            message = f"{agent} was refused, or got a server error, for {share}."
            yield Diagnostic(None, message, agents=[agent])


@check(
    "rules-ignored",
    "warning",
    why="A crawler fetched URLs that robots.txt forbids it. It is info if its operator says that "
    "it may do so, or if all of those requests came from unverified addresses while others of its "
    "requests are verified.",
    remedy="Make sure that the requests are verified, and that the rule was live by then. "
    "robots.txt only asks: to stop a crawler, refuse it in the server or firewall.",
    about="logs",
)
def rules_ignored(audited: AuditedFile) -> Iterator[Diagnostic]:
    for agent, crawler in _crawlers(audited):
        if not (total := crawler.blocked.total()):
            continue
        (block, hits), verified = crawler.blocked.most_common(1)[0], crawler.verified
        version = f" of version {block.version}" if block.version else ""
        most = "most often against" if hits < total else "against"
        message = (
            f"{agent} made {count(total, 'forbidden request')}, {most} line {block.line}{version}, "
            f'"{shorten(block.rule)}".'
        )
        strangers = verified.blocked_unverified if verified else 0
        entry = audited.catalogue.entry(agent)
        if strangers == total:
            message += _ALL_STRANGERS
        elif strangers:
            message += f" Of those, {strangers:,} came from unverified addresses."
        elif entry and entry.may_ignore:
            message += f" It {entry.caveat}."
        is_cleared = strangers == total and verified and verified.verified
        severity: Severity = "info" if is_cleared or (entry and entry.may_ignore) else "warning"
        line, example = None if block.version else block.line, crawler.examples[block]
        yield Diagnostic(line, message, example=example, agents=[agent], severity=severity)


@check(
    "crawler-unverified",
    "info",
    why="Requests claim to be a crawler, and come from addresses that its operator does not vouch "
    "for today. Lists change, so in an old log these may have been real. This needs --verify or "
    "--ranges.",
    remedy="If it goes on, refuse those addresses in the firewall. Never refuse the name itself.",
    about="logs",
)
def crawler_unverified(audited: AuditedFile) -> Iterator[Diagnostic]:
    for agent, crawler in _crawlers(audited):
        if (verified := crawler.verified) and verified.unverified:
            message = (
                f"Of {count(crawler.hits, 'hit')} that claim to be {agent}, "
                f"{verified.unverified:,} came from addresses that its operator does not vouch for "
                f"today, such as {listing([address for address, _ in verified.strangers[:2]])}."
            )
            yield Diagnostic(None, message, agents=[agent])


@check(
    "browser-flood",
    "warning",
    why="A quarter or more of all requests come under browsers' names, with no referrer, for ever "
    "new pages, and load few of their files. Those are scrapers that hide, and they do not read "
    "robots.txt.",
    remedy="robots.txt cannot stop them. Use a rate limit, a challenge or a log-in in front of "
    "those URLs, in the server or the CDN.",
    about="logs",
)
def browser_flood(audited: AuditedFile) -> Iterator[Diagnostic]:
    if flood := audited.site.flood:
        where = listing(
            [f"{shorten(template, 80)} ({hits:,})" for template, hits in flood.templates]
        )
        carried = listing([f"{shorten(name, 30)}=" for name in flood.parameters])
        message = (
            f"{flood.hits:,} of {count(flood.of_all, 'request')} "
            f"({share(flood.hits, flood.of_all)}) "
            f"come from no declared crawler, and do not behave like people. They have browsers' "
            f"names, come from {count(flood.addresses, 'address', 'addresses')}, and go to {where}."
        )
        yield Diagnostic(None, f"{message} Most carry {carried}." if carried else message)
