"""The audit with real URLs: the user's own, and those that a live site shows."""

import gzip
import threading

import pytest
from support import free_port, pretend_fetcher, star

from maycrawl import parse
from maycrawl.gather.crawling import look
from maycrawl.gather.net.robots_file import fetch_robots

HOME = """<link rel=stylesheet href=/theme/a.css><link rel=icon href=/brand/i.png>
<meta property="og:image" content="/share/a.png"><script src=/x/app.js></script>
<a href=/cart>Cart</a> <a href=/cartography>Maps</a> <a href=https://elsewhere.example/carts>x</a>"""


def findings(cli, *args):
    return {
        (f["id"], f["severity"]): f
        for f in cli("audit", *args, "--format", "json").json["findings"]
    }


def sitemap(*urls, root="urlset", entry="url"):
    return f"<{root}>{''.join(f'<{entry}><loc>{url}</loc></{entry}>' for url in urls)}</{root}>"


def test_the_home_page_shows_blocked_assets_and_pages_caught_by_accident(cli, new_site):
    site = new_site(
        star(*(f"Disallow: /{name}" for name in ("f/", "brand/", "share/", "x/", "cart")))
    )
    site.serve("/", HOME, content_type="text/html")
    site.serve("/theme/a.css", "@font-face { src: url(/f/a.woff2) }")
    found = findings(cli, site.url)
    blocked = found["resource-blocked", "error"]["diagnostics"]
    assert {d["example"].removeprefix(site.url): d["agents"] for d in blocked} == {
        "/x/app.js": ["Googlebot"],
        "/f/a.woff2": ["Googlebot"],
        "/brand/i.png": ["Googlebot-Image"],
        "/share/a.png": ["facebookexternalhit", "Twitterbot"],
    }
    assert found["prefix-without-slash", "warning"]["example"] == "/cartography"
    site.requests.clear()
    assert {severity for _, severity in findings(cli, site.url, "--file-only")} == {"info"}
    assert site.paths == ["/robots.txt"]


def test_a_home_page_that_redirects_to_a_blocked_url(cli, new_site):
    site = new_site(star("Disallow: /home/"))
    site.redirect("/", "/home/")
    site.serve("/home/", "<p>Hello", content_type="text/html")
    assert findings(cli, site.url)["redirect-blocked", "error"]["example"] == f"{site.url}/home/"


def test_the_sitemaps_of_an_index_are_tested_and_read(cli, new_site):
    site = new_site("")
    site.serve(
        "/robots.txt", star("Disallow: /sm/a", "Disallow: /shoes/", f"Sitemap: {site.url}/i.xml")
    )
    children = [f"{site.url}/sm/{name}.xml" for name in "abc"]
    site.serve("/i.xml", sitemap(*children, root="sitemapindex", entry="sitemap"))
    site.serve("/sm/a.xml", sitemap(f"{site.url}/a"))
    site.serve("/sm/c.xml", sitemap(f"{site.url}/shoes/1"))
    found = findings(cli, site.url)
    assert found["sitemap-blocked", "warning"]["example"] == "/sm/a.xml"
    assert found["sitemap-urls-blocked", "error"]["example"] == "/shoes/1"
    assert found["sitemap-dead", "warning"]["message"].startswith("The index lists")


def test_lazy_images_and_linked_products_count_and_a_tracking_pixel_does_not(cli, new_site):
    site = new_site(star("Disallow: /lazy/", "Disallow: /track/", "Disallow: /products/"))
    home = "<img data-src=/lazy/a.jpg><img width=1 height=1 src=/track/p.gif><a href=/products/a>"
    site.serve("/", home, content_type="text/html")
    found = findings(cli, site.url)
    assert found["resource-blocked", "error"]["lines"] == [2]
    assert found["section-blocked", "warning"]["example"] == "/products/a"


def test_what_the_site_does_not_show_clears_no_finding(cli, new_site):
    site = new_site(star("Disallow: /assets/", "Disallow: /c"))
    site.serve("/", "<a href=/shop>Shop</a>", content_type="text/html")
    found = findings(cli, site.url, "--urls", cli.write("urls.txt", "/shop"))
    assert {("assets-blocked", "warning"), ("prefix-without-slash", "warning")} <= set(found)


@pytest.mark.parametrize(
    ("body", "status", "severity"),
    [
        ("", 404, "warning"),
        ("<html>Not here", 200, "warning"),
        (sitemap(), 200, "warning"),
    ],
)
def test_a_dead_sitemap(cli, new_site, body, status, severity):
    site = new_site(star("Sitemap: /good.xml", "Sitemap: /bad.xml"))
    site.serve("/good.xml", sitemap(f"{site.url}/a"))
    site.serve("/bad.xml", body, status)
    assert findings(cli, site.url)["sitemap-dead", severity]["lines"] == [3]


def test_a_sitemap_on_a_host_that_does_not_answer(cli, new_site):
    site = new_site(star(f"Sitemap: http://127.0.0.1:{free_port()}/s.xml"))
    assert "no connection" in findings(cli, site.url)["sitemap-dead", "warning"]["message"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_only_the_start_of_a_few_sitemaps_is_read(cli, site, pack):
    indexes = [f"{site.url}/index{n}.xml" for n in range(20)]
    site.serve("/robots.txt", star("Disallow: /p/1", *(f"Sitemap: {url}" for url in indexes)))
    site.serve("/", "".join(f"<link rel=stylesheet href=/{n}.css>" for n in range(20)))
    pages = pack(sitemap(*(f"{site.url}/p/{n}/{'x' * 300}" for n in range(5000))).encode())
    for n in range(20):
        children = (f"{site.url}/{child}.xml" for child in range(20))
        site.serve(f"/index{n}.xml", sitemap(*children, root="sitemapindex", entry="sitemap"))
        site.serve(f"/{n}.xml", pages)
    found = findings(cli, site.url)
    assert "sampled sitemap URLs" in found["sitemap-urls-blocked", "error"]["message"]
    assert ("sitemap-dead", "warning") not in found and len(site.requests) <= 10


def test_a_slow_site_is_not_waited_for(cli, new_site, monkeypatch):
    monkeypatch.setattr(look, "SECONDS", 0.2)
    site, ended = new_site(star("Sitemap: /slow.xml")), threading.Event()
    site.routes["/"] = site.routes["/slow.xml"] = lambda handler: ended.wait(30) and None
    run = cli("audit", site.url)
    ended.set()
    assert (run.code, "did not answer in time" in run.err, "sitemap-dead" in run.out) == (
        0,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("pattern", "path", "is_cut"),
    [
        ("/*login", "/blogindex", True),
        ("/*ref=", "/a?href=1", True),
        ("/*/tag*", "/en/tagliatelle", True),
        ("/*login", "/blogindex/login", False),
        ("/*Id=", "/a?productId=1", False),
        ("/*login", "/a?next=%2Flogin", False),
        ("/*.doc", "/a.docx", False),
        ("/cart", "/cart.js", False),
    ],
)
def test_a_rule_that_cuts_through_a_word_of_a_real_url_is_a_warning(cli, pattern, path, is_cut):
    found = findings(
        cli,
        cli.write("robots.txt", star(f"Disallow: {pattern}")),
        "--urls",
        cli.write("u.txt", path),
    )
    shown = [
        finding["example"] for (_, severity), finding in found.items() if severity == "warning"
    ]
    assert (path in shown) == is_cut


def test_real_urls_replace_guessed_examples_and_raise_a_severity(cli):
    robots = cli.write("robots.txt", star("Disallow: /*.php$", "Disallow: /images/"))
    found = findings(cli, robots, "--urls", cli.write("u.txt", "/team.php\n/images/team.png"))
    assert found["most-pages-blocked", "warning"]["example"] == "/team.php"
    assert found["assets-blocked", "warning"]["example"] == "/images/team.png"


@pytest.mark.parametrize(("size", "lines"), [(10, None), (600, [4])])
def test_rules_that_match_none_of_a_large_list(cli, size, lines):
    robots = cli.write("robots.txt", star("Disallow: /a/", "Disallow: /a/1", "Disallow: /old/"))
    found = findings(
        cli, robots, "--urls", cli.write("u.txt", "".join(f"/a/{n}\n" for n in range(size)))
    )
    assert found.get(("rule-matches-nothing-listed", "info"), {}).get("lines") == lines


def test_the_prefix_fix_edits_only_what_the_evidence_raised(cli):
    name = cli.write("robots.txt", star("Disallow: /cart", "Disallow: /admin"))
    cli(
        "audit", name, "--fix", "prefix-without-slash", "--urls", cli.write("u.txt", "/cartography")
    )
    robots = parse(cli.read(name))
    verdicts = [
        robots.allows(path, "Googlebot") for path in ("/cartography", "/cart.js", "/admins")
    ]
    assert verdicts == [True, False, False]


def test_page_proposes_the_narrowest_rule_and_says_what_else_it_opens(cli, new_site):
    site = new_site(star("Disallow: /*?", "Disallow: /admin"))
    site.serve("/", "<script src=/load.php?x></script>", content_type="text/html")
    report = cli("page", site.url, "--format", "json").json
    [resource] = report["resources"]
    assert resource["allow"] == "Allow: /load.php?" and resource["also_opens"].startswith(
        "/load.php?"
    )
    assert resource["also_opens"] in report["findings"][0]["message"]


@pytest.mark.parametrize(
    ("pattern", "path", "cause"),
    [
        ("/console/", "/console", "trailing slash"),
        ("/console$", "/console/", "trailing slash"),
        ("/Admin/", "/admin/a", "letter case"),
        ("/checkout/", "/de-AT/checkout/", "language prefix"),
        ("/en/checkout/", "/fr/checkout/", "language prefix"),
        ("/*?sort=", "/a?page=2&sort=price", "parameter order"),
        ("/*&sort=", "/a?sort=2", "parameter order"),
        ("/Über", "/über", "letter case"),
        ("/checkout/", "/us/en/checkout/", "language prefix"),
        ("/*/cart", "/cart", "language prefix"),
        ("/*.pdf$", "/a.pdf?v=1", "query"),
        ("/*?a=1&b=2", "/a?b=2&c=3&a=1", "parameter order"),
        ("/checkout/", "/my/checkout/", None),
        ("/en/", "/fr/a", None),
        ("/console", "/console", None),
    ],
)
def test_explain_says_why_a_rule_missed(cli, pattern, path, cause):
    args = (
        "check",
        path,
        "--robots",
        cli.write("r.txt", star(f"Disallow: {pattern}")),
        "--explain",
    )
    misses = cli(*args, "--format", "json").json["results"][0]["near_misses"]
    assert misses == (
        [{"line": 2, "rule": f"Disallow: {pattern}", "cause": cause}] if cause else []
    )
    assert (f"only the {cause} differs" in cli(*args).words) == bool(cause)


def test_a_sitemap_on_a_placeholder_host_is_not_asked_for(new_site):
    site, looked_up = new_site(star("Sitemap: https://www.example.com/s.xml")), []
    names = {"www.example.com": lambda: looked_up.append(True) or ["127.0.0.1"]}
    with pretend_fetcher(names) as fetcher:
        look.look_at(fetch_robots(site.url, fetcher), fetcher)
    assert (looked_up, site.paths) == ([], ["/robots.txt", "/"])
