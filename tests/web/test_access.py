"""Ticks, usage preferences, the generator and the CI file."""

from playwright.sync_api import expect
from support import SHOP, star

from maycrawl import diff, parse

ROBOTS = (SHOP / "robots.txt").read_text()
OWN_RULES = (
    star("Disallow: /a/") + "\n# Theirs\nUser-agent: OAI-SearchBot\nDisallow: /é/\nAllow: /é/x\n"
)


def draft(tab):
    return parse(tab.settle().editor.input_value())


def click(tab, label):
    before = tab.editor.input_value()
    tab.view("AI access")
    tab.settle().field(label).click()
    expect(tab.editor).not_to_have_value(before)


def test_a_half_ticked_box_blocks_the_rest_and_training_includes_its_switches(tab):
    tab.open(ROBOTS)
    click(tab, "AI training")
    for token in ("GPTBot", "CCBot", "Google-Extended", "Applebot-Extended"):
        assert not draft(tab).allows("/", token)


def test_to_untick_and_tick_gives_a_crawler_its_own_rules_back(tab):
    tab.open(OWN_RULES)
    for _ in range(2):
        click(tab, "AI search")
    tab.holds(OWN_RULES)
    click(tab, "AI search")
    tab.reload()
    click(tab, "AI search")
    assert diff(parse(OWN_RULES), draft(tab)).equivalent


def test_a_tick_that_fails_is_put_back(tab):
    tab.open("<html><p>Hello")
    tab.view("AI access")
    tab.field("GPTBot").click()
    tab.shows("#notice", "HTML page")
    expect(tab.field("GPTBot")).to_be_checked()


def test_preferences_are_set_and_a_lost_one_is_no_all_clear(tab):
    tab.open(star("Content-Signal: ai-train=yes", "Allow: /"))
    tab.view("AI access")
    training = tab.page.get_by_role("radiogroup", name="Train AI models")
    expect(training.get_by_label("Yes")).to_be_checked()
    training.get_by_label("No").check()
    tab.shows("#purposes", "Refused: GPTBot")
    tab.holds(body := star("Content-Signal: ai-train=no", "Allow: /"))
    tab.editor.fill(body + "User-agent: GPTBot\nAllow: /\n")
    tab.shows("#changes", "to not stated")
    tab.shows("#preferences", "It differs by crawler")


def test_the_generator_takes_what_people_type_and_outlives_a_tick(tab):
    tab.click("Make a new file")
    tab.page.keyboard.type("/wp-admin/")
    tab("#generator select").select_option("woocommerce")
    tab("[data-field=sitemaps]").fill("/sitemap.xml https://b.test/1.xml, https://b.test/2.xml")
    tab.click("Create the file")
    tab.shows("#notice", "full address")
    tab("[data-field=site]").fill("shop.test")
    tab.click("Create the file")
    tab.shows("#glance", "With this new file")
    assert draft(tab).sitemaps == [
        "https://shop.test/sitemap.xml",
        "https://b.test/1.xml",
        "https://b.test/2.xml",
    ]
    click(tab, "GPTBot")
    tab("[data-field=disallow]").fill("/drafts/")
    tab.settle().click("Update the file")
    tab.apply()
    robots = draft(tab)
    assert not (robots.allows("/drafts/", "Googlebot") or robots.allows("/", "GPTBot"))
    assert robots.allows("/wp-admin/admin-ajax.php", "Googlebot")


HARMFUL_EDITS = [
    (ROBOTS, ROBOTS.replace("Disallow: /checkout/\n", "")),
    (
        ROBOTS,
        ROBOTS.replace("Disallow: /checkout/\n", "Disallow: /checkout/\nDisallow: /mug\n"),
    ),
    (star("Disallow: /$"), star("Disallow: /")),
    (star("Disallow: /", "Allow: /blog/"), star("Disallow: /")),
    (star("Disallow: /", "Allow: /sitemap.xml"), star("Disallow: /")),
]


def test_the_ci_file_fails_a_harmful_edit(tab, cli):
    for number, (body, edited) in enumerate(HARMFUL_EDITS):
        tab.open(body, f"{number}.txt")
        tab.urls.fill("/\n/mug" if body == ROBOTS else "")
        cli.write("maycrawl.toml", tab.download("maycrawl.toml, for a CI check"))
        for text, status in ((body, 0), (edited, 1)):
            assert cli("test", cli.write("robots.txt", text)).code == status, text
