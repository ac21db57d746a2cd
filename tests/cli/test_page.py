import pytest
from support import PUBLIC_STAND_IN, SHOP, pretend_fetcher, project_of, star

from maycrawl import parse
from maycrawl.app.page import check_live_page
from maycrawl.app.walking import Look
from maycrawl.gather.net.robots_file import load_robots

HTML = """<base href="/shop/">
<link rel="Stylesheet" href="a.css?v=1"><link rel="preload" as="font" href="/f/p.woff2">
<link rel="alternate" href="feed.xml"><script src="{cdn}/lib.js"></script>
<script type="application/ld+json" src="data.json"></script>
<img src="data:image/gif;base64,AA" srcset="s,1.jpg 1x,s2.jpg 2x">
<p style="background: url(bg.png)">
<style>/* url(no.png) */ @media print {{ a {{ cursor: url('in.png') }} }}</style>"""


def page(cli, url, *args):
    run = cli("page", url, "--format", "json", *args)
    return run, run.findings


def test_each_resource_is_judged_by_its_own_origin(cli, new_site):
    site, cdn = new_site(star("Disallow: /f/", "Disallow: /*?v=")), new_site(star("Disallow: /lib"))
    site.serve("/", HTML.format(cdn=cdn.url), content_type="text/html")
    site.serve("/shop/a.css?v=1", '@import "/css/b.css";')
    site.serve(
        "/css/b.css", '@import url(/shop/a.css?v=1); @font-face { src: url("../f/b.woff2") }'
    )
    run, findings = page(cli, site.url)
    resources = {r["url"].removeprefix(site.url): r for r in run.json["resources"]}
    assert {url: resource["line"] for url, resource in resources.items()} == {
        "/shop/a.css?v=1": 3,
        "/f/p.woff2": 2,
        "/f/b.woff2": 2,
        f"{cdn.url}/lib.js": 2,
        "/css/b.css": None,
        "/shop/s,1.jpg": None,
        "/shop/s2.jpg": None,
        "/shop/bg.png": None,
        "/shop/in.png": None,
    }
    assert (run.code, findings["resource-blocked"]["severity"]) == (1, "error")
    for path in ("/shop/a.css?v=1", "/f/b.woff2"):
        mended = star("Disallow: /f/", "Disallow: /*?v=", resources[path]["allow"])
        assert parse(mended).allows(path, "Googlebot") and not parse(mended).allows(
            "/f/x?v=1", "Googlebot"
        )

    run, _ = page(cli, site.url, "--robots", cli.write("draft.txt", star()))
    assert [r["url"] for r in run.json["resources"] if not r["allowed"]] == [f"{cdn.url}/lib.js"]


@pytest.mark.parametrize(
    ("meta", "header", "hidden"),
    [
        ('<meta name="ROBOTS" content="NoIndex, follow">', [], True),
        ('<meta name="googlebot" content="none">', [], True),
        ('<meta name="robots" content="noindex max-snippet:-1">', [], True),
        ('<meta name="bingbot" content="noindex">', [], False),
        ('<meta name="robots" content="max-image-preview: none">', [], False),
        ("", ["max-snippet: 5, noindex"], True),
        ("", ["bingbot: nofollow, noindex"], False),
        ("", ["bingbot: nofollow", "noindex"], True),
    ],
)
def test_a_noindex_that_the_crawler_cannot_see(cli, new_site, meta, header, hidden):
    site = new_site(star("Disallow: /old"))
    site.serve("/old", meta, content_type="text/html", x_robots_tag=header)
    _, findings = page(cli, f"{site.url}/old")
    assert list(findings) == ["noindex-hidden" if hidden else "page-blocked"]


def test_a_blocked_redirect_target_and_canonical(cli, new_site):
    site = new_site(star("Disallow: /x"))
    site.redirect("/", "/x1")
    site.serve("/x1", '<link rel="canonical" href="/x2">', content_type="text/html")
    assert set(page(cli, site.url)[1]) == {"redirect-blocked", "canonical-blocked"}
    site.serve(
        "/soft", '<meta http-equiv="Refresh" content="0; URL=/x3"><svg><use href="/x.svg#a">'
    )
    assert set(page(cli, f"{site.url}/soft")[1]) == {"redirect-blocked", "resource-blocked"}
    assert cli("page", f"{site.url}/missing").code == 2


@pytest.mark.parametrize("target", ["site", "site/index.html"])
def test_a_local_page_or_build_folder(cli, target):
    assert cli("page", SHOP / target, "--robots", SHOP / "robots.txt").code == 0
    run, _ = page(cli, SHOP / target, "--robots", SHOP / "robots-draft.txt")
    assert [r["kind"] for r in run.json["resources"] if not r["allowed"]] == ["stylesheet", "font"]
    assert "--robots" in cli("page", SHOP / target).err


def test_the_draft_also_covers_the_sites_own_redirect_to_www(cli, site):
    moved = (301, {"Location": f"http://www.shop.test:{site.port}/"}, "")
    site.routes["/"] = lambda handler: (
        (200, {}, "<p>") if "www" in handler.headers["Host"] else moved
    )
    fetcher = pretend_fetcher({"shop.test": "127.0.0.1", "www.shop.test": "127.0.0.1"})
    draft = load_robots(cli.write("draft.txt", star("Disallow: /")), fetcher)
    outcome = check_live_page(project_of(fetcher), f"http://shop.test:{site.port}/", draft, Look())
    assert set(outcome.result.seen.files.values()) == {draft.robots} and outcome.is_bad


def test_an_empty_page_or_configuration_never_passes(cli):
    robots = SHOP / "robots.txt"
    assert cli("page", cli.write("a.html", ""), "--robots", robots).code == 2
    assert cli("page", cli.write("a.xlsx", b"PK\x03\x04"), "--robots", robots).code == 2
    assert cli("test", "--config", cli.write("a.toml", ""), "--robots", robots).code == 2


def test_a_public_page_cannot_lead_inward(new_site):
    private, public = new_site(star()), new_site(star(), host=PUBLIC_STAND_IN)
    public.serve("/", f'<link rel=stylesheet href="{private.url}/a.css">', content_type="text/html")
    outcome = check_live_page(project_of(pretend_fetcher({})), public.url, None, Look())
    assert ["private address" in error for error in outcome.errors] == [True, True]
    assert not private.requests


EVERY_KIND = """<link rel="shortcut icon" href="/x/icon.png">
<link rel=alternate hreflang=de href="/x/de/"><meta property="og:image" content="/x/og.jpg">
<meta name="twitter:image" content="/x/card.jpg"><iframe src="/x/map"></iframe>
<script type="application/ld+json">{"@graph": [{"image": {"url": "/x/mug.jpg"}}]}</script>
<video src="/x/tour.mp4" poster="/x/poster.jpg"></video><img data-src="/x/lazy.jpg">
<link rel=preload as=fetch href="/x/prices.json"><img src="/x/count.gif" width=1 height=1>"""


def blocked(run, site):
    rows = (row for row in run.json["resources"] if not row["allowed"])
    return {(row["url"].removeprefix(site.url), row["kind"], row["agent"]) for row in rows}


def test_each_kind_is_judged_for_the_crawler_that_fetches_it(cli, new_site):
    site = new_site(star("Disallow: /x/"))
    site.page("/", EVERY_KIND)
    previews = {
        (url, "preview-image", agent)
        for url in ("/x/og.jpg", "/x/card.jpg")
        for agent in ("facebookexternalhit", "Twitterbot")
    }
    images = {
        ("/x/icon.png", "icon", "Googlebot-Image"),
        ("/x/mug.jpg", "image", "Googlebot-Image"),
    }
    assert blocked(page(cli, site.url)[0], site) == previews | images | {
        ("/x/de/", "hreflang", "Googlebot"),
        ("/x/map", "frame", "Googlebot"),
        ("/x/tour.mp4", "media", "Googlebot-Video"),
        ("/x/poster.jpg", "image", "Googlebot"),
        ("/x/lazy.jpg", "image", "Googlebot"),
        ("/x/prices.json", "data", "Googlebot"),
    }
    site.serve("/robots.txt", "User-agent: Googlebot\nAllow: /\n" + star("Disallow: /x/"))
    assert blocked(page(cli, site.url)[0], site) == previews
    site.serve("/robots.txt", "User-agent: Googlebot-Image\nDisallow: /\n")
    assert blocked(page(cli, site.url)[0], site) == images | {
        (url, "image", "Googlebot-Image") for url in ("/x/poster.jpg", "/x/lazy.jpg")
    }


@pytest.mark.parametrize(
    "tag", ["<script src=/a></script>", "<img src=/a>", "<link rel=stylesheet href=/a>"]
)
def test_a_file_that_redirects_into_a_blocked_folder(cli, new_site, tag):
    site = new_site(star("Disallow: /private/"))
    site.page("/", f"<p>Text{tag}")
    site.redirect("/a", "/b")
    site.redirect("/b", "/private/c")
    run, _ = page(cli, site.url)
    (row,) = run.json["resources"]
    assert (run.code, row["allowed"], row["redirects_to"]) == (1, False, f"{site.url}/private/c")


def test_the_charset_of_the_header_counts(cli, new_site):
    site = new_site(star("Disallow: /фото/"))
    html = '<meta charset="utf-8"><img src="/фото/a.jpg">'.encode("cp1251")
    site.serve("/", html, content_type="text/html; charset=windows-1251")
    assert list(page(cli, site.url)[1]) == ["resource-blocked"]


SITEMAP = """<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
xmlns:i="http://www.google.com/schemas/sitemap-image/1.1" xmlns:h="http://www.w3.org/1999/xhtml">
<url><loc>{0}/a</loc><i:image><i:loc>{0}/x/a.jpg</i:loc></i:image>
<h:link rel="alternate" hreflang="de" href="{0}/x/de"/></url>
<url><loc>{0}/x/b</loc></url></urlset>"""


@pytest.mark.parametrize("target", ["/map.xml", "/index.xml", "map.xml"])
def test_a_sitemap_is_read_as_one(cli, new_site, target):
    site = new_site(star("Disallow: /x/"))
    site.serve("/map.xml", SITEMAP.format(site.url), content_type="text/xml")
    site.serve(
        "/index.xml",
        f"<sitemapindex><sitemap><loc>{site.url}/map.xml</loc></sitemap></sitemapindex>",
    )
    cli.write("map.xml", SITEMAP.format(site.url))
    url = site.url + target if target.startswith("/") else target
    assert blocked(page(cli, url, "--robots", site.url)[0], site) == {
        ("/x/a.jpg", "image", "Googlebot-Image"),
        ("/x/de", "hreflang", "Googlebot"),
        ("/x/b", "sitemap-entry", "Googlebot"),
    }


def test_a_page_that_is_not_there_gets_no_green_row(cli, new_site):
    run = cli("page", f"{new_site(star()).url}/gone")
    assert (run.code, "HTTP 404 http" in run.words, "allowed" in run.out) == (2, True, False)


@pytest.mark.parametrize(
    ("meta", "agent", "is_out"),
    [
        ('name=robots content="unavailable_after: 2020-09-21"', "Googlebot", True),
        (
            'name=robots content="unavailable_after: Monday, 3 Nov 2025 15:00 PST"',
            "Googlebot",
            True,
        ),
        ('name=robots content="unavailable_after: 2999-01-01"', "Googlebot", False),
        ('name=robots content="unavailable_after: soon"', "Googlebot", False),
        ("name=yandex content=noindex", "YandexBot", True),
        ("name=yandex content=noindex", "Googlebot", False),
    ],
)
def test_other_ways_to_say_noindex(cli, new_site, meta, agent, is_out):
    site = new_site(star())
    site.page("/a", f"<meta {meta}><p>Text")
    assert ("noindex" in page(cli, f"{site.url}/a", "--agent", agent)[1]) == is_out


def test_an_empty_shell_points_to_render(cli, new_site):
    site = new_site(star())
    site.page(
        "/", "<div id=root></div><noscript>Turn scripts on.</noscript><script src=a.js></script>"
    )
    assert "--render" in page(cli, site.url)[1]["needs-scripts"]["remedy"]
    site.page("/", "<h1>Mugs</h1><script src=a.js></script>")
    assert not page(cli, site.url)[1]
