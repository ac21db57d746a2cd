"""Every proof holds, and the audit stays quiet, on real files."""

import statistics

from maycrawl import audit, diff, parse
from maycrawl.auditing.repair import repair
from maycrawl.auditing.subject import Subject
from maycrawl.crawlers.lookup import expand
from maycrawl.edit.access import change_access
from maycrawl.protocol.formats import utf16_encoding


def test_the_audit_is_quiet_and_always_decides(corpus):
    reports = [audit(parse(body)) for body in corpus.values()]
    assert statistics.median(sum(f.severity != "info" for f in found) for found in reports) <= 1
    assert max(map(len, reports)) <= 30
    assert not any(finding.id == "undecided" for found in reports for finding in found)


def test_safe_fixes_change_no_verdict_and_settle(corpus):
    fixed = 0
    for name, body in corpus.items():
        repaired = repair(Subject(parse(body)), safe=True)
        if repaired.applied:
            fixed += 1
            assert diff(parse(body), parse(repaired.robots.body)).equivalent, name
            assert not repair(Subject(parse(repaired.robots.body)), safe=True).applied, name
    assert fixed > 100


def test_blocking_ai_training_changes_nobody_else(corpus):
    named = {crawler.token for crawler in expand(["@ai-training"])}
    for name, body in corpus.items():
        if utf16_encoding(body):
            continue  # refused, with the reason: see test_generate.py
        edited = parse(change_access(parse(body), ["@ai-training"], []).robots.body)
        assert not any(edited.allows(url, token) for token in named for url in ("/", "/a")), name
        assert diff(parse(body), edited).agents() <= named, name
