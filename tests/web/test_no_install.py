"""What is particular to the page with no install, and that it answers as the program does."""

import base64
import gzip
import json
import random
import shutil
from urllib.parse import unquote

import openpyxl
import pytest
from playwright.sync_api import expect
from support import CORPUS, SHOP, Site, built_site, star

from maycrawl.web.in_browser import respond

pytestmark = pytest.mark.no_install

ASK_EACH = """async (requests) => {
  const { call } = await import(document.querySelector("script").src.replace("main.js", "api.js"));
  const replies = [];
  for (const [route, body] of requests)
    replies.push(await call(route, body).catch(({ message }) => ({ error: message })));
  return JSON.stringify(replies);
}"""
ODD_URLS = [
    *("example.com/page", "localhost:3000", "https://example.com?a", "https://example.com/a?#b"),
    *("https://user:pw@example.com/a", "//a/b", "/a/%2e%2E/b\\c", " /a\t b\n", "/it's?it's"),
    *(
        "bücher.example/ü",
        "faß.example/",
        "https://0x7f.1/",
        "http://[::1]:80/",
        "shoes",
        "http://",
    ),
    *("https://a b.test/", "https://a*b.test/", "mailto:a@b.c"),
]


def as_file(body):
    return {"base64": base64.b64encode(body).decode()}


def assert_same(tab, requests):
    """Returns the replies."""
    in_browser = json.loads(tab.page.evaluate(ASK_EACH, requests))
    for (route, body), theirs in zip(requests, in_browser, strict=True):
        reply = respond(route, json.dumps(body), "", [], print)
        ours = json.loads(reply.content)
        assert theirs == (ours if reply.status == 200 else {"error": ours["error"]}), (route, body)
    return in_browser


@pytest.mark.usefixtures("corpus")
def test_googles_compliance_cases(tab):
    lines = (CORPUS / "google-compliance.jsonl").read_text(encoding="utf-8").splitlines()
    cases, requests = list(map(json.loads, lines)), []
    for case in cases:
        body = case["robots_latin1"].encode("latin-1")
        asked = {
            "url": case["url"] or "/",
            "agents": [case["agent"] or "*"],
            "robots": as_file(body),
        }
        requests.append(["explain", asked])
    replies = assert_same(tab, requests)
    answered = [(case, one) for case, one in zip(cases, replies, strict=True) if "allowed" in one]
    # These crawlers are read by RFC 9309, and a verdict says where Google differs.
    by_google = [one["allowed"] != bool(one["disputed_line"]) for _, one in answered]
    assert by_google == [case["allowed"] for case, _ in answered] and len(answered) > 130


def test_real_files_get_the_same_audit_and_diff(tab, corpus, corpus_2025):
    files = [as_file(b) for b in [*corpus.values(), *corpus_2025.values()][::40] if len(b) < 50_000]
    requests = [["audit", {"robots": file}] for file in files]
    requests += [
        ["diff", {"old": old, "robots": new}]
        for old, new in zip(files[::2], files[1::2], strict=False)
    ]
    assert sum(bool(one.get("findings")) for one in assert_same(tab, requests)) > 30


def test_urls_are_cleaned_in_the_same_way(tab):
    pieces = [*"/\\?#%|^`{}[]'\"<> .;=&*$~aZ9\t\x7fé中", "..", "%2e", "%2F", "%zz", "//"]
    draw = random.Random(28)
    made_up = ("https://a.test/" + "".join(draw.choices(pieces, k=5)) for _ in range(1500))
    robots = {"text": star("Disallow: /*|")}
    requests = [["explain", {"robots": robots, "url": url}] for url in [*ODD_URLS, *made_up]]
    assert {one.get("allowed") for one in assert_same(tab, requests)} == {True, False, None}


def test_it_asks_no_other_host_and_fetches_under_9_mb_before_the_first_audit(
    new_tab, file_server, context
):
    server, asked = file_server(built_site()), []
    context.on("request", lambda request: asked.append(request.url))
    context.add_init_script("navigator.serviceWorker.register = async () => {}")
    tab = new_tab(server.url)
    tab.click("Try the example shop")
    tab.shows("#grid", "Pick a cell")
    tab.settle()
    files = {built_site() / (path[1:] or "index.html") for path in server.paths}
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) < 9_000_000
    assert all(url.startswith(server.url) for url in asked)


def test_the_editor_takes_typing_while_the_engine_loads(new_tab, serve, context):
    held = []
    context.route("**/pyodide.asm.wasm", lambda route: held.append(route))
    tab = new_tab(serve(), settles=False)
    tab.editor.fill(star("Disallow: /"))
    expect(tab("#loading progress")).to_be_visible()
    tab.holds(star("Disallow: /"))
    while not held:
        tab.page.wait_for_timeout(50)
    held[0].continue_()
    tab.settle().shows("#audit", "Crawlers are shut out")
    expect(tab("#loading")).to_be_hidden()


def test_an_engine_that_does_not_arrive_is_no_all_clear(new_tab, serve, context):
    context.route("**/maycrawl.zip", lambda route: route.fulfill(status=404))
    tab = new_tab(serve(), settles=False)
    tab.shows("#glance", "The engine could not be loaded")


def test_a_site_that_does_not_permit_reading_is_not_called_down(tab, new_site, monkeypatch):
    monkeypatch.setattr(Site, "usual_headers", {})
    site = new_site(star("Disallow: /a"))
    tab.load(f"{site.url}/a")
    expect(tab("#paste-link")).to_have_attribute("href", f"{site.url}/robots.txt")
    tab.lacks("#lasting", "answer")
    tab("#paste textarea").fill(star("Disallow: /a"))
    tab.click("Use this file")
    tab.holds(star("Disallow: /a"))
    tab.shows("#lasting", "This file was pasted")
    expect(tab("#grid .cell.bad").first).to_be_visible()
    assert tab.workspaces() == [site.url]


def test_the_bookmarklet_brings_the_file_with_its_status(tab, new_site, context, monkeypatch):
    monkeypatch.setattr(Site, "usual_headers", {})
    site = new_site()
    site.serve("/robots.txt", "Busy", status=503)
    site.page("/shoes?size=9")
    code = unquote(tab(".bookmarklet").first.get_attribute("href")).removeprefix("javascript:")
    (visited := context.new_page()).goto(f"{site.url}/shoes?size=9")
    with visited.expect_popup() as opened:
        visited.evaluate(code)
    expect(opened.value.locator("#audit")).to_contain_text("server error", timeout=60_000)
    expect(opened.value.locator("#urls")).to_have_value("/shoes?size=9")


def test_what_needs_the_program_names_its_command(tab):
    for view, command in [
        ("One page", "page"),
        ("List of URLs", "inspect"),
        ("Whole site", "crawl"),
        ("History", "watch"),
    ]:
        tab.view(view)
        expect(tab(".message:visible").last).to_contain_text(
            f"installed program: maycrawl {command}"
        )
        expect(tab("main form:visible")).to_have_count(0)
    tab.view("Test")
    tab.click("Use sitemap")
    expect(tab("#sitemap-by-hand")).to_be_visible()
    tab.click("Many sites")
    tab.shows("#survey", "maycrawl survey")


def test_workbooks_sitemaps_and_old_encodings(tab, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Page", "Clicks"], ["/cart/a", 12], ["/", 5]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    tab.open(star("Disallow: /cart/", "Disallow: /é"))
    tab.pick("#urls-file", "a.xlsx", (tmp_path / "a.xlsx").read_bytes())
    tab.shows("#audit", "1 wanted URL (12 clicks)")
    tab.pick("#urls-file", "s.xml.gz", gzip.compress((SHOP / "sitemap.xml").read_bytes()))
    tab.shows("#imported", "7 URLs from a.xlsx, s.xml.gz")
    tab.pick("#urls-file", "old.csv", "Seite;Klicks\n/é-küche-größe;7\n".encode("cp1252"))
    tab.shows("#audit", "1 wanted URL (7 clicks)")
    index = "<sitemapindex><sitemap><loc>https://a.test/1.xml</loc></sitemap></sitemapindex>"
    tab.pick("#urls-file", "index.xml", index)
    tab.shows("#notice", "https://a.test/1.xml cannot be fetched from here")


def test_a_long_job_leaves_the_page_free_and_can_be_cancelled(tab):
    tab.open(star("Disallow: /checkout/"))
    tab.view("Crawler logs")
    log = gzip.compress((SHOP / "week.log").read_bytes() * 1000, 6) * 60
    tab("#logs-file").set_input_files({"name": "a.log.gz", "mimeType": "text/plain", "buffer": log})
    expect(tab("#logs-result")).to_contain_text("Reading the logs", timeout=60_000)
    tab.editor.fill(star("Disallow: /"))
    tab.shows("#glance", "lose access to the whole site")
    tab.click("Cancel")
    tab.shows("#logs-result", "Cancelled")
    tab.click("Remove a.log.gz")
    tab.pick("#logs-file", "week.log", (SHOP / "week.log").read_bytes())
    tab.shows("#logs-result", "Read 60 requests in week.log.")


def caches_of(tab):
    tab.page.evaluate("navigator.serviceWorker.ready")
    return tab.page.evaluate("caches.keys()")


def test_it_works_offline_and_a_new_release_replaces_the_old(new_tab, file_server, tmp_path):
    folder = shutil.copytree(built_site(), tmp_path / "site")
    server, [release] = file_server(tmp_path), folder.glob("release-*")
    tab = new_tab(f"{server.url}site/")
    tab.open(star("Disallow: /assets/"))
    [old] = caches_of(tab)
    away = folder.rename(tmp_path / "away")
    tab.reload()
    assert b"Images, styles or scripts" in tab.download("Audit report (HTML)")
    away.rename(folder)
    release.rename(folder / "release-next")
    for name in ("index.html", "service-worker.js"):
        (folder / name).write_text(
            (folder / name).read_text().replace(release.name, "release-next")
        )
    tab.reload()
    expect(tab("#new-release")).to_be_visible(timeout=60_000)
    tab.click("Reload the page")
    tab.settle().shows("#audit", "Images, styles or scripts")
    assert caches_of(tab) == [old.replace(release.name, "release-next")]
    assert "release-next" in tab("script").get_attribute("src")
