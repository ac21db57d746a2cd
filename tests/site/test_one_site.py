"""Every command judges the same site, with the same drafts and evidence."""

import itertools
import random

import pytest
from shop_logs import BROWSER, line
from support import star

from maycrawl import audit, parse


def serious(run):
    return {(f["id"], f["severity"]) for f in run.json["findings"] if f["severity"] != "info"}


def as_json(cli, *args):
    return cli(*args, *(["--rate", 0] * (args[0] == "crawl")), "--format", "json")


@pytest.fixture
def cdn(new_site):
    return new_site(star())


@pytest.fixture
def shop(new_site, cdn):
    site = new_site("")
    site.serve("/robots.txt", star(f"Sitemap: {site.url}/s.xml"))
    head = f"<link rel=stylesheet href=/theme/a.css><link rel=stylesheet href={cdn.url}/css/b.css>"
    site.page("/", f"{head}<p>Mugs", "/about")
    site.page("/about"), site.page("/offers/1"), site.serve("/theme/a.css")
    site.serve("/s.xml", f"<urlset><url><loc>{site.url}/offers/1</loc></url></urlset>")
    return site


def test_one_fault_is_one_finding_in_every_command(cli, shop):
    as_json(cli, "crawl", shop.url, "--save", "a.crawl")
    text = star("Disallow: /theme/", "Disallow: /offers/", f"Sitemap: {shop.url}/s.xml")
    draft = cli.write("draft.txt", text)
    runs = [
        as_json(cli, "audit", draft, "--crawl", "a.crawl"),
        as_json(cli, "audit", shop.url, "--draft", f"{shop.url}={draft}"),
        as_json(cli, "crawl", shop.url, "--robots", draft),
        as_json(cli, "crawl", shop.url, "--draft", f"{shop.url}={draft}"),
    ]
    shop.serve("/robots.txt", text)
    runs += [
        as_json(cli, "audit", shop.url),
        as_json(cli, "audit", shop.url, "--sitemaps", "--crawl", "a.crawl"),
    ]
    faults = {("resource-blocked", "error"), ("sitemap-urls-blocked", "error")}
    assert [(run.code, serious(run)) for run in runs] == [(1, faults)] * len(runs)
    assert {run.findings["resource-blocked"]["basis"] for run in runs} == {"seen"}


def test_a_cdn_that_blocks_the_stylesheet(cli, shop, cdn):
    cdn.serve("/robots.txt", star("Disallow: /"))
    as_json(cli, "crawl", shop.url, "--save", "a.crawl")
    own = cli.write("robots.txt", star())
    for command in (["audit", shop.url], ["page", shop.url], ["audit", own, "--crawl", "a.crawl"]):
        run = as_json(cli, *command)
        assert (run.code, serious(run)) == (1, {("resource-blocked", "error")}), command
        assert as_json(cli, *command, "--draft", f"{cdn.url}={own}").code == 0
    assert cli("test", own, "--crawl", "a.crawl").code == 1


def test_a_draft_for_the_cdn_is_judged_against_the_saved_crawl(cli, shop, cdn):
    as_json(cli, "crawl", shop.url, "--save", "a.crawl")
    own, closed = cli.write("robots.txt", star()), cli.write("cdn.txt", star("Disallow: /css/"))
    asked = len(shop.requests) + len(cdn.requests)
    for command in (["audit"], ["test"], ["check", "--robots"]):
        assert cli(*command, own, "--crawl", "a.crawl").code == 0
        for how in ([own, "--draft", f"{cdn.url}={closed}"], [closed, "--site", cdn.url]):
            run = cli(*command, *how, "--crawl", "a.crawl")
            assert (run.code, "/css/b.css" in run.words) == (1, True), (command, how)
    assert len(shop.requests) + len(cdn.requests) == asked


def test_a_draft_judges_the_listed_urls_of_its_own_host_only(cli):
    urls = cli.write("u.txt", "https://a.test/x\nhttps://cdn.test/x\nhttps://cdn.test/y\n")
    draft = f"cdn.test={cli.write('cdn.txt', star('Disallow: /x'))}"
    common = [cli.write("robots.txt", star("Disallow: /y")), "--urls", urls, "--draft", draft]
    for site in ([], ["--site", "a.test"]):
        rows = as_json(cli, "check", "--robots", *common, *site, "--agent", "Googlebot").json
        assert [row["allowed"] for row in rows["results"]] == [True, False, True]
        [failure] = as_json(cli, "test", *common, *site).json["failures"]
        assert "https://cdn.test" in failure["check"] and failure["rule"] == "Disallow: /x"


@pytest.mark.parametrize(
    ("drafts", "cause"),
    [
        (["cdn.test"], "ORIGIN=FILE"),
        (["cdn.test=missing.txt"], "missing.txt"),
        (["not a site=r.txt"], "is not a site"),
        (["cdn.test=r.txt", "https://cdn.test/=r.txt"], "two files"),
        (["cdn.test=r.txt"], "judged nothing"),
    ],
)
def test_a_draft_that_cannot_be_used_is_no_pass(cli, drafts, cause):
    options = [word for draft in drafts for word in ("--draft", draft)]
    for command in (["check", "/a", "--robots"], ["audit"], ["test"]):
        run = cli(*command, cli.write("r.txt", star()), *options)
        assert (run.code, cause in run.words) == (2, True), command


EVIDENCE = """
robots = "robots.txt"
site = "https://a.test"
[evidence]
urls = ["data/Pages.csv"]
logs = ["data/logs"]
[env.staging]
robots = "staging.txt"
[[env.staging.expect]]
crawlers = ["*"]
closed = true
[env.production]
"""


@pytest.fixture
def evidence(cli):
    cli.write("maycrawl.toml", EVIDENCE.partition("[env.")[0])
    cli.write("robots.txt", star("Disallow: /blog/")), cli.write("old.txt", star())
    cli.write("data/Pages.csv", "Page,Clicks\nhttps://a.test/blog/a,7\n")
    cli.write("data/logs/a.log", "".join(line(f"/s/{n}?sort=a") for n in range(30)))


@pytest.mark.usefixtures("evidence")
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("test", "/blog/a"),
        ("audit", "7 clicks"),
        ("check --robots robots.txt", "/blog/a"),
        ("diff old.txt", "7 clicks"),
        ("suggest robots.txt", "sort="),
        ("logs --robots robots.txt", "30 requests"),
    ],
)
def test_each_command_reads_the_evidence(cli, command, words):
    assert words in cli(*command.split()).words


@pytest.mark.usefixtures("evidence")
def test_evidence_gives_way_to_what_is_given_and_speaks_for_no_other_site(cli, new_site):
    assert cli("test", "--urls", cli.write("u.txt", "/a")).code == 0
    assert cli("check", "/a", "--robots", "robots.txt").code == 0
    assert cli("test", "robots.txt", "--site", "b.test").code == 0
    assert "clicks" not in cli("audit", new_site(star("Disallow: /blog/")).url).words
    cli.write("maycrawl.toml", EVIDENCE), cli.write("staging.txt", star("Disallow: /"))
    assert [cli("test", "--env", name).code for name in ("staging", "production")] == [0, 1]


@pytest.mark.parametrize("table", ['urls = ["missing.csv"]', 'url = ["a.csv"]', "crawl = 3"])
def test_evidence_that_cannot_be_read_is_no_pass(cli, table):
    cli.write("robots.txt", star())
    cli.write("maycrawl.toml", f'robots = "robots.txt"\n[evidence]\n{table}\n')
    assert cli("test").code == 2


def test_one_projects_crawlers_stay_out_of_the_next(cli):
    own = '[[crawler]]\ntoken = "AcmeBot"\npurpose = "search"\n'
    robots = cli.write("robots.txt", star())

    def tokens(*config):
        return {row["token"] for row in as_json(cli, "audit", robots, *config).json["crawlers"]}

    assert tokens("--config", cli.write("a.toml", own)) - tokens() == {"AcmeBot"}
    assert parse("").catalogue.entry("AcmeBot") is None


def test_a_block_that_rests_on_joined_groups_is_assumed():
    text = "User-agent: {}\nCrawl-delay: 5\n\nUser-agent: BadBot\nDisallow: /\n"
    found = {
        token: next(f for f in audit(parse(text.format(token))) if f.id == "site-blocked")
        for token in ("Bingbot", "Googlebot")
    }
    assert [(f.severity, f.basis) for f in found.values()] == [
        ("error", "assumed"),
        ("error", "proved"),
    ]
    assert "We assume" in found["Bingbot"].message and "assume" not in found["Googlebot"].message


def test_a_log_leaves_out_maycrawls_own_requests(cli):
    ours = line("/shop?sort=a", "maycrawl/1.0 (robots.txt tester)")
    log = cli.write("a.log", ours * 5 + line("/a", BROWSER))
    run = as_json(cli, "check", "--robots", cli.write("r.txt", star()), "--log", log)
    assert {row["url"] for row in run.json["results"]} == {"/a"}
    assert "Left out 5 requests that maycrawl itself made" in run.err


@pytest.mark.parametrize("seed", range(12))
def test_more_evidence_never_turns_a_failure_into_a_pass(cli, shop, seed):
    dice = random.Random(seed)
    as_json(cli, "crawl", shop.url, "--save", "a.crawl")
    paths = ["/about", "/offers/1", "/theme/a.css", "/cartography", "/p?utm_source=a", "/i/a.png"]
    rules = ["/about", "/offers/", "/theme/", "/cart", "/*?", "/i/", "/*.css$", "/assets/", "/x"]

    def some():
        return [shop.url + path for path in dice.sample(paths, 2)]

    sources = [
        ["--crawl", "a.crawl"],
        [
            "--urls",
            cli.write(
                "u.csv", "Page,Clicks\n" + "".join(f"{u},{dice.randrange(2)}\n" for u in some())
            ),
        ],
        ["--sitemap", cli.write("s.txt", "\n".join(some()))],
        ["--log", cli.write("a.log", "".join(map(line, dice.sample(paths, 2))))],
    ]
    draft = cli.write("r.txt", star(*(f"Disallow: {rule}" for rule in dice.sample(rules, 2))))
    subsets = [set(one) for n in range(5) for one in itertools.combinations(range(4), n)]
    for command in (["test"], ["audit"], ["audit", "--fail-on", "warning"]):
        failing = [
            subset
            for subset in subsets
            if cli(
                *command, draft, "--site", shop.url, *(w for n in subset for w in sources[n])
            ).code
        ]
        assert all(more in failing for less in failing for more in subsets if less < more), command
