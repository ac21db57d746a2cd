import gzip
import json

import pytest
from support import PROJECT, star

V1 = PROJECT / "tests" / "crawling" / "crawl-v1.jsonl"
SITE = "https://shop.example"
LIVE = star("Disallow: /cart/")
DRAFT = star("Disallow: /cart/", "Disallow: /static/")


@pytest.fixture
def saved(cli, crawl, new_site):
    site = new_site(LIVE)
    head = "<link rel=stylesheet href=/static/a.css><p>"
    site.page("/", head, "/a", "/hidden", "/cart/", "/logout", "/login", "/copy")
    site.page("/login")
    site.page("/copy", "<link rel=canonical href=/a>")
    site.page("/a", head)
    site.page("/hidden", "<meta name=robots content=noindex>")
    site.serve("/static/a.css")
    assert crawl(site, "--save", "site.crawl").code == 0
    site.requests.clear()
    cli.write("robots.txt", LIVE)
    cli.write("draft.txt", DRAFT)
    yield site
    assert not site.requests


EVIDENCE = ["--crawl", "site.crawl"]


@pytest.mark.usefixtures("saved")
def test_it_is_evidence_for_each_command_with_no_network(cli):
    assert (
        "a stylesheet that 2 pages load" in cli("diff", "robots.txt", "draft.txt", *EVIDENCE).words
    )
    run = cli(
        "check", "--robots", "draft.txt", "--agent", "Googlebot", *EVIDENCE, "--format", "json"
    )
    assert run.json["summary"][0]["blocked_weights"] == {"inlinks": 3}
    run = cli("audit", "draft.txt", *EVIDENCE, "--format", "json")
    assert (run.code, run.findings["resource-blocked"]["lines"]) == (1, [3])
    assert cli("audit", "robots.txt", *EVIDENCE, "--fail-on", "warning").code == 0
    assert cli("init", "robots.txt", *EVIDENCE).code == 0
    assert b"/static/a.css" in cli.read("maycrawl.toml")
    assert b"/log" not in cli.read("maycrawl.toml")


def test_a_crawl_of_empty_shells_says_so_as_evidence(cli, crawl, new_site):
    site = new_site(LIVE)
    site.page("/", "<div id=app></div><script src=/app.js></script>")
    crawl(site, "--save", "a.crawl")
    assert "--render" in cli("test", "--robots", site.url, "--crawl", "a.crawl").err


@pytest.mark.usefixtures("saved")
@pytest.mark.parametrize(
    ("rule", "code"),
    [("/static/", 1), ("/a", 1), ("/hidden", 0), ("/log", 0), ("/copy", 0), ("/cart", 0)],
)
def test_the_gate_requires_only_what_the_site_wants_in_search(cli, rule, code):
    draft = cli.write("draft.txt", star(f"Disallow: {rule}"))
    assert cli("test", "--robots", draft, *EVIDENCE).code == code


def test_no_secret_is_saved(cli, crawl, new_site):
    site = new_site(star())
    site.page(
        "/",
        "<meta name=csrf-token content=hush1><p>hush2",
        "/a?page=2&access_token=hush3",
        "/b;jsessionid=hush4",
        "/preview/hush5-hush5",
        site.url.replace("//", "//me:hush6@") + "/c",
        set_cookie="id=hush7",
    )
    start = site.url.replace("//", "//me:hush8@") + "/"
    crawl(start, "--header", "X-Preview: hush5-hush5", "--save", "a.crawl.gz")
    text = gzip.decompress(cli.read("a.crawl.gz")).decode()
    assert ("hush" in text, "/a?page=2&access_token=***" in text) == (False, True)
    assert cli("check", "--crawl", "a.crawl.gz", "--robots", site.url).code == 0


def test_saving_loses_nothing(cli, crawl, new_site):
    site = new_site(star())
    site.page("/")
    assert crawl(site, "--save", cli.write("robots.txt", LIVE)).code == 2
    assert crawl(site, "--save", "nowhere/a.crawl").code == 2
    assert (cli.read("robots.txt"), site.requests) == (LIVE.encode(), [])
    crawl(site, "--save", "a.crawl")
    before = cli.read("a.crawl")
    site.serve("/", status=404)
    assert (crawl(site, "--save", "a.crawl").code, cli.read("a.crawl")) == (2, before)


def test_version_1_opens_whole(cli):
    draft = cli.write("draft.txt", star("Disallow: /static/", "Disallow: /de/", "Disallow: /old"))
    run = cli("check", "--robots", draft, "--agent", "Googlebot", "--crawl", V1, "--format", "json")
    assert {row["url"].removeprefix(SITE): row["weight"] for row in run.json["results"]} == {
        "/": 0,
        "/mugs/": 1,
        "/moved": 1,
        "/old/": 0,
        "/de/": 1,
        "/cart/": 2,
        "/static/shop.css": 2,
        "/static/shop.woff2": 2,
        "/app.js": 1,
        "/static/app.js": 1,
    }
    findings = cli("audit", draft, "--crawl", V1, "--format", "json").findings
    assert {"resource-blocked", "hreflang-blocked", "noindex-hidden", "redirect-blocked"} <= set(
        findings
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[:-1], "ends too soon"),
        (lambda rows: [rows[0] | {"version": 3}], "needs a later maycrawl"),
        (lambda rows: [*rows[:-1], rows[-1] | {"pages": [[0, 99]]}], "does not hold"),
        (lambda rows: rows[1:], "is no saved crawl"),
    ],
)
def test_a_damaged_one_is_refused_with_its_cause(cli, change, cause):
    rows = change(list(map(json.loads, V1.read_text().splitlines())))
    name = cli.write("a.crawl", "\n".join(map(json.dumps, rows)))
    run = cli("test", "--robots", cli.write("robots.txt", LIVE), "--crawl", name)
    assert (run.code, cause in run.words, "a.crawl" in run.err) == (2, True, True)


def test_version_2_opens_whole(cli):
    draft = cli.write("draft.txt", star("Disallow: /mugs/", "Disallow: /*token=Zq"))
    run = cli("audit", draft, "--crawl", V1.with_name("crawl-v2.jsonl"), "--format", "json")
    assert run.findings["resource-blocked"]["example"] == "https://cdn.example/fonts/a.woff2"
    assert run.findings["sitemap-urls-blocked"]["example"] == "/mugs/"
    gaps = {gap["code"]: gap["examples"] for gap in run.json["not_checked"]}
    assert (run.code, gaps) == (
        2,
        {
            "scripts": [],
            "firewall": [],
            "refused": [f"{SITE}/members/"],
            "blocked": [f"{SITE}/cart/"],
            "masked": [f"{SITE}/share?token=***"],
        },
    )
