"""Real URLs from several sources and hosts: each counts once, and unlike weights stay apart."""

import gzip
import random
from collections import Counter

import pytest
from support import CORPUS, star

from maycrawl.site import url_store

BLOG = star("Disallow: /blog/")
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
BINGBOT = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
TWO_HOSTS = "URL,Clicks\nhttps://b.test/blog/x,100\nhttps://a.test/blog/x,1\nhttps://a.test/y,10\n"


def log(*requests):
    line = '192.0.2.1 - - [30/Dec/2026:09:12:01 +0000] "GET {} HTTP/1.1" 200 5 "-" "{}"\n'
    return "".join(line.format(path, agent) * times for path, agent, times in requests)


LOG = log(("/blog/a", GOOGLEBOT, 2), ("/blog/a", BINGBOT, 30), ("/blog/a", BROWSER, 400))


@pytest.fixture(autouse=True)
def files(cli):
    cli.write("old.txt", "# all open\n")
    cli.write("new.txt", BLOG)


def changes(cli, *args):
    return cli("diff", "old.txt", "new.txt", "--format", "json", *args).json["changes"]


def totals(cli, *args):
    return cli("check", "--robots", "new.txt", "--format", "json", *args).json["summary"]


def test_declared_sitemaps_are_read_beside_a_list(cli, new_site):
    site = new_site(BLOG + "Sitemap: /map.txt\n")
    site.serve("/map.txt", f"{site.url}/blog/a\n")
    listed = cli.write("list.txt", f"{site.url}/open\n")
    run = cli("check", "--urls", listed, "--sitemaps", "--agent", "Googlebot", "--format", "json")
    assert (run.code, [result["allowed"] for result in run.json["results"]]) == (1, [True, False])


@pytest.mark.parametrize(("agent", "hits"), [("Googlebot", 2), ("Bingbot", 30), ("@search", 32)])
def test_hits_are_those_of_the_crawlers_concerned(cli, agent, hits):
    args = ("--log", cli.write("access.log", LOG), "--agent", agent)
    [change], [summary] = changes(cli, *args), totals(cli, *args)
    assert (change["weight"], change["weights"]) == (hits, {"hits": hits, "visits": 400})
    assert summary["rules"][0]["weights"] == summary["blocked_weights"] == change["weights"]


@pytest.mark.usefixtures("corpus")
def test_a_real_log_gives_googlebot_its_own_hits(cli):
    path = CORPUS / "access-2015.log.gz"
    requests = gzip.decompress(path.read_bytes()).decode().splitlines()
    lines = [line for line in requests if " /blog/" in line.split('"')[1]]
    [change] = changes(cli, "--log", path, "--agent", "Googlebot")
    assert change["weight"] == sum("compatible; Googlebot/2.1" in line for line in lines) > 0


def test_clicks_and_hits_stay_apart_and_clicks_rank_first(cli):
    cli.write("new.txt", star("Disallow: /blog/", "Disallow: /shop/"))
    pages = cli.write("pages.csv", "URL,Clicks\nhttps://a.test/shop/x,9\nhttps://a.test/blog/a,1\n")
    args = ("--log", cli.write("access.log", LOG), "--urls", pages)
    assert [(c["example"], c["urls"], c["weights"]) for c in changes(cli, *args)] == [
        ("/shop/x", 1, {"clicks": 9, "hits": 0, "visits": 0}),
        ("/blog/a", 1, {"clicks": 1, "hits": 32, "visits": 400}),
    ]
    assert "1 click, 32 hits and 400 visits" in cli("diff", "old.txt", "new.txt", *args).words


def test_a_url_counts_once_however_often_and_however_it_is_spelt(cli):
    first = cli.write(
        "a.csv", "URL,Clicks\nhttps://a.test/blog/é,1\nhttps://a.test/blog/%c3%a9#top,2\n"
    )
    second = cli.write("b.csv", "Page,Clicks\n/blog/%C3%A9,4\n")
    [summary] = totals(cli, "--urls", first, "--urls", second)
    assert (summary["site"], summary["urls"], summary["weight"]) == ("https://a.test", 1, 7)


def test_typed_urls_keep_one_result_each(cli):
    run = cli("check", "/a", "/a", "--robots", "new.txt", "--agent", "Foo", "--format", "json")
    assert (len(run.json["results"]), run.json["summary"][0]["urls"]) == (2, 1)


@pytest.mark.parametrize("most_suspects", [10, 100_000])
def test_repeats_are_merged_in_lists_too_long_for_memory(cli, monkeypatch, most_suspects):
    monkeypatch.setattr(url_store, "_MOST_IN_MEMORY", 1000)
    monkeypatch.setattr(url_store, "_MOST_SUSPECTS", most_suspects)
    dice, clicks = random.Random(1), Counter()
    rows = [(f"/blog/{dice.randrange(9000)}", dice.randrange(50)) for _ in range(12_000)]
    for path, number in rows:
        clicks[path] += number
    listed = cli.write("a.csv", "URL,Clicks\n" + "".join(f"{path},{n}\n" for path, n in rows))
    run = cli(
        "check", "--robots", "new.txt", "--urls", listed, "--agent", "Foo", "--format", "json"
    )
    assert [(result["url"], result["weight"]) for result in run.json["results"]] == list(
        clicks.items()
    )


@pytest.mark.parametrize(
    ("header", "args", "severity"),
    [
        ("Sessions", [], "warning"),
        ("Active users", [], "warning"),
        ("Sitzungen", [], "warning"),
        ("Clicks", [], "warning"),
        ("Klicks", ["--weight", "Klicks"], "warning"),
        ("Kлики", [], "warning"),  # with a Latin K
        ("Revenue", ["--weight", "revenue"], "warning"),
        ("Word count", [], "info"),
    ],
)
def test_blocked_urls_that_are_worth_something_are_a_warning(cli, header, args, severity):
    export = cli.write("export.csv", f"Landing page,{header}\n/blog/a,47\n/b,53\n")
    run = cli("audit", "new.txt", "--urls", export, "--format", "json", *args)
    [finding] = [found for found in run.json["findings"] if found["id"] == "listed-urls-blocked"]
    assert (finding["severity"], finding["lines"], finding["example"]) == (severity, [2], "/blog/a")


def test_where_the_site_is_not_known_each_host_has_its_own_totals(cli):
    args = ("--urls", cli.write("two.csv", TWO_HOSTS))
    expected = [("https://b.test", 100), ("https://a.test", 1)]
    assert [(s["site"], s["blocked_weights"]["clicks"]) for s in totals(cli, *args)] == expected
    assert [(host["site"], host["weight"]) for host in changes(cli, *args)[0]["hosts"]] == expected
    for command in (["audit"], ["test", "--robots"]):
        words = cli(*command, "new.txt", *args).words
        assert "1 of 2 URLs on https://a.test" in words and "101" not in words


@pytest.mark.parametrize("known_by", ["option", "configuration", "live file"])
@pytest.mark.parametrize(
    "command", [["check", "--robots"], ["diff", "old.txt"], ["audit"], ["test", "--robots"]]
)
def test_where_the_site_is_known_other_hosts_are_left_out(cli, new_site, known_by, command):
    site = new_site(BLOG)
    args = [
        "new.txt",
        "--urls",
        cli.write("two.csv", TWO_HOSTS.replace("https://a.test", site.url)),
    ]
    if known_by == "option":
        args += ["--site", site.url]
    elif known_by == "configuration":
        cli.write("maycrawl.toml", f'site = "{site.url}"')
    else:
        args[0] = site.url
    run = cli(*command, *args)
    assert "Left out 1 URL on https://b.test (100 clicks)" in run.err
    words = " ".join(run.out.replace(site.url, "").split())  # the port may hold any number
    assert "1 click" in words and "100 clicks" not in words and "101" not in words


def test_a_list_of_only_other_hosts_checks_nothing_and_never_passes(cli):
    listed = cli.write("two.csv", TWO_HOSTS)
    for more in ([], ["--log", cli.write("access.log", LOG)]):
        run = cli("test", "--robots", "old.txt", "--urls", listed, "--site", "c.test", *more)
        assert (run.code, "No URL of two.csv is on https://c.test" in run.words) == (2, True)


def test_a_column_of_hosts_says_where_each_path_is(cli):
    rows = "Hostname,Page path,Views\nwww.a.test,/blog/a,300\nshop.a.test,/blog/a,5000\n"
    [change] = changes(cli, "--urls", cli.write("ga.csv", rows), "--site", "www.a.test")
    assert change["weights"] == {"visits": 300}


def test_init_takes_the_site_from_the_configuration_too(cli):
    cli.write("maycrawl.toml", 'site = "https://a.test"')
    run = cli("init", "new.txt", "--urls", cli.write("two.csv", TWO_HOSTS), "--config", "x.toml")
    assert "Left out 1 URL on https://b.test" in run.err


def test_true_stands_for_the_sitemaps_that_the_file_declares(cli, site):
    site.serve("/map.txt", f"{site.url}/blog/a\n")
    cli.write("maycrawl.toml", '[[expect]]\ncrawlers = ["Googlebot"]\nallow-sitemaps = true\n')
    declared = f"Sitemap: {site.url}/map.txt\n"
    bodies = (star() + declared, BLOG + declared, star())
    assert [cli("test", "--robots", "-", stdin=body).code for body in bodies] == [0, 1, 2]
