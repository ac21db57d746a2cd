"""Every view, with results in it, under axe-core."""

import pytest
from support import SHOP, fetched_for_tests, star

SERIOUS = """async () => (await axe.run()).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id}: ${nodes[0].html}`)"""


def every_view(tab, site):
    yield "the first screen"
    tab.load(site.url)
    tab.editor.fill((SHOP / "robots-draft.txt").read_text() + "User-agent: Bingbot\nDisallow: /a")
    tab.pick("#urls-file", "pages.csv", "Page,Clicks\n/checkout/a,3\n/account/signup,9\n")
    tab(".grid .cell").first.click()
    yield "Test"
    for view, action in [
        ("Audit", None),
        ("AI access", None),
        ("Changes", None),
        ("One page", "Test page"),
        ("List of URLs", "Inspect"),
        ("Whole site", "Crawl"),
        ("History", "Compare"),
    ]:
        tab.view(view)
        if action:
            tab.click(action)
        yield view
    tab.view("Crawler logs")
    tab.pick("#logs-file", "week.log", (SHOP / "week.log").read_bytes())
    tab.click("Suggest rules")
    yield "Crawler logs"
    tab.view("Audit")
    tab.click("Preview fix")
    yield "a preview"
    tab.apply()
    tab.view("Whole site")
    yield "a stale result"
    tab.click("Workspaces")
    yield "Workspaces"
    tab.click("Close")
    tab.click("Many sites")
    tab.click("Add my workspaces' sites")
    tab.click("Compare the sites")
    yield "Compare sites"
    tab.view("Watched sites")
    yield "Watched sites"


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1360)])
def test_no_view_has_a_serious_fault_or_overflows(tab, site, watch, scheme, width):
    watch(site, star("Disallow: /"), (SHOP / "robots.txt").read_text())
    site.page("/", "<link rel=stylesheet href=/assets/a.css><img src=/checkout/a.png>", "/account/")
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.set_viewport_size({"width": width, "height": 740})
    tab.page.evaluate(fetched_for_tests("axe.js"))
    for view in every_view(tab, site):
        assert tab.settle().page.evaluate(SERIOUS) == [], view
        assert tab.page.evaluate("document.documentElement.scrollWidth") <= width, view
