"""Every proof holds, and the audit stays quiet, on real files."""

import statistics
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import product

from maycrawl import audit, diff, parse
from maycrawl.catalogue.entries import catalogue_of
from maycrawl.catalogue.lookup import expand
from maycrawl.edit.access import change_access
from maycrawl.errors import ProofError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.repair import repair
from maycrawl.protocol.formats import utf16_encoding
from maycrawl.protocol.patterns import NO_RULE, matches, ranked
from maycrawl.robots import every_crawler


def test_the_audit_is_quiet_and_always_decides(corpus):
    reports = [audit(parse(body)) for body in corpus.values()]
    assert statistics.median(sum(f.severity != "info" for f in found) for found in reports) <= 1
    assert max(map(len, reports)) <= 30
    assert not any(finding.id == "undecided" for found in reports for finding in found)


def assert_same_by_the_plain_matcher(old, new, name):
    """Not by the diff, which is what admitted the fix. The paths come from the edited rules."""

    in_order = cache(lambda policy: ranked(policy.rules))

    def verdict(policy, path):
        matching = (rule for rule in in_order(policy) if matches(rule.glob, path))
        return path == "/robots.txt" or next(matching, NO_RULE).allow

    pairs = {(old.policy(c), new.policy(c)): c for c in every_crawler(old, new)}
    for (before, after), crawler in pairs.items():
        assert old.crawl_delay(crawler) == new.crawl_delay(crawler), name
        effects = [{rule.effect for rule in policy.rules} for policy in (before, after)]
        edited = sorted(glob for _, _, glob in effects[0] ^ effects[1])[:20]
        others = sorted(glob for _, _, glob in effects[0] & effects[1] if any(glob[1:]))[:10]
        endings = ["", "x", "/x.css?x=1", *("x".join(glob) for glob in others)]
        for glob, ending in product(edited, endings):
            path = before.path_of("/" + "x".join(glob).removeprefix("/").removesuffix("x") + ending)
            assert verdict(before, path) == verdict(after, path), (name, crawler, path)
    assert old.sitemaps == new.sitemaps, name


def test_safe_fixes_change_no_verdict_and_settle(distinct_corpus):
    fixed = 0
    for name, body in distinct_corpus.items():
        repaired = repair(AuditedFile(robots := parse(body)), safe=True)
        if repaired.applied:
            fixed += 1
            assert_same_by_the_plain_matcher(robots, tidy := parse(repaired.robots.body), name)
            assert not repair(AuditedFile(tidy), safe=True).applied, name
    assert fixed > 100


def test_blocking_ai_training_changes_nobody_else(distinct_corpus):
    named = {crawler.token for crawler in expand(catalogue_of(), ["@ai-training"])}
    for name, body in distinct_corpus.items():
        if utf16_encoding(body):
            continue  # refused, with the reason: see test_generate.py
        robots = parse(body)
        edited, effect, *_ = change_access(robots, ["@ai-training"], [])
        assert not any(edited.allows(url, token) for token in named for url in ("/", "/a")), name
        assert set(filter(catalogue_of().entry, effect.agents())) <= named, name
        assert diff(robots, edited, ["*"]).equivalent, name


def test_no_fix_of_a_real_file_raises_an_equal_fault_or_loses_a_comment(corpus):
    def serious(findings, severities):
        return {finding.id for finding in findings if finding.severity in severities}

    def comments(robots):
        return Counter(line.comment.strip() for line in robots.lines if line.comment.strip())

    fixed = Counter()
    for name, body in list(corpus.items())[::5]:
        robots = parse(body)
        findings = audit(robots)
        for id in {finding.id for finding in findings if finding.fix} - {"utf-16"}:
            with suppress(ProofError):
                new = repair(AuditedFile(robots), [id]).robots
                only = ["error"] if id in serious(findings, ["error"]) else ["error", "warning"]
                assert serious(audit(new), only) <= serious(findings, only), (name, id)
                assert comments(new) >= comments(robots), (name, id)
                fixed[id] += 1
    assert min(fixed["assets-blocked"], fixed["repeated-group"]) > 5
