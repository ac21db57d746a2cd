"""Waste that shows in the shape of URLs. The logs are model-written, but for the wiki's."""

import gzip
import hashlib
import re

import pytest
from shop_logs import BROWSER, line
from support import PROJECT, star

from maycrawl import parse
from maycrawl.gather.traffic import counting

WORDS = "alder birch cedar elm fir hazel larch maple oak pine rowan spruce".split()
REPOSITORIES = [f"/{owner}/{name}" for owner in WORDS[:3] for name in WORDS[3:7]]
PRODUCTS = [f"/catalogue/{word}-{part}_{n}/" for n, word in enumerate(WORDS) for part in "ab"]


def hashes(number):
    return [hashlib.sha1(bytes([n])).hexdigest() for n in range(number)]


def forge(*views):
    content = [r + tail for r in REPOSITORIES for tail in ("/issues/1", "/wiki/Home", "/releases")]
    waste = [f"{r}/{view}/{one}" for r in REPOSITORIES for view in views for one in hashes(4)]
    return REPOSITORIES, content, waste


# What the sitemap lists, other pages that must stay open, and the waste.
SITES = {
    "forge": forge("commit", "blame/commit", "archive"),
    "forge with pages about files": (
        REPOSITORIES,
        [],
        [f"{one}/blame/branch/main/{word}.js" for one in REPOSITORIES for word in WORDS[:3]],
    ),
    "forge with a folder called archive": (
        [*REPOSITORIES, f"{REPOSITORIES[0]}/src/branch/main/archive/old.md"],
        [f"{one}/issues?state=closed" for one in REPOSITORIES],
        [f"{one}/archive/{code}.zip" for one in REPOSITORIES for code in hashes(2)],
    ),
    "forge in another language": forge("fassung", "stand"),
    "shop": (
        PRODUCTS,
        [f"{one}reviews/" for one in PRODUCTS],
        [f"{one}reviews/add/" for one in PRODUCTS],
    ),
    "shop in another language": (PRODUCTS, [], [f"{one}weitersagen/" for one in PRODUCTS]),
    "forum": (
        [f"/forum/viewtopic.php?t={n}" for n in range(30)],
        ["/forum/viewforum.php?f=2", "/forum/viewtopic.php?t=99"],
        [f"/forum/{script}.php?mode=a&t={n}" for script in ("posting", "ucp") for n in range(30)],
    ),
    "other wiki": (
        [f"/doku.php?id={word}" for word in WORDS],
        ["/doku.php?id=yew"],
        [f"/doku.php?id={w}&do={do}" for w in WORDS for do in ("edit", "revisions", "backlink")],
    ),
}


def suggested(cli, log, sitemap):
    file = cli.write("robots.txt", star("Disallow:"))
    run = cli("suggest", file, "--log", log, "--sitemap", sitemap, "--format", "json")
    robots = parse(run.json["robots"])
    return run.json, lambda paths: [p for p in paths if not robots.allows(p, "Googlebot")]


def for_site(cli, listed, fetched):
    log = cli.write("a.log", "".join(map(line, fetched)))
    return suggested(
        cli, log, cli.write("s.txt", "".join(f"https://a.example{p}\n" for p in listed))
    )


@pytest.mark.parametrize("name", SITES)
def test_views_are_blocked_and_pages_are_not(cli, name):
    listed, others, waste = SITES[name]
    _, blocked = for_site(cli, listed, listed + others + waste)
    assert (blocked(listed + others), blocked(waste)) == ([], waste)


def test_a_view_that_the_sitemap_lists_is_no_waste(cli):
    listed, _, views = SITES["shop in another language"]
    _, blocked = for_site(cli, listed + views[:1], listed + views)
    assert blocked(views) == []


def test_clicks_alone_do_not_show_that_a_word_is_unwanted(cli):
    listed, _, views = SITES["shop in another language"]
    log, urls = cli.write("a.log", "".join(map(line, listed + views))), "\n".join(listed)
    evidence = ["--log", log, "--urls", cli.write("u.txt", urls), "--format", "json"]
    assert cli("suggest", cli.write("r.txt", star()), *evidence).json["suggestions"] == []


def test_a_guessed_view_that_a_crawl_found_open_is_no_waste(cli, new_site):
    listed, _, views = SITES["shop in another language"]
    site = new_site(star())
    site.page("/", "<p>", views[0])
    site.page(views[0])
    cli("crawl", site.url, "--rate", 0, "--save", "a.crawl")
    log = cli.write("a.log", "".join(map(line, listed + views)))
    sitemap = cli.write("s.txt", "".join(f"{site.url}{path}\n" for path in listed))
    asked = ["suggest", site.url, "--log", log, "--sitemap", sitemap, "--format", "json"]
    assert cli(*asked).json["suggestions"]
    assert not cli(*asked, "--crawl", "a.crawl").json["suggestions"]


def test_a_real_wiki(cli):
    folder = PROJECT.parent / "shared" / "cases" / "logs"
    if not folder.exists():
        pytest.skip("the wiki's log is not in ../shared/cases")
    _, blocked = suggested(cli, folder / "mediawiki.log.gz", folder / "mediawiki-sitemap.xml.gz")
    text = gzip.decompress((folder / "mediawiki.log.gz").read_bytes()).decode()
    paths = re.findall(r'"GET (\S+).*Googlebot', text)
    waste = list(filter(re.compile(r"index\.php\?|Special:").search, paths))
    assert len(blocked(waste)) >= 0.9 * len(waste) > 100
    assert blocked(set(paths) - set(waste)) == []


def test_templates_are_shown_for_hits_rules_and_what_is_left(cli):
    listed, others, waste = SITES["forge"]
    rest = [f"/paste/{one}" for one in hashes(20)]
    answer, _ = for_site(cli, listed, listed + others + waste + rest)
    assert "/*/*/commit/HASH" in str(answer["suggestions"])
    assert "/paste/HASH" in [one["template"] for one in answer["unexplained"]]
    assert "/*/*/commit/HASH 48" in cli("logs", "a.log").words


@pytest.mark.parametrize(
    ("referrer", "files", "pages", "is_flood"),
    [
        ("-", 0, 300, True),
        ("https://a.example/", 0, 300, False),
        ("-", 300, 300, False),
        ("-", 0, 9, False),
    ],
)
def test_a_flood_under_browsers_names(cli, referrer, files, pages, is_flood):
    paths = [f"/a/b/commit/{n % pages:07x}a" for n in range(300)] + ["/a.css"] * files
    hits = [line("/"), *(line(path, BROWSER, referrer=referrer) for path in paths)]
    run = cli("logs", cli.write("a.log", "".join(hits)))
    assert ("robots.txt cannot stop" in run.words) == is_flood


def test_hits_add_up_over_the_parts_of_a_long_log(cli, monkeypatch):
    monkeypatch.setattr(counting, "_MOST_IN_MEMORY", 1)
    hits = [line(f"/{n % 250}", status=404 if n < 9000 else 200) for n in range(10_000)]
    log, file = cli.write("a.log", "".join(hits)), cli.write("r.txt", star())
    run = cli("check", "--log", log, "--robots", file, "--agent", "Googlebot", "--format", "json")
    assert [row["weights"]["hits"] for row in run.json["results"]] == [40] * 250
