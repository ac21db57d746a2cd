"""The editor, the grid and the audit, in real Chromium."""

import pytest
from playwright.sync_api import expect
from support import SHOP, star

ROBOTS = (SHOP / "robots.txt").read_text()
CONFIG = "maycrawl.toml, for a CI check"


def cell(tab, label):
    return tab.page.get_by_label(label).first


def test_load_edit_verdict_fix_tick_diff_and_download(tab, new_site, cli):
    tab.load(f"{new_site(ROBOTS).url}/account/signup")
    tab.holds(ROBOTS)
    tab.shows("#glance", "no crawler is affected")

    cell(tab, "Allowed: Googlebot, /account/signup").click()
    tab.shows(".winner", "Allow: /account/signup")
    tab.shows(".ignored >> nth=0", "GPTBot")
    expect(tab("#verdict mark")).to_have_text("/account/signup")
    tab.shows("#verdict", "Disallow: /account/ on line 4, length 9")

    tab.editor.fill(ROBOTS + "\nUser-agent: Googlebot\nDisallow: /tmp/\n")
    tab.shows("#glance", "lose access to everything under /tmp/")
    tab.shows("#glance", "gain access to everything under /checkout/")
    expect(tab(".number b.warn").first).to_be_visible()

    tab.view("Audit")
    tab.click("line 18")
    tab.shows(".visited", "User-agent: Googlebot")
    tab.click("Preview fix")
    tab.shows("#preview", "Proved: Googlebot")
    tab.apply()
    tab.shows("#audit", "No errors and no warnings")

    tab.view("AI access")
    tab.field("PerplexityBot").uncheck()
    tab.field("GPTBot").check()
    tab.shows("#changes", "Newly blocked for PerplexityBot")
    tab.shows("#changes", "Newly opened for GPTBot")

    cli.write("robots.txt", tab.download("robots.txt"))
    cli.write("maycrawl.toml", tab.download(CONFIG))
    assert (cli.read("robots.txt").decode(), cli("test").code) == (tab.editor.input_value(), 0)
    assert b"/account/signup,PerplexityBot,false" in tab.download("Results (CSV)")
    assert b"Newly opened for GPTBot" in tab.download("Changes report (HTML)")


def test_markup_stays_text(tab):
    tab.open(star("Disallow: <img src=x onerror=alert(1)>"), "<b>.txt")
    tab.shows("#audit", "<img src=x onerror=alert(1)>")
    assert tab.workspaces() == ["<b>.txt"]


def test_only_the_typed_characters_change(tab):
    search, archive = (f"Disallow: /{word}".encode("cp1251") for word in ("поиск", "архив"))
    head = b"\xef\xbb\xbfUser-agent: *\r\n"
    tab.open(body := head + search + b"\n" + archive + b"\r")
    tab.shows("#lasting", "is not UTF-8")
    assert tab.download("robots.txt") == body
    first, length = len("User-agent: *\n"), len(search) + 1

    tab.select(first)
    tab.page.keyboard.type("#")
    assert tab.download("robots.txt") == head + b"#" + search + b"\n" + archive + b"\r"
    tab.click("Undo")

    tab.select(first, first + length)  # the two lines look the same
    tab.page.keyboard.press("Control+x")
    assert tab.download("robots.txt") == head + archive + b"\r"
    tab.select(first + length)
    tab.page.keyboard.press("Control+v")
    tab.reload()
    assert tab.download("robots.txt") == head + archive + b"\r" + search + b"\n"


def test_a_live_file_downloads_whole_or_not_at_all(tab, new_site):
    large = star("Disallow: /a") + ("#" * 99 + "\n") * 6440
    tab.load(new_site(large).url)
    assert tab.download("robots.txt") == large.encode()
    tab.load(new_site(large * 4).url)
    tab.shows("#lasting", "over 2 MiB")
    tab.page.get_by_text("Download", exact=True).click()
    tab.click("robots.txt")
    tab.shows("#notice", "would lose the rest")


@pytest.mark.needs_server
def test_a_late_reply_never_replaces_a_newer_one(tab):
    held = []
    tab.page.route("**/api/check", lambda route: held.append(route), times=1)
    tab.page.evaluate("""() => new MutationObserver(() => {
        window.sawStale ||= Boolean(document.querySelector("#grid .cell.bad"));
    }).observe(document.querySelector("#grid"), {childList: true})""")
    tab.editor.evaluate(
        """(area, texts) => texts.forEach((text) => {
            area.value = text;
            area.dispatchEvent(new InputEvent("input"));
        })""",
        [star("Disallow: /"), star("Allow: /")],
    )
    tab.shows("#glance", "Edited, and no crawler")
    expect(tab("#grid")).to_have_css("filter", "grayscale(1)")
    held[0].continue_()
    expect(cell(tab, "Allowed: Googlebot, /, line 2")).to_be_visible()
    assert not tab.page.evaluate("window.sawStale")


def test_urls_and_crawlers_as_people_paste_them(tab):
    tab.open(star("Disallow: /cart"))
    tab.urls.click()
    tab.paste("https://a.test/about")
    tab.paste("https://a.test/cart")
    expect(cell(tab, "Blocked: Googlebot, https://a.test/cart")).to_be_visible()
    tab.urls.fill("/\nhttps://a.test/cart\t1,200\nhttps://a.test/about\t7\n")
    tab.shows("#grid", "1 of 3 URLs blocked")
    tab.editor.fill(star("Disallow: /cart", "Disallow: /about"))
    tab.shows("#glance", "7 of 1,207 in column 2")
    tab.urls.fill("Export\n\nURL;Klicks\n/about;12\n/;3")
    tab.shows("#glance", "12 of 15 clicks")
    tab.urls.fill("/about\t200\n/gone\t404")
    tab.shows("#glance", "loses 1 of 2 URLs.")
    for names in ("GPTBot Googlebot", "GPTBot; Googlebot;"):
        tab("#agents").fill(names)
        expect(tab.settle()(".grid thead span")).to_have_text(["GPTBot", "Googlebot"])


def test_every_blocking_rule_is_listed_and_sorts(tab):
    tab.open(star(*(f"Disallow: /s{n}/" for n in range(40)), "Disallow: /big/"))
    rows = [f"/s{n}/a,{100 + n}" for n in range(40)] + [f"/big/{n},0" for n in range(500)]
    tab.pick("#urls-file", "pages.csv", "\n".join(["Page,Clicks", *rows, "/open,1"]))
    rules = tab(".rules tbody tr")
    expect(rules).to_have_count(41)
    expect(rules.first).to_contain_text("/big/")
    tab.click("Clicks")
    expect(rules.first).to_contain_text("/s39/")
    tab.click("Clicks")
    expect(rules.first).to_contain_text("/big/")
    tab.click("Next")
    tab.shows("#grid", "Page 2 of 22")
    assert b"/open," in tab.download("Results (CSV)")
    tab.field("Only blocked").check()
    rows = tab.download("Results (CSV)")
    assert b"/open," not in rows and b"/big/499," in rows
    tab.shows("#audit", "clicks")


def test_one_url_can_be_tried_beside_a_list(tab, new_site):
    tab.load((site := new_site(star("Disallow: /private/"))).url)
    tab.pick("#urls-file", "urls.txt", "/open\n")
    tab.load(f"{site.url}/private/a")
    expect(cell(tab, "Blocked: Googlebot, /private/a")).to_be_visible()
    tab.click("Show its verdicts")
    expect(tab(".grid tbody th")).to_have_text(["/open"])
    tab.urls.fill("/private/b")
    expect(tab(".grid tbody th")).to_have_text(["/private/b"])


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.txt", "https://a.test/1\n/2\n", "#imported"),
        ("a.txt", ROBOTS, "#source-label"),
        ("access.log.1", "x", "#log-files"),
    ],
)
def test_a_dropped_file_finds_its_place(tab, name, content, place):
    dropped = tab.page.evaluate_handle(
        """([name, content]) => {
            const data = new DataTransfer();
            data.items.add(new File([content], name));
            return data;
        }""",
        [name, content],
    )
    tab("header").dispatch_event("drop", {"dataTransfer": dropped})
    tab.shows(place, name)


def test_a_harmful_file_does_not_look_calm_before_an_edit(tab):
    tab.open(star("Disallow: /"))
    tab.shows("#glance", "has 1 error")


def test_an_unclear_upload_asks_in_the_pages_own_words(tab):
    tab.pick("#urls-file", "moves.csv", "Old,New\n/a,/b\n/c,/d\n")
    tab.shows("#notice", 'in "Column of URLs"')
    tab.field("Column of URLs").fill("New")
    tab.click("Read the file again")
    expect(tab(".grid tbody th")).to_have_text(["/b", "/d"])


@pytest.mark.parametrize("address", ["", "/other.txt"])
@pytest.mark.needs_server
def test_a_sitemap_by_the_draft_or_by_its_address(tab, site, address):
    site.serve("/robots.txt", star("Disallow: /p/1", f"Sitemap: {site.url}/map.txt"))
    site.serve(address or "/map.txt", "".join(f"{site.url}/p/{n}\n" for n in range(100)))
    tab.load(site.url)
    tab.click("Use sitemap")
    tab.page.keyboard.type(f"{address}\n")
    tab.shows("#grid", "11 of 100 URLs blocked")


def test_the_grid_keeps_its_names_its_place_and_its_focus(tab):
    tab.page.set_viewport_size({"width": 360, "height": 740})
    tab.open(star("Disallow: /p/3"))
    tab.urls.fill("\n".join(f"/p/{n}" for n in range(25)))
    is_on_top = """(element) => {
        const {x, y, width, height} = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    (picked := cell(tab, "Blocked: Googlebot, /p/3,")).click()
    tab.shows("#verdict", "Disallow: /p/3")
    assert picked.evaluate(is_on_top) and tab("#verdict .pill").evaluate(is_on_top)
    for key in ["ArrowDown"] * 21 + ["ArrowRight"] * 11 + ["ArrowLeft"] * 11:
        tab.page.keyboard.press(key)
        assert tab(":focus").evaluate(is_on_top), key
    assert tab(".grid thead span").first.evaluate(is_on_top)


@pytest.mark.needs_server
def test_the_keyboard_alone_reaches_a_verdict(new_tab, serve):
    tab = new_tab(serve(SHOP / "robots.txt"))
    for _ in range(20):
        tab.page.keyboard.press("Tab")
        if tab(".grid :focus").count():
            break
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        tab.page.keyboard.press(key)
    tab.shows("#verdict", "BlockedGPTBot")
    tab.page.get_by_role("tab", name="Test").press("ArrowRight")
    expect(tab("#audit")).to_be_visible()


@pytest.mark.needs_server
def test_a_loaded_sites_own_files_and_near_misses_are_shown(tab, new_site):
    site = new_site(star("Disallow: /x/", "Disallow: /console/"))
    site.serve("/", "<script src=/x/app.js></script>", content_type="text/html")
    tab.load(f"{site.url}/console")
    cell(tab, "Allowed: Googlebot, /console").click()
    tab.shows("#verdict", "only the trailing slash differs")
    tab.view("Audit")
    tab.shows("#audit", "The script /x/app.js is blocked")
    tab.click("Preview fix")
    tab.apply()
    tab.shows("#audit", "No errors and no warnings")
    assert site.paths.count("/") == 1


def test_a_draft_is_not_reported_as_the_live_file(tab, new_site):
    tab.load(new_site(ROBOTS).url)
    assert b"covers the live file" in tab.download("Audit report (HTML)")
    tab.editor.fill(star("Disallow: /a/"))
    report = tab.download("Audit report (HTML)")
    assert b"covers a draft" in report and b"covers the live file" not in report


def test_a_sound_first_file_raises_no_alarm(tab, site):
    site.serve("/robots.txt", "<html>Gone", 404, content_type="text/html")
    tab.load(site.url)
    tab.editor.fill(star("Disallow: /checkout/"))
    tab.shows("#glance", "With this new file")
    expect(tab.glance).to_have_class("plain")
    tab.shows("#audit", "No errors and no warnings")
    tab.editor.fill(star("Disallow: /"))
    expect(tab.glance).to_have_class("bad")


def test_what_is_odd_about_a_source_stays_on_show(tab, new_site):
    down, moved, target = new_site(), new_site(), new_site(star(), host="127.0.0.2")
    down.serve("/robots.txt", "", 503)
    moved.redirect("/robots.txt", f"{target.url}/robots.txt")
    for bring_in, notice in [
        (lambda: tab.load(down.url), "treat every URL as blocked"),
        (lambda: tab.load(moved.url), f"redirects to {target.url}/robots.txt"),
        (lambda: tab.open(ROBOTS.encode("utf-16"), "wide.txt"), "UTF-16"),
        (lambda: tab.open(b"\x89PNG\r\n\x1a\n\0\0\xff", "logo.png"), "without a single"),
    ]:
        bring_in()
        tab.shows("#lasting", notice)
        tab.reload()
        tab.shows("#lasting", notice)


@pytest.mark.needs_server
def test_a_site_that_gives_no_answer_gets_no_verdicts(tab, new_site):
    site, other = new_site(star("Allow: /")), new_site()
    tab.load(site.url)
    for silent in (other, site):
        silent.routes["/robots.txt"] = lambda handler: None
        tab.load(silent.url)
        tab.shows("#lasting", "treat every URL as blocked")
        expect(tab(".grid")).to_be_hidden()
    tab.click("Work with that copy")
    expect(tab(".grid")).to_be_visible()
