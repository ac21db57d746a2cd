"""`inspect`: each URL followed to its end."""

import csv
import io
import itertools
import zipfile

import pytest
from support import free_port, star

NOINDEX = '<meta name="ROBOTS" content="NoIndex"><p>A page.'
CHALLENGE = (202, {"x-amzn-waf-action": "challenge"}, "")


@pytest.fixture
def inspect(cli):
    return lambda *args: cli("inspect", "--rate", 0, "--format", "json", *args)


def rows(run, *keys):
    return [tuple(row[key] for key in keys) for row in run.json["results"]]


def canonical(url):
    return f'<head><link rel="Canonical" href="{url}"></head><p>A page.'


@pytest.fixture
def shop(new_site):
    """Each kind of answer, once open and once below /x/."""
    site = new_site(star("Disallow: /x/"), keep_alive=True)
    for folder in ("", "/x"):
        site.page(f"{folder}/ok")
        site.page(f"{folder}/meta", NOINDEX)
        site.serve(f"{folder}/a.pdf", "%PDF", content_type="application/pdf", x_robots_tag="none")
        site.page(f"{folder}/copy", canonical("/ok"))
        site.redirect(f"{folder}/moved", "/ok")
        site.serve(f"{folder}/members", status=401)
    site.page("/self/%C3%A4", canonical("/self/%c3%a4#top"))
    site.page("/two", canonical("/ok") + "", link='</copy>; rel="canonical"')
    site.page("/in-body", '<p>A page.<link rel="canonical" href="/ok">')
    site.page(
        "/late", "<link rel=icon href=/a><p>Text.<META title='a > b' NAME=robots content=none>"
    )
    site.page("/bing", x_robots_tag="bingbot: noindex")
    site.page("/alias", f'<meta http-equiv="refresh" content="0; url=/ok">{NOINDEX}')
    site.page("/no-js", '<head><noscript><meta http-equiv="refresh" content="0; url=/meta">')
    site.redirect("/away", "/ok", 302)
    site.redirect("/to-home", "/")
    site.redirect("/index.html", "/")
    site.page("/")
    for folder in ("", "/x"):
        site.redirect(f"{folder}/Team", f"{folder}/team/")
        site.page(f"{folder}/team/")
    site.redirect("/?p=7", "/ok")
    site.redirect("/into-block", "/x/ok")
    site.redirect("/through-block", "/x/moved")
    site.redirect("/to-nothing", "/missing")
    site.redirect("/loop", "/loop-2")
    site.redirect("/loop-2", "/loop")
    site.serve("/nowhere", status=301)
    site.serve("/broken", status=500)
    site.routes["/challenge"] = CHALLENGE
    site.page("/anubis", f"<title>Making sure you&#39;re not a bot!</title>{NOINDEX}")
    return site


@pytest.mark.parametrize(
    ("path", "outcome", "hidden", "to_be_found", "to_be_gone"),
    [
        ("/ok", "indexable", None, "none", "add-noindex"),
        ("/self/ä", "indexable", None, "none", "add-noindex"),
        ("/two", "indexable", None, "none", "add-noindex"),
        ("/in-body", "indexable", None, "none", "add-noindex"),
        ("/bing", "indexable", None, "none", "add-noindex"),
        ("/no-js", "indexable", None, "none", "add-noindex"),
        ("/moved", "indexable", None, "none", "none"),
        ("/alias", "indexable", None, "none", "none"),
        ("/away", "indexable", None, "none", "fix-redirect"),
        ("/to-home", "indexable", None, "fix-redirect", "none"),
        ("/index.html", "indexable", None, "none", "add-noindex"),
        ("/Team", "indexable", None, "none", "add-noindex"),
        ("/?p=7", "indexable", None, "none", "add-noindex"),
        ("/x/Team", "blocked", "redirect", "unblock", "add-noindex-then-unblock"),
        ("/meta", "noindex", None, "remove-noindex", "none"),
        ("/late", "noindex", None, "remove-noindex", "none"),
        ("/a.pdf", "noindex", None, "remove-noindex", "none"),
        ("/copy", "canonical-elsewhere", None, "fix-canonical", "add-noindex"),
        ("/missing", "gone", None, "restore", "none"),
        ("/to-nothing", "gone", None, "fix-redirect", "none"),
        ("/members", "refused", None, "let-through", "none"),
        ("/loop", "failing", None, "fix-redirect", "fix-redirect"),
        ("/nowhere", "failing", None, "fix-redirect", "fix-redirect"),
        ("/broken", "failing", None, "fix-server", "fix-server"),
        ("/challenge", "unknown", None, "none", "none"),
        ("/anubis", "unknown", None, "none", "none"),
        ("/logout", "unknown", None, "none", "none"),
        ("/x/ok", "blocked", None, "unblock", "add-noindex-then-unblock"),
        ("/x/copy", "blocked", "canonical", "unblock", "add-noindex-then-unblock"),
        ("/x/meta", "blocked", "noindex", "unblock", "unblock"),
        ("/x/a.pdf", "blocked", "noindex", "unblock", "unblock"),
        ("/x/missing", "blocked", "gone", "unblock", "unblock"),
        ("/x/moved", "blocked", "redirect", "unblock", "unblock"),
        ("/x/members", "blocked", None, "unblock", "unblock"),
        ("/into-block", "blocked", None, "unblock", "add-noindex-then-unblock"),
        ("/through-block", "blocked", "redirect", "unblock", "unblock"),
    ],
)
def test_each_ending_and_its_actions(inspect, shop, path, outcome, hidden, to_be_found, to_be_gone):
    for want, action in (("found", to_be_found), ("gone", to_be_gone)):
        run = inspect(shop.url + path, "--want", want, "--save", f"{want}.crawl")
        assert rows(run, "outcome", "hidden", "action") == [(outcome, hidden, action)]
        assert run.code == (2 if outcome == "unknown" else int(action != "none"))
    assert "/logout" not in shop.paths
    if path != "/logout":
        asked, saved = len(shop.paths), inspect("--crawl", "gone.crawl", "--want", "gone")
        assert rows(saved, "outcome", "hidden", "action", "hops") == rows(
            run, "outcome", "hidden", "action", "hops"
        )
        assert len(shop.paths) == asked


@pytest.fixture
def migration(cli, new_site):
    """Twelve per cent of the clicks lead into a folder that the new host blocks."""
    old, new = new_site(star()), new_site(star("Disallow: /archive/"))
    clicks = {"/shop/a": 500, "/shop/b": 380, "/archive/1": 100, "/archive/2": 20}
    for number, path in enumerate(clicks):
        old.redirect(f"/{number}", new.url + path)
        new.page(path)
    lines = (f"{old.url}/{n},{value}\n" for n, value in enumerate(clicks.values()))
    cli.write("Pages.csv", "Top pages,Clicks\n" + "".join(lines))
    return old, new


def test_a_migration_into_blocked_urls(cli, inspect, migration):
    old, new = migration
    for command in (["check"], ["diff", cli.write("r.txt", star()), "r.txt"]):
        passing = cli(*command, "--urls", "Pages.csv")
        assert passing.code == 0
        assert "Redirects were not followed: `maycrawl inspect`" in passing.words
    run = cli("inspect", "--urls", "Pages.csv", "--rate", 0)
    assert run.code == 1
    assert run.words.startswith("For Googlebot, 2 of 4 URLs, with 120 of 1,000 clicks (12%), need")
    assert f'"Disallow: /archive/" on line 2 of {new.url}/robots.txt blocks it' in run.words
    assert inspect("--urls", "Pages.csv").json["results"][2]["hops"] == [
        {"url": f"{old.url}/2", "status": 301, "allowed": True, "line": None, "rule": None},
        {
            "url": f"{new.url}/archive/1",
            "status": 200,
            "allowed": False,
            "line": 2,
            "rule": "Disallow: /archive/",
        },
    ]
    table = list(
        csv.DictReader(io.StringIO(cli("inspect", "--urls", "Pages.csv", "--format", "csv").out))
    )
    assert [(r["outcome"], r["line"], r["clicks"]) for r in table][1:3] == [
        ("indexable", "", "380"),
        ("blocked", "2", "100"),
    ]
    assert "120 clicks (12%)" in cli("inspect", "--urls", "Pages.csv", "--format", "html").out


def test_drafts_are_judged_live_and_then_offline(cli, inspect, migration):
    old, new = migration
    good, bad = cli.write("good.txt", star()), cli.write("bad.txt", star("Disallow: /shop/"))
    assert (
        inspect("--urls", "Pages.csv", "--draft", f"{new.url}={good}", "--save", "a.crawl").code
        == 0
    )
    asked = len(old.paths + new.paths)
    saved = ["--crawl", "a.crawl", "--site", new.url]
    run = inspect("--urls", "Pages.csv", *saved, "--robots", bad)
    assert [(t["outcome"], t["weights"]) for t in run.json["totals"]] == [
        ("blocked", {"clicks": 880}),
        ("indexable", {"clicks": 120}),
    ]
    for command in ("test", "audit"):
        assert [cli(command, draft, *saved).code for draft in (good, bad)] == [0, 1]
    assert rows(inspect(f"{old.url}/other", "--crawl", "a.crawl"), "outcome") == [("unknown",)]
    assert len(old.paths + new.paths) == asked


def test_a_draft_governs_a_host_that_redirects_its_file_there(cli, inspect, migration):
    old, new = migration
    old.redirect("/robots.txt", f"{new.url}/robots.txt")
    draft = cli.write("d.txt", star("Disallow: /0"))
    asked = [f"{old.url}/0", "--draft", f"{new.url}={draft}"]
    assert rows(inspect(*asked, "--save", "a.crawl"), "outcome") == [("blocked",)]
    assert rows(inspect(*asked, "--crawl", "a.crawl"), "outcome") == [("blocked",)]
    assert cli("test", draft, "--site", new.url, "--crawl", "a.crawl").code == 1


def test_a_wrong_redirect_is_not_mended_at_its_target(inspect, shop):
    shop.redirect("/old", "/members")
    assert "change the redirect" in rows(inspect(f"{shop.url}/old"), "advice")[0][0]


@pytest.mark.parametrize(
    ("refused", "outcome", "code"),
    [("maycrawl", "indexable", 1), ("Googlebot", "indexable", 1), ("/", "refused", 0)],
)
def test_a_refusal_proves_nothing_gone_unless_all_get_it(
    cli, inspect, shop, refused, outcome, code
):
    shop.routes["/ok"] = lambda h: (403 if refused in h.headers["User-Agent"] else 200, {}, "")
    asked = [f"{shop.url}/ok", "--want", "gone"]
    assert inspect(*asked).code == (1 if refused == "Googlebot" else 2)
    run = inspect(*asked, "--as-crawlers")
    expected = ("unknown", 2) if refused == "Googlebot" else (outcome, code)
    assert (*rows(run, "outcome")[0], run.code) == expected
    cli.write("maycrawl.toml", '[[expect]]\ncrawlers = ["Googlebot"]\nnot-indexable = ["/ok"]')
    assert cli("test", "--live", "--site", shop.url).code == code


def test_a_challenge_to_the_borrowed_name_does_not_prove_a_page_unindexable(cli, shop):
    shop.routes["/ok"] = lambda h: (
        CHALLENGE if "Google" in h.headers["User-Agent"] else (403, {}, "")
    )
    cli.write("maycrawl.toml", '[[expect]]\ncrawlers = ["Googlebot"]\nnot-indexable = ["/ok"]')
    assert cli("test", "--live", "--site", shop.url).code == 2


@pytest.mark.parametrize(
    ("status", "outcome"), [(503, "blocked"), (403, "blocked"), (404, "noindex")]
)
def test_the_file_is_asked_for_as_the_crawler_too(inspect, shop, status, outcome):
    file = shop.routes["/robots.txt"]
    shop.routes["/robots.txt"] = lambda h: (
        (status, {}, "") if "Googlebot" in h.headers["User-Agent"] else file
    )
    run = inspect(f"{shop.url}/x/meta", f"{shop.url}/ok", "--as-crawlers")
    assert rows(run, "outcome") == [(outcome,), ("blocked" if status == 503 else "indexable",)]


def test_a_folder_is_refused_with_its_files(cli):
    export(cli, {"Table.csv": "URL\n"})
    assert "Name one of its files: Table.csv." in cli("inspect", "--urls", "unpacked").words


def test_a_draft_is_never_for_a_guessed_host(cli, inspect, migration):
    old, new = migration
    draft = cli.write("r.txt", star())
    assert "--site" in inspect(old.url, new.url, "--robots", draft).json["errors"][0]
    assert "judged nothing" in inspect(new.url, "--draft", f"{old.url}={draft}").json["errors"][0]


def test_it_asks_for_nothing_but_the_urls_and_their_hops_each_once(inspect, shop):
    shop.page("/rich", "<img src=/a.png><link rel=stylesheet href=/a.css>", "/meta")
    shop.redirect("/out", "/logout")
    paths = ["/rich", "/moved", "/away", "/ok", "/out"]
    inspect(*paths, "--site", shop.url, "--agent", "@search")
    assert sorted(shop.paths) == sorted([*paths, "/robots.txt"])


@pytest.mark.parametrize(("delay", "rate"), [("Crawl-delay: 0.2", 0), ("", 5)])
def test_it_keeps_the_pace(cli, new_site, delay, rate):
    site = new_site(star(delay))
    cli("inspect", *(f"{site.url}/{n}" for n in range(4)), "--rate", rate)
    assert site.requests[-1].time - site.requests[0].time >= 0.7


def test_the_header_stays_on_the_named_site(inspect, migration):
    old, new = migration
    inspect(f"{old.url}/0", "--header", "X-Token: secret-1")
    assert {r.headers["X-Token"] for r in old.requests} == {"secret-1"}
    assert {r.headers["X-Token"] for r in new.requests} == {None}


def test_a_host_that_is_silent_or_down_costs_only_its_own_urls(inspect, shop, new_site):
    down = new_site()
    down.serve("/robots.txt", status=503)
    down.page("/")
    shop.redirect("/far", f"http://127.0.0.1:{free_port()}/")
    run = inspect(f"{shop.url}/far", f"{shop.url}/ok", down.url)
    expected = [("unknown", "none"), ("indexable", "none"), ("blocked", "fix-server")]
    assert (run.code, rows(run, "outcome", "action")) == (2, expected)
    assert run.json["not_checked"][0]["examples"] == [f"{shop.url}/far"]


def test_ten_redirects_are_followed_and_no_more(inspect, new_site):
    site = new_site(star(), keep_alive=True)
    for here, there in itertools.pairwise(range(12)):
        site.redirect(f"/{here}", f"/{there}")
    site.page("/11")
    assert rows(inspect(f"{site.url}/0"), "outcome") == [("failing",)]
    assert rows(inspect(f"{site.url}/0", f"{site.url}/1"), "outcome") == [
        ("failing",),
        ("indexable",),
    ]


@pytest.mark.parametrize(
    "refusal", [CHALLENGE, (403, {}, ""), (200, {"cf-mitigated": "challenge"}, "")]
)
def test_a_firewall_that_refuses_one_name(inspect, shop, refusal):
    page = shop.routes["/ok"]
    shop.routes["/ok"] = lambda h: refusal if "ClaudeBot/1.0" in h.headers["User-Agent"] else page
    asked = [f"{shop.url}/moved", f"{shop.url}/x/meta", "--agent", "ClaudeBot,Googlebot"]
    assert rows(inspect(*asked), "outcome")[:2] == [("indexable",)] * 2
    run = inspect(*asked, "--as-crawlers")
    assert rows(run, "outcome", "action", "hidden") == [
        ("refused", "let-through", None),
        ("indexable", "none", None),
        *[("blocked", "unblock", "noindex")] * 2,
    ]
    assert "only the borrowed name" in run.json["results"][0]["cause"]
    assert all("maycrawl" in r.headers["User-Agent"] for r in shop.requests if "/x/" in r.path)


def test_a_crawler_that_is_let_past_a_challenge_to_us(inspect, shop):
    page = shop.routes["/meta"]
    shop.routes["/meta"] = lambda h: page if "Googlebot" in h.headers["User-Agent"] else CHALLENGE
    run = inspect(f"{shop.url}/meta", f"{shop.url}/challenge", "--as-crawlers")
    assert rows(run, "outcome") == [("noindex",), ("unknown",)]


def export(cli, files):
    with zipfile.ZipFile(cli.folder / "export.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
            cli.write(f"unpacked/{name}", text)


@pytest.mark.parametrize("source", ["export.zip", "unpacked/Table.csv"])
@pytest.mark.parametrize(
    ("issue", "has_both_ways"),
    [
        ('"Indexed, though blocked by robots.txt"', True),
        ('"Indexiert, obwohl durch robots.txt-Datei blockiert"', True),
        ("Blocked by robots.txt", False),
    ],
)
def test_search_consoles_export_names_its_issue(cli, inspect, shop, source, issue, has_both_ways):
    export(
        cli,
        {
            "Chart.csv": "Date,Affected pages\n2026-12-01,2\n",
            "Metadata.csv": f"Property,Value\nSitemap,All known pages\nIssue,{issue}\n",
            "Table.csv": f"URL,Last crawled\n{shop.url}/x/ok,2026-12-01\n"
            f"{shop.url}/x/meta,2026-12-01\n",
        },
    )
    [advice, _] = (text for (text,) in rows(inspect("--urls", source), "advice"))
    assert "narrow the rule" in advice and ("First add a noindex" in advice) == has_both_ways
    run = inspect("--urls", source, "--want", "gone")
    assert rows(run, "action") == [("add-noindex-then-unblock",), ("unblock",)]
    assert all("safe to block it again" in a and "narrow" not in a for (a,) in rows(run, "advice"))


@pytest.mark.parametrize(
    "source", ["export.zip", "unpacked/Critical issues.csv", "unpacked/Chart.csv"]
)
def test_the_overview_export_says_which_one_to_take(cli, source):
    export(
        cli,
        {
            "Chart.csv": "Date,Not indexed,Indexed,Impressions\n2026-12-01,2,3,4\n",
            "Critical issues.csv": "Reason,Source,Validation,Pages\n"
            "Blocked by robots.txt,Website,Not Started,2\n",
            "Metadata.csv": "Property,Value\nSitemap,All known pages\n",
        },
    )
    run = cli("inspect", "--urls", source)
    assert run.code == 2 and "click on one reason" in run.words


def test_declared_sitemaps(inspect, shop):
    shop.serve("/robots.txt", f"Sitemap: {shop.url}/s.xml")
    shop.serve("/s.xml", f"<urlset><url><loc>{shop.url}/meta</loc></url></urlset>")
    assert rows(inspect("--site", shop.url, "--sitemaps"), "outcome") == [("noindex",)]


@pytest.mark.parametrize(
    ("html", "headers", "agent", "told"),
    [
        ("<p>", {"content_usage": "train-ai=n"}, "GPTBot", {"ai-train": "no"}),
        (
            "<p>",
            {"content_signal": "search=yes, ai-train=no"},
            "GPTBot",
            {"search": "yes", "ai-train": "no"},
        ),
        ("<p>", {"tdm_reservation": "1"}, "GPTBot", {"ai-train": "no"}),
        ("<p>", {"tdm_reservation": "0"}, "GPTBot", {"ai-train": "yes"}),
        ('<meta name="tdm-reservation" content="1">', {}, "GPTBot", {"ai-train": "no"}),
        ('<meta name="bingbot" content="ai-training:disallow">', {}, "Bingbot", {"ai-train": "no"}),
        ('<meta name="robots" content="noarchive">', {}, "Amazonbot", {"ai-train": "no"}),
        (
            '<meta name="robots" content="noarchive, nosnippet">',
            {},
            "Googlebot",
            {"ai-input": "no"},
        ),
    ],
)
def test_usage_preferences_of_a_page(cli, inspect, new_site, html, headers, agent, told):
    site = new_site(star("Content-Signal: ai-train=yes", "Allow: /"))
    site.page("/a", html, **headers)
    run, is_against = inspect(f"{site.url}/a", "--agent", agent), told.get("ai-train") == "no"
    assert rows(run, "preferences") == [(told,)]
    assert ["contradicted" in one for one in run.json["warnings"]] == [True] * is_against
    page = cli("page", f"{site.url}/a", "--agent", agent, "--format", "json")
    assert ("preference-contradicted" in page.findings) == is_against
