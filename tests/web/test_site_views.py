"""One page, the whole site, logs, history and many sites."""

import gzip
import io
import ssl
import threading
import zipfile

import pytest
import trustme
from playwright.sync_api import expect
from support import SHOP, star

from maycrawl import parse

BLOCKING = star("Disallow: /assets/", "Disallow: /lib/", "Disallow: /img/", "Disallow: /cart")
PAGE = """<link rel=stylesheet href=/assets/a.css><script src=/lib/app.js></script>
<img src=/img/1.png><p>A page."""


def shop(new_site, **options):
    site = new_site(BLOCKING, **options)
    site.page("/", PAGE, "/about", "/cart")
    site.page("/about", PAGE)
    site.serve(
        "/lib/app.js", "document.write('<p>Many more words.')", content_type="text/javascript"
    )
    site.serve("/assets/a.css", "p { color: red }", content_type="text/css")
    site.serve("/img/1.png", content_type="image/png")
    return site


def run_page_test(tab, address):
    tab.view("One page")
    tab("#page-url").fill(address)
    tab.click("Test page")
    tab.shows("#page-result", "Googlebot: 1 page")


@pytest.mark.needs_server
def test_a_page_test_starts_from_the_sites_file_and_its_proposals_apply(tab, new_site):
    site = shop(new_site)
    run_page_test(tab, f"{site.url}/about")
    tab.holds(BLOCKING)
    assert tab.workspaces() == [site.url]
    tab.shows("#page-result", "/lib/app.js (script, line 3)")
    expect(tab("#page-result li .apply")).to_have_count(3)
    tab("#page-result li .apply").first.click()
    tab.apply()
    expect(tab("#page-result li .apply")).to_have_count(2)
    tab.click("Apply all")
    tab.apply()
    tab.shows("#page-result", "What scripts fetch was not checked")
    site.page("/about", "<link rel=stylesheet href=/assets/a.css>")
    tab.click("Test page")
    expect(all_clear := tab("#page-result .message.good")).to_be_visible()
    assert "Disallow: /cart" in tab.editor.input_value()

    tab.click("Undo")
    tab.shows("#page-result", "has changed since this test")
    expect(all_clear).to_be_hidden()
    tab.click("Redo")
    expect(all_clear).to_be_visible()

    tab.load(shop(new_site).url)
    expect(tab("#page-result .box")).to_have_count(0)
    expect(tab("#page-url")).to_have_value("")
    run_page_test(tab, "/about")

    closed = shop(new_site)
    closed.serve("/robots.txt", star("Disallow: /"))
    tab("#page-url").fill(f"{closed.url}/about")
    tab.click("Test page")
    tab.shows("#source-label", closed.url)
    tab.shows("#page-result", "page-blocked")


@pytest.mark.needs_server
def test_an_edit_during_a_test_makes_its_result_stale(tab, new_site):
    site, release = new_site(star("Allow: /")), threading.Event()
    site.routes["/slow"] = lambda _: (
        release.wait(30) and (200, {"Content-Type": "text/html"}, "<p>")
    )
    tab.load(f"{site.url}/slow")
    tab.view("One page")
    tab.click("Test page")
    tab.editor.fill(star("Disallow: /"))
    release.set()
    tab.shows("#page-result", "has changed since this test")
    expect(tab("#page-result .message.good")).to_be_hidden()


@pytest.mark.needs_server
def test_the_two_pictures(tab, new_site):
    tab.load(shop(new_site).url)
    tab.view("One page")
    tab("[data-field=pageRender]").check()
    run_page_test(tab, "/")
    tab.shows("#page-result", "In a browser, Googlebot loses 3 of")
    pictures = tab(".pair img").evaluate_all("all => all.map((i) => [i.src, i.naturalWidth])")
    assert len({source for source, width in pictures if width}) == 2


@pytest.mark.needs_server
@pytest.mark.own_server
def test_an_https_site_behind_a_password(new_tab, serve, new_site, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    site = shop(new_site, tls=tls)
    routes, site.routes = site.routes, {}
    site.otherwise = lambda handler: (
        routes.get(handler.path, (404, {}, ""))
        if handler.headers.get("Authorization") == "Basic bWU6czNjcmV0"
        else (401, {}, "")
    )
    tab = new_tab(serve())
    tab.load(site.url)
    tab.shows("#lasting", "load it as https://name:password@")
    tab.load(site.url.replace("//", "//me:s3cret@"))
    tab.holds(BLOCKING)
    run_page_test(tab, "/about")
    tab.shows("#page-result", "/lib/app.js")
    tab("#page-url").fill(site.url.replace("//", "//me:s3cret@"))
    stored = tab.page.context.storage_state(indexed_db=True)
    assert "Disallow" in str(stored) and "s3cret" not in str(stored)
    assert "s3cret" not in tab("#load-url").input_value()
    tab.reload()
    run_page_test(tab, "/about")
    tab.shows("#page-result", "load it as https://name:password@")


@pytest.mark.needs_server
def test_a_crawl_is_kept_and_judges_each_new_draft(tab, new_site):
    site, cdn = shop(new_site), new_site(star("Disallow: /"))
    site.page("/about", f"{PAGE}<script src={cdn.url}/x.js></script>")
    tab.load(site.url)
    tab.view("Whole site")
    tab.click("Crawl")
    tab.shows("#crawl-result", "Read 2 pages")
    tab.shows("#crawl-kept", "is kept")
    site.requests.clear()
    tab.click("Apply all")
    tab.apply()
    tab.lacks("#crawl-result", "Disallow: /lib/")
    tab.editor.fill(star("Disallow: /about"))
    tab.click("Judge the new draft")
    tab.shows("#crawl-result", '"Disallow: /about" blocks pages')
    tab.reload()
    tab.view("Whole site")
    tab.shows("#crawl-result", '"Disallow: /about" blocks pages')
    tab.shows("#crawl-result", f"line 2 of {cdn.url}/robots.txt")
    assert site.paths == []


@pytest.mark.needs_server
def test_a_list_is_followed_under_the_draft(tab, new_site):
    site = new_site(star("Disallow: /old/"))
    site.redirect("/a", "/old/a")
    site.page("/old/a")
    tab.load(site.url)
    tab.view("List of URLs")
    tab("#inspect-urls").fill("/a")
    tab.click("Inspect")
    tab.shows("#inspect-result", '"Disallow: /old/" on line 2 of the draft blocks it')
    assert b",blocked,unblock," in tab.download("Download a row for each URL, as CSV")
    tab.editor.fill(star())
    tab.click("Inspect again")
    tab.shows("#inspect-result", "none needs an action to be found")
    tab("#inspect-form select").select_option("gone")
    tab.click("Inspect")
    tab.shows("#inspect-result", "none needs an action to leave search")


@pytest.mark.needs_server
def test_an_uploaded_indexing_report_shows_both_ways_out(tab, new_site):
    site, packed = new_site(star("Disallow: /a")), io.BytesIO()
    site.page("/a")
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Table.csv", f"URL,Last crawled\n{site.url}/a,2026-12-01\n")
        archive.writestr("Metadata.csv", 'Issue,"Indexed, though blocked by robots.txt"')
    tab.load(site.url)
    tab.pick("#urls-file", "export.zip", packed.getvalue())
    tab.view("List of URLs")
    tab.shows("#inspect-source", "the 1 URL under Test")
    tab.click("Inspect")
    tab.shows("#inspect-result", "If it should leave:")


@pytest.mark.needs_server
def test_a_crawl_shows_progress_and_stops_when_cancelled(tab, site):
    site.otherwise = (200, {"Content-Type": "text/html"}, "<p>")
    site.serve("/robots.txt", star("Allow: /"))
    site.page("/", "<p>", *(f"/page-{letter * 3}" for letter in "abcdefghijklmnopqrstuvwxyz"))
    tab.load(site.url)
    tab.view("Whole site")
    tab("#crawl-pages").fill("2")
    tab.click("Crawl")
    tab.shows("#crawl-result", 'Raise "Most pages"')
    tab.reload()
    tab.view("Whole site")
    tab.shows("#crawl-result", "Incomplete")
    tab("#crawl-pages").fill("")
    tab.click("Crawl")
    tab.shows("#crawl-result", "pages found so far")
    tab.click("Cancel")
    tab.shows("#crawl-result", "these are the results so far")
    tab.page.wait_for_timeout(1200)
    asked = len(site.paths)
    tab.page.wait_for_timeout(1000)  # four requests' worth
    assert len(site.paths) == asked


def test_a_log_gives_charts_and_rules_that_can_be_picked(tab):
    tab.open(star("Disallow: /checkout/"))
    tab.pick("#urls-file", "Pages.csv", (SHOP / "Pages.csv").read_bytes())
    tab.view("Crawler logs")
    tab.pick("#logs-file", "week.log.gz", gzip.compress((SHOP / "week.log").read_bytes()))
    tab.shows("#logs-result", "requests in week.log.gz.")
    expect(tab(".days span").first).to_be_visible()
    tab.shows("#logs-result .bars >> nth=1", "color")
    tab.reload()
    tab.view("Crawler logs")
    tab.click("Suggest rules")
    boxes = tab("#suggestions input")
    expect(boxes.nth(1)).to_be_visible()
    unwanted, wanted = (boxes.nth(number).input_value() for number in range(2))
    boxes.first.uncheck()
    tab.click("Preview the ticked rules")
    tab.shows("#preview", "Proved:")
    tab.apply()
    assert wanted in tab.editor.input_value() and unwanted not in tab.editor.input_value()
    tab.pick("#logs-file", "notes.log", "Dear diary\n")
    tab.shows("#logs-result", "Incomplete: notes.log")
    tab.shows("#logs-result", 'the format in "Log format"')


def test_no_suggestion_blocks_a_typed_url(tab):
    tab.open(star("Disallow: /checkout/", "Disalow: /search"))
    tab.urls.fill(f"Page,Clicks\n{(wanted := '/compare/1-2')},1200\n/,300")
    tab.view("Crawler logs")
    tab.pick("#logs-file", "week.log", (SHOP / "week.log").read_bytes())
    tab.click("Suggest rules")
    tab.click("Preview the ticked rules")
    tab.apply()
    text = tab.editor.input_value()
    assert parse(text).allows(wanted, "Googlebot") and text.count("Disallow: /*?color=") == 1


def test_history_compares_versions_and_keeps_its_site_and_baseline(tab, new_site, watch):
    first, site = sorted([new_site(), new_site()], key=lambda one: one.url)
    watch(first, star("Allow: /"))
    watch(site, star("Disallow: /old"), star("Disallow: /middle"), star("Disallow: /"))
    tab.click("Many sites")
    tab.view("Watched sites")
    tab.shows("#watched .box >> nth=0", "1 problem")
    tab.click(f"{site.url}/robots.txt")
    tab.holds(star("Disallow: /"))
    tab.click("Show the changed lines")
    expect(tab("#comparison .patch :is(.good, .bad) code")).to_have_text(
        ["-Disallow: /middle", "+Disallow: /"]
    )
    tab("[name=old]").select_option("1")
    tab.click("Compare")
    tab.shows("#comparison .patch", "-Disallow: /old")
    tab.page.get_by_role("button", name="Use as the draft").last.click()
    tab.holds(star("Disallow: /old"))
    tab.shows("#glance", "gain access")
    tab.shows("#history h2", site.url)
    tab.load(new_site(star()).url)
    tab.shows("#history", "is not being watched")


@pytest.mark.needs_server
def test_the_matrix_of_many_sites(tab, new_site):
    closed, shy = new_site(star("Disallow: /")), new_site("User-agent: GPTBot\nDisallow: /\n")
    tab.click("Many sites")
    tab("[name=sites]").fill(f"Client\tSite\nShy Ltd\t{shy.url}/about\n{closed.url}")
    tab("[name=agents]").fill("Googlebot GPTBot")
    tab.click("Compare the sites")
    tab.shows("#survey-result", "Googlebot is shut out of 1 site")
    tab.shows("#survey-result", "Skipped 1 row")
    levels = tab(".matrix .cell").evaluate_all("cells => cells.map((cell) => cell.ariaLabel)")
    assert levels == ["blocked", "blocked", "open", "blocked"]
    tab.click(shy.url)
    expect(tab.editor).to_be_visible()
    tab.holds("User-agent: GPTBot\nDisallow: /\n")


def test_typed_urls_and_an_upload_both_count_everywhere(tab):
    tab.open(star("Disallow: /checkout/"))
    tab.pick("#urls-file", "Pages.csv", "Page,Clicks,Sessions\n/,300,5\n/compare/3-4,0,90\n")
    tab.urls.fill("/typed?sort=price")
    rows, config = tab.download("Results (CSV)"), tab.download("maycrawl.toml, for a CI check")
    assert b"clicks,visits" in rows
    assert all(url in file for url in (b"/typed?", b"/compare/3-4") for file in (rows, config))
    tab.view("Crawler logs")
    tab.pick("#logs-file", "week.log", (SHOP / "week.log").read_bytes())
    tab.click("Suggest rules")
    tab.click("Preview the ticked rules")
    tab.apply()
    robots = parse(tab.editor.input_value())
    assert robots.allows("/typed?sort=price", "Googlebot") and robots.allows("/compare/3-4", "*")


def test_the_audit_says_what_it_did_not_check(tab):
    tab.open(star("Disallow: /assets/"))
    tab.shows("#audit", "Not checked: the site's pages, and the files that they load.")
    tab.shows("#audit", "This is judged by typical URLs")
