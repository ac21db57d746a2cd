"""Real files after the slips that people make, and what a fault of ours may cost."""

import os
import random

import pytest
from support import star

from maycrawl import audit, diff, parse
from maycrawl.app.survey import judge
from maycrawl.errors import ProofError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.edit_review import review
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.repair import repair

REPEATED_BLOCK = star("Disallow: /", "Allow: /blog/", "Disallow: /")


def pasted_twice(lines, dice, others):
    return lines + lines


def repeated(lines, dice, others):
    for line in dice.choices(lines, k=3):
        lines.insert(dice.randrange(len(lines) + 1), line)
    return lines


def dropped(lines, dice, others):
    return [line for line in lines if dice.random() > 0.2]


def swapped(lines, dice, others):
    for _ in range(3):
        a, b = dice.randrange(len(lines)), dice.randrange(len(lines))
        lines[a], lines[b] = lines[b], lines[a]
    return lines


def joined(lines, dice, others):
    return lines + dice.choice(others).splitlines()


def shut_twice(lines, dice, others):
    return [
        b"User-agent: *",
        b"Disallow: /",
        b"Allow: /blog/",
        *lines,
        b"User-agent: *",
        b"Disallow: /",
    ]


@pytest.mark.parametrize("slip", [pasted_twice, repeated, dropped, swapped, joined, shut_twice])
def test_no_slip_stops_an_audit_a_diff_or_a_fix(corpus, corpus_2025, slip):
    bodies = [body for body in (corpus | corpus_2025).values() if 2 < body.count(b"\n") < 80]
    dice = random.Random(slip.__name__)
    for body in dice.choices(bodies, k=int(os.environ.get("MUTATIONS", 15))):
        old, new = parse(body), parse(b"\n".join(slip(body.splitlines(), dice, bodies)))
        findings = audit(new)
        assert not review(AuditedFile(old), AuditedFile(new), []).faults
        for change in diff(old, new).changes:
            agent = change.agents[0]
            assert old.allows(change.example, agent) != new.allows(change.example, agent)
        assert repair(AuditedFile(new), safe=True).diff.equivalent
        for id in {finding.id for finding in findings if finding.fix}:
            try:
                mended = repair(AuditedFile(new), [id])
            except ProofError:
                continue
            directions = {change.direction for change in mended.diff.changes}
            assert CHECKS[id].fix_may is None or directions <= {CHECKS[id].fix_may}


def test_a_repeated_block_of_the_whole_site(cli):
    cli.write("old.txt", star())
    cli.write("new.txt", REPEATED_BLOCK)
    assert cli("audit", "new.txt", "--format", "json").findings["assets-blocked"]["lines"] == [2, 4]
    assert cli("diff", "old.txt", "new.txt").code == 1


@pytest.fixture
def faulty_check(monkeypatch):
    def find(audited):
        return iter([1 / 0]) if b"/boom" in audited.robots.body else iter(())

    monkeypatch.delenv("MAYCRAWL_DEBUG")
    monkeypatch.setitem(CHECKS, "assets-blocked", CHECKS["assets-blocked"](find))
    judge.judge_for.cache_clear()


def test_a_fault_in_one_check_costs_only_that_check(cli, faulty_check):
    cli.write("robots.txt", star("Disallow: /boom", "Disallow: /"))
    run = cli("audit", "robots.txt", "--format", "json", may_fail=True)
    assert (run.code, run.json["problems"][0]["code"]) == (2, "internal-error")
    assert "assets-blocked" in run.findings["check-failed"]["message"]
    assert "site-blocked" in run.findings
    compared = cli(
        "diff", cli.write("old.txt", star()), "robots.txt", "--format", "json", may_fail=True
    )
    assert compared.code == 1 and "did not finish" in compared.json["warnings"][0]


@pytest.mark.parametrize("place", ["check", "verdict"])
def test_a_fault_at_one_site_costs_only_that_row(cli, faulty_check, monkeypatch, place):
    if place == "verdict":
        monkeypatch.setattr(judge, "_note", lambda robots: 1 / 0 if b"boom" in robots.body else "")
    cli.write("sites/a.example", star("Disallow: /boom"))
    cli.write("sites/b.example", star("Disallow: /"))
    run = cli("survey", "--files", "sites", "--audit", "--format", "json", may_fail=True)
    rows = {row["site"]: row for row in run.json["sites"]}
    assert (run.code, "https://a.example" in run.json["errors"][0]) == (2, True)
    assert "site-blocked" in rows["https://b.example"]["findings"]
    standing = rows["https://a.example"]["access"]["Googlebot"]
    assert standing == ("partly blocked" if place == "check" else "undecided")
