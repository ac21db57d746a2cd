"""An audit that can go to a client."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import star

from maycrawl.judge.auditing.headings import headings
from maycrawl.judge.auditing.registry import CHECKS


def page(cli, *arguments):
    return LexborHTMLParser(cli("audit", *arguments, "--format", "html").out)


def tables(tree, first_header):
    return [one for one in tree.css("table") if one.css_first("th").text() == first_header]


def map_rows(tree, first_header="What the file names"):
    rows = tables(tree, first_header)[0].css("tbody tr")
    return {row.css_first("td").text(): [cell.text() for cell in row.css(".cell")] for row in rows}


def causes(tree):
    return [card for card in tree.css("article") if card.css_first(".label")]


def titles(tree):
    return [card.css_first("h3").text(deep=False).strip() for card in causes(tree)]


def test_every_check_has_a_title_and_each_serious_one_a_cost():
    assert headings().keys() == CHECKS.keys()
    assert all(headings()[id].cost for id, check in CHECKS.items() if check.severity != "info")


@pytest.mark.parametrize(
    ("text", "lead"),
    [
        ("", "The site is open to Google and Bing."),
        (star("Disallow: /admin/"), "The site is open to Google and Bing, apart from"),
        (star("Disallow: /"), "The site is closed to Google and Bing"),
        ("User-agent: Bingbot\nDisallow: /", "The site is closed to Bing, and can drop out"),
        (star("Disallow: /", "Allow: /blog/"), "Google and Bing may fetch only some parts"),
        (star("Disallow: /*/"), "Google and Bing may fetch only some parts"),
        (star("Disallow: /*.html"), "Google and Bing are let in, but a rule blocks many"),
        (star("Disallow: /$"), "The home page is blocked for search"),
        ("<html><p>Hello", "A web page is served in place of robots.txt"),
    ],
)
def test_the_first_sentence(cli, text, lead):
    assert page(cli, cli.write("r.txt", text)).css_first(".lead").text().startswith(lead)


def test_it_says_what_it_covers_and_names_no_folder(cli, new_site):
    path = cli.folder / cli.write("clients/acme/robots.txt", star("Disallow: /$"))
    for output in ("html", "markdown"):
        out = cli("audit", path, "--format", output).out
        assert "a draft or saved copy, robots.txt, on" in out and "acme" not in out
    site = new_site(star())
    assert f"the live file {site.url}/robots.txt, as it was on" in page(cli, site.url).text()


def test_the_map_by_rules_and_by_real_urls(cli):
    text = star("Disallow: /shop/old/", "Disallow: /me/", "Allow: /me/help", "Disallow: /*?sort=")
    robots = cli.write("r.txt", text + "User-agent: GPTBot\nDisallow: /")
    assert map_rows(page(cli, robots)) == {
        "The home page": ["open", "blocked"],
        "Any page that no rule names": ["open", "blocked"],
        "/shop/": ["open, except /shop/old/", "blocked"],
        "/me/": ["blocked, except /me/help", "blocked"],
        "URLs that contain ?sort=": ["blocked", "blocked"],
    }
    urls = cli.write("p.csv", "Page,Clicks\n/shop/a,1\n/shop/old/b,1\n/blog/c,9\n")
    tree = page(cli, robots, "--urls", urls)
    assert list(map_rows(tree, "Section").items()) == [
        ("/blog/", ["open", "blocked"]),
        ("/shop/", ["1 blocked", "blocked"]),
    ]
    lead = tree.css_first(".lead").text()
    assert "are blocked from 1 of 3 URLs wanted in search, with 9% of the clicks" in lead
    assert [th.text() for th in tables(tree, "Section")[0].css("th")][3:] == ["Googlebot", "GPTBot"]
    assert [cell.text() for cell in tree.css(".cell.bad")] == [
        "1 blocked",
        "open, except /shop/old/",
    ]


def test_on_real_files_ids_and_flags_stay_in_the_small_print(cli, corpus_2025):
    ids = re.compile(rf"(?<![\w/-])(?:--[a-z]|(?:{'|'.join(id for id in CHECKS if '-' in id)})\b)")
    for name in sorted(corpus_2025)[::20]:
        tree = page(cli, cli.write("r.txt", corpus_2025[name]))
        for node in tree.css(".aside, pre, style"):
            node.decompose()
        assert not ids.findall(tree.body.text()), name


def test_every_case_and_every_crawler_can_be_opened(cli):
    text = page(cli, cli.write("r.txt", star(*(f"Disallow: no{n}x" for n in range(30))))).text()
    assert all(f"no{n}x" in text for n in range(30)) and "Timpibot" in text


def test_a_crawler_with_some_folders_is_not_said_to_be_kept_out(cli):
    text = page(cli, cli.write("r.txt", star("Disallow: /", "Allow: /de/"))).text()
    assert "may fetch only some parts of the site" in text and "are blocked." not in text


def test_what_comes_first(cli):
    allow_list = "User-agent: Googlebot\nUser-agent: Bingbot\nDisallow: /blog/\n\n" + star(
        "Disallow: /"
    )
    robots = cli.write("r.txt", allow_list + "User-agent: OddBot\nDisallow: x\n")
    urls = cli.write(
        "p.csv",
        "Page,Clicks\nhttps://a.example/blog/a,9\nhttps://a.example/b,1\nhttps://b.example/c,5",
    )
    tree = page(cli, cli.folder / robots, "--urls", urls)
    assert titles(tree) == [
        '1. "Disallow: /blog/" blocks pages that are wanted in search',
        "2. A rule can match no URL",
        "3. Only the crawlers that the file names are let in",
    ]
    assert "1 of 2 URLs on https://a.example wanted in search, with 90%" in tree.text()
    assert str(cli.folder) not in tree.text()


@pytest.fixture
def evidence(cli, new_site):
    """Two faults and two meant blocks, seen by an export, a crawl, a sitemap and a log."""
    site, articles = new_site(star()), [f"/blog/post-{n}" for n in range(36)]
    site.page("/", "<p>", *articles, "/cart/", "/archive/", "/about", "/tags/a")
    site.page("/archive/", "<p>", "/old-guide")
    for path in (*articles, "/cart/", "/about", "/old-guide", "/tags/a"):
        site.page(path)
    entries = "".join(
        f"<url><loc>{site.url}{p}</loc></url>" for p in ("/", *articles[:30], "/tags/a")
    )
    sitemap = cli.write("s.xml", f"<urlset>{entries}</urlset>")
    cli("crawl", site.url, "--rate", 0, "--save", "site.crawl")
    clicks = "".join(f"{site.url}{path},10\n" for path in ("/", "/about", *articles[:8]))
    hit = '1.1.1.1 - - [01/Dec/2026:10:00:00 +0000] "GET {} HTTP/1.1" 200 1 "-" "Googlebot"\n'
    log = "".join(map(hit.format, ["/cart/", "/search?q=1", "/search?q=2", articles[0]]))
    rules = ["/tags/", "/blog/", "/cart/", "/search", "/archive/"]
    return [
        cli.write("r.txt", star(*(f"Disallow: {rule}" for rule in rules))),
        *("--site", site.url, "--crawl", "site.crawl", "--sitemap", sitemap),
        *("--urls", cli.write("p.csv", f"Page,Clicks\n{clicks}"), "--log", cli.write("a.log", log)),
    ]


def test_each_rule_is_one_cause_with_one_count_and_every_url(cli, evidence):
    tree = page(cli, *evidence)
    assert [title.split('"')[1] for title in titles(tree)[:2]] == [
        "Disallow: /blog/",
        "Disallow: /tags/",
    ]
    lead = tree.css_first(".lead").text()
    assert "blocked from 38 of 41 URLs wanted in search, with 80% of the clicks" in lead
    blog, _, archive = causes(tree)
    assert "may not fetch 36 wanted URLs (80 clicks)" in blog.text()
    assert not re.search(r"\d of \d", blog.text())
    listed = [cell.text().rpartition("-")[2] for cell in blog.css("details code")]
    assert sorted(map(int, listed)) == list(range(36))
    assert "can no longer find 1 open page: /old-guide" in archive.text()
    assert "Give --urls" not in tree.text() and "saved crawl with" not in tree.text()


def test_meant_blocks_are_calm(cli, evidence):
    tree = page(cli, *evidence)
    calm = [row.css_first("code").text() for row in tables(tree, "Rule")[0].css("tbody tr")]
    assert calm == ["Disallow: /search", "Disallow: /cart/"]
    assert not any("/cart" in card.text() or "/search" in card.text() for card in causes(tree))
    row = next(row for row in tree.css("tr") if row.css_first("td, th").text() == "/cart/")
    assert row.css(".cell.calm") and not row.css(".bad")


def test_it_ends_with_a_corrected_file_that_passes(cli, evidence):
    tree = page(cli, *evidence)
    assert tree.css("main > *")[-1].attributes["class"] == "listing"
    assert [line.text().split(None, 2)[2].strip() for line in tree.css(".source .bad")] == [
        "Disallow: /blog/"
    ]
    assert "but number 3," in tree.text()
    corrected = cli.write("new.txt", tree.css_first(".listing").text())
    after = cli("audit", corrected, *evidence[1:], "--format", "json").json["findings"]
    assert {one["lines"][0] for one in after if one["severity"] != "info"} == {6}


def test_the_corrected_file_starts_no_block_that_is_a_fault(cli):
    tree = page(cli, cli.write("r.txt", star("Disallow: .jpg", "Disallow: tmp/")))
    assert tree.css_first(".listing").text() == star("Disallow: .jpg", "Disallow: /tmp/")


def test_a_bare_lists_cart_is_not_counted_as_wanted(cli):
    robots = cli.write("r.txt", star("Disallow: /cart", "Disallow: /guide"))
    tree = page(cli, robots, "--urls", cli.write("u.txt", "/\n/cart\n/guide\n"))
    assert "blocked from 1 of 2 URLs wanted in search." in tree.css_first(".lead").text()


def test_a_fix_is_offered_only_if_it_would_be_made(cli, corpus):
    offered = refused = 0
    for body in [star("Dis-allow: /*.jpg").encode(), *list(corpus.values())[::25]]:
        name = cli.write("r.txt", body)
        for finding in cli("audit", name, "--format", "json").json["findings"]:
            if CHECKS[finding["id"]].fix and any(one["fixable"] for one in finding["diagnostics"]):
                is_made = "Would fix" in cli("audit", name, "--fix", finding["id"], "--dry-run").err
                assert is_made or not finding["fix"], finding
                offered, refused = offered + bool(finding["fix"]), refused + (not finding["fix"])
    assert offered > 10 and refused > 0


def test_a_rule_beside_a_googlebot_group_is_mended_and_the_lesser_fault_told(cli):
    name = cli.write("r.txt", star("Disallow: private/") + "User-agent: Googlebot\nDisallow: /a/\n")
    run = cli("audit", name, "--fix", "path-never-matches")
    assert "Disallow: /private/" in (cli.folder / name).read_text()
    assert "Faults that this edit brings in warning group-drops-shared-rules" in run.words


def test_who_gets_in_is_one_line_where_all_fare_alike(cli):
    text = cli("audit", cli.write("r.txt", star("Disallow: /admin/"))).out
    [line] = re.findall(r"Who gets in\n(.*?\.)\n", text, re.S)
    assert re.fullmatch(
        r"All \d+, such as Googlebot, Bingbot and GPTBot, may .*", " ".join(line.split())
    )


def test_an_agencys_title_and_logo(cli):
    robots, logo = cli.write("r.txt", star()), cli.write("logo.SVG", "<svg><script/></svg>")
    tree = page(cli, robots, "--title", "Acme <SEO>", "--logo", logo)
    assert tree.css_first("h1").text() == tree.css_first("title").text() == "Acme <SEO>"
    assert tree.css_first("header img").attributes["src"].startswith("data:image/svg+xml;base64,")
    assert cli("audit", robots, "--title", "Acme", "--format", "markdown").out.startswith(
        "### Acme"
    )
    for wrong, cause in (([robots], "is no picture"), (["gone.png"], "gone.png")):
        run = cli("audit", robots, "--format", "html", "--logo", *wrong)
        assert run.code == 2 and cause in run.err
    assert "goes with --format" in cli("audit", robots, "--title", "Acme").err


def test_pages_that_only_blocked_pages_lead_to(cli, new_site):
    site = new_site(star())
    site.page("/", "<p>", "/hub/", "/shared")
    site.page("/hub/", "<p>", "/first", "/shared", "/listed")
    site.page("/first", "<p>", "/second")
    site.page("/listed", "<p>", "/below-listed")
    for path in ("/second", "/shared", "/below-listed"):
        site.page(path)
    cli("crawl", site.url, "--rate", 0, "--save", "site.crawl")
    sitemap = cli.write("s.xml", f"<urlset><url><loc>{site.url}/listed</loc></url></urlset>")
    draft = cli.write("r.txt", star("Disallow: /hub/"))
    found = cli("audit", draft, "--crawl", "site.crawl", "--sitemap", sitemap, "--format", "json")
    [message] = [one["message"] for one in found.json["findings"] if one["id"] == "pages-cut-off"]
    assert "2 open pages: /first and /second." in message


def test_a_page_behind_a_live_block_is_named_once_the_blocked_pages_are_read(cli, new_site):
    site = new_site(star("Disallow: /archive/"))
    site.page("/", "<p>", "/archive/")
    site.page("/archive/", "<p>", "/story", "/archive/endless")
    site.page("/story")
    run = cli("crawl", site.url, "--rate", 0, "--fetch-blocked")
    assert "can no longer find 1 open page: /story" in run.words
    assert {"/story", "/archive/endless"}.isdisjoint(
        site.paths
    ) and "would show a noindex" not in run.words


def test_a_blocked_page_that_says_nofollow_never_led_anywhere(cli, new_site):
    site = new_site(star("Disallow: /archive/"))
    site.page("/", "<p>", "/archive/")
    site.page("/archive/", "<meta name=robots content=nofollow>", "/story")
    run = cli("crawl", site.url, "--rate", 0, "--fetch-blocked")
    assert "/archive/" in site.paths and "can no longer find" not in run.words


def test_neither_a_stray_click_nor_a_carts_opens_a_meant_block(cli):
    robots = cli.write("r.txt", star("Disallow: /staff/", "Disallow: /cart/", "Disallow: /guide"))
    urls = cli.write("p.csv", "Page,Clicks\n/,5000\n/staff/a,1\n/cart/a,900\n/guide/a,400\n")
    listing = page(cli, robots, "--urls", urls).css_first(".listing").text()
    assert listing == star(
        "Disallow: /staff/", "Disallow: /cart/", "Disallow: /guide", "Allow: /guide/a$"
    )


def test_a_mended_rule_is_not_one_that_blocks_wanted_pages(cli):
    robots = cli.write("r.txt", star("Disallow: feed/", "Disallow: /blog/"))
    urls = cli.write("p.csv", "Page,Clicks\n/feed/,50\n/blog/a,50\n")
    tree = page(cli, robots, "--urls", urls)
    assert "Disallow: feed/" in tree.css_first(".listing").text() and "but number 2," in tree.text()


def test_the_corrected_file_also_mends_what_a_fault_hid(cli, new_site):
    site = new_site(star("Disallow: /_next/"))
    site.page("/", "<link rel=stylesheet href=/_next/static/css/a.css><p>A page.")
    site.serve("/_next/static/css/a.css", "", content_type="text/css")
    site.serve("/robots.txt", page(cli, site.url).css_first(".listing").text())
    assert causes(page(cli, site.url)) == []


def test_a_block_that_follows_from_joined_groups_is_one_cause_with_their_remedy(cli):
    text = (
        star("Disallow: /admin/")
        + "User-agent: Bingbot\nCrawl-delay: 5\n\nUser-agent: GPTBot\nDisallow: /\n"
    )
    tree = page(cli, cli.write("r.txt", text))
    [cause] = causes(tree)
    assert "End the first group" in cause.text() and "Remove the rule" not in cause.text()
    assert tree.css_first(".lead").text().startswith("The site is probably closed to Bing")
    assert "User-agent: GPTBot\nDisallow: /" in tree.css_first(".listing").text()


def test_a_rule_in_two_groups_and_a_bare_lists_blocks_are_one_cause_each(cli):
    rules = ["Disallow: /blog/", "Disallow: /eula", "Disallow: /terms"]
    robots = cli.write("r.txt", star(*rules) + "\n".join(["User-agent: Bingbot", *rules]))
    sitemap = cli.write("s.xml", "<urlset><url><loc>https://a.test/blog/a</loc></url></urlset>")
    tree = page(cli, robots, "--sitemap", sitemap, "--urls", cli.write("u.txt", "/\n/eula\n/terms"))
    [blog] = causes(tree)
    assert "Googlebot and Bingbot may not fetch 1 wanted URL" in blog.text()
    assert tree.text().count("2. Pages from your list are blocked") == 1
