"""`maycrawl test` and `maycrawl init`."""

import resource
import subprocess
import tomllib
from xml.etree import ElementTree

import pytest
from support import MAYCRAWL, SHOP, free_port, star

from maycrawl.judge.expectations.first_draft import DraftExpectation

CLOSED = star("Disallow: /")


def gate(cli, robots, config, *args):
    cli.write("site/robots.txt", robots)
    cli.write("site/maycrawl.toml", f'robots = "robots.txt"\n{config}')
    return cli("test", "--config", "site/maycrawl.toml", *args)


def expect(*lines, crawlers='"@search"', table="expect"):
    return "\n".join([f"[[{table}]]", f"crawlers = [{crawlers}]", *lines, ""])


@pytest.mark.parametrize(
    ("robots", "code"),
    [
        (CLOSED, 1),
        (star("Disallow: *"), 1),
        (star("Disallow: /*", "Allow: /$"), 1),
        (star("Disallow: /", "Allow: /index.html", "Allow: /robots.txt"), 1),
        (star("Disallow: /", "Allow: /.well-known/", "Allow: /llms.txt", "Allow: /sitemap"), 1),
        (star("Disallow: /", "Allow: /*.css$", "Allow: /*.js", "Allow: /a-sitemap.xml.gz"), 1),
        (star("Disallow: /", "Allow: /$", "Allow: /*.jsp"), 0),
        *(
            (star("Disallow: /", "Allow: /$", f"Allow: {path}"), 1)
            for path in ("/*sitemap*", "/favicon", "/google123abc.html", "/healthz", "/media/")
        ),
        (star("Disalow: /"), 1),
        ("User-agent: msnbot\nDisallow: /\n", 1),
        ("User-agent: *\nCrawl-delay: 5\nUser-agent: Bad\nDisallow: /\n", 1),
        (star("Disallow: /", "Allow: /"), 0),
        (star("Disallow: /", "Allow: /$", "Allow: /blog/"), 0),
        (star("Disallow: /", "Allow: /blog/"), 1),
        (star("Disallow: /$"), 1),
        ("User-agent: GPTBot\nDisallow: /\n", 0),
    ],
)
def test_the_guard_needs_no_configuration(cli, robots, code):
    assert cli("test", "--robots", "-", stdin=robots).code == code


@pytest.mark.parametrize(
    ("config", "code"),
    [
        (expect('block = ["/a"]'), 1),
        (expect('block-all = ["/"]', crawlers='"GPTBot"'), 1),
        (expect('block-all = ["/"]', crawlers='"Bingbot"'), 1),
        (expect('block-all = ["/"]'), 0),
        (expect('block-all = ["/*"]', crawlers='"@all"'), 0),
        (expect("closed = true", crawlers='"*"'), 0),
    ],
)
def test_the_guard_yields_only_to_an_expectation_that_means_it(cli, config, code):
    assert gate(cli, CLOSED, config).code == code


def test_a_pattern_fails_with_a_counterexample_and_its_line(cli):
    robots = star("Disallow: /checkout/", "Allow: /*/invoice.pdf$", "Disallow: /static/*.map")
    config = expect('block-all = ["/checkout/"]', 'allow-all = ["/static/"]', 'allow = ["/"]')
    run = gate(cli, robots, config, "--format", "json")
    assert (run.code, run.json["passed"]) == (1, False)
    failures = [(failure["example"], failure["line"]) for failure in run.json["failures"]]
    assert failures == [("/static/page.map", 4), ("/checkout/page/invoice.pdf", 3)]
    assert {"Googlebot", "Bingbot"} <= set(run.json["failures"][0]["agents"])

    suite = ElementTree.fromstring(gate(cli, robots, config, "--format", "junit").out)[0]
    assert (suite.get("tests"), len(suite.findall("*/failure"))) == ("4", 2)
    assert (
        "::error file=site/robots.txt,line=4,"
        in gate(cli, robots, config, "--format", "github").out
    )


def test_environments(cli):
    cli.write("site/staging.txt", CLOSED)
    config = expect('allow = ["/"]') + '[env.production]\n[env.staging]\nrobots = "staging.txt"\n'
    config += expect('block-all = ["/"]', crawlers='"@all"', table="env.staging.expect")
    assert [gate(cli, star(), config, "--env", env).code for env in ("production", "staging")] == [
        0,
        0,
    ]
    assert gate(cli, CLOSED, config, "--env", "production").code == 1
    assert 'Did you mean "staging"' in gate(cli, star(), config, "--env", "stagin").err


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (
            expect('allow = ["/"]') + expect('alow = ["/"]'),
            'line 7: unknown key "alow". Did you mean "allow"?',
        ),
        (
            expect('allow = ["/"]', crawlers='"@serch"'),
            'line 3: There is no set @serch. Did you mean "@search"?',
        ),
        (expect('allow = ["/"]', crawlers='"GPT-Bot"'), 'Did you mean "GPTBot"?'),
        (expect("allow = []"), "line 2: this expectation checks nothing"),
        (expect('allow = ["/"]', crawlers=""), "name the crawlers"),
        (expect('block-all = ["admin/"]'), 'line 4: the pattern "admin/" checks no URL'),
        (expect('block = ["/*.pdf"]'), "Use block-all"),
        (expect('block = ["/#/admin"]'), "crawlers drop the #"),
        (expect("allow = [1]"), "must be a list of texts"),
        ('[expect]\nallow = ["/"]', "double brackets"),
        (expect('allow = ["/"]', table="env.a.expect"), "Choose with --env"),
        ("allow = [", "not valid TOML"),
    ],
)
def test_a_configuration_that_would_check_less_than_it_says_is_refused(cli, config, message):
    run = gate(cli, star(), config)
    assert run.code == 2
    assert "site/maycrawl.toml" in run.err and message in run.err


def test_nothing_to_test_never_passes(cli):
    assert cli("test").code == 2


def test_live_must_answer_200_and_match_the_repository(cli, site):
    robots, config = star("Disallow: /a/"), f'site = "{site.url}"\n' + expect('allow = ["/"]')
    assert "answered HTTP 404, not 200" in gate(cli, robots, config, "--live").words
    site.serve("/robots.txt", "# tidied\n" + robots)
    assert gate(cli, robots, config, "--live").code == 0
    site.serve("/robots.txt", "User-agent: GPTBot\nDisallow: /\n\n" + robots)
    [failure] = gate(cli, robots, config, "--live", "--format", "json").json["failures"]
    assert (failure["agents"], failure["line"]) == (["GPTBot"], 2)
    assert gate(cli, robots, f'site = "http://127.0.0.1:{free_port()}"', "--live").code == 2


def test_wait_retries_while_a_deploy_spreads(cli, site):
    answers = iter([(503, {}, ""), (200, {}, CLOSED), (200, {}, star())])
    site.routes["/robots.txt"] = lambda handler: next(answers)
    assert gate(cli, star(), f'site = "{site.url}"', "--live", "--wait", 30).code == 0
    assert site.paths.count("/robots.txt") == 3


def test_all_of_a_sitemap_can_be_expected(cli):
    cli.write("site/sitemap.xml", (SHOP / "sitemap.xml").read_bytes())
    config = expect('allow-sitemaps = ["sitemap.xml"]')
    assert gate(cli, star(), config).code == 0
    assert "2 of 6 URLs blocked" in gate(cli, star("Disallow: /blog"), config).words
    assert gate(cli, star("Disallow: /blog"), "", "--urls", SHOP / "Pages.csv").code == 1
    run = gate(cli, star(), expect('allow-sitemaps = ["gone.xml"]'), "--format", "json")
    assert (run.code, run.json["passed"]) == (2, False)


def test_init_pins_today_and_never_overwrites(cli):
    today = (SHOP / "robots.txt").read_text()
    cli.write("public/robots.txt", today)
    assert (cli("init", "public/robots.txt").code, cli("test").code) == (0, 0)
    for lost in ("Disallow: /checkout/\n", "User-agent: GPTBot\n", "Allow: /account/signup\n"):
        assert cli("test", "--robots", "-", stdin=today.replace(lost, "")).code == 1, lost
    assert (
        cli("test", "--robots", "-", stdin=today + "User-agent: PerplexityBot\nDisallow: /").code
        == 1
    )
    written = cli.read("maycrawl.toml")
    assert (cli("init", "public/robots.txt").code, cli.read("maycrawl.toml")) == (2, written)


@pytest.mark.parametrize(
    "robots", ["", CLOSED, star("Disallow: /", "Allow: /$"), star('Disallow: /"\\é')]
)
def test_init_passes_whatever_the_file(cli, robots):
    run = cli("init", cli.write("robots.txt", robots))
    assert (run.code, cli("test").code) == (0, 0)
    assert ("unless it is meant" in run.err) == ("Disallow: /\n" in robots)


@pytest.mark.parametrize("rules", ["Disallow: /premium/", "Disallow: /\nAllow: /blog/"])
def test_init_pins_a_partial_ai_policy(cli, rules):
    cli("init", cli.write("robots.txt", f"{star()}Allow: /\nUser-agent: GPTBot\n{rules}"))
    assert (cli("test").code, cli("test", "--robots", "-", stdin=star()).code) == (0, 1)


def test_init_pins_a_blocked_home_page_and_keeps_the_guard(cli):
    cli("init", "-", stdin=star("Disallow: /$"))
    assert b'block-all = ["/$"]' in cli.read("maycrawl.toml")
    assert cli("test", "--robots", "-", stdin=CLOSED).code == 1


def test_init_picks_critical_urls_from_every_section(cli):
    rows = [f"/products/{n},{1000 + n}" for n in range(200)] + ["/help/faq,1", "/cart/x,9999"]
    cli.write("urls.csv", "\n".join(["URL,Clicks", *rows]))
    cli("init", cli.write("robots.txt", star("Disallow: /cart/")), "--urls", "urls.csv")
    picked = tomllib.loads(cli.read("maycrawl.toml").decode())["expect"][1]["allow"]
    assert 15 <= len(picked) <= 30
    assert picked[0] == "/products/199" and "/help/faq" in picked and "/cart/x" not in picked


def test_init_writes_nothing_that_would_not_pass(cli, monkeypatch):
    wrong = DraftExpectation("Wrong.", ["Googlebot"], {"block": ["/open"]})
    monkeypatch.setattr("maycrawl.app.init.expectations_for", lambda *args: [wrong])
    run = cli("init", cli.write("robots.txt", star()))
    assert (run.code, "would not pass" in run.err) == (2, True)
    assert not (cli.folder / "maycrawl.toml").exists()


def test_init_on_a_full_disk_leaves_no_half_file(cli):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    command = [MAYCRAWL, "init", SHOP / "robots.txt"]
    run = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert (run.returncode, "Cannot write maycrawl.toml" in run.stderr) == (2, True)
    assert list(cli.folder.iterdir()) == []


@pytest.mark.parametrize("status", [401, 403])
def test_a_file_behind_a_password_has_not_been_tested(cli, site, status):
    site.serve("/robots.txt", CLOSED, status)
    assert cli("test", "--robots", site.url).code == 2


@pytest.mark.parametrize("text", [r"User-agent: *\nDisallow: /a\n", "User-agent: * Disallow: /a\n"])
def test_a_file_that_lost_its_line_ends_does_not_pass(cli, text):
    run = cli("test", "--robots", cli.write("robots.txt", text))
    assert run.code == 1 and "it is one line" in run.words


@pytest.mark.parametrize(
    "command",
    [["test", "--urls", SHOP / "Pages.csv"], ["page", SHOP / "site"], ["crawl", SHOP / "site"]],
)
def test_a_misspelt_crawler_never_passes(cli, command):
    run = cli(*command, "--robots", SHOP / "robots-draft.txt", "--agent", "Googelbot")
    assert (run.code, 'Did you mean "Googlebot"' in run.words) == (2, True)


def test_the_file_may_be_given_as_to_audit(cli):
    assert cli("test", cli.write("robots.txt", star("Disallow: /"))).code == 1
    assert cli("test", "robots.txt", "--robots", "robots.txt").code == 2


def test_a_file_that_a_folder_lacks_did_not_answer_anything(cli):
    run = cli("crawl", SHOP / "site", "--robots", SHOP / "robots.txt")
    assert "sitemap.xml is not in the folder" in run.words
