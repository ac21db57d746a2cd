import csv
import gzip
import json
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from support import CORPUS, cases, star

import maycrawl
from maycrawl import Crawler, parse
from maycrawl.protocol.index import RuleIndex
from maycrawl.protocol.urls import without_password


def verdicts_by_every_matcher(body, agent, url):
    scanned, hot = parse(body), parse(body).policy(agent)
    hot.compile()
    return {
        scanned.allows(url, agent),
        scanned.explain(url, agent).allowed,
        hot.allows(url),
        hot.allows_many([url])[0],
    }


@pytest.mark.parametrize("case", cases("verdicts"), ids=lambda case: case["id"])
def test_shared_case(case):
    for agent in case["agents"]:
        for key, expected in (("allowed", True), ("blocked", False)):
            for url in case[key]:
                assert verdicts_by_every_matcher(case["robots"], agent, url) == {expected}, url


@pytest.mark.usefixtures("corpus")
def test_googles_compliance_suite():
    lines = (CORPUS / "google-compliance.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == 139
    for case in map(json.loads, lines):
        body, crawler = case["robots_latin1"].encode("latin-1"), Crawler(case["agent"], "google")
        assert verdicts_by_every_matcher(body, crawler, case["url"]) == {case["allowed"]}, case


def test_googles_verdicts_on_the_corpus(corpus):
    asked = defaultdict(dict)
    with gzip.open(CORPUS / "google-verdicts.tsv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    assert len(rows) == 151_026
    for name, agent, path, allowed in rows:
        asked[name, agent][path] = allowed == "1"
    for (name, agent), expected in asked.items():
        policy = parse(corpus[name]).policy(Crawler(agent, "google"))
        assert {path: policy.allows(path) for path in expected} == expected, (name, agent)
        policy.compile()
        assert policy.allows_many(expected) == list(expected.values()), (name, agent)


@pytest.mark.parametrize(
    ("body", "url", "google", "rfc9309"),
    [
        (star("Disalow: /a"), "/a", False, True),
        (star("Disallow /a"), "/a", False, True),
        (star("Disallow /a b"), "/a", True, True),
        ("User agent: *\nDisallow: /a", "/a", False, True),
        (star("Disallow: /", "Allow: /d/index.html"), "/d/", True, False),
        (star("Disallow: /", "Allow: /index.html"), "/", True, False),
        (star("Disallow: /%7Ea"), "/~a", True, False),
        (star("Disallow: /a%2A"), "/a*", True, False),
        (star("Disallow: /a%2a"), "/a%2A", False, False),
        (star("Disallow: /a%24b%24"), "/a$b%24", True, False),
        (star("Disallow: /a$b"), "/a%24b", True, True),
        (star("Disallow: /*%"), "/a$*", True, True),
        (star("Disallow: /a%2Fb"), "/a/b", True, True),
        ("User-agent: Foo2\nDisallow: /", "/", False, True),
        ("User-agent: foo/1.2\nDisallow: /", "/", False, False),
        ("User-agent: Foobar\nDisallow: /", "/", True, True),
        (star("Disallow: /" + "a" * 17_000), "/" + "a" * 16_700, False, True),
        (b"\xef\xbbUser-agent: *\nDisallow: /", "/", False, True),
        (b"User-agent: *\rDisallow: /\xe9\r", "/%e9", False, False),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_dialects(body, url, google, rfc9309):
    assert verdicts_by_every_matcher(body, Crawler("Foo", "google"), url) == {google}
    assert verdicts_by_every_matcher(body, Crawler("Foo"), url) == {rfc9309}
    assert (parse(body).explain(url, "Foo").disputed_line is not None) == (google != rfc9309)


def test_only_the_first_512000_bytes_count():
    start = star("Disallow: /early")
    tail = "\nDisallow: /ab"
    robots = parse(start + "#" * (512_000 - len(start) - len(tail)) + tail + "c\nDisallow: /late")
    assert robots.policy("Foo").allows_many(["/early", "/abz", "/late"]) == [False, False, True]


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("example.com/page", "/page"),
        ("localhost:3000", "/"),
        ("https://example.com?a", "/?a"),
        ("https://example.com/a?#b", "/a?"),
        ("https://user:pw@example.com/a", "/a"),
        ("//a/b", "//a/b"),
        ("/a/%2e%2E/b\\c", "/b/c"),
        (" /a\t b\n", "/a%20b"),
        ("/it's?it's", "/it's?it%27s"),
        ("bücher.example/ü", "/%C3%BC"),
    ],
)
def test_a_url_is_judged_as_a_browser_sends_it(url, path):
    assert parse("").policy("Googlebot").path_of(url) == path


@pytest.mark.parametrize("url", ["", "shoes", "shoes.html", "admin/x", "mailto:a@b.c", "http://"])
def test_what_is_no_url_gets_no_verdict(url):
    with pytest.raises(maycrawl.InvalidURLError):
        parse("").allows(url, "Googlebot")


@pytest.mark.parametrize(
    "url", ["/a:b@c", "https://a.example/@me", "a.example:81/b@2x.png", "http://[::1]/a:b?c=d@e"]
)
def test_an_at_sign_after_the_host_is_no_password(url):
    assert without_password(url) == url


def test_explain_names_group_and_line():
    robots = parse(star("Disallow: /a") + "\nUser-agent: googlebot\nDisallow: /b # why\n")
    verdict = robots.explain("/b", "Applebot")
    assert verdict[2:8] == (False, "rule", "Googlebot", "fallback", 5, "Disallow: /b")
    assert robots.explain("/a", "AdsBot-Google")[2:6] == (True, "no-group", None, "none")
    assert robots.explain("/a", "__usage_ai-training").reason == "no-preference"
    assert not robots.allows("/a", "Perplexity-User"), "the file still asks it to follow *"
    assert [rule.line for rule in robots.unread("/a", "Googlebot")] == [2]


def test_crawl_delay_belongs_to_the_agents_above_it():
    robots = parse("User-agent: a\nCrawl-delay: 5\nUser-agent: b\nCrawl-delay: .5\nDisallow: /x\n")
    assert [robots.crawl_delay(agent) for agent in "abc"] == [5, 0.5, None]
    assert parse("User-agent: Яндекс\nCrawl-delay: 3\nDisallow:").crawl_delay("Яндекс") == 3


def test_a_thousand_wildcards_do_not_backtrack():
    body = star("Disallow: /" + "*a" * 1000 + "*b$", "Disallow: /" + "*a" * 999 + "*ab*c")
    assert verdicts_by_every_matcher(body, "Foo", "/cb" + "a" * 8000) == {True}
    assert verdicts_by_every_matcher(body, "Foo", "/" + "a" * 8000 + "b") == {False}


def test_prefixes_nested_too_deep_to_compile_still_answer():
    body = star(*(f"Disallow: /{'a' * size}b" for size in range(900)))
    assert verdicts_by_every_matcher(body, "Foo", "/" + "a" * 800 + "b") == {False}


def test_files_and_policies_cross_processes():
    robots = parse(star("Disallow: /a"))
    robots.policy("Foo").compile()
    assert pickle.loads(pickle.dumps(robots)).explain("/a", "Foo").line == 2
    assert not pickle.loads(pickle.dumps(parse("", status=503).policy("Foo"))).allows("/")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert list(pool.map(robots.policy("Foo").allows, ["/a", "/b"])) == [False, True]


def test_threads_share_a_policy_while_it_warms_up():
    policy = parse(star("Disallow: /*7$", "Allow: /1*7$")).policy("Foo")
    urls = [f"/{number}" for number in range(3000)]
    expected = [not url.endswith("7") or url.startswith("/1") for url in urls]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda _: [policy.allows(url) for url in urls], range(8))
    assert list(answers) == [expected] * 8


def test_importing_loads_no_cli_http_or_web_library():
    code = "import sys, maycrawl; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"click", "httpx2", "starlette", "pyexpat", "ada_url", "asyncio"} & set(loaded)


def test_threads_that_index_a_policy_at_once_get_the_very_same_rules(monkeypatch):
    """Proofs tell rules apart by identity, so a second index would hide a change from a diff."""
    policy, both_have_begun = parse(star("Disallow: /a")).policy("Googlebot"), threading.Barrier(2)

    def index_together(rules):
        both_have_begun.wait(10)
        return RuleIndex(rules)

    monkeypatch.setattr("maycrawl.protocol.policy.RuleIndex", index_together)
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: policy.winner("/a"), range(2))
    assert one is other
