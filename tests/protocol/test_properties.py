import random
import re
from itertools import permutations, product

import ada_url
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import files_in, star

from maycrawl import Crawler, parse
from maycrawl.errors import InvalidURLError
from maycrawl.protocol.dialects import BOM, DIALECTS
from maycrawl.protocol.lines import RULE_KINDS, USER_AGENT
from maycrawl.protocol.patterns import matches, ranked
from maycrawl.protocol.urls import (
    is_path,
    is_plain_path,
    parts_of,
    plain_paths,
    plain_url,
    request_path,
    resolve_url,
    split_url,
)


def joined(pieces, most):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


FRAGMENTS = ["User-agent", "useragent", "Disallow", "Disalow", "Allow", ":", " ", "\t", "\v", "#"]
FRAGMENTS += ["\n", "\n", "\r", "\r\n", "*", "/", "a", "$", "\xef\xbb\xbf", "\xff", "\0"]
bodies = st.binary() | joined(FRAGMENTS, 40).map(lambda text: text.encode("latin-1"))
dialects = st.sampled_from(list(DIALECTS))


def rule_lists(pieces):
    pattern = st.tuples(st.sampled_from("///*"), joined(pieces, 5)).map("".join)
    return st.lists(st.tuples(st.sampled_from(["Allow", "Disallow"]), pattern), max_size=8)


def file_of(rules):
    return star(*(f"{field}: {pattern}" for field, pattern in rules))


simple_rules = rule_lists(list("aab/**$"))
simple_paths = st.lists(joined(list("aab/$"), 6).map("/".__add__), min_size=8, max_size=8)
AWKWARD = [*"ab/*$?.~é ^|'", "%7E", "%2A", "%24", "%c3%a9", "%2e", "%", "index.html", "robots.txt"]
AWKWARD += ["=", "%2a", "%61"]


@given(bodies | st.text(st.characters()), dialects)
def test_anything_parses(body, dialect):
    assert parse(body).allows("/robots.txt", Crawler("a", dialect))


@given(bodies)
def test_lines_join_back_to_the_input(body):
    assert b"".join(line.raw for line in parse(body).lines) == body


NEAR_MISSES = ["Disallow: /a", "Allow: /", "User-agent: a", "user-agent:b # c", "", "Disallow /a"]
NEAR_MISSES += ["Allow: /index.html", "Disallow: /%61", "Disallow: /é"]
NEAR_MISSES += [
    "Useragent: a",
    "Allowed: /",
    "Disallow: /a\f",
    "Allow: /\v",
    "Allow: /" + "a" * 16_700,
]


@given(
    st.sampled_from([b"", b"", BOM, BOM[:2]]), st.lists(st.sampled_from(NEAR_MISSES), max_size=3)
)
def test_a_reading_is_the_same_after_the_other_dialects(start, lines):
    body = start + "\n".join(["User-agent: *", *lines]).encode()
    for order in permutations(DIALECTS.values()):
        robots = parse(body)
        for dialect in order:
            shared, own = robots.reading(dialect).groups, parse(body).reading(dialect).groups
            assert shared == own
            crawler = Crawler("a", dialect.name)
            assert robots.policy(crawler).rules == parse(body).policy(crawler).rules


@given(bodies, st.sampled_from(list(DIALECTS.values())))
def test_lines_and_groups_are_one_reading(body, dialect):
    robots = parse(b"User-agent: a\n" + body)
    groups = robots.reading(dialect).groups
    read = {line.number: getattr(line, dialect.name) for line in robots.lines}
    agents = [(n, d.value) for n, d in read.items() if d and d.kind == USER_AGENT]
    rules = [(n, d.kind == "allow", d.value) for n, d in read.items() if d and d.kind in RULE_KINDS]
    assert agents == [agent for group in groups for agent in group.agents]
    assert rules == [rule for group in groups for rule in group.rule_lines(dialect)]


@given(simple_rules, simple_paths, dialects, st.randoms())
def test_rule_order_changes_no_verdict(rules, paths, dialect, dice):
    crawler = Crawler("a", dialect)
    before = parse(file_of(rules)).policy(crawler).allows_many(paths)
    dice.shuffle(rules)
    assert parse(file_of(rules)).policy(crawler).allows_many(paths) == before


def model(rules, path):
    best = (0, True)
    for field, pattern in rules:
        body, end = (pattern[:-1], r"\Z") if pattern.endswith("$") else (pattern, "")
        if re.match(".*".join(map(re.escape, body.split("*"))) + end, path):
            best = max(best, (len(pattern), field == "Allow"))
    return best[1]


@settings(max_examples=600)
@given(simple_rules, simple_paths, dialects)
def test_every_matcher_equals_the_model(rules, paths, dialect):
    crawler, expected = Crawler("a", dialect), [model(rules, path) for path in paths]
    assert [parse(file_of(rules)).allows(path, crawler) for path in paths] == expected
    policy = parse(file_of(rules)).policy(crawler)
    assert [policy.winner(path).allow for path in paths] == expected
    policy.compile()
    assert policy.allows_many(paths) == expected


@settings(max_examples=600)
@given(
    rule_lists(AWKWARD),
    st.lists(joined([*AWKWARD, "#", "\n", "\\"], 5), max_size=8),
    st.sampled_from(["", "https://example.com", "http://example.com:81", "HTTP://Example.com"]),
    dialects,
)
def test_fast_paths_equal_the_plain_matcher_on_awkward_urls(rules, tails, origin, dialect):
    crawler = Crawler("a", dialect)
    policy = parse(file_of(rules)).policy(crawler)
    urls = [f"{origin}/{tail}" for tail in tails + [pattern[1:] for _, pattern in rules]]

    def plain(url):
        path = policy.path_of(url)
        found = [rule.allow for rule in ranked(policy.rules) if matches(rule.glob, path)]
        return path == "/robots.txt" or not found or found[0]

    expected = [plain(url) for url in urls]
    for url, path in zip(urls, plain_paths(urls).paths, strict=True):
        assert not path or path == request_path(url)
    assert [parse(file_of(rules)).allows(url, crawler) for url in urls] == expected
    policy.compile()
    assert [policy.allows(url) for url in urls] == expected
    assert policy.allows_many(urls) == expected


@pytest.mark.parametrize("rules", [3, 300, 2100])
def test_a_policy_answers_alike_through_each_of_its_stages(rules):
    """It moves from its shortlist to an index and then to one expression, in mid-crawl."""
    dice = random.Random(rules)

    def word(letters, most):
        return "/" + "".join(dice.choices(letters, k=dice.randint(2, most)))

    letters = "abc/=" if rules > 2000 else "abc/=**"
    lines = [(dice.choice(["Allow", *["Disallow"] * 30]), word(letters, 9)) for _ in range(rules)]
    paths = [word("abc/=", 7) for _ in range(40)]
    expected = [model(lines, path) for path in paths]
    policy = parse(file_of(lines)).policy("Foo")
    while policy._compiled is None:
        assert list(map(policy.allows, paths)) == expected
    assert list(map(policy.allows, paths)) == expected


def test_real_links_get_the_plain_matchers_verdict():
    files = files_in("links")
    for name in (name for name in files if name.endswith("robots.txt")):
        links = files[name.replace("robots.txt", "links.txt")].decode().splitlines()
        for dialect in DIALECTS:
            fast, plain = (parse(files[name]).policy(Crawler("a", dialect)) for _ in range(2))
            assert list(map(fast.allows, links)) == [plain.winner(url).allow for url in links], name


def test_skipping_clean_up_changes_no_url():
    tails = [chr(code) for code in range(128)] + [f"%{code:02X}" for code in range(256)]
    for tail in tails:
        for url in (f"https://a.example/{tail}/b", f"https://a.example/a?{tail}b"):
            sent = ada_url.normalize_url(url).partition("#")[0].removeprefix("https://a.example")
            assert request_path(url) == sent


def test_a_path_is_plain_to_a_policy_just_when_it_is_to_a_list():
    pieces = [*map(chr, range(128)), "%20", "%2E", "%2e", "%41", "/.", "/..", "./", ".a"]
    for pair in product(pieces, ["", ".", "/", "/.", "a", "%20", "\n"]):
        for path in ("/" + "".join(pair), "/a" + "".join(reversed(pair))):
            assert bool(is_plain_path(path)) == bool(plain_url(path) and "/." not in path), path


@pytest.mark.parametrize("seed", range(20))
def test_the_index_of_a_crowded_file_equals_the_model(seed):
    """Over 100 rules with one head are filed by pieces of their words."""
    dice = random.Random(seed)

    def word(least, most):
        return "".join(dice.choices("abc/", k=dice.randint(least, most)))

    def pattern():
        runs = [word(3 - (dice.random() < 0.03), 7) for _ in range(dice.randint(1, 2))]
        return dice.choice(["/*", "/*", "/a*"]) + "*".join(runs) + dice.choice(["", "", "$"])

    rules = [(dice.choice(["Allow", "Disallow"]), pattern()) for _ in range(330)]
    paths = ["/" + word(0, 12) for _ in range(100)]
    policy = parse(file_of(rules)).policy("Foo")
    assert any(bucket.by_piece for bucket in policy.index.starting("/a"))
    expected = [model(rules, path) for path in paths]
    assert [policy.winner(path).allow for path in paths] == expected
    policy.compile()
    assert policy.allows_many(paths) == expected


HOST_PIECES = [
    "https://",
    "http://",
    "a",
    "xn--",
    "xn--a",
    ".",
    ".",
    "com",
    "0x",
    "1",
    "-",
    "/",
    "A",
]


@settings(max_examples=600)
@given(joined(HOST_PIECES, 6))
@example("xn--a.com")
@example("https://a.0x1")
def test_a_home_page_is_split_as_the_url_standard_does(text):
    def by_the_standard():
        try:
            return parts_of(resolve_url(text))
        except InvalidURLError:
            return None

    try:
        found = split_url(text)
    except InvalidURLError:
        found = None
    assert is_path(text) or found == by_the_standard()


ORIGINS = ["", "https://a.example", "https://a.example.org", "https://a.example:81", "a.example"]
ENDS = ["", "/", "/a", "/.a", "/./b", "/%61", "/%20", "/a b", "/é", "/\0", "/a\nb", "/b#/a", "?a"]
mixed_urls = st.lists(st.tuples(st.sampled_from(ORIGINS), st.sampled_from(ENDS)).map("".join))


@settings(max_examples=400)
@given(mixed_urls)
def test_a_list_has_the_plain_paths_that_each_of_its_urls_has(urls):
    each = [found[1] if (found := plain_url(url)) and "/." not in url else "" for url in urls]
    paths, odd, start = plain_paths(urls)
    assert paths == ([""] * len(urls) if "\n" in "".join(urls) else each)
    assert odd == [position for position, path in enumerate(paths) if not path]
    starts = {url.removesuffix(path) for url, path in zip(urls, paths, strict=True) if path}
    assert start is None or starts <= {start}


@settings(max_examples=400)
@given(mixed_urls, st.sampled_from(["", "/a", "/b", "/*b", "/*?a", "/*=", "*.org"]), dialects)
def test_no_verdict_depends_on_the_urls_asked_before(urls, pattern, dialect):
    def answer(policy, url):
        try:
            return policy(url)
        except InvalidURLError:
            return None

    policy = parse(f"User-agent: *\nDisallow: {pattern}").policy(Crawler("a", dialect))
    exact = [answer(lambda url: policy.winner(url).allow, url) for url in urls]
    fresh = parse(f"User-agent: *\nDisallow: {pattern}").policy(Crawler("a", dialect))
    assert [answer(fresh.allows, url) for url in urls] == exact
