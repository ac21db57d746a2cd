"""An audit that can go to a client."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import star

from maycrawl.judge.auditing.headings import headings
from maycrawl.judge.auditing.registry import CHECKS


def page(cli, *arguments):
    return LexborHTMLParser(cli("audit", *arguments, "--format", "html").out)


def map_rows(tree, number=0):
    rows = tree.css("table.map")[number].css("tbody tr")
    return {row.css_first("td").text(): [cell.text() for cell in row.css(".cell")] for row in rows}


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
    assert list(map_rows(tree).items()) == [
        ("/blog/", ["open", "blocked"]),
        ("/shop/", ["1 of 2 blocked", "blocked"]),
    ]
    assert (
        "are blocked from 1 of your 3 URLs, with 9% of the clicks" in tree.css_first(".lead").text()
    )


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
    assert "opens only some parts of the site to all" in text and "keeps out" not in text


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
    assert [one.text() for one in tree.css("ol b")] == [
        "Pages from your list are blocked.",
        "A rule can match no URL.",
        "Only the crawlers that the file names are let in.",
    ]
    assert "1 of your 2 URLs, with 90%" in tree.text() and str(cli.folder) not in tree.text()
