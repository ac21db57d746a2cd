"""What a crawl finds, and how it reports that."""

import csv
import io

import pytest
from support import pretend_fetcher, project_of, star

from maycrawl.app.crawl import CrawlOptions
from maycrawl.app.crawl import crawl as crawl_site
from maycrawl.app.walking import Look

HEAD = "<link rel=stylesheet href=/css/a.css><p>Mugs"
PAGES = {
    "/": f"{HEAD}<a href=/a/>A</a><a href=/b/>B</a><a href=/cart/>Cart</a>",
    "/a/": f"{HEAD}<a href=/cart/>Cart</a><link rel=canonical href=/x/a>",
    "/b/": f"{HEAD}<a href=/cart/>Cart</a><link rel=alternate hreflang=de href=/x/de>",
    "/orphan/": "<img src=/img/a.png>",
}
RULES = [
    "Disallow: /cart/",
    "Disallow: /fonts/",
    "Disallow: /x/",
    "Disallow: /old/",
    "Disallow: /img/",
]
CSS = "@font-face { src: url(/fonts/a.woff2) }"
BLOCKED = {
    "/cart/": ("link", 3),
    "/fonts/a.woff2": ("font", 3),
    "/x/a": ("canonical", 1),
    "/x/de": ("hreflang", 1),
    "/img/a.png": ("image", 1),
}


@pytest.fixture
def shop(new_site):
    site = new_site(star(*RULES))
    for path, html in PAGES.items():
        site.page(path, html)
    site.serve("/css/a.css", CSS, content_type="text/css")
    site.serve("/sitemap.xml", f"<urlset><url><loc>{site.url}/orphan/</loc></url></urlset>")
    return site


def blocked(run):
    start = len(run.json["site"])
    return {row["url"][start:]: (row["kind"], row["inlinks"]) for row in run.json["resources"]}


def test_findings_are_grouped_by_rule(crawl, shop):
    run = crawl(shop)
    assert (run.code, run.json["complete"], blocked(run)) == (1, True, BLOCKED)
    assert {id: finding["lines"] for id, finding in run.findings.items()} == {
        "resource-blocked": [3, 6],
        "canonical-blocked": [4],
        "hreflang-blocked": [4],
        "link-blocked": [2],
        "rule-matches-nothing-crawled": [5],
    }
    assert "3 pages load it" in run.findings["resource-blocked"]["message"]
    assert set(run.json["resources"][0]["found_on"]) == {shop.url + p for p in ("/", "/a/", "/b/")}


def test_a_build_folder_gives_the_same(cli, crawl):
    for path, html in PAGES.items():
        cli.write(f"dist{path}index.html", html)
    cli.write("dist/css/a.css", CSS)
    cli.write("dist/robots.txt", star(*RULES))
    assert blocked(crawl("dist", "--site", "shop.example")) == BLOCKED
    run = crawl("dist", "--max-pages", 2)
    assert (run.code, run.json["complete"]) == (2, False)


def test_a_folder_serves_nothing_from_outside_itself(cli, crawl):
    cli.write("secret.css", "p { background: url(/img/told.png) }")
    cli.write("dist/index.html", "<p><link rel=stylesheet href=/..%2Fsecret.css>")
    cli.write("dist/robots.txt", star("Disallow: /img/"))
    assert crawl("dist").json["resources"] == []


def test_a_draft_judges_and_the_live_file_says_what_is_fetched(cli, crawl, shop):
    run = crawl(shop, "--robots", cli.write("draft.txt", star("Disallow: /b")))
    assert blocked(run) == {"/b/": ("link", 1)}
    assert run.findings["link-blocked"]["severity"] == "warning"
    assert ("/b/" in shop.paths, "/cart/" in shop.paths) == (True, False)


def test_a_redirect_into_a_blocked_folder(crawl, new_site):
    site = new_site(star("Disallow: /x/"))
    site.page("/", "<p><script src=/a.js></script>", "/moved")
    site.redirect("/moved", "/x/page")
    site.redirect("/a.js", "/x/a.js")
    assert set(crawl(site).findings) == {"redirect-blocked", "resource-blocked"}
    assert not [path for path in site.paths if path.startswith("/x/")]


def test_fetch_blocked_finds_a_hidden_noindex_and_goes_one_step(crawl, new_site):
    site = new_site(star("Disallow: /x/"))
    site.page("/", "<p>", "/x/1")
    site.page("/x/1", "<meta name=robots content=noindex>", "/x/2", "/open")
    assert "noindex-hidden" not in crawl(site).findings
    assert "/x/1" not in site.paths
    assert "noindex-hidden" in crawl(site, "--fetch-blocked").findings
    assert {"/x/2", "/open"}.isdisjoint(site.paths)


def test_another_origins_files_are_judged_by_its_own_rules_and_not_fetched(crawl, new_site):
    site, cdn = new_site(star()), new_site(star("Disallow: /"))
    site.page("/", f"<p><script src={cdn.url}/a.js></script>", f"{cdn.url}/page")
    assert [row["url"] for row in crawl(site).json["resources"]] == [f"{cdn.url}/a.js"]
    assert cdn.paths == ["/robots.txt"]


@pytest.mark.parametrize(
    ("robots", "status", "cause"),
    [(star("Disallow: /"), 200, "User-agent: maycrawl"), ("", 503, "Nothing was crawled")],
)
def test_a_crawl_that_may_read_nothing_never_passes(crawl, site, robots, status, cause):
    site.serve("/robots.txt", robots, status)
    site.page("/")
    run = crawl(site)
    assert (run.code, cause in run.words, "/" in site.paths) == (2, True, False)


def test_the_crawl_moves_with_the_site_to_www(site):
    moved = (301, {"Location": f"http://www.shop.test:{site.port}/"}, "")
    page = (200, {"Content-Type": "text/html"}, "<p>Mugs")
    site.routes["/"] = lambda handler: page if "www" in handler.headers["Host"] else moved
    fetcher = pretend_fetcher({"shop.test": "127.0.0.1", "www.shop.test": "127.0.0.1"})
    outcome = crawl_site(
        project_of(fetcher), f"http://shop.test:{site.port}", None, Look(), CrawlOptions(rate=0)
    )
    assert outcome.result.seen.graph.origin == f"http://www.shop.test:{site.port}"
    assert not outcome.errors


def test_every_format_tells_the_same_and_keeps_text_as_text(cli, shop):
    shop.serve("/robots.txt", star("Disallow: /cart/", "Disallow: /<b>"))

    def shown(output, *args):
        return cli("crawl", shop.url, "--rate", 0, "--format", output, *args).out

    rows = list(csv.DictReader(io.StringIO(shown("csv"))))
    assert (rows[0]["url"], rows[0]["inlinks"], len(rows)) == (f"{shop.url}/cart/", "3", 1)
    html = shown("html")
    assert ("Disallow: /&lt;b&gt;" in html, "/<b>" in html) == (True, False)
    assert "1 (3 inlinks)" in html and "1 (3 inlinks)" in shown("text")
    for output in ("text", "csv", "html"):
        assert "limit of 1 page" in " ".join(shown(output, "--max-pages", 1).split())


@pytest.mark.parametrize(
    ("group", "id", "severity"),
    [
        ("Googlebot-Image\nDisallow: /img/", "resource-blocked", "warning"),
        ("Googlebot-Image\nDisallow: /", "resource-blocked", "error"),
        ("Twitterbot\nUser-agent: facebookexternalhit\nDisallow: /og", "resource-blocked", "error"),
        ("Twitterbot\nDisallow: /mugs", "page-blocked", "warning"),
    ],
)
def test_what_only_another_crawler_is_denied(cli, crawl, new_site, group, id, severity):
    site, draft = new_site(star()), cli.write("draft.txt", f"User-agent: {group}\n")
    site.page("/", "<link rel=icon href=/icon.png><img src=/img/a.png>", "/mugs")
    site.page("/mugs", "<meta property=og:image content=/og.png><p>")
    worst = crawl(site, "--robots", draft, "--save", "a.crawl").json["findings"][0]
    assert (worst["id"], worst["severity"], len(worst["diagnostics"])) == (id, severity, 1)
    assert cli("test", "--robots", draft, "--crawl", "a.crawl").code == 1


def test_each_step_of_a_redirect_is_listed_and_required(cli, crawl, new_site):
    site, draft = new_site(star()), cli.write("draft.txt", star("Disallow: /hop"))
    site.page("/", "<p>", "/old")
    site.redirect("/old", "/hop")
    site.redirect("/hop", "/new")
    site.page("/new")
    assert blocked(crawl(site, "--robots", draft, "--save", "a.crawl")) == {"/hop": ("redirect", 1)}
    assert cli("test", "--robots", draft, "--crawl", "a.crawl").code == 1


def test_a_blocked_pdf_that_says_noindex(crawl, new_site):
    site = new_site(star("Disallow: /*.pdf$"))
    site.page("/", "<p>", "/a.pdf")
    site.serve("/a.pdf", content_type="application/pdf", x_robots_tag="noindex")
    assert "noindex-hidden" in crawl(site, "--fetch-blocked").findings


def test_a_draft_that_takes_much_of_the_site_is_an_error(cli, crawl, new_site):
    site = new_site(star())
    site.page("/", "<p>", *(f"/mugs/{number}" for number in range(12)))
    assert crawl(site, "--robots", cli.write("draft.txt", star("Disallow: /mugs/"))).code == 1
