"""The page shows all that it knows, and drops nothing that the user gave it."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect
from support import star

from maycrawl import diff, parse

NO_GPT = star("Disallow: /cart") + "\nUser-agent: GPTBot\nDisallow: /\n"
CLICKS = "Page,Clicks\n/,100\n/private/guide,6184\n"


def tick(tab, label):
    before = tab.editor.input_value()
    tab.view("AI access")
    tab.settle().field(label).click()
    expect(tab.editor).not_to_have_value(before)
    return parse(tab.settle().editor.input_value())


def focus_of(tab):
    return tab.page.evaluate("document.activeElement.id || document.activeElement.tagName")


def test_to_untick_and_tick_training_gives_the_file_back(tab):
    tab.open(NO_GPT)
    tick(tab, "AI training")
    tick(tab, "AI training")
    tab.holds(NO_GPT)
    tick(tab, "AI training")
    tab.reload()
    again = tick(tab, "AI training")
    assert diff(parse(NO_GPT), again).changes_nothing and b"__usage" not in again.body


def test_a_tick_never_consents(tab, cli):
    closed = cli("generate", "--disallow", "/cart", "--block", "@ai-training").out
    tab.open(closed)
    robots = tick(tab, "AI training")
    assert "__usage" in closed and b"__usage" not in robots.body and robots.allows("/", "CCBot")
    assert "ai-train" not in robots.preferences("/", "CCBot")


def test_a_preview_shows_the_clicks_that_a_fix_costs_and_the_focus_stays(tab):
    tab.open(star("Disallow: private/") + "User-agent: Bingbot\nDisallow: /a/\n")
    tab.pick("#urls-file", "Pages.csv", CLICKS)
    tab.view("Audit")
    tab.click("Preview fix")
    tab.shows("#preview h3 >> nth=0", "6,184 of 6,284 clicks")
    tab.shows("#preview", "A named crawler skips the rules written for all")
    tab.apply()
    tab.shows("#audit", "may not fetch 1 wanted URL (6,184 clicks)")
    assert focus_of(tab) == "audit"


@pytest.mark.needs_server
def test_a_proposed_allow_and_a_suggestion_are_previewed_with_the_urls(tab, new_site):
    site = new_site(star("Disallow: /img/"))
    site.page("/", "<img src=/img/a.png>")
    tab.load(site.url)
    tab.pick("#urls-file", "Pages.csv", "Page,Clicks\n/,1\n/img/b.png,77\n")
    tab.view("One page")
    tab.click("Test page")
    tab("#page-result li .apply").first.click()
    tab.shows("#preview", "77 of 78 clicks")
    tab.apply()
    assert focus_of(tab) != "BODY"


def blog(new_site, robots=None):
    site, posts = new_site(robots or star()), [f"/blog/{a}{b}" for a in "abcdef" for b in "uvwxyz"]
    site.page("/", "<p>", *posts[:4], "/hidden/a")
    for path in posts:
        site.page(path)
    site.page("/hidden/a", "<meta name=robots content=noindex>")
    entries = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in posts)
    site.serve("/sitemap.xml", f"<urlset>{entries}</urlset>", content_type="text/xml")
    return site, posts


def crawl(tab, pages=""):
    tab.view("Whole site")
    tab("#crawl-pages").fill(pages)
    tab.click("Crawl")


@pytest.mark.needs_server
def test_a_crawl_names_each_lost_page_once_and_counts_in_every_view(tab, new_site):
    site, posts = blog(new_site)
    tab.load(site.url)
    crawl(tab)
    expect(tab("#crawl-kept")).to_contain_text("is kept", timeout=60_000)
    tab.editor.fill(star("Disallow: /blog/"))
    tab.click("Judge the new draft")
    tab(
        "#crawl-result summary",
    ).filter(has_text="All 36 URLs").click()
    expect(tab("#crawl-result details code")).to_have_count(36)
    assert set(tab("#crawl-result details code").all_inner_texts()) == {site.url + p for p in posts}
    rows = tab.download("Download every blocked URL, as CSV").decode("utf-8-sig")
    assert len({row["url"] for row in csv.DictReader(io.StringIO(rows))}) == 36
    tab.shows("#glance", "Googlebot loses 36 of 38 URLs")
    tab.shows("#grid", "36 of 38 URLs blocked")
    tab.shows("#audit", "may not fetch 36 wanted URLs")
    assert b"36 wanted URLs" in tab.download("Audit report (HTML)")


@pytest.mark.needs_server
def test_a_noindex_behind_todays_blocks_is_named_as_unseen_or_found(tab, new_site):
    site = new_site(star("Disallow: /hidden/"))
    site.page("/", "<p>", "/hidden/a")
    site.page("/hidden/a", "<meta name=robots content=noindex>")
    tab.load(site.url)
    crawl(tab)
    tab.shows("#crawl-result", "Not checked: whether 1 blocked URL would show a noindex")
    tab("[data-field=crawlBlocked]").check()
    crawl(tab)
    tab.shows("#crawl-result", "A block hides a page's noindex")


@pytest.mark.needs_server
def test_cancel_keeps_what_was_read_and_a_failure_keeps_the_old_date(tab, new_site):
    site, _ = blog(new_site)
    tab.load(site.url)
    crawl(tab)
    tab.shows("#crawl-result", re.compile(r"Read [3-9] of the"))
    tab.click("Cancel")
    tab.shows("#crawl-result", "these are the results so far")
    tab.shows("#crawl-kept", "is kept")
    kept = tab("#crawl-kept").inner_text()
    tab.page.clock.set_fixed_time("2031-05-05T10:00:00")
    site.serve("/robots.txt", "", status=503)
    crawl(tab)
    tab.shows("#crawl-result", "The result below is the earlier one")
    assert tab.settle()("#crawl-kept").inner_text() == kept


def test_a_rollback_is_compared_with_the_latest_version(tab, new_site, watch):
    site = new_site()
    watch(site, star("Disallow: /old"))
    tab.load(site.url)
    watch(site, star("Disallow: /"))
    tab.view("History")
    tab.page.get_by_role("button", name="Use as the draft").last.click()
    tab.shows("#glance", "gain access to the site")
    tab.shows("#lasting", "compared with version 2")


@pytest.mark.parametrize("was_loaded", [True, False])
def test_history_shows_in_an_outage_and_skips_it_in_comparisons(tab, new_site, watch, was_loaded):
    site = new_site()
    watch(site, star("Disallow: /old"))
    if was_loaded:
        tab.load(site.url)
    site.serve("/robots.txt", "", status=503)
    watch(site)
    watch(site, star("Disallow: /new"))
    site.close()
    tab.load(site.url)
    tab.view("History")
    expect(tab("#history h3").filter(has_text="Version 3")).to_be_visible()
    tab.click("Show the changed lines")
    tab.shows("#comparison", "From version 1 to version 3")


def test_what_was_entered_before_load_comes_along(tab, new_site):
    site = new_site(star("Disallow: /private/"))
    tab.urls.fill("/typed")
    tab.pick("#urls-file", "Pages.csv", CLICKS)
    tab.view("Crawler logs")
    tab.pick("#logs-file", "a.log", "")
    tab.load(site.url)
    tab.shows("#notice", "1 typed URL, the URLs from Pages.csv and 1 log")
    tab.reload()
    expect(tab.urls).to_have_value("/typed\n")
    tab.shows("#audit", "6,184 clicks")
    tab.shows("#log-files", "a.log")
    assert tab.workspaces() == [site.url]


def test_a_draft_from_before_load_is_offered(tab, new_site):
    tab.editor.fill(draft := star("Disallow: /mine"))
    tab.urls.fill("/mine")
    tab.load(new_site(star()).url)
    tab.shows("#notice", "keeps your draft and 1 typed URL")
    tab.click("Bring it all here")
    tab.holds(draft)
    expect(tab.urls).to_have_value("/mine\n")


def test_a_file_that_becomes_a_draft_brings_its_urls(tab, new_site):
    site = new_site(star())
    tab.load(site.url)
    tab.urls.fill("/first")
    tab.open(star("Disallow: /x"), "next.txt")
    tab.urls.fill("/second")
    tab.click(f"Use it as the draft of {site.url}")
    expect(tab.urls).to_have_value("/first\n/second\n")


PASTED_AND_SHOWN = [
    ("/p?ids=1,2\n/p?ids=3,4", "2 of 2 URLs blocked"),
    ("/map/52,13\n/p?ids=1,2", "2 of 2 URLs blocked"),
    ("/a,30\n/p?ids=1,2,70", "for Googlebot170"),
    ('/a,"1,340",20000\n/p?ids=1,2,7,30', "for Googlebot17"),
    ("1\t/p?ids=1,2\t1340\n2\t/\t50", "for Googlebot11,340"),
    ("/p?ids=1,2\t200\n/b\t100", "1200"),
    ("/p?ids=1,2\t200\n/b\t404", "looks like HTTP statuses"),
]


def test_pasted_commas_and_numbers(tab):
    tab.open(star("Disallow: /*,"))
    tab("#agents").fill("Googlebot")
    for pasted, shown in PASTED_AND_SHOWN:
        tab.urls.fill("/none")
        expect(tab("#grid .cell")).to_have_count(1)
        expect(tab("#grid .cell.bad")).to_have_count(0)
        tab.urls.fill(pasted)
        expect(tab("#grid .cell.bad")).to_have_count(pasted.count("/p?") + pasted.count("/map"))
        if "blocked" not in shown:
            tab.shows("#grid", shown)


@pytest.mark.needs_server
def test_many_sites(tab, new_site):
    shy, open_one = new_site("User-agent: OAI-SearchBot\nDisallow: /\n"), new_site(star())
    tab.click("Many sites")
    tab("[name=sites]").fill(f"{shy.url}\nhttp://127.0.0.1:99999/\n{open_one.url}")
    tab.click("Compare the sites")
    tab.shows("#survey-result", "Skipped 1 row")
    tab.shows("#survey-result", "A crawler is shut out: OAI-SearchBot")
    columns = tab(".matrix thead th").all_inner_texts()[2:]
    header = tab.download("Download CSV").decode().splitlines()[0].split(",")
    assert header[header.index("note") + 1 :] == columns
    assert shy.url.encode() in tab.download("Download report (HTML)")
    tab("[name=agents]").fill("AI search")
    tab.click("Compare the sites")
    tab.shows(".matrix thead", "Claude-SearchBot")
    expect(tab(".matrix .cell.bad")).to_have_count(1)
    tab.reload()
    tab.click("Many sites")
    expect(tab(".matrix .cell.bad")).to_have_count(1)
    tab.lacks("#survey-result", "has changed since")


@pytest.mark.parametrize(
    "tag", ["<link rel=stylesheet href=/gone.css>", "<script src=/gone.js></script>"]
)
@pytest.mark.needs_server
def test_one_page_is_not_green_over_a_missing_file(tab, new_site, tag):
    site = new_site(star())
    site.page("/", f"{tag}<p>Some words.")
    tab.load(site.url)
    tab.view("One page")
    tab.click("Test page")
    expect(tab("#page-result li").filter(has_text="/gone.")).to_contain_text("Unread")
    tab.lacks("#page-result", "may fetch")


@pytest.mark.needs_server
def test_one_page_blames_a_live_error_on_the_site(tab, new_site):
    site = new_site()
    site.serve("/robots.txt", "", status=503)
    site.page("/")
    tab.load(site.url)
    tab.view("One page")
    tab.click("Test page")
    tab.shows("#page-result", f"{site.url}/robots.txt")
    tab.lacks("#page-result", "the draft")


def test_on_a_phone_a_picked_cell_stays_in_view(tab):
    tab.page.set_viewport_size({"width": 375, "height": 560})
    tab.open(star(*(f"Disallow: /{'a' * n}" for n in range(1, 20))))
    tab.urls.fill("\n".join(f"/{'a' * 20}{n}" for n in range(8)))
    cell = tab.settle()("#grid tbody tr").nth(5).locator(".cell").last
    cell.click()
    tab.shows("#verdict", "Decided by")
    expect(tab('.cell[aria-pressed="true"]')).to_be_in_viewport(ratio=0.9)


def test_messages_name_no_id_and_no_configuration(tab, new_site):
    site = new_site(star("Disallow: /$", "Dis-allow: /*.jpg", "Dis-allow: /tmp/"))
    site.page("/", "<meta name=robots content=noindex>")
    tab.load(site.url)
    tab.view("Audit")
    tab.shows("#audit", "The home page is blocked")
    tab.lacks("#audit", "maycrawl.toml")
    tab("#audit button[data-key=misspelt-field]").click()
    tab.shows("#preview", 'The fix for "A keyword is misspelt" would bring in a fault')
    assert not re.search("misspelt-field|assets-blocked", tab("#preview").inner_text())


def test_a_fix_that_would_be_refused_is_not_offered(tab):
    tab.open(star("Dis-allow: /*.jpg", "Disallow: tmp/"))
    tab.view("Audit")
    expect(tab("#audit button[data-key=path-never-matches]")).to_be_enabled()
    expect(tab("#audit .offer")).to_have_count(1)
    tab.shows("#audit", "A keyword is misspelt")


def test_uploads_add_up_and_one_of_the_same_name_is_replaced(tab):
    tab.open(star("Disallow: /private/"))
    tab.pick("#urls-file", "Pages.csv", CLICKS)
    tab.shows("#imported", "2 URLs from Pages.csv")
    tab.pick("#urls-file", "more.txt", "/private/guide\n/private/new\n")
    tab.shows("#imported", "3 URLs from Pages.csv, more.txt")
    tab.shows("#audit", "2 wanted URLs (6,184 clicks)")
    tab.pick("#urls-file", "Pages.csv", CLICKS.replace("6184", "7"))
    tab.shows("#audit", "2 wanted URLs (7 clicks)")
    tab.click("Remove more.txt")
    tab.shows("#audit", "1 wanted URL (7 clicks)")


def test_of_several_files_a_bad_one_is_named_and_the_others_count(tab):
    files = {"a.txt": b"/a\n", "bad.txt": b"no address here\n", "b.txt": b"/b\n"}
    tab("#urls-file").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text} for name, text in files.items()]
    )
    tab.shows("#notice", "bad.txt")
    tab.shows("#imported", "2 URLs from a.txt, b.txt")


def test_the_banner_is_not_calm_over_a_list_of_another_site(tab, new_site):
    tab.load(f"{new_site(star('Disallow: /cart/')).url}/tea")
    tab.pick("#urls-file", "other.csv", "Page,Clicks\nhttps://other.test/a,5\n")
    tab.shows("#imported", "other.csv")
    tab.editor.fill(star("Disallow: /cart/", "Disallow: /a"))
    tab.shows("#glance", "Incomplete: not all of your URLs were checked.")


def test_a_crawl_of_another_site_is_refused(tab, new_site, cli, tmp_path):
    other, *_ = blog(new_site)
    cli("crawl", other.url, "--save", str(saved := tmp_path / "other.crawl"))
    tab.load(new_site(star("Disallow: /cart/")).url)
    tab.view("Whole site")
    tab("#crawl-file").set_input_files(saved)
    tab.shows("#notice", f"other.crawl is a crawl of {other.url}")
    expect(tab("#crawl-result")).to_be_empty()
    expect(tab("#crawl-kept")).to_be_empty()


def test_the_fix_on_a_card_leaves_the_lines_of_other_cards(tab):
    tab.open(star("Disallow: /cart/", "Disallow: /mug/", "Disallow: /tea/"))
    tab.pick("#urls-file", "Pages.csv", "Page,Clicks\n/,1\n/mug/a,90\n/tea/a,9\n")
    tab.shows("#audit", "2 of 3 URLs")
    tab.view("Audit")
    tab("#audit .offer button").first.click()
    tab.shows("#preview", "90 of 100 clicks")
    expect(tab("#preview")).not_to_contain_text("No fix")
    tab.apply()
    tab.shows("#audit", "1 of 3 URLs wanted in search, with 9% of the clicks")
