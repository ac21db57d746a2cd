"""The guard knows the ways out of search that robots.txt does not show."""

import pytest
from support import star

NOINDEX = "<meta name='robots' content='noindex, nofollow' /><p>A page."
CLOSED = 'site = "{}"\n[[expect]]\ncrawlers = ["Googlebot"]\nnot-indexable = ["/"]\n'


def everywhere(cli, site):
    return {
        "audit": cli("audit", site.url),
        "page": cli("page", site.url),
        "crawl": cli("crawl", site.url, "--rate", 0),
        "test": cli("test", "--site", site.url, "--live"),
        "watch": cli("watch", site.url, "--once"),
    }


@pytest.mark.parametrize("how", ["meta", "header", "after a redirect", "for Bing"])
def test_a_noindex_on_the_home_page(cli, new_site, how):
    site = new_site(star("Disallow: /wp-admin/"))
    headers = {"header": "none", "for Bing": "bingbot: noindex"}
    site.page("/", NOINDEX) if how == "meta" else site.page("/", x_robots_tag=headers.get(how, ""))
    if how == "after a redirect":
        site.redirect("/", "/en/")
        site.page("/en/", NOINDEX)
    for command, run in everywhere(cli, site).items():
        assert (command, run.code, "noindex" in run.words) == (command, 1, True)
    assert "open to Google" not in cli("audit", site.url, "--format", "html").out
    cli.write(
        "maycrawl.toml",
        CLOSED.format(site.url).replace(
            "Googlebot", "Bingbot" if how == "for Bing" else "Googlebot"
        ),
    )
    assert {run.code for run in everywhere(cli, site).values()} == {0}


def test_staging_behind_a_password_is_as_expected(cli, site):
    for path in ("/", "/robots.txt"):
        site.serve(path, status=401)
    assert cli("test", "--live", "--site", site.url).code == 1
    cli.write("maycrawl.toml", CLOSED.format(site.url))
    assert cli("test", "--live").code == 0


def test_a_site_without_a_file_is_looked_at_too(cli, site):
    site.page("/", NOINDEX)
    assert "home-page-noindex" in cli("audit", site.url, "--format", "json").findings


@pytest.mark.parametrize(
    "html", ['<meta http-equiv="refresh" content="0; url=/en/">', "<title>Just a moment...</title>"]
)
def test_a_signpost_or_a_challenge_is_not_the_home_page(cli, new_site, html):
    site = new_site(star())
    site.page("/", html + NOINDEX)
    site.page("/en/")
    assert 1 not in {run.code for run in everywhere(cli, site).values()}


def test_a_draft_may_be_tried_on_a_staging_site_that_says_noindex(cli, new_site):
    site = new_site(star())
    site.page("/", NOINDEX)
    command = ["crawl", site.url, "--rate", 0, "--robots", cli.write("r.txt", star())]
    assert cli(*command).code == 1
    cli.write(
        "maycrawl.toml", "[env.staging]\n" + CLOSED.format(site.url).replace("[[", "[[env.staging.")
    )
    assert cli(*command).code == 0


def test_a_home_page_that_redirects_into_a_block(cli, new_site):
    site = new_site(star("Disallow: /en/"))
    site.redirect("/", "/en/")
    site.page("/en/")
    for run in (
        cli("test", "--site", site.url, "--live"),
        cli("watch", site.url, "--once"),
        cli("audit", site.url),
    ):
        assert (run.code, "Disallow: /en/" in run.words) == (1, True)
    site.serve("/robots.txt", star("Disallow: /", "Allow: /blog/"))
    words = cli("audit", site.url).words
    assert "redirects to /en/, which must be opened too" in words and "Allow: /$" not in words


def test_watch_tells_of_the_home_page_once(cli, new_site):
    site = new_site(star())

    def poll(*args):
        run = cli("watch", site.url, "--once", "--format", "json", *args)
        return run.code, [event["kind"] for event in run.json["events"]]

    site.page("/")
    assert poll() == (0, ["baseline"])
    site.page("/", NOINDEX)
    asked = site.paths.count("/")
    assert (poll("--file-only"), site.paths.count("/")) == ((0, []), asked)
    assert [poll(), poll()] == [(1, ["home-page-lost"]), (0, [])]
    site.serve("/", status=502)
    assert [poll(), poll()] == [(0, ["home-page-unseen"]), (0, [])]
    assert "The home page cannot be seen" in cli("history").words
    assert "The home page cannot be indexed" in cli("history").words
    site.page("/")
    assert poll() == (0, ["home-page-back"])


@pytest.mark.parametrize(
    ("claim", "path", "code"),
    [
        ("indexable", "/ok", 0),
        ("indexable", "/thanks", 1),
        ("indexable", "/x/thanks", 1),
        ("indexable", "/challenge", 2),
        ("not-indexable", "/thanks", 0),
        ("not-indexable", "/missing", 0),
        ("not-indexable", "/members", 0),
        ("not-indexable", "/x/thanks", 1),
        ("not-indexable", "/ok", 1),
        ("reachable", "/ok", 0),
        ("reachable", "/x/thanks", 0),
        ("reachable", "/not-for-bots", 1),
        ("reachable", "/missing", 1),
    ],
)
def test_expectations_of_the_live_site(cli, new_site, claim, path, code):
    site = new_site(star("Disallow: /x/"))
    for page in ("/", "/ok", "/thanks", "/x/thanks"):
        site.page(page, NOINDEX if "thanks" in page else "<p>")
    site.serve("/members", status=401)
    site.serve("/challenge", status=403, cf_mitigated="challenge")
    site.routes["/not-for-bots"] = lambda h: (
        403 if "GPTBot" in h.headers["User-Agent"] else 200,
        {},
        "",
    )
    cli.write(
        "maycrawl.toml",
        f'site = "{site.url}"\n[[expect]]\ncrawlers = ["GPTBot"]\n{claim} = ["{path}"]',
    )
    offline = cli("test", "--format", "json")
    assert (offline.code, offline.json["checks"], site.paths) == (0, 1, ["/robots.txt"])
    assert "live-expectations" in [gap["code"] for gap in offline.json["not_checked"]]
    assert cli("test", "--live").code == code
    assert cli("watch", "--once").code == min(code, 1)


@pytest.mark.parametrize("html", ["<p>", NOINDEX])
def test_init_expects_an_indexable_home_page_only_if_it_is(cli, new_site, html):
    site = new_site(star())
    site.page("/", html)
    run = cli("init", site.url)
    assert (b'indexable = ["/"]' in cli.read("maycrawl.toml")) == (html != NOINDEX)
    assert (run.code, cli("test", "--live").code) == (0, int(html == NOINDEX))


@pytest.mark.parametrize("command", [["audit"], ["crawl", "--rate", 0]])
def test_an_open_copy(cli, new_site, command):
    site, real = new_site(star()), new_site(star())

    def is_warned():
        return "urls-of-another-site" in cli(*command, site.url, "--format", "json").findings

    site.page("/", f'<link rel="canonical" href="{real.url}/"><p>')
    assert is_warned()
    site.page("/", f'<link rel="canonical" href="{real.url}/">{NOINDEX}')
    assert not is_warned()
    site.page("/", f'<link rel="canonical" href="{site.url}/"><p>')
    assert not is_warned()


@pytest.mark.parametrize("name", ["ChatGPT-User", "Claude-User", "Applebot"])
def test_audit_tries_the_firewall_on_an_inner_page(cli, new_site, name):
    site = new_site(star("Disallow: /private"))
    site.page("/", "<p>", "/logout", "/private", "/article")
    site.routes["/article"] = lambda h: (403 if name in h.headers["User-Agent"] else 200, {}, "")
    assert "whether a firewall" in cli("audit", site.url).words
    run = cli("audit", site.url, "--as-crawlers", "--format", "json")
    assert (run.findings["page-refused"]["agents"], "/logout" in site.paths) == ([name], False)


@pytest.mark.parametrize(("rule", "is_warned"), [("Disallow: /cart", True), ("Disallow: /", False)])
@pytest.mark.parametrize("status", [403, 202])
def test_logs_see_an_invited_ai_crawler_refused(cli, rule, is_warned, status):
    line = '1.2.3.4 - - [10/Dec/2026:00:00:00 +0000] "GET /{} HTTP/1.1" {} 1 "-" "OAI-SearchBot"\n'
    log = cli.write("log", "".join(line.format(n, status if n > 1 else 200) for n in range(42)))
    run = cli("logs", log, "--robots", cli.write("r.txt", star(rule)), "--format", "json")
    assert ("crawler-failing" in run.findings) == is_warned


@pytest.mark.parametrize("command", ["check", "audit", "test", "page", "inspect"])
def test_each_live_fetch_says_how_the_file_came(cli, site, command):
    site.redirect("/robots.txt", "/r/robots.txt")
    site.serve("/r/robots.txt", star(), age="7300", cf_cache_status="HIT")
    site.page("/")
    told = (
        f"{site.url}/robots.txt redirected 1 time, to {site.url}/r/robots.txt, and answered HTTP "
        "200, from a cache, 2 hours old (age: 7300, cf-cache-status: HIT)."
    )
    assert cli(command, site.url).words.count(told) == 1


@pytest.mark.parametrize(
    ("body", "is_warned"),
    [(star("Disallow: /a"), True), ("Not found", False), ("<html><pre>\nDisallow: /a", False)],
)
def test_rules_in_a_404(cli, site, body, is_warned):
    site.serve("/robots.txt", body, 404)
    run = cli("check", f"{site.url}/a")
    assert (run.code, "holds rules" in run.words) == (0, is_warned)


def test_check_gives_each_crawlers_delay(cli):
    file = cli.write("r.txt", star("Crawl-delay: 2.5", "Allow: /") + "User-agent: GPTBot\nAllow: /")
    asked = ["check", "/", "--robots", file, "--agent", "Googlebot,Bingbot,GPTBot"]
    assert [r["crawl_delay"] for r in cli(*asked, "--format", "json").json["results"]] == [
        2.5,
        2.5,
        None,
    ]
    assert "for 2.5 seconds between requests. Googlebot ignores that." in cli(*asked).words
