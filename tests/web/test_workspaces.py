"""No work is lost: across reloads, closed tabs, two tabs and releases."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import SHOP, star

HERE = Path(__file__).parent
ROBOTS = (SHOP / "robots.txt").read_text()
STORED = """async (store) => {
  const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
  const database = await done(indexedDB.open("maycrawl"));
  return done(database.transaction(store).objectStore(store).getAll());
}"""


def test_all_outlives_a_closed_tab(new_tab, serve):
    tab = new_tab(url := serve())
    tab.open(ROBOTS)
    tab.urls.fill("/typed")
    tab("#agents").fill("GPTBot")
    tab.pick("#urls-file", "many.txt", "".join(f"/checkout/{n}\n" for n in range(90_000)))
    tab.shows("#imported", "90,000 URLs")
    tab.editor.press("Control+End")
    tab.page.keyboard.type("# last")
    tab.page.close()

    tab = new_tab(url)
    tab.holds(ROBOTS + "# last")
    tab.shows("#grid", "90,000 of 90,000 URLs blocked")
    expect(tab("#agents")).to_have_value("GPTBot")
    tab.click("Remove the list")
    expect(tab.urls).to_have_value("/typed")
    tab.click("Undo")
    tab.holds(ROBOTS)
    assert tab.page.evaluate(STORED, "attachments") == []


def test_many_quick_changes_make_few_writes_and_the_last_is_kept(new_tab, serve):
    tab = new_tab(url := serve())
    writes = tab.editor.evaluate("""(area) => {
        let writes = 0;
        const {put} = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = function (...all) { writes++; return put.apply(this, all); };
        for (let number = 0; number < 300; number++) {
            area.value = `# ${number}`;
            area.dispatchEvent(new InputEvent("input"));
        }
        dispatchEvent(new Event("pagehide"));
        return writes;
    }""")
    tab.page.close()
    assert writes == 2
    tab = new_tab(url)
    tab.holds("# 299")
    assert len(tab.workspaces()) == 1


def test_two_tabs_keep_two_sites(new_tab, serve, new_site):
    url, sites = serve(), [new_site(star("Disallow: /a")), new_site(star("Disallow: /b"))]
    tabs = [new_tab(url), new_tab(url)]
    for tab, site in zip(tabs, sites, strict=True):
        tab.load(site.url)
    for number, tab in enumerate(tabs):
        tab.editor.fill(star(f"Disallow: /work{number}"))
    tabs[0].reload()
    tabs[0].holds(star("Disallow: /work0"))
    tabs[0].page.close()
    tabs[1].switch(sites[0].url)
    tabs[1].holds(star("Disallow: /work0"))


def test_two_tabs_on_one_workspace_follow_each_other_or_both_are_kept(new_tab, serve, context):
    first = new_tab(url := serve())
    first.open(ROBOTS)
    second = new_tab(url)
    first.editor.fill(star("Disallow: /shared"))
    second.holds(star("Disallow: /shared"))
    assert second.workspaces() == ["robots.txt"]
    second.click("Workspaces")
    second.click("Delete robots.txt")
    first.shows("#notice", "deleted in another tab")
    second.click("Close")
    first.open(ROBOTS)
    second.switch("robots.txt")

    context.add_init_script("BroadcastChannel.prototype.postMessage = () => {}")  # a frozen tab
    for tab in (first, second):
        tab.reload()
    for number, tab in enumerate((first, second)):
        tab.editor.fill(star(f"Disallow: /own{number}"))
    assert second.workspaces() == ["robots.txt"] * 2
    drafts = {record["draft"]["text"] for record in first.page.evaluate(STORED, "workspaces")}
    assert drafts == {star("Disallow: /own0"), star("Disallow: /own1")}


def test_loading_replaces_no_work(tab, new_site):
    site = new_site(star("Disallow: /live"))
    tab.editor.focus()
    tab.paste(ROBOTS)
    tab.shows("#source-label", "Pasted robots.txt")
    tab.load(site.url)
    tab.editor.fill(draft := star("Disallow: /live", "Disallow: /mine"))
    site.serve("/robots.txt", star("Disallow: /newer"))
    tab.load(site.url)
    tab.shows("#notice", "has changed since")
    tab.holds(draft)
    tab.shows("#glance", "/newer")
    tab.click("Revert")
    tab.holds(star("Disallow: /newer"))
    tab.reload()
    tab.click("Undo")
    tab.holds(draft)
    tab.switch("Pasted robots.txt")
    tab.holds(ROBOTS)


def test_an_outage_does_not_replace_the_loaded_file(tab, new_site):
    tab.load((site := new_site(ROBOTS)).url)
    site.serve("/robots.txt", "", 401)
    tab.load(site.url)
    tab.shows("#lasting", "HTTP 401")
    expect(tab(".grid")).to_be_hidden()
    tab.editor.fill(ROBOTS.replace("/checkout/", "/"))
    tab.shows("#glance", "lose access")


def test_start_switch_and_delete(tab):
    tab.open(ROBOTS, "one.txt")
    tab.pick("#urls-file", "urls.txt", "/a\n")
    tab.click("Workspaces")
    tab.click("New workspace")
    tab.holds("")
    expect(tab("#imported")).to_be_empty()
    tab.editor.fill(star("Disallow: /new"))
    assert tab.workspaces() == ["New robots.txt", "one.txt"]
    tab.click("Workspaces")
    tab.click("Delete one.txt")
    expect(tab("#workspace-list .name")).to_have_count(1)
    tab.reload()
    assert tab.workspaces() == ["New robots.txt"]
    assert tab.page.evaluate(STORED, "attachments") == []


def test_another_clients_file_gets_its_own_workspace(tab, new_site):
    site = new_site(ROBOTS)
    tab.load(site.url)
    tab.editor.press("Control+a")
    tab.paste(other := star("Disallow: /search?", "Sitemap: https://other.test/sitemap.xml"))
    tab.shows("#source-label", "Pasted robots.txt")
    tab.shows("#glance", "No edits yet")
    tab.switch(site.url)
    tab.holds(ROBOTS)

    tab.editor.press("Control+a")
    tab.paste(star("Disallow: /", "Disallow: /unlike-any-other"))
    tab.shows("#glance", "whole site")
    tab.shows("#notice", f"now the draft of {site.url}")
    tab.open(other, "next.txt")
    tab.click(f"Use it as the draft of {site.url}")
    tab.holds(other)
    tab.shows("#glance", "gain access")
    assert tab.workspaces() == [site.url, "Pasted robots.txt"]


def test_typing_fixes_and_ticks_share_one_history(tab):
    tab.open(faulty := star("Disalow: /a/"))
    tab.view("Audit")
    tab.click("Preview fix")
    tab.apply()
    tab.holds(fixed := star("Disallow: /a/"))
    tab.editor.press("Control+End")
    tab.page.keyboard.type("# typed")
    tab.view("AI access")
    tab.field("GPTBot").uncheck()
    tab.shows("#glance", "GPTBot")
    ticked = tab.editor.input_value()

    tab.page.keyboard.press("Control+z")
    tab.holds(fixed + "# typed")
    tab.editor.press("Control+z")
    tab.holds(fixed)
    tab.reload()
    tab.click("Undo")
    tab.holds(faulty)
    expect(tab("#undo")).to_be_disabled()
    for _ in range(3):
        tab.editor.press("Control+Shift+z")
    tab.holds(ticked)
    tab.click("Undo")
    tab.page.keyboard.press("Control+z")
    tab.editor.fill(star())
    expect(tab("#redo")).to_be_disabled()


@pytest.mark.needs_server
def test_a_late_reply_goes_to_the_workspace_that_asked_or_nowhere(tab, new_site):
    held = []
    tab.open(star("Disallow: /two"), "two.txt")
    tab.open(ROBOTS, "one.txt")
    tab.page.route("**/api/{upload,load}", lambda route: held.append(route))
    tab("#urls-file").set_input_files(SHOP / "Pages.csv")
    tab("#load-url").fill(new_site(star()).url)
    tab.click("Load")
    tab.switch("two.txt")
    with tab.page.expect_response("**/api/upload"):
        for route in held:
            route.continue_()
    tab.settle().holds(star("Disallow: /two"))
    expect(tab("#imported")).to_be_empty()
    tab.switch("one.txt")
    tab.shows("#imported", "from Pages.csv")


@pytest.mark.needs_server
def test_a_served_file_opens_once_and_keeps_its_edits(new_tab, serve):
    tab = new_tab(url := serve(SHOP / "robots.txt"))
    tab.editor.fill(draft := star("Disallow: /mine"))
    tab.open(star(), "other.txt")
    tab.reload()
    tab.holds(star())
    new_tab(url).holds(draft)


def test_drafts_of_07c9872_are_carried_over(tab):
    saved = json.loads((HERE / "draft-07c9872.json").read_text())
    tab.page.evaluate(
        """(saved) => Object.entries(saved).forEach(
            ([storage, items]) => Object.assign(window[storage], items))""",
        saved,
    )
    for _ in range(2):
        tab.reload()
        assert sorted(tab.workspaces()) == ["first.txt", "second.txt"]
    assert tab.download("robots.txt") == (
        b"User-agent: *\r\n# caf\xe9\r\nDisallow: /second\r\nDisallow: /more"
    )
    tab.shows("#imported", "2 URLs from pages.csv")
    expect(tab.urls).to_have_value("/\n/typed")
    expect(tab("#agents")).to_have_value("GPTBot")
    tab.switch("first.txt")
    tab.shows("#glance", "/edited")


def test_workspaces_of_format_1_open(tab):
    saved = json.loads((HERE / "workspace-v1.json").read_text())
    tab.page.evaluate(
        """async ({workspaces, attachments}) => {
          const request = indexedDB.open("maycrawl");
          await new Promise((done) => (request.onsuccess = done));
          const stores = ["workspaces", "attachments"];
          const transaction = request.result.transaction(stores, "readwrite");
          for (const record of workspaces) transaction.objectStore("workspaces").put(record);
          for (const [key, value] of Object.entries(attachments)) {
            const kept = value.blob ? new Blob([new Uint8Array(value.blob)]) : value;
            transaction.objectStore("attachments").put(kept, key);
          }
          await new Promise((done) => (transaction.oncomplete = done));
          sessionStorage.clear();
        }""",
        saved,
    )
    tab.reload()
    tab.shows("#grid", "1 of 3 URLs blocked")
    tab.view("Crawler logs")
    tab.shows("#logs-result", "Read 1 request")
    tab.view("Whole site")
    tab.shows("#crawl-result", "Read 1 page")
    tab.view("AI access")
    tab.field("GPTBot").check()
    tab.shows("#glance", "/typed")
    tab.settle()
    assert "User-agent: GPTBot\nDisallow: /own" in tab.editor.input_value()
    for _ in range(3):
        tab.click("Undo")
    tab.shows("#glance", "No edits yet")


def test_a_browser_that_keeps_nothing_says_so(new_tab, serve, context):
    context.add_init_script("indexedDB.open = () => { throw new Error('refused') }")
    tab = new_tab(serve())
    tab.open(ROBOTS, "one.txt")
    tab.open(star(), "two.txt")
    expect(tab("#not-kept")).to_be_visible()
    tab.switch("one.txt")
    tab.holds(ROBOTS)
