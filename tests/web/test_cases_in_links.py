"""A case in a link, and a saved crawl from the command line."""

import base64
import json
import zlib
from pathlib import Path

from playwright.sync_api import expect
from support import star

MARKUP = "<img src=x onerror=alert(1)>"


def link_of(tab):
    tab.click("Share")
    expect(tab("#share")).to_be_visible()
    link = tab("#share-link").input_value()
    tab.click("Close")
    return link


def fragment(fields):
    return (
        "#case=1." + base64.urlsafe_b64encode(zlib.compress(json.dumps(fields).encode())).decode()
    )


def test_a_link_holds_the_case_and_no_password_or_upload(tab, new_tab, new_site):
    site = new_site(star("Disallow: /old", "Sitemap: https://me:s3cret@a.test/map.xml"))
    tab.load(site.url)
    tab.editor.fill(draft := star(f"Disallow: /new # {MARKUP}"))
    tab.pick("#urls-file", "Pages.csv", "Page,Clicks\n/uploaded,3\n")
    tab.urls.fill(f"{site.url.replace('//', '//me:s3cret@')}/new")
    tab("#agents").fill("GPTBot")
    link = link_of(tab)
    held = zlib.decompress(base64.urlsafe_b64decode(link.partition("#case=1.")[2] + "==")).decode()
    held += base64.b64decode(json.loads(held)["file"]["base64"]).decode()
    assert "s3cret" not in held and "uploaded" not in held
    site.requests.clear()
    other = new_tab(link)
    other.holds(draft)
    other.shows("#changes", "URLs that start with /old")
    expect(other("#grid .cell")).to_have_count(1)
    expect(other("#grid .cell.bad")).to_have_count(1)
    other.shows("#notice", "Your earlier work on this site is kept.")
    expect(other("#load-url")).to_have_value(site.url)
    assert other.workspaces() == [f"{site.url}, from a link", site.url]
    other.reload()
    assert len(other.workspaces()) == 2 and site.paths == []


def test_a_link_of_version_1_opens_in_a_tab_that_is_open(tab):
    tab.page.goto(tab.page.url + Path(__file__).with_name("case-v1.txt").read_text().strip())
    tab.holds(star("Disallow: /new"))
    tab.shows("#source-label", "www.example.com, from a link")
    expect(tab.urls).to_have_value("/new/a\n/old")
    expect(tab("#agents")).to_have_value("GPTBot")
    tab.shows("#glance", "/new")


def test_a_link_that_cannot_be_opened_says_why_and_changes_nothing(tab):
    tab.open(star("Disallow: /mine"))
    url, file = tab.page.url, {"base64": ""}
    for ending, cause in [
        (fragment({"file": file, "urls": "/a\n" * 99})[:-20], "damaged or cut short"),
        ("#case=2.AAAA", "newer maycrawl"),
        (fragment({"file": file, "urls": "a" * 9_000_000}), "damaged"),
        (fragment({"file": file, "site": "javascript:alert(1)"}), "is not a URL"),
        (fragment([1]), "damaged"),
    ]:
        tab.page.goto(url + ending)
        tab.shows("#notice", cause)
    assert tab.workspaces() == ["robots.txt"]


def test_a_saved_crawl_can_be_opened(tab, cli, new_site):
    site = new_site(star())
    site.page("/", "<link rel=stylesheet href=/assets/a.css><p>", "/about")
    site.page("/about")
    cli("crawl", site.url, "--rate", 0, "--save", "site.crawl")
    tab.open(star("Disallow: /assets/"))
    tab.view("Whole site")
    tab.pick("#crawl-file", "notes.crawl", "Dear diary")
    tab.shows("#crawl-result", "notes.crawl")
    tab.lacks("#crawl-kept", "is kept")
    tab.pick("#crawl-file", "site.crawl", (cli.folder / "site.crawl").read_bytes())
    tab.shows("#crawl-result", "A file that pages need is blocked")
    tab.shows("#audit", "The stylesheet /assets/a.css")
