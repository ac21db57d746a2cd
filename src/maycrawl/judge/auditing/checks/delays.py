"""Crawl-delay."""

from collections.abc import Iterator

from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.checks.fields import has_own_finding
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.robots import is_seconds
from maycrawl.wording import count

_LONGEST_SOUND_DELAY = 30


@check(
    "crawl-delay-too-long",
    "warning",
    why=f"Bing obeys Crawl-delay. With more than {_LONGEST_SOUND_DELAY} seconds between two "
    "requests it cannot keep up with any but a tiny site, so new and changed pages wait for "
    "weeks.",
    remedy="Remove the line, or ask for a few seconds at most. To slow one crawler down, put the "
    "line in that crawler's own group.",
    part="value",
)
def crawl_delay_too_long(audited: AuditedFile) -> Iterator[Diagnostic]:
    number, value = audited.robots.delay_record("Bingbot") or (None, "0")
    delay = float(value)
    if delay > _LONGEST_SOUND_DELAY and not audited.is_shut_out("Bingbot"):
        pages = count(max(86_400 // delay, 1), "page")
        message = f"{quoted(audited.line(number))} leaves Bingbot at most {pages} a day."
        yield Diagnostic(number, message, agents=["Bingbot"])


@check(
    "crawl-delay-not-a-number",
    "warning",
    why="Crawl-delay takes a plain number of seconds. A crawler may ignore anything else.",
    remedy='Write it like this: "Crawl-delay: 5".',
    part="value",
)
def crawl_delay_not_a_number(audited: AuditedFile) -> Iterator[Diagnostic]:
    for number, value in audited.robots.records("crawl-delay"):
        if not is_seconds(value) and not has_own_finding(line := audited.line(number)):
            yield Diagnostic(number, f"{quoted(line)} is not a number of seconds.")


@check(
    "crawl-delay-ignored",
    "info",
    why="Crawl-delay is not part of the standard. Bing and some others obey it; Google, Apple, "
    "Amazon and Yandex do not.",
    remedy="To slow those crawlers down, answer 429 or 503 on pages while you are overloaded.",
)
def crawl_delay_ignored(audited: AuditedFile) -> Iterator[Diagnostic]:
    if not audited.robots.records("crawl-delay"):
        return
    ignoring: dict[int, str] = {}
    for entry in audited.catalogue:
        token = entry.token
        if entry.crawl_delay == "no" and (token == "Googlebot" or audited.is_named(token)):
            for number, _ in audited.robots.group_records("crawl-delay", token):
                ignoring.setdefault(number, token)
    for number, token in ignoring.items():
        yield Diagnostic(number, f"{token} ignores Crawl-delay.", agents=[token])
