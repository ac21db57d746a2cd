"""The overlay method against brute force over a small alphabet."""

import itertools
import random

import pytest
from support import cases, star

from maycrawl import Crawler, UndecidedError, diff, parse
from maycrawl.proofs.diff import changes_access
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover
from maycrawl.proofs.witness import contains, is_sendable
from maycrawl.protocol.patterns import matches, to_glob

ALPHABETS = {
    "plain": (list("ab/"), list("ab/x"), 5),
    "escapes": (["~", "%7E", "%2A", "%24", "$"], ["~", "%7E", "*", "%2A", "$", "%24", "x"], 3),
    "query": (list("?{'./"), list("?{'./x"), 4),
    "index": (["index.htm", "/", "robots.txt"], ["index.htm", "/", "robots.txt", "x"], 4),
}
each_setting = pytest.mark.parametrize(
    ("alphabet", "dialect"), list(itertools.product(ALPHABETS, ["google", "rfc9309"]))
)


def all_paths(alphabet):
    _, pieces, most = ALPHABETS[alphabet]
    sizes = range(most + 1)
    return ["/" + "".join(p) for size in sizes for p in itertools.product(pieces, repeat=size)]


def random_pattern(dice, alphabet):
    middle = dice.choices([*ALPHABETS[alphabet][0], "*", "*"], k=dice.randint(0, 4))
    return dice.choice("///*") + "".join(middle) + dice.choice(["", "", "$"])


def random_rules(dice, alphabet, most=5):
    fields = dice.choices(["Allow", "Disallow"], k=dice.randint(1, most))
    return [f"{field}: {random_pattern(dice, alphabet)}" for field in fields]


def verdicts(robots, crawler, paths):
    return robots.policy(crawler).allows_many(paths)


@each_setting
def test_diff_misses_nothing_and_every_example_flips(alphabet, dialect):
    dice, crawler, paths = random.Random(3), Crawler("a", dialect), all_paths(alphabet)
    outcomes = set()
    for _ in range(150):
        rules = random_rules(dice, alphabet)
        changed = dice.sample(rules, len(rules) - dice.randint(0, 1))
        changed += random_rules(dice, alphabet, 2)[: dice.randint(0, 2)]
        old, new = parse(star(*rules)), parse(star(*changed))
        pairs = zip(verdicts(old, crawler, paths), verdicts(new, crawler, paths), strict=True)
        expected = {"opened" if after else "blocked" for before, after in pairs if before != after}
        changes = diff(old, new, [crawler]).changes
        assert {change.direction for change in changes} >= expected, (rules, changed)
        for change in changes:
            before, after = (side.explain(change.example, crawler) for side in (old, new))
            assert (before.line, after.line) == (change.old_line, change.new_line)
            assert before.allowed != after.allowed == (change.direction == "opened")
            assert is_sendable(old.policy(crawler).dialect, change.example)
        outcomes.add(bool(changes))
    assert outcomes == {True, False}


@each_setting
def test_a_pattern_has_a_witness_whenever_brute_force_finds_one(alphabet, dialect):
    dice = random.Random(4)
    sent = set(map(parse("").policy(Crawler("a", dialect)).path_of, all_paths(alphabet)))
    for _ in range(100):
        policy = parse(star(*random_rules(dice, alphabet))).policy(Crawler("a", dialect))
        glob = to_glob(random_pattern(dice, alphabet))
        seen = set(policy.allows_many(p for p in sent - {"/robots.txt"} if matches(glob, p)))
        for allowed in (True, False):
            witness = Prover(policy, Budget()).witness(glob, allowed)
            assert witness or allowed not in seen, (policy.rules, glob)
            if witness:
                assert matches(glob, witness.path) and policy.allows(witness.path) == allowed


def test_a_rule_is_needed_exactly_when_removing_it_changes_something():
    dice, crawler = random.Random(5), Crawler("a")
    for _ in range(300):
        rules = random_rules(dice, "plain")
        robots = parse(star(*rules))
        prover = Prover(robots.policy(crawler), Budget())
        last = next(rule for rule in prover.policy.rules if rule.line == len(rules) + 1)
        same = diff(robots, parse(star(*rules[:-1])), [crawler]).equivalent
        assert (prover.needed(last, ()) is None) == same, rules


def test_containment_is_never_claimed_falsely():
    dice, paths, claims = random.Random(6), all_paths("plain"), 0
    for _ in range(1000):
        outer, inner = (to_glob(random_pattern(dice, "plain")) for _ in range(2))
        if contains(outer, inner):
            claims += 1
            assert all(matches(outer, path) for path in paths if matches(inner, path))
    assert claims > 100


@pytest.mark.parametrize("case", cases("diff"), ids=lambda case: case["id"])
def test_shared_case(case):
    result = diff(parse(case["old"]), parse(case["new"]))
    for agent, directions in case["directions"].items():
        token = "*" if agent == "ExampleBot" else agent
        assert {c.direction for c in result.changes if token in c.agents} == set(directions)


@pytest.mark.parametrize(
    ("pattern", "example"),
    [
        ("/checkout/", "/checkout/"),
        ("/*.pdf$", "/page.pdf"),
        ("/*?sort=", "/page?sort=1"),
        ("/*&sort=", "/page?id=1&sort=1"),
        ("/*utm_source=", "/page?utm_source=1"),
        ("/*/print", "/page/print"),
        ("/menü", "/men%C3%BC"),
    ],
)
def test_examples_look_like_urls(pattern, example):
    assert diff(parse(""), parse(star(f"Disallow: {pattern}"))).changes[0].example == example


def test_a_rule_that_no_crawler_could_send_changes_nothing():
    assert diff(parse(""), parse(star("Disallow: /a b", "Disallow: /a/../b"))).equivalent


def test_past_the_budget_the_answer_is_undecided():
    wide, narrow = "Disallow: /" + "*a" * 30, "Allow: /" + "*b" * 40
    old, new = parse(star(wide, narrow + "*")), parse(star(wide, narrow))
    with pytest.raises(UndecidedError, match="lines 2-3"):
        diff(old, new, budget=Budget(100_000))


def test_a_rule_that_another_covers_only_in_part_is_needed():
    policy = parse(star("Disallow: /*/a*", "Disallow: */a", "Allow: /x")).policy("Foo")
    [wider] = [rule for rule in policy.rules if rule.line == 3]
    assert Prover(policy, Budget()).needed(wider, ()) == "/a"


@pytest.mark.parametrize("token", ["Googlebot", "GPTBot"])
def test_the_quick_proof_sees_a_change_beside_a_harmless_edit(token):
    old = "User-agent: Googlebot\nDisallow: /a\n\nUser-agent: GPTBot\nDisallow: /a\n"
    harmless = old.replace("/a\n", "/a\nDisallow: /a/b\n")
    assert not changes_access(parse(old), parse(harmless))
    assert changes_access(parse(old), parse(f"{harmless}User-agent: {token}\nDisallow: /c"))


def test_a_single_blank_line_is_enough_to_explain_a_joined_group():
    old = parse("User-agent: Bingbot\nAllow: /\n\nUser-agent: GPTBot\nDisallow: /")
    new = parse("User-agent: Bingbot\n\nUser-agent: GPTBot\nDisallow: /")
    assert "is joined to that of GPTBot" in diff(old, new).changes[0].cause
