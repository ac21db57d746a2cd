"""A long list is judged by short cuts, each of which must equal one URL at a time."""

import csv
import io
import json
import random
from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from maycrawl import Crawler, parse
from maycrawl.proofs.differences import Flips
from maycrawl.protocol import sieve
from maycrawl.protocol.dialects import GOOGLE
from maycrawl.protocol.urls import request_path
from maycrawl.site.fates import Fates
from maycrawl.site.tally import Judge

PIECES = [*"aab//**$?&=~é", "%7E", "%2A", "%61", "index.html", "robots.txt"]
CRAWLERS = [Crawler("a", "google"), Crawler("b", "rfc9309")]


def texts(most):
    return st.lists(st.sampled_from(PIECES), max_size=most).map("".join)


FIELDS = ["Allow: /", "Disallow: /", "Disallow: *", "Disallow: ", "Disalow: /", "Content-Usage: /"]
lines = st.one_of(
    st.tuples(st.sampled_from(FIELDS), texts(4)).map(
        lambda pair: "".join(pair) + " train-ai=n" * pair[0].startswith("Content")
    ),
    st.sampled_from(["User-agent: a", "User-agent: b", "User-agent: __usage_ai-training"]),
)
files = st.lists(lines, max_size=9).map(lambda some: parse("\n".join(["User-agent: *", *some])))
path_lists = st.lists(
    texts(4).map(lambda t: GOOGLE.normalise(request_path(f"/{t}"))), min_size=12, max_size=12
)


@pytest.fixture(scope="module", autouse=True)
def compiled_at_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sieve, "_PATHS_AT_LEAST", 1)
        patch.setattr(sieve, "_PATHS_PER_RULE", 0)
        yield


@settings(max_examples=300)
@example(parse("User-agent: *\nDisalow: /*zzzz\nAllow: /%61"), ["/azzzz%20", "/%61zzzz%20"])
@given(files, path_lists)
def test_paths_of_one_fate_get_one_answer(robots, paths):
    answers = {}
    for fate, path in zip(Fates(robots, CRAWLERS).of(paths), paths, strict=True):
        answer = [(robots.explain(path, c)[1:], robots.preferences(path, c)) for c in CRAWLERS]
        assert answers.setdefault(fate, answer) == answer


@example(parse("User-agent: *\nDisallow: ?\nDisallow: /b"), ["/a", "/b"])
@given(files, path_lists)
def test_the_totals_are_those_of_each_path(robots, paths):
    by_rule, blocked, disputed = Judge(robots, CRAWLERS).judge(paths)
    verdicts = [robots.explain_each(path, CRAWLERS) for path in paths]
    assert blocked == [n for n, each in enumerate(verdicts) if not all(v.allowed for v in each)]
    assert disputed == [n for n, each in enumerate(verdicts) if any(v.disputed_line for v in each)]
    for at, crawler in enumerate(CRAWLERS):
        found = {
            n: rule.line for rule, same in by_rule[robots.policy(crawler)].items() for n in same
        }
        assert found == {
            n: each[at].line for n, each in enumerate(verdicts) if not each[at].allowed
        }


@given(files, files, path_lists, st.sampled_from(CRAWLERS))
def test_flips_are_all_found(old, new, paths, crawler):
    flipped = [n for n, p in enumerate(paths) if old.allows(p, crawler) != new.allows(p, crawler)]
    assert Flips(old.policy(crawler), new.policy(crawler)).among(paths) == flipped


def test_many_wildcards_that_share_a_scan_still_match():
    words = [f"/w{number}" for number in range(9)]
    rules = [*(f"/*/x*{word}" for word in words), *(f"/*?*{word[1:]}=" for word in words), "/*&b"]
    policy = parse("\n".join(["User-agent: *", *(f"Disallow: {r}" for r in rules)])).policy("a")
    paths = [
        f"/a{start}{word}{end}"
        for start in ("", "/x", "?")
        for word in words
        for end in ("", "=", "&b")
    ]
    expected = [policy.winner(path).allow for path in paths]
    policy.compile()
    assert policy.allows_many(paths) == expected
    assert 0 < sum(expected) < len(paths)


@pytest.mark.parametrize("weighed", [False, True])
def test_rows_of_a_long_list_equal_those_of_each_url(cli, weighed):
    dice, text = (
        random.Random(30),
        "User-agent: *\nDisallow: /a\nAllow: /a*b\nUser-agent: GPTBot\nDisallow: /\n",
    )
    names = ["a", "b", "c", "é", ",", ";=1", "%7e", "?x=1", "/."]
    urls = [f"https://a.example/{''.join(dice.choices(names, k=3))}{n % 900}" for n in range(9000)]
    table = "URL\tClicks\n" + "".join(f"{url}\t{1 + len(url) % 3}\n" for url in urls)
    cli.write("urls", table if weighed else "\n".join(urls))
    check = [
        "check",
        "--robots",
        cli.write("robots.txt", text),
        "--urls",
        "urls",
        "--agent",
        "Googlebot,GPTBot",
    ]
    robots, firsts, clicks = parse(text), {}, Counter()
    for url in urls:
        clicks[firsts.setdefault(GOOGLE.normalise(request_path(url)), url)] += 1 + len(url) % 3
    verdicts = [
        robots.explain(url, agent) for url in firsts.values() for agent in ("Googlebot", "GPTBot")
    ]
    rows = json.loads(cli(*check, "--format", "json").out)["results"]
    assert [(r["url"], r["agent"], r["allowed"], r["line"], r["weight"]) for r in rows] == [
        (v.url, v.agent, v.allowed, v.line, clicks[v.url] if weighed else None) for v in verdicts
    ]
    cells = csv.DictReader(io.StringIO(cli(*check, "--format", "csv").out))
    assert [(c["url"], c["agent"], c["line"], c["weight"]) for c in cells] == [
        (
            r["url"].replace(";=", ";'="),
            r["agent"],
            str(r["line"] or ""),
            str(r["weight"]) * weighed,
        )
        for r in rows
    ]
